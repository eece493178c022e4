"""The parts of a scenario that `target: {simulate: ...}` supplies."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import Field, JsonValue

from tunery_core.errors import InputError, suggest
from tunery_core.run_table import RunTable
from tunery_core.simulation.landscape import FEATURE_NAMES, LandscapeModel
from tunery_core.simulation.recordings import read_local, read_recorded_runs
from tunery_core.space import Space
from tunery_proto.base import Document
from tunery_proto.files import File, Instance
from tunery_proto.jobs import Features
from tunery_proto.runs import Objective, RunStatus
from tunery_proto.simulation import Landscape, RecordedRuns, SimulatedTarget
from tunery_proto.space import SpaceSpec
from tunery_proto.surrogate import STATUS_CODES

_CUTOFF_IN_MEDIANS = 30
_CUTOFF_IN_LONGEST_RUNS = 2


@dataclass(frozen=True)
class SimulatedScenario:
    target: SimulatedTarget
    space: SpaceSpec
    train: tuple[Instance, ...]
    test: tuple[Instance, ...]
    features: Features | None
    cutoff: float | None
    objective: Objective


class RecordingKeys(Document):
    runs: str
    test_share: float = Field(default=0.5, ge=0, lt=1)
    """The share of the table's instances that are kept for the test."""


def simulated_scenario(
    simulate: JsonValue,
    folder: Path,
    space: SpaceSpec | None = None,
    cutoff: float | None = None,
    objective: Objective | None = None,
    maximize: bool = False,
) -> SimulatedScenario:
    """`simulate` is the key's value; the last four are what the scenario itself says, if anything."""
    keys = {"runs": simulate} if isinstance(simulate, str) else simulate
    if not isinstance(keys, dict):
        remedy = "Write simulate: runs.csv, or simulate: {parameters: 20, seed: 1}"
        raise InputError("'simulate' is neither a run table nor a landscape's settings", remedy)
    known = (RecordingKeys if "runs" in keys else Landscape).model_fields
    if unknown := [str(key) for key in keys if key not in known]:
        raise InputError(
            f"unknown key '{unknown[0]}' in 'simulate'", suggest(unknown[0], sorted({"runs", *known}))
        )
    if "runs" in keys:
        return _recorded(RecordingKeys.model_validate(keys), folder, space, cutoff, objective, maximize)
    if maximize:
        raise InputError("a generated landscape is always minimised", "Remove maximize.")
    return _generated(
        Landscape.model_validate(keys | ({"objective": objective} if objective else {})), space, cutoff
    )


def _generated(settings: Landscape, space: SpaceSpec | None, cutoff: float | None) -> SimulatedScenario:
    model = LandscapeModel(settings)
    train = tuple(Instance(name=f"train-{number}") for number in range(1, settings.train + 1))
    test = tuple(Instance(name=f"test-{number}") for number in range(1, settings.test + 1))
    features = None
    if settings.features:
        features = Features(names=FEATURE_NAMES, rows=tuple(model.features(each.name) for each in train))
    cutoff = cutoff or _CUTOFF_IN_MEDIANS * settings.median_seconds
    target = SimulatedTarget(solver=settings)
    return SimulatedScenario(
        target, space or model.space_spec, train, test, features, cutoff, settings.objective
    )


def _recorded(
    keys: RecordingKeys,
    folder: Path,
    space: SpaceSpec | None,
    cutoff: float | None,
    objective: Objective | None,
    maximize: bool,
) -> SimulatedScenario:
    path = (folder / keys.runs).absolute()
    if path.is_dir():
        remedy = f"For a job's folder, `tunery simulate {keys.runs} --out FOLDER` writes the whole scenario."
        raise InputError(f"'{keys.runs}' is a folder, not a run table", remedy)
    if space is None:
        raise InputError(
            "a run table needs the key 'space'", "Name the parameter file that the runs were made with."
        )
    content = read_local(File(name=path.name, path=str(path)))
    table = read_recorded_runs(content, str(path), Space(space), objective, maximize)
    objective = table.runs.objective
    file = File(name=path.name, path=str(path), sha256=hashlib.sha256(content).hexdigest(), size=len(content))
    target = SimulatedTarget(
        solver=RecordedRuns(runs=file, space=space, objective=objective, maximize=maximize)
    )
    # Every so many in the order of their names, so that families with a common prefix are in both sets.
    train: list[Instance] = []
    test: list[Instance] = []
    for position, name in enumerate(sorted(table.instance_names)):
        is_test = int((position + 1) * keys.test_share) > int(position * keys.test_share)
        (test if is_test else train).append(Instance(name=name))
    if cutoff is None and objective == "runtime":
        cutoff = _recorded_cutoff(table)
    return SimulatedScenario(target, space, tuple(train), tuple(test), None, cutoff, objective)


def _recorded_cutoff(table: RunTable) -> float:
    statuses = table.runs.statuses
    timeouts = table.seconds[(statuses == STATUS_CODES[RunStatus.TIMEOUT]) & (table.seconds > 0)]
    if len(timeouts):
        return float(f"{np.median(timeouts):.2g}")
    longest = table.runs.costs[statuses == STATUS_CODES[RunStatus.SOLVED]].max()
    return float(f"{_CUTOFF_IN_LONGEST_RUNS * longest:.2g}") or 1.0
