"""What a simulated run costs, and how well the fitted models predict configurations that they have not seen."""

import time
from dataclasses import replace

import numpy as np
from scipy.stats import spearmanr

from benchmarks.trajectories import BENCHMARKS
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


def unseen_accuracy(recording: RecordedRuns) -> tuple[float, float, float]:
    """Over solved runs, with their configuration left out: rank correlation, and the median factor of error.

    The third figure is that factor for a guess that ignores the configuration: the instance's median time.
    """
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
    errors = (np.exp(np.median(np.abs(each[solved] - actual))) for each in (predicted, guessed))
    return spearmanr(predicted[solved], actual).statistic, *errors


if __name__ == "__main__":
    print(
        "| Scenario | First run, µs | Later run, µs | Rank correlation | Median error | By instance alone |"
    )
    print("|---" * 6 + "|")
    for path in [
        EXAMPLES / "additive.yaml",
        EXAMPLES / "large.yaml",
        *sorted(EXAMPLES.glob("*/scenario.yaml")),
    ]:
        spec = load_scenario(path).spec
        first, later = microseconds_per_run(spec)
        solver = spec.target.solver
        accuracy = (
            "{:.2f} | {:.2f}× | {:.2f}×".format(*unseen_accuracy(solver))
            if isinstance(solver, RecordedRuns)
            else "– | – | –"
        )
        print(f"| {spec.name} | {first:.0f} | {later:.0f} | {accuracy} |")
