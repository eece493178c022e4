"""Measuring a scenario's incumbents on all its instances, each configuration once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from tunery_core.space import Space
from tunery_proto.base import Values
from tunery_proto.files import Instance
from tunery_proto.jobs import Budget, ConfiguratorChoice, Incumbent, JobRecord, JobSpec, RunRecord
from tunery_proto.runs import RunStatus
from tunery_proto.studies import Score
from tunery_scheduler.studies.plan import PlannedJob


class Distinct:
    """Configurations, numbered in the order in which they first come."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.values: list[Values] = []
        self._numbers: dict[bytes, int] = {}

    def number(self, values: Values) -> int:
        vector = self.space.vector(values)
        number = self._numbers.setdefault(vector.tobytes(), len(self._numbers))
        if number == len(self.values):
            self.values.append(self.space.values(vector))
        return number

    def numbers_in(self, record: JobRecord) -> list[int]:
        """Our number for each of a job's configurations; -1 for a default that is not among ours."""
        return [
            self._numbers.get(self.space.vector(values).tobytes(), -1) for values in record.configurations
        ]


def at_checkpoints(incumbents: Sequence[Incumbent], budget: Budget, checkpoints: int) -> list[Values]:
    """The incumbent at evenly spaced shares of the budget. The last is the final one; {} is the default."""

    def share(incumbent: Incumbent) -> float:
        spent = (incumbent.solver_seconds, incumbent.wall_seconds, incumbent.runs)
        limits = (budget.solver_time, budget.wall_time, budget.runs)
        return min(1, max(used / limit for used, limit in zip(spent, limits, strict=True) if limit))

    return [
        next((one.values for one in reversed(incumbents) if share(one) <= step / checkpoints), {})
        for step in range(1, checkpoints + 1)
    ]


def measuring_job(
    key: str,
    name: str,
    scenario: JobSpec,
    instances: Sequence[Instance],
    values: Iterable[Values],
    seed: int,
    seeds: int = 1,
) -> PlannedJob:
    initial = tuple(values)
    changes = {
        "name": name,
        "train": tuple(instances),
        "test": (),
        "features": None,
        "initial": initial,
        "discrete": False,
        "configurator": ConfiguratorChoice(name="given", settings={"repetitions": seeds}),
        "budget": Budget(runs=len(initial) * len(instances) * seeds),
        "seed": seed,
        "workers": None,
    }
    return PlannedJob(key, scenario, changes)


def scores(record: JobRecord, configurations: Distinct) -> list[Score]:
    numbers = configurations.numbers_in(record)
    runs: defaultdict[int, list[RunRecord]] = defaultdict(list)
    for run in record.runs:
        runs[numbers[run.configuration]].append(run)
    pairs = len({(run.instance, run.seed) for run in record.runs})
    return [_score(record.spec, runs[number], pairs) for number in range(len(configurations.values))]


def _score(spec: JobSpec, runs: list[RunRecord], pairs: int) -> Score:
    timeouts = sum(run.status is RunStatus.TIMEOUT for run in runs) / max(len(runs), 1)
    costs = [run.cost for run in runs if run.cost is not None and run.status is not RunStatus.CAPPED]
    # A wrong answer disqualifies a configuration, which is then not run on the remaining instances.
    sound = len(costs) == len(runs) >= max(pairs, 1) and all(
        run.status is not RunStatus.WRONG for run in runs
    )
    if spec.objective == "quality" or spec.cutoff is None:
        mean = fmean(costs) if sound else None
        return Score(cost=mean, unpenalised=mean, timeouts=timeouts)
    costs = costs if sound else [spec.penalty * spec.cutoff]
    return Score(
        cost=fmean(costs), unpenalised=fmean(min(cost, spec.cutoff) for cost in costs), timeouts=timeouts
    )
