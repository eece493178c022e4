"""Made-up runs whose truth is known, for the forest and the surrogate."""

import numpy as np

from tunery_core.run_table import COLUMNS, Runs, parameter_column
from tunery_core.space import Space
from tunery_core.space_formats.reading import parse_space
from tunery_core.tables import write_table
from tunery_proto.runs import RunStatus
from tunery_proto.surrogate import STATUS_CODES

PCS = """
x real [0, 1] [0.9]
mode categorical {plain, fast, odd} [plain]
depth integer [1, 20] [10]
noise real [0.001, 1] [0.5] log
seed categorical {0, 1} [0]
depth | mode == fast
{mode=odd, seed=1}
"""
SPACE = Space(parse_space(PCS))
SOLVED, TIMEOUT, CAPPED, CRASHED = (
    STATUS_CODES[status]
    for status in (RunStatus.SOLVED, RunStatus.TIMEOUT, RunStatus.CAPPED, RunStatus.CRASHED)
)


def true_log_cost(vectors):
    """A low `x` is good, and so is `mode` fast, the more so with a low `depth`."""
    return 2 * vectors[:, 0] + np.where(vectors[:, 1] == 1, vectors[:, 2] / 20 - 1.5, 0)


def recorded(configurations=80, instances=6, seed=0, noise=0.1):
    rng = np.random.default_rng(seed)
    vectors = SPACE.sample(rng, configurations)
    numbers, places = np.divmod(np.arange(configurations * instances), instances)
    costs = np.exp(true_log_cost(vectors)[numbers] + places / 2 + noise * rng.normal(size=len(numbers)))
    return Runs(vectors, numbers, places, np.full(len(costs), SOLVED), costs, instances)


def write_runs(path, runs, space=SPACE):
    def row(number, instance, status, cost):
        values = space.values(runs.vectors[number])
        seconds = cost if runs.objective == "runtime" else 20
        fixed = [
            f"c{number}",
            f"i{instance}",
            1,
            list(RunStatus)[status].value,
            cost if cost < np.inf else None,
        ]
        return [*fixed, seconds if seconds < np.inf else 1, *map(values.get, space.names)]

    columns = (runs.configurations, runs.instances, runs.statuses, runs.costs)
    with path.open("w") as file:
        rows = map(row, *(column.tolist() for column in columns), strict=True)
        write_table(file, [*COLUMNS, *map(parameter_column, space.names)], rows)
    return path
