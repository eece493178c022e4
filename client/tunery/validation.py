"""Running one configuration beside the default, and saying how it fared."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from tunery.embedded import Watcher, run_aside
from tunery.local_jobs import check_instances
from tunery_core.comparison import compare_paired
from tunery_core.errors import TuneryError
from tunery_core.quantities import format_duration
from tunery_core.space import Space
from tunery_core.wording import counted
from tunery_proto.base import Values
from tunery_proto.jobs import Budget, Comparison, ConfiguratorChoice, JobRecord, JobSpec, RunRecord
from tunery_proto.runs import RunStatus
from tunery_scheduler.jobs.verdict import evidence, gain
from tunery_scheduler.search.pairs import Pairs


def is_the_default(spec: JobSpec, values: Values) -> bool:
    """However they are spelt, and whatever they say of inactive parameters."""
    space = Space(spec.space)
    return space.has_default and np.array_equal(space.vector(values), space.default, equal_nan=True)


def validate_configuration(
    spec: JobSpec, values: Values, repetitions: int = 1, watch: Watcher | None = None
) -> tuple[Comparison, JobRecord]:
    """The default beside `values` on every test instance, or on the training instances if there are none."""
    check_instances(spec, runs=())
    instances = spec.test or spec.train
    initial = ({}, values) if spec.space.has_default else (values,)
    seeds = min(repetitions, Pairs(instances, spec.seed, spec.deterministic).passes)
    changes: dict[str, object] = {
        "train": instances,
        "test": (),
        "features": None,
        "initial": initial,
        "discrete": False,
        "budget": Budget(runs=len(initial) * seeds * len(instances)),
        "configurator": ConfiguratorChoice(name="given", settings={"repetitions": seeds}),
    }
    record = run_aside(spec.model_copy(update=changes), watch)
    status = record.status
    if status.train is None:
        raise TuneryError(
            f"the validation failed: {status.failure.reason if status.failure else status.verdict}"
        )
    return status.train, record


def describe_validation(comparison: Comparison, record: JobRecord, spec: JobSpec, name: str) -> Iterator[str]:
    """`name` is what to call the configuration, after "the"."""
    runs = counted(comparison.pairs, "test run" if spec.test else "training run")
    result = "no result" if comparison.best is None else f"a mean of {_cost_text(comparison.best, spec)}"
    if spec.space.has_default and len(record.configurations) == 1:
        yield f"The {name} is the default, which has {result} on {runs}. Add NAME=VALUE to compare another."
        return
    if not spec.space.has_default:
        yield f"The {name} has {result} on {runs}. The space has no default to compare it with."
        return
    # A comparison only tests for a gain. A loss is the default's gain.
    reverse = _with_sides_swapped(record)
    is_loss = reverse.significant or (not comparison.significant and _has_worse_mean(comparison, spec))
    tested = reverse if is_loss else comparison
    figures = evidence(comparison.model_copy(update={"p_value": tested.p_value}))
    yield f"The {name} is {gain(comparison, spec)} on {runs} ({figures})."
    change = "loss" if is_loss else "difference" if comparison.best == comparison.default else "gain"
    finding = f"The {change} is {'' if tested.significant else 'not '}significant"
    if comparison.best is not None and comparison.default is not None:
        finding += f": {_cost_text(comparison.best, spec)} against the default's"
        finding += f" {_cost_text(comparison.default, spec)}"
    yield f"{finding}."


def describe_unsolved(record: JobRecord, name: str) -> Iterator[str]:
    spec = record.spec
    price = f" Each counts as {spec.penalty:g}× the cutoff." if spec.objective == "runtime" else ""
    for whose, runs in zip(("default", name), _sides(record), strict=True):
        if unsolved := Counter(run.status for run in runs if run.status is not RunStatus.SOLVED):
            counts = ", ".join(f"{count} {status}" for status, count in unsolved.items())
            yield f"The {whose} left {unsolved.total()} of {counted(len(runs), 'run')} unsolved: {counts}.{price}"


def _sides(record: JobRecord) -> tuple[list[RunRecord], list[RunRecord]]:
    """The default's runs, and the other configuration's."""
    default = 0 if record.spec.space.has_default else None
    return (
        [run for run in record.runs if run.configuration == default],
        [run for run in record.runs if run.configuration != default],
    )


def _with_sides_swapped(record: JobRecord) -> Comparison:
    sign = -1 if record.spec.maximize else 1
    default, other = (
        {(run.instance, run.seed): math.inf if run.cost is None else sign * run.cost for run in runs}
        for runs in _sides(record)
    )
    pairs = [pair for pair in default if pair in other]
    return compare_paired([other[pair] for pair in pairs], [default[pair] for pair in pairs], sign)


def _has_worse_mean(comparison: Comparison, spec: JobSpec) -> bool:
    if comparison.best is None or comparison.default is None:
        return False
    return comparison.best < comparison.default if spec.maximize else comparison.best > comparison.default


def _cost_text(cost: float, spec: JobSpec) -> str:
    return format_duration(cost) if spec.objective == "runtime" else f"{cost:.6g}"
