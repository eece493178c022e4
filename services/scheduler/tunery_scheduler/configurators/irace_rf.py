"""irace with a random forest that picks the newcomers (Pérez Cáceres, Bischl and Stützle, 2017)."""

from typing import Literal

import numpy as np
from pydantic import Field

from tunery_core.arrays import pack, unpack
from tunery_proto.surrogate import Choose, ModelChoice, Trees
from tunery_scheduler.configurators.irace import Family, Irace
from tunery_scheduler.configurators.irace_model import SamplingModel, children_of
from tunery_scheduler.search.tuning import Tuning


class IraceRf(Irace):
    selection: Literal["best", "proportional", "uniform"] = "best"
    """Take the best predicted, or draw in proportion to the prediction; `uniform` does that among random ones."""
    oversampling: int = Field(default=10, ge=1, le=100)
    """Candidates for each place in a race."""
    forest: Literal["default", "tuned"] = "tuned"
    """The paper's default or tuned settings of the forest."""
    trees: Trees | None = None
    """Instead of the number that `forest` implies."""

    async def newcomers(self, tuning: Tuning, elites: Family, children: Family, count: int) -> Family:
        candidates = self._candidates(tuning, elites, children, count)
        if len(candidates) <= count:
            return candidates
        answer = await tuning.ask(
            Choose(
                model=ModelChoice(preset=self.forest, trees=self.trees),
                candidates=pack(np.array([each.vector for each in candidates])),
                count=count,
                selection="best" if self.selection == "best" else "proportional",
            )
        )
        if answer is None:
            return children
        listed = list(candidates.items())
        return dict(listed[index] for index in unpack(answer.indices).tolist())

    def _candidates(self, tuning: Tuning, elites: Family, children: Family, count: int) -> Family:
        if self.selection == "uniform":
            models, candidates = [SamplingModel.uniform(tuning.space)], {}
        else:
            models, candidates = list(elites.values()), dict(children)
        vectors, parents = children_of(models, tuning.rng, self.oversampling * count - len(candidates))
        for vector, parent in zip(vectors, parents, strict=True):
            candidates.setdefault(tuning.configuration(vector), models[parent])
        return {
            each: model for each, model in candidates.items() if each not in elites and not each.disqualified
        }
