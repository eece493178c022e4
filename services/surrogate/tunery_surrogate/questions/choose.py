"""Choosing among candidates, as irace-rf does."""

import numpy as np

from tunery_core.arrays import Floats, Integers, pack
from tunery_proto.surrogate import Answer, Choose
from tunery_surrogate.evidence import Evidence
from tunery_surrogate.run_log import checked_vectors


def answer(question: Choose, evidence: Evidence) -> Answer:
    candidates = checked_vectors(evidence.space, question.candidates)
    scores = evidence.model(question.model).scores(candidates)
    chosen = np.arange(len(scores))
    if question.selection == "proportional" and question.count < len(scores):
        chosen = _drawn(scores, question.count, evidence.rng)
    chosen = chosen[np.argsort(scores[chosen], kind="stable")][: question.count]
    return Answer(indices=pack(chosen), vectors=pack(candidates[chosen]), scores=pack(scores[chosen]))


def _drawn(scores: Floats, count: int, rng: np.random.Generator) -> Integers:
    """A candidate's chance is in proportion to its lead over the worst, who keeps a small one."""
    leads = scores.max() - scores + (np.ptp(scores) or 1) / len(scores)
    return np.asarray(rng.choice(len(scores), count, replace=False, p=leads / leads.sum()))
