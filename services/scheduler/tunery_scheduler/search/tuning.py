"""The one interface between a configurator and the rest of Tunery."""

import math
import random
from collections.abc import Coroutine
from typing import Any

import numpy as np
from pydantic import JsonValue

from tunery_core.space import Space, Vector
from tunery_proto.jobs import JobSpec
from tunery_proto.surrogate import Answer, Question
from tunery_scheduler.search.agenda import Agenda, Inquiry
from tunery_scheduler.search.flights import Flights, Pending
from tunery_scheduler.search.futures import Future
from tunery_scheduler.search.history import Configuration, History, Scoring
from tunery_scheduler.search.ledger import Ledger
from tunery_scheduler.search.pairs import Pair, Pairs


class NothingNewError(Exception):
    """A configurator goes round and round among runs that are already known."""


class Tuning:
    """What a configurator sees of its job.

    A configurator does no I/O, reads no clock but `ledger.elapsed`, and takes its chances from `rng` or
    `random` alone. It is then a function of the journal, and a job resumes by replaying it. It need not watch
    the budget: once that is spent it is simply not woken again, until more is added. It may be started on a
    history that is not empty, and then goes on from `incumbent`.
    """

    def __init__(self, spec: JobSpec, space: Space, salt: bytes, agenda: Agenda) -> None:
        self.space = space
        self.scoring = Scoring.of(spec)
        self.runtime = self.scoring.runtime
        self.cutoff = spec.cutoff or math.inf
        self.failure_cost = self.scoring.failure_cost
        self.rng = np.random.default_rng([spec.seed, 2])
        self.random = random.Random(spec.seed)
        """For single draws, at which numpy is slow."""
        self.pairs = Pairs(spec.train, spec.seed, spec.deterministic)
        self.history = History(space.default)
        self.ledger = Ledger(spec.budget)
        """Read only: `budget`, `runs`, `seconds`, `elapsed`, `progress`, `runs_left`, `seconds_left`."""
        self.workers = 0
        """How many runs can be in flight. It changes as runners come and go."""
        self.default = self.history.default
        self.incumbent = self.nominee = self.default
        self.initial = [self.configuration(space.vector(values)) for values in spec.initial]
        """The user's configurations to try first."""
        self.flights = Flights(self.history, self.ledger, self.scoring, salt)
        """Read only: `flying`, `is_asked`."""
        self._agenda = agenda
        self._known_in_a_row = 0
        self._inquiries_made = 0

    @property
    def starting_points(self) -> list[Configuration]:
        """The incumbent (at first the default), the default and the user's initial configurations, once each."""
        return list(dict.fromkeys([self.incumbent, self.default, *self.initial]))

    def configuration(self, vector: Vector) -> Configuration:
        """The configuration at a settled, allowed point of the space."""
        return self.history.configuration(vector)

    def start(self, configuration: Configuration, pair: Pair, cap: float = math.inf) -> Pending:
        """Ask for a run; await the result for its `Run`. Runs start in the order asked, as workers come free.

        What the history already tells is answered at once and costs nothing, and a run that is already asked
        for is shared. A disqualified configuration gets `wrong` without being run.
        """
        pending = self.flights.ask(configuration, pair, min(cap, self.cutoff))
        self._known_in_a_row = self._known_in_a_row + 1 if pending.done else 0
        if self._known_in_a_row > 100_000 + 20 * len(self.history.runs):
            raise NothingNewError
        return pending

    def cancel(self, pending: Pending) -> None:
        """Stop a run. It ends `capped` and is charged its time, unless it finishes first."""
        self.flights.cancel(pending)

    def vacancy(self) -> Future[None]:
        """Wait until a worker is free and no run waits for it.

        Await this once for each candidate considered: a long series of vacancies without a new run is how the
        job sees that the space is exhausted.
        """
        waiter: Future[None] = Future()
        self._agenda.vacancy_waiters.append(waiter)
        return waiter

    def spawn[T](self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        """Run a coroutine beside the caller; await the result, or `all_of` or `first_of` several."""
        return self._agenda.tasks.spawn(coroutine)

    def ask(self, question: Question) -> Future[Answer | None]:
        """Ask the surrogate about all runs so far. None means that it did not answer in time: go on without."""
        self._inquiries_made += 1
        inquiry = Inquiry(
            self._inquiries_made,
            question,
            self.random.getrandbits(31),
            len(self.history.runs),
            len(self.history.configurations),
            tuple(self.history.number(each) for each in self.history.disqualified),
            Future(),
        )
        self._agenda.inquiries[inquiry.number] = inquiry
        return inquiry.answer

    def note(self, note: dict[str, JsonValue]) -> None:
        """Leave something of the search's inner state in the job's record, for later analysis."""
        self._agenda.notes.append(note)

    def announce(self, configuration: Configuration) -> None:
        """Make this the job's answer from now on. One that is disqualified or was never measured is ignored."""
        if self._is_eligible(configuration) and configuration is not self.incumbent:
            self.incumbent = configuration
            self._agenda.incumbents.append(configuration)

    def nominate(self, configuration: Configuration) -> None:
        """If the default stays, the final test tries this one, and it becomes the answer if its gain is proven."""
        self.nominee = configuration if self._is_eligible(configuration) else self.default

    @property
    def candidate(self) -> Configuration:
        """The one for the final test."""
        default_stays = self.incumbent is self.default and self.space.has_default
        return self.nominee if default_stays and self._is_eligible(self.nominee) else self.incumbent

    def _is_eligible(self, configuration: Configuration) -> bool:
        return configuration is self.default or bool(
            configuration.measured and not configuration.disqualified
        )
