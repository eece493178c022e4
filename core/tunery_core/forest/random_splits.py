"""Trying one random split of every column at once. The loops over columns compile to vector instructions."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tunery_core.arrays import Flags, Floats
from tunery_core.forest.binning import Codes
from tunery_core.forest.compiled import inlined

Singles = NDArray[np.float32]
Indices = NDArray[np.uint32]

NO_SPLIT = -1.0
AT_ONCE = 4
"""Groups are taken four at a time, so up to three of weight 0 follow the last."""


class Side(NamedTuple):
    """The configurations or the instances, with room to work on a node.

    A node's rows that share a configuration form one group, which is tested once.
    """

    codes: Codes
    as_bits: Flags
    member_of_row: Indices

    members: Indices
    running_sums: Floats
    weights: Singles
    sums: Singles
    """For each group: its row of `codes`, its weight, and its weighted deviation from the node's mean."""

    dice: Indices
    lowest: Codes
    highest: Codes
    present: Codes
    masks: Codes
    thresholds: Codes
    left_weights: Singles
    left_sums: Singles
    gains: Singles
    """For each column: random bits, the codes that occur, and the split that was tried."""

    @classmethod
    def allocate(cls, codes: Codes, as_bits: Flags, member_of_row: Indices) -> Self:
        width, groups = codes.shape[1], len(member_of_row) + AT_ONCE
        room: list[Any] = [
            np.zeros(groups, np.uint32),
            np.zeros((groups, 2)),
            *np.zeros((2, groups), np.float32),
        ]
        room += [
            np.zeros(width, np.uint32),
            *np.zeros((5, width), np.uint8),
            *np.zeros((3, width), np.float32),
        ]
        return cls(codes, as_bits, member_of_row, *room)


@inlined
def scramble(number: Any) -> np.uint32:
    """Thirty-two random bits that depend only on `number`."""
    bits = np.uint32(number)
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(16))) * np.uint32(0x85EBCA6B))
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(13))) * np.uint32(0xC2B2AE35))
    return np.uint32(bits ^ (bits >> np.uint32(16)))


@inlined
def draw_columns(side: Side, share: float, seed: int) -> bool:
    """Whether any column was drawn. One that was not has its dice set to 0."""
    dice, limit, drawn = side.dice, np.uint32(share * 4096), np.uint32(0)
    for column in range(len(dice)):
        bits = scramble(seed + column)
        dice[column] = bits if bits >> np.uint32(20) < limit else np.uint32(0)
        drawn = np.uint32(drawn | dice[column])
    return bool(drawn)


@inlined
def try_random_splits(side: Side, groups: int, weight: float, min_leaf: float) -> None:
    """Set `gains`: NO_SPLIT for a column that is constant or not drawn, 0 if a leaf would be too small."""
    _find_ranges(side, groups)
    _draw_tests(side)
    _sum_left(side, groups)
    total, least, gains = np.float32(weight), np.float32(min_leaf), side.gains
    for column in range(len(gains)):
        left, right, dice = side.left_weights[column], total - side.left_weights[column], side.dice[column]
        # Among few rows many columns tie. A slight random factor keeps the first from always winning.
        factor = np.float32(1) + np.float32(np.int32(dice >> np.uint32(8) & np.uint32(4095))) * np.float32(
            2**-22
        )
        gain = side.left_sums[column] * side.left_sums[column] * total * factor / (left * right)
        gain = gain if (left >= least) & (right >= least) else np.float32(0)
        usable = (dice != 0) & (side.lowest[column] != side.highest[column])
        gains[column] = gain if usable else np.float32(NO_SPLIT)


@inlined
def highest_gain(gains: Singles) -> int:
    """Positive floats sort as their bits do, and a maximum of integers needs no branches."""
    best = -1
    for column in range(len(gains)):
        best = max(best, int(np.int64(np.float32(gains[column]).view(np.int32))) << 16 | column)
    return best & 0xFFFF if best >= 0 else -1


@inlined
def _find_ranges(side: Side, groups: int) -> None:
    codes, members, lowest, highest, present = (
        side.codes,
        side.members,
        side.lowest,
        side.highest,
        side.present,
    )
    for column in range(len(lowest)):
        lowest[column], highest[column], present[column] = 255, 0, 0
    for group in range(0, groups, AT_ONCE):
        first, second, third, fourth = (
            members[group],
            members[group + 1],
            members[group + 2],
            members[group + 3],
        )
        for column in range(len(lowest)):
            a, b, c, d = (
                codes[first, column],
                codes[second, column],
                codes[third, column],
                codes[fourth, column],
            )
            lowest[column] = min(lowest[column], a, b, c, d)
            highest[column] = max(highest[column], a, b, c, d)
            present[column] |= a | b | c | d


@inlined
def _draw_tests(side: Side) -> None:
    """A threshold within the node's range, or a set of categories that holds some but not all of the node's."""
    for column in range(len(side.dice)):
        dice, lowest, present = side.dice[column], side.lowest[column], side.present[column]
        mask = np.uint8(dice)
        mask = np.uint8(mask ^ lowest) if (mask & present == 0) | (mask & present == present) else mask
        span = np.uint8(side.highest[column] - lowest)
        threshold = np.uint8(lowest + (np.uint32((dice & np.uint32(0xFFFF)) * span) >> np.uint32(16)))
        side.masks[column] = mask if side.as_bits[column] else np.uint8(255)
        side.thresholds[column] = np.uint8(0) if side.as_bits[column] else threshold


@inlined
def _sum_left(side: Side, groups: int) -> None:
    codes, left_weights, left_sums = side.codes, side.left_weights, side.left_sums
    for column in range(len(left_weights)):
        left_weights[column] = left_sums[column] = 0
    for group in range(0, groups, AT_ONCE):
        members = (
            side.members[group],
            side.members[group + 1],
            side.members[group + 2],
            side.members[group + 3],
        )
        weights = (
            side.weights[group],
            side.weights[group + 1],
            side.weights[group + 2],
            side.weights[group + 3],
        )
        sums = side.sums[group], side.sums[group + 1], side.sums[group + 2], side.sums[group + 3]
        for column in range(len(left_weights)):
            weight, total = left_weights[column], left_sums[column]
            for each in range(AT_ONCE):
                left = np.uint8(codes[members[each], column] & side.masks[column]) <= side.thresholds[column]
                weight = weight + weights[each] if left else weight
                total = total + sums[each] if left else total
            left_weights[column], left_sums[column] = weight, total
