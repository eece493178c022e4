"""The commands that talk to a cluster at TUNERY_URL, with TUNERY_TOKEN."""

import json
import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from tunery.options import AsJson
lazy from tunery.interruption import INTERRUPTED
lazy from tunery.progress import progress_display
lazy from tunery.remote import Client, study_commands
lazy from tunery.remote.display import log_line, print_jobs, print_remote_status
lazy from tunery.studies import is_study_file
lazy from tunery.summary import print_status
lazy from tunery_proto.api import LogEntry

app = typer.Typer()

Job = Annotated[str, typer.Argument(help="The id that `tunery submit` printed.")]
Wait = Annotated[
    bool, typer.Option("--wait", help="Follow it to its end, also through a scheduler's restart.")
]


@app.command()
def submit(
    scenario: Annotated[Path, typer.Argument(help="A scenario of any kind, or a study.")],
    wait: Wait = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="The most runs at a time. Default: no limit.")
    ] = None,
    configurator: Annotated[str | None, typer.Option(help="Instead of the scenario's.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Instead of the scenario's.")] = None,
    pool: Annotated[str | None, typer.Option(help="The runners' pool, instead of the scenario's.")] = None,
    shared: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FOLDER", help="The runners see this folder under the same path: do not upload it."
        ),
    ] = None,
    key: Annotated[
        str | None, typer.Option(help="Submitting again with this key gives the same job.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Start a job or a study on a cluster."""
    with Client() as client:
        if is_study_file(scenario):
            if (workers, configurator, seed) != (None, None, None):
                raise typer.BadParameter("a study's file sets its workers, configurators and seed")
            study = client.studies.submit(scenario, pool=pool, shared=shared or (), key=key)
            study_commands.show_started(client.studies, study, wait, as_json)
            return
        started = client.submit(
            scenario,
            configurator=configurator,
            seed=seed,
            workers=workers,
            pool=pool,
            shared=shared or (),
            key=key,
        )
        if wait:
            print(f"job {started.job}", file=sys.stderr)
            _attend(client, started.job, as_json)
        else:
            print(started.model_dump_json(indent=2) if as_json else started.job)


@app.command()
def status(
    job: Annotated[str | None, typer.Argument(help="A job's id. Without one, the jobs are listed.")] = None,
    wait: Wait = False,
    limit: Annotated[int, typer.Option(min=1, help="How many jobs to list, the newest first.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Show where a cluster's job stands, or list its jobs."""
    with Client() as client:
        if job is None:
            print_jobs(list(islice(client.jobs(), limit)), as_json)
            if not as_json:
                study_commands.print_studies(client.studies.all()[:limit])
        elif study_commands.is_study(job) and wait:
            study_commands.attend(client.studies, job, as_json)
        elif study_commands.is_study(job):
            study_commands.show(client.studies, client.studies.status(job), as_json)
        elif wait:
            _attend(client, job, as_json)
        else:
            print_remote_status(client.status(job), as_json)


@app.command()
def logs(
    job: Job,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on until the job ends.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print a cluster job's incumbents, notices and failed runs."""
    with Client() as client:
        events = client.follow(job) if follow else client.log(job)
        entries = (event for event in events if isinstance(event, LogEntry))
        if as_json:
            print(json.dumps({"job": job, "entries": [entry.model_dump() for entry in entries]}, indent=2))
            return
        for entry in entries:
            print(log_line(entry), flush=True)


@app.command()
def cancel(job: Job, as_json: AsJson = False) -> None:
    """Stop a cluster's job. What it has found is kept."""
    with Client() as client:
        if study_commands.is_study(job):
            study_commands.show(client.studies, client.studies.cancel(job), as_json)
            return
        client.cancel(job)
        print_remote_status(client.wait(job), as_json)


@app.command()
def pull(
    job: Job,
    folder: Annotated[
        Path | None, typer.Argument(help="Default: tunery-jobs/JOB.", show_default=False)
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The same as FOLDER.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write a cluster's job as a job folder, for report, export, validate and resume; or a study's report."""
    destination = out or folder or Path("tunery-jobs", job)
    with Client() as client:
        if study_commands.is_study(job):
            study_commands.show(client.studies, client.studies.status(job), as_json, destination)
            return
        pulled = client.pull(job, destination)
    details = pulled.model_dump(mode="json") | {"folder": str(destination)}
    print(json.dumps(details, indent=2) if as_json else destination)


def _attend(client: Client, job: str, as_json: bool) -> None:
    try:
        with progress_display() as watch:
            final = client.wait(job, watch)
    except KeyboardInterrupt:
        print(f"The job goes on. Follow it with: tunery status {job} --wait", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    print_status(final, as_json)
    if final.failure:
        raise typer.Exit(1)
