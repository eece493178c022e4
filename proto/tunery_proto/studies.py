"""A study as it is posted, where it stands, and what it found."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from tunery_proto.arrays import PackedArray
from tunery_proto.base import Document, Seconds
from tunery_proto.jobs import Budget, ConfiguratorChoice, Features, JobSpec
from tunery_proto.runs import Objective
from tunery_proto.space import SpaceSpec

MAX_JOBS = 100_000
MAX_REPETITIONS = 1000
DEFAULT = "default"
ID_PREFIX = "study-"
ID_PATTERN = rf"^{ID_PREFIX}[0-9a-f]{{12}}$"

Name = Annotated[str, Field(min_length=1, max_length=200)]
Factor = Annotated[float, Field(ge=1e-6, le=1e6)]
Share = Annotated[float, Field(gt=0, le=1)]
Repetitions = Annotated[int, Field(ge=1, le=MAX_REPETITIONS)]
Origin = Literal["real", "generated"]


class StudyScenario(Document):
    job: JobSpec
    """Its configurator and seed are the study's to choose. Its budget is that of one worker."""
    origin: Origin | None = None


class Contender(Document):
    """A configurator under the name that the tables give it."""

    label: Name
    configurator: ConfiguratorChoice
    parallel: bool = False
    """It runs once on `sample` workers, where the others keep the best of `sample` runs on one."""
    tree_only: bool = False
    """It sits out the scenarios in which a parameter has several parents."""


class Variation(Document):
    """The searches again with something changed. Validation always uses the scenario's own cutoff."""

    name: Name
    cutoff: Seconds | None = None
    cutoff_factor: Factor = 1
    budget: Budget | None = None
    budget_factor: Factor = 1
    discrete: bool | None = None
    settings: dict[str, dict[str, JsonValue]] = {}
    """By contender."""
    scenarios: tuple[str, ...] = ()
    configurators: tuple[str, ...] = ()
    """It applies to these alone; to all if there are none."""


BASE = Variation(name="base")


class ForestExperiments(Document):
    """How well a forest that learns from irace's runs ranks configurations that it has not seen."""

    configurations: int = Field(default=1000, ge=3, le=100_000)
    """In each of the three test sets."""
    instances: int | None = Field(default=None, ge=1)
    """The test sets run on this many training instances; on all if not given."""
    trees: tuple[Annotated[int, Field(ge=1, le=5000)], ...] = (2, 10, 50, 100, 500, 1000)
    split_shares: tuple[Share, ...] = (0.1, 0.3, 0.5, 0.8, 1.0)
    sample_shares: tuple[Share, ...] = (0.05, 0.2, 0.4, 0.6, 0.8, 1.0)
    tuned_trees: int = Field(default=500, ge=1, le=5000)


class Protocol(Document):
    repetitions: Repetitions = 24
    sample: Repetitions = 8
    """The standard protocol keeps the best of this many repetitions."""
    parallel_repetitions: Repetitions = 8
    checkpoints: int = Field(default=4, ge=1, le=100)
    """Incumbents are validated at this many evenly spaced shares of the budget."""
    validation_seeds: int = Field(default=1, ge=1, le=10)
    """Runs on each instance, where the seed matters."""
    baseline: str | None = None
    """The contender with which the others are compared, repetition by repetition."""
    forest: ForestExperiments | None = None
    seed: int = Field(default=1, ge=0, lt=2**62)


