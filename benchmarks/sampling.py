"""Sampling against ConfigSpace's own, up to usable command lines.

python -m benchmarks.sampling [SPACE_FILE ...]

Without files it generates three spaces. Times are CPU times, the best of several rounds, taken in turns.
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np

from tunery_core.errors import InputError
from tunery_core.space import Space
from tunery_core.space_formats import parse_space, read_space, to_configspace
from tunery_proto.space import SpaceSpec

ROUNDS = 3
ROUND_SECONDS = 0.03
CASES = {
    "1, as a command line": (1, 1),
    "1,000, as command lines": (1_000, 1_000),
    "10,000, then the first": (10_000, 1),
}
"""How many configurations are drawn, and how many of them become command lines."""


def generated_space(size: int) -> SpaceSpec:
    """Groups of a switch and three settings, two of which depend on it, and a few forbidden pairs."""
    lines = []
    for group in range(size // 4):
        lines += [
            f"mode{group} {{a, b, c}} [a]",
            f"rate{group} [0, 1] [0.5]",
            f"limit{group} [1, 100000] [100]il",
            f"kind{group} {{x, y}} [x]",
            f"limit{group} | mode{group} in {{a, b}}",
            f"kind{group} | mode{group} in {{a}}",
        ]
        if 0 < group < 6:
            lines.append(f"{{mode{group - 1}=b, mode{group}=c}}")
    return parse_space("\n".join(lines))


def command_lines(configurations: Iterable[Mapping[str, object]]) -> list[list[str]]:
    return [[f"--{name}={value}" for name, value in each.items()] for each in configurations]


def seconds(action: Callable[[], object]) -> float:
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < ROUND_SECONDS:
        action()
        calls += 1
    return spent / calls


def compare(spec: SpaceSpec, drawn: int, used: int) -> tuple[float, float]:
    ours, theirs, rng = Space(spec), to_configspace(spec), np.random.default_rng(0)
    theirs.seed(0)

    def tunery() -> object:
        return command_lines(map(ours.values, ours.sample(rng, drawn)[:used]))

    def configspace() -> object:
        sampled = theirs.sample_configuration(drawn) if drawn > 1 else [theirs.sample_configuration()]
        return command_lines(sampled[:used])

    rounds = []
    while len(rounds) < ROUNDS and sum(map(sum, rounds)) < 2:
        rounds.append((seconds(tunery), seconds(configspace)))
    return min(first for first, _ in rounds), min(second for _, second in rounds)


def main() -> None:
    sources = sys.argv[1:] or ["12", "100", "800"]
    ratios: dict[str, list[float]] = {case: [] for case in CASES}
    print(f"| space | parameters | {' | '.join(CASES)} |\n{'|---' * (len(CASES) + 2)}|")
    for source in sources:
        try:
            spec = read_space(Path(source)) if sys.argv[1:] else generated_space(int(source))
            times = {case: compare(spec, *counts) for case, counts in CASES.items()}
        except InputError as error:
            print(f"skipped {source}: {error.cause}", file=sys.stderr)
            continue
        cells = []
        for case, (ours, theirs) in times.items():
            ratios[case].append(theirs / ours)
            cells.append(f"{ours * 1e3:,.2f} ms against {theirs * 1e3:,.2f} ({theirs / ours:.1f}×)")
        name = Path(source).name if sys.argv[1:] else "generated"
        print(f"| {name} | {len(spec.parameters)} | {' | '.join(cells)} |", flush=True)
    for case, found in ratios.items():
        print(
            f"{case}: at least {min(found):.1f}×, median {statistics.median(found):.1f}× ({len(found)} spaces)"
        )


if __name__ == "__main__":
    main()
