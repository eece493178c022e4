"""A cluster's jobs and logs as text."""

import json
import re

from tunery.progress import describe
from tunery.summary import print_status
from tunery_core.quantities import format_duration
from tunery_proto.api import LogEntry
from tunery_proto.jobs import JobStatus

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_remote_status(status: JobStatus, as_json: bool) -> None:
    if as_json or status.state.ended:
        print_status(status, as_json)
    else:
        lines = [f"{status.name} is {status.state}", *describe(status), *status.notices]
        print(_printable("\n".join(lines)))


def print_jobs(jobs: list[JobStatus], as_json: bool) -> None:
    if as_json:
        print(json.dumps({"jobs": [job.model_dump(mode="json") for job in jobs]}, indent=2))
        return
    print(f"{'job':14}{'created':18}{'state':11}{'budget':>6}{'runs':>9}  name")
    for job in jobs:
        created, name = f"{job.created.astimezone():%Y-%m-%d %H:%M}", " ".join(_printable(job.name).split())
        print(f"{job.job:14}{created:18}{job.state:11}{job.progress:6.0%}{job.runs:9}  {name}")


def log_line(entry: LogEntry) -> str:
    head = f"{format_duration(round(entry.seconds, 1)):>9}  {entry.kind:10}"
    return head + _printable(entry.text).replace("\n", "\n" + " " * len(head))


def _printable(text: str) -> str:
    """Other people's job names and solvers' output must not steer the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)
