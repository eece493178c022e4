"""Small generated instances for tests and benchmarks. The same seed gives the same text."""

import math
import random
from collections.abc import Callable
from itertools import combinations, count, product
from pathlib import Path

from examples.highs.generate import set_cover

__all__ = [
    "auction",
    "colouring",
    "facility_location",
    "factoring",
    "random_sat",
    "set_cover",
    "write_instances",
]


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


def facility_location(seed: int) -> str:
    """In LP format: open sites of limited capacity, and serve each customer from one of them."""
    generator = random.Random(seed)
    sites, customers = (
        [complex(generator.random(), generator.random()) for _ in range(generator.randint(*sizes))]
        for sizes in ((4, 6), (11, 15))
    )
    demands = [generator.randint(5, 35) for _ in customers]
    costs, rows = {}, []
    for site, place in enumerate(sites):
        capacity = int(sum(demands) * 2.5 / len(sites) * generator.uniform(0.6, 1.4))
        costs[f"y{site}"] = int(generator.uniform(0, 90) + generator.uniform(30, 40) * math.sqrt(capacity))
        for customer, demand in enumerate(demands):
            costs[f"x{site}_{customer}"] = 1 + int(10 * demand * abs(place - customers[customer]))
        load = " + ".join(f"{demand} x{site}_{customer}" for customer, demand in enumerate(demands))
        rows.append(f" s{site}: {load} - {capacity} y{site} <= 0")
    for customer in range(len(customers)):
        rows.append(f" c{customer}: {' + '.join(f'x{site}_{customer}' for site in range(len(sites)))} = 1")
    objective = [f"  + {cost} {name}" for name, cost in costs.items()]
    return "\n".join(["Minimize", " cost:", *objective, "Subject To", *rows, "Binaries", *costs, "End", ""])


def colouring(seed: int, colours: int = 5) -> str:
    """In DIMACS format: a random graph near the threshold, with the colours of one triangle fixed."""
    generator = random.Random(seed)
    nodes = range(generator.randint(93, 97))
    edges = generator.sample(list(combinations(nodes, 2)), int(len(nodes) * generator.uniform(7.0, 7.2)) - 3)
    choices = [range(node * colours + 1, (node + 1) * colours + 1) for node in nodes]
    clauses = [[*each] for each in choices] + [[choices[node][node]] for node in range(3)]
    clauses += [[-one, -other] for each in choices for one, other in combinations(each, 2)]
    for first, second in sorted({*edges, *combinations(range(3), 2)}):
        clauses += [[-one, -other] for one, other in zip(choices[first], choices[second], strict=True)]
    return _dimacs(len(nodes) * colours, clauses)


def factoring(seed: int) -> str:
    """In DIMACS format: a multiplier whose output is a product of two primes, or else a prime."""
    generator = random.Random(seed)
    bits = generator.randint(12, 14)
    widths = generator.choice([(bits, bits), (2 * bits - 1,)])
    number = math.prod(_prime(generator, width) for width in widths)
    clauses, unused = [], count(2 * bits + 1)

    def gate(inputs: list[int], true_at_sums: set[int]) -> int:
        output = next(unused)
        for row in product((0, 1), repeat=len(inputs)):
            otherwise = [-each if is_set else each for each, is_set in zip(inputs, row, strict=True)]
            clauses.append([*otherwise, output if sum(row) in true_at_sums else -output])
        return output

    columns: list[list[int]] = [[] for _ in range(2 * bits + 1)]
    for left, right in product(range(bits), repeat=2):
        columns[left + right].append(gate([1 + left, 1 + bits + right], {2}))
    for place, column in enumerate(columns):
        while len(column) > 1:
            inputs, column[:] = column[:3], column[3:]
            column.append(gate(inputs, {1, 3}))
            columns[place + 1].append(gate(inputs, {2, 3}))
        clauses += [[each if number >> place & 1 else -each] for each in column]
    return _dimacs(next(unused) - 1, clauses)


def _prime(generator: random.Random, bits: int) -> int:
    while True:
        number = generator.getrandbits(bits) | 1 << (bits - 1) | 1
        if all(number % divisor for divisor in range(3, math.isqrt(number) + 1, 2)):
            return number


def _dimacs(variables: int, clauses: list[list[int]]) -> str:
    lines = [" ".join(map(str, [*clause, 0])) for clause in clauses]
    return "\n".join([f"p cnf {variables} {len(clauses)}", *lines, ""])


def random_sat(seed: int, variables: int = 90, clauses: int = 1700, width: int = 5) -> str:
    """In DIMACS format."""
    generator = random.Random(seed)
    chosen = (generator.sample(range(1, variables + 1), width) for _ in range(clauses))
    return _dimacs(
        variables, [[generator.choice((-1, 1)) * variable for variable in each] for each in chosen]
    )


def write_instances(folder: Path, generate: Callable[..., str], seeds: range, **sizes: float) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    suffix = ".cnf" if generate in (random_sat, colouring, factoring) else ".lp"
    paths = [folder / f"{seed:03}{suffix}" for seed in seeds]
    for seed, path in zip(seeds, paths, strict=True):
        path.write_text(generate(seed, **sizes))
    return paths
