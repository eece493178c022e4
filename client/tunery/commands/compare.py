from pathlib import Path
from typing import Annotated

import typer

from tunery.options import AsJson
lazy from tunery.reports import compare_file, print_findings

app = typer.Typer()


@app.command()
def compare(
    file: Annotated[
        Path,
        typer.Argument(help="CSV: a column per configurator, or the columns scenario, configurator, value."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(help="A folder for the page, the tables (CSV, LaTeX) and figures (SVG, PDF)."),
    ] = None,
    default: Annotated[str | None, typer.Option(help="The baseline, if it is not named 'default'.")] = None,
    value: Annotated[str | None, typer.Option(help="The column of results in a long file.")] = None,
    maximize: Annotated[bool, typer.Option("--maximize", help="Higher is better.")] = False,
    sample: Annotated[
        int, typer.Option(min=1, help="Keep the best of this many repetitions, by the column 'train'.")
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Rank configurators from a table of results."""
    findings = compare_file(file, out, default=default, value=value, maximize=maximize, sample=sample)
    print_findings(findings, out, as_json)
