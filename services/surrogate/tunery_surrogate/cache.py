"""A cache with a limit on its bytes."""

from collections import OrderedDict
from collections.abc import Hashable


class Cache[T]:
    """Drops what was used least recently. The newest item stays, whatever its size."""

    def __init__(self, limit_bytes: int) -> None:
        self.bytes = 0
        self._limit_bytes = limit_bytes
        self._items: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        if key not in self._items:
            return None
        self._items.move_to_end(key)
        return self._items[key][0]

    def put(self, key: Hashable, item: T, size: int) -> None:
        if key in self._items:
            self.bytes -= self._items.pop(key)[1]
        self._items[key] = item, size
        self.bytes += size
        while self.bytes > self._limit_bytes and len(self._items) > 1:
            self.bytes -= self._items.popitem(last=False)[1][1]
