"""What an RDP server shows before any login: its certificate, and how far away it is."""

from __future__ import annotations

import hashlib
import ssl
import time
from typing import NamedTuple

from gui_harness.core.errors import UsageError
from gui_harness.desktops.remote.addresses import Server

# An X.224 Connection Request that asks for TLS, with or without network level authentication.
_REQUEST = bytes.fromhex("03000013 0ee00000000000 0100080003000000")
_NEGOTIATED = 2


class Greeting(NamedTuple):
    fingerprint: str
    round_trip: float


def greet(server: Server) -> Greeting:
    # The certificate is only looked at here. FreeRDP judges it on the connection that carries the password.
    looking = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    looking.check_hostname, looking.verify_mode = False, ssl.CERT_NONE
    try:
        with server.connect() as link, link.makefile("rb") as incoming:
            began = time.monotonic()
            link.sendall(_REQUEST)
            head = incoming.read(4)
            round_trip = time.monotonic() - began
            if head[:2] != _REQUEST[:2]:
                raise UsageError(f"What answers at {server.address} is not an RDP server. Check the port.")
            answer = incoming.read(max(0, int.from_bytes(head[2:]) - 4))
            if len(answer) < 15 or answer[7] != _NEGOTIATED or not any(answer[11:]):
                raise UsageError(f"Without TLS, {server} cannot prove who it is. Switch TLS on there.")
            with looking.wrap_socket(link, server_hostname=server.host) as secured:
                return Greeting(hashlib.sha256(secured.getpeercert(binary_form=True) or b"").hexdigest(), round_trip)
    except OSError as error:
        raise UsageError(f"Could not greet {server} ({error}). Check that it runs, and offers TLS 1.2.") from None
