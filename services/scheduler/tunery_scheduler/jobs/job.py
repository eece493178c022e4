"""One job in memory: passes events to its search, then to its final test, and notes all for the journal."""

import json
import math
from datetime import datetime

from pydantic import JsonValue
from pydantic_core import to_json

from tunery_core.space import Space
from tunery_proto.base import Document
from tunery_proto.jobs import Budget, Incumbent, JobSpec, JobState
from tunery_proto.runs import RunResult, RunStatus
from tunery_proto.surrogate import Answer
from tunery_proto.target import CommandTarget
from tunery_scheduler.configurators.base import load_configurator
from tunery_scheduler.jobs.final_test import EarlierRun, FinalTest
from tunery_scheduler.journal.entries import Event, Kind, Phase, RunEntry
from tunery_scheduler.search.engine import Outcome, Search
from tunery_scheduler.search.flights import Flight
from tunery_scheduler.search.history import Configuration

MOST_NOTICES = 20
# A failure's output is kept for the first failures only: the thousandth tells nothing new.
FAILURES_WITH_OUTPUT = 200


class Job:
    def __init__(self, job: str, spec: JobSpec, created: datetime) -> None:
        self.id = job
        self.spec = spec
        self.created = created
        self.number = 0
        """Its key in the journal."""
        configurator = load_configurator(spec.configurator)
        space = Space(spec.space)
        self.space = (
            space.discretised(keeping=spec.initial) if spec.discrete or configurator.discrete else space
        )
        self.search = Search(spec, self.space, configurator, job.encode())
        self.final_test = FinalTest(spec, self.space, job.encode() + b"/test")
        self.state = JobState.SEARCHING
        self.now = 0.0
        """The clock of the current phase: wall seconds during which the job was being served."""
        self.cpu_model: str | None = None
        self.notices: dict[str, None] = {}
        self.sequence = 0
        self.new_runs: list[RunEntry] = []
        self.new_events: list[Event] = []
        """The two are emptied by whoever commits them."""
        self.noted_incumbents = 0
        self.noted_nominee = self.search.tuning.nominee
        self._workers = 0
        self._failures = 0

    @property
    def active(self) -> Search:
        """The search that runs are made for now."""
        return self.final_test.search or self.search

    @property
    def searches(self) -> list[Search]:
        return [each for each in (self.search, self.final_test.search) if each]

    @property
    def has_checker(self) -> bool:
        return isinstance(self.spec.target, CommandTarget) and self.spec.target.checker is not None

    @property
    def phase(self) -> Phase:
        return "search" if self.active is self.search else "test"

    def set_workers(self, workers: int) -> None:
        self._workers = workers
        if workers != self.active.tuning.workers and not self.state.ended:
            self._note_input(Kind.WORKERS, workers)
            self.active.set_workers(self.now, workers)
            self.settle()

    def check_deadline(self) -> None:
        ledger = self.active.tuning.ledger
        if self.now >= (ledger.budget.wall_time or math.inf) and not ledger.out_of_time:
            self._note_input(Kind.DEADLINE, None)
            self.active.advance(self.now)
            self.settle()

    def extend(self, budget: Budget) -> None:
        """Go on under a new total budget. That also takes up a job that was cancelled."""
        if self.phase == "test":
            self.now = self.search.tuning.ledger.elapsed
        self.final_test.close()
        self.note(Kind.BUDGET, budget)
        self.search.set_budget(self.now, budget)
        self.settle()

    def cancel(self) -> None:
        if not self.state.ended:
            self._note_input(Kind.HALT, None)
            self.active.halt(self.now)
            self.settle()

    def answer(self, number: int, answer: Answer | None) -> None:
        self.note(Kind.ANSWER, {"number": number, "answer": answer.model_dump() if answer else None})
        self.search.answer(self.now, number, answer)
        self.settle()

    def withdraw(self, flight: Flight) -> None:
        self._note_input(Kind.WITHDRAWN, flight.id)
        self.active.withdraw(self.now, flight)
        self.settle()

    def receive(self, flight: Flight, result: RunResult) -> None:
        outcome = self._outcome(flight, result)
        configuration = self.search.tuning.configuration(flight.pending.configuration.vector)
        is_new = configuration.number is None
        self.active.land(self.now, flight, outcome)
        if self.phase == "test":
            best = self.search.tuning.candidate
            self.final_test.earlier.append(EarlierRun(best, configuration, flight.pending.pair, outcome))
        self.sequence += 1
        self.new_runs.append(
            RunEntry(
                self.number,
                self.sequence,
                self.now,
                self.phase,
                flight.id,
                self.search.tuning.history.number(configuration),
                to_json(self.space.values(configuration.vector)).decode() if is_new else None,
                *flight.pending.pair,
                flight.cap if flight.cap < math.inf else None,
                outcome.status.value,
                outcome.seconds,
                outcome.quality,
                min(result.cpu_seconds, outcome.seconds) if self.spec.clock == "cpu" else result.cpu_seconds,
                result.wall_seconds,
                result.memory_bytes,
                outcome.answer,
                result.cpu_model,
                self._failure_text(result),
            )
        )
        self.settle()

    def notice(self, text: str) -> None:
        if text not in self.notices and len(self.notices) < MOST_NOTICES:
            self.notices[text] = None
            self.note(Kind.NOTICE, text)

    def note(self, kind: Kind, body: Document | JsonValue) -> None:
        self.sequence += 1
        self.new_events.append(
            Event(self.number, self.sequence, self.now, kind.value, to_json(body).decode())
        )

    def settle(self) -> None:
        """Note what the last event brought about, and move on to the next phase if this one is over."""
        self._note_consequences()
        if self.phase == "search" and self.search.finished and self.final_test.open(self.search):
            self.now = self.active.tuning.ledger.elapsed
            self.active.set_workers(self.now, self._workers)
            self._note_consequences()
        tuning = self.search.tuning
        if (trial := self.final_test.trial_of_nominee(tuning)) and trial.significant:
            tuning.announce(tuning.nominee)
            self._note_consequences()
        if (state := self._state()) is not self.state:
            self.state = state
            self.note(Kind.STATE, state.value)

    def _state(self) -> JobState:
        active = self.active
        if not active.finished:
            return JobState.SEARCHING if active is self.search else JobState.TESTING
        if active.failure:
            return JobState.FAILED
        return JobState.CANCELLED if active.halted else JobState.DONE

    def _note_input(self, kind: Kind, body: JsonValue) -> None:
        # The final test is not replayed: its recorded runs are all that it needs to go on.
        if self.phase == "search":
            self.note(kind, body)

    def _note_consequences(self) -> None:
        active, agenda = self.active, self.search.agenda
        if active.revised:
            verdicts: JsonValue = [[run.number, run.status is RunStatus.WRONG] for run in active.revised]
            self.note(Kind.VERDICTS, {"phase": self.phase, "wrong": verdicts})
            active.revised.clear()
        if len(agenda.incumbents) > self.noted_incumbents:
            self.note(Kind.INCUMBENT, self._incumbent(agenda.incumbents[-1]))
            self.noted_incumbents = len(agenda.incumbents)
        if (nominee := self.search.tuning.nominee) is not self.noted_nominee:
            self.note(Kind.NOMINEE, self.search.tuning.history.number(nominee))
            self.noted_nominee = nominee
        while agenda.notes:
            self.note(Kind.NOTE, agenda.notes.pop(0))

    def _incumbent(self, configuration: Configuration) -> Incumbent:
        tuning = self.search.tuning
        return Incumbent(
            configuration=tuning.history.number(configuration),
            values=self.space.values(configuration.vector),
            runs=tuning.ledger.runs,
            solver_seconds=tuning.ledger.seconds,
            wall_seconds=tuning.ledger.elapsed,
        )

    def _outcome(self, flight: Flight, result: RunResult) -> Outcome:
        status, seconds, quality = result.status, result.seconds, result.quality
        if status is RunStatus.CAPPED and not flight.cancelled and flight.cap < math.inf:
            seconds = max(seconds, flight.cap)
        if quality is not None and not math.isfinite(quality):
            quality = None
        if status is RunStatus.SOLVED and quality is None and self.spec.objective == "quality":
            status = RunStatus.CRASHED
        charged = self.active.tuning.ledger.affordable(flight.cap, seconds)
        if charged < seconds and status is RunStatus.SOLVED:
            # A wrapper that rounds its cap up solved it, but in more time than the budget had left.
            status = RunStatus.CAPPED
        if status is RunStatus.CAPPED and charged >= (self.spec.cutoff or math.inf):
            status = RunStatus.TIMEOUT
        if result.failure and result.failure.fatal:
            # It says nothing of the configuration, so a job that is taken up again repeats it.
            status = RunStatus.CAPPED
        return Outcome(status, charged, quality, result.answer, result.failure)

    def _failure_text(self, result: RunResult) -> str | None:
        if result.failure is None:
            return None
        self._failures += 1
        brief = self._failures > FAILURES_WITH_OUTPUT and not result.failure.fatal
        return json.dumps(result.failure.model_dump(exclude={"output"} if brief else None))
