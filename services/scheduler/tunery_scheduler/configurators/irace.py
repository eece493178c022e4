"""irace: iterated elitist racing (López-Ibáñez et al., 2016), with capping (Pérez Cáceres et al., 2017)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from pydantic import Field

from tunery_scheduler.configurators.irace_model import SamplingModel, children_of, dimensions, near_duplicates
from tunery_scheduler.configurators.shared.budget import is_timed, runs_left
from tunery_scheduler.configurators.shared.racing import Finish, Race, Racing
from tunery_scheduler.configurators.shared.sampling import spread_out
from tunery_scheduler.search.futures import all_of
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

LARGEST_RACE = 1024

Family = dict[Configuration, SamplingModel]
"""Configurations in order, each with the model that it was drawn from or that it has made its own."""


class Irace(Racing):
    iterations: int = Field(default=0, ge=0)
    """The races that the budget is divided among. 0: 2 + log2 of the number of parameters."""
    runs_per_iteration: int = Field(default=0, ge=0)
    """A race's budget. 0: its share of what is left."""
    configurations: int = Field(default=0, ge=0, le=LARGEST_RACE)
    """The size of a race. 0: what its budget allows."""
    survivors: int = Field(default=0, ge=0, lt=LARGEST_RACE)
    """A race ends with so many, who become the elites. 0: 2 + log2 of the number of parameters."""
    mu: int = Field(default=5, ge=1)
    """The runs that a racer is expected to need at least; no less than `first_test`."""
    new_instances: int = Field(default=1, ge=0)
    """Blocks of unseen pairs at the start of an elitist race."""
    elitist_limit: int = Field(default=2, ge=0)
    """An elitist race ends after so many tests without an elimination. 0: never."""
    sample_instances: bool = True
    """Shuffle the instances, rather than take them as listed."""
    soft_restart: bool = True
    """Widen the models of elites whose children are nearly the same."""
    soft_restart_threshold: float = Field(default=1e-4, ge=0, le=1)
    """The share of a number's range within which two values count as the same."""
    budget_estimation: float = Field(default=0.05, gt=0, lt=1)
    """The share of a time budget that first finds out how long a run takes."""
    postselection: bool = True
    """Spend runs too few for a race on choosing among the elites of all races (budgets in runs only)."""

    async def search(self, tuning: Tuning) -> None:
        await IteratedRace(self, tuning).run()

    async def newcomers(self, tuning: Tuning, elites: Family, children: Family, count: int) -> Family:
        """Who joins the elites in a race, given the `count` children that were drawn from their models."""
        return children


@dataclass(frozen=True)
class Plan:
    size: int
    new_pairs: int
    runs: float
    affordable: bool = True


