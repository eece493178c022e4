"""Publishing with pipelined confirms. Used on the connection's thread only."""

import logging
from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pika import BasicProperties, spec
from pika.channel import Channel

from tunery_core.bus.rabbitmq import metrics
from tunery_core.bus.rabbitmq.topology import DEAD_LETTERS, queue_arguments

log = logging.getLogger(__name__)

_WINDOW = 2000


@dataclass(frozen=True, slots=True)
class Letter:
    queue: str
    body: bytes
    properties: BasicProperties
    confirmed: Callable[[], None] | None = None


class Outbox:
    """Keeps each letter until the broker has confirmed it, across connections."""

    def __init__(self, fail: Callable[[str], None]) -> None:
        self._fail = fail
        self._waiting: deque[Letter] = deque()
        self._sent: OrderedDict[int, Letter] = OrderedDict()
        self._channel: Channel | None = None
        self._declared: set[str] = set()
        self._tag = 0

    def __len__(self) -> int:
        return len(self._waiting) + len(self._sent)

    def attach(self, channel: Channel) -> None:
        channel.confirm_delivery(self._on_confirm)
        # A return precedes its confirm. Starting over declares the missing queue and sends the letter again.
        channel.add_on_return_callback(lambda *_: self._fail("a queue has vanished"))
        self._channel, self._tag = channel, 0
        self._declared.clear()
        self._declare(channel, DEAD_LETTERS)
        self._send()

    def detach(self) -> None:
        self._channel = None
        self._waiting.extendleft(reversed(self._sent.values()))
        self._sent.clear()

    def put(self, letter: Letter) -> None:
        self._waiting.append(letter)
        self._send()

    def _send(self) -> None:
        channel = self._channel
        while channel and channel.is_open and self._waiting and len(self._sent) < _WINDOW:
            letter = self._waiting.popleft()
            self._tag += 1
            self._sent[self._tag] = letter
            self._declare(channel, letter.queue)
            channel.basic_publish("", letter.queue, letter.body, letter.properties, mandatory=True)

    def _declare(self, channel: Channel, queue: str) -> None:
        if queue not in self._declared:
            channel.queue_declare(queue, durable=True, arguments=queue_arguments(queue))
            self._declared.add(queue)

    def _on_confirm(self, frame: Any) -> None:
        if not isinstance(frame.method, spec.Basic.Ack):
            self._fail("the broker refused a message")
            return
        letters = self._take(frame.method.delivery_tag, frame.method.multiple)
        metrics.PUBLISHED.inc(len(letters))
        for letter in letters:
            try:
                if letter.confirmed:
                    letter.confirmed()
            except Exception:
                log.exception("a confirmation callback failed")
        self._send()

    def _take(self, tag: int, and_earlier: bool) -> list[Letter]:
        if not and_earlier:
            return [self._sent.pop(tag)] if tag in self._sent else []
        letters = []
        while self._sent and next(iter(self._sent)) <= tag:
            letters.append(self._sent.popitem(last=False)[1])
        return letters
