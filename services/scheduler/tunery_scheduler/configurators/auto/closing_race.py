"""The finalists and the default, side by side on instances of every hardness, with what they really cost."""

import math
from collections import deque
from itertools import islice

from tunery_proto.runs import RunStatus
from tunery_scheduler.configurators.auto.belief import Belief, Standing
from tunery_scheduler.configurators.auto.pacing import seconds_left
from tunery_scheduler.configurators.auto.standings import Standings
from tunery_scheduler.configurators.auto.traps import cleared, traps
from tunery_scheduler.search.flights import Pending
from tunery_scheduler.search.futures import Future, all_of, first_of
from tunery_scheduler.search.history import Configuration, Run
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

MOST_PAIRS = 2000
FEWEST_ROUNDS = 2
"""An instance is left out if the budget could not pay for this many rounds on it."""
ROUNDS_BEFORE_DROPPING = 8
SHARE_BEFORE_DROPPING = 0.33
"""Of the budget that is left. Both are needed to meet a failure that only some instances show."""
DROP_DEVIATIONS = 1.8
CAP_FACTOR = 2.5
TRAP_CAP_GROWTH = 10
PROOF_DEVIATIONS = 1.5
GAIN_WORTH_A_RISK = 0.1
"""The default is left for a gain of so many standard errors, or else for this much, in log cost."""


class ClosingRace:
    def __init__(self, tuning: Tuning, belief: Belief) -> None:
        self._tuning = tuning
        self._belief = belief
        self._rivals = list(belief.rivals)
        self._met: set[int] = set()
        self._standings = Standings(tuning, belief)
        self._budget = tuning.ledger.budget

    async def run(self) -> None:
        """It ends early if budget is added, which is better spent on searching."""
        tuning, ledger = self._tuning, self._tuning.ledger
        pairs = deque(self._affordable_pairs())
        # The budget may end before the first round does.
        if not has_crashed(self._belief.favourite):
            self._judge(may_drop=False)
        settled_at = ledger.progress + SHARE_BEFORE_DROPPING * (1 - ledger.progress)
        rounds: list[Future[list[Run]]] = []
        judged = 0
        while self._rivals and (pairs or rounds) and ledger.budget is self._budget:
            while pairs and len(rounds) * (1 + len(self._rivals)) < max(1, tuning.workers):
                rounds.append(self._start_round(self._next_pair(pairs)))
            rounds.remove(ended := await first_of(rounds))
            if self._belief.favourite.disqualified:
                await self._go_on_without_favourite()
                return
            for run in ended.value[1:]:
                self._standings.add(run, ended.value[0])
            judged += 1
            self._judge(judged >= ROUNDS_BEFORE_DROPPING and ledger.progress >= settled_at)

    async def _go_on_without_favourite(self) -> None:
        """Its runs are no yardstick, and its speed would set caps that honest settings cannot meet."""
        self._judge(may_drop=False)
        honest = {each: standing for each, standing in self._standings.now().items() if not each.disqualified}
        if self._tuning.ledger.budget is self._budget:
            await ClosingRace(self._tuning, self._belief.among(honest)).run()

    def _next_pair(self, pairs: deque[Pair]) -> Pair:
        """Traps come first, also those that the search finds meanwhile: nobody can win without facing them."""
        pair = next(
            (trap for trap in traps(self._tuning.history) if trap.instance not in self._met), pairs[0]
        )
        self._met.add(pair.instance)
        if pair in pairs:
            pairs.remove(pair)
        return pair

    def _start_round(self, pair: Pair) -> Future[list[Run]]:
        tuning = self._tuning
        cap = CAP_FACTOR * self._belief.cap(pair.instance, 2) if tuning.runtime else math.inf
        is_trap = any(trap.instance == pair.instance for trap in traps(tuning.history))
        must_finish = is_trap and self._belief.favourite is not tuning.default
        return tuning.spawn(self._round(self._start_runs(pair, cap), pair, cap, must_finish))

    def _start_runs(self, pair: Pair, cap: float) -> list[Pending]:
        return [self._tuning.start(each, pair, cap) for each in (self._belief.favourite, *self._rivals)]

    async def _round(self, started: list[Pending], pair: Pair, cap: float, must_finish: bool) -> list[Run]:
        """Wrong answers spoil the model's times on a trap, and a capped run has not faced it."""
        runs = await all_of(started)
        while must_finish and runs[0].capped and cap < self._tuning.cutoff:
            cap *= TRAP_CAP_GROWTH
            runs = await all_of(self._start_runs(pair, cap))
        return runs

    def _affordable_pairs(self) -> list[Pair]:
        tuning, seconds = self._tuning, self._belief.seconds
        pairs = list(islice(tuning.pairs, MOST_PAIRS))
        tuning.random.shuffle(pairs)
        if not tuning.runtime:
            return pairs
        side_by_side = max(1 + len(self._rivals), tuning.workers)
        longest = min(tuning.cutoff, seconds_left(tuning) / (FEWEST_ROUNDS * side_by_side))
        affordable = [pair for pair in pairs if seconds(pair.instance) < longest]
        return affordable or sorted(pairs, key=lambda pair: seconds(pair.instance))

    def _judge(self, may_drop: bool) -> None:
        now, history = self._standings.now(), self._tuning.history
        eligible = {each: now[each] for each in cleared([self._belief.favourite, *self._rivals], history)}
        self._tuning.announce(_leader(eligible, history.default))
        bar = now.get(history.default, Standing(math.inf)).gap + self._belief.head_start
        hopes = [
            each for each in eligible if each.measured and now[each].gap < bar and each is not history.default
        ]
        self._tuning.nominate(min(hopes, key=now.__getitem__, default=history.default))
        if may_drop:
            self._rivals = [
                each for each in self._rivals if now[each].gap <= DROP_DEVIATIONS * now[each].error
            ]


def has_crashed(configuration: Configuration) -> bool:
    return any(run.status in (RunStatus.CRASHED, RunStatus.MEMOUT) for run in configuration.results.values())


def _leader(standings: dict[Configuration, Standing], default: Configuration) -> Configuration:
    leader = min(standings, key=standings.__getitem__, default=default)
    if default not in standings:
        return leader
    ours, theirs = standings[leader], standings[default]
    needed = min(PROOF_DEVIATIONS * math.hypot(ours.error, theirs.error), GAIN_WORTH_A_RISK)
    return leader if theirs.gap - ours.gap > needed else default
