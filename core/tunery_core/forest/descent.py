"""Sending rows down the trees: one by one, or all together as a bit set."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tunery_core.arrays import Flags, Floats, Integers
from tunery_core.forest.binning import Codes
from tunery_core.forest.compiled import count_bits, inlined, kernel, lowest_bit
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


def add_leaves(nodes: Nodes, values: Floats, roots: Integers, codes: Codes, as_bits: Flags) -> Floats:
    """For each tree and configuration, the sum of the leaves that it reaches. Other nodes' values are NaN.

    At a test of the instance, a configuration goes both ways.
    """
    out = np.zeros((len(roots), len(codes)))
    for start, tests in _blocks(codes, as_bits):
        sets, stack = (
            np.empty((MOST_DEPTH + 2, len(tests.everyone)), np.uint64),
            np.empty(MOST_DEPTH + 2, np.int64),
        )
        _add_leaves(nodes, values, roots, tests, sets, stack, out, start)
    return out


def weigh_leaves(
    nodes: Nodes, values: Floats, roots: Integers, codes: Codes, as_bits: Flags, first_column: int
) -> Floats:
    """Each leaf's part in a mean over these instances, whose columns start at `first_column`.

    A subtree that tests only instances, or that no instance reaches, becomes one leaf.
    """
    out, bounds = np.zeros(len(nodes)), np.append(roots, len(nodes))
    most = np.diff(bounds).max()
    for _, tests in _blocks(codes, as_bits):
        sets, room = np.empty((most, len(tests.everyone)), np.uint64), np.empty((2, most), np.int64)
        _count_instances(nodes, bounds, tests, first_column, sets, room, out)
    _collapse(nodes, values, first_column, len(codes), out)
    return out


class Tests(NamedTuple):
    """The rows of a block that go left at each possible test."""

    table: Words
    places: Codes
    """Where `table` has a column's test. Tests that agree on these rows share a place, and so a cache line."""
    everyone: Words


def _blocks(codes: Codes, as_bits: Flags) -> Iterator[tuple[int, Tests]]:
    for start in range(0, len(codes), BLOCK):
        block = codes[start : start + BLOCK]
        columns, words = block.shape[1], -(-len(block) // 64)
        table, places = np.empty((columns, 256, words), np.uint64), np.zeros((columns, 256), np.uint8)
        tests = Tests(table, places, np.zeros(words, np.uint64))
        _tabulate(block, as_bits, tests)
        yield start, tests


@kernel
def _tabulate(codes: Codes, as_bits: Flags, tests: Tests) -> None:
    table, places, everyone = tests
    for row in range(len(codes)):
        everyone[row >> 6] |= ONE << np.uint64(row & 63)
        for column in range(codes.shape[1]):
            places[column, codes[row, column]] = codes[row, column]
    for column in range(codes.shape[1]):
        for test in range(256):
            if places[column, test] == test:
                for word in range(len(everyone)):
                    table[column, test, word] = 0
        for row in range(len(codes)):
            table[column, codes[row, column], row >> 6] |= ONE << np.uint64(row & 63)
        for test in range(1, 256):
            # A threshold adds one code to the threshold before it, and a mask adds one bit to a smaller mask.
            smaller, added = (test & (test - 1), test & -test) if as_bits[column] else (test - 1, test)
            first, second = places[column, smaller], places[column, added]
            place = places[column, test] = first | second if as_bits[column] else max(first, second)
            if place == test:
                for word in range(len(everyone)):
                    table[column, test, word] = table[column, first, word] | table[column, second, word]
        for test in range(256 if as_bits[column] else 0):
            if places[column, test] == test:
                for word in range(len(everyone)):
                    table[column, test, word] = ~table[column, test, word]


@inlined
def _place(test: Any, column: int, tests: Tests) -> Any:
    return tests.places[column, test["mask"] if test["mask"] < 255 else test["threshold"]]


@kernel
def _add_leaves(
    nodes: Nodes,
    values: Floats,
    roots: Integers,
    tests: Tests,
    sets: Words,
    stack: Integers,
    out: Floats,
    start: int,
) -> None:
    table, words = tests.table, sets.shape[1]
    for tree in range(len(roots)):
        for word in range(words):
            sets[0, word] = tests.everyone[word]
        stack[0], top = roots[tree], 0
        while top >= 0:
            node = stack[top]
            if values[node] == values[node]:
                if values[node] != 0:
                    _add(sets[top], values[node], out[tree, start:])
                top -= 1
                continue
            column, left_child = nodes[node]["column"], node + nodes[node]["left"]
            any_left = any_right = np.uint64(column >= len(table))
            if any_left:
                for word in range(words):
                    sets[top + 1, word] = sets[top, word]
            else:
                place = _place(nodes[node], column, tests)
                for word in range(words):
                    left = sets[top, word] & table[column, place, word]
                    right = sets[top, word] ^ left
                    sets[top + 1, word], sets[top, word] = left, right
                    any_left |= left
                    any_right |= right
            # An empty side is dropped by moving the top, since a branch here would be mispredicted.
            keep = np.uint64(0) - np.uint64(any_right == 0)
            for word in range(words):
                sets[top, word] |= sets[top + 1, word] & keep
            stack[top], stack[top + 1] = left_child + (any_right != 0), left_child
            top += (any_left != 0) & (any_right != 0)


@inlined
def _add(members: Words, value: float, sums: Floats) -> None:
    filled = np.uint64(0)
    for word in range(len(members)):
        filled |= np.uint64(members[word] != 0) << np.uint64(word)
    while filled:
        word = lowest_bit(filled)
        filled &= filled - ONE
        bits = members[word]
        while bits:
            sums[np.uint64(word * 64 + lowest_bit(bits))] += value
            bits &= bits - ONE


@kernel
def _count_instances(
    nodes: Nodes, bounds: Integers, tests: Tests, first_column: int, sets: Words, room: Integers, out: Floats
) -> None:
    """Add to each node the number of instances that reach it. Children follow their parent, and share its set."""
    set_of_node, sizes = room[0], room[1]
    for tree in range(len(bounds) - 1):
        set_of_node[0], sizes[0], used = 0, 0, 1
        for word in range(sets.shape[1]):
            sets[0, word] = tests.everyone[word]
            sizes[0] += count_bits(sets[0, word])
        for node in range(bounds[tree + 1] - bounds[tree]):
            test, own = nodes[bounds[tree] + node], set_of_node[node]
            out[bounds[tree] + node] += sizes[own]
            left, column = node + test["left"], test["column"] - first_column
            set_of_node[left] = set_of_node[left + (left > node)] = own
            if (column >= 0) & (left > node):
                place, size = _place(test, column, tests), 0
                for word in range(sets.shape[1]):
                    sets[used, word] = sets[own, word] & tests.table[column, place, word]
                    sets[used + 1, word] = sets[own, word] ^ sets[used, word]
                    size += count_bits(sets[used, word])
                set_of_node[left], set_of_node[left + 1] = used, used + 1
                sizes[used], sizes[used + 1] = size, sizes[own] - size
                used += 2


@kernel
def _collapse(nodes: Nodes, values: Floats, first_column: int, instances: int, out: Floats) -> None:
    share = 1 / instances
    for node in range(len(nodes) - 1, -1, -1):
        left = node + nodes[node]["left"]
        children, own = out[left] + out[left + (left > node)], out[node] * share * values[node]
        inner = 0.0 if out[node] == 0 else children if nodes[node]["column"] >= first_column else np.nan
        out[node] = own if left == node else inner
