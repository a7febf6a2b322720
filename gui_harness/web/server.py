"""Listens on a port until a signal comes, then stops the run and closes the desktop."""

from __future__ import annotations

import asyncio
import errno
import secrets
import socket
from collections.abc import Callable
from contextlib import closing
from types import FrameType

import uvicorn

from gui_harness.core.errors import UsageError
from gui_harness.web.app import make_api
from gui_harness.web.gate import Gate, is_loopback
from gui_harness.web.runner import Opener, Runner

_LAST_REPLIES_SECONDS = 1
_KEEP_ALIVE_SECONDS = 600


def serve(
    open_harness: Opener, host: str, port: int, ready: Callable[[str], None], warn: Callable[[str], None]
) -> None:
    """`ready` is given the page's address, with the token."""
    token = secrets.token_urlsafe(32)
    # The port comes first, so that a taken one costs no desktop.
    with _listen(host, port) as listener, closing(Runner(open_harness, warn)) as runner:
        bound, port = listener.getsockname()[:2]
        if not is_loopback(bound):
            warn(
                f"Other machines can reach {host}, and the token and the screen travel unencrypted. "
                "An SSH tunnel to the default address is safer."
            )
        if runner.session.settings.desktop == "local":
            warn("Keep the page off the screen that the agent drives: it would read your task there like other text.")
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, host)
        address = f"http://{f'[{name}]' if ':' in name else name}:{port}/?token={token}"
        config = uvicorn.Config(
            Gate(make_api(runner), token, host),
            loop="asyncio",
            ws="none",
            lifespan="off",
            # A log of requests would hold the token.
            access_log=False,
            log_level="error",
            proxy_headers=False,
            server_header=False,
            # A client that reuses a connection just as it is closed gets an error, so clients should close first.
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_LAST_REPLIES_SECONDS,
        )
        _Server(config, runner, lambda: ready(address)).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise UsageError("--host is empty. Leave it out to listen on this machine only.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise UsageError(
                f"Port {port} is taken, perhaps by another `gui-agent serve`. "
                "Choose another with --port, or any free one with --port 0."
            ) from None
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise UsageError(f'Cannot listen on "{host}", port {port}: {cause}. Check --host and --port.') from None


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, runner: Runner, ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._runner = runner
        self._ready = ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._ready()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """A signal is the ordinary way to end, so it is not raised again afterwards."""
        self.force_exit, self.should_exit = self.should_exit, True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await asyncio.to_thread(self._runner.wind_down)
        await super().shutdown(sockets)
