"""A web page that reports the input it gets. Its targets are found by colour, so frames and input must agree."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from gui_harness.core.geometry import Box
from tests.support.desktop import wait_until

COLOURS = {"pad": (200, 30, 40), "card": (30, 200, 40), "bin": (30, 40, 200), "text": (250, 240, 130)}
_PAGE = """<!doctype html><meta charset="utf-8"><title>Probe</title>
<style>div, textarea { float: left; width: 140px; height: 120px; margin: 8px; border: 0 } COLOURS</style>
<body><div id="pad"></div><div id="card" draggable="true"></div><div id="bin"></div>
<textarea id="text" spellcheck="false"></textarea>
<script>
const state = {events: [], text: ""};
let sending = false, stale = true;
async function report() {
  stale = true;
  if (sending) return;
  for (sending = true; stale; ) { stale = false; await fetch("/", {method: "POST", body: JSON.stringify(state)}); }
  sending = false;
}
const on = (type, handler) => addEventListener(type, e => { handler(e); report(); }, {passive: false});
const held = e => ["ctrl", "alt", "shift"].filter(name => e[name + "Key"]).map(name => name + "+").join("");
for (const type of ["click", "dblclick", "contextmenu", "mouseover", "mousedown", "mouseup", "drop"]) on(type, e => {
  if (type == "contextmenu" || type == "drop") e.preventDefault();
  state.events.push(`${held(e)}${type} ${e.target.id}`);
});
on("dragstart", e => e.dataTransfer.setData("text/plain", "card"));
on("dragover", e => e.preventDefault());
on("wheel", e => { e.preventDefault(); state.events.push(`wheel ${Math.sign(e.deltaX)} ${Math.sign(e.deltaY)}`); });
on("keydown", e => { if (e.ctrlKey || e.key.length > 1) state.events.push(held(e) + e.key.toLowerCase()); });
on("input", e => state.text = e.target.value);
report();
</script>""".replace("COLOURS", " ".join(f"#{name} {{ background: rgb{rgb} }}" for name, rgb in COLOURS.items()))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(_PAGE.encode())

    def do_POST(self):
        self.server.state = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


class ProbePage:
    """Serves the page at `url` for as long as it is entered."""

    def __init__(self, desktop):
        self.desktop = desktop
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.state = {"events": [], "text": ""}
        self.url = f"http://127.0.0.1:{self._server.server_port}/"
        self._seen = 0

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def text(self):
        return self._server.state["text"]

    def find(self, name):
        """The box of a target, once it is drawn."""

        def drawn():
            rows, columns = np.nonzero((self.desktop.capture().pixels == COLOURS[name][::-1]).all(axis=2))
            return len(rows) > 5000 and Box(*map(int, (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)))

        return wait_until(drawn, 60)

    def await_pointer(self):
        """Chromium drops what comes just after a page's first paint."""

        def is_felt():
            for name in ("bin", "text"):
                self.desktop.hover(self.find(name).center)
            return "mouseover bin" in self._server.state["events"]

        wait_until(is_felt)

    def await_text(self, text):
        with contextlib.suppress(AssertionError):
            wait_until(lambda: self.text == text)
        assert self.text == text, self.text

    def expect(self, event):
        """Wait for an event later than the one that was last expected."""
        wait_until(lambda: event in self._server.state["events"][self._seen :])
        self._seen = self._server.state["events"].index(event, self._seen) + 1
