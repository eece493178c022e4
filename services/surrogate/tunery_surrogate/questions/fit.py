"""Fitting ahead of the questions that need the model."""

from tunery_proto.surrogate import Answer, Fit
from tunery_surrogate.evidence import Evidence


def answer(question: Fit, evidence: Evidence) -> Answer:
    evidence.model(question.model)
    return Answer()
