"""How often a job's report claims a gain when the best configuration is no better than the default."""

import argparse
from pathlib import Path

import numpy as np
from scipy import stats

from tunery.embedded import run_aside
from tunery_core.comparison import compare_paired
from tunery_core.scenario import scenario_from_mapping

FLAT = {"parameters": 5, "headroom": 1, "fragility": 1, "conditional": 0, "noise": 0.5, "heavy_tail": 0.05}


def job_claims(seed: int, test_instances: int, configurator: str = "roar") -> bool:
    """A whole job, on a solver whose parameters change nothing."""
    scenario = {
        "target": {"simulate": FLAT | {"seed": seed, "train": 20, "test": test_instances}},
        "budget": {"runs": 200},
    }
    spec = scenario_from_mapping(scenario, Path(), configurator=configurator, seed=seed).spec
    return run_aside(spec).status.verdict.startswith("The best configuration is")


def comparison_claims(rng: np.random.Generator, instances: int, kind: str) -> bool:
    """The final comparison alone. Both sides have the same expected cost."""
    hardness = rng.lognormal(0, 1, instances)
    default, best = hardness * rng.lognormal(-0.125, 0.5, (2, instances))
    if kind == "timeouts":
        default, best = (np.where(side > 5, 50, side) for side in (default, best))
    elif kind == "riskier best":  # faster nine times in ten, and slow enough otherwise to make up for it
        best = best * np.where(rng.random(instances) < 0.1, 2.8, 0.8)
    return compare_paired(default, best).significant


def show(name: str, claims: list[bool]) -> None:
    interval = stats.binomtest(sum(claims), len(claims)).proportion_ci()
    print(
        f"{name:48}{np.mean(claims):6.1%} of {len(claims)} ({interval.low:.1%} to {interval.high:.1%})",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=200)
    parser.add_argument("--comparisons", type=int, default=1000)
    parser.add_argument("--configurator", default="roar")
    options = parser.parse_args()
    for name, instances in (("jobs with 20 test instances", 20), ("jobs without test instances", 0)):
        if options.jobs:
            show(name, [job_claims(seed, instances, options.configurator) for seed in range(options.jobs)])
    rng = np.random.default_rng(1)
    for kind in ("equal noise", "timeouts", "riskier best") if options.comparisons else ():
        for instances in (15, 50):
            claims = [comparison_claims(rng, instances, kind) for _ in range(options.comparisons)]
            show(f"comparisons on {instances} instances, {kind}", claims)


if __name__ == "__main__":
    main()
