"""Growing one tree."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tunery_core.arrays import Floats, Integers
from tunery_core.forest.best_splits import Histogram, find_best_split
from tunery_core.forest.compiled import inlined, kernel, step
from tunery_core.forest.random_splits import (
    AT_ONCE,
    NO_SPLIT,
    Indices,
    Side,
    draw_columns,
    highest_gain,
    scramble,
    try_random_splits,
)

Nodes = NDArray[Any]

NODE = np.dtype([("left", "i4"), ("column", "u2"), ("mask", "u1"), ("threshold", "u1")])
"""`left` counts from the node itself, and is 0 in a leaf. The right child follows the left one."""
MOST_DEPTH = 128
ENOUGH_ROWS = 2048
"""A node of several times as many rows picks its split from about so many, unless it must be the very best."""


class Sample(NamedTuple):
    """The training rows, sorted by configuration."""

    weights: Floats
    responses: Floats
    leaf_values: Floats


class Rule(NamedTuple):
    draws: int
    """The size of the bootstrap sample; 0 takes every row once."""
    column_share: float
    min_split: float
    min_leaf: float
    max_depth: int
    refined: int
    fewest_to_refine: int
    top: float
    per_instance: bool


class Workspace(NamedTuple):
    rows: Indices
    spare: Indices
    drawn: Floats
    """Each row's weight in this tree, and its weighted response."""
    stack: Integers
    nodes: Nodes
    values: Floats

    @classmethod
    def allocate(cls, count: int) -> Self:
        rows, spare = np.zeros((2, count + 1), np.uint32)
        stack = np.zeros((MOST_DEPTH + 2, 4), np.int64)
        return cls(rows, spare, np.zeros((count, 2)), stack, np.zeros(2 * count, NODE), np.zeros(2 * count))


@kernel
def grow_tree(
    sample: Sample,
    configurations: Side,
    instances: Side,
    rule: Rule,
    seed: int,
    room: Workspace,
    bins: Histogram,
) -> int:
    """Fill the first of `room.nodes` and `room.values`, and say how many."""
    stack, nodes = room.stack, room.nodes
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = 0, 0, _draw_rows(sample, rule.draws, seed, room), 0
    waiting = size = 1
    while waiting:
        waiting -= 1
        node, start, stop, depth = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2], stack[waiting, 3]
        rows, kept = room.rows[start:stop], 0
        one_configuration = configurations.member_of_row[rows[0]] == configurations.member_of_row[rows[-1]]
        splittable = depth < rule.max_depth and (rule.per_instance or not one_configuration)
        if splittable and _worth_splitting(rows, room.drawn, sample.responses, rule.min_split):
            node_seed = int(np.int64(scramble(seed ^ scramble(node))))
            kept = _split(rows, configurations, instances, rule, node_seed, room, bins, node)
        if kept == 0 or kept == len(rows):
            nodes[node]["left"] = nodes[node]["column"] = nodes[node]["mask"] = nodes[node]["threshold"] = 0
            room.values[node] = _mean(rows, room.drawn, sample.leaf_values)
            continue
        nodes[node]["left"], room.values[node] = size - node, np.nan
        for child, first, end in ((size + 1, start + kept, stop), (size, start, start + kept)):
            stack[waiting, 0], stack[waiting, 1], stack[waiting, 2], stack[waiting, 3] = (
                child,
                first,
                end,
                depth + 1,
            )
            waiting += 1
        size += 2
    return size


@inlined
def _draw_rows(sample: Sample, draws: int, seed: int, room: Workspace) -> int:
    drawn, count = room.drawn, len(room.drawn)
    for row in range(count):
        drawn[row, 0] = draws == 0
    for draw in range(draws):
        drawn[np.uint64(np.int64(scramble(scramble(draw) + seed)) * count >> 32), 0] += 1
    size = 0
    for row in range(count):
        drawn[row, 0] *= sample.weights[row]
        drawn[row, 1] = drawn[row, 0] * sample.responses[row]
        room.rows[size] = row
        size += drawn[row, 0] > 0
    return size


@inlined
def _worth_splitting(rows: Indices, drawn: Floats, responses: Floats, min_split: float) -> bool:
    weight, varies = 0.0, False
    for row in rows:
        weight += drawn[row, 0]
        varies |= responses[row] != responses[rows[0]]
        if varies and weight >= min_split:
            return True
    return False


