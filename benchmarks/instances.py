"""Small generated instances for tests and benchmarks. The same seed gives the same text."""

import random
from collections.abc import Callable
from pathlib import Path

from examples.highs.generate import set_cover

__all__ = ["auction", "random_sat", "set_cover", "write_instances"]


def auction(seed: int, items: int = 60, bids: int = 250) -> str:
    """In LP format: accept the most valuable bids on bundles, selling no item twice."""
    generator = random.Random(seed)
    worth = [generator.uniform(1, 100) for _ in range(items)]
    bundles = [generator.sample(range(items), generator.randint(2, 6)) for _ in range(bids)]
    lines = ["Maximize", " revenue:"]
    for bid, bundle in enumerate(bundles):
        price = sum(worth[item] for item in bundle) * generator.uniform(0.8, 1.2) + len(bundle) ** 1.2
        lines.append(f"  + {price:.0f} b{bid}")
    lines.append("Subject To")
    for item in range(items):
        if bidders := [f"b{bid}" for bid, bundle in enumerate(bundles) if item in bundle]:
            lines.append(f" i{item}: {' + '.join(bidders)} <= 1")
    return "\n".join([*lines, "Binaries", *(f" b{bid}" for bid in range(bids)), "End", ""])


def random_sat(seed: int, variables: int = 90, clauses: int = 1700, width: int = 5) -> str:
    """In DIMACS format."""
    generator = random.Random(seed)
    lines = [f"p cnf {variables} {clauses}"]
    for _ in range(clauses):
        chosen = generator.sample(range(1, variables + 1), width)
        lines.append(" ".join(str(generator.choice((-1, 1)) * variable) for variable in chosen) + " 0")
    return "\n".join([*lines, ""])


def write_instances(folder: Path, generate: Callable[..., str], seeds: range, **sizes: float) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{seed:03}{'.cnf' if generate is random_sat else '.lp'}" for seed in seeds]
    for seed, path in zip(seeds, paths, strict=True):
        path.write_text(generate(seed, **sizes))
    return paths
