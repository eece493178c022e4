"""`tunery run` and `tunery resume`."""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from tunery.interruption import interruptible
from tunery.options import AsJson, Workers
lazy from tunery.api import added_budget
lazy from tunery.embedded import Watcher
lazy from tunery.folder import JobFolder
lazy from tunery.local_jobs import default_folder, resume_job, run_job
lazy from tunery.progress import progress_display
lazy from tunery.reports import write_job_report
lazy from tunery.summary import print_status
lazy from tunery.warm_start import warm_started
lazy from tunery_core.scenario import load_scenario
lazy from tunery_core.wording import printable
lazy from tunery_proto.jobs import JobStatus
lazy from tunery_proto.runs import RunStatus

app = typer.Typer()


@app.command()
def run(
    scenario: Annotated[
        Path, typer.Argument(help="scenario.yaml, or a scenario.txt of irace, SMAC or ParamILS.")
    ],
    out: Annotated[
        Path | None, typer.Option(help="The job's folder. Default: a new one in tunery-jobs/.")
    ] = None,
    workers: Workers = None,
    configurator: Annotated[
        str | None, typer.Option(help="auto, roar, irace, irace-rf, smac2, smac3, paramils, gga or gps.")
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Instead of the scenario's.")] = None,
    warm_start: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An earlier job, whose best settings are tried first.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Tune a solver on this machine."""
    loaded = load_scenario(scenario, configurator=configurator, seed=seed, workers=workers)
    for notice in loaded.notices:
        print(f"note: {notice}", file=sys.stderr)
    spec = warm_started(loaded.spec, warm_start) if warm_start else loaded.spec
    folder = out or default_folder(spec)
    _attend(folder, lambda watch: run_job(spec, JobFolder(folder), watch), as_json)


@app.command()
def resume(
    folder: Annotated[Path, typer.Argument(help="The job's folder.")],
    add_solver_time: Annotated[
        str | None, typer.Option(metavar="TIME", help="More budget, such as 2h.")
    ] = None,
    add_wall_time: Annotated[str | None, typer.Option(metavar="TIME", help="More time on the clock.")] = None,
    add_runs: Annotated[int | None, typer.Option(min=1, help="More runs.")] = None,
    workers: Workers = None,
    mix_cpu_models: Annotated[
        bool,
        typer.Option("--mix-cpu-models", help="Go on although the job was timed on another kind of CPU."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Go on with an interrupted job, or give a job more budget."""
    more = added_budget(add_solver_time, add_wall_time, add_runs)
    _attend(
        folder, lambda watch: resume_job(JobFolder(folder), more, workers, mix_cpu_models, watch), as_json
    )


def _attend(folder: Path, job: Callable[[Watcher], JobStatus], as_json: bool) -> None:
    way_on = f"Go on with: tunery resume {shlex.quote(str(folder))}"
    with interruptible(way_on), progress_display() as watch:
        status = job(watch)
    print_status(_with_first_crash(status, folder), as_json)
    if status.failure:
        raise typer.Exit(1)
    sys.stdout.flush()
    print(f"\nReport: {write_job_report(folder)}", file=sys.stderr if as_json else sys.stdout)


def _with_first_crash(status: JobStatus, folder: Path) -> JobStatus:
    if status.failure or not status.statuses.get(RunStatus.CRASHED):
        return status
    with JobFolder(folder).reading() as reader:
        if not (crash := reader.first_crash()):
            return status
    notice = printable(f"The first crash was on the instance {crash[0]}: {crash[1].reason}")
    return status.model_copy(update={"notices": (*status.notices, notice)})
