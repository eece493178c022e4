"""Published measurements of CPLEX, kissat and ACOTSP as runs, for the forest's benchmark and tests."""

import csv
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np

from tunery_core.run_table import Runs
from tunery_core.space import Space
from tunery_core.space_formats import read_space
from tunery_proto.runs import RunStatus
from tunery_proto.surrogate import STATUS_CODES

CUTOFF = 300
SOLVED, TIMEOUT = STATUS_CODES[RunStatus.SOLVED], STATUS_CODES[RunStatus.TIMEOUT]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file, skipinitialspace=True))


def running_times(folder: Path) -> tuple[Space, Runs]:
    """A full matrix of random configurations and instances, with PAR10 costs."""
    space = Space(read_space(folder / "params.pcs"))
    vectors = []
    for row in _rows(folder / "configlist.csv"):
        words = shlex.split(row["configuration string"])
        vectors.append(space.vector({name[1:]: v for name, v in zip(words[::2], words[1::2], strict=True)}))
    table = np.loadtxt(folder / "perflist.csv", delimiter=",", skiprows=1)
    configurations, instances = table[:, :2].astype(np.int64).T
    late = table[:, 2] >= CUTOFF
    statuses, costs = np.where(late, TIMEOUT, SOLVED), np.where(late, 10 * CUTOFF, table[:, 2])
    return space, Runs(np.array(vectors), configurations, instances, statuses, costs, instances.max() + 1)


def tour_lengths(folder: Path) -> tuple[Space, Runs]:
    """The sparse matrix that one irace run left. Configurations are numbered in the order of their making."""
    space = Space(read_space(folder / "parameters.txt"))
    settings = _rows(folder / "configurations.csv")
    vectors = np.array([space.vector({n: row[n] for n in space.names if row[n]}) for row in settings])
    rows = _rows(folder / "experiments.csv")
    configurations, instances, costs = (
        np.array([int(row[name]) for row in rows]) for name in ("configuration", "instance_id", "cost")
    )
    statuses = np.full(len(rows), SOLVED)
    runs = Runs(vectors, configurations - 1, instances - 1, statuses, costs.astype(float), instances.max())
    return space, replace(runs, objective="quality")
