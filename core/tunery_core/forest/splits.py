"""Finding a node's split: one random split of every column at once, or a column's best from its histogram."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tunery_core.arrays import Flags, Floats
from tunery_core.forest.binning import Codes
from tunery_core.forest.compiled import lowest_bit, step

Singles = NDArray[np.float32]

NO_SPLIT = -1.0
WEIGHT, SUM, TOP_WEIGHT, TOP_SCORE, REST_SCORE = range(5)


class Side(NamedTuple):
    """The configurations or the instances, with room to work on a node.

    A node's rows that share a configuration form one group, which is tested once.
    """

    codes: Codes
    as_bits: Flags
    members: NDArray[np.uint32]
    weights: Singles
    sums: Singles
    """For each group: its row of `codes`, its weight, and its weighted deviation from the node's mean."""
    lowest: Codes
    highest: Codes
    present: Codes
    masks: Codes
    thresholds: Codes
    left_weights: Singles
    left_sums: Singles
    gains: Singles
    """For each column: the codes that occur, and the split that was tried."""

    @classmethod
    def allocate(cls, codes: Codes, as_bits: Flags, rows: int) -> Self:
        width = codes.shape[1]
        arrays: list[Any] = [np.zeros(rows + 1, np.uint32), *np.zeros((2, rows + 1), np.float32)]
        arrays += [*np.zeros((5, width), np.uint8), *np.zeros((3, width), np.float32)]
        return cls(codes, as_bits, *arrays)


class Histogram(NamedTuple):
    bins: Floats
    """One row per code, then one for the node and one for its left part."""
    occupied: NDArray[np.uint64]
    order: NDArray[np.int64]

    @classmethod
    def allocate(cls) -> Self:
        return cls(np.zeros((258, 5)), np.zeros(4, np.uint64), np.zeros(256, np.int64))


NODE, LEFT = 256, 257


@step
def scramble(number: Any) -> np.uint32:
    """Thirty-two random bits that depend only on `number`."""
    bits = np.uint32(number)
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(16))) * np.uint32(0x85EBCA6B))
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(13))) * np.uint32(0xC2B2AE35))
    return np.uint32(bits ^ (bits >> np.uint32(16)))


@step
def try_random_splits(
    side: Side, groups: int, weight: float, min_leaf: float, share: float, seed: int
) -> None:
    """Set `gains`: NO_SPLIT for a column that is constant or not drawn, 0 if a leaf would be too small."""
    codes, lowest, highest, present = side.codes, side.lowest, side.highest, side.present
    masks, thresholds, gains = side.masks, side.thresholds, side.gains
    left_weights, left_sums, width = side.left_weights, side.left_sums, codes.shape[1]
    for column in range(width):
        lowest[column], highest[column], present[column] = 255, 0, 0
        left_weights[column] = left_sums[column] = 0
    for group in range(groups):
        member = side.members[group]
        for column in range(width):
            code = codes[member, column]
            lowest[column] = min(lowest[column], code)
            highest[column] = max(highest[column], code)
            present[column] |= code

    limit = np.uint32(share * 4096)
    for column in range(width):
        bits = scramble(seed + column)
        low, span, seen = lowest[column], np.uint8(highest[column] - lowest[column]), present[column]
        mask = np.uint8(bits)
        mask = np.uint8(mask ^ low) if (mask & seen == 0) | (mask & seen == seen) else mask
        threshold = np.uint8(low + (np.uint32((bits & np.uint32(0xFFFF)) * span) >> np.uint32(16)))
        masks[column] = mask if side.as_bits[column] else np.uint8(255)
        thresholds[column] = np.uint8(0) if side.as_bits[column] else threshold
        # Among few rows many columns tie. A slight random factor keeps the first from always winning.
        factor = np.float32(1) + np.float32(bits >> np.uint32(8) & np.uint32(4095)) * np.float32(2**-22)
        gains[column] = factor if (span > 0) & (bits >> np.uint32(20) < limit) else np.float32(0)

    for group in range(groups):
        member, group_weight, group_sum = side.members[group], side.weights[group], side.sums[group]
        for column in range(width):
            left = np.uint8(codes[member, column] & masks[column]) <= thresholds[column]
            left_weights[column] += group_weight if left else np.float32(0)
            left_sums[column] += group_sum if left else np.float32(0)

    total, least = np.float32(weight), np.float32(min_leaf)
    for column in range(width):
        left_weight, right_weight = left_weights[column], total - left_weights[column]
        gain = left_sums[column] * left_sums[column] * total / (left_weight * right_weight)
        gain = gain if (left_weight >= least) & (right_weight >= least) else np.float32(0)
        gains[column] = gain * gains[column] if gains[column] > 0 else np.float32(NO_SPLIT)


@step
def find_best_split(
    side: Side, groups: int, column: int, histogram: Histogram, min_leaf: float, top: float, seed: int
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
    bits = np.int64(scramble(seed + column))
    if side.as_bits[column]:
        mask = bits & ~np.int64(side.present[column]) & 255
        for place in range(best + 1, count):
            mask |= order[place]
        side.masks[column] = mask
    else:
        side.thresholds[column] = order[best] + ((bits & 0xFFFF) * (order[best + 1] - order[best]) >> 16)


@step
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


@step
def _order_by_mean(bins: Floats, order: NDArray[np.int64], count: int) -> None:
    for start in range(1, count):
        for place in range(start, 0, -1):
            first, second = order[place - 1], order[place]
            if bins[first, SUM] * bins[second, WEIGHT] > bins[second, SUM] * bins[first, WEIGHT]:
                order[place - 1], order[place] = second, first


@step
def _top_gain(bins: Floats) -> float:
    """GGA++'s rule: the score of the child that has more of the top rows, less the node's."""
    left = bins[LEFT, TOP_SCORE] / (1 + bins[LEFT, REST_SCORE])
    right_rest = bins[NODE, REST_SCORE] - bins[LEFT, REST_SCORE]
    right = (bins[NODE, TOP_SCORE] - bins[LEFT, TOP_SCORE]) / (1 + right_rest)
    lead = 2 * bins[LEFT, TOP_WEIGHT] - bins[NODE, TOP_WEIGHT]
    child = left if lead > 0 else right if lead < 0 else min(left, right)
    gain: float = child - bins[NODE, TOP_SCORE] / (1 + bins[NODE, REST_SCORE])
    return gain if gain > 1e-6 else NO_SPLIT
