"""GGA's genomes, which hold a value for every parameter, active or not: crossover and mutation."""

import math
from random import Random

import numpy as np

from tunery_core.space import Matrix, Space, Vector
from tunery_scheduler.configurators.shared.sampling import truncated_normal

REPAIR_PASSES = 20


def completed(space: Space, rng: np.random.Generator, vectors: Matrix) -> Matrix:
    """Genomes of these configurations, with random values for the inactive parameters."""
    return np.where(np.isnan(vectors), space.scales.from_unit(rng.random(vectors.shape)), vectors)


def crossover(space: Space, random: Random, first: Vector, second: Vector, switch: float) -> Vector:
    """Down the tree of conditions, a gene tends to come from the same genome as the gene above it.

    A parameter with several parents hangs under the first that its condition names.
    """
    from_first: dict[int, bool | None] = {}
    for index in space.order:
        above = from_first[space.parents[index][0]] if space.parents[index] else None
        if above is not None:
            from_first[index] = above != (random.random() < switch)
        else:
            from_first[index] = None if first[index] == second[index] else random.random() < 0.5
    return np.where([bool(from_first[index]) for index in range(len(first))], first, second)


def mutated(
    space: Space, rng: np.random.Generator, genome: Vector, rate: float, variance: float
) -> Vector | None:
    """A forbidden genome is mutated further. None if that does not help."""
    for _ in range(1 + REPAIR_PASSES):
        stepped = truncated_normal(rng, space.scales.to_unit(genome), math.sqrt(variance))
        redrawn = space.scales.from_unit(np.where(space.categorical, rng.random(len(genome)), stepped))
        genome = np.where(rng.random(len(genome)) < rate, redrawn, genome)
        if space.allowed(space.settle(genome)):
            return genome
    return None
