"""The (instance, seed) pairs that configurations are run on."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from tunery_proto.files import Instance

# Seeds never run out by themselves; these limits are what lets a small space be exhausted.
SEEDS_PER_INSTANCE = 10
FEWEST_PAIRS = 200
# Solvers refuse 0, and CaDiCaL anything above 2e9.
SEED_RANGE = (1, 2_000_000_000)


class Pair(NamedTuple):
    instance: int
    seed: int


class Pairs:
    """Shuffled passes over the instances, each pass with fresh seeds. The same job always has the same pairs."""

    def __init__(self, instances: Sequence[Instance], seed: int, deterministic: bool) -> None:
        self._instances = instances
        self._rng = np.random.default_rng([seed, 1])
        self._seeds: list[list[int]] = []
        self._orders: list[list[int]] = []
        one_pass = deterministic or any(instance.seed is not None for instance in instances)
        self.instances = len(instances)
        self.passes = 1 if one_pass else max(SEEDS_PER_INSTANCE, -(-FEWEST_PAIRS // self.instances))

    def __len__(self) -> int:
        return self.passes * self.instances

    def __getitem__(self, index: int) -> Pair:
        repetition, position = divmod(index, self.instances)
        self._draw_passes(repetition)
        return self.on(self._orders[repetition][position], repetition)

    def __iter__(self) -> Iterator[Pair]:
        return (self[index] for index in range(len(self)))

    def on(self, instance: int, repetition: int = 0) -> Pair:
        """That instance with its seed of one pass; `repetition` is below `passes`."""
        self._draw_passes(repetition)
        prescribed = self._instances[instance].seed
        return Pair(instance, self._seeds[repetition][instance] if prescribed is None else prescribed)

    def afresh(self, instance: int, random: Random) -> Pair:
        """With a seed of no pass, if the job may choose seeds."""
        return Pair(instance, random.randrange(*SEED_RANGE)) if self.passes > 1 else self.on(instance)

    def _draw_passes(self, repetition: int) -> None:
        if not 0 <= repetition < self.passes:
            raise IndexError(f"this job has {len(self)} pairs")
        while len(self._orders) <= repetition:
            self._orders.append(self._rng.permutation(self.instances).tolist())
            self._seeds.append(self._rng.integers(*SEED_RANGE, self.instances).tolist())
