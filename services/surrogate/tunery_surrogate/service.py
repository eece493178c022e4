"""The surrogate on the bus."""

import threading
from queue import SimpleQueue

from threadpoolctl import threadpool_limits

from tunery_core.bus.interface import Bus, Delivery, Subscription
from tunery_core.text_files import MIB
from tunery_proto.channels import REPLIES, SURROGATE
from tunery_proto.surrogate import SurrogateRequest
from tunery_surrogate.answering import Answerer

CACHE_BYTES = 256 * MIB
PREFETCH = 2
"""One question is answered while the reply to the last awaits its confirmation."""
STOP_SECONDS = 1


class Surrogate:
    """Answers one question at a time, on its own thread. A request is settled once its reply is safe."""

    def __init__(self, bus: Bus, cache_bytes: int = CACHE_BYTES, threads: int = 1) -> None:
        self._bus = bus
        self._answerer = Answerer(cache_bytes, threads)
        self._waiting: SimpleQueue[Delivery | None] = SimpleQueue()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="surrogate", daemon=True)
        self._subscription: Subscription | None = None

    def start(self) -> None:
        self._thread.start()
        self._subscription = self._bus.consume(SURROGATE, self._waiting.put, PREFETCH)

    def stop(self) -> None:
        """Unanswered requests return to the queue. A long fit is not waited for."""
        self._stopping.set()
        if self._subscription:
            self._subscription.cancel()
            self._waiting.put(None)
            self._thread.join(STOP_SECONDS)

    def _work(self) -> None:
        # The matrices are small, and BLAS's spare threads would spin on the cores where solvers are timed.
        with threadpool_limits(1, user_api="blas"):
            self._answer_until_stopped()

    def _answer_until_stopped(self) -> None:
        while (delivery := self._waiting.get()) and not self._stopping.is_set():
            if not isinstance(delivery.message, SurrogateRequest):
                delivery.reject("not a request for the surrogate")
                continue
            reply = self._answerer.reply(delivery.message)
            if not self._stopping.is_set():
                self._bus.publish(REPLIES, reply, confirmed=delivery.ack)
