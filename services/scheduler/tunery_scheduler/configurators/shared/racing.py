"""The race of irace: many configurations take the same pairs step by step, and those that fall behind go."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Literal

import numpy as np
from pydantic import Field

from tunery_core.arrays import Flags, Floats
from tunery_proto.runs import RunStatus
from tunery_scheduler.configurators.base import Configurator
from tunery_scheduler.configurators.shared import significance
from tunery_scheduler.configurators.shared.capping import CAP_MARGIN, TIE
from tunery_scheduler.search.flights import Pending
from tunery_scheduler.search.futures import all_of
from tunery_scheduler.search.history import Configuration, Run
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

Test = Literal["f-test", "t-test", "t-test-holm", "t-test-bonferroni"]

CORRECTIONS: dict[Test, significance.Correction] = {
    "t-test": "none",
    "t-test-holm": "holm",
    "t-test-bonferroni": "bonferroni",
}


class Racing(Configurator):
    """The settings of a race."""

    first_test: int = Field(default=5, ge=1)
    """Blocks of pairs before the first test."""
    each_test: int = Field(default=1, ge=1)
    """Blocks of pairs between tests."""
    block_size: int = Field(default=1, ge=1)
    """So many consecutive instances form a block, and are always raced together."""
    test: Test | None = None
    """The test that eliminates. Default: `t-test` with capping, else `f-test` (Friedman's)."""
    confidence: float = Field(default=0.95, gt=0, lt=1)
    """The test's confidence level."""
    elitist: bool = True
    """Reuse the elites' runs, and keep an elite until its rivals have had all of its pairs."""
    capping: bool = True
    """Cap runs by the elites' times, and drop racers that are slower (runtime, elitist races only)."""
    capping_type: Literal["median", "mean", "best", "worst"] = "median"
    """How the elites' times become one."""
    capping_after_first_test: bool = False
    """Drop slower racers only from the first test on."""
    bound_type: Literal["candidate", "instance"] = "candidate"
    """Cap by the times on all pairs so far, or on the current pair alone."""
    bound_digits: int = Field(default=2, ge=0, le=9)
    """A cap is rounded up to so many decimals."""
    bound_as_timeout: bool = True
    """In a race, a capped run costs the cutoff rather than its cap."""

    def caps_runs(self, tuning: Tuning) -> bool:
        return self.capping and self.elitist and tuning.runtime


@dataclass(frozen=True)
class Finish:
    """When a race ends, if its pairs last."""

    survivors: int
    runs: float = math.inf
    quiet_tests: int = 0
    """So many tests in a row without an elimination; 0 for no such limit."""


class Race:
    """`racers` take the `known` pairs, on which `elites` have their results, and then the `further` ones."""

    def __init__(
        self,
        tuning: Tuning,
        rules: Racing,
        racers: Sequence[Configuration],
        elites: Sequence[Configuration],
        known: Sequence[Pair],
        further: Iterator[Pair],
        finish: Finish,
    ) -> None:
        self.alive = list(dict.fromkeys(racers))
        self.pairs = list(known)
        self.steps = 0
        self._tuning, self._rules, self._further, self._finish = tuning, rules, further, finish
        self._capping = rules.caps_runs(tuning)
        self._test: Test = rules.test or ("t-test" if self._capping else "f-test")
        self._first_test = rules.first_test * rules.block_size
        self._each_test = rules.each_test * rules.block_size
        self._survivors = max(1, min(finish.survivors, len(self.alive) - 1))
        self._safe_until = {
            elite: max((step + 1 for step, pair in enumerate(known) if pair in elite.results), default=0)
            for elite in elites
        }
        self._horizon = max(self._safe_until.values(), default=0)
        self._costs = np.empty((0, len(self.alive)))
        self._seconds = np.empty((0, len(self.alive)))
        self._ahead: dict[tuple[Configuration, Pair], Pending] = {}
        self._runs_before = len(tuning.history.runs)
        self._quiet_tests = 0

    async def run(self) -> list[Configuration]:
        """The survivors, the best first. That one is announced, as is each leader with the incumbent's pairs."""
        while self.alive and self._pairs_up_to(self.steps + 1) and not self._is_over():
            await self._take_step()
            self._eliminate()
            self._announce_leader()
        while ranking := self._ranking():
            capped = [pair for pair in self.pairs[: self.steps] if not ranking[0].has_measured(pair)]
            if not capped:
                self._tuning.announce(ranking[0])
                break
            await all_of([self._tuning.start(ranking[0], pair) for pair in capped])
        return ranking

    def _pairs_up_to(self, end: int) -> list[Pair]:
        """Those from the current step on."""
        self.pairs += islice(self._further, max(0, end - len(self.pairs)))
        return self.pairs[self.steps : end]

    def _is_safe(self, racer: Configuration) -> bool:
        return self._safe_until.get(racer, 0) > self.steps

    def _is_over(self) -> bool:
        if not self.steps or self.steps % self._rules.block_size:
            return False
        pair, finish = self.pairs[self.steps], self._finish
        next_test = self._each_test * sum(pair not in racer.results for racer in self.alive)
        spent = len(self._tuning.history.runs) - self._runs_before
        tested = self.steps >= self._first_test and self.steps % self._each_test == 0
        if not (
            len(self.alive) <= self._survivors
            or (tested and spent + next_test > finish.runs)
            or 0 < finish.quiet_tests <= self._quiet_tests
        ):
            return False
        old_pairs = self.pairs[self.steps : self._horizon]
        return all(any(pair in racer.results for racer in self.alive) for pair in old_pairs)

    async def _take_step(self) -> None:
        """The elites go first, because their times set the others' caps."""
        pair = self.pairs[self.steps]
        self._ask_ahead()
        elites = [racer for racer in self.alive if self._is_safe(racer)]
        runs = dict(
            zip(elites, await all_of([self._elite_run(elite, pair) for elite in elites]), strict=True)
        )
        caps = self._caps(runs) if self._capping and runs else [math.inf] * len(self.alive)
        asked = {
            racer: self._start(racer, pair, cap)
            for racer, cap in zip(self.alive, caps, strict=True)
            if racer not in runs
        }
        runs.update(zip(asked, await all_of(asked.values()), strict=True))
        self._costs = np.vstack([self._costs, [self._cost(runs[racer]) for racer in self.alive]])
        self._seconds = np.vstack([self._seconds, [runs[racer].seconds for racer in self.alive]])
        self.steps += 1

    def _elite_run(self, elite: Configuration, pair: Pair) -> Pending:
        """A run that was capped in an earlier race stands, unless it is the incumbent's."""
        known = elite.results.get(pair)
        stands = known is not None and self._capping and elite is not self._tuning.incumbent
        cap = known.seconds if known and stands else math.inf
        return self._start(elite, pair, cap)

    def _start(self, racer: Configuration, pair: Pair, cap: float) -> Pending:
        if (racer, pair) in self._ahead:
            return self._ahead.pop((racer, pair))
        return self._tuning.start(racer, pair, cap)

    def _ask_ahead(self) -> None:
        """Fill the workers with runs that no decision precedes, and with likely ones if idling costs budget."""
        tuning = self._tuning
        end = 0 if self._capping else self._first_test
        if tuning.ledger.budget.wall_time is not None:
            end = max(end, self.steps + 1 + (tuning.workers - 1) // len(self.alive))
        elites = [racer for racer in self.alive if self._capping and self._is_safe(racer)]
        spent, allowance = self._seconds.sum(axis=0).tolist(), self._seconds.max(axis=1, initial=0).sum()
        for pair in self._pairs_up_to(end):
            if not all(pair in elite.results for elite in elites):
                return
            # The true cap is not known yet, but it will be no more than this.
            allowance += max((elite.results[pair].seconds for elite in elites), default=math.inf)
            if elites and pair is self.pairs[self.steps]:
                continue
            for racer, seconds in zip(self.alive, spent, strict=True):
                if racer not in elites and (racer, pair) not in self._ahead:
                    self._ahead[racer, pair] = tuning.start(racer, pair, allowance - seconds + CAP_MARGIN)

    def _caps(self, elite_runs: dict[Configuration, Run]) -> list[float]:
        rules, past = self._rules, self.pairs[: self.steps]
        # A crash or a cap says nothing of how long the pairs take.
        timed = [
            elite
            for elite, run in elite_runs.items()
            if _is_timed(run) and all(_is_timed(elite.results.get(pair)) for pair in past)
        ] or list(elite_runs)
        now = np.array([elite_runs[elite].seconds for elite in timed])
        if rules.bound_type == "instance":
            caps = np.full(len(self.alive), self._summary(now) + CAP_MARGIN)
        else:
            spent = self._seconds.sum(axis=0)
            total = self._summary(spent[[self.alive.index(elite) for elite in timed]] + now)
            caps = np.where(total + CAP_MARGIN > spent, total + CAP_MARGIN - spent, total / (self.steps + 1))
        scale = 10**rules.bound_digits
        return [math.ceil(cap * scale - 1e-6) / scale for cap in caps.tolist()]

    def _summary(self, values: Floats) -> float:
        ordered = sorted(values.tolist())
        median = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
        summaries = {"median": median, "mean": values.mean(), "best": ordered[0], "worst": ordered[-1]}
        return float(summaries[self._rules.capping_type])

    def _cost(self, run: Run) -> float:
        if run.capped and not self._tuning.runtime:
            return math.inf
        return self._tuning.cutoff if run.capped and self._rules.bound_as_timeout else run.cost

    def _eliminate(self) -> None:
        safe = np.array([self._is_safe(racer) for racer in self.alive])
        # One that was disqualified for a moment has missed its run.
        pair = self.pairs[self.steps - 1]
        honest = np.array([pair in racer.results and not racer.disqualified for racer in self.alive])
        failures = np.where(honest, np.isinf(self._costs).sum(axis=0), np.inf)
        before = len(self.alive)
        self._keep(honest & (safe | (failures == failures.min())))
        if len(self.alive) > 1:
            safe = np.array([self._is_safe(racer) for racer in self.alive])
            undominated, tested = self._undominated(safe), self._passing_the_test()
            both = (undominated & tested) | safe
            self._keep(both if both.any() else undominated)
        if self.steps > self._first_test and self.steps % self._each_test == 0 and not safe.any():
            self._quiet_tests = self._quiet_tests + 1 if len(self.alive) == before else 0

    def _undominated(self, safe: Flags) -> Flags:
        rules, count = self._rules, len(self.alive)
        early = rules.capping_after_first_test and self.steps < self._first_test
        if not self._capping or count <= self._survivors or self.steps % rules.block_size or early:
            return np.ones(count, dtype=bool)
        means = self._costs.mean(axis=0)
        reference = means[safe] if safe.any() else np.sort(means)[: self._survivors if count > 2 else 1]
        return np.asarray(means <= self._summary(reference) + TIE)

    def _passing_the_test(self) -> Flags:
        if self.steps < self._first_test or self.steps % self._each_test:
            return np.ones(len(self.alive), dtype=bool)
        costs, alpha = significance.with_finite_failures(self._costs), 1 - self._rules.confidence
        if self._test == "f-test":
            return significance.friedman_survivors(costs, alpha)
        return significance.t_test_survivors(costs, alpha, CORRECTIONS[self._test])

    def _keep(self, kept: Flags) -> None:
        if kept.all():
            return
        staying = dict.fromkeys(racer for racer, stays in zip(self.alive, kept, strict=True) if stays)
        self.alive, self._costs, self._seconds = list(staying), self._costs[:, kept], self._seconds[:, kept]
        for key in [key for key in self._ahead if key[0] not in staying]:
            self._tuning.cancel(self._ahead.pop(key))

    def _announce_leader(self) -> None:
        tuning = self._tuning
        enough = self._safe_until.get(tuning.incumbent, 0) if self._rules.elitist else self._first_test
        if self.alive and self.steps >= enough:
            leader = self._in_order(self.alive, self._costs)[0]
            if leader is not tuning.incumbent and all(map(leader.has_measured, self.pairs[: self.steps])):
                tuning.announce(leader)

    def _ranking(self) -> list[Configuration]:
        """By the number of results, and among equals by the test's own measure."""
        raced, skipped = self.pairs[: self.steps], self.pairs[self.steps : self._horizon]
        counts = {
            racer: sum(map(racer.has_measured, skipped)) for racer in self.alive if not racer.disqualified
        }
        ranking = []
        for _, members in groupby(sorted(counts, key=lambda racer: -counts[racer]), counts.get):
            group = list(members)
            pairs = raced + [pair for pair in skipped if all(racer.has_measured(pair) for racer in group)]
            costs = [[self._cost(racer.results[pair]) for racer in group] for pair in pairs]
            ranking += self._in_order(group, np.array(costs).reshape(len(pairs), len(group)))
        return ranking

    def _in_order(self, racers: list[Configuration], costs: Floats) -> list[Configuration]:
        finite = significance.with_finite_failures(costs)
        totals = (significance.ranks(finite) if self._test == "f-test" else finite).sum(axis=0)
        return [racers[column] for column in np.lexsort((totals, np.isinf(costs).sum(axis=0)))]


def _is_timed(run: Run | None) -> bool:
    return run is not None and run.status in (RunStatus.SOLVED, RunStatus.TIMEOUT)
