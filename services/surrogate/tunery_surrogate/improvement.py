"""SMAC's models, and the improvement over the incumbent that they expect."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import erfcx, log_ndtr, ndtr

from tunery_core.arrays import Floats
from tunery_core.forest.censoring import impute
from tunery_core.forest.ensemble import AveragedForest, Forest, ForestSettings, TrainingSet
from tunery_core.forest.inputs import configuration_inputs, numeric_inputs, principal_components
from tunery_core.forest.responses import CostScale, instance_levels
from tunery_core.run_table import Runs
from tunery_proto.surrogate import Challengers
from tunery_surrogate.evidence import Evidence

Improvement = Callable[[Floats], Floats]
"""The logarithm of each configuration's expected improvement."""

SETTINGS = {
    "smac2": ForestSettings(column_share=5 / 6, min_split=10, refined=None),
    "smac3": ForestSettings(column_share=5 / 6, min_split=3, min_leaf=3, max_depth=20, refined=None),
}
COMPONENTS = {"smac2": 7, "smac3": 4}
SHORTEST_SECONDS = 0.005
LEAST_VARIANCE = 1e-14
HOPELESS = -1e300


def fit_improvement(question: Challengers, evidence: Evidence) -> Improvement | None:
    """None if there is nothing to learn from."""
    runs, space = evidence.runs, evidence.space
    runs = runs if runs.objective == "runtime" else runs.only(~runs.capped)
    if not len(runs):
        return None
    exponential = question.variant == "smac2" and runs.objective == "runtime"
    costs = _comparable_costs(runs)
    forest = _grow(question, evidence, runs, costs, exponential)

    def predict(vectors: Floats) -> tuple[Floats, Floats]:
        trees = forest.predict(space.to_unit(vectors))
        trees = np.log(trees) if exponential else trees
        variances = trees.var(axis=0, ddof=min(1, len(trees) - 1))
        return trees.mean(axis=0), np.sqrt(np.maximum(variances, LEAST_VARIANCE))

    own = (runs.configurations == question.incumbent) & ~runs.capped
    if question.variant == "smac2" and own.any():
        counts = np.bincount(runs.instances[own])
        best = np.mean(np.bincount(runs.instances[own], costs[own])[counts > 0] / counts[counts > 0])
        best = np.log(best) if exponential else best
    else:
        best = predict(runs.vectors)[0].min()
    formula = log_exponential_improvement if exponential else log_improvement
    return lambda vectors: np.fmax(formula(*predict(vectors), float(best)), HOPELESS)


def _comparable_costs(runs: Runs) -> Floats:
    scale = CostScale.learn(runs)
    responses = scale.responses(runs.costs, runs.instances)
    if runs.objective == "runtime":
        return np.maximum(np.exp(responses), SHORTEST_SECONDS)
    return responses - instance_levels(runs, responses, np.ones(len(runs)))[runs.instances]


def _grow(
    question: Challengers, evidence: Evidence, runs: Runs, costs: Floats, exponential: bool
) -> AveragedForest:
    problem, seed = evidence.problem, evidence.seed()
    settings = replace(SETTINGS[question.variant], trees=question.trees)
    timed = runs.objective == "runtime"
    responses = np.log(costs) if timed else costs
    seen = np.bincount(runs.instances, minlength=runs.instance_count) > 0
    features = principal_components(problem.features, seen, COMPONENTS[question.variant])
    if question.variant == "smac3" and timed and not features.size:
        # Hard instances would swamp unlogged times. The original asks for a feature that tells them apart.
        features = instance_levels(runs, responses, np.ones(len(runs)))[:, None]
    configurations = configuration_inputs(evidence.space, runs.vectors)
    pairs = np.column_stack([runs.configurations, runs.instances])
    training = TrainingSet.of(configurations, numeric_inputs(features), pairs, responses)
    if not timed:
        return Forest.grow(training, responses, settings, seed).averaged()
    ceiling = np.log(problem.penalty * (problem.cutoff or costs.max()))
    logs = impute(training, responses, runs.capped, ceiling, settings, seed)
    # Leaves that averaged logarithms would aim at the geometric mean, and so hide timeouts.
    times = np.exp(logs)
    return Forest.grow(training, logs if exponential else times, settings, seed, leaf_values=times).averaged()


def log_improvement(mean: Floats, deviation: Floats, best: float) -> Floats:
    """For a normal cost. Far in the tail the improvement itself would round to 0."""
    lead = (best - mean) / deviation
    near, far = np.maximum(lead, -1), np.clip(-lead, 1, 1e6)
    plain = np.log(near * ndtr(near) + np.exp(-(near**2) / 2) / np.sqrt(2 * np.pi))
    tail = np.log1p(-far * np.sqrt(np.pi / 2) * erfcx(far / np.sqrt(2))) - (lead**2 + np.log(2 * np.pi)) / 2
    return np.asarray(np.log(deviation) + np.where(lead > -1, plain, tail))


def log_exponential_improvement(mean: Floats, deviation: Floats, best: float) -> Floats:
    """For a cost whose logarithm is normal; all three arguments are on that scale."""
    lead = (best - mean) / deviation
    gain, loss = best + log_ndtr(lead), mean + deviation**2 / 2 + log_ndtr(lead - deviation)
    return np.asarray(gain + np.log(-np.expm1(np.minimum(loss - gain, -1e-300))))
