"""A job's log: the entries of its journal that a person wants to hear of, as sentences."""

import heapq
import json
from itertools import islice, takewhile
from operator import attrgetter

from tunery_core.command_line import value_text
from tunery_proto.api import LogEntry, LogPage
from tunery_proto.runs import Failure
from tunery_scheduler.journal.entries import Event, Kind, RunEntry
from tunery_scheduler.journal.store import Journal

_PAGE = 500
_KINDS = (Kind.WORKERS, Kind.BUDGET, Kind.INCUMBENT, Kind.NOTICE, Kind.STATE)


def log_page(journal: Journal, job: str, after: int) -> LogPage:
    number = journal.job(job).number
    # What is committed between the two queries below is left for the next page, or some would be skipped.
    last = journal.last_sequence(number)
    if last <= after:
        return LogPage(entries=(), next=after)
    events = map(_describe_event, journal.events(number, _KINDS, after))
    failures = map(_describe_failure, journal.failed_runs(number, after))
    merged = heapq.merge(events, failures, key=attrgetter("sequence"))
    entries = tuple(islice(takewhile(lambda entry: entry.sequence <= last, merged), _PAGE))
    return LogPage(entries=entries, next=entries[-1].sequence if len(entries) == _PAGE else last)


def _describe_event(event: Event) -> LogEntry:
    body = json.loads(event.body)
    match event.kind:
        case Kind.WORKERS:
            text = f"up to {body} run(s) at a time"
        case Kind.BUDGET:
            text = ", ".join(f"{name} {limit}" for name, limit in body.items() if limit is not None)
        case Kind.INCUMBENT:
            values = " ".join(f"{name}={value_text(value)}" for name, value in body["values"].items())
            text = f"configuration {body['configuration']} after {body['runs']} runs: {values}"
        case _:
            text = body
    entry = {"sequence": event.sequence, "seconds": event.at, "kind": event.kind, "text": text}
    return LogEntry.model_validate(entry)


def _describe_failure(run: RunEntry) -> LogEntry:
    failure = Failure.model_validate_json(run.failure or "")
    lines = (
        f"configuration {run.configuration}, {run.status}: {failure.reason}",
        failure.command,
        failure.output,
    )
    text = "\n".join(line.rstrip() for line in lines if line)
    return LogEntry(sequence=run.sequence, seconds=run.at, kind="failure", text=text)
