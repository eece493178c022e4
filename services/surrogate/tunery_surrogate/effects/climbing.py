"""The configuration that the model cautiously holds to be best."""

import numpy as np

from tunery_core.arrays import Floats
from tunery_surrogate.effects.chain import read
from tunery_surrogate.effects.design import changes
from tunery_surrogate.effects.moves import Moves

STEPS = 6
PARENTS_PER_STEP = 8
LEAST_DOUBT = 0.02
"""Added to every change's uncertainty, so that one that does nothing goes back to the default."""


class Climb:
    """Each change from the default must pay for `caution` times its own uncertainty."""

    def __init__(self, moves: Moves, caution: float, rng: np.random.Generator) -> None:
        self._moves = moves
        self._caution = caution
        self._rng = rng
        self._pair_costs = moves.posterior.pair_effects.mean(axis=0)
        self._costs = self._cautious(moves.effects) * (moves.values != moves.space.full_default)
        self._parents = np.unique([each for parents in moves.space.parents for each in parents]).astype(
            np.int64
        )

    def best(self, starts: Floats) -> Floats:
        current = starts[self._cost(starts).argmin()]
        for _ in range(STEPS):
            candidates = self._steps(current)
            candidates = np.vstack([current, candidates[self._moves.space.allowed(candidates)]])
            costs = self._cost(candidates)
            if costs.min() > costs[0] - 1e-3:
                break
            current = candidates[costs.argmin()]
        return np.asarray(current)

    def _steps(self, current: Floats) -> Floats:
        """The best single moves, growing sets of them, moves of parents, and helpful pairs."""
        moves, parameters = self._moves, self._moves.parameters
        table = self._costs + moves.joint_effects(current, self._pair_costs)
        wanted, here = moves.values[table.argmin(axis=0), parameters], moves.completed(current)
        now = self._cautious(moves.effects_of(here)) * (here != moves.space.full_default)
        gains = (now - table.min(axis=0)) * ~np.isnan(current)
        rank = np.argsort(np.argsort(-gains, kind="stable"))
        sets = np.vstack([rank == np.arange(8)[:, None], rank < 2 ** np.arange(1, 8)[:, None]]) & (gains > 0)
        candidates = [np.where(sets, wanted, current)]
        # A parent's own effect does not tell what the parameters that it switches on can gain.
        for parent in self._rng.permutation(self._parents[~np.isnan(current[self._parents])])[
            :PARENTS_PER_STEP
        ]:
            candidates.append(
                np.where(parameters == parent, np.unique(moves.values[:, parent])[:, None], current)
            )
        for pair in np.flatnonzero(self._pair_costs < -0.05):
            both = current.copy()
            for region in moves.posterior.pairs:
                parameter, inside = region.parameter[pair], region.hold(moves.positions)[:, pair]
                both[parameter] = moves.values[
                    np.where(inside, table[:, parameter], np.inf).argmin(), parameter
                ]
            candidates.append(both[None])
        return moves.space.settle(np.vstack(candidates), wanted)

    def _cost(self, vectors: Floats) -> Floats:
        entries, posterior = changes(self._moves.axes, vectors), self._moves.posterior
        own = np.bincount(entries.rows, self._cautious(read(posterior.curves, entries.places)), len(vectors))
        return np.asarray(own + posterior.pairs.hold(self._moves.axes.positions(vectors)) @ self._pair_costs)

    def _cautious(self, draws: Floats) -> Floats:
        return np.asarray(draws.mean(axis=0) + self._caution * (draws.std(axis=0) + LEAST_DOUBT))
