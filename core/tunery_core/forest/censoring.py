"""Learning from runs that were stopped early, whose responses are only lower bounds."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tunery_core.arrays import Flags, Floats
from tunery_core.forest.ensemble import Forest, ForestSettings, TrainingSet

ROUNDS = 2
GUESSING_TREES = 16


def grow_with_bounds(
    training: TrainingSet,
    responses: Floats,
    bounded: Flags,
    ceiling: Floats | float,
    settings: ForestSettings,
    seed: int,
    *,
    leaf_values: Callable[[Floats], Floats] | None = None,
    threads: int = 1,
) -> Forest:
    """Guess the bounded rows from a forest of the others, refit, and guess again.

    Each tree gets another quantile of the prediction above the bound, which keeps the forest's uncertainty.
    """
    if bounded.all() or not bounded.any():
        return Forest.grow(training, responses, settings, seed, leaf_values=leaf_values, threads=threads)
    small = replace(settings, trees=min(settings.trees, GUESSING_TREES))
    forest = Forest.grow(training.only(np.flatnonzero(~bounded)), responses[~bounded], small, seed)
    for remaining in reversed(range(ROUNDS)):
        predicted = forest.predict(training.codes[0], training.pairs[bounded])
        guesses = np.tile(responses, (small.trees, 1))
        guessed = _quantiles_above(predicted, responses[bounded], small.trees)
        guesses[:, bounded] = np.maximum(
            np.minimum(guessed, np.broadcast_to(ceiling, len(responses))[bounded]), responses[bounded]
        )
        if remaining:
            forest = Forest.grow(training, guesses, small, seed)
    return Forest.grow(training, guesses, settings, seed, leaf_values=leaf_values, threads=threads)


def _quantiles_above(predicted: Floats, bounds: Floats, count: int) -> Floats:
    """Quantiles of each column's normal distribution, truncated at its bound; each starts at another one."""
    from scipy.special import log_ndtr, ndtri_exp

    mean, deviation = predicted.mean(axis=0), np.maximum(predicted.std(axis=0), 1e-7)
    turns = (np.arange(count)[:, None] + np.arange(len(bounds))) % count
    above = np.log((np.arange(count) + 1) / (count + 1))[turns] + log_ndtr((mean - bounds) / deviation)
    return np.asarray(mean - deviation * ndtri_exp(above))
