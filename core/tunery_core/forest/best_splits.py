"""A column's best split, from its histogram."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tunery_core.arrays import Floats
from tunery_core.forest.compiled import inlined, lowest_bit
from tunery_core.forest.random_splits import NO_SPLIT, Side

WEIGHT, SUM, TOP_WEIGHT, TOP_SCORE, REST_SCORE = range(5)


class Histogram(NamedTuple):
    bins: Floats
    """One row per code, then one for the node and one for its left part."""
    occupied: NDArray[np.uint64]
    order: NDArray[np.int64]

    @classmethod
    def allocate(cls) -> Self:
        return cls(np.zeros((258, 5)), np.zeros(4, np.uint64), np.zeros(256, np.int64))


NODE, LEFT = 256, 257


@inlined
def find_best_split(
    side: Side, groups: int, column: int, histogram: Histogram, min_leaf: float, top: float
) -> None:
    """Replace a column's random split by its best. Unless `top` is NaN, isolate the deviations up to it."""
    bins, order = histogram.bins, histogram.order
    count = _fill_histogram(side, groups, column, histogram, top)
    if side.as_bits[column]:
        _order_by_mean(bins, order, count)
    best, best_gain = -1, NO_SPLIT
    for place in range(count):
        for statistic in range(5):
            bins[LEFT, statistic] += bins[order[place], statistic]
            bins[order[place], statistic] = 0
        left_weight, right_weight = bins[LEFT, WEIGHT], bins[NODE, WEIGHT] - bins[LEFT, WEIGHT]
        if place < count - 1 and min(left_weight, right_weight) >= min_leaf:
            gain = bins[LEFT, SUM] ** 2 * bins[NODE, WEIGHT] / (left_weight * right_weight)
            gain = gain if top != top else _top_gain(bins)
            if gain > best_gain:
                best, best_gain = place, gain
    side.gains[column] = best_gain
    if best < 0:
        return
    # Whatever the node's rows leave open is random: absent categories, and the place between two values.
    bits = np.int64(side.dice[column])
    if side.as_bits[column]:
        mask = bits & 255
        for place in range(count):
            mask = mask | order[place] if place > best else mask & ~order[place]
        side.masks[column] = mask
    else:
        side.thresholds[column] = order[best] + ((bits & 0xFFFF) * (order[best + 1] - order[best]) >> 16)


@inlined
def _fill_histogram(side: Side, groups: int, column: int, histogram: Histogram, top: float) -> int:
    """Put the codes that occur into `order`, rising, and count them."""
    bins, occupied, order = histogram
    for group in range(groups):
        code, weight = side.codes[side.members[group], column], side.weights[group]
        occupied[code >> 6] |= np.uint64(1) << np.uint64(code & 63)
        bins[code, WEIGHT] += weight
        bins[code, SUM] += side.sums[group]
        if top == top:
            distance = side.sums[group] / weight - top
            if distance <= 1e-6:
                bins[code, TOP_WEIGHT] += weight
                bins[code, TOP_SCORE] += weight * (1 + distance * distance)
            else:
                bins[code, REST_SCORE] += weight * distance * distance
    for statistic in range(5):
        bins[NODE, statistic] = bins[LEFT, statistic] = 0
    count = 0
    for word in range(4):
        while occupied[word]:
            order[count] = word * 64 + lowest_bit(occupied[word])
            occupied[word] &= occupied[word] - np.uint64(1)
            for statistic in range(5):
                bins[NODE, statistic] += bins[order[count], statistic]
            count += 1
    return count


@inlined
def _order_by_mean(bins: Floats, order: NDArray[np.int64], count: int) -> None:
    for start in range(1, count):
        for place in range(start, 0, -1):
            first, second = order[place - 1], order[place]
            if bins[first, SUM] * bins[second, WEIGHT] > bins[second, SUM] * bins[first, WEIGHT]:
                order[place - 1], order[place] = second, first


@inlined
def _top_gain(bins: Floats) -> float:
    """GGA++'s rule: the score of the child that has more of the top rows, less the node's."""
    left = bins[LEFT, TOP_SCORE] / (1 + bins[LEFT, REST_SCORE])
    right_rest = bins[NODE, REST_SCORE] - bins[LEFT, REST_SCORE]
    right = (bins[NODE, TOP_SCORE] - bins[LEFT, TOP_SCORE]) / (1 + right_rest)
    lead = 2 * bins[LEFT, TOP_WEIGHT] - bins[NODE, TOP_WEIGHT]
    child = left if lead > 0 else right if lead < 0 else min(left, right)
    gain: float = child - bins[NODE, TOP_SCORE] / (1 + bins[NODE, REST_SCORE])
    return gain if gain > 1e-6 else NO_SPLIT
