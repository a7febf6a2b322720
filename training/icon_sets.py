"""Fetches openly licensed icon sets, labels each icon by its file name, and keeps them as small RGBA pictures.

    python -m training.icon_sets FOLDER

It needs npm, apt-get and resvg-py. Nothing is installed: the packages are unpacked in FOLDER.
"""

import json
import random
import re
import subprocess
import sys
import tomllib
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from training.debian import unpack

SIDE = 48
NONE = "none"
# A set is in one split, whole. None under the GPL is trained on, nor one that was drawn from a held-out set.
ICONIFY = {
    "train": """akar-icons basil bi bx bxs bytesize carbon charm ci cil clarity cuida ei eos-icons ep eva f7 fa
        fa6-regular fa6-solid fe flat-color-icons flowbite fluent fluent-color fluent-emoji-flat fluent-mdl2 fontisto
        formkit garden gg gravity-ui grommet-icons hugeicons humbleicons ic icon-park icon-park-solid iconamoon iconoir
        icons8 ion ix jam la lets-icons lineicons lsicon lucide mage majesticons mdi mdi-light mi mingcute mynaui nimbus
        noto-v1 oi ooui oui pajamas pepicons-pop ph pixelarticons proicons qlementine-icons quill raphael ri si
        simple-line-icons solar stash system-uicons tabler tdesign teenyicons twemoji uil uiw vaadin wpf
        zondicons fluent-emoji fxemoji marketeq noto streamline-color streamline-cyber-color streamline-flex-color
        streamline-freehand-color streamline-plump-color streamline-sharp-color streamline-ultimate-color""".split(),
    "tune": ["octicon", "prime"],
    "test": ["ant-design", "codicon", "heroicons", "radix-icons"],
}
# Each Debian package's split, and its icons under usr/share.
DEBIAN = {
    "tango-icon-theme": ("train", "icons/Tango"),
    "famfamfam-silk": ("train", "icons/silk"),
    "libreoffice-style-colibre": ("train", "libreoffice/share/config/images_colibre.zip"),
    "libreoffice-style-karasa-jaga": ("train", "libreoffice/share/config/images_karasa_jaga.zip"),
    "libreoffice-style-sukapura": ("train", "libreoffice/share/config/images_sukapura.zip"),
    "oxygen-icon-theme": ("train", "icons/oxygen"),
    "yaru-theme-icon": ("train", "icons/Yaru"),
    "paper-icon-theme": ("train", "icons/Paper"),
    "suru-icon-theme": ("train", "icons/suru/actions/scalable"),
    "deepin-icon-theme": ("train", "icons/bloom"),
    "numix-icon-theme": ("tune", "icons/Numix"),
    "papirus-icon-theme": ("tune", "icons/Papirus"),
    "lxde-icon-theme": ("tune", "icons/nuoveXT2"),
    "adwaita-icon-theme": ("test", "icons/Adwaita/scalable"),
    "breeze-icon-theme": ("test", "icons/breeze"),
    "elementary-xfce-icon-theme": ("test", "icons/elementary-xfce"),
    "gnome-icon-theme": ("test", "icons/gnome"),
}
# These share their file names, which have no hyphens.
_OFFICE = "colibre", "karasa-jaga", "sukapura"
_SHADED = *_OFFICE, "silk", "tango", "oxygen", "yaru"
_STYLE = set(
    """outline outlined filled fill solid line linear regular light thin duotone twotone sharp rounded round alt o
    baseline stroke small large sm lg mini micro one two three four symbolic f lc sc broken bulk duo""".split()
)
_MOST_OF_A_PICTURE, _MOST_UNKNOWN, _MOST_CHANGED = 5, 110, 40
# An emblem that makes another command of a picture: "printer-off" does not print.
_EMBLEMS = set("off slash plus minus add remove delete x xmark check edit lock search error cog settings as".split())


def tokens(name):
    words = [word for word in re.split(r"[-_ ]", name.lower()) if not re.fullmatch(r"\d+(x\d+)?", word)]
    plain = words[:1] if words[:1] in (["line"], ["light"], ["three"], ["fill"]) else []
    plain += [word for word in words[len(plain) :] if word not in _STYLE]
    # "bold" is a weight as well as a picture.
    return plain[:-1] if plain[-1:] == ["bold"] and plain[:-1] not in ([], *_BOLD_PREFIXES) else plain


_BOLD_PREFIXES = ["format"], ["text"], ["type"], ["font"], ["format", "text"]


