"""Speaks MCP on standard input and output, through either major version of the `mcp` package."""

from __future__ import annotations

import asyncio
import base64
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager
from functools import partial
from importlib import metadata
from typing import IO, Any, cast

import anyio
import mcp
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from gui_harness.core.control import Control
from gui_harness.core.errors import HarnessError, Stopped
from gui_harness.harness import Harness
from gui_harness.mcp.arguments import TOOLS
from gui_harness.mcp.calls import CallQueue
from gui_harness.mcp.tools import Answer, Tools, list_tools
from gui_harness.models.images import media_type
from gui_harness.models.prompts import load_prompt
from gui_harness.plugins.registry import describe_fault

# It is given the client's session first.
_Call = Callable[[Any, str, dict[str, Any] | None], Awaitable[types.CallToolResult]]
_ANSWER = {"type": "object", "properties": {"answer": {"type": "string"}}, "required": ["answer"]}
_POLL_SECONDS = 0.1


def serve(open_harness: Callable[[], AbstractContextManager[Harness]]) -> None:
    """Returns when the client has gone. The desktop is driven from this thread, and the protocol from another."""
    streams = _take_standard_streams()
    faults: list[BaseException] = []
    with open_harness() as gui:
        calls: CallQueue[Answer] = CallQueue(gui.session.control)
        server = _server(Tools(gui), calls, gui.session.control)

        def talk() -> None:
            try:
                asyncio.run(_converse(server, calls, *streams))
            except Exception as error:  # noqa: BLE001 - the thread's boundary; reported below
                # Some releases fail when a stopped call answers a client that has gone.
                if not calls.closed:
                    faults.append(HarnessError(f"The connection to the client failed ({_cause(error)})."))
            finally:
                calls.close()

        def stop(*_: object) -> None:
            if faults:
                raise KeyboardInterrupt
            faults.append(Stopped("Stopped by a signal."))
            # This thread may have been interrupted while it held the queue's lock.
            threading.Thread(target=calls.close).start()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        threading.Thread(target=talk, name="gui-harness mcp", daemon=True).start()
        calls.work_until_closed()
    if faults:
        raise faults[0]


def _cause(error: BaseException) -> str:
    return _cause(error.exceptions[0]) if isinstance(error, ExceptionGroup) else describe_fault(error)


def _take_standard_streams() -> tuple[IO[str], IO[str]]:
    """Keep both for the protocol. What a plugin, a library or a child prints then goes to standard error."""
    source = os.fdopen(os.dup(0), encoding="utf-8", errors="replace")
    sink = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n", closefd=False)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return source, sink


async def _converse(server: Any, calls: CallQueue[Answer], source: IO[str], sink: IO[str]) -> None:
    async def lines() -> AsyncIterator[str]:
        async for line in anyio.wrap_file(source):
            yield line
        # Some releases would first wait for the calls in progress.
        calls.close()

    async with stdio_server(cast("Any", lines()), anyio.wrap_file(sink)) as streams:
        await server.run(*streams, server.create_initialization_options())


def _server(tools: Tools, calls: CallQueue[Answer], control: Control) -> Any:
    async def call(client: Any, name: str, arguments: dict[str, Any] | None) -> types.CallToolResult:
        can_ask = client.check_client_capability(types.ClientCapabilities(elicitation=types.ElicitationCapability()))
        ask = partial(_ask_user, client, asyncio.get_running_loop(), control) if can_ask else None
        future = calls.submit(partial(tools.call, name, arguments or {}, ask))
        try:
            return _as_result(await asyncio.wrap_future(future))
        finally:
            calls.cancel(future)

    # Both versions read a message's fields by their names on the wire.
    listing = types.ListToolsResult.model_validate({"tools": list_tools(tools.verbs)})
    about = {"version": _version(), "instructions": load_prompt(__package__, "instructions")}
    return (_first_version if hasattr(Server, "call_tool") else _second_version)(listing, call, about)


def _ask_user(client: Any, loop: asyncio.AbstractEventLoop, control: Control, question: str) -> str | None:
    asked = asyncio.run_coroutine_threadsafe(client.elicit(question, _ANSWER), loop)
    try:
        while not asked.done():
            control.sleep(_POLL_SECONDS)
    finally:
        asked.cancel()
    reply = None if asked.cancelled() or asked.exception() else asked.result()
    answer = (reply.content or {}).get("answer") if reply and reply.action == "accept" else None
    return None if answer is None else str(answer)


def _no_such_tool(name: str) -> dict[str, Any]:
    """The specification makes this an error of the protocol, and not a tool's result."""
    return {
        "code": types.INVALID_PARAMS,
        "message": f'There is no tool "{name[:60]}". Choose from: {", ".join(TOOLS)}.',
    }


def _first_version(listing: types.ListToolsResult, call: _Call, about: dict[str, Any]) -> Any:
    async def tools() -> list[types.Tool]:
        return listing.tools

    async def call_tool(request: Any) -> Any:
        if request.params.name not in TOOLS:
            raise cast("Any", mcp).McpError(types.ErrorData(**_no_such_tool(request.params.name)))
        result = await call(server.request_context.session, request.params.name, request.params.arguments)
        return cast("Any", types).ServerResult(result)

    server: Any = Server("gui-harness", **about)
    server.list_tools()(tools)
    # Its own decorator would make a result of every error.
    server.request_handlers[types.CallToolRequest] = call_tool
    return server


def _second_version(listing: types.ListToolsResult, call: _Call, about: dict[str, Any]) -> Any:
    async def tools(*_: object) -> types.ListToolsResult:
        return listing

    async def call_tool(context: Any, asked: types.CallToolRequestParams) -> types.CallToolResult:
        if asked.name not in TOOLS:
            raise mcp.MCPError(**_no_such_tool(asked.name))
        return await call(context.session, asked.name, asked.arguments)

    return Server("gui-harness", on_list_tools=tools, on_call_tool=call_tool, **about)


def _as_result(answer: Answer) -> types.CallToolResult:
    # A lone surrogate from the screen cannot be written as UTF-8, and would end the connection.
    content = [{"type": "text", "text": answer.text.encode(errors="replace").decode()}]
    if answer.image:
        data = base64.b64encode(answer.image).decode()
        content.append({"type": "image", "data": data, "mimeType": media_type(answer.image)})
    return types.CallToolResult.model_validate({"content": content, "isError": answer.failed})


def _version() -> str:
    try:
        return metadata.version("gui-harness")
    except metadata.PackageNotFoundError:
        return "0"
