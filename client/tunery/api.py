"""Tunery from Python."""

import logging
from collections.abc import Mapping
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError
lazy import ConfigSpace
lazy import pandas as pd
lazy from ConfigSpace import Configuration

from tunery.folder import JobFolder
from tunery.local_jobs import default_folder, resume_job, run_job
from tunery.progress import progress_display
from tunery.summary import failure_text
from tunery.validation import validate_configuration
from tunery.warm_start import warm_started
from tunery_core.errors import InputError, TuneryError
from tunery_core.quantities import parse_duration
from tunery_core.scenario import load_scenario, scenario_from_mapping
from tunery_proto.base import Values
from tunery_proto.jobs import Budget, Comparison, JobStatus
lazy from tunery.reports import write_job_report
lazy from tunery_core.space_formats import to_configspace


class Result:
    """A job in its folder. `status` holds all that `--json` prints."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        with JobFolder(folder).reading() as reader:
            self.status: JobStatus = reader.status

    def __repr__(self) -> str:
        return f"<Result in {self.folder}: {self.status.verdict or self.status.state}>"

    @property
    def best(self) -> Values:
        """What to use: the default, unless the verdict advises another configuration."""
        return self.status.best

    @property
    def test(self) -> Comparison | None:
        return self.status.test

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The search's run table, as `tunery export` writes it."""
        with JobFolder(self.folder).reading() as reader:
            return pd.DataFrame(reader.rows(), columns=reader.columns())

    @cached_property
    def configuration(self) -> ConfigSpace.Configuration:
        """The best, as ConfigSpace holds it."""
        with JobFolder(self.folder).reading() as reader:
            space = reader.spec.space
        return Configuration(to_configspace(space), values=self.best)

    def report(self) -> Path:
        """Write the HTML report into the folder."""
        return write_job_report(self.folder)

    def validate(self, configuration: Values | None = None, repetitions: int = 1) -> Comparison:
        """Run the default and a configuration (else the search's best) on every test instance."""
        with JobFolder(self.folder).reading() as reader:
            spec = reader.spec
        return validate_configuration(
            spec, self.status.search_best if configuration is None else configuration, repetitions
        )[0]


def run(
    scenario: Path | str | Mapping[str, Any] | None = None,
    out: Path | str | None = None,
    *,
    warm_start: Path | str | None = None,
    progress: bool = False,
    **keys: Any,
) -> Result:
    """Tune on this machine.

    `scenario` is a file, which takes `configurator`, `seed` and `workers` beside it, or the keys of a
    scenario.yaml, as a mapping or as keywords. There `target` may be a function `f(config, instance, seed)`
    and `space` a ConfigSpace. Bad input raises `InputError`, and a job that fails `TuneryError`.
    """
    if isinstance(scenario, Path | str):
        if extra := sorted(keys.keys() - {"configurator", "seed", "workers"}):
            raise InputError(f"'{extra[0]}' cannot be given beside a scenario file", "Put it into the file.")
        loaded = load_scenario(Path(scenario), **keys)
    else:
        loaded = scenario_from_mapping({**(scenario or {}), **keys}, Path.cwd())
    for notice in loaded.notices:
        logging.getLogger("tunery").warning(notice)
    spec = warm_started(loaded.spec, warm_start) if warm_start else loaded.spec
    folder = JobFolder(out or default_folder(spec))
    with progress_display() if progress else nullcontext() as watch:
        return _result(folder, run_job(spec, folder, watch))


def resume(
    out: Path | str,
    *,
    add_solver_time: float | str | None = None,
    add_wall_time: float | str | None = None,
    add_runs: int | None = None,
    workers: int | None = None,
    progress: bool = False,
) -> Result:
    """Go on with an interrupted job, or give a finished one more budget."""
    folder, more = JobFolder(out), added_budget(add_solver_time, add_wall_time, add_runs)
    with progress_display() if progress else nullcontext() as watch:
        return _result(folder, resume_job(folder, more, workers, watch=watch))


def added_budget(
    solver_time: float | str | None, wall_time: float | str | None, runs: int | None
) -> Budget | None:
    if solver_time is None and wall_time is None and runs is None:
        return None
    try:
        seconds = [None if time is None else parse_duration(time) for time in (solver_time, wall_time)]
        return Budget(solver_time=seconds[0], wall_time=seconds[1], runs=runs)
    except ValidationError:
        raise InputError("the budget to add must be above zero") from None
    except ValueError as error:
        raise InputError(str(error)) from None


def _result(folder: JobFolder, status: JobStatus) -> Result:
    if status.failure:
        raise TuneryError(failure_text(status.failure).removeprefix("error: "))
    return Result(folder.path)
