"""Where a proposal runs, for how long, and how bold the next ones may be."""

import math

import numpy as np

from tunery_proto.runs import RunStatus
from tunery_scheduler.configurators.auto.belief import Belief
from tunery_scheduler.configurators.auto.sightings import Sightings
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

POOL_GROWTH = 0.7
"""Instances in use, per square root of the runs. An instance's first run tells only how hard it is."""
CHEAPNESS = 0.5
"""Cheap instances are drawn in proportion to their time to the power of minus this."""
EVEN_SHARES = (0.3, 0.9)
"""The share of time, at the start and at the end, for runs that prefer no instance."""
CAP_DEVIATIONS = 1.1
CAP_FACTOR = 1.15
CAP_SLACK_SECONDS = 0.003
LOSING_SHARE = 0.4
"""Boldness is steered so that this share of the runs is capped or fails."""
FIRST_BOLDNESS = 4.0
BOLDNESS_RANGE = (0.1, 30.0)


class Pacing:
    def __init__(self, tuning: Tuning, prefer_cheap: bool) -> None:
        self._tuning = tuning
        self._prefer_cheap = prefer_cheap
        self.boldness = FIRST_BOLDNESS
        self._losing = LOSING_SHARE
        self._seen = 0
        self._sightings = Sightings()
        self._pool = dict.fromkeys(run.pair.instance for run in tuning.history.runs)
        self._next_instance = 0
        self._weighted: list[int] = []
        self._weights: list[float] = []

    def update(self, belief: Belief) -> None:
        tuning = self._tuning
        for run in tuning.history.runs[self._seen :] if tuning.runtime else ():
            self._sightings.add(run)
            lost = run.status is not RunStatus.SOLVED
            self._losing += 0.05 * (lost - self._losing)
            steered = self.boldness * math.exp(0.15 * (LOSING_SHARE - lost))
            self.boldness = min(max(steered, BOLDNESS_RANGE[0]), BOLDNESS_RANGE[1])
        self._seen = len(tuning.history.runs)
        if tuning.runtime:
            self._sightings.correct(belief)
        if belief.log_times:
            self._weighted = list(belief.log_times)
            self._weights = (
                self._chances(np.array([mean for mean, _ in belief.log_times.values()])).cumsum().tolist()
            )

    def pair(self, configuration: Configuration) -> Pair:
        tuning, pairs = self._tuning, self._tuning.pairs
        wanted = min(
            pairs.instances, 2 + POOL_GROWTH * math.sqrt(len(tuning.history.runs) + tuning.workers - 1)
        )
        while len(self._pool) < wanted:
            pair = pairs[self._next_instance]
            self._next_instance += 1
            if pair.instance not in self._pool:
                self._pool[pair.instance] = None
                return pair
        for _ in range(5):
            (instance,) = tuning.random.choices(
                self._weighted or list(self._pool), cum_weights=self._weights or None
            )
            pair = pairs.on(instance, tuning.random.randrange(pairs.passes))
            if pair not in configuration.results and not tuning.flights.is_asked(configuration, pair):
                return pair
        # The pool is used up for this configuration, which is a good reason to leave it.
        return pairs[tuning.random.randrange(len(pairs))]

    def cap(self, belief: Belief, configuration: Configuration, pair: Pair) -> float:
        """A little above the favourite's usual time: what a slower run could add is hardly worth its time."""
        if not self._tuning.runtime:
            return math.inf
        # When most runs lose, the favourite is slower than believed, and capped runs cannot show by how much.
        deviations = CAP_DEVIATIONS + 4 * max(0.0, self._losing - 0.55)
        deviations += (configuration is belief.favourite) + (not self._time_counts)
        return belief.seconds(pair.instance, deviations) * CAP_FACTOR + CAP_SLACK_SECONDS

    @property
    def _time_counts(self) -> bool:
        budget = self._tuning.ledger.budget
        return bool(budget.solver_time or budget.wall_time)

    def _chances(self, log_times: np.ndarray) -> np.ndarray:
        tuning = self._tuning
        if not tuning.runtime:
            return np.ones(len(log_times))
        even = (log_times < math.log(tuning.cutoff)) + 0.02
        if not (self._prefer_cheap and self._time_counts):
            return np.asarray(even)
        seconds = np.exp(np.minimum(log_times, math.log(tuning.cutoff)))
        cheap = even * seconds**-CHEAPNESS
        share = np.interp(tuning.ledger.progress, (0, 1), EVEN_SHARES)
        return np.asarray((1 - share) * cheap / (cheap @ seconds) + share * even / (even @ seconds))
