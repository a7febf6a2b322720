"""Draws lines of text as toolkits do, and cuts them as OCR cuts its strips."""

import random
import re
import string
import sysconfig
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gui_harness.perception.engines.latin import OTHER
from gui_harness.perception.ocr.cleaning import marked
from gui_harness.perception.ocr.strips import stretch
from training.debian import unpack
from training.icon_sets import load

# Each package, the start of its files' names, and how often it comes.
_FONTS = (
    ("dejavu-core", "DejaVuSans", 10), ("dejavu-core", "DejaVuSerif", 1), ("dejavu-core", "DejaVuSansMono", 3),
    ("liberation2", "LiberationSans", 8), ("liberation2", "LiberationSerif", 3), ("liberation2", "LiberationMono", 3),
    ("cantarell", "Cantarell", 4), ("inter", "Inter", 4), ("crosextra-carlito", "Carlito", 3), ("lato", "Lato", 2),
    ("crosextra-caladea", "Caladea", 1), ("roboto-unhinted", "Roboto", 4), ("roboto-unhinted", "RobotoCondensed", 1),
    ("open-sans", "OpenSans", 4), ("noto-core", "NotoSans", 3), ("noto-core", "NotoSerif", 1), ("wine", "tahoma", 2),
    ("noto-cjk", "NotoSansCJK", 1), ("oxygen", "Oxygen", 1), ("clear-sans", "ClearSans", 1), ("karla", "Karla", 1),
    ("manrope", "Manrope", 1), ("league-spartan", "LeagueSpartan", 1), ("quicksand", "Quicksand", 1), ("go", "Go", 1),
    ("paratype", "PTS55F", 1), ("jetbrains-mono", "JetBrainsMono", 1), ("firacode", "FiraCode", 1), ("hack", "Hack", 1),
    ("go", "Go-Mono", 1), ("inconsolata", "Inconsolata", 2), ("courier-prime", "Courier Prime", 2),
    ("anonymous-pro", "Anonymous Pro", 1), ("terminus", "TerminusTTF-[.0-9]+", 1),
    ("noto-mono", "NotoSansMono", 1),
)  # fmt: skip
_STYLES = {"(-?Regular|-Sans|-VF)?": 14, "[- ]?(Sans-)?(Bold|bd|Medium|Semi[Bb]old)": 5, "-?(Italic|Oblique|Light)": 1}
_SIZES = 10, 11, 11, 12, 12, 12, 13, 13, 13, 13, 14, 14, 14, 15, 15, 16, 16, 17, 18, 20, 24, 28
_ACCENTED = {"a": "áàâäãåąă", "e": "éèêëęě", "i": "íìîïı", "o": "óòôöõøő", "u": "úùûüů", "n": "ñńň", "c": "çćč",
             "s": "šśşß", "z": "žźż", "l": "ł", "y": "ý", "g": "ğ", "r": "ř", "d": "đ", "t": "ţ"}  # fmt: skip
_SIGNS = "€£¥°±×÷•·…«»‹›©®™§µ²½→←↑↓✓▾▸●■□○—"
# Letters that no Latin one looks like, and those that one does.
_SCRIPTS = ("бвгджзийклмнптфцчшщыьэюяБГДЖИЛПФЦЧШЯ", "аеорсху"), ("αβγδεζηθλμξπρσςτφψωάέΔΘΛΞΠΣΦΨΩ", "ο")
_LOOKS_LIKE = str.maketrans("аеорсхуο", "aeopcxyo")
_SUPERSAMPLED = 3


@cache
def _font(file, size):
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _glyph(file, size, character, smooth):
    """Its ink, that ink's corner from the pen, and its advance."""
    font = _font(file, size)
    x0, y0, x1, y1 = font.getbbox(character, mode="L" if smooth else "1", anchor="ls")
    image = Image.new("L", (max(1, x1 - x0), max(1, y1 - y0)))
    draw = ImageDraw.Draw(image)
    draw.fontmode = "L" if smooth else "1"
    draw.text((-x0, -y0), character, fill=255, font=font, anchor="ls")
    return np.asarray(image), x0, y0, font.getlength(character)


@cache
def _kerning(file, pair):
    font = _font(file, 100)
    return (font.getlength(pair) - font.getlength(pair[0]) - font.getlength(pair[1])) / 100


