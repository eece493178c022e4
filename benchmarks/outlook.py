"""Whether a report is right when it says that more budget is unlikely to help: the same job with twice as much."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.trajectories import exact_score
from tunery.embedded import run_aside
from tunery_analyzer.jobs.outlook import outlook
from tunery_analyzer.jobs.runs import JobRuns
from tunery_core.scenario import load_scenario
from tunery_core.space import Space
from tunery_scheduler.studies.plan import scaled

SCENARIOS = sorted((Path(__file__).parents[1] / "examples/simulated").glob("*.yaml"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--configurator", default="auto")
    parser.add_argument("--seeds", type=int, default=2)
    options = parser.parse_args()
    gains: dict[bool, list[float]] = {True: [], False: []}
    for path in SCENARIOS:
        for seed in range(1, options.seeds + 1):
            spec = load_scenario(path, configurator=options.configurator, seed=seed).spec
            if spec.objective != "runtime":
                continue
            short, long = (
                run_aside(spec.model_copy(update={"test": (), "budget": scaled(spec.budget, factor)}))
                for factor in (0.5, 1)
            )
            runs, score = JobRuns(short), exact_score(spec)
            exhausted = outlook(runs, Space(spec.space), runs.incumbent_costs()).exhausted
            gains[exhausted].append(score(short.status.best) / score(long.status.best))
    for exhausted, found in gains.items():
        if found:
            print(
                f"{'unlikely to help' if exhausted else 'otherwise':18}{len(found):3} jobs; twice the budget gave "
                f"a median of {np.median(found):.2f}×, and over 1.1× in {sum(gain > 1.1 for gain in found)}"
            )


if __name__ == "__main__":
    main()
