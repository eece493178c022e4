"""A job's result on standard output."""

import sys

from tunery_core.command_line import value_text
from tunery_core.quantities import format_duration
from tunery_core.wording import counted, printable
from tunery_proto.jobs import Comparison, JobState, JobStatus
from tunery_proto.runs import Failure

MOST_CHANGES = 15


def print_status(status: JobStatus, as_json: bool) -> None:
    """A failure also goes to standard error, where it is seen whatever reads the output."""
    if as_json:
        print(status.model_dump_json(indent=2))
    elif status.state is not JobState.FAILED:
        print("\n".join(_lines(status)))
    if status.failure:
        print(failure_text(status.failure), file=sys.stderr)


def failure_text(failure: Failure) -> str:
    lines = [f"error: {failure.reason}"]
    if failure.command:
        where = f" in {failure.directory}" if failure.directory else ""
        lines += [
            "",
            f"To repeat the run{where}:",
            *(f"  {printable(line)}" for line in failure.command.split("\n")),
        ]
    if failure.output.strip():
        lines += ["", "Its output ended with:"]
        lines += [f"  {printable(line.expandtabs())}" for line in failure.output.splitlines()[-30:]]
    return "\n".join(lines)


def _costs_text(comparison: Comparison, status: JobStatus) -> str:
    digits, unit = (3, " s") if status.objective == "runtime" else (6, "")
    is_default = status.search_best == status.default and comparison.default is not None
    costs = {"default": comparison.default, "best": None if is_default else comparison.best}
    return ", ".join(f"{name} {cost:.{digits}g}{unit}" for name, cost in costs.items() if cost is not None)


def _lines(status: JobStatus) -> list[str]:
    counts = ", ".join(f"{count} {name}" for name, count in status.statuses.items())
    lines = [
        status.verdict or f"The job is {status.state}.",
        "",
        f"search   {counted(status.runs, 'run')} of {counted(status.configurations, 'configuration')}"
        f" by {status.configurator} ({counts or 'none yet'})",
        f"time     {format_duration(status.solver_seconds)} in the solver,"
        f" {format_duration(status.wall_seconds)} on the clock",
    ]
    if status.test:
        costs = _costs_text(status.test, status)
        effort = f"{counted(status.test_runs, 'run')}, {format_duration(status.test_seconds)}"
        lines.append(f"test     {costs} ({effort})")
    lines += [f"{'best' if not row else '':9}{change}" for row, change in enumerate(_changes(status))]
    lines += [f"note     {notice}" for notice in status.notices]
    if status.command:
        lines += ["", "Use from now on:", *(f"  {line}" for line in status.command.splitlines())]
    return lines


def _changes(status: JobStatus) -> list[str]:
    """Without a command line, as for a wrapper, nothing else shows the best: then it is listed whole."""
    if status.train and status.train.default is None:  # there is no default to differ from
        return [", ".join(f"{name} = {value_text(value)}" for name, value in status.best.items())]
    kept = {name for name, value in status.default.items() if status.best.get(name) == value}
    changes = [
        f"{name} = {value_text(value)}"
        + (f" (was {value_text(status.default[name])})" if name in status.default else "")
        for name, value in status.best.items()
        if name not in kept
    ]
    if status.command is None:
        same = [f"{name} = {value_text(value)}" for name, value in status.best.items() if name in kept]
        return [*changes, *([", ".join(same)] if same else [])]
    if len(changes) > MOST_CHANGES + 1:
        changes[MOST_CHANGES:] = [f"and {len(changes) - MOST_CHANGES} more changes"]
    return changes
