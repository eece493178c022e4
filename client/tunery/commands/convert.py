"""`tunery convert`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from tunery.options import AsJson
lazy from tunery.new_files import write_new_files
lazy from tunery_core.errors import InputError
lazy from tunery_core.scenario import load_scenario
lazy from tunery_core.scenario.conversion import convert_scenario

app = typer.Typer()


@app.command()
def convert(
    scenario: Annotated[Path, typer.Argument(help="A scenario of irace, SMAC, ParamILS, GPS or AClib.")],
    out: Annotated[
        Path | None,
        typer.Option(help="The file to write, or - to print it. Default: scenario.yaml beside it."),
    ] = None,
    configurator: Annotated[str | None, typer.Option(help="Keep the file's settings for this one.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write another tool's scenario as scenario.yaml."""
    printing = out == Path("-")
    written = scenario.with_name("scenario.yaml") if out is None or printing else out
    written = written / "scenario.yaml" if written.is_dir() else written
    text, notices = convert_scenario(scenario, written.parent, configurator)
    if not printing:
        write_new_files({written: text})
        try:
            load_scenario(written)
        except InputError as error:
            notices.append(f"It cannot run here yet: {error}")
    if as_json:
        print(json.dumps({"scenario": None if printing else str(written), "text": text, "notices": notices}))
        return
    for notice in notices:
        print(f"note: {notice}", file=sys.stderr)
    print(text.rstrip() if printing else f"Wrote {written}")
