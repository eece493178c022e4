"""From a simulated target to its model."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from tunery_core.arrays import Floats
from tunery_core.errors import InputError
from tunery_core.simulation.landscape import LandscapeModel
from tunery_core.simulation.model import Outlook, SolverModel
from tunery_core.space import Space
from tunery_proto.files import File
from tunery_proto.simulation import Landscape, SimulatedTarget


def load_model(
    target: SimulatedTarget, space: Space, read_blob: Callable[[File], bytes] | None = None
) -> SolverModel:
    """The model, for vectors of `space`: its own space, or a narrowed or discretised one."""
    assert isinstance(target.solver, Landscape)
    model = LandscapeModel(target.solver)
    own = model.space_spec
    return model if space.spec == own else _Translated(model, Space(own), space)


class _Translated(SolverModel):
    """A model that is given vectors of another space with the same parameter names."""

    def __init__(self, model: SolverModel, own: Space, given: Space) -> None:
        self._model = model
        self._translate = lru_cache(maxsize=4096)(lambda key: own.vector(given.values(np.frombuffer(key))))
        try:
            for vector in (given.default, *given.sample(np.random.default_rng(0), 200)):
                self._own(vector)
        except InputError as error:
            cause = f"the space reaches beyond the simulated solver's: {error.cause}"
            raise InputError(cause, "Leave out `space`, or only narrow it.") from None

    def outlook(self, vector: Floats, instance: str) -> Outlook:
        return self._model.outlook(self._own(vector), instance)

    def search_path(self, vector: Floats) -> Floats:
        return self._model.search_path(self._own(vector))

    def _own(self, vector: Floats) -> Floats:
        return self._translate(vector.tobytes())
