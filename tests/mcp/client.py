"""The official client, made blocking, against a real `gui-agent mcp`."""

import base64
import contextlib
import json
import os
import re

from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import ElicitResult

from tests.support.command import COMMAND


class Answer:
    def __init__(self, result):
        wire = result.model_dump(by_alias=True)
        self.failed, self.text = wire["isError"], wire["content"][0]["text"]
        self.encoded = next((each["data"] for each in wire["content"] if each["type"] == "image"), "")
        self.image = base64.b64decode(self.encoded)

    def __getitem__(self, key):
        return json.loads(self.text)[key]

    def element(self, words):
        """The id and the position on the line that has these words."""
        found = re.search(rf"\[(\d+)\] {re.escape(words)}.*\((\d+),(\d+)\)", self.text)
        assert found, self.text
        return int(found[1]), [int(found[2]), int(found[3])]


class Client:
    def __init__(self, portal, session):
        self._portal, self._session = portal, session
        self.greeting = portal.call(session.initialize)

    def tools(self):
        return [each.model_dump(by_alias=True) for each in self._portal.call(self._session.list_tools).tools]

    def __call__(self, tool, **arguments):
        return Answer(self._portal.call(self._session.call_tool, tool, arguments))


@contextlib.contextmanager
def connect(*flags, answers=None):
    """With `answers`, the client can put questions to its user, who gives those in turn and declines at None."""

    async def ask(context, asked):
        answer = answers.pop(0)
        return ElicitResult(action="accept", content={"answer": answer}) if answer else ElicitResult(action="decline")

    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp", *map(str, flags)], env={**os.environ})
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(stdio_client(server)) as streams,
        portal.wrap_async_context_manager(ClientSession(*streams, elicitation_callback=answers and ask)) as session,
    ):
        yield Client(portal, session)
