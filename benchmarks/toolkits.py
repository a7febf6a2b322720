"""One form in every toolkit, filled in by one unchanged flow, and judged by the program's own state.

    python benchmarks/toolkits.py [--pixels] [--only CONTROL,...] [TOOLKIT...]

The web libraries come from npm at first use, into a cache folder. The desktop forms need these Debian packages:
gir1.2-gtk-3.0 gir1.2-gtk-4.0 python3-tk default-jdk libatk-wrapper-java python3-pyqt6.qtquick
qml6-module-qtquick qml6-module-qtquick-{controls,layouts,templates,window} qml6-module-qtqml-workerscript
"""

import argparse
import contextlib
import functools
import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections import Counter
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from gui_harness import Harness

FORMS = Path(__file__).with_name("toolkit_forms")
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "gui-harness-toolkits"
# Each control's steps, and the state that they must leave.
FLOW = {
    "text": ('type "Zoë Okafor" into the Name field', "Zoë Okafor"),
    "number": ('type "42" into the Quantity field', "42"),
    "date": ('type "2031-02-03" into the "Due date" field', "2031-02-03"),
    "choice": ("select Portugal from Country", "Portugal"),
    "several": ("select Cheese, Olives from Toppings", ["Cheese", "Olives"]),
    "radio": ("select Large from Size", "Large"),
    "checkbox": ('check "Gift wrap"', True),
    "switch": ("check Express", True),
    "slider": ('type "70" into the Volume slider', "70"),
    "tabs": ("click the Details tab", "Details"),
    "tree": ("expand Fruit; click Pear", "Pear"),
    "table": ('type "250" into the Limit cell in the row of "Grace" and press enter', ["100", "250", "300"]),
    "menu": ("click Actions; click Archive", "Archive"),
    "confirmation": ("click Submit; click Yes", True),
}
PYTHON = "/usr/bin/python3"
DESKTOP = {
    "gtk3": (PYTHON, FORMS / "desktop/gtk.py", "3"),
    "gtk4": (PYTHON, FORMS / "desktop/gtk.py", "4"),
    "qt-widgets": (PYTHON, FORMS / "desktop/qt_widgets.py"),
    "qt-quick": (PYTHON, FORMS / "desktop/qt_quick.py"),
    "tk": (PYTHON, FORMS / "desktop/tk.py"),
    "swing": ("java", FORMS / "desktop/Form.java"),
}
WEB = {file.name.split(".")[0]: file for file in sorted(FORMS.glob("web/*.form.*"))}
PAGE = """<!doctype html><meta charset="utf-8"><title>Order</title><link rel="stylesheet" href="{0}.css">
<style>#root {{ width: 560px; margin: 12px 40px; font-family: sans-serif }}
#root div.row:not([class*=" "]) {{ display: flex; align-items: center; gap: 12px; margin: 10px 0 }}
#root div.row:not([class*=" "]) > label:first-child {{ min-width: 100px }}</style>
<div id="root"></div><script type="module" src="{0}.js"></script>"""
MARKS = {"right": "✓", "stopped": "stop", "wrong": "WRONG", None: "–"}


def build(name):
    """Bundles one library's form, unless that is done."""
    site, packages = CACHE / "site", FORMS / "web/package.json"
    site.mkdir(parents=True, exist_ok=True)
    if not (stamp := CACHE / "installed.json").exists() or stamp.read_text() != packages.read_text():
        shutil.copy(packages, CACHE)
        subprocess.run(
            "npm install --no-audit --no-fund --ignore-scripts --legacy-peer-deps".split(), cwd=CACHE, check=True
        )
        shutil.copy(packages, stamp)
    page = site / f"{name}.html"
    if not page.exists() or any(each.stat().st_mtime > page.stat().st_mtime for each in (WEB[name], stamp)):
        loaders = [f"--loader:.{kind}=file" for kind in "woff woff2 ttf eot svg png gif".split()]
        options = f"--bundle --format=esm --jsx=automatic --log-level=error --outfile={site / name}.js".split()
        command = [CACHE / "node_modules/.bin/esbuild", WEB[name], *options, *loaders, "--minify"]
        subprocess.run(command, env=os.environ | {"NODE_PATH": str(CACHE / "node_modules")}, check=True)
        page.write_text(PAGE.format(name), encoding="utf-8")
    return site


