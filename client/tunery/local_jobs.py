"""Running and resuming a job on this machine: what the command line and Python have in common."""

import logging
import os
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from tunery.embedded import Watcher, follow, runner_for, services
from tunery.folder import JobFolder
from tunery_core.errors import InputError
from tunery_proto.files import Instance
from tunery_proto.jobs import Budget, JobSpec, JobState, JobStatus
from tunery_proto.runs import RunStatus
from tunery_runner.machine import usable_cores
from tunery_scheduler.configurators.base import load_configurator
from tunery_scheduler.journal.entries import RunEntry


def default_folder(spec: JobSpec) -> Path:
    name = re.sub(r"[^\w-]+", "-", spec.name).strip("-")[:60] or "job"
    return Path("tunery-jobs") / f"{name}-{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3]


def _changed_instances(instances: Sequence[Instance]) -> dict[int, str]:
    """By number, with the file. Days may have passed since the scenario was read."""
    changed = {}
    for number, instance in enumerate(instances):
        for file in instance.files:
            try:
                if file.path and os.stat(file.path).st_size != file.size:  # noqa: PTH116
                    changed[number] = file.path
            except OSError as error:
                remedy = (
                    "A job finds its instances where they were when it began. Put them back, or link to them."
                )
                raise InputError(
                    f"cannot read this instance: {error.strerror}", remedy, file=file.path
                ) from None
    return changed


def check_instances(spec: JobSpec, runs: Iterable[RunEntry]) -> None:
    """Runs on an instance before and after a change do not compare. One without runs may be mended."""
    changed = {"search": _changed_instances(spec.train), "test": _changed_instances(spec.test)}
    for run in runs if any(changed.values()) else ():
        if run.status != RunStatus.CAPPED and (path := changed[run.phase].get(run.instance)):
            remedy = "Put the old one back, or start a new job from this one with --warm-start."
            raise InputError("this instance has changed since it was run", remedy, file=path)


def _warn_if_crowded(spec: JobSpec) -> None:
    runner = runner_for(spec)
    if spec.objective == "runtime" and runner and runner.cores and runner.cores > (cores := usable_cores()):
        logging.getLogger("tunery").warning(
            f"note: The runs take {runner.cores} cores at a time, and this machine has {cores}. "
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
        check_instances(spec, journal.runs(stored.number))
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
