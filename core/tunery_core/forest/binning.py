"""Inputs as bytes.

A numeric column's code is the number of its bin. A column of few categories has one bit per category. Either
way a node sends a row left if `code & mask <= threshold`, so that one loop tests all columns at once.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tunery_core.arrays import Flags, Floats, Integers
from tunery_core.forest.compiled import kernel

Codes = NDArray[np.uint8]

INACTIVE = 2.0
"""An inactive number stands at twice the upper bound."""
MOST_CATEGORIES = 8
EVEN_EDGES = (np.arange(127) + 0.5) / 127
QUANTILE_EDGES = 127
QUANTILE_ROWS = 16_384
LANES = 16
"""Wide matrices are padded to whole vector registers."""


@dataclass(frozen=True)
class Binning:
    """Codes rows whose numbers lie in [0, 1], whose categories are indices, and where NaN means inactive."""

    levels: Integers
    """The number of categories of each column; 0 for numbers."""
    as_bits: Flags
    edges: Floats
    places: dict[int, Floats]
    """For columns of too many categories, where each stands when they are ordered by mean response."""

    @classmethod
    def learn(cls, rows: Floats, levels: Integers, weights: Floats, responses: Floats) -> Self:
        """Half of the edges are evenly spaced, and half lie between the values that occur."""
        as_bits = (levels > 0) & (levels + np.isnan(rows).any(axis=0) <= MOST_CATEGORIES)
        places = {
            int(column): _order_categories(rows[:, column], levels[column], weights, responses)
            for column in np.flatnonzero((levels > 0) & ~as_bits)
        }
        edges = np.full((len(levels), 256), np.inf)
        numbers = np.flatnonzero(~as_bits)
        ordered = np.sort(_placed(rows[:: 1 + len(rows) // QUANTILE_ROWS], levels, places).T[numbers], axis=1)
        for column, values in zip(numbers, ordered, strict=True):
            found = _edges(values)
            edges[column, : len(found)] = found
        return cls(levels, as_bits, edges, places)

    @property
    def width(self) -> int:
        columns = len(self.levels)
        return columns if columns < LANES // 4 else -(-columns // LANES) * LANES

    def encode(self, rows: Floats) -> Codes:
        codes = np.zeros((len(rows), self.width), np.uint8)
        _encode(_placed(rows, self.levels, self.places), self.levels, self.as_bits, self.edges, codes)
        return codes

    def padded_bits(self) -> Flags:
        return np.concatenate([self.as_bits, np.zeros(self.width - len(self.as_bits), bool)])


def _edges(ordered: Floats) -> Floats:
    middles = ((ordered[1:] + ordered[:-1]) / 2)[ordered[1:] > ordered[:-1]]
    if len(middles) > QUANTILE_EDGES:
        middles = middles[np.arange(QUANTILE_EDGES) * (len(middles) - 1) // (QUANTILE_EDGES - 1)]
    return np.sort(np.concatenate([EVEN_EDGES, middles, [(1 + INACTIVE) / 2]]))


def _order_categories(column: Floats, levels: int, weights: Floats, responses: Floats) -> Floats:
    """A category that was never seen stands where an average one would."""
    categories = np.nan_to_num(column, nan=levels).astype(np.int64)
    deviations = weights * (responses - np.average(responses, weights=weights))
    means = np.bincount(categories, deviations, levels + 1) / (
        np.bincount(categories, weights, levels + 1) + 1
    )
    ranks = np.unique(means, return_inverse=True)[1]
    return np.asarray(ranks / ranks.max(initial=1))


def _placed(rows: Floats, levels: Integers, places: dict[int, Floats]) -> Floats:
    rows = np.array(rows, np.float64, order="C", copy=True if places or not rows.flags.writeable else None)
    for column, place in places.items():
        rows[:, column] = place[np.nan_to_num(rows[:, column], nan=levels[column]).astype(np.int64)]
    return rows


@kernel
def _encode(rows: Floats, levels: Integers, as_bits: Flags, edges: Floats, codes: Codes) -> None:
    for row in range(rows.shape[0]):
        for column in range(rows.shape[1]):
            value = rows[row, column]
            if as_bits[column]:
                codes[row, column] = 1 << (
                    int(value) if value == value else min(levels[column], MOST_CATEGORIES - 1)
                )
            else:
                value = value if value == value else INACTIVE
                below = np.uint64(0)
                for power in range(7, -1, -1):
                    stride = np.uint64(1 << power)
                    below += stride * np.uint64(edges[column, below + stride - np.uint64(1)] < value)
                codes[row, column] = below
