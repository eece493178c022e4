"""How each queue is declared. Both ends declare it, so neither has to start first."""

from typing import Any

from tunery_proto import channels

DEAD_LETTERS = "tunery.dead"
REASON_HEADER = "x-tunery-reason"
QUEUE_HEADER = "x-tunery-queue"
MAX_MESSAGE_BYTES = 16 * 2**20

_MINUTE_MS = 60_000
_DAY_MS = 24 * 60 * _MINUTE_MS
_DEAD_LETTERED = {"x-dead-letter-exchange": "", "x-dead-letter-routing-key": DEAD_LETTERS}


def queue_arguments(queue: str) -> dict[str, Any]:
    # The type is always named, because a virtual host may have another default.
    if queue == DEAD_LETTERS:
        return {"x-queue-type": "classic", "x-message-ttl": 7 * _DAY_MS, "x-max-length-bytes": 2**28}
    if queue.startswith(channels.RUNNER_PREFIX):
        return {"x-queue-type": "classic", "x-expires": 15 * _MINUTE_MS}
    if queue == channels.SURROGATE:
        # A surrogate that comes back must not first work through hours of questions that nobody waits for.
        return queue_arguments(channels.ANALYZER) | {"x-message-ttl": 5 * _MINUTE_MS}
    if queue == channels.ANALYZER:
        # Only quorum queues count deliveries: a request that kills each replica must not do so forever.
        return {
            "x-queue-type": "quorum",
            "x-delivery-limit": 5,
            "x-consumer-timeout": _DAY_MS,
            **_DEAD_LETTERED,
        }
    return {"x-queue-type": "classic", **_DEAD_LETTERED}
