"""The forest beside ranger and scikit-learn, on one thread, in CPU seconds.

    python -m benchmarks.forest DATA            Tunery alone, against the peers' stored figures
    python -m benchmarks.forest DATA --peers    measures the peers again, which takes minutes

DATA holds runtimes/ and acotsp/ (see measured_runs.py). ranger is looked for under TUNERY_PEERS.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import forest_peers
from benchmarks.measured_runs import SOLVED, running_times, tour_lengths
from tunery_core.arrays import Floats
from tunery_core.forest.evaluation import average_ranks, rank_correlation
from tunery_core.forest.model import TUNED, PerformanceModel
from tunery_core.forest.warm_up import warm_up
from tunery_core.run_table import Runs
from tunery_core.space import Space

STORED = Path(__file__).resolve().parent / "results" / "forest_peers.json"
CANDIDATES, INSTANCES = 1000, 50
SPLITS = 6


def generated(space: Space, count: int) -> Runs:
    """Every run has a configuration of its own, which is the slowest case for Tunery."""
    rng = np.random.default_rng(count)
    vectors, instances = space.sample(rng, count), rng.integers(INSTANCES, size=count)
    unit = np.nan_to_num(space.scales.to_unit(vectors))
    effects = 2 * unit[:, 0] * unit[:, 3] + (unit[:, 1] > 0.5) + 0.2 * unit[:, 10:30].sum(axis=1)
    costs = np.exp(effects + 2 * instances / INSTANCES + 0.3 * rng.normal(size=count))
    return Runs(vectors, np.arange(count), instances, np.full(count, SOLVED), costs, INSTANCES)


def speed_cases(space: Space, measured: Runs) -> Iterator[tuple[str, Runs]]:
    for count in (2000, 10_000):
        yield f"CPLEX, {count:,} runs", measured.only(measured.instances < count // 100)
        yield f"generated, {count:,} runs", generated(space, count)


def ranking_cases(data: Path) -> Iterator[tuple[str, Space, Runs, Runs]]:
    """Training runs of 70% of the configurations, and all runs of the others."""
    for name in ("cplex_regions200", "cplex_rcw2", "kissat_ibm", "acotsp"):
        space, runs = (
            tour_lengths(data / name) if name == "acotsp" else running_times(data / "runtimes" / name)
        )
        for split in range(SPLITS):
            rng = np.random.default_rng([1, split])
            known = np.isin(
                runs.configurations, rng.permutation(len(runs.vectors))[: len(runs.vectors) * 7 // 10]
            )
            chosen = np.isin(runs.instances, rng.permutation(runs.instance_count)[:30])
            yield name, space, runs.only(known & chosen), runs.only(~known)


def seconds(action: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def correlation(score: Callable[[Floats], Floats], test: Runs) -> float:
    truth = average_ranks(test)
    ranked = ~np.isnan(truth)
    return rank_correlation(score(test.vectors[ranked]), truth[ranked]) or 0.0


def measure_peers(data: Path, space: Space, measured: Runs, candidates: Floats) -> dict:
    figures: dict = {"speed": {}, "ranking": {}}
    for name, runs in speed_cases(space, measured):
        figures["speed"][name] = {}
        for peer, run in forest_peers.PEERS.items():
            outcome = run(space, runs, candidates, np.arange(INSTANCES))
            figures["speed"][name][peer] = {"fit": outcome.fit_seconds, "score": outcome.score_seconds}
    for name, case_space, train, test in ranking_cases(data):
        for peer, run in forest_peers.PEERS.items():
            truth = average_ranks(test)
            ranked = ~np.isnan(truth)
            scores = run(case_space, train, test.vectors[ranked], np.unique(train.instances)).scores
            figures["ranking"].setdefault(name, {}).setdefault(peer, []).append(
                rank_correlation(scores, truth[ranked])
            )
    return figures


def report_speed(space: Space, measured: Runs, candidates: Floats, peers: dict) -> None:
    print(f"Fitting {TUNED.trees} trees, and scoring {CANDIDATES:,} candidates on {INSTANCES} instances")
    for name, runs in speed_cases(space, measured):
        model = PerformanceModel.fit(space, runs)
        ours = {
            "fit": seconds(lambda runs=runs: PerformanceModel.fit(space, runs)),
            "score": seconds(lambda model=model: model.over(np.arange(INSTANCES)).scores(candidates)),
        }
        for task, own in ours.items():
            others = [
                f"{peer} {times[task]:6.2f} ({times[task] / own:3.0f}×)"
                for peer, times in peers[name].items()
            ]
            print(f"  {name:24} {task:6} Tunery {own:.3f}", *others, sep="   ")


def report_scaling(space: Space, measured: Runs) -> None:
    print("Fitting 200 trees on ten times the runs")
    settings = replace(TUNED, trees=200)
    cases = {
        "CPLEX": (measured.only(measured.instances < 100), measured),
        "generated": (generated(space, 10_000), generated(space, 100_000)),
    }
    for name, sizes in cases.items():
        small, large = (
            seconds(lambda runs=runs: PerformanceModel.fit(space, runs, settings), 2) for runs in sizes
        )
        print(f"  {name:10} {small:.2f}, and {large:.2f} on {len(sizes[1]):,} runs ({large / small:.1f}×)")


def report_ranking(data: Path, peers: dict) -> None:
    print(f"Rank correlation on unseen configurations, mean of {SPLITS} splits")
    ours: dict[str, list[float]] = {}
    for name, space, train, test in ranking_cases(data):
        ours.setdefault(name, []).append(correlation(PerformanceModel.fit(space, train).scores, test))
    for name, own in ours.items():
        others = [f"{peer} {fmean(values):.3f}" for peer, values in peers[name].items()]
        behind = np.sum(np.array(own) < np.max(list(peers[name].values()), axis=0) - 0.01)
        print(
            f"  {name:18} Tunery {fmean(own):.3f}", *others, f"over 0.01 behind in {behind} splits", sep="   "
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", action="store_true")
    options = parser.parse_args()
    space, measured = running_times(options.data / "runtimes" / "cplex_regions200")
    candidates = space.sample(np.random.default_rng(0), CANDIDATES)
    warm_up()
    with threadpool_limits(1):
        if options.peers:
            STORED.write_text(
                json.dumps(measure_peers(options.data, space, measured, candidates), indent=1) + "\n"
            )
        peers = json.loads(STORED.read_text())
        report_speed(space, measured, candidates, peers["speed"])
        report_scaling(space, measured)
        report_ranking(options.data, peers["ranking"])


if __name__ == "__main__":
    main()
