import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from tunery.interruption import interruptible
from tunery.options import AsJson, Workers
lazy from tunery.reports import print_findings
lazy from tunery.studies import cost_in_words, progress_lines, run_study
lazy from tunery.study_file import load_study
lazy from tunery_scheduler.studies.plan import cost_of

app = typer.Typer()


@app.command()
def study(
    file: Annotated[Path, typer.Argument(metavar="STUDY.yaml")],
    out: Annotated[
        Path | None,
        typer.Option(
            help="The study's folder; give it again to go on. Default: tunery-jobs/ and the file's name."
        ),
    ] = None,
    workers: Workers = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="State the cost, and run nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Compare configurators on scenarios, with repetitions."""
    loaded = load_study(file)
    for notice in loaded.notices:
        print(f"note: {notice}", file=sys.stderr)
    cost = cost_of(loaded.spec)
    if dry_run:
        print(json.dumps({"cost": cost.model_dump()}) if as_json else cost_in_words(cost))
        return
    print(cost_in_words(cost), file=sys.stderr, flush=True)
    folder = out or Path("tunery-jobs") / file.stem
    with interruptible("The same command goes on from here."):
        findings = run_study(loaded.spec, folder, workers, progress_lines())
    print_findings(findings | {"cost": cost.model_dump()}, folder, as_json)
