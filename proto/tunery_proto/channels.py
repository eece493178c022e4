"""The names on the bus. A queue gives each message to one consumer; a topic gives it to every listener."""

RESULTS = "tunery.results"
"""Queue: RunResult and RunReturned, for the scheduler."""

SURROGATE = "tunery.surrogate"
"""Queue: requests for any replica of the surrogate."""

ANALYZER = "tunery.analyzer"
"""Queue: requests for any replica of the analyzer."""

REPLIES = "tunery.replies"
"""Queue: the surrogate's and the analyzer's replies, for the scheduler."""

HEARTBEATS = "tunery.heartbeats"
"""Topic: Heartbeat."""

RUNNER_PREFIX = "tunery.runs."


def runner_queue(runner: str) -> str:
    """Queue: RunRequest and CancelRun, for one runner. It expires when that runner is long gone."""
    return RUNNER_PREFIX + runner