class Lines:
    """Words come from the comments, messages and code of Python's own library."""

    def __init__(self, folder, icons, seed):
        self.rng = random.Random(seed)
        root = unpack(Path(folder), {f"fonts-{package}" for package, *_ in _FONTS})
        files = sorted(root.rglob("*.[ot]t[fc]"))
        self._fonts, self._weights = [], []
        for _, name, weight in _FONTS:
            for style, share in _STYLES.items():
                fitting = [each for each in files if re.fullmatch(name + style, each.stem)]
                self._fonts += fitting
                self._weights += [weight * share / len(fitting) for _ in fitting]
        self._wide = next(each for each in files if each.stem == "NotoSansCJK-Regular")
        self._icons = [picture[..., 3] for *_, picture in load(icons, "train")[::4]]
        sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
        text = "".join(each.read_text(encoding="utf-8") for each in sources).encode("ascii", "ignore").decode()
        self._tokens = [each for each in text.split() if len(each) < 24 and not re.search(r"(.)\1\1\1", each)]
        self._prose = re.findall(r"(?<!\S)[A-Za-z][a-z]+(?!\S)", text)
        self._words = sorted(set(re.findall(r"[a-z]{2,14}", text.lower())))

    def _run(self, items, most):
        start = self.rng.randrange(len(items))
        return " ".join(items[start : start + self.rng.randint(1, most)])

    def _number(self):
        rng = self.rng
        shapes = (
            "#", "##", "##", "###", "####", "######", "#.#", "##.##", "###.##", "#,###.##", "#.###,##", "##,##", "-##",
            "-#.##", "$#,###", "$##.##", "##%", "##:##", "##:##:##", "####-##-##", "##/##/####", "##.##.####", "(###)",
            "+# ### ####", "#.# MB", "## kB", "A#", "AA-####", "A##A#", "#.#.##", "# of ##", "##px", "## / ###",
        )  # fmt: skip
        pools = {"#": "0123456789001", "A": string.ascii_uppercase}
        return "".join(rng.choice(pools.get(each, each)) for each in rng.choice(shapes))

    def text(self):
        rng, kind = self.rng, self.rng.random()
        if kind < 0.5:
            text = self._run(self._prose, 3) if kind < 0.25 else " ".join(rng.choices(self._words, k=rng.randint(1, 2)))
            text = rng.choice((str, str, str.capitalize, str.capitalize, str.title, str.title, str.upper))(text)
            text += rng.choice(("", "", "", "", "", "", ":", ".", "?", ",", f" {self._number()}", " (s)", "!", "'s"))
        elif kind < 0.62:
            text = self._run(self._tokens, 2)
        elif kind < 0.82:
            text = " ".join(self._number() for _ in range(rng.choice((1, 1, 1, 2))))
        elif kind < 0.9:
            parts = rng.choices(self._words, k=rng.randint(2, 3))
            text = "".join(part[:7] + rng.choice("@...//__-\\+&=") for part in parts)[:-1]
            text = (
                rng.choice(("", "", "", "https://", "/", "C:\\", "__")) + text + rng.choice(("", ".json", ".txt", "()"))
            )
        else:
            pool = string.ascii_letters + rng.choice(("", string.digits * 2, string.digits + string.punctuation + " "))
            text = "".join(rng.choices(pool, k=rng.randint(1, 8)))
        return " ".join(self._foreign(text).split()) or "a"

    def _foreign(self, text):
        """One in six holds something that the recogniser must leave to another."""
        rng, kind, at = self.rng, self.rng.random(), self.rng.randint(0, len(text))
        if kind < 0.07 and (places := [n for n, each in enumerate(text) if each.lower() in _ACCENTED]):
            mark = rng.choice(_ACCENTED[text[(at := rng.choice(places))].lower()])
            return text[:at] + (mark.upper()[0] if text[at].isupper() else mark) + text[at + 1 :]
        if kind < 0.095:
            at = rng.choice((0, len(text), at))
            return text[:at] + rng.choice(("{}", " {} ")).format(rng.choice(_SIGNS)) + text[at:]
        if kind < 0.115:
            return "".join(rng.choices("".join(rng.choice(_SCRIPTS)), k=rng.randint(2, 9)))
        if kind < 0.13:
            first, last = rng.choice(((0x4E00, 0x9FA5), (0x3041, 0x30F6), (0xAC00, 0xD7A3)))
            return rng.choice(("", text[:4])) + "".join(chr(rng.randint(first, last)) for _ in range(rng.randint(1, 4)))
        if kind < 0.17:
            return rng.choice(("{1} {0}", "{0} {1}", "{1}", "{1} {1}")).format(text, OTHER)
        return text

    def _mark(self, file, size, character, smooth):
        if character != OTHER:
            return _glyph(self._wide if character >= "\u3000" else file, size, character, smooth)
        side = round(size * self.rng.uniform(0.8, 1.3))
        icon = cv2.resize(self.rng.choice(self._icons), (side, side), interpolation=cv2.INTER_AREA)
        return icon, 0, -round(0.35 * size + side / 2), side

    def line(self):
        """A strip's ink, and each character with its middle. None when nothing shows."""
        rng, text = self.rng, self.text()
        (file,) = rng.choices(self._fonts, self._weights)
        # Hinted at its own size, or placed to a third of a pixel.
        zoom = rng.choice((1, _SUPERSAMPLED))
        size, smooth = rng.choice(_SIZES) * zoom, zoom > 1 or rng.random() > 0.08
        tracking = rng.choice((0, 0, 0, rng.uniform(-0.04, 0.1))) * size
        canvas = np.zeros((2 * size, size * (2 * len(text) + 3)), np.uint8)
        pen, base, placed = size + rng.random() * zoom, round(1.4 * size / zoom) * zoom, []
        for character, after in zip(text, text[1:] + " ", strict=True):
            mark, x, y, advance = self._mark(file, size, character, smooth)
            place = canvas[max(0, base + y) :, round(pen) + x :][: mark.shape[0], : mark.shape[1]]
            np.maximum(place, mark[: place.shape[0], : place.shape[1]], out=place)
            if character == " " or mark.any():
                middle = pen + (advance / 2 if character == " " else x + mark.shape[1] / 2)
                plain = character.translate(_LOOKS_LIKE)
                placed.append((plain if plain.isascii() else OTHER, middle / zoom))
            pen += (
                advance + tracking + (_kerning(file, character + after) * size if (character + after).isascii() else 0)
            )
            pen += size * rng.uniform(0, 0.7) if character == " " and rng.random() < 0.15 else 0
        canvas = canvas[:, : (round(pen) + size) // zoom * zoom]
        ink = self._on_screen(self._hinted(canvas, file, size, base) if zoom > 1 else canvas, zoom)
        x, y, width, height = cv2.boundingRect(marked(ink).view(np.uint8))
        if height < 5 or not placed:
            return None
        return stretch(ink[y : y + height, x : x + width]), [(each, middle - x) for each, middle in placed]

    def _hinted(self, canvas, file, size, base):
        """With the tops of small letters and capitals moved, as a rasteriser moves them to whole pixels."""
        rng, zoom = self.rng, _SUPERSAMPLED
        if rng.random() < 0.3:
            return np.roll(canvas, rng.randrange(zoom), axis=0)
        capital, small = (base + _glyph(file, size, each, True)[2] for each in "Hx")
        moved = round(small / zoom + rng.uniform(-0.8, 0.4)) * zoom
        above = min(round(capital / zoom + rng.uniform(-0.5, 0.5)) * zoom, moved - 0.75 * (small - capital))
        rows = np.arange(len(canvas))
        sources = np.interp(rows + 0.5, (0, above, moved, base, len(rows)), (0, capital, small, base, len(rows)))
        return canvas[sources.astype(int)]

    def _on_screen(self, canvas, zoom):
        """With a rasteriser's smoothing and gamma, and sometimes rescaled or compressed."""
        rng = self.rng
        if zoom > 1:
            canvas = cv2.blur(canvas, (rng.choice((1, 2, 3)), 1))
            canvas = cv2.resize(canvas, None, fx=1 / zoom, fy=1 / zoom, interpolation=cv2.INTER_AREA)
        elif rng.random() < 0.3:
            spread = rng.uniform(0.05, 0.22)
            canvas = cv2.filter2D(canvas, -1, np.array([[spread, 1 - 2 * spread, spread]]))
        if rng.random() < 0.06:
            canvas = cv2.GaussianBlur(canvas, (3, 3), rng.uniform(0.4, 0.7))
        tones = np.linspace(0, 1, 256) ** rng.uniform(0.6, 1.5) * rng.uniform(90, 255)
        ink = cv2.LUT(canvas, tones.astype(np.uint8))
        if rng.random() < 0.06:
            ink = cv2.imdecode(cv2.imencode(".jpg", ink, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(70, 95)])[1], 0)
        return ink
