"""Just enough `async` for configurators: tasks take turns in a fixed order, so a replay takes the same turns."""

from collections import deque
from collections.abc import Callable, Coroutine, Generator, Iterable
from typing import Any


class Future[T]:
    """A value that comes later. Await it, or read `value` once it is `done`."""

    __slots__ = ("_callbacks", "done", "value")
    value: T

    def __init__(self) -> None:
        self.done = False
        self._callbacks: list[Callable[[], None]] = []

    def resolve(self, value: T) -> None:
        self.value = value
        self.done = True
        for callback in self._callbacks:
            callback()
        self._callbacks.clear()

    def __await__(self) -> Generator[Future[T], None, T]:
        if not self.done:
            yield self
        return self.value


async def all_of[T](futures: Iterable[Future[T]]) -> list[T]:
    """Wait for every one; the values come in the order given."""
    return [await future for future in list(futures)]


async def first_of[F: Future[Any]](futures: Iterable[F]) -> F:
    """Wait until one is done, and return that future. Give them in a reproducible order: not as a set."""
    waiting = list(dict.fromkeys(futures))  # two askers of one run share its future
    while not (ready := next((future for future in waiting if future.done), None)):
        await _any_change(waiting)
    return ready


def _any_change[F: Future[Any]](futures: list[F]) -> Future[None]:
    change: Future[None] = Future()

    def wake() -> None:
        for future in futures:
            if not future.done:
                future._callbacks.remove(wake)
        change.resolve(None)

    for future in futures:
        future._callbacks.append(wake)
    return change


class Tasks:
    """Runs coroutines until each waits for a `Future`."""

    def __init__(self) -> None:
        self._ready: deque[tuple[Coroutine[Any, Any, Any], Future[Any]]] = deque()

    def spawn[T](self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        result: Future[T] = Future()
        self._ready.append((coroutine, result))
        return result

    def run(self) -> None:
        while self._ready:
            self._step(self._ready.popleft())

    def _step(self, task: tuple[Coroutine[Any, Any, Any], Future[Any]]) -> None:
        coroutine, result = task
        try:
            awaited = coroutine.send(None)
        except StopIteration as stop:
            result.resolve(stop.value)
        else:
            awaited._callbacks.append(lambda: self._ready.append(task))

    def close(self) -> None:
        while self._ready:
            self._ready.popleft()[0].close()
