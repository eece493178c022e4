"""`tunery export` and `tunery validate`: what can be done with a job's folder."""

import shlex
import sys
from pathlib import Path
from typing import Annotated
lazy import json

import typer

from tunery.options import AsJson, Workers
lazy from tunery.folder import JobFolder
lazy from tunery.progress import describe_measuring, progress_display
lazy from tunery.validation import (
    describe_unsolved,
    describe_validation,
    is_the_default,
    validate_configuration,
)
lazy from tunery_core.errors import InputError
lazy from tunery_core.scenario import load_scenario
lazy from tunery_proto.base import Values

app = typer.Typer()


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="The job's folder.")],
    test: Annotated[
        bool, typer.Option("--test", help="The final test's runs instead of the search's.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print a job's run table as CSV."""
    with JobFolder(folder).reading() as reader:
        if as_json:
            rows = list(reader.rows("test" if test else "search"))
            print(json.dumps({"columns": reader.columns(), "rows": rows}))
        else:
            reader.write_csv(sys.stdout, "test" if test else "search")
    sys.stdout.flush()  # here a full disk or a closed pipe is still reported plainly


@app.command()
def validate(
    source: Annotated[Path, typer.Argument(help="A job's folder, or a scenario.")],
    settings: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=VALUE]...",
            help="Changes to the default. Without any: the best of the job's search.",
        ),
    ] = None,
    repetitions: Annotated[int, typer.Option(min=1, max=10, help="Seeds per instance.")] = 1,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Run a configuration beside the default on the test set."""
    if stray := next((each for each in settings or () if "=" not in each), None):
        raise InputError(f"'{stray}' is not a setting", "Write it as NAME=VALUE.")
    values: Values = {name: value for name, _, value in (each.partition("=") for each in settings or ())}
    if source.is_dir():
        with JobFolder(source).reading() as reader:
            spec, values = reader.spec, values or reader.status.search_best
    elif values:
        spec = load_scenario(source).spec
    else:
        raise InputError("there is no configuration to validate", "Add NAME=VALUE, or give a job's folder.")
    name = "given configuration" if settings else "search's best"
    if settings and is_the_default(spec, values):
        raise InputError(
            "there is nothing to compare: the given configuration is the default",
            f"Change an active parameter: tunery validate {shlex.quote(str(source))} NAME=VALUE",
        )
    spec = spec.model_copy(update={"workers": workers or spec.workers})
    with progress_display(describe_measuring) as watch:
        comparison, record = validate_configuration(spec, values, repetitions, watch)
    for note in describe_unsolved(record, name):
        print(f"note: {note}", file=sys.stderr)
    if as_json:
        print(comparison.model_dump_json(indent=2))
    else:
        print(*describe_validation(comparison, record, spec, name), *record.status.notices, sep="\n")
