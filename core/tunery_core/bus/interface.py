"""What a transport promises.

Delivery is at least once, and in order on one queue from one publisher. Every method may be called from any
thread and returns at once, also during an outage. Handlers and callbacks run on a thread of the transport's
choice, perhaps the publisher's own, so they must not block, and must not be triggered while holding a lock
that they take: they hand the message to their owner's thread.
"""

from collections.abc import Callable
from typing import Protocol

from tunery_proto.base import Message


class Delivery(Protocol):
    """A message that stays the consumer's until it is settled, and returns to its queue if that one dies."""

    @property
    def message(self) -> Message: ...

    def ack(self) -> None: ...

    def reject(self, reason: str) -> None:
        """Move the message to the dead letters."""


class Subscription(Protocol):
    def cancel(self) -> None:
        """Stop receiving. Deliveries that were not settled return to the queue."""


class Bus(Protocol):
    @property
    def connected(self) -> bool: ...

    def publish(self, queue: str, message: Message, confirmed: Callable[[], None] | None = None) -> None:
        """Queue a message durably. It is kept and sent again until the transport has it; then `confirmed` runs."""

    def consume(self, queue: str, handler: Callable[[Delivery], None], prefetch: int) -> Subscription:
        """Receive from a queue, with at most `prefetch` deliveries unsettled."""

    def broadcast(self, topic: str, message: Message) -> None:
        """Tell whoever listens now. The message is dropped during an outage."""

    def listen(self, topic: str, handler: Callable[[Message], None]) -> Subscription: ...

    def close(self) -> None:
        """Wait briefly for what was published to be confirmed, then let go of everything."""
