APT = ["zim"]
HEADER = "Content-Type: text/x-zim-wiki\nWiki-Format: zim 0.6\n\n"


def prepare(place):
    place.write("notes/notebook.zim", "[Notebook]\nversion=0.4\nname=Notes\nhome=Home\n")
    for name, text in {"Home": "Welcome.", "Garden": "Plans.", "Garden/Roses": "Prune in March."}.items():
        place.write(f"notes/{name}.txt", f"{HEADER}====== {name.split('/')[-1]} ======\n\n{text}\n")


def page(place):
    return "\nBuy **milk** today" in place.read("notes/Shopping.txt")


def rename(place):
    return "====== Roses ======" in place.read("notes/Garden/Tulips.txt") and not place.read("notes/Garden/Roses.txt")
