"""Sending rows down the trees: one by one, or all together as a bit set."""

import numpy as np
from numpy.typing import NDArray

from tunery_core.arrays import Flags, Floats, Integers
from tunery_core.forest.binning import Codes
from tunery_core.forest.compiled import count_bits, kernel, lowest_bit, step
from tunery_core.forest.growing import MOST_DEPTH, Nodes

Words = NDArray[np.uint64]

BLOCK = 1024
"""The most rows in a bit set, so that the table of tests stays in the cache."""
ONE = np.uint64(1)


@kernel
def walk(
    nodes: Nodes, values: Floats, roots: Integers, codes: tuple[Codes, Codes], pairs: Integers, out: Floats
) -> None:
    """Each tree's value for each pair of a configuration and an instance."""
    width = codes[0].shape[1]
    for tree in range(len(roots)):
        for pair in range(len(pairs)):
            node = roots[tree]
            while nodes[node]["left"]:
                test = nodes[node]
                which = np.int64(test["column"] >= width)
                code = codes[which][pairs[pair, which], test["column"] - which * width]
                node += test["left"] + (code & test["mask"] > test["threshold"])
            out[tree, pair] = values[node]


def push(
    nodes: Nodes,
    values: Floats,
    roots: Integers,
    codes: Codes,
    as_bits: Flags,
    first_column: int,
    out: Floats,
) -> None:
    """Push rows that have the columns from `first_column` on; at a test of another column they go both ways.

    If `out` has a row per tree, add the values of the leaves that each row reaches. If it is one row with a
    place per node, add the number of rows that reach each leaf. A leaf is a node whose value is not NaN.
    """
    words = -(-min(len(codes), BLOCK) // 64)
    table = np.empty((codes.shape[1], 256, words), np.uint64)
    sets, stack = np.empty((MOST_DEPTH + 2, words), np.uint64), np.empty(MOST_DEPTH + 2, np.int64)
    counting = out.ndim == 1
    for start in range(0, len(codes), BLOCK):
        table.fill(0)
        block = codes[start : start + BLOCK]
        _tabulate(block, as_bits, table)
        rows = (start, len(block))
        _push(nodes, values, roots, table, first_column, rows, sets, stack, counting, np.atleast_2d(out))


@kernel
def _tabulate(codes: Codes, as_bits: Flags, table: Words) -> None:
    """`table[column, test]`: the rows whose number is at most `test`, or whose category is among its bits."""
    for row in range(codes.shape[0]):
        for column in range(codes.shape[1]):
            table[column, codes[row, column], row >> 6] |= ONE << np.uint64(row & 63)
    for column in range(codes.shape[1]):
        for test in range(1, 256):
            first, second = (test & (test - 1), test & -test) if as_bits[column] else (test - 1, test)
            for word in range(table.shape[2]):
                table[column, test, word] = table[column, first, word] | table[column, second, word]
        if as_bits[column]:
            for test in range(256):
                for word in range(table.shape[2]):
                    table[column, test, word] = ~table[column, test, word]


@kernel
def _push(
    nodes: Nodes,
    values: Floats,
    roots: Integers,
    table: Words,
    first_column: int,
    rows: tuple[int, int],
    sets: Words,
    stack: Integers,
    counting: bool,
    out: Floats,
) -> None:
    words, (first_row, size) = sets.shape[1], rows
    for tree in range(len(roots)):
        for word in range(words):
            filled = min(max(size - 64 * word, 0), 64)
            sets[0, word] = ~np.uint64(0) >> np.uint64(64 - filled) if filled else np.uint64(0)
        stack[0], top = roots[tree], 0
        while top >= 0:
            node = stack[top]
            if values[node] == values[node]:
                if counting:
                    for word in range(words):
                        out[0, node] += count_bits(sets[top, word])
                elif values[node] != 0:
                    _add(sets, top, values[node], out, tree, first_row)
                top -= 1
                continue
            test = nodes[node]
            column, place = (
                test["column"] - first_column,
                test["mask"] if test["mask"] < 255 else test["threshold"],
            )
            any_left = any_right = np.uint64(0)
            if 0 <= column < len(table):
                for word in range(words):
                    left = sets[top, word] & table[column, place, word]
                    right = sets[top, word] ^ left
                    sets[top + 1, word], sets[top, word] = left, right
                    any_left |= left
                    any_right |= right
            else:
                any_left = any_right = ONE
                for word in range(words):
                    sets[top + 1, word] = sets[top, word]
            stack[top] = node + test["left"] + 1
            if not any_right:
                stack[top] -= 1
                for word in range(words):
                    sets[top, word] = sets[top + 1, word]
            elif any_left:
                top += 1
                stack[top] = node + test["left"]


@step
def _add(sets: Words, top: int, value: float, out: Floats, tree: int, first_row: int) -> None:
    for word in range(sets.shape[1]):
        bits = sets[top, word]
        while bits:
            out[tree, np.uint64(first_row + word * 64 + lowest_bit(bits))] += value
            bits &= bits - ONE


@kernel
def weigh_leaves(
    nodes: Nodes, values: Floats, first_instance_column: int, instances: int, out: Floats
) -> None:
    """Turn the count of instances at each leaf into its part of a mean over them.

    A subtree that tests only instances, or that no instance reaches, becomes one leaf.
    """
    for node in range(len(nodes) - 1, -1, -1):
        left = node + nodes[node]["left"]
        if left == node:
            out[node] *= values[node] / instances
        elif nodes[node]["column"] >= first_instance_column or out[left] == out[left + 1] == 0:
            out[node] = out[left] + out[left + 1]
        else:
            out[node] = np.nan