@contextlib.contextmanager
def served(site, state):
    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            state.with_suffix(".new").write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
            state.with_suffix(".new").replace(state)
            self.send_response(204)
            self.end_headers()

        def end_headers(self):
            # Some style sheets ask for fonts from other hosts.
            self.send_header("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:")
            super().end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def opened(name, work, *, pixels=False):
    """A harness with the form in front of it."""
    with contextlib.ExitStack() as stack:
        if name in WEB:
            url = f"{stack.enter_context(served(build(name), work / 'state.json'))}/{name}.html"
            command = ("chromium", f"--app={url}") if pixels else None
        else:
            command = DESKTOP[name]
        disabled = ["templates", *(["accessibility", "dom"] if pixels else [])]
        gui = Harness("sandbox" if command else "browser", work_dir=work, yes=True, disable=disabled)
        stack.enter_context(gui)
        start = "open " + " ".join(f'"{part}"' for part in command) if command else f'go to "{url}"'
        # Java compiles its form first, which may take longer than `open` waits.
        gui.run(start)
        result = gui.run('expect "Quantity" within 90 seconds')
        if not result.success:
            raise SystemExit(f"{name} did not start: {result.summary}")
        yield gui


def plain(value):
    if isinstance(value, list):
        return sorted(map(plain, value))
    return f"{value:g}" if type(value) in (int, float) else value


def fill(name, controls, *, pixels):
    """A control is `wrong` when its steps succeeded and the program holds something else at the end."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        record, results = Path(folder, "state.json"), {}
        with opened(name, Path(folder), pixels=pixels) as gui:
            while not record.exists():
                time.sleep(0.1)
            for control in [each for each in controls if each in json.loads(record.read_bytes())]:
                results[control] = gui.run(FLOW[control][0])
                if not results[control].success:
                    gui.run("press escape")
            time.sleep(1)
            state = json.loads(record.read_bytes())
    verdicts = {}
    for control, result in results.items():
        held = state.get(control)
        right = plain(held) == plain(FLOW[control][1])
        verdicts[control] = ("right" if right else "wrong") if result.success else "stopped"
        if verdicts[control] != "right":
            said = result.history[-1].evidence if result.history else result.summary
            print(f"{name}, {control}: {verdicts[control]}, holds {held!r}. {' '.join(said.split())[:300]}", flush=True)
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("toolkits", nargs="*", metavar="TOOLKIT", help=", ".join([*WEB, *DESKTOP]))
    parser.add_argument(
        "--pixels", action="store_true", help="leave out the accessibility tree and the page's structure"
    )
    parser.add_argument("--only", type=lambda names: names.split(","), default=list(FLOW), help=", ".join(FLOW))
    options = parser.parse_args()
    if unknown := (set(options.toolkits) - {*WEB, *DESKTOP}) | (set(options.only) - set(FLOW)):
        parser.error(f"there is no {', '.join(sorted(unknown))}")
    matrix = {name: fill(name, options.only, pixels=options.pixels) for name in options.toolkits or [*WEB, *DESKTOP]}
    print(f"\n| Toolkit | {' | '.join(options.only)} | Right |\n|{' --- |' * (len(options.only) + 2)}")
    for name, verdicts in matrix.items():
        marks = " | ".join(MARKS[verdicts.get(control)] for control in options.only)
        print(f"| {name} | {marks} | {Counter(verdicts.values())['right']} of {len(verdicts)} |")
    tally = Counter(verdict for verdicts in matrix.values() for verdict in verdicts.values())
    print(f"\n{tally['right']} of {tally.total()} right, {tally['stopped']} stopped, {tally['wrong']} wrong")


if __name__ == "__main__":
    main()
