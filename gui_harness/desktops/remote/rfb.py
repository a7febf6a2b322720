"""One connection to a VNC server. vncdotool speaks the protocol, over a socket of ours in place of Twisted's loop."""

from __future__ import annotations

import contextlib
import math
import socket
import struct
import threading
import time
import zlib
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from cryptography.hazmat.decrepit.ciphers.algorithms import TripleDES
from cryptography.hazmat.primitives.ciphers import Cipher, modes
from vncdotool import rfb
from vncdotool.const import Encoding

from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Pixels
from gui_harness.core.geometry import Box
from gui_harness.desktops.image import MAX_PIXELS
from gui_harness.desktops.remote.addresses import CONNECT_SECONDS, Server
from gui_harness.desktops.remote.linked import Lost

_SILENCE_SECONDS = 30.0
# On a link this quick, plain pixels cost less than decoding them.
_NEAR_SECONDS = 0.002
_MOST_CLIPBOARD_BYTES = 16 * 2**20
# The Extended Clipboard pseudo-encoding, which vncdotool lacks, and the bits of its messages.
_EXTENDED_CLIPBOARD = 0xC0A1E5CE - 2**32
_TEXT, _CAPS, _REQUEST, _NOTIFY, _PROVIDE = 1, 1 << 24, 1 << 25, 1 << 27, 1 << 28


