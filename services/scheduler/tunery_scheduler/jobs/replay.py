"""Bringing a job back from its journal."""

import json
from collections.abc import Iterable

from pydantic import ValidationError

from tunery_core.bulk import collector_paused
from tunery_proto.jobs import Budget, Incumbent, JobSpec, JobState
from tunery_proto.runs import Failure, RunStatus
from tunery_proto.surrogate import Answer
from tunery_scheduler.jobs.final_test import EarlierRun
from tunery_scheduler.jobs.job import Job
from tunery_scheduler.journal.entries import Event, Kind, RunEntry
from tunery_scheduler.journal.store import Journal, StoredJob
from tunery_scheduler.search.engine import Outcome
from tunery_scheduler.search.flights import Flight
from tunery_scheduler.search.pairs import Pair

DIVERGED = (
    "The configurator no longer repeats its earlier choices, so it goes on warm from all recorded runs."
)


class DivergedError(Exception):
    """The configurator does not ask for what the journal says that it asked for."""


@collector_paused()
def restore(journal: Journal, stored: StoredJob) -> Job:
    """The job as it was at its last commit. Its runs in flight are asked for again."""
    spec, last = journal.spec(stored.number), journal.last_sequence(stored.number)
    restarts = [event.sequence for event in journal.events(stored.number, [Kind.RESTART])]
    # A failure is replayed like all else, so going on after one takes a fresh configurator.
    diverged = False
    job = None
    if stored.status.state is not JobState.FAILED:
        try:
            job = _rebuild(stored, spec, journal.entries(stored.number), max(restarts, default=0))
        except DivergedError:
            diverged = True
    restarted = job is None
    job = job or _rebuild(stored, spec, journal.entries(stored.number), last + 1)
    job.sequence = last
    if restarted:
        job.note(Kind.RESTART, None)
    if diverged:
        job.notice(DIVERGED)
    job.state = stored.status.state
    job.settle()
    return job


def _rebuild(stored: StoredJob, spec: JobSpec, entries: Iterable[RunEntry | Event], replay_after: int) -> Job:
    job = Job(stored.status.job, spec, stored.status.created)
    job.number = stored.number
    for entry in entries:
        if isinstance(entry, RunEntry):
            job.cpu_model = job.cpu_model or entry.cpu_model or None
            _take_run(job, entry, replayed=entry.sequence > replay_after)
            continue
        if entry.kind == Kind.NOTICE:
            job.notices[json.loads(entry.body)] = None
        elif entry.kind == Kind.BUDGET:
            job.final_test.close()
        if entry.sequence > replay_after:
            _replay_event(job, entry)
        else:
            _recall_event(job, entry)
    job.now = job.search.tuning.ledger.elapsed
    job.search.revised.clear()
    job.noted_incumbents = len(job.search.agenda.incumbents)
    job.noted_nominee = job.search.tuning.nominee
    job.search.agenda.notes.clear()
    job.search.flights.changed.clear()
    return job


def _take_run(job: Job, entry: RunEntry, replayed: bool) -> None:
    tuning, pair = job.search.tuning, Pair(entry.instance, entry.seed)
    failure = Failure.model_validate_json(entry.failure) if entry.failure else None
    outcome = Outcome(RunStatus(entry.status), entry.seconds, entry.quality, entry.answer, failure)
    if entry.phase == "test":
        configuration = tuning.history.configurations[entry.configuration]
        job.final_test.earlier.append(EarlierRun(tuning.candidate, configuration, pair, outcome))
        job.final_test.elapsed = entry.at
    elif replayed:
        job.search.land(entry.at, _flight(job, entry.run), outcome)
    else:
        if entry.parameters is None:
            configuration = tuning.history.configurations[entry.configuration]
        else:
            configuration = tuning.configuration(job.space.vector(json.loads(entry.parameters)))
        job.search.recall(configuration, pair, outcome)
        tuning.ledger.elapsed = entry.at


def _replay_event(job: Job, event: Event) -> None:
    search, body = job.search, json.loads(event.body)
    match event.kind:
        case Kind.WORKERS:
            search.set_workers(event.at, body)
        case Kind.BUDGET:
            search.set_budget(event.at, Budget.model_validate(body))
        case Kind.HALT:
            search.halt(event.at)
        case Kind.DEADLINE:
            search.advance(event.at)
        case Kind.WITHDRAWN:
            search.withdraw(event.at, _flight(job, body))
        case Kind.ANSWER:
            if body["number"] not in search.agenda.inquiries:
                raise DivergedError
            search.answer(event.at, body["number"], _answer(body["answer"]))
        case Kind.INCUMBENT:
            # A nominee wins in the final test, which is not replayed.
            if search.finished and body["configuration"] == search.tuning.candidate.number:
                search.tuning.announce(search.tuning.candidate)
            if body["configuration"] != search.tuning.incumbent.number:
                raise DivergedError


def _answer(stored: object) -> Answer | None:
    try:
        return None if stored is None else Answer.model_validate(stored)
    except ValidationError:
        # Another version's model gave it, so this version's configurator asks something else.
        raise DivergedError from None


def _recall_event(job: Job, event: Event) -> None:
    tuning = job.search.tuning
    match event.kind:
        case Kind.BUDGET:
            tuning.ledger.budget = Budget.model_validate_json(event.body)
        case Kind.DEADLINE:
            tuning.ledger.elapsed = event.at
        case Kind.INCUMBENT:
            tuning.announce(
                tuning.history.configurations[Incumbent.model_validate_json(event.body).configuration]
            )
        case Kind.NOMINEE:
            tuning.nominate(tuning.history.configurations[int(event.body)])


def _flight(job: Job, run: str) -> Flight:
    flight = job.search.flights.flying.get(run)
    if flight is None:
        raise DivergedError
    return flight
