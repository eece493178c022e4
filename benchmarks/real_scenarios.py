"""Scenarios on real solvers whose default takes a tenth of a second or a few, so a budget is 100 runs or more."""

import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.instances import colouring, facility_location, factoring, random_sat, write_instances
from benchmarks.presets import write_scenario
from benchmarks.trajectories import BENCHMARKS
from tunery_core.scenario import load_scenario
from tunery_proto.jobs import Budget, JobSpec

WITH_PRESETS = {
    "highs": (40, {}),
    "cadical": (30, {"variables": 66, "clauses": 1270}),
    "clasp": (30, {"variables": 58, "clauses": 1120}),
}
"""The seconds of the budget, and the instances' sizes."""
FURTHER_CLASP_TESTS = range(60, 230)
"""Its runs are so noisy that one timeout would decide a score on 30 instances."""
WITHOUT_PRESETS = {"cbc": facility_location, "cryptominisat5": colouring, "kissat": factoring}
QUALITY_RUNS = 250
NAMES = (*WITH_PRESETS, *WITHOUT_PRESETS, "tsp")


def real_spec(name: str, folder: Path) -> JobSpec:
    """Its files are written into `folder`, which must be empty."""
    changes = {"name": name, "workers": 1}
    if name in WITH_PRESETS:
        seconds, sizes = WITH_PRESETS[name]
        write_scenario(folder, name, seconds, **sizes)
        changes["cutoff"] = 2.0
        if name == "clasp":
            further = write_instances(folder / "further", random_sat, FURTHER_CLASP_TESTS, **sizes)
            with (folder / "test.txt").open("a") as tests:
                tests.writelines(f"{path.relative_to(folder)}\n" for path in further)
    elif name in WITHOUT_PRESETS:
        shutil.copytree(BENCHMARKS / "solvers" / name, folder, dirs_exist_ok=True)
        write_instances(folder / "train", WITHOUT_PRESETS[name], range(40))
        write_instances(folder / "test", WITHOUT_PRESETS[name], range(40, 100))
    else:
        shutil.copytree(BENCHMARKS.parent / "examples" / "tsp", folder, dirs_exist_ok=True)
        subprocess.run([sys.executable, folder / "generate.py"], check=True, capture_output=True)
        changes["budget"] = Budget(runs=QUALITY_RUNS)
    return load_scenario(folder / "scenario.yaml").spec.model_copy(update=changes)
