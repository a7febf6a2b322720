"""The items that wait for a desktop."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Backlog(Generic[Item]):
    """Any thread may call it. Items of one batch stay with one desktop for as long as the others have work."""

    def __init__(self, items: Iterable[Item], batch_of: Callable[[Item], str]) -> None:
        self._batch_of = batch_of
        self._untouched: dict[str, deque[Item]] = {}
        self._begun: dict[str, deque[Item]] = {}
        self._changed = threading.Condition()
        self._out = 0
        self._closed = False
        self.add(items)

    def add(self, items: Iterable[Item]) -> None:
        with self._changed:
            for item in items:
                batch = self._batch_of(item)
                (self._begun.get(batch) or self._untouched.setdefault(batch, deque())).append(item)
            self._changed.notify_all()

    def __len__(self) -> int:
        with self._changed:
            return sum(map(len, (*self._untouched.values(), *self._begun.values())))

    @property
    def settled(self) -> bool:
        """Whether no item is out, and none will go out."""
        with self._changed:
            return not self._out and not self._available

    @property
    def _available(self) -> bool:
        return not self._closed and bool(self._untouched or self._begun)

    def wait(self) -> bool:
        """Whether there is an item. One that is out may yet come back, so this waits for those."""
        with self._changed:
            self._changed.wait_for(lambda: self._available or self._closed or not self._out)
            return self._available

    def take(self, after: Item | None) -> Item | None:
        """From the batch of the item before, then from a new one, and last from the longest."""
        with self._changed:
            if not self._available:
                return None
            batch = None if after is None else self._batch_of(after)
            if batch is None or batch not in self._begun:
                if self._untouched:
                    batch = next(iter(self._untouched))
                    self._begun[batch] = self._untouched.pop(batch)
                else:
                    batch = max(self._begun, key=lambda name: len(self._begun[name]))
            item = self._begun[batch].popleft()
            if not self._begun[batch]:
                del self._begun[batch]
            self._out += 1
            return item

    def release(self, item: Item, *, again: bool) -> None:
        """Ends a `take`."""
        with self._changed:
            self._out -= 1
            if again:
                self._begun.setdefault(self._batch_of(item), deque()).appendleft(item)
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
