NPM = ["tiddlywiki@5.4.1"]


def command(place, *arguments):
    return [place.tools / "node_modules/.bin/tiddlywiki", "wiki", *arguments]


def prepare(place):
    place.call(*command(place, "--init", "server"))
    place.write("wiki/tiddlers/Soup.tid", "title: Soup\ntags: Recipes\nmodified: 20240101120000000\n\nBoil the leeks.")


def server(place):
    return command(place, "--listen", "host=127.0.0.1", f"port={place.port}")


def lines(place, name):
    return {line for path in (place.work / "wiki/tiddlers").glob(f"{name}.*") for line in path.read_text().splitlines()}


def note(place):
    return {"title: Pancakes", "tags: Breakfast", "serves: 4", "Whisk two eggs."} <= lines(place, "Pancakes")


def settings(place):
    wanted = {"$__SiteTitle": "Kitchen", "$__SiteSubtitle": "what we cook", "$__palette": "$:/palettes/Blue"}
    return all(text in lines(place, name) for name, text in wanted.items())
