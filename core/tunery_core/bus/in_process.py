"""The transport of the embedded mode: messages are passed as objects, on the publisher's thread."""

import logging
import threading
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from tunery_core.bus.interface import Delivery, Subscription
from tunery_proto.base import Message

log = logging.getLogger(__name__)


@dataclass(eq=False, slots=True)
class _Delivery:
    message: Message
    consumer: _Consumer

    def ack(self) -> None:
        self.consumer.queue.settle(self)

    def reject(self, reason: str) -> None:
        log.error("dropped a %s: %s", type(self.message).__name__, reason)
        self.ack()


@dataclass(eq=False, slots=True)
class _Consumer:
    queue: _Queue
    handler: Callable[[Delivery], None]
    prefetch: int
    unsettled: dict[_Delivery, None] = field(default_factory=dict)

    def cancel(self) -> None:
        self.queue.remove(self)


class _Queue:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: deque[Message] = deque()
        self._consumers: deque[_Consumer] = deque()
        self._delivering = False

    def put(self, message: Message) -> None:
        self._waiting.append(message)
        self._deliver()

    def add(self, consumer: _Consumer) -> None:
        with self._lock:
            self._consumers.append(consumer)
        self._deliver()

    def remove(self, consumer: _Consumer) -> None:
        with self._lock:
            if consumer in self._consumers:
                self._consumers.remove(consumer)
            self._waiting.extendleft(delivery.message for delivery in reversed(consumer.unsettled))
            consumer.unsettled.clear()
        self._deliver()

    def settle(self, delivery: _Delivery) -> None:
        with self._lock:
            delivery.consumer.unsettled.pop(delivery, None)
        if self._waiting:
            self._deliver()

    def _deliver(self) -> None:
        # One thread delivers at a time, which keeps the order and lets a handler publish or settle.
        with self._lock:
            delivery = None if self._delivering else self._next()
        while delivery:
            try:
                delivery.consumer.handler(delivery)
            except Exception as error:
                log.exception("a handler failed")
                delivery.reject(repr(error))
            with self._lock:
                delivery = self._next()

    def _next(self) -> _Delivery | None:
        for _ in range(len(self._consumers) if self._waiting else 0):
            consumer = self._consumers[0]
            self._consumers.rotate(-1)
            if len(consumer.unsettled) < consumer.prefetch:
                delivery = _Delivery(self._waiting.popleft(), consumer)
                consumer.unsettled[delivery] = None
                self._delivering = True
                return delivery
        self._delivering = False
        return None


@dataclass(eq=False)
class _Listener:
    listeners: list[_Listener]
    handler: Callable[[Message], None]

    def cancel(self) -> None:
        if self in self.listeners:
            self.listeners.remove(self)


class InProcessBus:
    """A `Bus` for services that share a process."""

    connected = True

    def __init__(self) -> None:
        self._queues: dict[str, _Queue] = {}
        self._listeners: defaultdict[str, list[_Listener]] = defaultdict(list)

    def publish(self, queue: str, message: Message, confirmed: Callable[[], None] | None = None) -> None:
        self._queue(queue).put(message)
        if confirmed:
            confirmed()

    def consume(self, queue: str, handler: Callable[[Delivery], None], prefetch: int) -> Subscription:
        consumer = _Consumer(self._queue(queue), handler, prefetch)
        consumer.queue.add(consumer)
        return consumer

    def broadcast(self, topic: str, message: Message) -> None:
        for listener in tuple(self._listeners[topic]):
            listener.handler(message)

    def listen(self, topic: str, handler: Callable[[Message], None]) -> Subscription:
        listener = _Listener(self._listeners[topic], handler)
        listener.listeners.append(listener)
        return listener

    def close(self) -> None:
        self._queues.clear()
        self._listeners.clear()

    def _queue(self, name: str) -> _Queue:
        return self._queues.get(name) or self._queues.setdefault(name, _Queue())
