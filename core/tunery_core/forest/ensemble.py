"""A regression forest whose rows are pairs of a configuration and an instance."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import cycle
from typing import NamedTuple, Self

import numpy as np

from tunery_core.arrays import Floats, Integers
from tunery_core.errors import InputError
from tunery_core.forest import descent
from tunery_core.forest.best_splits import Histogram
from tunery_core.forest.binning import Binning, Codes
from tunery_core.forest.growing import MOST_DEPTH, NODE, Nodes, Rule, Sample, Workspace, grow_tree
from tunery_core.forest.random_splits import Side

FEWEST_TO_REFINE = 8
"""Among fewer configurations, the best of many random splits is as good."""
MOST_COLUMNS = 60_000


@dataclass(frozen=True)
class ForestSettings:
    trees: int = 500
    sample_share: float | None = 1.0
    """The size of each tree's bootstrap sample; None gives every tree all rows."""
    column_share: float | None = 0.5
    """The chance that a column is tried at a node; None tries the square root of their number."""
    min_split: float = 10
    min_leaf: float = 0
    max_depth: int = MOST_DEPTH
    refined: int | None = 4
    """Each tried column gets a random split, and this many of the best then get their best. None: all do."""
    top_share: float | None = None
    """Split so as to isolate this share of lowest responses (GGA++), not to reduce the variance."""
    per_instance: bool = False
    """Go on splitting a node of one configuration by instance, which a mean over instances does not need."""


class Inputs(NamedTuple):
    """Numbers in [0, 1] and indices of categories; NaN where inactive."""

    rows: Floats
    levels: Integers
    """The number of categories of each column; 0 for numbers."""

    @classmethod
    def none(cls, count: int = 1) -> Self:
        return cls(np.zeros((count, 0)), np.zeros(0, np.int64))


@dataclass(frozen=True)
class TrainingSet:
    """Binned rows, on which several forests can be grown."""

    binnings: tuple[Binning, Binning]
    codes: tuple[Codes, Codes]
    pairs: Integers
    weights: Floats

    @classmethod
    def of(
        cls,
        configurations: Inputs,
        instances: Inputs,
        pairs: Integers,
        responses: Floats,
        weights: Floats | None = None,
    ) -> Self:
        """`pairs` has the configuration and the instance of each response. A weight of 2 counts as two rows."""
        if len(configurations.levels) + len(instances.levels) > MOST_COLUMNS:
            raise InputError(f"a forest takes at most {MOST_COLUMNS:,} inputs", "Leave some parameters out.")
        weights = np.ones(len(pairs)) if weights is None else np.array(weights, np.float64)
        first = _learn_binning(configurations, pairs[:, 0], weights, responses)
        second = _learn_binning(instances, pairs[:, 1], weights, responses)
        codes = first.encode(configurations.rows), second.encode(instances.rows)
        return cls((first, second), codes, np.array(pairs, np.int64, order="C"), weights)

    def only(self, rows: Integers) -> Self:
        return replace(self, pairs=self.pairs[rows], weights=self.weights[rows])


def _learn_binning(inputs: Inputs, members: Integers, weights: Floats, responses: Floats) -> Binning:
    weight = np.bincount(members, weights, len(inputs.rows)).astype(np.float64)
    used = weight > 0
    means = np.bincount(members, weights * responses, len(inputs.rows))[used] / weight[used]
    return Binning.learn(inputs.rows[used], inputs.levels, weight[used], means)


