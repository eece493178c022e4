"""Measuring a configuration on given pairs, for no longer than it can stay within a bound on their sum."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tunery_scheduler.search.flights import Pending
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

CAP_MARGIN = 0.01
TIE = 1e-5


class Score(NamedTuple):
    """How a configuration did on a list of pairs. Lower is better."""

    unfinished: int = 0
    """The pairs that it did not get through within the bound. If there are any, nothing else is known."""
    failures: int = 0
    """The runs with an infinite cost, which `total` leaves out."""
    total: float = 0.0

    def plus(self, cost: float) -> Score:
        if math.isinf(cost):
            return Score(0, self.failures + 1, self.total)
        return Score(0, self.failures, self.total + cost)

    def beats(self, other: Score) -> bool:
        return (self.unfinished, self.failures, self.total + TIE) < other

    @property
    def bound(self) -> float:
        """What a rival's total must stay within to tie."""
        return math.inf if self.unfinished else self.total


def score(configuration: Configuration, pairs: Sequence[Pair], bound: float = math.inf) -> Score:
    """From the runs that it has. A bound makes sense only where costs are times."""
    result = Score()
    for done, pair in enumerate(pairs):
        if configuration.disqualified or not configuration.has_measured(pair):
            return Score(len(pairs) - done)
        result = result.plus(configuration.results[pair].cost)
        if result.total > bound + TIE:
            return Score(len(pairs) - done)
    return result


async def run_within(
    tuning: Tuning,
    configuration: Configuration,
    pairs: Sequence[Pair],
    bound: Callable[[], float] = lambda: math.inf,
    at_once: int = 1,
    cap: Callable[[float], float] = lambda allowance: allowance + CAP_MARGIN,
) -> None:
    """Run the pairs in order until their sum passes the bound, which may fall meanwhile (runtime only)."""
    waiting, flying, spent = deque(pairs), deque[Pending](), 0.0
    while waiting or flying:
        allowance = bound() - spent if tuning.runtime else math.inf
        if allowance < -TIE or configuration.disqualified:
            break
        while waiting and len(flying) < at_once:
            flying.append(tuning.start(configuration, waiting.popleft(), cap(allowance)))
        run = await flying.popleft()
        if run.capped:
            break
        spent += run.cost
    for pending in flying:
        tuning.cancel(pending)


async def challenge(tuning: Tuning, challenger: Configuration, pairs: Sequence[Pair]) -> None:
    """Announce the challenger if it does better than the incumbent on these pairs."""
    at_once = max(1, tuning.workers)
    while challenger is not (incumbent := tuning.incumbent):
        await run_within(tuning, incumbent, pairs, at_once=at_once)
        target = score(incumbent, pairs)
        await run_within(tuning, challenger, pairs, lambda: target.bound, at_once)  # noqa: B023
        if not score(challenger, pairs).beats(target) or _is_fluke(tuning, challenger, incumbent, pairs):
            return
        if incumbent is tuning.incumbent:
            tuning.announce(challenger)
            return


def _is_fluke(tuning: Tuning, winner: Configuration, loser: Configuration, pairs: Sequence[Pair]) -> bool:
    """Whether the win hangs on one penalised run in a sample. Its own failures may be on the pairs not yet run."""
    if winner is tuning.default or not tuning.runtime or len(pairs) == len(tuning.pairs):
        return False
    failed = [pair for pair in filter(loser.has_measured, pairs) if loser.results[pair].cost > tuning.cutoff]
    if not failed:
        return False
    rest = [pair for pair in pairs if pair != failed[0]]
    return score(loser, rest).beats(score(winner, rest))
