"""The `[USER@]HOST[:PORT]` of a remote desktop."""

from __future__ import annotations

import socket
from typing import NamedTuple
from urllib.parse import urlsplit

from gui_harness.core.errors import UsageError

CONNECT_SECONDS = 20.0


class Server(NamedTuple):
    protocol: str
    user: str
    host: str
    port: int

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def secret(self) -> str:
        """The name of the secret that holds the password."""
        return f"{self.protocol}_PASSWORD"

    @property
    def how_to_give_password(self) -> str:
        return f"Put it in the environment variable {self.secret}, and pass --secret {self.secret}."

    def __str__(self) -> str:
        return f"the {self.protocol} server at {self.address}"

    def connect(self) -> socket.socket:
        try:
            link = socket.create_connection((self.host, self.port), CONNECT_SECONDS)
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise UsageError(f"Could not reach {self} ({cause}). Check that it runs, and its address.") from None
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return link


def parse_server(protocol: str, argument: str, usual_port: int, example: str) -> Server:
    """No error quotes the argument, which may hold a password by mistake."""
    user, _, place = argument.removeprefix("//").rpartition("@")
    try:
        parts = urlsplit(f"//{place}")
        server = Server(protocol, user, parts.hostname or "", usual_port if parts.port is None else parts.port)
        sound = server.host and server.port and parts.netloc == place.rstrip("/") and argument.isprintable()
    except ValueError:
        sound = False
    if not sound:
        raise UsageError(f"That is not the address of a {protocol} server. Write it as in --desktop {example}.")
    if ":" in user:
        raise UsageError(f"A password must not be in the desktop's address. {server.how_to_give_password}")
    return server
