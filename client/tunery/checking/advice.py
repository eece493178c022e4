"""What the default's runs say about the cutoff and the budget."""

import math
import os
from collections.abc import Iterator, Sequence
from statistics import fmean

from tunery.checking.trials import run_seconds
from tunery_core.quantities import format_duration
from tunery_core.space import Space
from tunery_proto.base import Document
from tunery_proto.jobs import Budget, JobSpec, RunRecord
from tunery_proto.runs import RunStatus

CUTOFF_OVER_SLOWEST = 5
"""The slowest of a few instances is far from the slowest of all."""
RUNS_PER_PARAMETER, FEWEST_RUNS, MOST_RUNS = 50, 200, 5000
SENSIBLE_SHARE = 0.2
"""Of the wanted runs. Capped and improved runs are cheaper than the default's, so this can do."""
_ROUND_SECONDS = (1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 14400, 28800, 43200)


class Advice(Document):
    cutoff: float | None
    """None where the cutoff is part of the question, as under the quality objective."""
    solver_time: float
    """What the wanted runs take."""
    wanted_runs: int
    affordable_runs: int
    """How many of the default's runs the scenario's budget pays for."""
    budget_is_sensible: bool
    budget: Budget | None
    """The scenario's own, with each limit raised that does not pay for the wanted runs; None if all do."""


def advise(spec: JobSpec, runs: Sequence[RunRecord]) -> Advice:
    wanted, prices = _wanted_runs(spec), _prices(spec, runs)
    limits = spec.budget.model_dump(exclude_none=True)
    paid = {name: int(limit / prices[name]) for name, limit in limits.items()}
    raised = {
        name: wanted if name == "runs" else _rounded_up(wanted * prices[name])
        for name in limits
        if paid[name] < wanted
    }
    return Advice(
        cutoff=_cutoff(spec, runs),
        solver_time=_rounded_up(wanted * prices["solver_time"]),
        wanted_runs=wanted,
        affordable_runs=min(paid.values()),
        budget_is_sensible=min(paid.values()) >= _fewest_sensible(wanted),
        budget=Budget(**limits | raised) if raised else None,
    )


def describe_advice(advice: Advice, spec: JobSpec) -> Iterator[str]:
    if advice.cutoff and spec.cutoff:
        fits = advice.cutoff == spec.cutoff
        opinion = ", which fits" if fits else f"; suggested: {format_duration(advice.cutoff)}"
        yield f"cutoff   {format_duration(spec.cutoff)}{opinion}"
    pays, wanted = f"budget   pays for about {advice.affordable_runs:,} such runs", advice.wanted_runs
    if advice.budget is None:
        yield f"{pays}, which is enough: this space calls for {wanted:,}"
        return
    yield (
        f"{pays}, which is {'tight' if advice.budget_is_sensible else 'too few'}:"
        f" this space calls for {wanted:,}, and {_fewest_sensible(wanted):,} at the least"
    )
    limits = ", ".join(
        f"{name}: {limit if name == 'runs' else format_duration(limit)}"
        for name, limit in advice.budget.model_dump(exclude_none=True).items()
    )
    yield f"         suggested: {{{limits}}}"


def _cutoff(spec: JobSpec, runs: Sequence[RunRecord]) -> float | None:
    if spec.objective != "runtime":
        return None
    if 0 < sum(run.status is RunStatus.TIMEOUT for run in runs) <= len(runs) / 4:
        return spec.cutoff
    return _rounded_up(CUTOFF_OVER_SLOWEST * max(run_seconds(spec, run) for run in runs))


def _wanted_runs(spec: JobSpec) -> int:
    wanted = min(max(RUNS_PER_PARAMETER * len(spec.space.parameters), FEWEST_RUNS), MOST_RUNS)
    return int(min(wanted, Space(spec.space).size * len(spec.train))) if spec.deterministic else wanted


def _fewest_sensible(wanted: int) -> int:
    return max(round(SENSIBLE_SHARE * wanted), 1)


def _prices(spec: JobSpec, runs: Sequence[RunRecord]) -> dict[str, float]:
    """What one run takes from each limit of a budget."""
    workers = spec.workers or max(len(os.sched_getaffinity(0)) // getattr(spec.target, "cores", 1), 1)
    return {
        "runs": 1,
        "solver_time": max(fmean(run_seconds(spec, run) for run in runs), 0.001),
        "wall_time": max(fmean(run.wall_seconds for run in runs), 0.001) / workers,
    }


def _rounded_up(seconds: float) -> float:
    return next((step for step in _ROUND_SECONDS if step >= seconds), math.ceil(seconds / 86400) * 86400)
