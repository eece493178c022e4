"""From a simulated target to its model."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from tunery_core.arrays import Floats
from tunery_core.errors import InputError
from tunery_core.simulation.landscape import LandscapeModel
from tunery_core.simulation.model import Outlook, SolverModel
from tunery_core.simulation.recordings import read_local, read_recorded_runs
from tunery_core.space import Space
from tunery_proto.files import File
from tunery_proto.simulation import Landscape, SimulatedTarget
lazy from tunery_core.simulation.fitted import FittedModel  # loads numba


def load_model(
    target: SimulatedTarget, space: Space, read_blob: Callable[[File], bytes] = read_local
) -> SolverModel:
    """The model, for vectors of `space`: its own space, or a narrowed or discretised one."""
    solver = target.solver
    model: SolverModel
    if isinstance(solver, Landscape):
        model = landscape = LandscapeModel(solver)
        own = landscape.space_spec
    else:
        own, content = solver.space, read_blob(solver.runs)
        recorded = Space(own)
        table = read_recorded_runs(content, solver.runs.name, recorded, solver.objective, solver.maximize)
        model = FittedModel(recorded, table, solver.maximize)
    return model if space.spec == own else _Translated(model, Space(own), space)


class _Translated(SolverModel):
    """A model that is given vectors of another space with the same parameter names."""

    def __init__(self, model: SolverModel, own: Space, given: Space) -> None:
        self._model = model
        self.maximize = model.maximize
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
