"""Compiling ahead of need: `python -m tunery_surrogate.warm_up` fills the cache of an image."""

import numpy as np

from tunery_core.forest.warm_up import warm_up as warm_up_forest
from tunery_core.space import Space
from tunery_proto.space import Parameter, SpaceSpec
from tunery_proto.surrogate import Ingredients
from tunery_surrogate.effects.model import Fitting
from tunery_surrogate.effects.responses import Responses


def warm_up() -> None:
    warm_up_forest()
    space = Space(SpaceSpec(parameters=(Parameter(name="x", kind="real", lower=0, upper=1, default=0),)))
    first = np.zeros(1, np.int64)
    data = Responses(np.ones((1, 1)), first, first, first, np.zeros(1), np.zeros(1, bool), np.inf, 1)
    Fitting(space, data, space.default, Ingredients()).posterior(np.random.default_rng(0))


if __name__ == "__main__":
    warm_up()
