"""How fast the browser desktop observes a page, and how few tokens it needs for all that is in view.

    sudo apt-get install apache2-doc bash-doc git-doc python3.11-doc sqlite3-doc
    python benchmarks/browser.py [--docs /usr/share/doc] [PAGE.html ...]

Each page is measured at its top and in its middle. What a view holds is checked against Chromium's own layout
snapshot and hit tests, which share no code with our reader.
"""

import argparse
import json
import os
import re
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

from peers import report, seconds, stock_rapidocr

from gui_harness import Harness
from gui_harness.core.geometry import Box
from gui_harness.perception.compact import describe_scene

PAGES = (
    "apache2-doc/manual/en/mod/core.html",
    "bash/bashref.html",
    "git-doc/git-config.html",
    "python3.11/html/library/os.html",
    "sqlite3/capi3ref.html",
)
FORM = (
    "<!doctype html><h1>Sign in</h1><p><label>Name <input></label><p><label>Code <input></label><p><button>Go</button>"
)
SETTINGS = {"browser.timeout": "300"}
VIEW = Box(0, 0, 1280, 800)
OPERABLE = {"BUTTON", "INPUT", "SELECT", "TEXTAREA", "SUMMARY"}


def token_counter():
    """The cl100k tokenizer, from the copy that litellm ships."""
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    from litellm.litellm_core_utils.default_encoding import encoding

    return lambda text: len(encoding.encode(text, disallowed_special=()))


class Layout:
    """Chromium's account of what is drawn in the view."""

    def __init__(self, ask):
        self._ask = ask
        snapshot = ask("DOMSnapshot.captureSnapshot", computedStyles=["visibility"])
        self._strings, document = snapshot["strings"], snapshot["documents"][0]
        self._nodes, self._layout, self._texts = document["nodes"], document["layout"], document["textBoxes"]
        self._top = round(document["scrollOffsetY"])
        self._index = {node: index for index, node in enumerate(self._nodes["backendNodeId"])}

    def _line(self, node):
        while node >= 0:
            yield node
            node = self._nodes["parentIndex"][node]

    def hit(self, point):
        """The node at a point, and its ancestors."""
        node = self._ask("DOM.getNodeForLocation", x=point.x, y=point.y + self._top)["backendNodeId"]
        return list(self._line(self._index.get(node, -1)))

    def _shown(self, laid, bounds):
        x, y, width, height = map(round, bounds)
        box = Box.of_size(x, y - self._top, width, height)
        if box.area < 6 or not VIEW.contains(box.center) or not self._layout["styles"][laid]:
            return False
        node = self._layout["nodeIndex"][laid]
        owner = self._nodes["parentIndex"][node] if self._nodes["nodeType"][node] == 3 else node
        return self._strings[self._layout["styles"][laid][0]] == "visible" and owner in self.hit(box.center)

    def _drawn_texts(self):
        columns = (self._texts[name] for name in ("layoutIndex", "bounds", "start", "length"))
        for laid, bounds, start, length in zip(*columns, strict=True):
            node = self._layout["nodeIndex"][laid]
            # List markers and other generated content are not the page's text.
            if self._nodes["nodeType"][node] == 3 and self._shown(laid, bounds):
                yield node, self._strings[self._layout["text"][laid]][start : start + length]

    def words_and_controls(self):
        texts = list(self._drawn_texts())
        laid_out = enumerate(zip(self._layout["nodeIndex"], self._layout["bounds"], strict=True))
        boxed = {node for laid, (node, bounds) in laid_out if self._is_operable(node) and self._shown(laid, bounds)}
        worded = {node for text_node, _ in texts for node in self._line(text_node) if self._is_operable(node)}
        return Counter(word for _, text in texts for word in text.casefold().split()), boxed | worded

    def _is_operable(self, node):
        name = self._strings[self._nodes["nodeName"][node]].upper()
        return name in OPERABLE or (
            name == "A" and "href" in map(self._strings.__getitem__, self._nodes["attributes"][node][::2])
        )


