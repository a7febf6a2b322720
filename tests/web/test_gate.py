"""Who is let in, and with how much."""

import asyncio
import http.client
import re
from pathlib import Path

import httpx
import pytest
from starlette.responses import PlainTextResponse

from gui_harness.web.gate import MOST_BYTES, Gate

DOCUMENTED = re.findall(
    r"^\| `(GET|POST|DELETE) (/[^`?]*)", (Path(__file__).parents[2] / "docs/guides/web.md").read_text(), re.MULTILINE
)


@pytest.fixture
def stranger(still):
    with httpx.Client(base_url=still.url, trust_env=False, timeout=60) as client:
        yield client


def test_no_route_answers_without_the_token(still, stranger):
    routes = [*DOCUMENTED, ("GET", "/"), ("GET", "/static/js/main.js"), ("GET", "/nothing")]
    assert len(routes) > 15
    for method, path in routes:
        for header in ("", "Bearer", f"Bearer {still.token[:-1]}", f"Basic {still.token}", "Bearer é".encode()):
            assert stranger.request(method, path, headers={"Authorization": header}).status_code == 401, path
    assert stranger.get("/", params={"token": "wröng"}).status_code == 401
    assert stranger.get("/api/state", params={"token": still.token}).status_code == 401


def test_every_documented_route_exists(still):
    for method, path in DOCUMENTED:
        with still.api.stream(method, still.url + path) as reply:
            assert reply.is_success or b"lists the routes" not in reply.read(), path


def test_the_cookie_which_other_ports_see_opens_only_the_files(still, stranger):
    cookie = stranger.get(still.address).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert still.token not in cookie
    assert stranger.get("/").status_code == 200
    assert stranger.get("/static/js/main.js").headers["Content-Type"].startswith("text/javascript")
    (key,) = stranger.cookies.values()
    for headers in ({}, {"Authorization": f"Bearer {key}"}):
        assert stranger.get("/api/screen", headers=headers).status_code == 401
        assert stranger.post("/api/stop", headers=headers).status_code == 401


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1", "http://127.0.0.1", ""])
def test_another_origin_is_refused_even_with_the_token(still, origin):
    for method in ("GET", "POST", "OPTIONS"):
        reply = still.api.request(method, "stop", headers={"Origin": origin})
        assert (reply.status_code, reply.json()["reason"]) == (403, "forbidden")
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_only_its_own_names_are_served(still):
    for host in ("other.example", "localhost.other.example:80", "127.0.0.1@other.example", "192.0.2.1", "[::1"):
        assert still.api.get("state", headers={"Host": host}).status_code in (400, 403), host
    for host in ("localhost:9000", "127.0.0.1", "[::1]:9000"):
        assert still.api.get("state", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_beyond_loopback_it_goes_by_addresses_and_its_given_name():
    async def status(listening_on, host):
        gate = httpx.ASGITransport(Gate(PlainTextResponse("inside"), "token", listening_on))
        request = httpx.Request("GET", "http://127.0.0.1/", headers={"Host": host, "Authorization": "Bearer token"})
        return (await gate.handle_async_request(request)).status_code

    cases = [("0.0.0.0", "192.0.2.1:8420"), ("Desk.example", "desk.example"), ("0.0.0.0", "other.example")]
    assert [asyncio.run(status(*case)) for case in cases] == [200, 200, 403]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_request_is_refused_before_its_end(still, chunked):
    connection = http.client.HTTPConnection(still.url.removeprefix("http://"), timeout=60)
    connection.putrequest("POST", "/api/runs")
    connection.putheader("Authorization", f"Bearer {still.token}")
    connection.putheader(*(("Transfer-Encoding", "chunked") if chunked else ("Content-Length", str(10**12))))
    connection.endheaders()
    if chunked:
        connection.send(b"%x\r\n%s" % (10**9, b" " * (MOST_BYTES + 1)))
    assert connection.getresponse().status == 413
    connection.close()


def test_there_is_a_strict_policy_and_no_generated_documentation(still):
    for path in ("/docs", "/redoc", "/openapi.json", "/static/%2e%2e/gate.py", "/static/js"):
        reply = still.api.get(still.url + path)
        assert reply.status_code == 404
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
        assert "unsafe" not in reply.headers["Content-Security-Policy"]
