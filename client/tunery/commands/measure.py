import json
import sys
from collections.abc import Callable
from typing import Annotated, Literal

import typer

from tunery.options import AsJson
lazy from tunery_core.quantities import parse_duration, parse_size
lazy from tunery_runner.measurement import measure as measure_command

app = typer.Typer()


@app.command(context_settings={"allow_interspersed_args": False})
def measure(
    command: Annotated[
        list[str], typer.Argument(metavar="-- COMMAND...", help="It passes through no shell.")
    ],
    cutoff: Annotated[str | None, typer.Option(metavar="TIME", help="Such as 0.5, 10s or 5m.")] = None,
    memory: Annotated[str | None, typer.Option(metavar="SIZE", help="Such as 512MiB or 2GiB.")] = None,
    clock: Annotated[Literal["cpu", "wall"], typer.Option(help="What the cutoff limits.")] = "cpu",
    cores: Annotated[
        int | None, typer.Option(min=1, help="Pin it to this many cores, as a job does.")
    ] = None,
    success_exit_code: Annotated[
        list[int] | None, typer.Option(help="In place of 0; can be repeated.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Time one command exactly, with all its processes."""
    verdict, outcome = measure_command(
        command,
        cutoff=_parsed(parse_duration, cutoff, "--cutoff"),
        memory_bytes=_parsed(parse_size, memory, "--memory"),
        clock=clock,
        cores=cores,
        success_exit_codes=success_exit_code or (0,),
    )
    for text in (outcome.stdout, outcome.stderr):
        if text:
            print(text.removesuffix("\n"), file=sys.stderr)
    if as_json:
        names = ("cpu_seconds", "wall_seconds", "memory_bytes", "exit_code")
        figures = {name: getattr(outcome, name) for name in names}
        print(json.dumps({"status": verdict.status, **figures, "reason": verdict.reason or None}))
        return
    print(f"status  {verdict.status}{verdict.reason and ': '}{verdict.reason}")
    print(f"CPU     {outcome.cpu_seconds:.4f} s")
    print(f"wall    {outcome.wall_seconds:.4f} s")
    print(f"memory  {outcome.memory_bytes / 2**20:.1f} MiB")


def _parsed[T](parse: Callable[[str], T], text: str | None, option: str) -> T | None:
    try:
        return None if text is None else parse(text)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=option) from None
