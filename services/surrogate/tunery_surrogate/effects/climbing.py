"""The configuration that the model cautiously holds to be best."""

import numpy as np

from tunery_core.arrays import Floats
from tunery_surrogate.effects.moves import Moves
from tunery_surrogate.effects.posterior import Posterior

TOLL = 0.006
"""What each change must gain at least, so that one that does nothing goes back to the default."""
SINGLE_MOVES = np.arange(6)[:, None]
SET_SIZES = np.array([2, 3, 4, 6, 8, 12, 20, 40, 1000])[:, None]
LEAST_PROGRESS = 0.002


def climbed(
    posterior: Posterior,
    starts: Floats,
    least_tolls: Floats,
    caution: float,
    steps: int,
    rng: np.random.Generator,
) -> Floats:
    """Each change from the default must also pay its least toll, and `caution` times its own uncertainty."""
    axes = posterior.axes
    contrasts = posterior.kernel.contrasts(starts, axes.space.default)
    costs = posterior.gaps(contrasts) + caution / 2 * posterior.errors(contrasts)
    current: Floats = starts[(costs + axes.changed(starts) @ (TOLL + least_tolls)).argmin()]
    for _ in range(steps):
        candidates, tolls = _candidates(posterior, current, least_tolls, caution, rng)
        costs = posterior.costs(posterior.kernel.likeness(axes.points(candidates)))
        costs += axes.changed(candidates) @ tolls
        if costs.min() > costs[0] - LEAST_PROGRESS:
            break
        current = candidates[costs.argmin()]
    return current


def _candidates(
    posterior: Posterior, current: Floats, least_tolls: Floats, caution: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """`current`, its best single moves and growing sets of them; and the toll for each parameter's change."""
    space, parameters = posterior.axes.space, np.arange(len(current))
    moves, is_changed = Moves(posterior, current, rng), posterior.axes.changed(current)
    tolls = TOLL + least_tolls + caution * moves.errors
    costs = moves.costs + tolls * ((moves.values != space.full_default).astype(int) - is_changed)
    rows, gains = costs.argmin(axis=0), -costs.min(axis=0)
    ranks = np.argsort(np.argsort(-gains, kind="stable"))
    sets = np.vstack([ranks == SINGLE_MOVES, ranks < SET_SIZES]) & (gains > 0)
    moved = space.settle(np.where(sets, moves.values[rows, parameters], current))
    return np.vstack([current, moved[space.allowed(moved)]]), tolls[np.where(is_changed, 0, rows), parameters]
