"""The runs as the model sees them: on a scale where effects add up."""

from dataclasses import dataclass

import numpy as np

from tunery_core.arrays import Flags, Floats, Integers
from tunery_core.errors import InputError
from tunery_core.run_table import Runs
from tunery_proto.runs import RunStatus
from tunery_proto.surrogate import STATUS_CODES, Problem

MOST_RUNS = 3000
SHORTEST_SECONDS = 0.001
# A failure counts as at least this much slower than its instance's usual run, in log time.
FAILURE_MARGIN = 2.0


@dataclass(frozen=True)
class Responses:
    vectors: Floats
    """One row per run."""
    configurations: Integers
    instances: Integers
    """Places in `instance_numbers`."""
    instance_numbers: Integers
    values: Floats
    censored: Flags
    """Where the value is a lower bound."""
    ceiling: float
    """The cutoff on this scale."""
    penalty: float


def responses(runs: Runs, problem: Problem, rng: np.random.Generator) -> Responses:
    runs = runs.only(~runs.capped | (runs.costs > 0))
    if not len(runs):
        raise InputError("there are no runs to learn from")
    if len(runs) > MOST_RUNS:
        # The latest runs tell about the favourite's surroundings; a sample of the rest keeps old lessons.
        older = rng.choice(len(runs) - MOST_RUNS // 2, MOST_RUNS // 2, replace=False)
        runs = runs.only(np.concatenate([np.sort(older), np.arange(len(runs) - MOST_RUNS // 2, len(runs))]))
    numbers, instances = np.unique(runs.instances, return_inverse=True)
    if problem.objective == "runtime" and problem.cutoff:
        ceiling = float(np.log(problem.cutoff))
        values, censored = _log_times(runs, instances, ceiling)
    else:
        ceiling = np.inf
        values, censored = _relative_qualities(runs.costs, instances)
    vectors = runs.vectors[runs.configurations]
    return Responses(
        vectors, runs.configurations, instances, numbers, values, censored, ceiling, problem.penalty
    )


def _log_times(runs: Runs, instances: Integers, ceiling: float) -> tuple[Floats, Flags]:
    values = np.minimum(np.log(np.maximum(runs.costs, SHORTEST_SECONDS)), ceiling)
    solved = runs.statuses == STATUS_CODES[RunStatus.SOLVED]
    broken = ~solved & ~runs.capped & (runs.statuses != STATUS_CODES[RunStatus.TIMEOUT])
    usual = _quantiles(values, instances, ~broken, 0.5)
    values[broken] = usual[instances[broken]] + FAILURE_MARGIN
    return values, ~solved


def _relative_qualities(costs: Floats, instances: Integers) -> tuple[Floats, Flags]:
    """Distance from the instance's good results: linear among those, logarithmic among the poor ones."""
    finite = np.isfinite(costs)
    if not finite.any():
        return np.zeros(len(costs)), ~finite
    good = _quantiles(costs, instances, finite, 0.2)
    gaps = np.where(finite, costs - good[instances], 0)
    sizes = np.abs(good)
    # Costs that keep their distance from zero grow with the instance, and so do their differences.
    if sizes.min() > 0 and np.median(np.abs(gaps) / sizes[instances]) < 3:
        gaps /= sizes[instances]
    differing = np.abs(gaps[gaps != 0])
    values = 0.5 * np.arcsinh(gaps / (np.quantile(differing, 0.4) if len(differing) else 1))
    values[~finite] = FAILURE_MARGIN
    return values, ~finite


def _quantiles(values: Floats, instances: Integers, usable: Flags, share: float) -> Floats:
    """For each instance; one without a usable value gets the median over all."""
    counts = np.bincount(instances[usable], minlength=instances.max() + 1)
    if not usable.any():
        return np.zeros(len(counts))
    ordered = values[usable][np.lexsort((values[usable], instances[usable]))]
    places = np.cumsum(counts) - counts + (share * (counts - 1)).astype(np.int64)
    return np.where(counts > 0, ordered[np.minimum(places, len(ordered) - 1)], np.median(ordered))
