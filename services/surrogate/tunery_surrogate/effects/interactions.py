"""Pairs of changes whose joint effect is not the sum of their own."""

from typing import NamedTuple

import numpy as np

from tunery_core.arrays import Flags, Floats, Integers
from tunery_surrogate.effects.axes import Axes

MOST_PARAMETERS = 24
MOST_CATEGORIES = 8
DISTANCES = (0.08, 0.2, 0.35, 0.55)
NEW_PAIRS = 5
FEWEST_RUNS = 3


class Regions(NamedTuple):
    """Ranges of one parameter's positions, none of which holds its default."""

    parameter: Integers
    low: Floats
    high: Floats

    def hold(self, positions: Floats) -> Flags:
        chosen = positions[..., self.parameter]
        return np.asarray((chosen >= self.low) & (chosen <= self.high))

    def joined(self, other: "Regions") -> "Regions":
        return Regions._make(np.append(ours, theirs) for ours, theirs in zip(self, other, strict=True))

    def only(self, which: Integers | Flags) -> "Regions":
        return Regions(self.parameter[which], self.low[which], self.high[which])


class Pairs(NamedTuple):
    first: Regions
    second: Regions

    def hold(self, positions: Floats) -> Flags:
        return self.first.hold(positions) & self.second.hold(positions)

    def joined(self, other: "Pairs") -> "Pairs":
        return Pairs(self.first.joined(other.first), self.second.joined(other.second))


_NO_REGIONS = Regions(np.zeros(0, np.int64), np.zeros(0), np.zeros(0))
NO_PAIRS = Pairs(_NO_REGIONS, _NO_REGIONS)


def suspected_pairs(
    axes: Axes, positions: Floats, importance: Floats, residuals: Floats, weights: Floats
) -> Pairs:
    """The pairs that would explain most of the residuals. The sampler then decides what they are worth."""
    regions = _regions(axes, np.argsort(-importance, kind="stable")[:MOST_PARAMETERS])
    inside = regions.hold(positions).astype(float)
    centred = inside - np.average(inside, axis=0, weights=weights)
    pull = (centred.T * (weights * residuals)) @ centred
    strength = pull**2 / (((centred**2).T * weights) @ centred**2 + 0.2)
    together = inside.T @ inside
    alone = np.diag(together)
    is_distinct = (together >= FEWEST_RUNS) & (np.minimum(alone[:, None], alone) - together >= 1)
    strength *= is_distinct & (regions.parameter[:, None] < regions.parameter)
    chosen: list[tuple[int, int]] = []
    while len(chosen) < NEW_PAIRS and strength.size and strength.max() > 0:
        first, second = divmod(int(strength.argmax()), len(strength))
        chosen.append((first, second))
        same = regions.parameter == regions.parameter[first], regions.parameter == regions.parameter[second]
        strength[np.ix_(*same)] = 0
    firsts, seconds = np.array(chosen, np.int64).reshape(-1, 2).T
    return Pairs(regions.only(firsts), regions.only(seconds))


def _regions(axes: Axes, parameters: Integers) -> Regions:
    space = axes.space
    found: list[tuple[int, float, float]] = []
    for parameter in parameters.tolist():
        origin = axes.origin[parameter]
        if space.categorical[parameter]:
            categories = range(int(min(space.levels[parameter], MOST_CATEGORIES)))
            found += [(parameter, category, category) for category in categories if category != origin]
        else:
            found += [(parameter, origin + distance, 1) for distance in DISTANCES if origin + distance < 0.95]
            found += [(parameter, 0, origin - distance) for distance in DISTANCES if origin - distance > 0.05]
    parameter, low, high = np.array(found, float).reshape(-1, 3).T
    return Regions(parameter.astype(np.int64), low, high)
