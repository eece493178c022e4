"""`tunery check`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tunery.options import AsJson, Workers
lazy from tunery.checking.check import check_scenario, describe_check
lazy from tunery.progress import describe_measuring, progress_display
lazy from tunery.summary import failure_text
lazy from tunery_core.scenario import load_scenario

app = typer.Typer()


@app.command()
def check(
    scenario: Annotated[Path, typer.Argument(help="scenario.yaml, or another tool's scenario.txt.")],
    instances: Annotated[int, typer.Option(min=0, help="How many to run the default on; 0 only reads.")] = 5,
    workers: Workers = None,
    configurator: Annotated[str | None, typer.Option(help="Check the file's settings for this one.")] = None,
    as_json: AsJson = False,
) -> None:
    """Try a scenario's default, and suggest a cutoff and a budget."""
    loaded = load_scenario(scenario, configurator=configurator, workers=workers)
    with progress_display(describe_measuring) as watch:
        checked = check_scenario(loaded, instances, watch)
    print(checked.model_dump_json(indent=2) if as_json else describe_check(checked, loaded.spec))
    if checked.failure:
        print(failure_text(checked.failure), file=sys.stderr)
        raise typer.Exit(1)
