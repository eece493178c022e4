"""The values that are considered for each parameter, and what the posterior says of them."""

import numpy as np

from tunery_core.arrays import Floats
from tunery_surrogate.effects.chain import read
from tunery_surrogate.effects.design import changes
from tunery_surrogate.effects.model import Posterior

SPREAD_OUT = 10
NEARBY = 5


class Moves:
    """A table with a column per parameter: its default, values across its range, values near the favourite's."""

    def __init__(self, posterior: Posterior, favourite: Floats, rng: np.random.Generator) -> None:
        self.posterior = posterior
        self.axes, self.space = posterior.axes, posterior.axes.space
        self.parameters = np.arange(len(favourite))
        self.values = self._table(favourite, rng)
        self.positions = self.axes.positions(self.values)
        self.effects = self.effects_of(self.values)
        """Draws × rows × parameters."""

    def completed(self, vector: Floats) -> Floats:
        return np.where(np.isnan(vector), self.space.full_default, vector)

    def effects_of(self, values: Floats) -> Floats:
        parameters = np.broadcast_to(self.parameters, values.shape).ravel()
        flat = self.posterior.effects(parameters, self.axes.positions(values).ravel())
        return np.asarray(flat.reshape(-1, *values.shape) * (values != self.space.full_default))

    def log_costs(self, vectors: Floats) -> Floats:
        """Draws × configurations, relative to the default."""
        entries, posterior = changes(self.axes, vectors), self.posterior
        own = read(posterior.curves, entries.places) @ (entries.rows[:, None] == np.arange(len(vectors)))
        return np.asarray(own + posterior.pair_effects @ posterior.pairs.hold(self.axes.positions(vectors)).T)

    def joint_effects(self, vector: Floats, pair_effects: Floats) -> Floats:
        """What each move would change in the pairs' effects, given the rest of `vector`."""
        pairs, here = self.posterior.pairs, self.axes.positions(vector)
        switched = np.zeros((pair_effects.shape[-1], *self.values.shape))
        for moved, other in (pairs, pairs[::-1]):
            change = (moved.hold(self.positions).astype(float) - moved.hold(here)) * other.hold(here)
            switched[np.arange(len(switched)), :, moved.parameter] = change.T
        return np.tensordot(pair_effects, switched, 1)

    def _table(self, favourite: Floats, rng: np.random.Generator) -> Floats:
        space, here = self.space, self.axes.positions(self.completed(favourite))
        even = (np.arange(SPREAD_OUT)[:, None] + rng.random(len(here))) / SPREAD_OUT
        # Beyond the ends, so that those are drawn too: they often mean "off" or "always".
        spread_out = even * 1.1 - 0.05
        nearby = here + rng.standard_normal((NEARBY, len(here))) * np.geomspace(0.02, 0.15, NEARBY)[:, None]
        counts = np.where(space.categorical, space.levels, 1).astype(np.int64)
        categories = (np.arange(SPREAD_OUT + NEARBY)[:, None] + rng.integers(counts)) % counts
        positions = np.where(space.categorical, categories, np.vstack([spread_out, nearby]))
        return np.vstack([space.full_default, self.axes.values(positions)])
