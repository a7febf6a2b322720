"""Batches of D-Bus calls, made from a thread of their own so that the caller may be running an event loop."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Coroutine, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from dbus_fast import AuthError, DBusError, InvalidAddressError, Message, MessageType, unpack_variants
from dbus_fast.aio import MessageBus

from gui_harness.perception.accessibility.calls import Call, Steps, Unresponsive

T = TypeVar("T")

# A program that says nothing for this long is passed over until it answers.
PATIENCE = 1.0
_LONGEST_READING = 10.0
# More calls than this at once can fill the socket, which breaks the connection.
_IN_FLIGHT = 48


class BusThread:
    """The event loop that all connections of one source run on."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._buses: set[MessageBus] = set()
        self._thread = threading.Thread(target=self._loop.run_forever, name="accessibility", daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        if self._loop.is_closed():
            work.close()
            raise Unresponsive
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def connect(self, address: str) -> Connection | None:
        """None when nothing answers there. Only sockets on this machine are tried, whatever a program names."""
        local = ";".join(part for part in address.split(";") if part.startswith("unix:"))
        return self.run(self._connect(local)) if local else None

    async def _connect(self, address: str) -> Connection | None:
        try:
            bus = await asyncio.wait_for(MessageBus(address).connect(), PATIENCE)
        except (OSError, EOFError, AuthError, DBusError, InvalidAddressError):
            return None
        self._buses.add(bus)
        return Connection(self, bus)

    def disconnect(self, bus: MessageBus) -> None:
        self.run(self._disconnect(bus))

    async def _disconnect(self, bus: MessageBus) -> None:
        self._buses.discard(bus)
        if bus.connected:
            bus.disconnect()
        with suppress(OSError, EOFError):
            await asyncio.wait_for(bus.wait_for_disconnect(), PATIENCE)  # type: ignore[no-untyped-call]

    def close(self) -> None:
        if self._loop.is_closed():
            return
        for bus in list(self._buses):
            self.disconnect(bus)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


class _Batch:
    def __init__(self, destination: str, calls: Sequence[Call]) -> None:
        self.destination = destination
        self.unsent: Iterator[tuple[int, Call]] = enumerate(calls)
        self.replies: list[Any] = [None] * len(calls)
        self.missing = len(calls)
        self.done = asyncio.get_running_loop().create_future()
        self.heard_at = time.monotonic()

    async def is_answered(self, patience: float) -> bool:
        """Waits until the last reply has come, or none has for this long."""
        while self.missing and (left := self.heard_at + patience - time.monotonic()) > 0:
            await asyncio.wait([self.done], timeout=left)
        return not self.missing


class Connection:
    """One socket, to a bus or straight to a program."""

    def __init__(self, thread: BusThread, bus: MessageBus) -> None:
        self._thread = thread
        self._bus = bus
        self._awaited: dict[int, tuple[_Batch, int]] = {}
        # The batch that each silent destination has left unanswered.
        self._silent: dict[str, _Batch] = {}
        bus.add_message_handler(self._receive)

    @property
    def connected(self) -> bool:
        return self._bus.connected

    def ask(self, destination: str, calls: Sequence[Call], patience: float = PATIENCE) -> list[Any]:
        """The replies in order, with None for each error. Raises `Unresponsive`, at once if it did so before."""
        return self._thread.run(self._ask(destination, calls, patience)) if calls else []

    def run(self, destination: str, steps: Steps[T], patience: float) -> T:
        """Carry out a whole reading on the bus's thread, which spares each of its batches two changes of thread."""
        return self._thread.run(self._run(destination, steps, patience))

    def close(self) -> None:
        self._thread.disconnect(self._bus)

    async def _run(self, destination: str, steps: Steps[T], patience: float) -> T:
        deadline = time.monotonic() + patience + _LONGEST_READING
        try:
            asked = next(steps)
            while time.monotonic() < deadline:
                asked = steps.send(await self._ask(destination, asked, patience))
        except StopIteration as finished:
            result: T = finished.value
            return result
        raise Unresponsive

    async def _ask(self, destination: str, calls: Sequence[Call], patience: float) -> list[Any]:
        if unanswered := self._silent.get(destination):
            await unanswered.is_answered(patience)
        if destination in self._silent or not self._bus.connected:
            raise Unresponsive
        batch = _Batch(destination, calls)
        for _ in range(min(_IN_FLIGHT, len(calls))):
            self._send_next(batch)
        if not await batch.is_answered(patience):
            # Only those in flight are still to come.
            batch.missing -= sum(1 for _ in batch.unsent)
            self._silent[destination] = batch
            raise Unresponsive
        return batch.replies

    def _send_next(self, batch: _Batch) -> None:
        if (unsent := next(batch.unsent, None)) is None:
            return
        index, (path, interface, member, signature, body) = unsent
        serial = self._bus.next_serial()
        self._awaited[serial] = batch, index
        message = Message(
            batch.destination, path, interface, member, signature=signature, body=list(body), serial=serial,
            validate=False,
        )  # fmt: skip
        self._bus.send(message).add_done_callback(_ignore_failure)

    def _receive(self, message: Message) -> bool:
        if (awaited := self._awaited.pop(message.reply_serial, None)) is None:
            return False
        batch, index = awaited
        if self._silent.get(batch.destination) is batch:
            del self._silent[batch.destination]
        if message.message_type is MessageType.METHOD_RETURN and message.body:
            body = unpack_variants(message.body) if "v" in message.signature else message.body
            batch.replies[index] = body[0] if len(body) == 1 else body
        batch.missing, batch.heard_at = batch.missing - 1, time.monotonic()
        if batch.missing:
            self._send_next(batch)
        else:
            batch.done.set_result(None)
        return True


def _ignore_failure(sent: asyncio.Future[None]) -> None:
    """A message that could not be written gets no reply, which is dealt with there."""
    sent.exception()
