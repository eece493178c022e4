"""Learning from runs that were stopped early, whose responses are only lower bounds."""

from dataclasses import replace

import numpy as np
lazy from scipy.special import log_ndtr, ndtri_exp

from tunery_core.arrays import Flags, Floats
from tunery_core.forest.ensemble import Forest, ForestSettings, TrainingSet

ROUNDS = 2
GUESSING_TREES = 15


def impute(
    training: TrainingSet,
    responses: Floats,
    bounded: Flags,
    ceiling: Floats | float,
    settings: ForestSettings,
    seed: int,
) -> Floats:
    """Guess the bounded responses from a forest of the others, refit, and guess again.

    Each row of the result has another quantile of the prediction above the bound. Trees that take turns at
    them keep the forest's uncertainty.
    """
    if bounded.all() or not bounded.any():
        return responses[None]
    small = replace(settings, trees=min(settings.trees, GUESSING_TREES))
    bounds, ceilings = responses[bounded], np.broadcast_to(ceiling, len(responses))[bounded]
    known, guesses = training.only(np.flatnonzero(~bounded)), responses[~bounded]
    for _ in range(ROUNDS):
        predicted = Forest.grow(known, guesses, small, seed).predict(
            training.codes[0], training.pairs[bounded]
        )
        known, guesses = training, np.tile(responses, (small.trees, 1))
        guesses[:, bounded] = np.maximum(np.minimum(_quantiles_above(predicted, bounds), ceilings), bounds)
    return guesses


def _quantiles_above(predicted: Floats, bounds: Floats) -> Floats:
    """Quantiles of each column's normal distribution, truncated at its bound; each starts at another one."""
    mean, deviation = predicted.mean(axis=0), np.maximum(predicted.std(axis=0), 1e-7)
    count = len(predicted)
    turns = (np.arange(count)[:, None] + np.arange(len(bounds))) % count
    above = np.log((np.arange(count) + 1) / (count + 1))[turns] + log_ndtr((mean - bounds) / deviation)
    return np.asarray(mean - deviation * ndtri_exp(above))
