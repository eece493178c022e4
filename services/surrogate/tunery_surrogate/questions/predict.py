"""Scoring candidates."""

from tunery_core.arrays import pack
from tunery_proto.surrogate import Answer, Predict
from tunery_surrogate.evidence import Evidence
from tunery_surrogate.run_log import checked_vectors


def answer(question: Predict, evidence: Evidence) -> Answer:
    candidates = checked_vectors(evidence.space, question.candidates)
    scores, variances = evidence.model(question.model).scores_and_variances(candidates)
    return Answer(scores=pack(scores), variances=pack(variances))
