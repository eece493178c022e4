"""`auto` beside the real irace and Optuna on real solvers. Results that are stored are not made again.

TUNERY_PEERS=FOLDER python -m benchmarks.auto_real [--only irace optuna auto]
"""

import argparse
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.peers.running import run_peer, solver_of
from benchmarks.real_scenarios import NAMES, real_spec
from benchmarks.simulated import run_tunery
from benchmarks.trajectories import BENCHMARKS, ratio_of_medians, store, stored
from tunery_proto.jobs import JobSpec

RESULTS = BENCHMARKS / "results" / "real"
SEEDS = range(1, 6)
CONFIGURATORS = ("irace", "optuna", "auto")


def measure(spec: JobSpec, names: list[str]) -> None:
    with solver_of(spec) as (solve, score):
        for seed in SEEDS:
            for name in names:
                if any(each.seed == seed for each in stored(spec.name, name, RESULTS)):
                    continue
                if name == "auto":
                    share = 0.5 if spec.objective == "runtime" else 1
                    store(run_tunery(spec, name, seed, share=share, score=score), RESULTS)
                else:
                    store(run_peer(name, spec, seed, solve, score), RESULTS)


def row(scenario: str) -> str:
    results = stored(scenario, None, RESULTS)
    if {each.configurator for each in results} != set(CONFIGURATORS):
        return f"| {scenario} | not all have run |"
    # Each invocation times the default anew, so all are set against one figure.
    default_cost = median(each.default_cost for each in results)
    *peers, own = gains = [
        [default_cost / each.cost for each in results if each.configurator == name] for name in CONFIGURATORS
    ]
    cells = [f"{median(each):.4g}× ({min(each):.4g}–{max(each):.4g})" for each in gains]
    return f"| {scenario} | {' | '.join(cells)} | {ratio_of_medians([(own, max(peers, key=median))])} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="*", choices=CONFIGURATORS, default=list(CONFIGURATORS))
    parser.add_argument("--scenarios", nargs="*", choices=NAMES, default=NAMES, help="those to run")
    options = parser.parse_args()
    print(f"| scenario | {' | '.join(CONFIGURATORS)} | over the better peer |\n" + "|---" * 5 + "|")
    for each in NAMES:
        if options.only and each in options.scenarios:
            with TemporaryDirectory() as scratch:
                measure(real_spec(each, Path(scratch)), options.only)
        print(row(each), flush=True)
