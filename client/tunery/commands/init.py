"""`tunery init`."""

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from tunery.options import AsJson
lazy from tunery.new_files import write_new_files
lazy from tunery.presets import TEMPLATE, preset_for
lazy from tunery.presets.starter import scenario_files, split_instances
lazy from tunery_core.errors import InputError
lazy from tunery_core.quantities import parse_duration

app = typer.Typer()


@app.command()
def init(
    solver: Annotated[
        str, typer.Argument(help="highs, scip, cadical, clasp, minisat, or any other program.")
    ],
    folder: Annotated[Path, typer.Argument(help="The folder of instances.")],
    out: Annotated[Path, typer.Option(help="The folder to write the scenario into.")] = Path(),
    cutoff: Annotated[str, typer.Option(metavar="TIME", help="The time limit of one run.")] = "30s",
    budget: Annotated[str, typer.Option(metavar="TIME", help="How long to search, on the clock.")] = "10m",
    as_json: AsJson = False,
) -> None:
    """Write a scenario for a solver and a folder of instances."""
    try:
        limits = parse_duration(cutoff), parse_duration(budget)
    except ValueError as error:
        raise InputError(str(error)) from None
    preset = preset_for(solver)
    train, test = split_instances(folder, preset)
    files = scenario_files(preset, solver, (train, test), out, *limits)
    write_new_files({out / name: text for name, text in files.items()})

    scenario, is_template = out / "scenario.yaml", preset is TEMPLATE
    if preset.package and not preset.is_installed(solver):
        print(f"note: the solver is not installed yet: pip install {preset.package}", file=sys.stderr)
    if as_json:
        written = {"scenario": str(scenario), "files": [str(out / name) for name in files]}
        print(json.dumps(written | {"preset": not is_template, "train": len(train), "test": len(test)}))
        return
    print(f"Wrote {scenario}, with {len(train)} instances to train on and {len(test)} to test on.")
    if is_template:
        print(
            f"There is no preset for this solver: edit the command there, and its options in {out / 'space.yaml'}."
        )
    print(f"\nNext:\n  tunery check {shlex.quote(str(scenario))}\n  tunery run {shlex.quote(str(scenario))}")
