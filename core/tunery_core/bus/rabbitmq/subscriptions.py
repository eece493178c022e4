"""Consumers and listeners. Each has its own channel, so that closing it returns what was not settled."""

import logging
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pika import BasicProperties, DeliveryMode
from pika.channel import Channel

from tunery_core.bus.interface import Delivery
from tunery_core.bus.rabbitmq import metrics, topology
from tunery_core.bus.rabbitmq.outbox import Letter, Outbox
from tunery_proto.base import Message
from tunery_proto.registry import UnreadableMessageError, decode

log = logging.getLogger(__name__)

Soon = Callable[[Callable[[], None]], None]
"""Runs a function on the connection's thread."""


class Receiver(ABC):
    def __init__(self, soon: Soon) -> None:
        self.soon = soon
        self.cancelled = False
        self.receiving = False
        self._channel: Channel | None = None

    def attach(self, channel: Channel) -> None:
        self._channel = channel
        if self.cancelled:
            channel.close()
        else:
            self._subscribe(channel)

    def cancel(self) -> None:
        self.cancelled = True
        self.soon(self._close)

    def _close(self) -> None:
        if self._channel and self._channel.is_open:
            self._channel.close()

    def _on_subscribed(self, _frame: Any) -> None:
        self.receiving = True

    @abstractmethod
    def _subscribe(self, channel: Channel) -> None: ...


@dataclass(slots=True)
class _Envelope:
    """A delivery before its body is read. One from an earlier connection is past settling: it comes again."""

    consumer: Consumer
    channel: Channel
    tag: int
    kind: str | bytes | None
    body: bytes
    settled: bool = False

    def ack(self) -> None:
        # The broker closes a channel on which a tag is acknowledged twice.
        if not self.settled and self.channel.is_open:
            self.channel.basic_ack(self.tag)
        self.settled = True

    def reject(self, reason: str) -> None:
        if self.settled or not self.channel.is_open:
            return
        log.error("dead letter", extra={"queue": self.consumer.queue, "reason": reason})
        metrics.DEAD_LETTERS.inc()
        headers = {topology.REASON_HEADER: reason[:1000], topology.QUEUE_HEADER: self.consumer.queue}
        properties = BasicProperties(type=self.kind, delivery_mode=DeliveryMode.Persistent, headers=headers)
        self.consumer.outbox.put(Letter(topology.DEAD_LETTERS, self.body, properties, self.ack))


@dataclass(frozen=True, slots=True)
class _Delivery:
    message: Message
    envelope: _Envelope

    def ack(self) -> None:
        self.envelope.consumer.soon(self.envelope.ack)

    def reject(self, reason: str) -> None:
        self.envelope.consumer.soon(partial(self.envelope.reject, reason))


class Consumer(Receiver):
    def __init__(
        self, soon: Soon, outbox: Outbox, queue: str, handler: Callable[[Delivery], None], prefetch: int
    ) -> None:
        super().__init__(soon)
        self.outbox = outbox
        self.queue = queue
        self._handler = handler
        self._prefetch = min(prefetch, 2000)  # the most that a quorum queue takes

    def _subscribe(self, channel: Channel) -> None:
        channel.queue_declare(self.queue, durable=True, arguments=topology.queue_arguments(self.queue))
        channel.basic_qos(prefetch_count=self._prefetch)
        channel.basic_consume(self.queue, self._on_message, callback=self._on_subscribed)

    def _on_message(self, channel: Channel, method: Any, properties: BasicProperties, body: bytes) -> None:
        if self.cancelled:
            return
        metrics.RECEIVED.inc()
        envelope = _Envelope(self, channel, method.delivery_tag, properties.type, body)
        try:
            self._handler(_Delivery(decode(properties.type, body), envelope))
        except UnreadableMessageError as error:
            envelope.reject(str(error))
        except Exception as error:
            log.exception("a handler failed")
            envelope.reject(repr(error))


class Listener(Receiver):
    def __init__(self, soon: Soon, topic: str, handler: Callable[[Message], None]) -> None:
        super().__init__(soon)
        self._topic = topic
        self._handler = handler
        self._queue = ""

    def poke(self) -> None:
        """Send an empty message to itself."""
        if self._channel and self._channel.is_open:
            self._channel.basic_publish("", self._queue, b"")

    def _subscribe(self, channel: Channel) -> None:
        queue = self._queue = f"{self._topic}.{uuid.uuid4().hex}"
        channel.exchange_declare(self._topic, "fanout", durable=True)
        channel.queue_declare(queue, exclusive=True, auto_delete=True, arguments={"x-queue-type": "classic"})
        channel.queue_bind(queue, self._topic)
        channel.basic_consume(queue, self._on_message, auto_ack=True, callback=self._on_subscribed)

    def _on_message(self, _channel: Channel, _method: Any, properties: BasicProperties, body: bytes) -> None:
        try:
            if body and not self.cancelled:
                self._handler(decode(properties.type, body))
        except UnreadableMessageError as error:
            log.warning("dropped a broadcast", extra={"topic": self._topic, "reason": str(error)})
        except Exception:
            log.exception("a listener failed")
