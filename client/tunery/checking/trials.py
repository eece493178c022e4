"""Running the default on a few instances."""

import math
from collections.abc import Sequence

from tunery.embedded import Watcher, run_aside
from tunery_proto.files import Instance
from tunery_proto.jobs import Budget, ConfiguratorChoice, JobSpec, RunRecord
from tunery_proto.runs import Failure, RunStatus
from tunery_proto.target import CommandTarget

NOISY_SECONDS = 0.02


def try_default(
    spec: JobSpec, instances: Sequence[Instance], watch: Watcher | None = None
) -> tuple[tuple[RunRecord, ...], Failure | None]:
    changes = {
        "train": tuple(instances),
        "test": (),
        "features": None,
        "initial": (),
        "budget": Budget(runs=len(instances)),
        "configurator": ConfiguratorChoice(name="given"),
    }
    record = run_aside(spec.model_copy(update=changes), watch)
    broken = (run for run in record.runs if run.status in (RunStatus.CRASHED, RunStatus.WRONG))
    failures = (
        run.failure or Failure(reason=f"the default's run on {run.instance}: {run.status}") for run in broken
    )
    return record.runs, record.status.failure or next(failures, None)


def instance_of(spec: JobSpec, run: RunRecord) -> Instance:
    """With the run's seed, so that trying it repeats that very run."""
    instance = next(each for each in spec.train if each.name == run.instance)
    return instance.model_copy(update={"seed": run.seed})


def with_target(spec: JobSpec, **changes: object) -> JobSpec:
    return spec.model_copy(update={"target": spec.target.model_copy(update=changes)})


def transcript(spec: JobSpec, run: RunRecord) -> Failure | None:
    """A command's exact call and output. Only a failed run keeps them, so it is repeated with no way to succeed."""
    repeated, _ = try_default(with_target(spec, success_exit_codes=()), [instance_of(spec, run)])
    return repeated[0].failure if repeated else None


def run_seconds(spec: JobSpec, run: RunRecord) -> float:
    """A runtime cost is the better witness: a wrapper reports it, whatever it took itself."""
    if (
        spec.objective == "runtime"
        and run.cost is not None
        and run.status in (RunStatus.SOLVED, RunStatus.TIMEOUT)
    ):
        return min(run.cost, spec.cutoff or math.inf)
    return run.wall_seconds if spec.clock == "wall" else run.cpu_seconds


def are_too_short(spec: JobSpec, runs: Sequence[RunRecord]) -> bool:
    is_timed = spec.objective == "runtime" and bool(runs)
    return is_timed and max(run_seconds(spec, run) for run in runs) < NOISY_SECONDS


def is_unchecked(spec: JobSpec) -> bool:
    """Whether a run counts as solved by its exit status alone."""
    target = spec.target
    if spec.objective != "runtime" or not isinstance(target, CommandTarget):
        return False
    return not (target.answer or target.checker)
