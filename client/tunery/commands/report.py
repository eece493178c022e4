import json
from pathlib import Path
from typing import Annotated

import typer

from tunery.options import AsJson
lazy from tunery.reports import write_report

app = typer.Typer()


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(help="The folder of a job or a study.")],
    out: Annotated[
        Path | None, typer.Option(help="The page's path. Default: report.html in the folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write one self-contained HTML page about a job or a study."""
    page = write_report(folder, out)
    print(json.dumps({"report": str(page)}) if as_json else page)
