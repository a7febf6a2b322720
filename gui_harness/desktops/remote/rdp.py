"""The `rdp` desktop: FreeRDP's own client, alone on a private display."""

from __future__ import annotations

import contextlib
import re
import subprocess
import time
from collections.abc import Callable, Iterator

from Xlib import X

from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.desktops.lock import exclusive
from gui_harness.desktops.remote.addresses import parse_server
from gui_harness.desktops.remote.linked import LinkedDesktop, Lost
from gui_harness.desktops.remote.rdp_probe import greet
from gui_harness.desktops.requirements import freerdp
from gui_harness.desktops.sandbox import profile
from gui_harness.desktops.sandbox.keeper import Keeper
from gui_harness.desktops.sandbox.services import start_display
from gui_harness.desktops.sandbox.settings import read_settings
from gui_harness.desktops.x11.capture import Camera
from gui_harness.desktops.x11.clipboard import ClipboardOwner, read_clipboard
from gui_harness.desktops.x11.connection import Connection
from gui_harness.desktops.x11.windows import WindowList

_LOGIN_SECONDS = 60.0
_CALM_SECONDS = 1.0
# What the client and the server take to pass on an input and to draw its effect, besides the link.
_RELAY_SECONDS = 0.08
_FLAGS = "+clipboard -decorations -toggle-fullscreen -grab-keyboard /bpp:32 /log-level:WARN /from-stdin:force".split()
# Keys travel by their places, so the server is told the private display's layout. A login without TLS is ruled out.
_FLAGS_BY_VERSION = {"2": ["/kbd:0x409", "-sec-rdp"], "3": ["/kbd:layout:0x409", "/sec:rdp:off"]}