@inlined
def _mean(rows: Indices, drawn: Floats, values: Floats) -> float:
    weight = total = 0.0
    for row in rows:
        weight += drawn[row, 0]
        total += drawn[row, 0] * values[row]
    return total / weight


@inlined
def _split(
    rows: Indices,
    configurations: Side,
    instances: Side,
    rule: Rule,
    seed: int,
    room: Workspace,
    bins: Histogram,
    node: int,
) -> int:
    """Give the node its test, and say how many rows go left: 0 if there is no way to split them."""
    stride, some = len(rows) // ENOUGH_ROWS, rows
    if stride > 1 and rule.refined < len(configurations.gains):
        some = room.spare[: len(rows) // stride]
        for place in range(len(some)):
            some[place] = rows[place * stride]
    # If none of the drawn columns varies, all columns and all rows get their turn.
    for share in (rule.column_share, 1.0):
        column, gain = _best_column(some, configurations, rule, share, seed, room.drawn, bins)
        other, other_gain = _best_column(some, instances, rule, share, seed + 2**20, room.drawn, bins)
        if other_gain > gain:
            room.nodes[node]["column"] = len(configurations.gains) + other
            return _partition(rows, instances, other, room, node)
        if gain > 0:
            room.nodes[node]["column"] = column
            return _partition(rows, configurations, column, room, node)
        some = rows
    return 0


@step
def _best_column(
    rows: Indices, side: Side, rule: Rule, share: float, seed: int, drawn: Floats, bins: Histogram
) -> tuple[int, float]:
    best, best_gain = -1, 0.0
    if not draw_columns(side, share, seed):
        return best, best_gain
    groups, weight, mean = _group(rows, side, drawn)
    if groups < 2:
        return best, best_gain
    try_random_splits(side, groups, weight, rule.min_leaf)
    refined = min(rule.refined if groups >= rule.fewest_to_refine else 0, len(side.gains))
    for turn in range(max(refined, 1)):
        column = turn if refined == len(side.gains) else highest_gain(side.gains)
        if column < 0 or side.gains[column] == NO_SPLIT:
            continue
        if refined:
            find_best_split(side, groups, column, bins, rule.min_leaf, rule.top - mean)
        gain = side.gains[column] * (1 + 1e-14 * (side.dice[column] >> 8 & 4095))
        if gain > best_gain:
            best, best_gain = column, gain
        side.gains[column] = NO_SPLIT
    return best, best_gain


@inlined
def _group(rows: Indices, side: Side, drawn: Floats) -> tuple[int, float, float]:
    """The number of groups, and the node's weight and mean. Running sums spare a branch for each row."""
    members, running = side.members, side.running_sums
    groups, previous, weight, total = np.uint64(0), -1, 0.0, 0.0
    for row in rows:
        member = int(np.int64(side.member_of_row[row]))
        groups += np.uint64(member != previous)
        weight += drawn[row, 0]
        total += drawn[row, 1]
        members[groups - np.uint64(1)], running[groups, 0], running[groups, 1] = member, weight, total
        previous = member
    count, mean = np.int64(groups), total / weight
    for group in range(count):
        own = running[group + 1, 0] - running[group, 0]
        side.weights[group], side.sums[group] = own, running[group + 1, 1] - running[group, 1] - own * mean
    for extra in range(AT_ONCE - 1):
        members[count + extra], side.weights[count + extra], side.sums[count + extra] = previous, 0, 0
    return int(count), weight, mean


@inlined
def _partition(rows: Indices, side: Side, column: int, room: Workspace, node: int) -> int:
    """Move the rows that go left to the front, keeping their order, and count them."""
    mask, threshold, spare = side.masks[column], side.thresholds[column], room.spare
    room.nodes[node]["mask"], room.nodes[node]["threshold"] = mask, threshold
    kept = moved = np.uint64(0)
    for row in rows:
        left = side.codes[side.member_of_row[row], np.uint64(column)] & mask <= threshold
        rows[kept] = spare[moved] = row
        kept += np.uint64(left)
        moved += np.uint64(not left)
    for place in range(moved):
        rows[kept + np.uint64(place)] = spare[place]
    return int(np.int64(kept))
