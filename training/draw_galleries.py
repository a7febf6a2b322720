"""Draws galleries of controls in many libraries and themes, into the collector's folder.

    python -m training.draw_galleries FOLDER ICONS [web] [desktop]

ICONS is where training.icon_sets has collected the icons, which stand among the controls as things to pass over.
It needs npm, apt-get, xvfb-run, ImageMagick, and the system's Python with GTK 3, PyQt5 and Tk. Nothing is installed:
the themes are unpacked in FOLDER.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from training.control_sets import export, split_of
from training.debian import unpack
from training.galleries import web
from training.icon_sets import load

_DEBIAN = """arc-theme greybird-gtk-theme numix-gtk-theme breeze-gtk-theme yaru-theme-gtk materia-gtk-theme mate-themes
    blackbird-gtk-theme bluebird-gtk-theme orchis-gtk-theme adwaita-qt libadwaitaqt1 libadwaitaqtpriv1
    qt5-style-plugin-cleanlooks qt5-style-plugin-plastique qt5-style-plugin-motif qt5-style-kvantum
    qt5-style-kvantum-themes libkf5windowsystem5 libqt5x11extras5 ukui-themes darkcold-gtk-theme
    tcl-ttkthemes""".split()
# For each toolkit: a family of looks, which is on one side of the split, and its members.
_DESKTOP = {
    "gtk": {
        "adwaita": "Adwaita Adwaita:dark Adwaita:light HighContrast", "arc": "Arc Arc-Dark",
        "greybird": "Greybird Greybird-dark Blackbird Bluebird", "yaru": "Yaru Yaru-dark",
        "materia": "Materia Materia-dark-compact Orchis", "mate": "Menta TraditionalOk Blue-Submarine",
        "numix": "Numix", "breeze": "Breeze Breeze-Dark", "ukui": "ukui-white ukui-black", "darkcold": "DarkCold",
    },
    "qt": {"fusion": "fusion", "windows": "windows", "adwaita": "adwaita",
           "cleanlooks": "cleanlooks", "plastique": "plastique", "motif": "motif",
           "kvantum": "KvAdapta KvAmbiance KvBlender KvCurves KvCurves3d KvCurvesLight KvFlat KvGnomish KvMojave "
                      "KvMojaveLight KvOxygen KvSimplicity"},
    "tk": {"own": "tk default clam alt classic", "clearlooks": "clearlooks", "winxpblue": "winxpblue",
           "radiance": "radiance", "scid": "scidblue", "elegance": "elegance",
           "pictured": "aquativo black blue itft1 keramik kroc plastik smog arc breeze equilux adapta"},
}  # fmt: skip
# These icons are pictures of tick boxes, radio buttons and switches.
_LIKE_CONTROLS = re.compile("check|radio|toggle|switch|square|circle|record|stop|rect|box|dot|tick|slider|select|frame")


def _web(folder, icons):
    place, libraries = folder / "packages/npm", {name: each for name, each in web.LIBRARIES.items() if name != "plain"}
    packages = " ".join(each.get("package", "") for each in libraries.values()).split()
    options = "--no-audit --ignore-scripts --legacy-peer-deps".split()
    subprocess.run(["npm", "install", "--prefix", place, *options, *packages], check=True)
    counts = {name: 14 if split_of(name) == "train" else 8 for name in libraries}
    counts |= {web.INVENTED: 480, web.WIDE: 300, "bootstrap-themes": 50, "chromium": 40, "daisyui": 24}
    pictures = [each for each in load(icons, "train") if not _LIKE_CONTROLS.search(each[1])]
    web.draw(folder, place / "node_modules", pictures, counts)


def _desktop(folder, _):
    root = unpack(folder / "packages", _DEBIAN)
    libraries = next(root.glob("usr/lib/*-linux-gnu"))
    environment = os.environ | {
        "XDG_DATA_DIRS": f"{root}/usr/share:/usr/share",
        "LD_LIBRARY_PATH": str(libraries),
        "QT_PLUGIN_PATH": f"{libraries}/qt5/plugins",
        "QT_QPA_PLATFORM": "offscreen",
        "XDG_CONFIG_HOME": f"{root}/usr/share",
        "TCLLIBPATH": " ".join(f"{root}/usr/share/tcltk/ttkthemes/{each}" for each in ("themes", "png")),
        "NO_AT_BRIDGE": "1",
    }
    for toolkit, families in _DESKTOP.items():
        for family, theme in ((family, theme) for family, themes in families.items() for theme in themes.split()):
            (root / "usr/share/Kvantum/kvantum.kvconfig").write_text(f"[General]\ntheme={theme}\n")
            for scale, count in {"gtk": {"1": 9}, "qt": {"1": 8, "1.5": 2, "2": 1}, "tk": {"1": 9}}[toolkit].items():
                script = Path(__file__).with_name("galleries") / f"{toolkit}.py"
                command = ["/usr/bin/python3", script, folder, f"{toolkit}-{family}", theme, str(count)]
                screen = [] if toolkit == "qt" else ["xvfb-run", "-a", "-s", "-screen 0 2200x1800x24"]
                more = {"GTK_THEME": theme, "QT_SCALE_FACTOR": scale}
                subprocess.run([*screen, *command], env=environment | more, check=True)


def main(folder, icons, *parts):
    folder = Path(folder).resolve()
    (folder / "images").mkdir(parents=True, exist_ok=True)
    for part in parts or ("web", "desktop"):
        {"web": _web, "desktop": _desktop}[part](folder, icons)
    export(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
