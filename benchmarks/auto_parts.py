"""What `auto`'s ingredients are worth, the harm that it can do, and how it scales.

python -m benchmarks.auto_parts [ingredients] [small] [gambles] [harm] [workers] [warm] [cpu] [--seeds N]
"""

import argparse
from statistics import median

import numpy as np

from benchmarks.simulated import run_tunery
from benchmarks.trajectories import BENCHMARKS, exact_score
from tunery.embedded import run_aside
from tunery_core.scenario import load_scenario, scenario_from_mapping
from tunery_proto.files import Instance
from tunery_proto.jobs import Budget, JobSpec

DEVELOPMENT = ("interactions", "misleading", "minefield", "heavy-noise", "mixed-instances")
FITTED = ("highs-set-cover", "scip-auctions", "cadical-5-sat", "minisat-4-sat", "clasp-3-sat")
NOISY = {"headroom": 1, "fragility": 1.5, "noise": 1, "heavy_tail": 0, "hardness_spread": 0.7, "train": 30}
GAMBLING = {"headroom": 3, "noise": 0.3, "heavy_tail": 0.05, "parameters": 20}
REMOVALS = {
    "interactions": {"interactions": False},
    "hardness": {"hardness": False},
    "traits": {"traits": False},
    "cheap_instances": {"cheap_instances": False},
    "audit": {"audit": False},
    "the closing race": {"race_share": 0},
}


def scenario(name: str) -> JobSpec:
    path = BENCHMARKS.parent / "examples" / "simulated" / name
    return load_scenario(path / "scenario.yaml" if path.is_dir() else path.with_suffix(".yaml")).spec


def gain(spec: JobSpec, seed: int, **options) -> float:
    result = run_tunery(spec, "auto", seed, **options)
    return result.default_cost / result.cost


def ingredients(seeds: range) -> None:
    _ablation(DEVELOPMENT, 0.25, seeds)


def small(seeds: range) -> None:
    """On models of real solvers, with 30 runs of the default."""
    _ablation(FITTED, 0.03, range(1, 2 * len(seeds) + 1))


def _ablation(names: tuple[str, ...], share: float, seeds: range) -> None:
    specs = [scenario(name) for name in names]
    print(f"| without | {' | '.join(names)} | all (± standard error) |\n" + "|---" * 7 + "|")
    for name, settings in {"nothing": {}, **REMOVALS}.items():
        logs = np.log(
            [[gain(spec, seed, share=share, settings=settings) for seed in seeds] for spec in specs]
        )
        error = np.sqrt(logs.var(axis=1, ddof=1).mean() / logs.size)
        cells = " | ".join(f"{each:.2f}" for each in np.exp(logs.mean(axis=1)))
        print(f"| {name} | {cells} | {np.exp(logs.mean()):.2f} ± {error:.0%} |", flush=True)


def generated(settings: dict, seed: int, solver_time: float) -> JobSpec:
    keys = {"target": {"simulate": settings | {"seed": seed}}, "budget": {"solver_time": solver_time}}
    return scenario_from_mapping(keys, BENCHMARKS).spec


def gambles(seeds: range) -> None:
    """Landscapes with a setting that speeds up most runs and ruins a fifth; about 250 runs of the default."""
    specs = [generated(GAMBLING, seed, 3000) for seed in range(1, 20 * len(seeds) + 1)]
    for audit in (True, False):
        logs = np.log([gain(spec, 1, settings={"audit": audit}) for spec in specs])
        print(
            f"audit: {audit}: {np.exp(logs.mean()):.2f}× ± {logs.std() / np.sqrt(len(logs)):.0%}; "
            f"{(logs < -np.log(1.05)).sum()} of {len(logs)} jobs over 5% worse than the default"
        )


def harm(seeds: range) -> None:
    """The noisy ones are like a solver on satisfiable random formulas, with a budget of about 100 runs."""
    unbeatable, jobs = scenario("unbeatable"), range(1, 8 * len(seeds) + 1)
    noisy = (generated(NOISY, seed, 1100) for seed in jobs)
    for name, gains in (
        ("Unbeatable default", [gain(unbeatable, seed, share=0.25) for seed in jobs]),
        ("The same, noisy and flat", [gain(spec, 1) for spec in noisy]),
    ):
        worse = sum(each < 1 / 1.05 for each in gains)
        print(f"{name}: {worse} of {len(gains)} jobs over 5% worse; the worst {1 / min(gains):.3f}×")


def workers(seeds: range) -> None:
    print("| scenario | 1 worker | 64 workers | in this share of the wall time |\n" + "|---" * 4 + "|")
    for name in ("additive", "minefield", "interactions"):
        spec = scenario(name)
        score, wall_time = exact_score(spec), spec.budget.solver_time / 2
        gains = []
        for count, seconds in ((1, wall_time), (64, wall_time / 32)):
            changes = {"workers": count, "budget": Budget(wall_time=seconds), "test_budget": Budget(runs=1)}
            statuses = [run_aside(spec.model_copy(update=changes | {"seed": seed})).status for seed in seeds]
            gains.append(median(score(each.default) / score(each.search_best) for each in statuses))
        print(f"| {name} | {gains[0]:.2f}× | {gains[1]:.2f}× | 1/32 |", flush=True)


def warm(seeds: range) -> None:
    """The earlier job has a quarter of the budget and other instances; the later one has a twentieth."""
    print("| scenario | from the default | warm |\n" + "|---" * 3 + "|")
    for name in ("additive", "minefield", "interactions"):
        spec, cold, warmed = scenario(name), [], []
        budget = Budget(solver_time=spec.budget.solver_time / 4)
        others = tuple(Instance(name=f"earlier-{number}") for number in range(len(spec.train)))
        for seed in seeds:
            earlier = run_aside(spec.model_copy(update={"train": others, "budget": budget, "seed": seed}))
            later = spec.model_copy(update={"initial": (earlier.status.search_best,)})
            cold.append(gain(spec, seed, share=0.05))
            warmed.append(gain(later, seed, share=0.05))
        print(f"| {name} | {median(cold):.2f}× | {median(warmed):.2f}× |", flush=True)


def cpu(_seeds: range) -> None:
    keys = {"target": {"simulate": {"seed": 5, "parameters": 100}}, "budget": {"runs": 10_000}}
    result = run_tunery(scenario_from_mapping(keys, BENCHMARKS).spec, "auto", 1)
    print(f"10,000 runs, 100 parameters: {result.own_cpu_seconds / 10:.2f} ms of CPU a run, all included")


PARTS = {part.__name__: part for part in (ingredients, small, gambles, harm, workers, warm, cpu)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    for chosen in options.parts:
        PARTS[chosen](range(1, options.seeds + 1))
