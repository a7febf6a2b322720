"""What every request must pass: the Host and Origin checks, the token, and the limit on size."""

from __future__ import annotations

import hmac
import ipaddress
import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gui_harness.core.errors import HarnessError
from gui_harness.web.messages import refusal

MOST_BYTES = 2_000_000
_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::(?P<port>[0-9]{1,5}))?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ipaddress.ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _same(given: str | None, expected: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), expected.encode())


class Gate:
    """`host` is what the server listens on.

    A browser sends a cookie to every port of a host, and so to other programs. The cookie therefore has a key of its
    own, which opens the page's files and nothing else. The page keeps the token, and sends it in a header.
    """

    def __init__(self, app: ASGIApp, token: str, host: str) -> None:
        self._app = app
        self._token = token
        self._host = host.lower()
        self._page_key = secrets.token_urlsafe(32)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, added = Request(scope, receive), dict(_HEADERS)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added)
            await send(message)

        try:
            cookie = f"gui-agent-{self._port_of_own_site(request)}"
            if scope["path"] == "/" and _same(request.query_params.get("token"), self._token):
                added["Set-Cookie"] = f"{cookie}={self._page_key}; Path=/; HttpOnly; SameSite=Lax"
            else:
                self._require_token(request, cookie)
            body = await _limited_body(request)
        except HarnessError as error:
            await _refused(request, error)(scope, receive, send_with_headers)
        except ClientDisconnect:
            return
        else:
            await self._app(scope, _replaying(body, receive), send_with_headers)

    def _port_of_own_site(self, request: Request) -> str:
        """Any port will do, since a tunnel may change it."""
        host = request.headers.get("host", "").lower()
        parts = _HOST.fullmatch(host)
        if not parts or not self._is_own(parts["address"] or parts["name"]):
            raise HarnessError("This server does not go by that name. Use the address it printed.", reason="forbidden")
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise HarnessError("Requests from the pages of other sites are refused.", reason="forbidden")
        return parts["port"] or "80"

    def _is_own(self, name: str) -> bool:
        # Another site can point its own name at this machine, but it cannot go by an address.
        return name == self._host or is_loopback(name) or (_is_address(name) and not is_loopback(self._host))

    def _require_token(self, request: Request, cookie: str) -> None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _same(given.strip(), self._token):
            return
        if not _is_page(request):
            fix = "Send the one that `gui-agent serve` printed, as Authorization: Bearer TOKEN."
        elif _same(request.cookies.get(cookie), self._page_key):
            return
        else:
            fix = "Open the whole address that `gui-agent serve` printed. It is new at each start."
        raise HarnessError(f"The token is missing or wrong. {fix}", reason="unauthorized")


def _is_page(request: Request) -> bool:
    path: str = request.scope["path"]
    return request.method == "GET" and (path == "/" or path.startswith("/static/"))


def _refused(request: Request, error: HarnessError) -> Response:
    reply = refusal(error)
    response = PlainTextResponse(str(error), reply.status_code) if _is_page(request) else reply
    # The body was not read, so the connection is of no further use.
    response.headers["Connection"] = "close"
    if error.reason == "unauthorized":
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def _limited_body(request: Request) -> bytes:
    too_large = HarnessError(f"The request is over the limit of {MOST_BYTES:,} bytes.", reason="too_large")
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise too_large
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
