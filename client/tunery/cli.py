"""The `tunery` command."""

import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from tunery import commands
from tunery_core.errors import InputError, TuneryError
from tunery_core.service.credentials import seal_if_holding_credentials


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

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
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main() -> None:
    seal_if_holding_credentials()
    if isinstance(sys.stdout, TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(errors="replace")  # a locale without × must not cost the result
    try:
        build_app()()
    except (TuneryError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
