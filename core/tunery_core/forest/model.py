"""A solver's performance, learnt from its runs (Pérez Cáceres, Bischl and Stützle, 2017)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tunery_core.arrays import Flags, Floats, Integers
from tunery_core.errors import InputError
from tunery_core.forest.censoring import impute
from tunery_core.forest.ensemble import AveragedForest, Forest, ForestSettings, Inputs, TrainingSet
from tunery_core.forest.evaluation import ranks_within
from tunery_core.forest.inputs import (
    configuration_inputs,
    numeric_inputs,
    principal_components,
    with_declared_order,
)
from tunery_core.forest.responses import CostScale, instance_levels
from tunery_core.run_table import Runs
from tunery_core.space import Space
from tunery_proto.jobs import Features
from tunery_proto.runs import Objective
from tunery_proto.surrogate import ModelChoice

PRESETS = {
    "default": ForestSettings(trees=10, sample_share=0.9, column_share=None, min_split=10),
    "tuned": ForestSettings(trees=500, sample_share=1.0, column_share=0.5, min_split=10),
}
TUNED = PRESETS["tuned"]
COMPONENTS = 7
PREDICTED_AT_ONCE = 2048


def settings_of(choice: ModelChoice) -> ForestSettings:
    preset = PRESETS[choice.preset]
    return replace(preset, trees=choice.trees or preset.trees)


@dataclass(frozen=True)
class PerformanceModel:
    """A score is a mean response over instances (see `CostScale`): for times, their mean logarithm."""

    space: Space
    objective: Objective
    scale: CostScale
    levels: Floats
    """Each instance's typical response. The trees learn the rest."""
    instances: Integers
    """Those that scores are averaged over: all if they have features, else the ones that were run."""
    forest: Forest

    @classmethod
    def fit(
        cls,
        space: Space,
        runs: Runs,
        settings: ForestSettings = TUNED,
        seed: int = 1,
        *,
        features: Features | None = None,
        weights: Floats | None = None,
        threads: int = 1,
    ) -> Self:
        """A capped time is a lower bound. A capped quality, or a run of weight 0, is left out."""
        weights = np.ones(len(runs)) if weights is None else np.asarray(weights, np.float64)
        if weights.shape != (len(runs),) or not (np.isfinite(weights) & (weights >= 0)).all():
            raise InputError("the weights are not one number, 0 or more, for each run")
        usable = (weights > 0) & ~(runs.capped & ((runs.objective == "quality") | ~np.isfinite(runs.costs)))
        runs, weights = runs.only(usable), weights[usable]
        if not len(runs):
            raise InputError("there are no runs to learn from", "Give at least one run that has a result.")
        scale = CostScale.learn(runs)
        responses = scale.responses(runs.costs, runs.instances)
        seen = np.bincount(runs.instances, minlength=runs.instance_count) > 0
        components = principal_components(features, seen, COMPONENTS)
        levels = _with_unseen(instance_levels(runs, responses, weights), seen, components)
        # The instance is a category, and like the others is ordered by its mean response.
        hardness = np.unique(levels, return_inverse=True)[1].astype(np.float64)
        responses -= levels[runs.instances]
        training = TrainingSet.of(
            _inputs(space, runs.vectors),
            numeric_inputs(np.column_stack([hardness, components])),
            np.column_stack([runs.configurations, runs.instances]),
            responses,
            weights,
        )
        ceiling = scale.most + np.log(10) * runs.capped.any() - levels[runs.instances]
        guesses = impute(training, responses, runs.capped, ceiling, settings, seed)
        views = _views(guesses, levels[runs.instances])
        forest = Forest.grow(training, views, settings, seed, leaf_values=guesses, threads=threads)
        instances = np.flatnonzero(seen | (components.shape[1] > 0))
        return cls(space, runs.objective, scale, levels, instances, forest)

    @cached_property
    def _averaged(self) -> AveragedForest:
        return self.forest.averaged(self.instances)

    @property
    def bytes(self) -> int:
        """About what it takes once it has scored a configuration."""
        tables = self.forest.binning.edges.nbytes + 5 * self.levels.nbytes
        return self.forest.nodes.nbytes + 2 * self.forest.values.nbytes + tables

    def over(self, instances: Integers) -> Self:
        """The model that averages over these instances."""
        return replace(self, instances=instances)

    def scores(self, vectors: Floats) -> Floats:
        return self.scores_and_variances(vectors)[0]

    def scores_and_variances(self, vectors: Floats) -> tuple[Floats, Floats]:
        """The mean and the variance across trees, for each configuration."""
        scores, variances = np.empty((2, len(vectors)))
        for start in range(0, len(vectors), PREDICTED_AT_ONCE):
            part = slice(start, start + PREDICTED_AT_ONCE)
            trees = self._averaged.predict(_inputs(self.space, vectors[part]).rows)
            scores[part] = trees.mean(axis=0)
            trees -= scores[part]
            variances[part] = np.einsum("tc,tc->c", trees, trees) / len(trees)
        return scores + self.levels[self.instances].mean(), variances

    def typical_costs(self, scores: Floats) -> Floats:
        """Scores in the user's units: the geometric mean of times, or the mean quality."""
        if self.objective == "runtime":
            return np.exp(scores)
        levels = self.levels[self.instances]
        typical = self.scale.units[self.instances] * np.exp(levels - levels.mean())
        return np.asarray(self.scale.origins[self.instances].mean() + typical.mean() * np.exp(scores))

    def responses(self, vectors: Floats, configurations: Integers, instances: Integers) -> Floats:
        """Each tree's response for each pair of a row of `vectors` and an instance. `scale` gives its cost."""
        codes = self.forest.binning.encode(_inputs(self.space, vectors).rows)
        return (
            self.forest.predict(codes, np.column_stack([configurations, instances])) + self.levels[instances]
        )


def _inputs(space: Space, vectors: Floats) -> Inputs:
    return with_declared_order(configuration_inputs(space, vectors))


def _views(guesses: Floats, levels: Floats) -> Floats:
    """What the trees split on, in turn. Each view ranks best on some solvers, and together they do on most.

    The response itself; its rank, on which one drastic parameter cannot hide the others; and the response with
    its instance's level, which first sorts the easy instances from the hard.
    """
    together = np.zeros(len(levels), np.int64)
    views: list[Callable[[Floats], Floats]] = [
        lambda row: row,
        lambda row: ranks_within(row, together),
        lambda row: row + levels,
    ]
    turns = range(np.lcm(len(guesses), len(views)))
    return np.array([views[turn % len(views)](guesses[turn % len(guesses)]) for turn in turns])


def _with_unseen(levels: Floats, seen: Flags, components: Floats) -> Floats:
    """An instance without runs gets the level that its features suggest."""
    if seen.all() or not components.shape[1]:
        return levels
    known, mean = components[seen], levels[seen].mean()
    damping = np.eye(known.shape[1]) * (1 + known.var(axis=0))
    slopes = np.linalg.solve(known.T @ known + damping, known.T @ (levels[seen] - mean))
    guesses = np.clip(mean + (components @ slopes).round(6), levels[seen].min(), levels[seen].max())
    return np.where(seen, levels, guesses)
