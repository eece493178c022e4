"""Main effects, and the ablation path from the default."""

from tunery_core.arrays import pack
from tunery_core.forest.importance import ablation_path, main_effects
from tunery_proto.surrogate import Answer, Importance
from tunery_surrogate.evidence import Evidence


def answer(question: Importance, evidence: Evidence) -> Answer:
    model = evidence.model(question.model)
    path = ablation_path(model, evidence.space.default, evidence.configuration(question.best))
    return Answer(
        scores=pack(main_effects(model, evidence.seed())), vectors=pack([step.vector for step in path])
    )
