"""`tunery surrogate`: what a random forest learns from recorded runs."""

import json
import sys
from dataclasses import asdict, astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tunery.options import AsJson

if TYPE_CHECKING:
    from tunery.surrogate import Importance

app = typer.Typer(
    name="surrogate", help="Learn from recorded runs with a random forest.", no_args_is_help=True
)

Runs = Annotated[Path, typer.Argument(help="A run table (CSV), or a job's folder.")]
SpaceFile = Annotated[Path | None, typer.Option("--space", help="The run table's parameter space.")]
Objective = Annotated[
    Literal["runtime", "quality"] | None,
    typer.Option(help="What the costs are. Default: runtime if they are about the runs' times."),
]
Maximize = Annotated[bool, typer.Option("--maximize", help="Higher qualities are better.")]
FeatureFile = Annotated[Path | None, typer.Option("--features", help="Instance features (CSV).")]
Preset = Annotated[Literal["default", "tuned"], typer.Option(help="The forest's settings: 10 or 500 trees.")]
Trees = Annotated[int | None, typer.Option(min=1, max=5000, help="Instead of the preset's number.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same forest.")]
Threads = Annotated[int, typer.Option(min=1, max=256, help="Threads that grow the forest.")]

SHOWN = 15


@app.command()
def evaluate(
    train: Runs,
    test: Annotated[Path, typer.Argument(help="A run table of other configurations.")],
    space: SpaceFile = None,
    objective: Objective = None,
    maximize: Maximize = False,
    features: FeatureFile = None,
    preset: Preset = "tuned",
    trees: Trees = None,
    seed: Seed = 1,
    threads: Threads = 1,
    as_json: AsJson = False,
) -> None:
    """Fit on one run table, and say how well that ranks another's configurations."""
    from tunery.surrogate import ModelChoice, fit

    choice = ModelChoice(preset=preset, trees=trees)
    model = fit(
        train,
        space,
        objective=objective,
        maximize=maximize,
        features=features,
        model=choice,
        seed=seed,
        threads=threads,
    )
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


@app.command()
def predict(
    runs: Runs,
    candidates: Annotated[Path, typer.Argument(help="CSV: a row per configuration, a column per parameter.")],
    space: SpaceFile = None,
    objective: Objective = None,
    maximize: Maximize = False,
    features: FeatureFile = None,
    preset: Preset = "tuned",
    trees: Trees = None,
    seed: Seed = 1,
    threads: Threads = 1,
    as_json: AsJson = False,
) -> None:
    """Print the predicted cost of configurations, as CSV."""
    from tunery.surrogate import ModelChoice, Prediction, fit
    from tunery_core.tables import write_table

    choice = ModelChoice(preset=preset, trees=trees)
    model = fit(
        runs,
        space,
        objective=objective,
        maximize=maximize,
        features=features,
        model=choice,
        seed=seed,
        threads=threads,
    )
    predictions = model.predict(candidates)
    if as_json:
        print(json.dumps({"predictions": [vars(each) for each in predictions]}))
    else:
        write_table(sys.stdout, [field.name for field in fields(Prediction)], map(astuple, predictions))


@app.command()
def importance(
    runs: Runs,
    space: SpaceFile = None,
    best: Annotated[
        str | None, typer.Option(help="The configuration that ablation leads to. Default: the best.")
    ] = None,
    objective: Objective = None,
    maximize: Maximize = False,
    features: FeatureFile = None,
    preset: Preset = "tuned",
    trees: Trees = None,
    seed: Seed = 1,
    threads: Threads = 1,
    as_json: AsJson = False,
) -> None:
    """Say which parameters matter, and which changes lead from the default to the best."""
    from tunery.surrogate import ModelChoice, fit

    choice = ModelChoice(preset=preset, trees=trees)
    model = fit(
        runs,
        space,
        objective=objective,
        maximize=maximize,
        features=features,
        model=choice,
        seed=seed,
        threads=threads,
    )
    result = model.importance(best)
    print(json.dumps(asdict(result)) if as_json else "\n".join(_importance_lines(result)))


def _importance_lines(result: "Importance") -> list[str]:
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
