"""`tunery surrogate`: what a random forest learns from recorded runs."""

import json
import sys
from annotationlib import Format
from collections.abc import Callable
from dataclasses import asdict, astuple, fields
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from tunery.options import AsJson
lazy from tunery.surrogate import Importance, ModelChoice, Prediction, fit
lazy from tunery_core.tables import write_table

if TYPE_CHECKING:  # not lazy, or reading the commands' signatures would load the forest for --help
    from tunery.surrogate import Model

app = typer.Typer(
    name="surrogate", help="Learn from recorded runs with a random forest.", no_args_is_help=True
)

SHOWN = 15


def _fitted(
    runs: Annotated[Path, typer.Argument(help="A run table (CSV), or a job's folder.")],
    *,
    space: Annotated[Path | None, typer.Option(help="The run table's parameter space.")] = None,
    objective: Annotated[
        Literal["runtime", "quality"] | None,
        typer.Option(help="What the costs are. Default: runtime if they are about the runs' times."),
    ] = None,
    maximize: Annotated[bool, typer.Option("--maximize", help="Higher qualities are better.")] = False,
    features: Annotated[Path | None, typer.Option(help="Instance features (CSV).")] = None,
    preset: Annotated[
        Literal["default", "tuned"], typer.Option(help="The forest's settings: 10 or 500 trees.")
    ] = "tuned",
    trees: Annotated[
        int | None, typer.Option(min=1, max=5000, help="Instead of the preset's number.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same forest.")] = 1,
    threads: Annotated[int, typer.Option(min=1, max=256, help="Threads that grow the forest.")] = 1,
) -> Model:
    return fit(
        runs,
        space,
        objective=objective,
        maximize=maximize,
        features=features,
        model=ModelChoice(preset=preset, trees=trees),
        seed=seed,
        threads=threads,
    )


def _model_command(command: Callable[..., None]) -> None:
    """Adds a command whose first argument, the model, is given by the arguments of `_fitted`."""
    fitting, own = (
        signature(each, annotation_format=Format.FORWARDREF).parameters for each in (_fitted, command)
    )

    def fit_first(**given: Any) -> None:
        model = _fitted(**{name: given.pop(name) for name in fitting})
        command(model, **given)

    parameters = [*fitting.values(), *list(own.values())[1:]]
    vars(fit_first)["__signature__"] = Signature(sorted(parameters, key=lambda each: each.kind))
    fit_first.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(command.__name__, help=command.__doc__)(fit_first)


@_model_command
def evaluate(
    model: Model,
    test: Annotated[Path, typer.Argument(help="A run table of other configurations.")],
    *,
    as_json: AsJson = False,
) -> None:
    """Fit on one run table, and say how well that ranks another's configurations."""
    result = model.evaluate(test)
    if as_json:
        print(json.dumps(asdict(result)))
        return
    if result.rank_correlation is None:
        print("There is no rank correlation: the true or the predicted costs are all equal.")
    else:
        print(
            f"Rank correlation {result.rank_correlation:.3f} over {result.configurations:,} configurations."
        )
    print(f"Fitting {result.runs:,} runs ({result.objective}) took {result.fit_seconds:.2f} s,", end=" ")
    print(f"and predicting {result.predict_seconds:.3f} s.")


@_model_command
def predict(
    model: Model,
    candidates: Annotated[Path, typer.Argument(help="CSV: a row per configuration, a column per parameter.")],
    *,
    as_json: AsJson = False,
) -> None:
    """Print the predicted cost of configurations, as CSV."""
    predictions = model.predict(candidates)
    if as_json:
        print(json.dumps({"predictions": [vars(each) for each in predictions]}))
    else:
        write_table(sys.stdout, [field.name for field in fields(Prediction)], map(astuple, predictions))


@_model_command
def importance(
    model: Model,
    *,
    best: Annotated[
        str | None, typer.Option(help="The configuration that ablation leads to. Default: the best.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say which parameters matter, and which changes lead from the default to the best."""
    result = model.importance(best)
    print(json.dumps(asdict(result)) if as_json else "\n".join(_importance_lines(result)))


def _importance_lines(result: Importance) -> list[str]:
    effects = [f"  {share:6.1%}  {name}" for name, share in result.main_effects.items() if share >= 0.0005]
    steps = []
    for step in result.ablation:
        changes = ", ".join(f"{name} = {value}" for name, value in step.changes.items())
        steps.append(f"  {step.cost:>11.6g}  {changes or 'the default'}")
    if len(steps) > SHOWN + 1:
        steps[SHOWN:] = [f"  {result.ablation[-1].cost:>11.6g}  and {len(steps) - SHOWN} more changes"]
    return [
        "Share of the variance that each parameter explains on its own:",
        *(effects[:SHOWN] or ["  none: the model sees no difference between configurations"]),
        "",
        "Predicted cost, one change at a time:",
        *steps,
    ]
