"""Running a study on this machine, and telling its cost and progress."""

import io
import json
import secrets
import sys
import time
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tunery.new_files import write_files
from tunery_core.errors import InputError, TuneryError
from tunery_core.quantities import format_duration
from tunery_proto.analysis import FINDINGS_FILE
from tunery_proto.studies import ID_PREFIX, StudyCost, StudySpec, StudyState, StudyStatus
lazy from tunery.embedded import REFRESH_SECONDS, runner_for, services
lazy from tunery.folder import JobFolder
lazy from tunery_analyzer.service import Analyzer
lazy from tunery_core.yaml_files import read_yaml
lazy from tunery_scheduler.journal.store import Journal
lazy from tunery_scheduler.studies.analyses import Analyses
lazy from tunery_scheduler.studies.folder import StudyFolder
lazy from tunery_scheduler.studies.study import Study, first_status

StudyWatcher = Callable[[StudyStatus], None]


def is_study_file(path: Path) -> bool:
    try:
        data = read_yaml(path).data
    except InputError:
        return False
    return (
        isinstance(data, dict) and "target" not in data and bool({"scenarios", "configurators"} & data.keys())
    )


def run_study(
    spec: StudySpec, out: Path, workers: int | None = None, watch: StudyWatcher | None = None
) -> dict[str, Any]:
    """Start the study, or go on with it if `out` holds it. Gives the findings."""
    folder = StudyFolder(out)
    spec = _for_this_machine(spec)
    with JobFolder(out).writing() as journal:
        if not folder.holds_a_study:
            if journal.jobs(limit=1):
                raise InputError("this folder already holds a job", "Choose another folder.", file=out)
            if folder.has(StudySpec) and folder.read(StudySpec) != spec:
                raise InputError("this folder has another study.json", "Choose another folder.", file=out)
            folder.write(spec)
            folder.write(first_status(ID_PREFIX + secrets.token_hex(6), spec))
        elif folder.read(StudySpec).model_dump_json() != spec.model_dump_json():
            remedy = (
                "Undo the changes to the study and its scenarios to go on with it, or choose another folder."
            )
            raise InputError("this folder holds a different study", remedy, file=out)
        if folder.read(StudyStatus).state is not StudyState.DONE or not folder.archive.exists():
            _attend(folder, journal, workers, watch)
    return unpack_report(folder.archive.read_bytes(), out)


def _for_this_machine(spec: StudySpec) -> StudySpec:
    """There is one runner here, whatever pools the scenarios name."""
    scenarios = [
        one.model_copy(update={"job": one.job.model_copy(update={"pool": "default"})})
        for one in spec.scenarios
    ]
    return spec.model_copy(update={"scenarios": tuple(scenarios)})


def _attend(folder: StudyFolder, journal: Journal, workers: int | None, watch: StudyWatcher | None) -> None:
    jobs = [
        scenario.job.model_copy(update={"workers": workers}) for scenario in folder.read(StudySpec).scenarios
    ]
    runners = sorted(filter(None, map(runner_for, jobs)), key=lambda one: (one.containers, one.cores or 0))
    with ExitStack() as stack:
        scheduler = stack.enter_context(services(journal, runners[-1] if runners else None))
        analyzer = Analyzer(scheduler.bus)
        analyzer.start()
        stack.callback(analyzer.stop)
        study = Study(folder, scheduler, Analyses(scheduler))
        study.start()
        stack.callback(study.stop)
        while not study.wait(REFRESH_SECONDS):
            if waiting := study.status.waiting:
                raise InputError(
                    f"this machine cannot run the study. {waiting}", "Change the scenario to fit."
                )
            if watch:
                watch(study.status)
    if study.status.state is not StudyState.DONE:
        raise scheduler.loop.error or TuneryError(f"the study failed: {study.status.verdict}")


def unpack_report(archive: bytes, out: Path | None) -> dict[str, Any]:
    """Write the report's files, if there is a folder for them. Gives the findings."""
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        names = [
            name for name in files.namelist() if not Path(name).is_absolute() and ".." not in Path(name).parts
        ]
        if out:
            write_files({out / name: files.read(name) for name in names})
        findings: dict[str, Any] = json.loads(files.read(FINDINGS_FILE))
    return findings


def cost_in_words(cost: StudyCost) -> str:
    def most(seconds: float | None) -> str:
        return (
            "no limit on solver time"
            if seconds is None
            else f"at most {format_duration(seconds)} of solver time"
        )

    lines = [
        f"{cost.searches:,} searches: {most(cost.search_seconds)}.",
        f"At most {cost.validation_runs:,} validation runs: {most(cost.validation_seconds)}, if all time out.",
    ]
    if cost.validation_seconds is None:
        lines[1] = f"At most {cost.validation_runs:,} validation runs."
    return "\n".join([*lines, *(["All solver time is simulated."] if cost.simulated else [])])


def describe_study(status: StudyStatus) -> str:
    if status.state.ended or status.state is StudyState.ANALYSING:
        return f"{status.state}{f': {status.verdict}' if status.verdict else ''}"
    if status.state is StudyState.SEARCHING:
        line = f"searching: {status.searches_ended:,} of {status.cost.searches:,} searches have ended"
    else:
        line = f"validating: scenario {min(status.validations_ended + 1, status.scenarios)} of {status.scenarios}"
    return f"{line}; waiting: {status.waiting}" if status.waiting else line


def progress_lines() -> StudyWatcher:
    """Prints each new state at once, and else a line after pauses that grow with the study's age."""
    began, due, state = time.monotonic(), 5.0, StudyState.SEARCHING

    def show(status: StudyStatus) -> None:
        nonlocal due, state
        age = time.monotonic() - began
        if (age >= due or status.state is not state) and not status.state.ended:
            due, state = age + min(max(5.0, age / 8), 300), status.state
            print(describe_study(status), file=sys.stderr, flush=True)

    return show
