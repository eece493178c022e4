"""Configurations worth a run: the favourite, with as many hopeful changes as one run can tell something about."""

import numpy as np

from tunery_core.arrays import Flags, Floats, Integers
from tunery_surrogate.effects.moves import SPREAD_OUT, Moves
from tunery_surrogate.effects.posterior import Posterior

DRAWS = 24
OPTIMISM = (0.5, 0.15)
"""The share of a draw's distance from the posterior mean that is believed: at first, and its growth with the
logarithm of the runs. A short job must use what it has found, and a long one must not settle."""
BOLDNESS = 4.0
"""A proposal's changes together may risk so many times the variance of a run, give or take RISK_SPREAD in logs."""
RISK_SPREAD = 1.2
WILD_CHANGES = 0.4
"""Per proposal, on average: the model may be wrong about what it has ruled out."""
TRIES = 3
DARING = 2.0
"""Of so many tries, the one is kept whose cost would be lowest if it fell short by so many standard errors."""
MOST_TRIED = 1500


def proposals(
    posterior: Posterior, moves: Moves, favourite: Floats, count: int, rng: np.random.Generator
) -> Floats:
    space, tries = posterior.axes.space, int(np.clip(MOST_TRIED // count, 1, TRIES))
    parameters = np.arange(len(favourite))
    # All tries for one proposal are equally bold and wild, or the tamest would always win.
    allowances = (
        BOLDNESS * (posterior.fit.noise**2 + 0.1) * rng.lognormal(0, RISK_SPREAD, count).repeat(tries)
    )
    wild_counts = rng.geometric(1 / (1 + WILD_CHANGES), count).repeat(tries) - 1
    optimism = OPTIMISM[0] + OPTIMISM[1] * np.log1p(len(posterior.fit.data.values) / 50)
    rows, is_taken = _hopeful(moves, optimism, allowances, rng)
    is_wild = _wild(moves, wild_counts, rng)
    anywhere = moves.values[rng.integers(1, SPREAD_OUT + 1, size=rows.shape), parameters]
    vectors = np.where(is_wild, anywhere, np.where(is_taken, moves.values[rows, parameters], favourite))
    # Parameters that a change switches on start from their defaults, or from anywhere.
    fill = np.where(rng.random(rows.shape) < rng.random((len(rows), 1)), anywhere, space.full_default)
    vectors = space.settle(vectors, fill)
    is_allowed = space.allowed(vectors)
    if tries == 1:
        return vectors[is_allowed]
    contrasts = posterior.kernel.contrasts(vectors, favourite)
    hopes = np.where(is_allowed, posterior.gaps(contrasts) - DARING * posterior.errors(contrasts), np.inf)
    kept = np.arange(count) * tries + hopes.reshape(count, tries).argmin(axis=1)
    return np.asarray(vectors[kept[is_allowed[kept]]])


def _hopeful(
    moves: Moves, optimism: float, allowances: Floats, rng: np.random.Generator
) -> tuple[Integers, Flags]:
    """For each proposal and parameter, the best row of `moves` in one draw, and whether the risk allows it."""
    parameters = np.arange(moves.values.shape[1])
    # A parameter's moves are taken to be half alike. Each follows a draw of its own, for more combinations.
    chances = rng.standard_normal((DRAWS, 1, len(parameters))) + rng.standard_normal(
        (DRAWS, *moves.values.shape)
    )
    hoped = moves.costs + optimism * moves.errors * chances / np.sqrt(2)
    draws = rng.integers(DRAWS, size=(len(allowances), len(parameters)))
    rows, gains = hoped.argmin(axis=1)[draws, parameters], -hoped.min(axis=1)[draws, parameters]

    order = np.argsort(-gains, axis=1, kind="stable")
    risks = (moves.errors**2 + np.clip(moves.costs, 0, 10) ** 2 + 0.002)[rows, parameters]
    risks = np.take_along_axis(risks, order, axis=1)
    is_taken = np.zeros(rows.shape, bool)
    np.put_along_axis(is_taken, order, risks.cumsum(axis=1) - risks <= allowances[:, None], axis=1)
    # Only changes that are hoped to gain, or else the least bad one.
    return rows, is_taken & np.isfinite(gains) & (gains >= np.minimum(0, gains.max(axis=1, keepdims=True)))


def _wild(moves: Moves, counts: Integers, rng: np.random.Generator) -> Flags:
    """So many parameters each, with a liking for those that matter."""
    is_move = np.isfinite(moves.costs)
    sways = np.abs(np.where(is_move, moves.costs, 0)).max(axis=0) + 0.1
    waits = np.where(is_move.any(axis=0), rng.exponential(size=(len(counts), len(sways))) / sways, np.inf)
    return np.asarray((np.argsort(np.argsort(waits, axis=1), axis=1) < counts[:, None]) & np.isfinite(waits))
