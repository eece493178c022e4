"""Record short jobs on real solvers, and write them as the fitted scenarios in examples/simulated/.

python -m benchmarks.record_solvers cadical clasp
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.instances import auction, random_sat, set_cover, write_instances
from benchmarks.trajectories import BENCHMARKS
from tunery.folder import JobFolder
from tunery.local_jobs import run_job
from tunery.simulated_copy import write_simulated_copy
from tunery_core.scenario import load_scenario
from tunery_core.simulation import load_model
from tunery_core.space import Space
from tunery_proto.jobs import Budget

EXAMPLES = BENCHMARKS.parent / "examples" / "simulated"
INSTANCES = 20
DEFAULT_RUNS_IN_BUDGET = 1000

# The problem's name, its generator and sizes, and the cutoff in seconds.
RECORDINGS = {
    "cadical": ("5-sat", random_sat, {"variables": 70, "clauses": 1300}, 1),
    "clasp": ("3-sat", random_sat, {"variables": 200, "clauses": 852, "width": 3}, 0.6),
    "minisat": ("4-sat", random_sat, {"variables": 70, "clauses": 690, "width": 4}, 0.6),
    "highs": ("set-cover", set_cover, {}, 1.5),
    "scip": ("auctions", auction, {"items": 30, "bids": 120}, 1.5),
}


def record(solver: str, seconds: float, scratch: Path) -> None:
    problem, generate, sizes, cutoff = RECORDINGS[solver]
    write_instances(scratch / problem, generate, range(INSTANCES), **sizes)
    init = ["init", solver, problem, "--cutoff", f"{cutoff}s"]
    subprocess.run([sys.executable, "-m", "tunery", *init], cwd=scratch, check=True, capture_output=True)
    # SMAC's runs suit a model: half of its challengers are random, half are promising, and its caps are loose.
    spec = load_scenario(scratch / "scenario.yaml", configurator="smac2", workers=1).spec
    changes = {"train": spec.train + spec.test, "test": (), "budget": Budget(solver_time=seconds)}
    status = run_job(spec.model_copy(update=changes), JobFolder(scratch / "job"), None)

    out = EXAMPLES / f"{solver}-{problem}"
    shutil.rmtree(out, ignore_errors=True)
    scenario = write_simulated_copy(scratch / "job", out)
    keys = yaml.safe_load(scenario.read_text())
    keys |= {
        "name": out.name,
        "budget": {"solver_time": round(DEFAULT_RUNS_IN_BUDGET * _default_seconds(scenario))},
    }
    heading = f"# A forest fitted to {status.runs:,} real runs of {status.configurations} configurations.\n"
    scenario.write_text(heading + yaml.safe_dump(keys, sort_keys=False))
    print(
        f"{out.name}: {status.runs} runs, {status.configurations} configurations, {status.statuses}",
        flush=True,
    )


def _default_seconds(scenario: Path) -> float:
    spec = load_scenario(scenario).spec
    space = Space(spec.space)
    instances = [instance.name for instance in spec.train]
    return load_model(spec.target, space).expected_cost(space.default, instances, spec.cutoff, penalty=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solvers", nargs="+", choices=RECORDINGS)
    parser.add_argument("--seconds", type=float, default=90, help="of solver time, for each")
    options = parser.parse_args()
    for name in options.solvers:
        with TemporaryDirectory(prefix="tunery-") as folder:
            record(name, options.seconds, Path(folder))
