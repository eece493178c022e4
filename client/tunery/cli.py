"""The `tunery` command."""

import atexit
import gc
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated
lazy from importlib.metadata import version

import typer

from tunery_core.errors import InputError, TuneryError
from tunery_core.service.credentials import seal_if_holding_credentials
from tunery_core.wording import printable

COMMAND_MODULES = (
    "init", "check", "run", "report", "results", "space", "convert", "measure", "study", "compare", "simulate",
    "cluster", "surrogate", "serve",
)  # fmt: skip
"""In the order in which a new user needs them."""


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tunery {version('tunery')}")
        raise typer.Exit


def _own_options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version)
    ] = False,
) -> None:
    """Find the parameter settings that make a solver fastest."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_own_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"max_content_width": 110},
    )
    for module in COMMAND_MODULES:
        app.add_typer(import_module(f"tunery.commands.{module}").app)
    return app


def main() -> None:
    # Imports and records are objects that stay. Searching them for cycles took a third of a short job.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    seal_if_holding_credentials()
    if isinstance(sys.stdout, TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(errors="replace")  # a locale without × must not cost the result
    try:
        build_app()()
    except (TuneryError, OSError) as error:
        print(*map(printable, f"error: {error}".split("\n")), sep="\n", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except MemoryError:
        sys.exit("error: out of memory\nRaise this process's limit (ulimit -v), or use a larger machine.")
