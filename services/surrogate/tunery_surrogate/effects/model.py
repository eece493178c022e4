"""Fitting the model: a rough additive fit, then two rounds that refine it around the favourite."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from tunery_core.arrays import Floats, Integers
from tunery_core.space import Space
from tunery_proto.surrogate import Ingredients
from tunery_surrogate.effects.axes import KNOTS, Axes, Places
from tunery_surrogate.effects.chain import Blocks, Chain, Draws, Entries, read, summed
from tunery_surrogate.effects.interactions import NO_PAIRS, Pairs, suspected_pairs
from tunery_surrogate.effects.responses import Responses

ROUNDS = ((10, 6), (4, 6), (6, 24))
"""Sweeps to discard and sweeps to keep."""
SLOPES = 12
"""This many parameters may act differently on hard instances."""

MAIN, SLOPE, PAIR = range(3)


@dataclass(frozen=True)
class Posterior:
    """Draws of all effects, on instances as hard as those that take the favourite's time."""

    axes: Axes
    curves: Floats
    pairs: Pairs
    pair_effects: Floats
    """Draws × pairs."""
    favourite_levels: Floats
    """Draws × instances, the last for an unseen one."""
    noise: float

    def effects(self, parameters: Integers, positions: Floats) -> Floats:
        """Draws × settings."""
        return read(self.curves, self.axes.places(parameters, positions))


@dataclass(frozen=True)
class _Structure:
    """What a round's design has beyond the main effects."""

    hardness: Floats
    """For each instance and an unseen one: 0 where the time goes, negative on cheaper ones."""
    loading: Floats
    """How strongly each of them feels all effects."""
    sloped: Integers
    """The blocks whose effect changes with hardness."""
    pairs: Pairs