@dataclass(frozen=True)
class Forest:
    """Predictions have one row per tree."""

    binning: Binning
    instance_binning: Binning
    instance_codes: Codes
    nodes: Nodes
    values: Floats
    roots: Integers

    @classmethod
    def grow(
        cls,
        training: TrainingSet,
        responses: Floats,
        settings: ForestSettings,
        seed: int,
        *,
        leaf_values: Floats | None = None,
        threads: int = 1,
    ) -> Self:
        """Splits follow `responses`; leaves average `leaf_values`, if given. Trees take turns at their rows."""
        seeds = np.random.default_rng(seed).integers(2**32, size=settings.trees).tolist()
        grower = _Grower(
            training, responses, responses if leaf_values is None else leaf_values, settings, seeds
        )
        if threads == 1:
            trees = grower.grow(range(settings.trees))
        else:
            with ThreadPoolExecutor(threads) as pool:
                shares = [share.tolist() for share in np.array_split(np.arange(settings.trees), threads)]
                trees = [tree for share in pool.map(grower.grow, shares) for tree in share]
        nodes, values = zip(*trees, strict=True)
        roots = np.cumsum([0, *map(len, nodes[:-1])], dtype=np.int64)
        joined = np.concatenate(nodes).view(NODE)
        return cls(*training.binnings, training.codes[1], joined, np.concatenate(values), roots)

    def predict(self, codes: Codes, pairs: Integers) -> Floats:
        """For pairs of a row of `codes` and an instance."""
        out = np.empty((len(self.roots), len(pairs)))
        pairs = np.array(pairs, np.int64, order="C")
        descent.walk(self.nodes, self.values, self.roots, (codes, self.instance_codes), pairs, out)
        return out

    def averaged(self, instances: Integers | None = None) -> AveragedForest:
        """Over these instances, or all. Splits on the instance are weighted, so their number hardly matters."""
        codes = self.instance_codes if instances is None else self.instance_codes[instances]
        as_bits = self.instance_binning.padded_bits()
        values = descent.weigh_leaves(self.nodes, self.values, self.roots, codes, as_bits, self.binning.width)
        return AveragedForest(self, values)


@dataclass(frozen=True)
class AveragedForest:
    forest: Forest
    values: Floats

    def predict(self, rows: Floats) -> Floats:
        """Each tree's mean over the instances, for each configuration."""
        forest, binning = self.forest, self.forest.binning
        return descent.add_leaves(
            forest.nodes, self.values, forest.roots, binning.encode(rows), binning.padded_bits()
        )


class _Grower:
    def __init__(
        self,
        training: TrainingSet,
        responses: Floats,
        leaf_values: Floats,
        settings: ForestSettings,
        seeds: list[int],
    ) -> None:
        order = np.argsort(training.pairs[:, 0], kind="stable")
        order = order[training.weights[order] > 0]
        responses, leaf_values = (
            np.atleast_2d(rows).take(order, axis=1) + 0.0 for rows in (responses, leaf_values)
        )
        if settings.top_share is None:
            # Splits are found in single precision, which must cope with costs of any size.
            responses -= np.median(responses, axis=1, keepdims=True)
            responses /= np.maximum(np.abs(responses).max(axis=1, keepdims=True), 1e-300)
        weights = training.weights[order]
        self._samples = [Sample(weights, row, leaves) for row, leaves in zip(responses, cycle(leaf_values))]
        self._members = np.array(training.pairs[order].T, np.uint32, order="C")
        self._training, self._seeds = training, seeds
        self._rule = _rule(settings, sum(len(binning.levels) for binning in training.binnings), responses[0])

    def grow(self, trees: Sequence[int]) -> list[tuple[Integers, Floats]]:
        bits = [binning.padded_bits() for binning in self._training.binnings]
        configurations, instances = map(Side.allocate, self._training.codes, bits, self._members, strict=True)
        room, bins = Workspace.allocate(self._members.shape[1]), Histogram.allocate()
        nodes, grown = room.nodes.view(np.int64), []  # integers are copied faster than records
        for tree in trees:
            sample = self._samples[tree % len(self._samples)]
            size = grow_tree(sample, configurations, instances, self._rule, self._seeds[tree], room, bins)
            grown.append((nodes[:size].copy(), room.values[:size].copy()))
        return grown


def _rule(settings: ForestSettings, columns: int, responses: Floats) -> Rule:
    refined = settings.refined if settings.top_share is None else None
    return Rule(
        draws=max(1, round(settings.sample_share * len(responses))) if settings.sample_share else 0,
        column_share=float(settings.column_share or max(columns, 1) ** -0.5),
        min_split=float(settings.min_split),
        min_leaf=float(max(settings.min_leaf, 1e-9)),
        max_depth=min(settings.max_depth, MOST_DEPTH),
        refined=2 * MOST_COLUMNS if refined is None else refined,
        fewest_to_refine=0 if refined is None else FEWEST_TO_REFINE,
        top=np.nan if settings.top_share is None else float(np.quantile(responses, settings.top_share)),
        per_instance=settings.per_instance,
    )
