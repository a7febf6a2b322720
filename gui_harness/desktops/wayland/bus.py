"""Plain D-Bus calls from any thread."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, NamedTuple, TypeVar

from dbus_fast import AuthError, DBusError, InvalidAddressError, Message, MessageType, unpack_variants
from dbus_fast.aio import MessageBus

T = TypeVar("T")


class Call(NamedTuple):
    destination: str
    path: str
    method: str
    signature: str = ""
    body: Sequence[object] = ()


class BusError(Exception):
    """A call was refused or not answered, or there is no bus."""


def bus_call(method: str, text: str) -> Call:
    return Call("org.freedesktop.DBus", "/org/freedesktop/DBus", f"org.freedesktop.DBus.{method}", "s", [text])


def get(destination: str, path: str, interface: str, name: str) -> Call:
    return Call(destination, path, "org.freedesktop.DBus.Properties.Get", "ss", [interface, name])


class Bus:
    """`hear` is given each signal's path, name and arguments, on the bus's own thread."""

    def __init__(self, address: str, hear: Callable[[str, str, list[Any]], None] = lambda *_: None) -> None:
        self._hear = hear
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="gui-harness bus", daemon=True)
        self._thread.start()
        try:
            self._bus = self._run(self._connect(address))
        except (OSError, EOFError, AuthError, DBusError, InvalidAddressError) as error:
            self._end_loop()
            raise BusError(str(error)) from None

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _connect(self, address: str) -> MessageBus:
        bus = await asyncio.wait_for(MessageBus(address, negotiate_unix_fd=True).connect(), 10)
        bus.add_message_handler(self._receive)
        return bus

    def _receive(self, message: Message) -> None:
        if message.message_type is MessageType.SIGNAL:
            self._hear(message.path or "", message.member or "", unpack_variants(message.body))

    @property
    def name(self) -> str:
        return self._bus.unique_name or ""

    async def _call(self, call: Call, seconds: float) -> Any:
        interface, _, member = call.method.rpartition(".")
        message = Message(call.destination, call.path, interface, member, signature=call.signature, body=[*call.body])
        try:
            reply = await asyncio.wait_for(self._bus.call(message), seconds)
        except (OSError, EOFError) as error:
            return BusError(str(error) or "no answer")
        if reply is None or reply.message_type is MessageType.ERROR:
            return BusError(next(iter(reply.body), reply.error_name) if reply else "no answer")
        body = reply.unix_fds or unpack_variants(reply.body)
        return body[0] if len(body) == 1 else body

    def call(self, call: Call, seconds: float = 30) -> Any:
        """The reply's one value or descriptor."""
        if isinstance(reply := self._run(self._call(call, seconds)), BusError):
            raise reply
        return reply

    def call_all(self, calls: Sequence[Call], seconds: float) -> list[Any]:
        """In one round trip. None stands for each that fails."""

        async def together() -> list[Any]:
            return list(await asyncio.gather(*(self._call(call, seconds) for call in calls)))

        return [None if isinstance(reply, BusError) else reply for reply in self._run(together())]

    def _end_loop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def close(self) -> None:
        async def disconnect() -> None:
            self._bus.disconnect()
            with contextlib.suppress(OSError, EOFError):
                await asyncio.wait_for(self._bus.wait_for_disconnect(), 1)  # type: ignore[no-untyped-call]

        self._run(disconnect())
        self._end_loop()
