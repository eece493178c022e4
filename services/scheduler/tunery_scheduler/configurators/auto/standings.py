"""The model's belief about each rival, corrected by its paired runs beside the favourite."""

import math

import numpy as np

from tunery_core.arrays import Floats
from tunery_core.comparison import paired_gains
from tunery_scheduler.configurators.auto.belief import Belief, Standing
from tunery_scheduler.search.history import Configuration, Run
from tunery_scheduler.search.tuning import Tuning

LEAST_DOUBT = 0.12
CONFLICT = 2
"""In squared standard errors."""
WEIGHT_POWER = 0.7
"""At 1, long runs count as they do in the mean time; below it, a race is less at the mercy of one of them."""
SHORTEST_SECONDS = 1e-4


class Standings:
    def __init__(self, tuning: Tuning, belief: Belief) -> None:
        self._tuning = tuning
        self._belief = belief
        self._priors = {
            rival: Standing(
                belief.sober_gain(rival) if rival is tuning.default else gap,
                math.hypot(error, 0.2 * gap, LEAST_DOUBT),
                trend,
            )
            for rival, (gap, error, trend) in belief.rivals.items()
        }
        self._costs: dict[Configuration, list[tuple[float, float]]] = {rival: [] for rival in belief.rivals}

    def add(self, rival: Run, favourite: Run) -> None:
        """A pair on which neither has a result says nothing, least of all that they are equal."""
        if not all(run.capped or math.isinf(run.cost) for run in (rival, favourite)):
            self._costs[rival.configuration].append((self._cost(rival), self._cost(favourite)))

    def now(self) -> dict[Configuration, Standing]:
        costs = {rival: np.array(pairs).T for rival, pairs in self._costs.items() if pairs}
        evidence = self._of_times(costs) if self._tuning.runtime else self._of_qualities(costs)
        corrected = {rival: self._corrected(self._priors[rival], *each) for rival, each in evidence.items()}
        return {self._belief.favourite: Standing()} | self._priors | corrected

    def _cost(self, run: Run) -> float:
        """A capped run is known only to be slower than its cap, so it is held to be much slower."""
        return min(2 * run.cost, self._tuning.failure_cost) if run.capped else run.cost

    def _unseen_share(self, pairs: int) -> float:
        """Once every pair has been run, nothing about the training set is left to guess."""
        return max(1 - pairs / len(self._tuning.pairs), 1e-12)

    def _of_times(self, costs: dict[Configuration, Floats]) -> dict[Configuration, tuple[Floats, Floats]]:
        """Each pair's gap and its weight."""
        evidence = {}
        for rival, seconds in costs.items():
            theirs, ours = logs = np.log(seconds + SHORTEST_SECONDS)
            # A short race meets few hard instances, so the model says what its gaps would be on those.
            below_pivot = np.clip(self._belief.pivot - logs.min(axis=0), -1, 3)
            shift = self._unseen_share(len(ours)) * self._priors[rival].trend * below_pivot
            evidence[rival] = theirs - ours + shift, np.exp(WEIGHT_POWER * logs.mean(axis=0))
        return evidence

    def _of_qualities(self, costs: dict[Configuration, Floats]) -> dict[Configuration, tuple[Floats, Floats]]:
        """The model's scale is not the qualities', so all gaps are brought to the size that it expects."""
        gaps = {rival: paired_gains(theirs, ours) for rival, (theirs, ours) in costs.items()}
        seen = math.hypot(*(math.hypot(*each) / math.sqrt(len(each)) for each in gaps.values())) or 1
        noise = math.sqrt(2) * self._belief.noise
        expected = math.hypot(*(math.hypot(*self._priors[rival][:2], noise) for rival in gaps))
        return {rival: (each / seen * expected, np.ones(len(each))) for rival, each in gaps.items()}

    def _corrected(self, prior: Standing, gaps: Floats, weights: Floats) -> Standing:
        weights = weights / weights.sum()
        mean, count = float(weights @ gaps), 1 / float(weights @ weights)
        squares = 6 * self._belief.noise**2 + count * float(weights @ (gaps - mean) ** 2)
        variance = squares / (2 + count) / count * self._unseen_share(len(gaps))
        # Where the favourite does much worse than believed, it is the model that has overlooked something.
        shortfall = max(0, prior.gap - mean)
        doubt = prior.error**2 + max(0, shortfall**2 - CONFLICT * (prior.error**2 + variance))
        precision = 1 / doubt + 1 / variance
        return Standing((prior.gap / doubt + mean / variance) / precision, precision**-0.5)