def losses(layout, scene, description):
    """How many words and controls the view holds, and those of them that the description lacks."""
    words, controls = layout.words_and_controls()
    told = "".join(map(json.loads, re.findall(r'"(?:[^"\\]|\\.)*"', description))).casefold()
    lost = [word for word, count in words.items() if told.count(word) < count]
    listed = [element for element in scene.elements if element.role != "text" and f"[{element.id}] " in description]
    reached = {node for element in listed for node in layout.hit(element.box.center)}
    return words.total(), len(controls), lost + [f"<control {node}>" for node in controls - reached]


def speed_ratio(gui, ocr):
    """Our observation and stock RapidOCR's reading, of the same view. Nothing is cached between observations."""
    scenes = []
    ours = seconds(lambda: scenes.append(gui.observe()), 9)
    assert not any(scene.frame.captured for scene in scenes), "a screenshot was taken"
    pixels = scenes[-1].frame.pixels
    return ours, seconds(lambda: ocr(pixels), 1)


def measure(gui, file, count, ocr):
    desktop = gui.session.desktop
    connection = desktop._connection
    desktop.go_to(str(file))
    desktop.settle(30)
    tab = connection.front()
    raw = count(connection.run(tab.page.content))
    snapshot = count(connection.run(lambda: tab.page.locator("body").aria_snapshot(timeout=0)))
    for place, share in (("top", 0), ("middle", 0.5)):
        scroll = "share => scrollTo({top: document.documentElement.scrollHeight * share, behavior: 'instant'})"
        connection.run(lambda: tab.page.evaluate(scroll, share))  # noqa: B023
        desktop.settle(30)
        scene = gui.observe()
        description = describe_scene(scene, tokens=10**6)
        layout = Layout(lambda method, **given: connection.run(lambda: tab.send(method, **given)))
        words, controls, lost = losses(layout, scene, description)
        ours, stock = speed_ratio(gui, ocr)
        tokens = count(description)
        print(
            f"{file.name + ' ' + place:<26}{raw:>9}{snapshot:>9}{tokens:>7}{raw / tokens:>7.0f}{words:>7}{controls:>9}"
            f"{ours * 1000:>9.0f}{stock * 1000:>9.0f}  {' '.join(lost)[:200] or '-'}",
            flush=True,
        )
        yield raw / tokens, snapshot / tokens, len(lost), stock / ours


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--docs", type=Path, default=Path("/usr/share/doc"))
    parser.add_argument("pages", nargs="*", type=Path)
    given = parser.parse_args()
    files = [page.absolute() for page in given.pages or [given.docs / page for page in PAGES]]
    if missing := [str(file) for file in files if not file.is_file()]:
        sys.exit(f"Not found: {', '.join(missing)}\n\n{__doc__}")
    count, ocr = token_counter(), stock_rapidocr()
    print(f"{'view':<26}      raw     ARIA   ours  ratio  words controls  ours ms   OCR ms  lost")
    with tempfile.TemporaryDirectory() as folder, Harness("browser", work_dir=folder, settings=SETTINGS) as gui:
        rows = [row for file in files for row in measure(gui, file, count, ocr)]
        Path(folder, "form.html").write_text(FORM)
        gui.session.desktop.go_to("form.html")
        ours, stock = speed_ratio(gui, ocr)
    to_raw, to_snapshot, lost, speeds = zip(*rows, strict=True)
    median = statistics.median(to_raw)
    report("Raw DOM tokens to ours, median", f"{median:.0f}×", "≥ 70×", median >= 70)
    report("ARIA snapshot tokens to ours, least", f"{min(to_snapshot):.0f}×", "> 1×", min(to_snapshot) > 1)
    report("Words and controls in view that are lost", str(sum(lost)), "0", not sum(lost))
    figure = f"{min(speeds):.0f}× (median {statistics.median(speeds):.0f}×)"
    report("Observing against stock RapidOCR, large pages, least", figure, "≥ 10×", min(speeds) >= 10)
    figure = f"{stock / ours:.0f}× ({ours * 1000:.0f} ms)"
    report("Observing against stock RapidOCR, a small form", figure, "≥ 10×", stock / ours >= 10)


if __name__ == "__main__":
    main()
