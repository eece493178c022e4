"""Running, resuming and validating a job on this machine: what the command line and Python have in common."""

import logging
import re
from datetime import datetime
from pathlib import Path

from tunery.embedded import Watcher, follow, run_aside, runner_for, services
from tunery.folder import JobFolder
from tunery_core.errors import InputError, TuneryError
from tunery_proto.base import Values
from tunery_proto.jobs import Budget, Comparison, ConfiguratorChoice, JobSpec, JobState, JobStatus
from tunery_runner.machine import usable_cores
from tunery_scheduler.configurators.base import load_configurator


def default_folder(spec: JobSpec) -> Path:
    name = re.sub(r"[^\w-]+", "-", spec.name).strip("-")[:60] or "job"
    return Path("tunery-jobs") / f"{name}-{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3]


def _note(text: str) -> None:
    logging.getLogger("tunery").warning("note: %s", text)


def _check_instances(spec: JobSpec) -> None:
    """Days may have passed since the scenario was read."""
    files = (file for instance in (*spec.train, *spec.test) for file in instance.files)
    changed = []
    for path, size in {file.path: file.size for file in files if file.path}.items():
        try:
            if Path(path).stat().st_size != size:
                changed.append(path)
        except OSError as error:
            remedy = (
                "A job finds its instances where they were when it began. Put them back, or link to them."
            )
            raise InputError(f"cannot read this instance: {error.strerror}", remedy, file=path) from None
    if changed:
        others = f" and {len(changed) - 1} more" if changed[1:] else ""
        _note(f"Changed since the job began: {changed[0]}{others}. Earlier runs on them do not compare.")


def _warn_if_crowded(spec: JobSpec) -> None:
    runner = runner_for(spec)
    if spec.objective == "runtime" and runner and runner.cores and runner.cores > (cores := usable_cores()):
        _note(
            f"The runs take {runner.cores} cores at a time, and this machine has {cores}. "
            "They will slow each other down, which blurs their times."
        )


def run_job(spec: JobSpec, folder: JobFolder, watch: Watcher | None = None) -> JobStatus:
    load_configurator(spec.configurator)
    _warn_if_crowded(spec)
    with folder.writing() as journal:
        with folder.decoding():
            taken = journal.jobs(limit=1)
        if taken:
            remedy = "Go on with it by `tunery resume`, or choose another folder."
            if taken[0].status.state is JobState.FAILED:
                remedy = "It failed. To start anew, delete the folder or choose another."
            raise InputError("this folder already holds a job", remedy, file=folder.path)
        try:
            with services(journal, runner_for(spec)) as scheduler:
                return follow(scheduler, scheduler.submit(spec).job, watch)
        except InputError:
            # A job that was refused before its first run must not keep the mended one out of the folder.
            for refused in journal.jobs(limit=1):
                if not any(journal.runs(refused.number)):
                    journal.delete(refused.status.job)
            raise


def resume_job(
    folder: JobFolder,
    more: Budget | None = None,
    workers: int | None = None,
    mix_cpu_models: bool = False,
    watch: Watcher | None = None,
) -> JobStatus:
    folder.require_journal()
    with folder.writing() as journal:
        with folder.decoding():
            stored = journal.job(folder.job_in(journal))
            spec = journal.spec(stored.number)
        _check_instances(spec)
        if workers or mix_cpu_models:
            changes = {
                "workers": workers or spec.workers,
                "mix_cpu_models": mix_cpu_models or spec.mix_cpu_models,
            }
            journal.replace_spec(stored.number, spec := spec.model_copy(update=changes))
        _warn_if_crowded(spec)
        with services(journal, runner_for(spec)) as scheduler:
            if more or stored.status.state.ended:
                scheduler.extend(stored.status.job, more)
            return follow(scheduler, stored.status.job, watch)


def validate_configuration(
    spec: JobSpec, values: Values, repetitions: int = 1, watch: Watcher | None = None
) -> tuple[Comparison, JobStatus]:
    """The default beside `values` on every test instance, or on the training instances if there are none."""
    _check_instances(spec)
    instances = spec.test or spec.train
    changes: dict[str, object] = {
        "train": instances,
        "test": (),
        "features": None,
        "initial": ({}, values),
        "discrete": False,
        "budget": Budget(runs=2 * repetitions * len(instances)),
        "configurator": ConfiguratorChoice(name="given", settings={"repetitions": repetitions}),
    }
    status = run_aside(spec.model_copy(update=changes), watch).status
    if status.train is None:
        raise TuneryError(
            f"the validation failed: {status.failure.reason if status.failure else status.verdict}"
        )
    return status.train, status
