"""What a job writes into its journal."""

from enum import StrEnum
from typing import Literal, NamedTuple

Phase = Literal["search", "test"]


class RunEntry(NamedTuple):
    """A run as its runner reported it, with the time that the budget was charged."""

    job: int
    sequence: int
    at: float
    phase: Phase
    run: str
    configuration: int
    parameters: str | None
    """JSON, with the configuration's first run."""
    instance: int
    seed: int
    cap: float | None
    status: str
    seconds: float
    quality: float | None
    cpu_seconds: float
    wall_seconds: float
    memory_bytes: int
    answer: str | None
    cpu_model: str
    failure: str | None


class Kind(StrEnum):
    # What happened to the search, and is played to it again on a resume.
    WORKERS = "workers"
    BUDGET = "budget"
    HALT = "halt"
    DEADLINE = "deadline"
    ANSWER = "answer"
    WITHDRAWN = "withdrawn"
    RESTART = "restart"
    """The configurator starts warm here; what came before is taken over instead of replayed."""

    # What followed, for readers.
    INCUMBENT = "incumbent"
    NOMINEE = "nominee"
    VERDICTS = "verdicts"
    NOTE = "note"
    NOTICE = "notice"
    STATE = "state"


class Event(NamedTuple):
    job: int
    sequence: int
    at: float
    kind: str
    body: str
    """JSON."""
