"""From costs to what the trees learn: logarithms, less each instance's own level."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tunery_core.arrays import Floats, Integers
from tunery_core.run_table import Runs

GAP_QUANTILE = 0.25
ROUNDS = 6
SOLVER_STEPS = 5


@dataclass(frozen=True)
class CostScale:
    """A response is `log((cost - origin) / unit)`, with an origin and a unit for each instance.

    Times have origin 0 and unit 1. Qualities are comparable only within an instance, so the best one there has
    response 0, and the unit is a small gap to it: the response ignores how an instance's costs are shifted or
    scaled, and tells good runs apart however bad the worst are.
    """

    origins: Floats
    units: Floats
    least: float
    """The response of a run too short to measure."""
    most: float
    """The response of a run that gave no cost."""

    @classmethod
    def learn(cls, runs: Runs) -> Self:
        finite = runs.only(np.isfinite(runs.costs))
        origins, units = np.zeros(runs.instance_count), np.ones(runs.instance_count)
        if runs.objective == "quality" and len(finite):
            best, units = _best_and_small_gap(finite)
            origins = best - units
        spans = (finite.costs - origins[finite.instances]) / units[finite.instances]
        logs = np.log(spans[spans > 0]) if (spans > 0).any() else np.zeros(1)
        return cls(origins, units, float(logs.min()), float(logs.max() + (len(finite) < len(runs))))

    def responses(self, costs: Floats, instances: Integers) -> Floats:
        spans = (costs - self.origins[instances]) / self.units[instances]
        return np.asarray(np.clip(np.log(np.maximum(spans, 1e-300)), self.least, self.most))

    def costs(self, responses: Floats, instances: Integers) -> Floats:
        return self.origins[instances] + self.units[instances] * np.exp(responses)


def _best_and_small_gap(runs: Runs) -> tuple[Floats, Floats]:
    best = np.full(runs.instance_count, np.inf)
    np.minimum.at(best, runs.instances, runs.costs)
    gaps = runs.costs - best[runs.instances]
    # Costs that differ only by rounding are ties.
    behind = gaps > 1e-12 * np.abs(runs.costs)
    instances, gaps = runs.instances[behind], gaps[behind]
    gaps = gaps[np.lexsort((gaps, instances))]
    counts = np.bincount(instances, minlength=runs.instance_count)
    places = (np.cumsum(counts) - counts + GAP_QUANTILE * counts).astype(np.int64)
    best = np.where(np.isfinite(best), best, np.median(best[np.isfinite(best)]))
    units = np.maximum(np.abs(best) * 1e-6, 1e-12)
    units[counts > 0] = gaps[places[counts > 0]]
    return best, units


def instance_levels(runs: Runs, responses: Floats, weights: Floats) -> Floats:
    """Each instance's part in `response = instance + configuration + noise`.

    Plain means would mislead, since racing runs only good configurations on most instances. Both kinds of
    effect are random effects, so those with few runs are drawn towards the mean.
    """
    mean = np.average(responses, weights=weights)
    noise = float(np.average((responses - mean) ** 2, weights=weights)) / 3
    levels = np.zeros(runs.instance_count)
    if not noise > 0:
        return np.asarray(levels + mean)
    counts = (
        np.bincount(runs.instances, weights, runs.instance_count),
        np.bincount(runs.configurations, weights),
    )
    spreads, least = [noise, noise], noise * 1e-6
    for _ in range(ROUNDS):
        damped: list[Floats] = [
            np.asarray(count + noise / spread) for count, spread in zip(counts, spreads, strict=True)
        ]
        levels, effects = _solve(runs, responses - mean, weights, damped[0], damped[1], levels)
        residuals = responses - mean - levels[runs.instances] - effects[runs.configurations]
        doubt = sum(np.sum(count * noise / each) for count, each in zip(counts, damped, strict=True))
        spreads = [
            max(float(np.mean((found**2 + noise / each)[count > 0])), least)
            for found, each, count in zip((levels, effects), damped, counts, strict=True)
        ]
        noise = max((np.sum(weights * residuals**2) + doubt) / weights.sum(), least)
    return np.asarray(levels + mean)


def _solve(
    runs: Runs,
    responses: Floats,
    weights: Floats,
    per_instance: Floats,
    per_configuration: Floats,
    levels: Floats,
) -> tuple[Floats, Floats]:
    """Damped least squares for both effects, by conjugate gradients. Alternating means would crawl on a race."""

    def effects(values: Floats) -> Floats:
        return np.bincount(runs.configurations, weights * values) / per_configuration

    def by_instance(values: Floats) -> Floats:
        return np.asarray(np.bincount(runs.instances, weights * values, len(levels)), np.float64)

    def apply(vector: Floats) -> Floats:
        return per_instance * vector - by_instance(effects(vector[runs.instances])[runs.configurations])

    residual = by_instance(responses - effects(responses)[runs.configurations]) - apply(levels)
    direction, previous = np.zeros(len(levels)), np.inf
    for _ in range(SOLVER_STEPS):
        size = np.sum(residual**2 / per_instance)
        if size < 1e-10:
            break
        direction, previous = residual / per_instance + size / previous * direction, size
        applied = apply(direction)
        step = size / np.sum(direction * applied)
        levels, residual = levels + step * direction, residual - step * applied
    return levels, effects(responses - levels[runs.instances])
