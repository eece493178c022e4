"""Configurations worth a run: the favourite, with as many hopeful changes as one run can tell something about."""

import numpy as np

from tunery_core.arrays import Floats
from tunery_surrogate.effects.moves import SPREAD_OUT, Moves

OPTIMISM = 0.8
"""The share of a draw's distance from the posterior mean that is believed."""
WILD_CHANGES = 0.3
"""Per proposal, on average: the model may be wrong about what it has ruled out."""
BOLDNESS_OF_THE_MODEL = 5
"""Boldness beyond this goes into wild changes, as the model has run out of doubts."""
RISK_SPREAD = 1.2


def proposals(
    moves: Moves, favourite: Floats, count: int, boldness: float, rng: np.random.Generator
) -> Floats:
    space, posterior, parameters = moves.space, moves.posterior, moves.parameters
    here, shape = moves.completed(favourite), (count, len(favourite))
    differences = moves.effects - moves.effects_of(here)[:, None, :]
    differences += moves.joint_effects(favourite, posterior.pair_effects)
    mean = differences.mean(axis=0)
    hoped = mean + OPTIMISM * (differences - mean)
    hoped[:, moves.values == here] = np.inf
    # Each parameter follows a draw of its own, which makes far more combinations than there are draws.
    draw = rng.integers(len(hoped), size=shape)
    choice, gain = hoped.argmin(axis=1)[draw, parameters], -hoped.min(axis=1)[draw, parameters]

    sway = (np.abs(mean).max(axis=0) + 0.1) * (space.levels > 1) * ~np.isnan(favourite)
    wildness = WILD_CHANGES * max(1, boldness / BOLDNESS_OF_THE_MODEL) * rng.exponential(size=(count, 1))
    is_wild = rng.random(shape) * sway.sum() < wildness * sway
    choice = np.where(is_wild, rng.integers(1, SPREAD_OUT + 1, size=shape), choice)
    gain = np.where(np.isnan(favourite), -np.inf, np.where(is_wild, np.inf, gain))

    risks = (differences.var(axis=0) + np.maximum(mean, 0) ** 2 + 0.002)[choice, parameters]
    allowance = boldness * (posterior.noise**2 + 0.1) * rng.lognormal(0, RISK_SPREAD, (count, 1))
    order = np.argsort(-gain, axis=1, kind="stable")
    risks = np.take_along_axis(risks, order, axis=1)
    is_taken = np.zeros(shape, bool)
    np.put_along_axis(is_taken, order, risks.cumsum(axis=1) - risks <= allowance, axis=1)
    # Only changes that are hoped to gain, or else the least bad one.
    is_taken &= gain >= np.minimum(0, gain.max(axis=1, keepdims=True))

    chosen = moves.values[choice, parameters]
    # Parameters that a change switches on start from their defaults or from their own draws.
    fill = np.where(rng.random(shape) < rng.random((count, 1)), chosen, space.full_default)
    vectors = space.settle(np.where(is_taken, chosen, favourite), fill)
    return vectors[space.allowed(vectors)]
