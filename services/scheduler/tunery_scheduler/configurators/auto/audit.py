"""Runs that look for a gamble among the favourite's changes: one that speeds up most runs and ruins the rest.

The search's own caps hide it. These runs go to cheap instances, under caps that only a ruined run reaches, and
leave suspects out or in at random until one stands out or none is likely.
"""

import math
from collections import Counter

import numpy as np

from tunery_core.arrays import Flags
from tunery_proto.runs import RunStatus
from tunery_scheduler.configurators.auto.belief import Belief
from tunery_scheduler.configurators.auto.caps import CAP_SLACK_SECONDS
from tunery_scheduler.configurators.auto.suspects import Suspects
from tunery_scheduler.search.flights import Pending
from tunery_scheduler.search.history import Run
from tunery_scheduler.search.tuning import Tuning

FIRST_PROGRESS = 0.35
FIRST_RUNS = 150
"""A shorter job could not afford to find the culprit."""
LARGEST_SHARE = 0.2
"""Of the workers, and of the budget that is spent."""
MOST_RUNS = 500
CLEARED = 0.04
CONVICTED = 0.9
"""It rests while the favourite's chance of holding the culprit is below the one, or a suspect's above the other."""
RUIN_DEVIATIONS = 2.8
LEAST_RUIN = 3
"""A run is ruined if it takes so many deviations longer than expected, and so many times as long."""
GAIN_ERROR = 0.4
"""As a share of the gain, for each suspect in which a run differs from the favourite."""
FEWEST_TO_COMPARE = 8
WEAR = 0.05
"""Each run makes its instance look this much dearer, so that no one instance's quirks decide."""
LEAST_SECONDS = 0.1
"""As a share of the mean run. Below it, to be cheaper is no merit."""


class Audit:
    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self.suspects = Suspects(tuning.space)
        self._flying: dict[Pending, float] = {}
        self._runs: dict[Run, float] = {}
        """Both with the seconds that were expected."""
        self._seconds = 0.0
        self._uses: Counter[int] = Counter()
        self._is_open = False

    def update(self, belief: Belief) -> None:
        self.suspects.add(belief.favourite.vector, belief.gains)
        self._weigh(belief)

    def takes_turn(self, belief: Belief) -> bool:
        """Starts a run, if one is needed and affordable."""
        if any(each.done for each in self._flying):
            self._weigh(belief)
        return self._is_open and self._is_affordable() and self._start(belief)

    def _weigh(self, belief: Belief) -> None:
        self._runs |= {each.value: self._flying.pop(each) for each in list(self._flying) if each.done}
        self._seconds = sum(run.seconds for run in self._runs)
        suspects, favourite = self.suspects, belief.favourite.vector
        vectors = np.array([run.configuration.vector for run in self._runs]).reshape(-1, len(favourite))
        suspects.weigh(vectors, _ruined(self._runs))
        is_doubted = suspects.chances @ suspects.held_by(favourite) > CLEARED or suspects.tolls.any()
        # Wrong answers come first: runs away from their traps would only make a wrong setting look better.
        is_calm = all(run.status is not RunStatus.WRONG for run in self._tuning.history.runs[-FIRST_RUNS:])
        self._is_open = bool(is_doubted and is_calm and suspects.chances.max() < CONVICTED)

    def _is_affordable(self) -> bool:
        tuning, ledger = self._tuning, self._tuning.ledger
        most_runs = min(MOST_RUNS, LARGEST_SHARE * ledger.runs) if ledger.budget.runs else MOST_RUNS
        return (
            ledger.progress >= FIRST_PROGRESS
            and ledger.runs >= FIRST_RUNS
            and len(self._flying) < LARGEST_SHARE * tuning.workers
            and len(self._runs) < most_runs
            and self._seconds < LARGEST_SHARE * ledger.seconds
        )

    def _start(self, belief: Belief) -> bool:
        tuning = self._tuning
        vector, losses = self.suspects.varied(belief.favourite.vector, tuning.rng)
        instance = self._cheapest(belief)
        if instance is None or not tuning.space.allowed(vector):
            return False
        configuration, pair = tuning.configuration(vector), tuning.pairs.afresh(instance, tuning.random)
        is_known = pair in configuration.results or tuning.flights.is_asked(configuration, pair)
        if is_known or configuration.disqualified:
            return False
        spread = math.hypot(belief.outlooks[instance].noise, GAIN_ERROR * np.abs(losses).sum())
        seconds = belief.seconds(instance) * math.exp(losses.sum())
        cap = seconds * math.exp(_ruinous_delay(spread)) + CAP_SLACK_SECONDS
        self._flying[tuning.start(configuration, pair, cap)] = seconds
        return True

    def _cheapest(self, belief: Belief) -> int | None:
        tuning = self._tuning
        least = LEAST_SECONDS * tuning.ledger.seconds / tuning.ledger.runs
        # Without seeds, another run on an instance is often the same run again.
        wear = WEAR if tuning.pairs.passes > 1 else 1
        prices = {
            instance: (belief.seconds(instance) + least) * (1 + wear * self._uses[instance])
            for instance, outlook in belief.outlooks.items()
            if outlook.variance == 0
        }
        if (instance := min(prices, key=prices.__getitem__, default=None)) is not None:
            self._uses[instance] += 1
        return instance


def _ruinous_delay(spread: float) -> float:
    return max(math.log(LEAST_RUIN), RUIN_DEVIATIONS * spread)


def _ruined(runs: dict[Run, float]) -> Flags:
    """Ruined runs make the model expect more time and noise, so those that end are judged by each other."""
    is_ruined = np.array([run.status is not RunStatus.SOLVED for run in runs], bool)
    if len(runs) < FEWEST_TO_COMPARE:
        return is_ruined
    delays = np.log(
        [(run.seconds + CAP_SLACK_SECONDS) / (usual + CAP_SLACK_SECONDS) for run, usual in runs.items()]
    )
    low, middle = np.quantile(delays, [0.16, 0.5])
    return np.asarray(is_ruined | (delays > middle + _ruinous_delay(middle - low)))
