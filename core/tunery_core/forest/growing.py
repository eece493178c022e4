"""Growing one tree."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tunery_core.arrays import Floats, Integers
from tunery_core.forest.compiled import kernel, step
from tunery_core.forest.splits import NO_SPLIT, Histogram, Side, find_best_split, scramble, try_random_splits

Records = NDArray[Any]

NODE = np.dtype([("left", "i4"), ("column", "u2"), ("mask", "u1"), ("threshold", "u1")])
"""`left` counts from the node itself, and is 0 in a leaf. The right child follows the left one."""
SAMPLED = np.dtype([("members", "u4", 2), ("row", "u4"), ("weight", "f4"), ("response", "f4")])
MOST_DEPTH = 128


class Sample(NamedTuple):
    """The training rows, sorted by configuration."""

    configurations: Integers
    instances: Integers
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
    top: float
    per_instance: bool


class Workspace(NamedTuple):
    sampled: Records
    spare: Records
    counts: NDArray[np.int32]
    stack: Integers
    nodes: Records
    values: Floats

    @classmethod
    def allocate(cls, rows: int) -> Self:
        sampled, spare = np.zeros((2, rows + 1), SAMPLED)
        stack = np.zeros((MOST_DEPTH + 2, 4), np.int64)
        return cls(
            sampled, spare, np.zeros(rows, np.int32), stack, np.zeros(2 * rows, NODE), np.zeros(2 * rows)
        )


@kernel
def grow_tree(
    sample: Sample, sides: tuple[Side, Side], rule: Rule, seed: int, room: Workspace, histogram: Histogram
) -> int:
    """Fill the first of `room.nodes` and `room.values`, and say how many."""
    sampled, stack, nodes = room.sampled, room.stack, room.nodes
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = 0, 0, _draw_rows(sample, rule.draws, seed, room), 0
    waiting = size = 1
    while waiting:
        waiting -= 1
        node, start, stop, depth = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2], stack[waiting, 3]
        rows = sampled[start:stop]
        weight, total, varies = 0.0, 0.0, False
        for row in range(len(rows)):
            weight += rows[row]["weight"]
            total += rows[row]["weight"] * np.float64(rows[row]["response"])
            varies |= rows[row]["response"] != rows[0]["response"]
        which, column = -1, -1
        several = rule.per_instance or rows[0]["members"][0] != rows[-1]["members"][0]
        if several and varies and weight >= rule.min_split and depth < rule.max_depth:
            node_seed = np.int64(scramble(seed ^ scramble(node)))
            which, column = _choose_split(rows, sides, rule, histogram, weight, total / weight, node_seed)
        kept = _partition(rows, room.spare, sides[which], which, column) if column >= 0 else 0
        if kept == 0 or kept == len(rows):
            total = 0.0
            for row in range(len(rows)):
                total += rows[row]["weight"] * sample.leaf_values[rows[row]["row"]]
            nodes[node]["left"] = nodes[node]["column"] = nodes[node]["mask"] = nodes[node]["threshold"] = 0
            room.values[node] = total / weight
            continue
        nodes[node]["left"] = size - node
        nodes[node]["column"] = column + which * sides[0].codes.shape[1]
        nodes[node]["mask"] = sides[which].masks[column]
        nodes[node]["threshold"] = sides[which].thresholds[column]
        room.values[node] = np.nan
        for child in range(2):
            stack[waiting, 0], stack[waiting, 3] = size + 1 - child, depth + 1
            stack[waiting, 1] = start if child else start + kept
            stack[waiting, 2] = start + kept if child else stop
            waiting += 1
        size += 2
    return size


@step
def _draw_rows(sample: Sample, draws: int, seed: int, room: Workspace) -> int:
    counts, rows = room.counts, len(room.counts)
    for row in range(rows):
        counts[row] = draws == 0
    for draw in range(draws):
        counts[np.int64(scramble(scramble(draw) + seed)) * rows >> 32] += 1
    size = 0
    for row in range(rows):
        record = room.sampled[size]
        record["members"][0], record["members"][1] = sample.configurations[row], sample.instances[row]
        record["row"], record["response"] = row, sample.responses[row]
        record["weight"] = counts[row] * sample.weights[row]
        size += counts[row] > 0
    return size


@step
def _choose_split(
    rows: Records,
    sides: tuple[Side, Side],
    rule: Rule,
    histogram: Histogram,
    weight: float,
    mean: float,
    seed: int,
) -> tuple[int, int]:
    """The side and the column; -1 if no split is possible."""
    best_side, best_column, best_gain = -1, -1, NO_SPLIT
    # If none of the drawn columns varies, all get their turn.
    for attempt in range(2):
        for which in range(2):
            side = sides[which]
            groups = _group(rows, side, which, mean) if len(side.gains) else 0
            if groups < 2:
                continue
            share, side_seed = 1.0 if attempt else rule.column_share, seed + (which << 20)
            try_random_splits(side, groups, weight, rule.min_leaf, share, side_seed)
            for turn in range(min(max(rule.refined, 1), len(side.gains))):
                column = turn if rule.refined >= len(side.gains) else _highest(side.gains)
                if side.gains[column] == NO_SPLIT:
                    continue
                if rule.refined:
                    find_best_split(
                        side, groups, column, histogram, rule.min_leaf, rule.top - mean, side_seed
                    )
                # Ties are common among few rows, and must not favour the first columns.
                gain = side.gains[column] * (1 + 1e-14 * scramble(side_seed - column))
                if gain > max(best_gain, 0):
                    best_side, best_column, best_gain = which, column, gain
                side.gains[column] = NO_SPLIT
        if best_side >= 0:
            break
    return best_side, best_column


@step
def _highest(gains: NDArray[np.float32]) -> int:
    best, best_gain = 0, gains[0]
    for column in range(len(gains)):
        if gains[column] > best_gain:
            best, best_gain = column, gains[column]
    return best


@step
def _group(rows: Records, side: Side, which: int, mean: float) -> int:
    group, previous = -1, -1
    weight = total = np.float32(0)
    for row in range(len(rows)):
        record = rows[row]
        member = np.int64(record["members"][which])
        same = np.float32(member == previous)
        group += member != previous
        weight = weight * same + record["weight"]
        total = total * same + record["weight"] * np.float32(record["response"] - mean)
        side.members[group], side.weights[group], side.sums[group] = member, weight, total
        previous = member
    return group + 1


@step
def _partition(rows: Records, spare: Records, side: Side, which: int, column: int) -> int:
    """Move the rows that go left to the front, keeping their order, and count them."""
    mask, threshold = side.masks[column], side.thresholds[column]
    kept = moved = 0
    for row in range(len(rows)):
        left = side.codes[rows[row]["members"][which], column] & mask <= threshold
        spare[moved] = rows[row]
        rows[kept] = spare[moved]
        kept += left
        moved += not left
    for row in range(moved):
        rows[kept + row] = spare[row]
    return kept
