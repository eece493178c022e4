"""The finalists and the default, side by side on instances of every hardness, with what they really cost."""

import math
from collections import deque
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from tunery_core.comparison import paired_gains
from tunery_scheduler.configurators.auto.belief import Belief
from tunery_scheduler.search.flights import Pending
from tunery_scheduler.search.futures import all_of
from tunery_scheduler.search.history import Configuration, Run
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

MOST_PAIRS = 2000
FEWEST_ROUNDS = 2
"""An instance is left out if the budget could not pay for this many rounds on it."""
TELLING_INSTANCES = 2
DROP_DEVIATIONS = 1.8
GAIN_WORTH_A_RISK = 0.18
"""The default is left for a gain that exceeds its own uncertainty, or else this, in log time."""
RIVAL_PRIOR = (0.08, 0.15)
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
            mean = SHARE_OF_GAIN_BELIEVED * (belief.gain - belief.gain_error) - DEFAULT_HEAD_START
            spread = math.hypot(belief.gain_error, 0.3 * belief.gain, DEFAULT_HEAD_START)
            self._challengers[tuning.default] = _Challenger(mean, spread)

    async def run(self) -> None:
        tuning, pairs = self._tuning, self._affordable_pairs()
        untested = self._telling_seconds(pairs)
        rounds: deque[dict[Configuration, Pending]] = deque()
        while self._challengers and (pairs or rounds):
            alive = [self._favourite, *self._challengers]
            while pairs and len(rounds) * len(alive) < max(1, tuning.workers):
                pair = pairs.popleft()
                cap = 2.5 * self._belief.seconds(pair.instance, 2) if tuning.runtime else math.inf
                rounds.append({each: tuning.start(each, pair, cap) for each in alive})
            oldest = rounds.popleft()
            favourite, *others = await all_of(oldest[each] for each in alive)
            untested -= self._belief.seconds(favourite.pair.instance)
            self._judge(favourite, others, may_drop=untested <= 0)

    def _telling_seconds(self, pairs: deque[Pair]) -> float:
        """Nobody is dropped on cheap instances alone: first the race must cover a few of those where time goes."""
        if not self._tuning.runtime or not self._belief.log_times:
            return 0
        seconds = np.array([self._belief.seconds(pair.instance) for pair in pairs])
        return float(TELLING_INSTANCES * (seconds @ seconds) / seconds.sum())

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

    def _judge(self, favourite: Run, others: list[Run], may_drop: bool) -> None:
        standings = {self._favourite: (0.0, 0.0)}
        for run in others:
            challenger = self._challengers[run.configuration]
            if not (run.capped and favourite.capped):
                challenger.costs.append((self._cost(run), self._cost(favourite)))
            mean, spread = standings[run.configuration] = self._standing(challenger)
            if may_drop and mean > DROP_DEVIATIONS * spread:
                del self._challengers[run.configuration]
        leader, default = min(standings, key=standings.__getitem__), self._tuning.default
        if default in standings:
            (ours, our_spread), (theirs, their_spread) = standings[leader], standings[default]
            doubt = math.hypot(our_spread, their_spread)
            if theirs - ours <= (min(doubt, GAIN_WORTH_A_RISK) if self._tuning.runtime else doubt):
                leader = default
        self._tuning.announce(leader)

    def _cost(self, run: Run) -> float:
        """A capped run is known only to be slower than its cap, so it is held to be much slower."""
        return min(2 * run.cost, self._tuning.failure_cost) if run.capped else run.cost

    def _standing(self, challenger: _Challenger) -> tuple[float, float]:
        """How much costlier than the favourite it is, and the uncertainty of that."""
        if not challenger.costs:
            return challenger.mean, challenger.spread
        theirs, ours = np.array(challenger.costs).T
        # Once every pair has been run, nothing about the training set is left to guess.
        unseen = max(1 - len(ours) / len(self._tuning.pairs), 1e-12)
        if not self._tuning.runtime:
            # The model's scale is not the qualities', so its belief only tilts the evidence.
            gaps = paired_gains(theirs, ours)
            error = math.sqrt(
                (gaps.var() + np.mean(gaps**2) / len(gaps) ** 2) * unseen / max(1, len(gaps) - 1)
            )
            return float(gaps.mean() + error * np.clip(challenger.mean / challenger.spread, -1, 3)), error
        theirs, ours = theirs + 1e-4, ours + 1e-4
        # Nearly the ratio of the sums, which is what counts, but less at the mercy of one long run.
        weights, differences = (theirs * ours) ** 0.35, np.log(theirs / ours)
        weights /= weights.sum()
        mean, count = weights @ differences, 1 / (weights @ weights)
        squares = 6 * self._belief.noise**2 + count * (weights @ (differences - mean) ** 2)
        variance = squares / (2 + count) / count * unseen
        precision = challenger.spread**-2 + 1 / variance
        return float((challenger.mean / challenger.spread**2 + mean / variance) / precision), precision**-0.5
