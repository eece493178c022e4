"""`tunery space`: show, sample, discretise or convert a parameter space."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
lazy import numpy as np

from tunery.options import AsJson
lazy from tunery.space_view import describe, summary
lazy from tunery_core.errors import InputError
lazy from tunery_core.space import Space
lazy from tunery_core.space_formats import convert_space, read_configurations, read_space, with_default
lazy from tunery_core.tables import write_table

app = typer.Typer()

MAX_SAMPLES = 1_000_000
_FORMATS = "yaml, pcs, pcs-old, paramils, irace, configspace-json or configspace-yaml"


@app.command()
def space(
    file: Annotated[Path, typer.Argument(help="A PCS, irace, ConfigSpace or YAML space.")],
    sample: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_SAMPLES, help="Print this many random configurations, as CSV."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For --sample.")] = 1,
    discretise: Annotated[
        bool, typer.Option("--discretise", "--discretize", help="Turn each range into a few values.")
    ] = False,
    points: Annotated[int, typer.Option(min=2, max=1_000, help="Values per range, for --discretise.")] = 10,
    to: Annotated[
        str | None, typer.Option("--to", "--convert", metavar="FORMAT", help=f"Print it as {_FORMATS}.")
    ] = None,
    forbidden: Annotated[
        Path | None, typer.Option(help="irace's separate file of forbidden clauses.")
    ] = None,
    configurations: Annotated[
        Path | None, typer.Option(help="irace's file of configurations. The first becomes the default.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show, sample, discretise or convert a parameter space."""
    if sample and to and not as_json:
        raise InputError("--sample and --to both print to standard output", "Give one of them.")
    spec = read_space(file, forbidden_file=forbidden)
    if configurations and (given := read_configurations(configurations, spec)):
        spec = with_default(spec, given[0])
    model = Space(spec).discretised(points) if discretise else Space(spec)
    samples = map(model.values, model.sample(np.random.default_rng(seed), sample or 0))
    conversion = convert_space(model.spec, to) if to else None
    for note in conversion.notes if conversion else ():
        print(f"note: {note}", file=sys.stderr)
    if as_json:
        converted = {"text": conversion.text, "notes": conversion.notes} if conversion else {}
        print(json.dumps(summary(model) | converted | ({"samples": list(samples)} if sample else {})))
    elif conversion:
        print(conversion.text, end="")
    elif sample:
        write_table(sys.stdout, model.names, ([row.get(name) for name in model.names] for row in samples))
    else:
        print(describe(model))
