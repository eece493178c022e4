"""From the posterior to configurations: the cautious favourite, its rivals, and changes worth a run."""

import numpy as np

from tunery_core.arrays import Floats, Integers
from tunery_surrogate.effects.chain import read
from tunery_surrogate.effects.model import Posterior, changes

SPREAD_OUT = 10
NEARBY = 5
CLIMBING_STEPS = 6


class Moves:
    """A table of values to consider for each parameter, with their effects. Row 0 holds the defaults."""

    def __init__(self, posterior: Posterior, favourite: Floats, rng: np.random.Generator, x) -> None:
        self.x = x
        self._posterior = posterior
        self._rng = rng
        self._axes, self._space = posterior.axes, posterior.axes.space
        self._parameters = np.arange(len(favourite))
        self._values = self._table(favourite)
        self._positions = self._axes.positions(self._values)
        flat = posterior.effects(np.tile(self._parameters, len(self._values)), self._positions.ravel())
        self._effects = flat.reshape(-1, *self._values.shape) * (self._values != self._space.full_default)
        self._is_parent = np.isin(
            self._parameters, [each for parents in self._space.parents for each in parents]
        )

    def draws(self, vectors: Floats) -> Floats:
        """Draws × configurations: their log cost relative to the default."""
        entries, posterior = changes(self._axes, vectors), self._posterior
        own = read(posterior.curves, entries.places) @ (entries.rows[:, None] == np.arange(len(vectors)))
        return np.asarray(
            own + posterior.pair_effects @ posterior.pairs.hold(self._axes.positions(vectors)).T
        )

    def best(self, start: Floats, caution: float) -> Floats:
        """Climb from `start`. Each change must pay for `caution` times its own uncertainty."""
        costs = _cautious(self._effects, caution) * (self._values != self._space.full_default)
        pair_costs = self._posterior.pair_effects.mean(axis=0)
        current, lowest = start, self._cost(start[None], caution)[0]
        for _ in range(CLIMBING_STEPS):
            table = costs + self._joint(current, pair_costs)
            candidates = self._steps(current, table, pair_costs, caution)
            candidates = candidates[self._space.allowed(candidates)]
            scores = self._cost(candidates, caution)
            if not len(scores) or scores.min() > lowest - 1e-3:
                break
            current, lowest = candidates[scores.argmin()], scores.min()
        return current

    def proposals(self, favourite: Floats, count: int) -> Floats:
        """Thompson sampling, parameter by parameter, of as many changes as one run can tell something about."""
        rng, x, posterior = self._rng, self.x, self._posterior
        here = np.where(np.isnan(favourite), self._space.full_default, favourite)
        at_favourite = posterior.effects(self._parameters, self._axes.positions(here)) * (
            here != self._space.full_default
        )
        differences = (
            self._effects - at_favourite[:, None, :] + self._joint(favourite, posterior.pair_effects)
        )
        mean, spread = differences.mean(axis=0), differences.std(axis=0)
        hoped = mean + x.get("temp", 1.0) * (differences - mean)
        hoped[:, self._values == here] = np.inf
        shape = (count, len(here))
        draw = rng.integers(len(hoped), size=shape)
        choice, gain = (
            hoped.argmin(axis=1)[draw, self._parameters],
            -hoped.min(axis=1)[draw, self._parameters],
        )
        # What looks bad alone may be good in company, and the model may simply be wrong.
        sway = np.abs(mean).max(axis=0) + x.get("swayfloor", 0.1) * (self._space.levels > 1)
        sway *= ~np.isnan(favourite)
        is_wild = rng.random(shape) < x.get("wild", 0.5) * sway / sway.sum() * rng.exponential(
            size=(count, 1)
        )
        choice = np.where(is_wild, rng.integers(1, SPREAD_OUT + 1, size=shape), choice)
        gain = np.where(np.isnan(favourite), -np.inf, np.where(is_wild, np.inf, gain))

        order = np.argsort(-gain, axis=1, kind="stable")
        risk = (spread**2 + x.get("meanrisk", 1) * np.maximum(mean, 0) ** 2 + x.get("riskfloor", 0.002))[
            choice, self._parameters
        ]
        before = np.cumsum(ordered := np.take_along_axis(risk, order, axis=1), axis=1) - ordered
        allowance = (x.get("risk", 1.0) * posterior.noise**2 + x.get("risk0", 0.1)) * rng.exponential(
            size=(count, 1)
        )
        is_taken = np.zeros(shape, bool)
        np.put_along_axis(is_taken, order, before <= allowance, axis=1)
        is_taken &= gain >= np.minimum(x.get("mingain", 0.0), gain.max(axis=1, keepdims=True))
        chosen = self._values[choice, self._parameters]
        # Parameters that a change switches on start from their defaults or from their own draws.
        fill = np.where(rng.random(shape) < rng.random((count, 1)), chosen, self._space.full_default)
        vectors = self._space.settle(np.where(is_taken, chosen, favourite), fill)
        return vectors[self._space.allowed(vectors)]

    def _table(self, favourite: Floats) -> Floats:
        space, rng = self._space, self._rng
        here = self._axes.positions(np.where(np.isnan(favourite), space.full_default, favourite))
        even = (np.arange(SPREAD_OUT)[:, None] + rng.random(len(here))) / SPREAD_OUT
        # The ends of a range often mean "off" or "always".
        spread_out = np.clip(even * 1.1 - 0.05, 0, 1)
        nearby = here + rng.standard_normal((NEARBY, len(here))) * np.geomspace(0.02, 0.15, NEARBY)[:, None]
        counts = np.where(space.categorical, space.levels, 1)
        categories = (np.arange(SPREAD_OUT + NEARBY)[:, None] + rng.integers(counts)) % counts
        positions = np.where(space.categorical, categories, np.vstack([spread_out, nearby]))
        return np.vstack([space.full_default, self._axes.values(positions)])

    def _joint(self, vector: Floats, pair_effects: Floats) -> Floats:
        """What each move would change in the pairs' effects, given the rest of `vector`."""
        pairs, here = self._posterior.pairs, self._axes.positions(vector)
        switched = np.zeros((pair_effects.shape[-1], *self._values.shape))
        for moved, other in (pairs, pairs[::-1]):
            change = (moved.hold(self._positions).astype(float) - moved.hold(here)) * other.hold(here)
            switched[np.arange(len(switched)), :, moved.parameter] = change.T
        return np.tensordot(pair_effects, switched, 1)

    def _steps(self, current: Floats, table: Floats, pair_costs: Floats, caution: float) -> Floats:
        """Candidates: the best single moves, growing sets of them, moves of parents, and helpful pairs."""
        space, parameters = self._space, self._parameters
        wanted = self._values[table.argmin(axis=0), parameters]
        here = np.where(np.isnan(current), space.full_default, current)
        now = _cautious(self._posterior.effects(parameters, self._axes.positions(here)), caution)
        gains = (now * (here != space.full_default) - table.min(axis=0)) * ~np.isnan(current)
        rank = np.argsort(np.argsort(-gains, kind="stable"))
        sets = np.vstack([rank == np.arange(8)[:, None], rank < 2 ** np.arange(1, 8)[:, None]]) & (gains > 0)
        candidates = [np.where(sets, wanted, current)]
        parents = np.flatnonzero(self._is_parent & ~np.isnan(current))
        for parent in self._rng.permutation(parents)[:8]:
            candidates.append(
                np.where(parameters == parent, np.unique(self._values[:, parent])[:, None], current)
            )
        for pair in np.flatnonzero(pair_costs < -0.05):
            both = current.copy()
            for region in self._posterior.pairs:
                parameter, inside = region.parameter[pair], region.hold(self._positions)[:, pair]
                both[parameter] = self._values[
                    np.where(inside, table[:, parameter], np.inf).argmin(), parameter
                ]
            candidates.append(both[None])
        return space.settle(np.vstack(candidates), wanted)

    def _cost(self, vectors: Floats, caution: float) -> Floats:
        entries, posterior = changes(self._axes, vectors), self._posterior
        own = np.bincount(
            entries.rows, _cautious(read(posterior.curves, entries.places), caution), len(vectors)
        )
        joint = posterior.pairs.hold(self._axes.positions(vectors)) @ posterior.pair_effects.mean(axis=0)
        return np.asarray(own + joint)


def _cautious(draws: Floats, caution: float) -> Floats:
    return np.asarray(draws.mean(axis=0) + caution * (draws.std(axis=0) + 0.005))
