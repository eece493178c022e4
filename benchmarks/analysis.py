"""CPU seconds of Shapley values, of `tunery compare`, and of a job's report, on small and large inputs."""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tunery.folder import JobFolder
from tunery.local_jobs import run_job
from tunery_analyzer.analyses import analyse
from tunery_analyzer.portfolio import shapley_values
from tunery_core.scenario import load_scenario
from tunery_core.tables import read_table, write_table

SCENARIO = Path(__file__).parents[1] / "examples/simulated/additive.yaml"


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def show(name: str, action: Callable[[], object]) -> None:
    started = cpu_seconds()
    action()
    print(f"{name:64}{cpu_seconds() - started:8.4f} s", flush=True)


def tunery(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "tunery", *map(str, arguments)], check=True, capture_output=True)


def write_results(path: Path, scenarios: int, configurators: int, repetitions: int) -> Path:
    rng = np.random.default_rng(1)
    cells = np.ndindex(scenarios, configurators, repetitions)
    costs = rng.lognormal(size=scenarios * configurators * repetitions).round(4).tolist()
    with path.open("w") as file:
        rows = ((f"s{row}", f"c{column}", cost) for (row, column, _), cost in zip(cells, costs, strict=True))
        write_table(file, ["scenario", "configurator", "cost"], rows)
    return path


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    scores = np.random.default_rng(1).random((1000, 20))
    show("Shapley values, 20 configurators × 1,000 scenarios", lambda: shapley_values(scores))
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        small, large = (
            write_results(folder / "small.csv", 20, 8, 1),
            write_results(folder / "large.csv", 1000, 20, 50),
        )
        show("tunery compare, 8 × 20", lambda: tunery("compare", small))
        show("tunery compare --out, 8 × 20", lambda: tunery("compare", small, "--out", folder / "out"))
        show("reading a million rows of three columns", lambda: read_table(large).numbers("cost"))
        show("tunery compare, 20 × 1,000 × 50 repetitions", lambda: tunery("compare", large))
        job = JobFolder(folder / "job")
        runs = run_job(load_scenario(SCENARIO, configurator="roar").spec, job).runs
        record = job.record()
        analyse(record)
        show(f"tunery report, {runs:,} runs, imports included", lambda: tunery("report", job.path))
        show("the same report in a process that has its imports", lambda: analyse(record))
        huge = record.model_copy(update={"runs": (record.runs * 1000)[:1_000_000]})
        show("the report of a million runs, once they are read", lambda: analyse(huge))


if __name__ == "__main__":
    main()