class Fitting:
    def __init__(self, space: Space, data: Responses, favourite: Floats, ingredients: Ingredients) -> None:
        self.x = x = ingredients.x
        self._data = data
        self._ingredients = ingredients
        self._axes = Axes(space, favourite, x.get("harm", 0.4))
        self._positions = self._axes.positions(data.vectors)
        self._changes = changes(self._axes, data.vectors)
        self._favourite = favourite
        self._main = len(self._axes.parameter_of_block)

    def posterior(self, rng: np.random.Generator) -> Posterior:
        data, chain = self._data, Chain(self._data, rng)
        flat = np.zeros(len(data.instance_numbers) + 1)
        structure = _Structure(flat, flat + 1, np.zeros(0, np.int64), NO_PAIRS)
        start, weights = np.zeros((self._main, KNOTS)), np.ones(len(data.values))
        for number, (burn_in, count) in enumerate(ROUNDS):
            entries = self._entries(structure, self._changes, self._positions, data.instances)
            draws = chain.advance(
                entries, self._blocks(structure), start, weights, int(burn_in * self.x.get("burn", 1)), count
            )
            if number < len(ROUNDS) - 1:
                weights = self._weights(draws)
                refined = self._refined(structure, draws, weights)
                start, structure = self._carried_over(draws.coefficients[-1], structure, refined), refined
        return Posterior(
            self._axes,
            draws.coefficients[:, : self._main],
            structure.pairs,
            draws.coefficients[:, self._main + len(structure.sloped) :, 0],
            self._favourite_levels(structure, draws),
            draws.noise,
        )

    def _entries(
        self, structure: _Structure, main: Entries, positions: Floats, instances: Integers
    ) -> Entries:
        slope_of = np.full(self._main, -1)
        slope_of[structure.sloped] = self._main + np.arange(len(structure.sloped))
        sloped = slope_of[main.places.block] >= 0
        pair_rows, pair_numbers = np.nonzero(structure.pairs.hold(positions))
        rows = np.concatenate([main.rows, main.rows[sloped], pair_rows])
        pair_blocks = self._main + len(structure.sloped) + pair_numbers
        places = Places(
            np.concatenate([main.places.block, slope_of[main.places.block[sloped]], pair_blocks]),
            np.concatenate([main.places.slot, main.places.slot[sloped], 0 * pair_numbers]),
            np.concatenate([main.places.fraction, main.places.fraction[sloped], 0.0 * pair_numbers]),
        )
        loading, hardness = structure.loading[instances], structure.hardness[instances]
        multipliers = [loading[main.rows], hardness[main.rows[sloped]], loading[pair_rows]]
        return Entries(rows, places, np.concatenate(multipliers))

    def _blocks(self, structure: _Structure) -> Blocks:
        axes, pairs, sloped = self._axes, len(structure.pairs.first.low), structure.sloped
        important = min(0.6, self.x.get("imp", 1.5) / np.sqrt(len(axes.space.free) + 1))
        main = (
            np.array([0.5, 0.35, 0.15, 0, 0, 0]) * (1 - important)
            + np.array([0, 0, 0.15, 0.35, 0.35, 0.15]) * important
        )
        counts = np.array(
            [
                self.x.get("conc", 20) * main,
                np.array([self.x.get("slopenull", 8), 2, 2, 1.5, 1, 0.2]),
                np.array([1000, 0, 0, 3, 3, 2]) * np.array([1] + [self.x.get("pairodds", 1)] * 5),
            ]
        )
        return Blocks(
            np.concatenate([axes.prior_root, axes.prior_root[sloped], np.tile(np.eye(KNOTS), (pairs, 1, 1))]),
            np.concatenate([axes.prior_mean, np.zeros((len(sloped) + pairs, KNOTS))]),
            np.repeat([MAIN, SLOPE, PAIR], [self._main, len(sloped), pairs]),
            counts,
        )

    def _favourite_levels(self, structure: _Structure, draws: Draws) -> Floats:
        # Linear in loading and hardness, so two made-up instances give all the real ones.
        probe = replace(structure, loading=np.array([1.0, 0.0]), hardness=np.array([0.0, 1.0]))
        twice = np.tile(self._favourite, (2, 1))
        entries = self._entries(probe, changes(self._axes, twice), self._axes.positions(twice), np.arange(2))
        effects = read(draws.coefficients, entries.places) * entries.multipliers
        overall, slope = (effects[:, entries.rows == row].sum(axis=1, keepdims=True) for row in (0, 1))
        return draws.levels + overall * structure.loading + slope * structure.hardness

    def _weights(self, draws: Draws) -> Floats:
        runs, x = len(self._data.values), self.x
        weights = np.ones(runs)
        if self._ingredients.locality:
            curves = draws.coefficients.mean(axis=0)
            ours, theirs = changes(self._axes, self._favourite[None]), self._changes
            at_favourite = np.zeros(len(self._favourite))
            at_favourite[self._axes.parameter_of_block[ours.places.block]] = read(curves, ours.places)
            shared = at_favourite[self._axes.parameter_of_block[theirs.places.block]]
            apart = np.abs(read(curves, theirs.places) - shared) - np.abs(shared)
            distance = np.bincount(theirs.rows, apart, runs) + np.abs(at_favourite).sum()
            weights /= 1 + (x.get("local", 0.15) * distance / draws.noise) ** 2
        # Running times have heavy tails; but a run that was stopped is no outlier to be explained away.
        nu = x.get("nu", 8)
        surprise = (
            weights * (draws.residuals / draws.noise) ** 2 * (~self._data.censored | bool(x.get("rc", 0)))
        )
        return np.asarray(weights * np.minimum(1, (nu + 1) / (nu + surprise)))

    def _refined(self, structure: _Structure, draws: Draws, weights: Floats) -> _Structure:
        data, curves = self._data, draws.coefficients.mean(axis=0)
        block_importance = np.bincount(
            self._changes.places.block, read(curves, self._changes.places) ** 2, self._main
        )
        if self._ingredients.interactions:
            importance = np.bincount(self._axes.parameter_of_block, block_importance)
            found = suspected_pairs(self._axes, self._positions, importance, draws.residuals, weights)
            structure = replace(structure, pairs=structure.pairs.joined(found))
        if not (self._ingredients.hardness and np.isfinite(data.ceiling)):
            return structure
        levels = draws.levels.mean(axis=0)
        levels[-1] = levels[:-1].mean()
        own = self._favourite_levels(replace(structure, pairs=NO_PAIRS), draws).mean(axis=0)
        spread = draws.noise + 0.4
        margin = (data.ceiling - own) / spread
        times = np.exp(np.minimum(own, data.ceiling)) * ndtr(margin - spread) + 1e-12
        times += self.x.get("par", 1) * 9 * np.exp(data.ceiling - margin**2 / 2) / (2.5 * spread)
        hardness = np.tanh((levels - np.average(levels[:-1], weights=times[:-1])) / 3) * 1.5
        effects = summed(self._changes, curves, len(weights))
        effects -= (np.bincount(data.instances, effects) / np.bincount(data.instances))[data.instances]
        lever = effects * (hardness[data.instances] - np.average(hardness[data.instances], weights=weights))
        unexplained = draws.residuals + effects * (
            structure.loading[data.instances] / structure.loading[data.instances].mean() - 1
        )
        growth = (
            (weights * lever)
            @ unexplained
            / ((weights * lever) @ lever + (draws.noise / self.x.get("growth", 0.3)) ** 2)
        )
        sloped = (
            structure.sloped
            if len(structure.sloped)
            else np.argsort(-block_importance, kind="stable")[:SLOPES]
        )
        return replace(
            structure, hardness=hardness, loading=np.exp(np.clip(growth, -0.5, 1) * hardness), sloped=sloped
        )

    def _carried_over(self, coefficients: Floats, old: _Structure, new: _Structure) -> Floats:
        """New blocks start at zero: slopes come after the main effects, and pairs are only ever added."""
        start = np.zeros((self._main + len(new.sloped) + len(new.pairs.first.low), KNOTS))
        kept = self._main + len(old.sloped)
        start[:kept] = coefficients[:kept]
        start[self._main + len(new.sloped) :][: len(coefficients) - kept] = coefficients[kept:]
        return start


def changes(axes: Axes, vectors: Floats) -> Entries:
    """The active settings that are not the default."""
    rows, parameters = np.nonzero(~np.isnan(vectors) & (vectors != axes.space.full_default))
    return Entries(
        rows, axes.places(parameters, axes.positions(vectors)[rows, parameters]), np.ones(len(rows))
    )
