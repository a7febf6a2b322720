from PIL import Image

APT = ["kolourpaint", "breeze-icon-theme"]


def prepare(place):
    picture = Image.new("RGB", (400, 300), "white")
    picture.paste("blue", (0, 0, 200, 100))
    picture.save(place.work / "card.png")


def scale(place):
    with Image.open(place.work / "card.png") as picture:
        colours = [picture.convert("RGB").getpixel(point) for point in [(90, 40), (110, 60)]]
        return picture.size == (200, 150) and colours == [(0, 0, 255), (255, 255, 255)]


def rotate(place):
    if not (place.work / "turned.png").exists():
        return False
    with Image.open(place.work / "turned.png") as picture:
        colours = [picture.convert("RGB").getpixel(point) for point in [(290, 10), (10, 10)]]
        return picture.size == (300, 400) and colours == [(255, 255, 0), (0, 0, 0)]
