"""`auto`'s question: what is best so far, and what to try next."""

import numpy as np

from tunery_core.arrays import pack
from tunery_proto.surrogate import Answer, Proposals
from tunery_surrogate.effects import thompson
from tunery_surrogate.effects.climbing import Climb
from tunery_surrogate.effects.elites import Elites
from tunery_surrogate.effects.model import Fitting
from tunery_surrogate.effects.moves import Moves
from tunery_surrogate.effects.responses import responses
from tunery_surrogate.evidence import Evidence
from tunery_surrogate.run_log import checked_vectors

SEARCH_CAUTION = 0.25
FINAL_CAUTIONS = (0.6, 1.5)
ELITE_SHARES = {"runtime": (0.08, 0.6), "quality": (0.35, 0.6)}
"""Of the proposals: the least, and the most when an elite is far ahead of the favourite."""


def answer(question: Proposals, evidence: Evidence) -> Answer:
    space, rng = evidence.space, evidence.rng
    previous = checked_vectors(space, question.favourite)[0]
    data = responses(evidence.runs, evidence.problem, rng)
    posterior = Fitting(space, data, previous, question.ingredients).posterior(rng)
    moves = Moves(posterior, previous, rng)
    cautions = FINAL_CAUTIONS if question.finalists else (SEARCH_CAUTION,)
    best = [Climb(moves, caution, rng).best(np.array([previous, space.default])) for caution in cautions]
    before, now = moves.log_costs(np.array([previous, best[0]])).T
    levels = posterior.favourite_levels + (now - before)[:, None]

    elites = Elites.of(data, levels, posterior.noise)
    has_elites = question.ingredients.elites and len(elites.leads) > 0
    if has_elites and elites.has_champion:
        best.insert(0, elites.vectors[0])
        lead = elites.leads[0] * posterior.noise
        levels, now = levels - lead, now - lead
    elif has_elites and elites.leads[0] > 0:
        best.append(elites.vectors[0])
    if has_elites and evidence.problem.objective == "quality":
        # Qualities can be free of noise, and then one run is proof enough.
        best.extend(elites.luckiest)
    best = best if question.finalists else best[:1]

    proposals = thompson.proposals(moves, best[0], question.count, question.boldness, rng)
    if has_elites:
        varied = rng.random(len(proposals)) < np.clip(
            0.3 * elites.leads[0], *ELITE_SHARES[evidence.problem.objective]
        )
        proposals[varied] = elites.variations(posterior.axes, best[0], int(varied.sum()), rng)
    return Answer(
        vectors=pack(np.vstack([*best, proposals])),
        scores=pack(levels.mean(axis=0)),
        variances=pack(levels.var(axis=0)),
        indices=pack(data.instance_numbers),
        figures={
            "finalists": len(best),
            "noise": posterior.noise,
            "gain": -now.mean(),
            "gain_error": now.std(),
        },
    )