class StudySpec(Protocol):
    """Contenders × scenarios × repetitions × variations."""

    name: Name
    scenarios: tuple[StudyScenario, ...] = Field(min_length=1, max_length=1000)
    contenders: tuple[Contender, ...] = Field(min_length=1, max_length=100)
    variations: tuple[Variation, ...] = Field(default=(), max_length=100)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        scenarios = [scenario.job.name for scenario in self.scenarios]
        labels = [contender.label for contender in self.contenders]
        _check_distinct("scenarios", scenarios)
        _check_distinct("columns", [DEFAULT, *labels])
        _check_distinct("variations", [variation.name for variation in (BASE, *self.variations)])
        _check_known("configurator", [self.baseline] if self.baseline else [], labels)
        for variation in self.variations:
            _check_known("scenario", list(variation.scenarios), scenarios)
            _check_known("configurator", [*variation.configurators, *variation.settings], labels)
        if self.sample > self.repetitions:
            raise ValueError(f"a sample of {self.sample} needs at least as many repetitions")
        if self.forest and self.forest_source is None:
            raise ValueError("the forest experiments need irace among the configurators")
        repetitions = sum(map(self.repetitions_of, self.contenders))
        if repetitions * len(scenarios) * (1 + len(self.variations)) > MAX_JOBS:
            raise ValueError(f"a study has at most {MAX_JOBS:,} searches")
        return self

    def repetitions_of(self, contender: Contender) -> int:
        return self.parallel_repetitions if contender.parallel else self.repetitions

    @property
    def forest_source(self) -> Contender | None:
        return next((one for one in self.contenders if one.configurator.name == "irace"), None)


def _check_distinct(what: str, names: list[str]) -> None:
    if repeated := [name for at, name in enumerate(names) if name in names[:at]]:
        raise ValueError(f"two {what} are named '{repeated[0]}'")


def _check_known(what: str, names: list[str], known: list[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"the study has no {what} '{unknown[0]}', only {', '.join(known)}")


class StudyCost(Document):
    """Upper bounds; a time is None where neither a budget nor a cutoff limits it."""

    searches: int
    search_seconds: float | None
    validation_runs: int
    validation_seconds: float | None
    simulated: bool
    """No solver runs at all."""


class StudyState(StrEnum):
    SEARCHING = "searching"
    VALIDATING = "validating"
    ANALYSING = "analysing"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self in (StudyState.DONE, StudyState.FAILED, StudyState.CANCELLED)


class StudyStatus(Document):
    study: str
    name: str
    state: StudyState
    created: datetime
    cost: StudyCost
    searches_ended: int = 0
    validations_ended: int = 0
    scenarios: int
    waiting: str | None = None
    """Why nothing runs just now."""
    verdict: str = ""
    """What it found, or why it failed."""

    @property
    def progress(self) -> float:
        steps = self.cost.searches + self.scenarios + 1
        return (self.searches_ended + self.validations_ended + (self.state is StudyState.DONE)) / steps


class StudyList(Document):
    studies: tuple[StudyStatus, ...]
    """The newest first."""


class Score(Document):
    """A configuration's means on one set of instances; None if some run gave no quality."""

    cost: float | None
    unpenalised: float | None
    timeouts: float


class Validated(Document):
    train: Score
    test: Score
    """The same as `train` where the scenario has no test instances."""


class Search(Document):
    """One repetition."""

    variation: str
    contender: str
    repetition: int
    job: str
    trajectory: tuple[int, ...] = ()
    """Its incumbent at each checkpoint, as positions in `validated`. Empty if the job failed."""
    failure: str = ""


class RunSet(Document):
    """Runs on training instances, one item each, with the costs that are minimised."""

    vectors: PackedArray
    configurations: PackedArray
    instances: PackedArray
    statuses: PackedArray
    costs: PackedArray


class ForestData(Document):
    """irace's runs, and three test sets in which each configuration ran on the same instances."""

    space: SpaceSpec
    real: RunSet
    first_runs: int
    """The runs of irace's first iteration."""
    uniform: RunSet
    around_first: RunSet
    around_last: RunSet


class ScenarioResults(Document):
    name: str
    objective: Objective
    maximize: bool
    penalty: float
    tree_shaped: bool
    has_test: bool
    traits: dict[str, float | None]
    """The features of the scenario that can be read from it."""
    instance_features: Features | None
    validated: tuple[Validated, ...]
    """The default first."""
    searches: tuple[Search, ...]
    forest: ForestData | None = None


class StudyResults(Protocol):
    """All that a report needs to know about a study."""

    name: str
    simulated: bool
    contenders: tuple[Contender, ...]
    variations: tuple[Variation, ...]
    scenarios: tuple[ScenarioResults, ...]
    notes: tuple[str, ...] = ()
