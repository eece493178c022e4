"""The finalists and the default, side by side on instances of every hardness, with what they really cost."""

import math
from collections import deque
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from tunery_scheduler.configurators.auto.belief import Belief
from tunery_scheduler.search.flights import Pending
from tunery_scheduler.search.futures import all_of
from tunery_scheduler.search.history import Configuration, Run
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

MOST_PAIRS = 2000
FEWEST_ROUNDS = 4
"""An instance is left out if the budget could not pay for this many rounds on it."""
DROP_DEVIATIONS = 1.8
RIVAL_PRIOR = (0.05, 0.15)
SHARE_OF_GAIN_BELIEVED = 0.7
DEFAULT_HEAD_START = 0.08
"""The favourite was picked for looking good, so without evidence the default stays."""


@dataclass
class _Challenger:
    """How much costlier than the favourite it is believed to be, in log cost, and the costs seen since."""

    mean: float
    spread: float
    costs: list[tuple[float, float]] = field(default_factory=list)


class ClosingRace:
    def __init__(self, tuning: Tuning, belief: Belief, finalists: list[Configuration]) -> None:
        self._tuning = tuning
        self._belief = belief
        self._favourite, *rivals = dict.fromkeys(finalists)
        self._challengers = {rival: _Challenger(*RIVAL_PRIOR) for rival in rivals}
        if self._favourite is not tuning.default:
            mean = SHARE_OF_GAIN_BELIEVED * belief.gain - DEFAULT_HEAD_START
            spread = math.hypot(1.5 * belief.gain_error, 0.3 * belief.gain, DEFAULT_HEAD_START)
            self._challengers[tuning.default] = _Challenger(mean, spread)

    async def run(self) -> None:
        tuning, pairs = self._tuning, self._affordable_pairs()
        rounds: deque[dict[Configuration, Pending]] = deque()
        while self._challengers and (pairs or rounds):
            alive = [self._favourite, *self._challengers]
            while pairs and len(rounds) * len(alive) < max(1, tuning.workers):
                pair = pairs.popleft()
                cap = 2.5 * self._belief.seconds(pair.instance, 2) if tuning.runtime else math.inf
                rounds.append({each: tuning.start(each, pair, cap) for each in alive})
            oldest = rounds.popleft()
            self._judge(*await all_of(oldest[each] for each in alive))

    def _affordable_pairs(self) -> deque[Pair]:
        tuning, ledger = self._tuning, self._tuning.ledger
        pairs = list(islice(tuning.pairs, MOST_PAIRS))
        tuning.random.shuffle(pairs)
        if not tuning.runtime or not self._belief.log_times:
            return deque(pairs)
        left = min(
            ledger.seconds_left, ((ledger.budget.wall_time or math.inf) - ledger.elapsed) * tuning.workers
        )
        longest = min(tuning.cutoff, left / (FEWEST_ROUNDS * (1 + len(self._challengers))))
        affordable = [pair for pair in pairs if self._belief.seconds(pair.instance) < longest]
        return deque(affordable or sorted(pairs, key=lambda pair: self._belief.seconds(pair.instance)))

    def _judge(self, favourite: Run, *others: Run) -> None:
        standings = {self._favourite: 0.0}
        for run in others:
            challenger = self._challengers[run.configuration]
            if not (run.capped and favourite.capped):
                challenger.costs.append((self._cost(run), self._cost(favourite)))
            standings[run.configuration], spread = self._standing(challenger)
            if standings[run.configuration] > DROP_DEVIATIONS * spread:
                del self._challengers[run.configuration]
        self._tuning.announce(min(standings, key=standings.__getitem__))

    def _cost(self, run: Run) -> float:
        """A capped run is known only to be slower than its cap, so it is held to be much slower."""
        return min(2 * run.cost, self._tuning.failure_cost) if run.capped else run.cost

    def _standing(self, challenger: _Challenger) -> tuple[float, float]:
        if not challenger.costs:
            return challenger.mean, challenger.spread
        theirs, ours = np.array(challenger.costs).T
        noise = self._belief.noise
        if self._tuning.runtime:
            theirs, ours = theirs + 1e-4, ours + 1e-4
            # Nearly the ratio of the sums, which is what counts, but less at the mercy of one long run.
            weights, differences = (theirs * ours) ** 0.35, np.log(theirs / ours)
        else:
            weights, differences = np.ones(len(ours)), _standardised(theirs, ours) * 1.4 * noise
        weights /= weights.sum()
        mean, count = weights @ differences, 1 / (weights @ weights)
        variance = (6 * noise**2 + count * (weights @ (differences - mean) ** 2)) / (2 + count) / count
        # Once every pair has been run, nothing about the training set is left to guess.
        variance *= max(1 - len(ours) / len(self._tuning.pairs), 1e-9)
        precision = challenger.spread**-2 + 1 / variance
        return float((challenger.mean / challenger.spread**2 + mean / variance) / precision), precision**-0.5


def _standardised(theirs: np.ndarray, ours: np.ndarray) -> np.ndarray:
    """Differences in quality, with a mean square of about 1. A failure loses by twice that."""
    finite = np.isfinite(theirs) & np.isfinite(ours)
    differences = 2.0 * (np.isinf(theirs).astype(float) - np.isinf(ours))
    if (gaps := theirs[finite] - ours[finite]).any():
        differences[finite] = gaps / np.sqrt(np.mean(gaps**2))
    return np.asarray(differences)
