"""What all simulated solvers share: noisy runs, and their exact expected cost."""

import math
import struct
from abc import ABC, abstractmethod
from collections.abc import Sequence
from hashlib import blake2b
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from tunery_core.arrays import Floats

# An unlucky run's log cost is shifted and spread by this much more.
UNLUCKY_SHIFT = 2.0
UNLUCKY_SPREAD = 1.0
TIMING_JITTER = 0.01
CRASH_TIME_SHARE = 0.1

_STANDARD_NORMAL = NormalDist()


class SimulatedRun(NamedTuple):
    seconds: float
    """Without any cap or cutoff."""
    crashed: bool
    quality: float | None


class Outlook(NamedTuple):
    """How one configuration fares on one instance: a log-normal cost, now and then unlucky or crashing."""

    log_median: float
    spread: float
    unlucky_chance: float = 0
    crash_chance: float = 0
    quality_floor: float | None = None
    """Set under the quality objective, where the log-normal is the quality's distance from this."""
    quality_seconds: float = 0


class SolverModel(ABC):
    """A stand-in for a solver. Configurations are rows of the space that it was loaded with."""

    maximize = False
    """Whether runs report the negative of the quality that the outlook describes."""

    @abstractmethod
    def outlook(self, vector: Floats, instance: str) -> Outlook: ...

    def search_path(self, vector: Floats) -> Floats:
        """The values that steer the solver: with these, the instance and the seed equal, so is its luck."""
        return vector

    def run(self, vector: Floats, instance: str, seed: int) -> SimulatedRun:
        """One run; the same arguments give the same result."""
        outlook = self.outlook(vector, instance)
        noise, luck, fate = _uniform_draws(self.search_path(vector), instance, seed)
        shift, spread = _unlucky(outlook) if luck < outlook.unlucky_chance else (0.0, outlook.spread)
        cost = math.exp(outlook.log_median + shift + spread * _STANDARD_NORMAL.inv_cdf(noise))

        seconds = cost if outlook.quality_floor is None else outlook.quality_seconds
        seconds *= math.exp(
            TIMING_JITTER * _STANDARD_NORMAL.inv_cdf(_uniform_draws(vector, instance, ~seed)[0])
        )
        if fate < outlook.crash_chance:
            return SimulatedRun(CRASH_TIME_SHARE * seconds, True, None)
        if outlook.quality_floor is None:
            return SimulatedRun(seconds, False, None)
        quality = outlook.quality_floor + cost
        return SimulatedRun(seconds, False, -quality if self.maximize else quality)

    def expected_cost(
        self, vector: Floats, instances: Sequence[str], cutoff: float | None, penalty: float = 10
    ) -> float:
        """The mean over `instances` and all seeds of the penalised time, or of the quality.

        Lower is better, so a quality that is maximised comes negated. It is infinite where a run can crash
        and no cutoff puts a price on that.
        """
        costs = [_expected_cost(self.outlook(vector, instance), cutoff, penalty) for instance in instances]
        return math.fsum(costs) / len(costs)


def _uniform_draws(vector: Floats, instance: str, seed: int) -> list[float]:
    # fmin and + 0.0 give every NaN, and both zeros, one byte pattern.
    key = (np.fmin(vector, np.inf) + 0.0).tobytes() + f"{instance}/{seed}".encode()
    return [(word + 0.5) / 2**32 for word in struct.unpack("<3I", blake2b(key, digest_size=12).digest())]


def _unlucky(outlook: Outlook) -> tuple[float, float]:
    return UNLUCKY_SHIFT, math.hypot(outlook.spread, UNLUCKY_SPREAD)


def _expected_cost(outlook: Outlook, cutoff: float | None, penalty: float) -> float:
    timed = outlook.quality_floor is None
    limit = cutoff if timed else None
    shift, unlucky_spread = _unlucky(outlook)
    jitter = TIMING_JITTER if timed else 0.0
    usual = _penalised_mean(outlook.log_median, math.hypot(outlook.spread, jitter), limit, penalty)
    unlucky = _penalised_mean(outlook.log_median + shift, math.hypot(unlucky_spread, jitter), limit, penalty)
    cost = (outlook.quality_floor or 0.0) + usual + outlook.unlucky_chance * (unlucky - usual)
    if not outlook.crash_chance:
        return cost
    return cost + outlook.crash_chance * ((math.inf if limit is None else penalty * limit) - cost)


def _penalised_mean(log_median: float, spread: float, cutoff: float | None, penalty: float) -> float:
    """The mean of a log-normal whose values from `cutoff` on count as `penalty` cutoffs."""
    mean = math.exp(log_median + spread**2 / 2)
    if cutoff is None:
        return mean
    margin = (math.log(cutoff) - log_median) / spread
    return mean * _STANDARD_NORMAL.cdf(margin - spread) + penalty * cutoff * _STANDARD_NORMAL.cdf(-margin)
