"""A job as it is posted, and what is known about it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator, with_config

from tunery_proto.base import Document, Seconds, Values
from tunery_proto.files import Instance
from tunery_proto.runs import Clock, Failure, Objective, RunStatus
from tunery_proto.simulation import SimulatedTarget
from tunery_proto.space import SpaceSpec
from tunery_proto.target import CommandTarget, FunctionTarget, WrapperTarget

Target = Annotated[
    CommandTarget | WrapperTarget | FunctionTarget | SimulatedTarget, Field(discriminator="kind")
]


class Budget(Document):
    """Limits in seconds and runs. The first that is reached ends the search."""

    solver_time: Seconds | None = None
    wall_time: Seconds | None = None
    runs: int | None = Field(default=None, ge=1, lt=2**63)

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if self.solver_time is None and self.wall_time is None and self.runs is None:
            raise ValueError("a budget needs solver_time, wall_time or runs")
        return self


class ConfiguratorChoice(Document):
    name: str = "auto"
    settings: dict[str, JsonValue] = {}
    """Checked against the configurator's own model of its settings."""


class Features(Document):
    """Instance features, one row per training instance, in their order. None is a missing value."""

    names: tuple[str, ...]
    rows: tuple[tuple[float | None, ...], ...] = Field(fail_fast=True)


class JobSpec(Document):
    """A scenario with every file read and every default filled in."""

    name: str
    target: Target
    space: SpaceSpec
    train: tuple[Instance, ...] = Field(min_length=1, fail_fast=True)
    test: tuple[Instance, ...] = Field(default=(), fail_fast=True)
    features: Features | None = None
    initial: tuple[Values, ...] = ()
    """Configurations to try first; parameters that they leave out have their defaults."""
    objective: Objective = "runtime"
    maximize: bool = False
    cutoff: Seconds | None = None
    penalty: float = Field(default=10, ge=1, allow_inf_nan=False)
    """A failed run costs this many cutoffs."""
    clock: Clock = "cpu"
    memory_bytes: int | None = Field(default=None, gt=0, lt=2**63)
    deterministic: bool = False
    """The seed changes nothing, so each instance is run once per configuration."""
    answer_tolerance: float = Field(default=1e-4, ge=0, allow_inf_nan=False)
    """Numeric answers agree within this share of their size (of 1, if they are smaller)."""
    budget: Budget
    test_budget: Budget | None = None
    """The final comparison's own limit; a quarter of `budget` if not given."""
    configurator: ConfiguratorChoice = ConfiguratorChoice()
    discrete: bool = False
    """Search the discretised space."""
    seed: int = Field(default=1, ge=0, lt=2**63)
    workers: int | None = Field(default=None, ge=1, le=100_000)
    """The most runs in flight; all that the runners offer if not given (one on the simulator)."""
    pool: str = "default"
    mix_cpu_models: bool = False

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.objective == "runtime" and self.cutoff is None:
            raise ValueError("the runtime objective needs a cutoff")
        if self.objective == "runtime" and self.maximize:
            raise ValueError("maximize needs the quality objective")
        if self.features and len(self.features.rows) != len(self.train):
            raise ValueError("features need one row per training instance")
        return self


class JobState(StrEnum):
    SEARCHING = "searching"
    TESTING = "testing"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self not in (JobState.SEARCHING, JobState.TESTING)


class Comparison(Document):
    """The default against the best, on the same instances and seeds."""

    default: float | None
    """Mean cost; None where no pair of runs gave one."""
    best: float | None
    speedup: float | None
    """How many times better the best is; None for qualities that are not all positive."""
    interval: tuple[float, float] | None
    """The speed-up's 95% bootstrap interval."""
    p_value: float
    pairs: int
    significant: bool


class JobStatus(Document):
    """Where a job stands; what `--json` prints."""

    job: str
    name: str
    state: JobState
    created: datetime
    configurator: str
    objective: Objective
    budget: Budget
    progress: float = 0
    """The share of the budget that is spent."""
    best: Values
    """The configuration to use. Once the job has ended, that is the default unless the verdict advises another."""
    search_best: Values
    """The search's choice, or a nominee that the final test has proven. `train` and `test` are about it."""
    default: Values
    runs: int = 0
    configurations: int = 0
    statuses: dict[RunStatus, int] = {}
    running: int = 0
    waiting: str | None = None
    """Why no runner can serve the job just now."""
    solver_seconds: float = 0
    wall_seconds: float = 0
    train: Comparison | None = None
    """From the search's own runs, so optimistic and never significant."""
    test: Comparison | None = None
    test_runs: int = 0
    test_seconds: float = 0
    answers_checked: bool = False
    verdict: str = ""
    command: str | None = None
    """The command line to use from now on."""
    notices: tuple[str, ...] = ()
    failure: Failure | None = None


class Incumbent(Document):
    """The best configuration from some moment on."""

    configuration: int
    values: Values
    runs: int
    solver_seconds: float
    wall_seconds: float


@with_config(Document.model_config)
@dataclass(slots=True)
class RunRecord:
    """One row of the run table. No `Document`, which would take eight times the memory."""

    phase: Literal["search", "test"]
    configuration: int
    """0 is the default."""
    instance: str
    seed: int
    status: RunStatus
    cost: float | None
    """Penalised time (a lower bound if `capped`), or the quality as printed; None where a run gave none."""
    cpu_seconds: float
    wall_seconds: float
    cap: float | None
    finished: float
    """The job's wall clock."""
    answer: str | None = None
    cpu_model: str = ""
    failure: Failure | None = None


class JobRecord(Document):
    """All that a report needs to know about a job."""

    spec: JobSpec
    status: JobStatus
    configurations: tuple[Values, ...]
    """By number."""
    incumbents: tuple[Incumbent, ...]
    runs: tuple[RunRecord, ...]
    notes: tuple[dict[str, JsonValue], ...] = ()
    """What the configurator recorded of its inner state."""
