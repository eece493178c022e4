"""`tunery simulate`: a recorded job as a simulated scenario."""

from pathlib import Path
from typing import Annotated
lazy import json
lazy import shlex

import typer

from tunery.options import AsJson
lazy from tunery.simulated_copy import write_simulated_copy

app = typer.Typer()


@app.command()
def simulate(
    folder: Annotated[Path, typer.Argument(help="The job's folder.")],
    out: Annotated[Path, typer.Option(help="A new folder for the scenario and its run table.")],
    as_json: AsJson = False,
) -> None:
    """Write a scenario whose solver is a model of a job's runs."""
    scenario = write_simulated_copy(folder, out)
    if as_json:
        print(json.dumps({"scenario": str(scenario)}))
    else:
        print(f"Tune on the model with: tunery run {shlex.quote(str(scenario))} --out FOLDER")
