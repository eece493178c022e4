"""Where a proposal runs.

*Thrifty* runs go where they tell most per second. *Even* runs prefer no instance, in case the cheap ones mislead.
"""

import math
from collections import Counter

import numpy as np

from tunery_scheduler.configurators.auto.belief import Belief
from tunery_scheduler.configurators.auto.caps import CAP_SLACK_SECONDS, Caps
from tunery_scheduler.configurators.auto.traps import thinned, traps
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

POOL_GROWTH = 1.2
"""Instances in use, per square root of the runs. An instance's first run tells only how hard it is."""
LARGEST_POOL = 200
WORTH_POWER = 1.7
RUN_FEE = 5e-4
"""However short, a run takes one of the model's places, and so is charged this share of the budget on top."""
LEAST_FEE_SECONDS = 0.002
EVEN_SHARES = (0.25, 1.1)
"""The share of time for even runs, at the start and at the end."""
PROBE_FACTOR = 1.3
"""A new instance gets so many times a thrifty run's seconds to show that it is cheap."""
RUNS_BEFORE_DEFAULT = 6
DEFAULT_CAP_FACTOR = 1.5
TRAP_SHARE = 0.25
TRAP_CAP_FACTOR = 4
"""The favourite may owe its speed to being wrong, and honest settings must be able to finish."""
HOPELESS_SHARE = 0.1
"""An instance that the favourite cannot solve keeps this share of its turns."""


def seconds_left(tuning: Tuning) -> float:
    """Of solver time, on all workers."""
    ledger = tuning.ledger
    wall_time = (ledger.budget.wall_time or math.inf) - ledger.elapsed
    return min(ledger.seconds_left, wall_time * max(1, tuning.workers))


class Pacing:
    def __init__(self, tuning: Tuning, prefer_cheap: bool) -> None:
        self._tuning = tuning
        self._prefer_cheap = prefer_cheap
        self._pairs_met = 0
        self._runs: Counter[int] = Counter()
        self._even_runs = self._thrifty_runs = 0
        self._seconds_owed_to_even_runs = 0.0
        self._default_caps: dict[int, float] = {}
        self._caps = Caps(tuning)
        self._traps: list[Pair] = []
        self._candidates: list[int] = []
        self._chances: list[float] = []
        self._thrifty_seconds = 0.0

    @property
    def time_counts(self) -> bool:
        budget = self._tuning.ledger.budget
        return self._tuning.runtime and bool(budget.solver_time or budget.wall_time)

    def new_pair(self) -> Pair:
        """Each on another instance, until all have been met."""
        self._pairs_met += 1
        return self._tuning.pairs[(self._pairs_met - 1) % len(self._tuning.pairs)]

    def update(self, belief: Belief) -> None:
        tuning = self._tuning
        ended = (pair.instance for pair, run in tuning.default.results.items() if not run.capped)
        self._default_caps |= dict.fromkeys(ended, math.inf)
        self._caps.update()
        self._traps = traps(tuning.history)
        self._candidates = list(belief.outlooks) if self._prefer_cheap and self.time_counts else []
        if self._candidates:
            log_times, variances, worths, _ = np.array(list(belief.outlooks.values())).T
            seconds = np.exp(np.minimum(log_times + variances, math.log(tuning.cutoff)))
            fee = max(RUN_FEE * (tuning.ledger.seconds + seconds_left(tuning)), LEAST_FEE_SECONDS)
            chances = worths**WORTH_POWER / (seconds + fee)
            self._chances = chances.cumsum().tolist()
            self._thrifty_seconds = float(np.average(seconds, weights=chances))

    def place(self, belief: Belief, configuration: Configuration) -> tuple[Configuration, Pair, float]:
        """The next run and its cap. Now and then the default takes the proposal's turn."""
        tuning = self._tuning
        is_even = not self._candidates or self._seconds_owed_to_even_runs > 0 or self._even_share == 1
        if not is_even and self._pairs_met < self._pool_size(self._thrifty_runs):
            return configuration, *self._probe()
        if self._traps and (configuration is belief.favourite or tuning.random.random() < TRAP_SHARE):
            if configuration is not belief.favourite:
                configuration = thinned(configuration, tuning)
            pair, slack = tuning.random.choice(self._traps), TRAP_CAP_FACTOR
        else:
            pair, slack = self._pair(belief, configuration, is_even), 1
        self._book(belief, pair.instance, is_even)
        cap = self._caps.of(belief, configuration, pair.instance, self.time_counts) * slack
        if self._lacks_default(pair.instance, cap):
            self._default_caps[pair.instance] = cap * DEFAULT_CAP_FACTOR
            return tuning.default, pair, cap * DEFAULT_CAP_FACTOR
        return configuration, pair, cap

    @property
    def _even_share(self) -> float:
        return min(1, EVEN_SHARES[0] + (EVEN_SHARES[1] - EVEN_SHARES[0]) * self._tuning.ledger.progress)

    def _probe(self) -> tuple[Pair, float]:
        self._seconds_owed_to_even_runs += self._even_share * self._thrifty_seconds
        return self.new_pair(), PROBE_FACTOR * self._thrifty_seconds + CAP_SLACK_SECONDS

    def _book(self, belief: Belief, instance: int, is_even: bool) -> None:
        self._even_runs += is_even
        self._thrifty_runs += not is_even
        self._runs[instance] += 1
        seconds = min(belief.seconds(instance), self._tuning.cutoff)
        self._seconds_owed_to_even_runs += (self._even_share - is_even) * seconds

    def _lacks_default(self, instance: int, cap: float) -> bool:
        """Without it, an instance that the favourite has made slow would just look hard."""
        tried = DEFAULT_CAP_FACTOR * self._default_caps.get(instance, 0)
        return self._runs[instance] > RUNS_BEFORE_DEFAULT and tried < min(cap, self._tuning.cutoff)

    def _pool_size(self, runs: int) -> int:
        wanted = 2 + POOL_GROWTH * math.sqrt(runs + self._tuning.workers - 1)
        return min(int(wanted), self._tuning.pairs.instances, LARGEST_POOL)

    def _pair(self, belief: Belief, configuration: Configuration, is_even: bool) -> Pair:
        tuning, pairs, random = self._tuning, self._tuning.pairs, self._tuning.random
        for _ in range(5):
            if is_even:
                instance = pairs[random.randrange(self._pool_size(self._even_runs))].instance
                is_hopeless = tuning.runtime and belief.seconds(instance) > tuning.cutoff
                if is_hopeless and instance in belief.outlooks and random.random() > HOPELESS_SHARE:
                    continue
            else:
                (instance,) = random.choices(self._candidates, cum_weights=self._chances)
            pair = pairs.on(instance, random.randrange(pairs.passes))
            if pair not in configuration.results and not tuning.flights.is_asked(configuration, pair):
                return pair
        # The pool is used up for this configuration, which is a good reason to leave it.
        return pairs[random.randrange(len(pairs))]
