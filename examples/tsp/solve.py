"""A travelling-salesman heuristic: a fixed number of 2-opt moves, under one of three acceptance rules."""

import argparse
import math
import random
from pathlib import Path

MOVES = 20_000


def first_tour(distances, start):
    tour, rest = [0], list(range(1, len(distances)))
    random.shuffle(rest)
    if start == "random":
        return tour + rest
    while rest:
        tour.append(min(rest, key=distances[tour[-1]].__getitem__))
        rest.remove(tour[-1])
    return tour


def tolerance(options, progress):
    """How much longer a move may make the tour."""
    if options.accept == "annealing":
        return options.temperature * options.cooling**progress * random.expovariate(1)
    if options.accept == "threshold":
        return options.threshold * (1 - progress)
    return 0


def shortest_length(distances, options):
    count = len(distances)
    nearest = [sorted(range(count), key=row.__getitem__)[1 : options.neighbours + 1] for row in distances]
    tour = first_tour(distances, options.start)
    best = length = sum(distances[tour[index - 1]][tour[index]] for index in range(count))
    for move in range(MOVES):
        one = random.randrange(count)
        near = options.partner == "near"
        other = tour.index(random.choice(nearest[tour[one]])) if near else random.randrange(count)
        left, right = sorted((one, other))
        a, b, c, d = tour[left], tour[(left + 1) % count], tour[right], tour[(right + 1) % count]
        change = distances[a][c] + distances[b][d] - distances[a][b] - distances[c][d]
        if left < right and change < tolerance(options, move / MOVES):
            tour[left + 1 : right + 1] = tour[right:left:-1]
            length += change
            best = min(best, length)
    return best


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("instance", type=Path)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--start", choices=["random", "nearest"], default="random")
parser.add_argument("--partner", choices=["any", "near"], default="any")
parser.add_argument("--neighbours", type=int, default=20)
parser.add_argument("--accept", choices=["descent", "annealing", "threshold"], default="descent")
parser.add_argument("--temperature", type=float, default=100)
parser.add_argument("--cooling", type=float, default=0.01)
parser.add_argument("--threshold", type=float, default=50)
options = parser.parse_args()

random.seed(options.seed)
cities = [tuple(map(float, line.split())) for line in options.instance.read_text().splitlines()]
print("length", round(shortest_length([[math.dist(a, b) for b in cities] for a in cities], options)))