class Client(rfb.RFBClient):  # type: ignore[misc]
    """A thread reads from the server. `check` may raise to end a wait."""

    def __init__(self, server: Server, password: str | None, check: Callable[[], None]) -> None:
        super().__init__()
        self._server, self._check = server, check
        self._socket = server.connect()
        self.factory: Any = SimpleNamespace(shared=True, username=server.user or None, password=password)
        self.transport: Any = SimpleNamespace(write=self._send, loseConnection=lambda: self._fail("was refused"))
        # vncdotool warns a subclass that defines this hook, since its next major version changes it.
        self.updateRectangle = self._draw
        self._news = threading.Condition()
        self.fault = ""
        self._pixels: Pixels | None = None
        self._sent = self._heard = time.monotonic()
        self._round_trip = math.inf
        self._updated = self._answered = self._resized = self._drew_corner = False
        self.sends_cursor = self.unicode_clipboard = False
        # How often the server took our text, and how often something was copied there.
        self.fetches = self.copies = 0
        # None when the server has a text that we have not fetched.
        self._clipboard: str | None = ""
        self._offered = ""
        threading.Thread(target=self._read, name="gui-harness vnc", daemon=True).start()
        try:
            self._await(lambda: self._pixels is not None, CONNECT_SECONDS)
        except Lost as lost:
            self.close()
            raise UsageError(str(lost)) from None
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._fail("was closed")
        self._socket.close()

    def _fail(self, what: str) -> None:
        with self._news:
            self.fault = self.fault or f"The connection to {self._server} {what.removesuffix('.')}."
            self._news.notify_all()
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _send(self, data: bytes) -> None:
        with self._news:
            self._sent = time.monotonic()
            try:
                self._socket.sendall(data)
            except OSError:
                self._fail("was lost")
                raise Lost(self.fault) from None

    def _read(self) -> None:
        try:
            while not self.fault:
                with contextlib.suppress(TimeoutError):
                    if not (data := self._socket.recv(2**20)):
                        break
                    with self._news:
                        self._heard = time.monotonic()
                        if self._pixels is None and self._version > (0, 0):
                            self._round_trip = min(self._round_trip, self._heard - self._sent)
                        self.dataReceived(data)
                        self._news.notify_all()
        except (OSError, Lost):
            pass
        except Exception as error:  # noqa: BLE001 - whatever a server's bytes make of the decoder
            self._fail(f"brought what cannot be read ({type(error).__name__}: {error})")
        self._fail("was lost")

    def _await(self, ready: Callable[[], object], seconds: float = _SILENCE_SECONDS) -> None:
        began = time.monotonic()
        with self._news:
            while not self.fault and not ready():
                if time.monotonic() - max(began, self._heard) > seconds:
                    self._fail(f"was silent for {seconds:g} s")
                elif not self._news.wait(0.05):
                    self._check()
            if self.fault:
                raise Lost(self.fault)

    def vncRequestPassword(self) -> None:
        if self.factory.password is None:
            self._fail(f"needs a password. {self._server.how_to_give_password}")
        else:
            # vncdotool's own answer takes ASCII alone, and warns of the cipher each time.
            key = bytes(int(f"{byte:08b}"[::-1], 2) for byte in self.factory.password.encode()[:8].ljust(8, b"\0"))
            self._send(Cipher(TripleDES(key * 3), modes.ECB()).encryptor().update(self._challenge))

    def ardRequestCredentials(self) -> None:
        if None in (self.factory.username, self.factory.password):
            self._fail(f"needs a user, as in vnc:USER@HOST, and a password. {self._server.how_to_give_password}")
            raise Lost(self.fault)

    def vncAuthFailed(self, reason: object) -> None:
        self._fail(f"was refused: the password was not accepted. Check the secret {self._server.secret}")

    def vncProtocolError(self, reason: str) -> None:
        if reason.startswith(("unknown security", "unknown auth")):
            self._fail("needs a kind of login that is not supported. Allow VncAuth there, behind an SSH tunnel")
        self._fail(f"failed ({reason[:200]}). Check that a VNC server listens on that port")

    def vncConnectionMade(self) -> None:
        self.setPixelFormat(rfb.PixelFormat(redshift=16, greenshift=8, blueshift=0))
        # Nothing lossy, which would blur text and keep a still screen changing. vncdotool misreads narrow ZRLE tiles.
        pictures = [Encoding.RAW] if self._round_trip < _NEAR_SECONDS else [Encoding.HEXTILE, Encoding.RAW]
        codes = [*pictures, Encoding.PSEUDO_CURSOR, Encoding.PSEUDO_DESKTOP_SIZE, _EXTENDED_CLIPBOARD]
        self._send(struct.pack(f"!BxH{len(codes)}i", 2, len(codes), *codes))
        self.updateDesktopSize(self.width, self.height)

    def updateDesktopSize(self, width: int, height: int) -> None:
        if not 0 < width * height <= MAX_PIXELS:
            raise ValueError(f"a screen of {width}x{height}, where the limit is {MAX_PIXELS:,} pixels")
        self.width, self.height, self._resized = width, height, True
        self._pixels = np.zeros((height, width, 3), np.uint8)

    def updateCursor(self, *_: Any) -> None:
        self.sends_cursor = True

    def _draw(self, x: int, y: int, width: int, height: int, data: bytes) -> None:
        assert self._pixels is not None
        self._pixels[y : y + height, x : x + width] = np.frombuffer(data, np.uint8).reshape(height, width, 4)[..., :3]
        self._drew_corner = self._drew_corner or Box.of_size(x, y, width, height).contains(self._corner)

    def beginUpdate(self) -> None:
        self._drew_corner = False

    def commitUpdate(self, rectangles: object = None) -> None:
        self._updated, self._answered = True, self._answered or self._drew_corner

    @property
    def _corner(self) -> tuple[int, int]:
        return self.width - 1, self.height - 1

    def picture(self) -> Pixels:
        """The screen as it is once the server has all that was sent before.

        A server is silent about a still screen, as is a slow or dead link. So one pixel is asked for in any case.
        """
        with self._news:
            began, self._answered = time.monotonic(), False
            # A server may spend a request on the pointer's shape or a new size, and must then be asked again.
            while not self._answered or self._resized:
                changes, self._updated, self._answered, self._resized = not self._resized, False, False, False
                whole = struct.pack("!BBHHHH", 3, changes, 0, 0, self.width, self.height)
                self._send(whole + (struct.pack("!BBHHHH", 3, False, *self._corner, 1, 1) if changes else b""))
                self._await(lambda: self._updated)
                # An answer that comes sooner than a round trip is one to an earlier request.
                self._news.wait_for(lambda: self.fault, began + self._round_trip - time.monotonic())
                self._await(lambda: self._expected_handler == self._handleConnection)
            assert self._pixels is not None
            return self._pixels.copy()

    @property
    def clipboard_encoding(self) -> str:
        """The plain clipboard is Latin-1, but wayvnc hands its bytes to programs as they are."""
        return "utf-8" if self.unicode_clipboard or self.name == b"WayVNC" else "latin-1"

    def offer(self, text: str) -> None:
        data = text.encode(self.clipboard_encoding, errors="replace")
        if len(data) > _MOST_CLIPBOARD_BYTES:
            raise ActionFailed(f"The text is longer than the clipboard's limit of {_MOST_CLIPBOARD_BYTES >> 20} MB.")
        with self._news:
            self._clipboard = self._offered = text
            if self.unicode_clipboard:
                self._send_clipboard(_NOTIFY | _TEXT)
            else:
                self._send(struct.pack("!BxxxI", 6, len(data)) + data)
                self.fetches += 1

    def clipboard(self) -> str:
        with self._news:
            if self._clipboard is None:
                self._send_clipboard(_REQUEST | _TEXT)
                # A server says nothing when what was copied is gone, or is too long.
                self._news.wait_for(lambda: self._clipboard is not None or self.fault, 2 + 4 * self._round_trip)
            return self._clipboard or ""

    def _send_clipboard(self, flags: int, data: bytes = b"") -> None:
        self._send(struct.pack("!BxxxiI", 6, -4 - len(data), flags) + data)

    def _handleServerCutText(self, block: bytes) -> None:
        (length,) = struct.unpack("!xxxi", block)
        if abs(length) > _MOST_CLIPBOARD_BYTES:
            raise ValueError(f"a clipboard of more than {_MOST_CLIPBOARD_BYTES >> 20} MB")
        self.expect(self._take_clipboard, abs(length), length < 0)

    def _take_clipboard(self, block: bytes, extended: bool) -> None:
        flags = int.from_bytes(block[:4])
        if not extended:
            self.copies += 1
            self._clipboard = block.decode(self.clipboard_encoding, errors="replace")
        elif flags & _CAPS:
            self.unicode_clipboard = bool(flags & _TEXT)
            self._send_clipboard(_CAPS | _REQUEST | _NOTIFY | _PROVIDE | _TEXT, bytes(4))
        elif flags & _NOTIFY and flags & _TEXT:
            self.copies += 1
            self._clipboard, self._offered = None, ""
        elif flags & _NOTIFY:
            # The server's own text is gone, which our offer also brings about.
            self._clipboard = self._offered
        elif flags & _REQUEST:
            data = self._offered.replace("\n", "\r\n").encode(errors="replace") + b"\0"
            self._send_clipboard(_PROVIDE | _TEXT, zlib.compress(len(data).to_bytes(4) + data))
            self.fetches += 1
        elif flags & _PROVIDE and flags & _TEXT:
            data = zlib.decompressobj().decompress(block[4:], _MOST_CLIPBOARD_BYTES)
            text = data[4 : 4 + int.from_bytes(data[:4])].decode(errors="replace")
            self._clipboard = text.rstrip("\0").replace("\r\n", "\n")
        self.expect(self._handleConnection, 1)
