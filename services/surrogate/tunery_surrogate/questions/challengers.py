"""SMAC's search for the configurations with the highest expected improvement."""

from dataclasses import dataclass

import numpy as np

from tunery_core.arrays import Floats, pack
from tunery_proto.surrogate import Answer, Challengers
from tunery_surrogate.evidence import Evidence
from tunery_surrogate.improvement import Improvement, fit_improvement

LEAST_GAIN = 1e-5
MOST_STEPS = 200


@dataclass(frozen=True)
class Walk:
    sigma: float
    plateau_steps: int
    from_random: bool
    """Whether random candidates only start more local searches, instead of being challengers themselves."""


WALKS = {"smac2": Walk(0.2, 0, from_random=False), "smac3": Walk(0.05, 10, from_random=True)}


def answer(question: Challengers, evidence: Evidence) -> Answer:
    improvement, walk = fit_improvement(question, evidence), WALKS[question.variant]
    if improvement is None:
        return Answer()
    known, searches = evidence.log.vectors, question.local_searches
    starts, _ = _best(known, improvement(known), searches, evidence.rng)
    drawn = evidence.space.sample(evidence.rng, question.random_candidates)
    drawn, drawn_scores = _best(drawn, improvement(drawn), max(question.count, searches), evidence.rng)
    if walk.from_random and searches:
        starts, drawn, drawn_scores = np.concatenate([starts, drawn[:searches]]), drawn[:0], drawn_scores[:0]
    optima, scores = _climb(starts, improvement, walk, evidence)
    vectors, scores = np.concatenate([optima, drawn]), np.concatenate([scores, drawn_scores])
    places = {vector.tobytes(): place for place, vector in enumerate(vectors)}
    for vector in known:
        places.pop(vector.tobytes(), None)
    new = list(places.values())
    vectors, scores = _best(vectors[new], scores[new], question.count, evidence.rng)
    return Answer(vectors=pack(vectors), scores=pack(scores))


def _best(vectors: Floats, scores: Floats, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Ties are common, since a forest is constant in pieces, and are broken at random."""
    order = rng.permutation(len(scores))
    order = order[np.argsort(-scores[order], kind="stable")[:count]]
    return vectors[order], scores[order]


def _climb(starts: Floats, improvement: Improvement, walk: Walk, evidence: Evidence) -> tuple[Floats, Floats]:
    """Best-improvement local search from every start. All searches' neighbours are scored together."""
    space, rng = evidence.space, evidence.rng
    points, scores = starts.copy(), improvement(starts)
    sideways = dict.fromkeys(range(len(points)), walk.plateau_steps)
    for _ in range(MOST_STEPS):
        if not sideways:
            break
        around = [space.neighbours(points[search], rng, sigma=walk.sigma) for search in sideways]
        scored = np.split(improvement(np.concatenate(around)), np.cumsum([len(each) for each in around[:-1]]))
        for search, neighbours, values in zip(list(sideways), around, scored, strict=True):
            top = values.max(initial=-np.inf)
            climbs = top > scores[search] + LEAST_GAIN
            if not climbs and (top < scores[search] or not sideways[search]):
                del sideways[search]
                continue
            ties = np.flatnonzero(values == top)
            points[search], scores[search] = neighbours[ties[rng.integers(len(ties))]], top
            sideways[search] -= not climbs
    return points, scores