class Labeller:
    def __init__(self):
        table = tomllib.loads(Path(__file__).with_name("icon_names.toml").read_text(encoding="utf-8"))
        self.pictures = list(table)
        self._by_name = {}
        for picture, names in table.items():
            for source, _, name in (each.rpartition(":") for each in names.split()):
                self._by_name[source, name.replace("-", "")] = picture
        self._words = {name for _, name in self._by_name} | {"arrow", "arrows", "chevron", "align", "go", "user"}

    def label(self, source, name):
        """A picture, NONE, "changed" for a picture with an emblem, or None when the name leaves it open."""
        words, source = tokens(name), "office" if source in _OFFICE else source
        joined = "".join(words)
        if picture := self._by_name.get((source, joined)) or self._by_name.get(("", joined)):
            return picture
        if len(words) > 1 and words[-1] in _EMBLEMS and ("", "".join(words[:-1])) in self._by_name:
            return None if words[0] in ("circle", "square", "edit", "list") else "changed"
        inside = source == "office" and any(word in joined for word in self._words if len(word) > 3)
        return None if inside or not words or self._words.intersection(words) else NONE


def from_svg(text):
    import resvg_py

    try:
        return from_png(bytes(resvg_py.svg_to_bytes(svg_string=text, width=SIDE, height=SIDE, skip_system_fonts=True)))
    except ValueError:
        # A few files are not well formed.
        return None


def from_png(data):
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    is_rgba = picture is not None and picture.ndim == 3 and picture.shape[2] == 4 and picture.dtype == np.uint8
    return picture if is_rgba and picture[..., 3].max() > 60 and max(picture.shape[:2]) <= SIDE else None


def from_file(path):
    return from_svg(path.read_text(encoding="utf-8")) if path.suffix == ".svg" else from_png(path.read_bytes())


def iconify_icons(folder):
    data = json.loads((folder / "icons.json").read_text(encoding="utf-8"))
    for name, icon in data["icons"].items():
        box = " ".join(
            str(icon.get(key, data.get(key, usual)))
            for key, usual in (("left", 0), ("top", 0), ("width", 16), ("height", 16))
        )
        spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        yield name, partial(from_svg, f'<svg {spaces} viewBox="{box}">{icon["body"]}</svg>')


def debian_icons(place):
    if place.suffix == ".zip":
        archive = zipfile.ZipFile(place)
        for name in filter(re.compile(r"cmd/(32/|lc_|sc_)\w+\.png").fullmatch, archive.namelist()):
            yield Path(name).stem, partial(from_png, archive.read(name))
        return
    for path in sorted(place.rglob("*.[ps][nv]g")):
        folder = path.parent.relative_to(place).as_posix()
        is_small = re.search(r"(^|/)(16|22|24|32)(x\d+)?(/|$)", folder) or place.name == "scalable"
        if is_small and path.exists() and not re.search("animations|panel|emblems|applets", folder):
            yield path.stem, partial(from_file, path)


def fetch(folder):
    """Each set's name, split and icons."""
    npm, root = folder / "npm", unpack(folder, DEBIAN)
    if not (npm / "node_modules").exists():
        packages = [f"@iconify-json/{name}" for names in ICONIFY.values() for name in names]
        subprocess.run(["npm", "install", "--prefix", npm, "--no-audit", "--ignore-scripts", *packages], check=True)
    for split, names in ICONIFY.items():
        yield from ((name, split, iconify_icons(npm / "node_modules/@iconify-json" / name)) for name in names)
    for package, (split, place) in DEBIAN.items():
        name = re.sub("famfamfam-|libreoffice-style-|-icon-theme|-theme-icon", "", package)
        yield name, split, debian_icons(root / "usr/share" / place)


def collect(folder):
    labeller, rows = Labeller(), []
    for source, split, icons in fetch(folder):
        icons, counts = list(icons), Counter()
        random.Random(source).shuffle(icons)
        # Shaded sets are few, so more is taken of each.
        generous = 5 if source in _SHADED else 1
        for name, draw in icons:
            label = labeller.label(source, name)
            most = generous * {NONE: _MOST_UNKNOWN, "changed": _MOST_CHANGED}.get(label, _MOST_OF_A_PICTURE)
            if label and counts[label] < most and (picture := draw()) is not None:
                counts[label] += 1
                rows.append((source, split, name, NONE if label == "changed" else label, picture))
        print(f"{source}: {counts.total()} icons, {len(counts)} pictures", flush=True)
    sources, splits, names, labels, pictures = zip(*rows, strict=True)
    sizes = [picture.shape[:2] for picture in pictures]
    padded = [np.pad(each, ((0, SIDE - each.shape[0]), (0, SIDE - each.shape[1]), (0, 0))) for each in pictures]
    np.savez(folder / "icons.npz", source=sources, split=splits, name=names, label=labels, size=sizes, picture=padded)


def load(folder, split):
    """The set, file name, label and RGBA picture of each icon in a split."""
    data = dict(np.load(Path(folder) / "icons.npz"))
    return [
        (str(data["source"][i]), str(data["name"][i]), str(data["label"][i]), data["picture"][i, :height, :width])
        for i, (height, width) in enumerate(data["size"])
        if data["split"][i] == split
    ]


if __name__ == "__main__":
    collect(Path(sys.argv[1]).resolve())