class RdpDesktop(LinkedDesktop):
    def __init__(self, options: DesktopOptions) -> None:
        super().__init__(options.control)
        self._server = server = parse_server("RDP", options.argument, 3389, "rdp:USER@HOST")
        if not server.user:
            raise UsageError(f"Name the user, as in --desktop rdp:USER@{server.address}.")
        if unknown := options.settings.keys() - {"certificate", "size"}:
            raise UsageError(f'An RDP desktop has no setting "{min(unknown)}". It has: certificate, size.')
        named = options.settings.get("certificate", "").lower().split(",")
        self._trusted = {re.sub(r"sha256|[:\s]", "", each) for each in named} - {""}
        if (password := options.secret(server.secret)) is None or not password.isprintable():
            raise UsageError(f"Logging in at {server} needs a password of one line. {server.how_to_give_password}")
        self._password = password
        try:
            settings = read_settings({"size": options.settings.get("size", "1280x800")})
        except UsageError as error:
            raise UsageError(str(error).replace("sandbox.", "rdp.")) from None
        with contextlib.ExitStack() as self._cleanup:
            keeper = self._cleanup.enter_context(contextlib.closing(Keeper(options.work_dir)))
            self._log = keeper.folder / "freerdp.log"
            self._variables = profile.variables_for(
                keeper.folder, keeper.folder / "tmp", settings, options.hidden_variables
            )
            address = start_display(keeper, self._variables, settings)
            self._x, looking, serving = (
                self._cleanup.enter_context(contextlib.closing(Connection(address))) for _ in range(3)
            )
            self._windows = WindowList(looking)
            self._camera = self._cleanup.enter_context(contextlib.closing(Camera(looking)))
            self._clipboard = self._cleanup.enter_context(contextlib.closing(ClipboardOwner(serving)))
            self._log_in()
            self._cleanup = self._cleanup.pop_all()

    def _log_in(self) -> None:
        server, size = self._server, self._camera.screen()
        fingerprint, self._round_trip = greet(server)
        compare = "Compare it with the one that the server's administrator gives you"
        trust = f"Its SHA-256 fingerprint is {fingerprint}. {compare}, then pass --set rdp.certificate={fingerprint}."
        if self._trusted and fingerprint not in self._trusted:
            raise UsageError(f"The certificate of {server} is not the one in rdp.certificate. {trust}")
        program = freerdp() or "xfreerdp"
        told = subprocess.run([program, "/version"], capture_output=True, text=True, env=self._variables, check=False)
        command = [
            *(program, *_FLAGS, *_FLAGS_BY_VERSION["2" if "version 2." in told.stdout else "3"]),
            *(f"/v:{server.address}", f"/u:{server.user}", f"/size:{size.width}x{size.height}"),
            *([] if "\\" in server.user else ["/d:"]),
            f"/cert:deny,fingerprint:sha256:{bytes.fromhex(fingerprint).hex(':')}" if self._trusted else "/cert:deny",
        ]
        # It ends with its display, however we end. In a session of its own it has no terminal to ask for the password.
        with self._log.open("wb") as log:
            self._client = client = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=self._variables, start_new_session=True
            )
        self._cleanup.callback(client.wait)
        self._cleanup.callback(client.kill)
        with contextlib.suppress(OSError), client.stdin or contextlib.nullcontext() as stdin:
            assert stdin
            stdin.write(f"{self._password}\n".encode())
        try:
            self._await_screen()
        except Lost:
            said = self._log.read_text(errors="replace")
            if re.search(r"certificate not trusted|TLS_CONNECT_FAILED", said) and not self._trusted:
                raise UsageError(f"The certificate of {server} is not trusted. {trust}") from None
            cause = next(iter(re.findall(r"ERR(?:CONNECT|INFO)_\w+", said)), f"exit code {client.returncode}")
            raise UsageError(f"Could not log in at {server} ({cause}). Check the user and {server.secret}.") from None

    def _await_screen(self) -> None:
        """Until the server has drawn something and paused. A screen that stays blank or restless is taken as it is."""
        began = moved = time.monotonic()
        last = None
        while not self._windows.read():
            self._require_client()
            if time.monotonic() - began > _LOGIN_SECONDS:
                raise UsageError(f"In {_LOGIN_SECONDS:g} s, {self._server} showed no screen. Try again.")
            self._control.sleep(0.05)
        while time.monotonic() - moved < _CALM_SECONDS and time.monotonic() - began < _LOGIN_SECONDS / 4:
            pixels = self._grab().pixels
            if last is None or not pixels.any() or pixels.tobytes() != last:
                last, moved = pixels.tobytes(), time.monotonic()
            self._control.sleep(0.1)
        with self._x as display:
            display.set_input_focus(self._windows.read()[-1].id, X.RevertToPointerRoot, X.CurrentTime)
            display.sync()

    def _require_client(self) -> None:
        if self._client.poll() is not None:
            raise Lost(f"The connection to {self._server} was lost.")

    def _grab(self) -> Frame:
        shown = self._windows.read()
        frame = self._camera.capture(Box(0, 0, *shown[-1].box[2:]) if shown else None)
        if not shown:
            # The client closes its window before it ends.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._client.wait(5)
        self._require_client()
        return frame

    def _fake(self, kind: int, detail: int = 0, **place: object) -> None:
        with self._x as display:
            display.xtest_fake_input(kind, detail, **place)
            display.sync()

    def _move(self, point: Point) -> None:
        # A move reaches xrdp's screen only when the next one follows.
        for _ in range(2):
            self._fake(X.MotionNotify, root=self._x.root, x=point.x, y=point.y)

    def _button(self, number: int, down: bool) -> None:
        self._fake(X.ButtonPress if down else X.ButtonRelease, number)

    def _key(self, keysym: int, down: bool) -> None:
        # Shift and the comma make "<" on the server too, where the extra key of European keyboards may not.
        code = self._x.display.keysym_to_keycode(ord(",") if keysym == ord("<") else keysym)
        if not code:
            raise ActionFailed("A US keyboard, which is what this desktop has, lacks that key.")
        self._fake(X.KeyPress if down else X.KeyRelease, code)

    def _flush(self) -> None:
        """RDP acknowledges no input, so the time that the link was seen to take is waited."""
        time.sleep(self._round_trip + _RELAY_SECONDS)
        self._grab()

    def _offer(self, text: str) -> None:
        self._clipboard.offer(text)

    def _fetch(self) -> str:
        self._require_client()
        return read_clipboard(self._x, self._control)

    def _fetches(self) -> int:
        return self._clipboard.fetches

    @contextlib.contextmanager
    def claim(self, stop: Callable[[str], None]) -> Iterator[None]:
        with exclusive(f"the session of {self._server.user} on {self._server}"):
            if self._client.poll() is not None:
                self._log_in()
            yield

    def close(self) -> None:
        self._cleanup.close()
