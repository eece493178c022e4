"""A job's progress on standard error: a live display on a terminal, plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console, Group
lazy from rich.live import Live
lazy from rich.progress_bar import ProgressBar
lazy from rich.text import Text

from tunery_core.quantities import format_duration
from tunery_core.wording import counted
from tunery_proto.jobs import JobState, JobStatus

FIRST_LINE_SECONDS = 2.0
LONGEST_SILENCE_SECONDS = 300.0
FEWEST_PAIRS_SHOWN = 6
"""On fewer, one lucky run can look like a tenfold gain."""

Describer = Callable[[JobStatus], list[str]]


def describe(status: JobStatus) -> list[str]:
    if status.waiting:
        return [f"waiting: {status.waiting}"]
    if status.state is JobState.TESTING:
        return [f"testing the default and the best on unseen instances: {counted(status.test_runs, 'run')}"]
    budget = f"{status.progress:.0%} of the budget, {counted(status.runs, 'run')}"
    budget += f", {counted(status.configurations, 'configuration')}"
    return [budget + _time_left(status), f"incumbent: {_incumbent(status)}"]


def describe_measuring(status: JobStatus) -> list[str]:
    """For a check or a validation, which makes a fixed number of runs and searches for nothing."""
    return [f"{status.runs:,} of {counted(status.budget.runs or 0, 'run')}{_time_left(status)}"]


@contextmanager
def progress_display(describe: Describer = describe) -> Iterator[Callable[[JobStatus], None]]:
    """Gives the function to call with each new status."""
    if not sys.stderr.isatty():
        yield _PlainLines(describe).show
        return

    with Live(console=Console(stderr=True), auto_refresh=False, transient=True) as live:

        def show(status: JobStatus) -> None:
            lines = map(Text, [*describe(status), *status.notices])
            live.update(Group(ProgressBar(1.0, status.progress, width=60), Text(), *lines), refresh=True)

        yield show


def _time_left(status: JobStatus) -> str:
    if not 0.01 < status.progress < 1:
        return ""
    return f", about {format_duration(round(status.wall_seconds * (1 / status.progress - 1)))} left"


def _incumbent(status: JobStatus) -> str:
    train = status.train
    if status.best == status.default:
        return "the starting configuration"
    if train is None or train.best is None or train.pairs < FEWEST_PAIRS_SHOWN:
        changes = sum(status.default.get(name) != value for name, value in status.best.items())
        return f"a configuration with {counted(changes, 'change')}"
    runs = counted(train.pairs, "training run")
    if status.objective == "runtime" and train.speedup:
        return f"{train.speedup:.2f}× as fast as the default on {runs}"
    against = "" if train.default is None else f" against the default's {train.default:.6g}"
    return f"{train.best:.6g}{against} on {runs}"


class _PlainLines:
    """The pauses between lines grow with the job's age, so that a log of two days stays short."""

    def __init__(self, describe: Describer) -> None:
        self._describe = describe
        self._began = time.monotonic()
        self._next = FIRST_LINE_SECONDS
        self._told: set[str] = set()

    def show(self, status: JobStatus) -> None:
        for notice in status.notices:
            if notice not in self._told:
                self._told.add(notice)
                print(f"note: {notice}", file=sys.stderr, flush=True)
        age = time.monotonic() - self._began
        if age >= self._next:
            self._next = age + min(max(5.0, age / 4), LONGEST_SILENCE_SECONDS)
            print("; ".join(self._describe(status)), file=sys.stderr, flush=True)
