"""Options that several commands share."""

from typing import Annotated

import typer

AsJson = Annotated[
    bool, typer.Option("--json", help="Print one JSON object; progress goes to standard error.")
]
Workers = Annotated[int | None, typer.Option(min=1, help="Runs at a time. Default: one per free core.")]
