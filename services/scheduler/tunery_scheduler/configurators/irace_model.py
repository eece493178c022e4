"""The distributions from which irace draws the children of an elite."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from pydantic import JsonValue

from tunery_core.arrays import Flags, Floats, Integers
from tunery_core.space import Matrix, Space, Vector
from tunery_scheduler.configurators.shared.sampling import truncated_normal

REDRAWS = 100


@dataclass(frozen=True, eq=False)
class SamplingModel:
    """Numbers and ordinals are normal on the unit scale; each category has a probability."""

    space: Space
    centres: Vector
    """NaN where the parameter was active in no ancestor: it is drawn uniformly."""
    sigmas: Vector
    probabilities: Mapping[int, Floats]

    @classmethod
    def uniform(cls, space: Space) -> Self:
        sizes = {index: int(space.levels[index]) for index in np.flatnonzero(space.categorical).tolist()}
        probabilities = {index: np.full(size, 1 / size) for index, size in sizes.items()}
        return cls(space, np.full(len(space.names), np.nan), _first_sigmas(space), probabilities)

    def narrowed(self, elite: Vector, children: int, weight: float, elitist: bool) -> Self:
        """Drawn towards the elite's active values; `weight` is the share of the iterations that are over."""
        active, root = ~np.isnan(elite), 1 / dimensions(self.space)
        probabilities = dict(self.probabilities)
        for index, old in self.probabilities.items():
            if active[index]:
                new = old * (1 - weight)
                new[int(elite[index])] += weight
                new = np.minimum(new, 0.2**root) if elitist else new
                probabilities[index] = new / new.sum()
        return replace(
            self,
            centres=np.where(active & ~self.space.categorical, self.space.to_unit(elite), self.centres),
            sigmas=np.where(active, self.sigmas / children**root, self.sigmas),
            probabilities=probabilities,
        )

    def widened(self, children: int) -> Self:
        """The soft restart."""
        growth = children ** (1 / dimensions(self.space))
        flatter = {index: 0.9 * old + 0.1 * old.max() for index, old in self.probabilities.items()}
        return replace(
            self,
            sigmas=np.minimum(self.sigmas * growth**2, _first_sigmas(self.space) / growth),
            probabilities={index: new / new.sum() for index, new in flatter.items()},
        )

    def sample(self, rng: np.random.Generator, count: int) -> Matrix:
        """Allowed configurations. Those that stay forbidden after many redraws are replaced by random ones."""
        vectors, missing = np.empty((count, len(self.centres))), np.arange(count)
        for _ in range(REDRAWS):
            if not missing.size:
                return vectors
            vectors[missing] = self._draw(rng, len(missing))
            missing = missing[~self.space.allowed(vectors[missing])]
        vectors[missing] = self.space.sample(rng, len(missing))
        return vectors

    def _draw(self, rng: np.random.Generator, count: int) -> Matrix:
        unit, centred = rng.random((count, len(self.centres))), ~np.isnan(self.centres)
        centres = np.tile(self.centres[centred], (count, 1))
        unit[:, centred] = truncated_normal(rng, centres, self.sigmas[centred])
        for index, probabilities in self.probabilities.items():
            unit[:, index] = probabilities.cumsum()[:-1].searchsorted(unit[:, index], side="right")
        return self.space.settle(self.space.from_unit(unit))

    def to_json(self) -> dict[str, JsonValue]:
        """By parameter: `probabilities`, or `centre` (null for uniform) and `sigma`."""
        model: dict[str, JsonValue] = {}
        for index, name in enumerate(self.space.names):
            if index in self.probabilities:
                model[name] = {"probabilities": self.probabilities[index].tolist()}
            else:
                centre = None if np.isnan(self.centres[index]) else float(self.centres[index])
                model[name] = {"centre": centre, "sigma": float(self.sigmas[index])}
        return model

    @classmethod
    def from_json(cls, space: Space, model: Mapping[str, Any]) -> Self:
        parts = [model[name] for name in space.names]
        return cls(
            space,
            np.array([part.get("centre") for part in parts], dtype=float),
            np.array([part.get("sigma", 0) for part in parts], dtype=float),
            {
                index: np.array(part["probabilities"])
                for index, part in enumerate(parts)
                if "sigma" not in part
            },
        )


def dimensions(space: Space) -> int:
    return max(1, len(space.free))


def _first_sigmas(space: Space) -> Vector:
    """Half the range. The unit scale of a whole number is one cell wider than its range."""
    return np.asarray((1 - 1 / space.levels) / 2)


def children_of(
    models: Sequence[SamplingModel], rng: np.random.Generator, count: int
) -> tuple[Matrix, Integers]:
    """The children, and the number of each one's model. A parent's chance falls linearly with its rank."""
    weights = np.arange(len(models), 0, -1)
    parents = rng.choice(len(models), count, p=weights / weights.sum())
    vectors = np.empty((count, len(models[0].centres)))
    for number, model in enumerate(models):
        vectors[parents == number] = model.sample(rng, int((parents == number).sum()))
    return vectors, parents


def near_duplicates(space: Space, vectors: Matrix, threshold: float) -> Flags:
    """The rows that another row equals, but for numbers that differ by at most `threshold` of their range."""
    tolerances = np.where(space.numeric, threshold * (space.scales.upper - space.scales.lower), 0)
    first, second = np.triu_indices(len(vectors), 1)
    for index in np.argsort(-space.levels, kind="stable"):
        one, other = vectors[first, index], vectors[second, index]
        alike = (np.abs(one - other) <= tolerances[index]) | (np.isnan(one) & np.isnan(other))
        first, second = first[alike], second[alike]
        if not first.size:
            break
    return np.isin(np.arange(len(vectors)), [first, second])
