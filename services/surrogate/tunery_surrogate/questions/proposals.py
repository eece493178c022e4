"""`auto`'s question: what is best so far, and what to try next."""

import numpy as np

from tunery_core.arrays import pack
from tunery_core.errors import InputError
from tunery_proto.surrogate import Answer, Proposals
from tunery_surrogate.effects.model import Fitting
from tunery_surrogate.effects.moves import Moves
from tunery_surrogate.effects.responses import responses
from tunery_surrogate.evidence import Evidence
from tunery_surrogate.run_log import checked_vectors


def answer(question: Proposals, evidence: Evidence) -> Answer:
    space, rng, x = evidence.space, evidence.rng, question.ingredients.x
    (previous,) = checked_vectors(space, question.favourite)
    data = responses(evidence.runs, evidence.problem, rng)
    posterior = Fitting(space, data, previous, question.ingredients).posterior(rng)
    moves = Moves(posterior, previous, rng, x)
    favourite = moves.best(previous, x.get("caution", 0.7))
    rivals = [moves.best(favourite, caution) for caution in (0.0, 2.5)] if x.get("rivals") else []
    before, now = moves.draws(np.array([previous, favourite])).T
    levels = posterior.favourite_levels + (now - before)[:, None]
    return Answer(
        vectors=pack(np.vstack([favourite, *rivals, moves.proposals(favourite, question.count)])),
        scores=pack(levels.mean(axis=0)),
        variances=pack(levels.var(axis=0)),
        indices=pack(data.instance_numbers),
        figures={
            "rivals": len(rivals),
            "noise": posterior.noise,
            "gain": -now.mean(),
            "gain_error": now.std(),
        },
    )