class IteratedRace:
    def __init__(self, settings: Irace, tuning: Tuning) -> None:
        self.settings, self.tuning = settings, tuning
        usual = int(2 + math.log2(dimensions(tuning.space)))
        self.survivors = settings.survivors or usual
        self.planned = self.iterations = settings.iterations or usual
        self.iteration = 1
        self.uniform = SamplingModel.uniform(tuning.space)
        self.elites: Family = dict.fromkeys(tuning.starting_points, self.uniform)
        self.past_elites: Family = {}
        self.seen = dict.fromkeys(tuning.incumbent.measured)
        self._mu = max(settings.mu, settings.first_test) * settings.block_size
        self._stream = self._pair_stream()
        self._upcoming: list[Pair] = []
        self._budget = tuning.ledger.budget

    async def run(self) -> None:
        tuning, settings = self.tuning, self.settings
        if is_timed(tuning):
            await self._estimate_run_time()
        may_postselect, stale = settings.postselection, False
        while True:
            plan, runs_before = self.plan(), len(tuning.history.runs)
            if not plan.affordable and may_postselect and self.past_elites and not is_timed(tuning):
                may_postselect = False
                await self._postselect()
                continue
            may_postselect = settings.postselection and (may_postselect or plan.affordable)
            count = int(min(max(1, plan.size - len(self.elites)), 4 * tuning.space.size))
            if self.iteration == 1 or stale:
                newcomers = dict.fromkeys(spread_out(tuning, count), self.uniform)
            else:
                newcomers = await self._children(count)
            quiet_tests = settings.elitist_limit if settings.elitist else 0
            await self._race(newcomers, plan.new_pairs, Finish(self.survivors, plan.runs, quiet_tests))
            if stale := len(tuning.history.runs) == runs_before:
                for _ in range(plan.size):
                    await tuning.vacancy()
            else:
                self._note(count)
                self.iteration += 1

    def plan(self) -> Plan:
        """The next race. Where the budget is too short for the races that are left, there are fewer."""
        left = runs_left(self.tuning)
        if self.tuning.ledger.budget != self._budget:
            self._budget, self.iterations = self.tuning.ledger.budget, self.iteration - 1 + self.planned
        self.iterations = max(self.iterations, self.iteration)
        while True:
            runs = self.settings.runs_per_iteration or left // (self.iterations - self.iteration + 1)
            if plan := self._plan_for(runs):
                return plan
            if self.iterations == self.iteration:
                size = max(2, runs // self._mu) + (len(self.elites) if self.iteration > 1 else 0)
                size = min(size, self.settings.configurations or LARGEST_RACE)
                return Plan(size, 0, math.inf, affordable=False)
            self.iterations -= 1

    def _plan_for(self, runs: int) -> Plan | None:
        """A race that would be too small first does without new pairs, and then expects fewer runs of each."""
        settings, elites, mu = self.settings, len(self.elites), self._mu
        each_test = settings.each_test * settings.block_size
        expected = mu + each_test * min(5, self.iteration)
        if self.iteration > 1 and settings.elitist:
            old, fewest = len(self.seen), max(self.survivors, elites) + 1
            attempts = [
                (settings.new_instances * settings.block_size, expected),
                (0, expected),
                (0, 1 + each_test),
            ]
        else:
            old, fewest, attempts = 0, self.survivors + 1, [(0, expected)]
        for new, runs_each in attempts:
            all_pairs = math.ceil((old + new) / each_test) * each_test
            size = min(
                (runs + elites * old) // max(runs_each, all_pairs), settings.configurations or LARGEST_RACE
            )
            reaches_a_test = (size - elites) * mu + elites * min(new, mu) <= runs
            if size >= (settings.configurations or fewest) and reaches_a_test:
                return Plan(size, new, runs)
        return None

    async def _estimate_run_time(self) -> None:
        """Whatever runs here is an elite of the first race, so that no run is lost."""
        tuning, settings, ledger = self.tuning, self.settings, self.tuning.ledger
        pairs = list(islice(chain(self.seen, self._unseen()), settings.first_test * settings.block_size))
        self.seen |= dict.fromkeys(pairs)
        at_once = max(1, tuning.workers // len(pairs))
        seconds = min(ledger.seconds_left, (ledger.budget.wall_time or math.inf) * tuning.workers)
        share = settings.budget_estimation * seconds / (max(2, at_once) * len(pairs))
        cap = share if settings.caps_runs(tuning) else math.inf
        asked = [tuning.start(start, pair) for pair in pairs for start in self.elites]
        count, batches, before = max(2, at_once) - len(self.elites), 0, ledger.progress
        while True:
            batch = [each for each in spread_out(tuning, count) if each not in self.elites]
            self.elites |= dict.fromkeys(batch, self.uniform)
            await all_of(asked + [tuning.start(each, pair, cap) for pair in pairs for each in batch])
            batches += 1
            after_another = ledger.progress + (ledger.progress - before) / batches
            if after_another > settings.budget_estimation or len(self.elites) + at_once > LARGEST_RACE:
                return
            if batches > 1 and not batch:
                return
            asked, count = [], at_once

    async def _children(self, count: int) -> Family:
        tuning, settings = self.tuning, self.settings
        self.elites = {elite: self._narrowed(elite, count) for elite in self.elites}
        vectors, parents = children_of(list(self.elites.values()), tuning.rng, count)
        if settings.soft_restart:
            racers = np.vstack([[elite.vector for elite in self.elites], vectors])
            alike = near_duplicates(tuning.space, racers, settings.soft_restart_threshold)
            if alike.any():
                blamed = np.concatenate([np.arange(len(self.elites)), parents])[alike]
                for number, (elite, model) in enumerate(self.elites.items()):
                    self.elites[elite] = model.widened(count) if number in blamed else model
                vectors, parents = children_of(list(self.elites.values()), tuning.rng, count)
        models = list(self.elites.values())
        children = {tuning.configuration(each): models[at] for each, at in zip(vectors, parents, strict=True)}
        return await settings.newcomers(tuning, self.elites, children, count)

    def _narrowed(self, elite: Configuration, children: int, ahead: int = 0) -> SamplingModel:
        iteration = self.iteration + ahead
        weight = (iteration - 1) / max(self.iterations, iteration)
        return self.elites[elite].narrowed(elite.vector, children, weight, self.settings.elitist)

    async def _race(self, newcomers: Family, new_pairs: int, finish: Finish) -> None:
        tuning, old, unseen = self.tuning, self._shuffled(list(self.seen)), self._unseen()
        racers = self.elites | {each: model for each, model in newcomers.items() if each not in self.elites}
        if self.settings.elitist:
            known = [*islice(unseen, new_pairs), *old]
            race = Race(tuning, self.settings, list(racers), list(self.elites), known, unseen, finish)
        else:
            race = Race(tuning, self.settings, list(racers), [], [], chain(unseen, old), finish)
        best = (await race.run())[: self.survivors] or [tuning.incumbent]
        self.seen |= dict.fromkeys(race.pairs[: race.steps])
        self.elites = {each: racers.get(each, self.uniform) for each in best}
        for elite, model in reversed(self.elites.items()):
            self.past_elites.pop(elite, None)
            self.past_elites[elite] = model

    async def _postselect(self) -> None:
        """Race as many elites, the latest first, as can be brought up to all the pairs so far and one more."""
        left, entered = runs_left(self.tuning), {}
        for elite, model in reversed(self.past_elites.items()):
            left -= 1 + sum(not elite.has_measured(pair) for pair in self.seen)
            if left < 0:
                break
            entered[elite] = model
        if len(entered) > 1:
            self.elites = {elite: model for elite, model in self.elites.items() if elite in entered}
            await self._race(entered, self.settings.block_size, Finish(survivors=1))

    def _note(self, children: int) -> None:
        tuning, best = self.tuning, next(iter(self.elites))
        model = self._narrowed(best, children, ahead=1).to_json()
        tuning.note(
            {"iteration": self.iteration, "runs": tuning.ledger.runs, "best": best.number, "model": model}
        )

    def _unseen(self) -> Iterator[Pair]:
        """A race may look further ahead than it runs: what it leaves is offered again."""
        self._upcoming = [pair for pair in self._upcoming if pair not in self.seen]
        yield from list(self._upcoming)
        for pair in self._stream:
            if pair not in self.seen:
                self._upcoming.append(pair)
                yield pair

    def _pair_stream(self) -> Iterator[Pair]:
        pairs = self.tuning.pairs
        if self.settings.sample_instances and self.settings.block_size == 1:
            yield from pairs
            return
        for repetition in range(pairs.passes):
            yield from self._shuffled([pairs.on(instance, repetition) for instance in range(pairs.instances)])

    def _shuffled(self, pairs: list[Pair]) -> list[Pair]:
        size = self.settings.block_size
        blocks = [pairs[start : start + size] for start in range(0, len(pairs), size)]
        if self.settings.sample_instances:
            self.tuning.random.shuffle(blocks)
        return list(chain.from_iterable(blocks))
