from typing import Annotated

import typer

lazy from tunery_analyzer.serve import serve as serve_analyzer
lazy from tunery_runner.serve import serve as serve_runner
lazy from tunery_scheduler.serve import serve as serve_scheduler
lazy from tunery_surrogate.serve import serve as serve_surrogate

app = typer.Typer(
    name="serve",
    help="Run one service of a cluster. Its settings are TUNERY_* variables.",
    no_args_is_help=True,
)

ProbePort = Annotated[
    int | None,
    typer.Option(min=0, max=65535, help="For /healthz, /readyz and /metrics. Default: any free one."),
]


@app.command()
def scheduler(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: that of a local TUNERY_URL, or 8470.")
    ] = None,
) -> None:
    """The HTTP API, the jobs and their journal."""
    serve_scheduler(port)


@app.command()
def runner(
    port: ProbePort = None,
    cores: Annotated[int | None, typer.Option(min=1, help="Default: all that it may use.")] = None,
    pool: Annotated[str | None, typer.Option(help="The pool that it belongs to.")] = None,
    idle_exit: Annotated[
        str | None, typer.Option(metavar="TIME", help="End after this long without a run, such as 10m.")
    ] = None,
) -> None:
    """Runs solvers and measures them."""
    serve_runner(port, cores=cores, pool=pool, idle_exit=idle_exit)


@app.command()
def surrogate(port: ProbePort = None) -> None:
    """Answers the configurators' questions with random forests."""
    serve_surrogate(port)


@app.command()
def analyzer(port: ProbePort = None) -> None:
    """Writes the reports of jobs and studies."""
    serve_analyzer(port)
