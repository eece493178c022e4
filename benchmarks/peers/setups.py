"""Each peer's input files and command line: the default as its start, and the scenario's cutoff and penalty."""

import csv
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.peers.solver_server import Account
from tunery_core.errors import InputError
from tunery_core.space import Space
from tunery_core.space_formats import write_space
from tunery_proto.jobs import JobSpec

DRIVERS = Path(__file__).resolve().parent / "drivers"

OPTUNA_TRIAL_INSTANCES = 25
SMAC2_MODEL_FITS = 200
SMAC3_LIMITS = {"retrain_after": 16, "random_candidates": 1000, "max_config_calls": 200}
"""Its defaults are 8, 5,000 and 2,000."""


@dataclass(frozen=True)
class Task:
    spec: JobSpec
    seed: int
    folder: Path
    port: int


@dataclass(frozen=True)
class Peer:
    prepare: Callable[[Task], list[str]]
    """Writes its files into the task's folder, and returns the command to run there."""
    limits: str = ""
    read_incumbents: Callable[[Path, Account], None] | None = None
    """For a peer that does not announce them."""


def installed(relative: str) -> Path:
    found = sorted(Path(os.environ.get("TUNERY_PEERS", "peers")).glob(relative))
    if not found:
        raise InputError(
            f"the peers lack {relative}", "Run benchmarks/peers/install.sh, and set TUNERY_PEERS."
        )
    return found[-1].absolute()


def _facts(task: Task) -> dict[str, float]:
    spec = task.spec
    return {
        "port": task.port,
        "seed": task.seed,
        "instances": len(spec.train),
        "timed": int(spec.objective == "runtime"),
        "deterministic": int(spec.deterministic),
        "cutoff": spec.cutoff or 0,
        "penalty": spec.penalty,
        "solver_time": spec.budget.solver_time or 0,
        "runs": spec.budget.runs or 0,
    }


def _irace(task: Task) -> list[str]:
    space = Space(task.spec.space)
    plain = tuple(parameter.model_copy(update={"switch": None}) for parameter in space.parameters)
    parameters = write_space(space.spec.model_copy(update={"parameters": plain}), "irace")
    (task.folder / "parameters.txt").write_text(parameters)
    names = [line.split()[0] for line in parameters.splitlines()[: len(plain)]]
    default = space.values(space.default)
    row = [f'"{default[name]}"' if name in default else "NA" for name in space.names]
    (task.folder / "default.txt").write_text(f"{' '.join(names)}\n{' '.join(row)}\n")
    facts = [f"{name}={value}" for name, value in _facts(task).items()]
    return [str(installed("r/bin/Rscript")), str(DRIVERS / "irace.R"), *facts]


def _python_peer(task: Task, driver: str, **settings: object) -> list[str]:
    (task.folder / "space.json").write_text(write_space(task.spec.space, "configspace-json"))
    features = task.spec.features and task.spec.features.rows
    facts = _facts(task) | {"features": features} | settings
    return [str(installed("py/bin/python")), str(DRIVERS / driver), json.dumps(facts)]


def _optuna(task: Task) -> list[str]:
    return _python_peer(task, "run_optuna.py", trial_instances=OPTUNA_TRIAL_INSTANCES)


def _smac3(task: Task) -> list[str]:
    return _python_peer(task, "run_smac3.py", **SMAC3_LIMITS)


def _java_peer(
    task: Task, component: str, main_class: str, pcs: str, options: dict[str, object]
) -> list[str]:
    """SMAC2 and ParamILS call the server themselves, through their evaluator for sockets."""
    spec = task.spec
    (task.folder / "space.pcs").write_text(pcs)
    (task.folder / "instances.txt").write_text("".join(f"{number}\n" for number in range(len(spec.train))))
    timed = spec.objective == "runtime"
    shared = {
        "seed": task.seed,
        "pcs-file": "space.pcs",
        "instances": "instances.txt",
        "algo": "unused",
        "algo-deterministic": str(spec.deterministic).lower(),
        "run-obj": "RUNTIME" if timed else "QUALITY",
        "overall-obj": {1: "MEAN", 10: "MEAN10", 1000: "MEAN1000"}[spec.penalty if timed else 1],
        "cutoff-time": spec.cutoff or 1e6,
        "cputime-limit": round(spec.budget.solver_time or 2**31 - 1),
        "runcount-limit": spec.budget.runs or 2**31 - 1,
        "use-cpu-time-in-tunertime": "false",
        "abort-on-first-run-crash": "false",
        "tae": "IPC",
        "ipc-mechanism": "TCP",
        "ipc-remote-host": "127.0.0.1",
        "ipc-remote-port": task.port,
        "validation": "false",
        "log-level": "WARN",
        "console-log-level": "WARN",
        "output-dir": "output",
    }
    jars = installed(f"sparkle/sparkle/Components/{component}/lib") / "*"
    flags = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx2g"]
    words = [word for name, value in (shared | options).items() for word in (f"--{name}", str(value))]
    return ["java", *flags, "-cp", str(jars), main_class, *words]


def _smac2(task: Task, mode: str = "SMAC") -> list[str]:
    options: dict[str, object] = {"exec-mode": mode, "state-serializer": "NULL"}
    if task.spec.features:
        rows = [("instance", *task.spec.features.names)]
        rows += [(number, *row) for number, row in enumerate(task.spec.features.rows)]
        (task.folder / "features.csv").write_text("".join(f"{','.join(map(str, row))}\n" for row in rows))
        options["feature-file"] = "features.csv"
    if mode == "SMAC" and (seconds := task.spec.budget.solver_time):
        # It races for p / (1 - p) times as long as it fitted, which it rounds up to a second.
        between_fits = max(seconds / SMAC2_MODEL_FITS, 1)
        options["intensification-percentage"] = between_fits / (1 + between_fits)
    pcs = write_space(task.spec.space, "pcs")
    return _java_peer(task, "smac2-*", "ca.ubc.cs.beta.smac.executors.SMACExecutor", pcs, options)


def _paramils(task: Task) -> list[str]:
    pcs = write_space(task.spec.space, "paramils")
    return _java_peer(task, "paramils-v3*", "ca.ubc.cs.beta.paramils.executors.ParamILSExecutor", pcs, {})


def _read_trajectory_file(folder: Path, account: Account) -> None:
    (path,) = folder.glob("output/**/detailed-traj-run-*.csv")
    for row in list(csv.reader(path.read_text().splitlines(), skipinitialspace=True))[1:]:
        if values := re.findall(r"([^\s=]+)='([^']*)'", row[5] if len(row) > 5 else ""):
            account.announce(account.vector(values), float(row[0]))


PEERS = {
    "irace": Peer(_irace),
    "roar": Peer(lambda task: _smac2(task, "ROAR"), "", _read_trajectory_file),
    "paramils": Peer(_paramils, "", _read_trajectory_file),
    "optuna": Peer(_optuna),
    "smac2": Peer(_smac2, f"at most {SMAC2_MODEL_FITS} model fits", _read_trajectory_file),
    "smac3": Peer(_smac3, ", ".join(f"{name} {value}" for name, value in SMAC3_LIMITS.items())),
}
