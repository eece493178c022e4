"""What a simulated run costs, and how well the fitted models predict configurations that they have not seen."""

import time
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from scipy.stats import spearmanr

from benchmarks.trajectories import BENCHMARKS
from tunery_core.arrays import Floats
from tunery_core.scenario import load_scenario
from tunery_core.simulation import load_model
from tunery_core.simulation.fitted import FittedModel
from tunery_core.simulation.recordings import read_local, read_recorded_runs
from tunery_core.space import Space
from tunery_proto.jobs import JobSpec
from tunery_proto.runs import RunStatus
from tunery_proto.simulation import RecordedRuns
from tunery_proto.surrogate import STATUS_CODES

EXAMPLES = BENCHMARKS.parent / "examples" / "simulated"
FOLDS = 5


def microseconds_per_run(spec: JobSpec) -> list[float]:
    """For a configuration's first run, and for a later one."""
    space = Space(spec.space)
    model, instance = load_model(spec.target, space), spec.train[0].name
    vectors = space.sample(np.random.default_rng(1), 500)
    model.run(space.default, instance, 0)
    timings = []
    for seed in (1, 2):
        started = time.process_time()
        for vector in vectors:
            model.run(vector, instance, seed)
        timings.append(1e6 * (time.process_time() - started) / len(vectors))
    return timings


class Accuracy(NamedTuple):
    """Over solved runs. Errors are factors: the root mean square, and the median, on the log scale."""

    rank_correlation: float
    rms_error: float
    median_error: float

    @classmethod
    def of(cls, predicted: Floats, actual: Floats) -> Self:
        errors = np.abs(predicted - actual)
        return cls(
            spearmanr(predicted, actual).statistic, *np.exp([np.sqrt(np.mean(errors**2)), np.median(errors)])
        )


def unseen_accuracy(recording: RecordedRuns) -> tuple[Accuracy, Accuracy]:
    """The model's, with each run's configuration left out, and that of guessing the instance's median time."""
    space = Space(recording.space)
    table = read_recorded_runs(read_local(recording.runs), recording.runs.name, space, "runtime", False)
    runs = table.runs
    solved = runs.statuses == STATUS_CODES[RunStatus.SOLVED]
    predicted, guessed = np.empty((2, len(runs)))
    for fold in range(FOLDS):
        unseen = runs.configurations % FOLDS == fold
        model = FittedModel(space, replace(table, runs=runs.only(~unseen), seconds=table.seconds[~unseen]))
        for run in np.flatnonzero(unseen):
            vector, instance = (
                runs.vectors[runs.configurations[run]],
                table.instance_names[runs.instances[run]],
            )
            predicted[run] = model.outlook(vector, instance).log_median
            guessed[run] = np.log(
                np.median(runs.costs[solved & ~unseen & (runs.instances == runs.instances[run])])
            )
    actual = np.log(runs.costs[solved])
    return Accuracy.of(predicted[solved], actual), Accuracy.of(guessed[solved], actual)


if __name__ == "__main__":
    print("In brackets: a guess from the instance alone.\n")
    print("| Scenario | First run, µs | Later run, µs | Rank correlation | RMS error | Median error |")
    print("|---" * 6 + "|")
    for path in [
        EXAMPLES / "additive.yaml",
        EXAMPLES / "large.yaml",
        *sorted(EXAMPLES.glob("*/scenario.yaml")),
    ]:
        spec = load_scenario(path).spec
        first, later = microseconds_per_run(spec)
        solver = spec.target.solver
        cells = ["–"] * 3
        if isinstance(solver, RecordedRuns):
            cells = [
                f"{model:.2f} ({guess:.2f})" for model, guess in zip(*unseen_accuracy(solver), strict=True)
            ]
        print(f"| {spec.name} | {first:.0f} | {later:.0f} | {' | '.join(cells)} |")
