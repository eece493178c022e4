"""The configurations whose own runs went best. The model may not see why, yet or ever."""

from dataclasses import dataclass

import numpy as np

from tunery_core.arrays import Floats, Integers
from tunery_surrogate.effects.axes import Axes
from tunery_surrogate.effects.responses import Responses

MOST_ELITES = 8
LUCK = 2.0
"""A lead counts for what is left of it after this many standard errors."""
CONFIRMING_RUNS = 4
NUDGES = (0.004, 0.12)
"""The range of step sizes for numbers, on their unit scale."""


@dataclass(frozen=True)
class Elites:
    """The best first."""

    vectors: Floats
    leads: Floats
    """Over what the model expects of the favourite, in standard deviations of a run."""
    runs: Integers
    luckiest: Floats
    """With the best mean, however few its runs: no row, or one."""

    @classmethod
    def of(cls, data: Responses, favourite_levels: Floats, noise: float) -> "Elites":
        leads = favourite_levels.mean(axis=0)[data.instances] - data.values
        leads = np.where(data.censored, np.minimum(leads, 0) - 2 * noise, leads)
        precisions = 1 / (noise**2 + favourite_levels.var(axis=0)[data.instances])
        _, firsts, owners, runs = np.unique(
            data.configurations, return_index=True, return_inverse=True, return_counts=True
        )
        precision = np.bincount(owners, precisions)
        means = np.bincount(owners, leads * precisions) / precision
        sure = means - LUCK / np.sqrt(precision)
        measured = np.unique(owners[~data.censored])
        best = measured[np.argsort(-sure[measured], kind="stable")[:MOST_ELITES]]
        luckiest = measured[np.argsort(-means[measured], kind="stable")[:1]]
        return cls(data.vectors[firsts[best]], sure[best] / noise, runs[best], data.vectors[firsts[luckiest]])

    @property
    def has_champion(self) -> bool:
        """Whether the first has beaten the model's favourite often enough to take its place."""
        return bool(len(self.leads) and self.leads[0] > 0.5 and self.runs[0] >= CONFIRMING_RUNS)

    def variations(self, axes: Axes, favourite: Floats, count: int, rng: np.random.Generator) -> Floats:
        """Some with settings put back to the favourite's, which soon finds those that matter; some nudged."""
        space, chances = axes.space, np.exp(2 * (self.leads - self.leads[0]))
        chosen = self.vectors[rng.choice(len(chances), count, p=chances / chances.sum())]
        is_kept = rng.random(chosen.shape) < rng.uniform(0.45, 1.1, (count, 1))
        is_nudged = rng.random((count, 1)) < (0.2 if self.leads[0] > 0 else 0.8)
        children = np.where(is_nudged, self._nudged(axes, chosen, rng), np.where(is_kept, chosen, favourite))
        children = space.settle(children, np.where(np.isnan(chosen), favourite, chosen))
        return np.where(space.allowed(children)[:, None], children, chosen)

    def _nudged(self, axes: Axes, chosen: Floats, rng: np.random.Generator) -> Floats:
        """Small steps of the numbers: at random, or as two elites differ, which follows a narrow valley."""
        space, count = axes.space, len(chosen)
        sizes = NUDGES[0] * (NUDGES[1] / NUDGES[0]) ** rng.random((count, 1))
        is_moved = (chosen != space.full_default) | (rng.random(chosen.shape) < 2 / len(space.names))
        first, second = axes.positions(self.vectors)[rng.integers(len(self.vectors), size=(2, count))]
        along = np.nan_to_num(first - second) * rng.uniform(0.3, 1.2, (count, 1))
        is_along = (rng.random((count, 1)) < 0.5) & along.any(axis=1, keepdims=True)
        steps = np.where(is_along, along, sizes * rng.standard_normal(chosen.shape) * is_moved)
        return np.where(space.categorical | (steps == 0), chosen, axes.values(axes.positions(chosen) + steps))
