"""Where new configurations come from: at random, spread out, or next to a known one."""

from collections.abc import Iterator

import numpy as np

from tunery_core.space import Matrix
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.tuning import Tuning

BATCH = 128


def random_configurations(tuning: Tuning) -> Iterator[Configuration]:
    while True:
        for vector in tuning.space.sample(tuning.rng, BATCH):
            yield tuning.configuration(vector)


def spread_out(tuning: Tuning, count: int) -> list[Configuration]:
    """A Latin hypercube: each parameter's range is covered evenly. Random points replace forbidden ones."""
    space, rng = tuning.space, tuning.rng
    if count < 1:
        return []
    cells = rng.permuted(np.tile(np.arange(count)[:, None], len(space.names)), axis=0)
    unit = (cells + rng.random(cells.shape)) / count
    vectors = space.rules.applied(space.scales.from_unit(unit), unit)
    forbidden = ~space.allowed(vectors)
    vectors[forbidden] = space.sample(rng, int(forbidden.sum()))
    return [tuning.configuration(vector) for vector in vectors]


def truncated_normal(rng: np.random.Generator, centres: Matrix, sigmas: Matrix | float) -> Matrix:
    """One draw within [0, 1] around each centre. A sigma is at most about 1, so few draws are repeated."""
    sigmas = np.broadcast_to(sigmas, centres.shape)
    draws, outside = centres.copy(), np.ones(centres.shape, dtype=bool)
    while count := int(outside.sum()):
        draws[outside] = np.clip(centres[outside], 0, 1) + sigmas[outside] * rng.standard_normal(count)
        outside = (draws < 0) | (draws > 1)
    return draws


def exchanges(tuning: Tuning, origin: Configuration) -> Iterator[Configuration]:
    """In random order, the allowed configurations of a discrete space that change one active parameter."""
    space, vector = tuning.space, origin.vector
    others = np.where(np.isnan(vector), 0, space.levels - 1).astype(int)
    ends = others.cumsum()
    complete = np.where(np.isnan(vector), space.full_default, vector)
    for move in tuning.rng.permutation(int(others.sum())).tolist():
        index = int(ends.searchsorted(move, side="right"))
        changed = complete.copy()
        changed[index] = (vector[index] + ends[index] - move) % space.levels[index]
        changed = space.rules.applied(changed[None])[0]
        if space.allowed(changed):
            yield tuning.configuration(changed)
