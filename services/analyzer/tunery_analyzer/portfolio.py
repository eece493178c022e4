"""What each configurator adds to an oracle that picks the best of them for every scenario."""

import numpy as np

from tunery_core.arrays import Floats


def normalised_scores(costs: Floats, default: Floats, best: Floats) -> Floats:
    """The share of the best known improvement, by scenario (rows); NaN where there is none to share."""
    room = (default - best)[:, None]
    shares = np.full(costs.shape, np.nan)
    np.divide(default[:, None] - costs, room, out=shares, where=room > 0)
    return shares


def portfolio_scores(costs: Floats, default: Floats) -> Floats:
    """Normalised scores in which a loss, a missing result and a scenario that nobody improves are 0."""
    best = np.fmin.reduce(costs, axis=1)
    return np.nan_to_num(normalised_scores(costs, default, best)).clip(min=0)


def shapley_values(scores: Floats) -> Floats:
    """Exact values of the game whose worth is the sum over rows of the members' highest score (all >= 0).

    Sort a row. Each step up from one score to the next is earned by any one of those who reach it, so they
    share it equally.
    """
    order = np.argsort(scores, axis=1)
    steps = np.diff(np.take_along_axis(scores, order, axis=1), axis=1, prepend=0)
    earned = np.cumsum(steps / np.arange(scores.shape[1], 0, -1), axis=1)
    return np.bincount(order.ravel(), earned.ravel(), scores.shape[1]).astype(float)


def marginal_contributions(scores: Floats) -> Floats:
    """What the full portfolio loses without each member."""
    ordered = np.sort(np.pad(scores, ((0, 0), (1, 0))), axis=1)
    lead = ordered[:, -1] - ordered[:, -2]
    return np.bincount(scores.argmax(axis=1), lead, scores.shape[1]).astype(float)
