"""The standard protocol: run a configurator n times, and keep the run that is best on the training set."""

import numpy as np

from tunery_core.arrays import Floats


def rank_probabilities(runs: int, sample: int) -> Floats:
    """The chance that the i-th best of `runs` is the best of a sample drawn without replacement.

    This is n / (N - i) × C(N - i, n) / C(N, n), computed from the ratio of neighbouring terms.
    """
    better = np.arange(runs - 1)
    ratios = ((runs - better - sample) / (runs - better - 1)).clip(min=0)
    return np.cumprod(np.concatenate([[sample / runs], ratios]))


def selection_probabilities(train_costs: Floats, sample: int) -> Floats:
    """Each run's chance of being kept. Runs that tie share theirs. A sample of 1 is the exact bootstrap."""
    by_rank = rank_probabilities(len(train_costs), min(sample, len(train_costs)))
    _, level, sizes = np.unique(train_costs, return_inverse=True, return_counts=True)
    shared: Floats = np.add.reduceat(by_rank, np.cumsum(sizes) - sizes) / sizes
    return shared[level]


def weighted_median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    reached = np.cumsum(weights[order]) / weights.sum()
    low, high = values[order][np.searchsorted(reached, [0.5 - 1e-12, 0.5 + 1e-12])]
    return float((low + high) / 2)
