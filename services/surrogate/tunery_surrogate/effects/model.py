"""Fitting the model: a rough additive fit, then two rounds that refine it around the favourite."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from tunery_core.arrays import Floats, Integers
from tunery_core.space import Space
from tunery_proto.surrogate import Ingredients
from tunery_surrogate.effects.axes import KNOTS, Axes
from tunery_surrogate.effects.chain import Chain, Draws, read, summed, totals
from tunery_surrogate.effects.design import Design, changes
from tunery_surrogate.effects.interactions import NO_PAIRS, Pairs, suspected_pairs
from tunery_surrogate.effects.responses import Responses

ROUNDS = ((10, 6), (4, 6), (6, 24))
"""Sweeps to discard and sweeps to keep."""
NEW_SLOPES = 10
LEAST_SWAY = 0.02
"""Each round, so many more parameters with at least this effect may act differently on hard instances."""
MISFIT = 0.22
"""Effects add up only roughly: a run errs by this share of the effects that set it apart from the favourite."""
HARDNESS_MISFIT = 0.15
"""Likewise for each unit of hardness that sets its instance apart from the typical one."""
HARDNESS_RANGE = 2.6
"""Instances that are further than this from the typical one, in log time, are taken to be alike."""
USUAL_GROWTH = 0.2
SLOWER_THAN_DEFAULT = 0.3
"""Caps follow the favourite, but not further than this above the default: else it could hide its own harm."""


@dataclass(frozen=True)
class Posterior:
    """Draws of all effects, on the instances where the favourite's cost comes from."""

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


class Fitting:
    def __init__(self, space: Space, data: Responses, favourite: Floats, ingredients: Ingredients) -> None:
        self._data = data
        self._favourite = favourite
        self._ingredients = ingredients
        self._axes = Axes(space, favourite)
        self._positions = self._axes.positions(data.vectors)
        self._changes = changes(self._axes, data.vectors)

    def posterior(self, rng: np.random.Generator) -> Posterior:
        data, chain = self._data, Chain(self._data, rng)
        flat = np.zeros(len(data.instance_numbers) + 1)
        design = Design(self._axes, flat, flat + 1, np.zeros(0, np.int64), NO_PAIRS)
        start, weights = np.zeros((len(self._axes.parameter_of_block), KNOTS)), np.ones(len(data.values))
        for number, (burn_in, count) in enumerate(ROUNDS, 1):
            entries = design.entries(self._changes, self._positions, data.instances)
            draws = chain.advance(entries, design.blocks(), start, weights, burn_in, count)
            if number < len(ROUNDS):
                last, curves = (
                    design.split(draws.coefficients[-1]),
                    design.split(draws.coefficients)[0].mean(axis=0),
                )
                misfit = self._misfit(curves) if self._ingredients.locality else np.zeros(len(weights))
                design = self._refined(design, curves, draws, 1 / (1 + misfit / draws.noise**2))
                misfit += (HARDNESS_MISFIT * design.hardness[data.instances]) ** 2
                weights = 1 / (1 + misfit / draws.noise**2)
                start = design.padded(last)

        levels = draws.levels + design.effect_by_instance(draws.coefficients, self._favourite)
        shares = self._cost_shares(levels.mean(axis=0), draws)
        loading, hardness = shares @ design.loading[:-1], shares @ design.hardness[:-1]
        curves, slopes, pair_effects = design.split(draws.coefficients)
        curves = loading * curves
        curves[:, design.sloped] += hardness * slopes
        levels = np.minimum(levels, draws.levels + SLOWER_THAN_DEFAULT)
        noise = draws.noise / float(np.sqrt(weights.mean()))
        return Posterior(self._axes, curves, design.pairs, loading * pair_effects[:, :, 0], levels, noise)

    def _misfit(self, curves: Floats) -> Floats:
        """The variance that each run has beyond the noise."""
        ours, theirs = changes(self._axes, self._favourite[None]), self._changes
        at_favourite = np.zeros(len(self._favourite))
        at_favourite[self._axes.parameter_of_block[ours.places.block]] = read(curves, ours.places)
        shared = at_favourite[self._axes.parameter_of_block[theirs.places.block]]
        apart = (read(curves, theirs.places) - shared) ** 2 - shared**2
        squares = totals(theirs.rows, apart, len(self._data.values)) + at_favourite @ at_favourite
        return np.asarray(MISFIT**2 * squares)

    def _refined(self, design: Design, curves: Floats, draws: Draws, weights: Floats) -> Design:
        places = self._changes.places
        importance = totals(places.block, read(curves, places) ** 2, len(curves))
        if self._ingredients.interactions:
            by_parameter = totals(self._axes.parameter_of_block, importance)
            found = suspected_pairs(self._axes, self._positions, by_parameter, draws.residuals, weights)
            design = replace(design, pairs=design.pairs.joined(found))
        if self._ingredients.hardness and np.isfinite(self._data.ceiling):
            # Hard runs are few, and slopes of parameters that do nothing would soak up what they tell.
            sways = np.zeros(len(curves))
            np.maximum.at(sways, places.block, np.abs(read(curves, places)))
            sways[design.sloped] = 0
            largest = np.argsort(-sways, kind="stable")[:NEW_SLOPES]
            sloped = np.append(design.sloped, largest[sways[largest] > LEAST_SWAY])
            design = replace(self._with_hardness(design, curves, draws, weights), sloped=sloped)
        return design

    def _with_hardness(self, design: Design, curves: Floats, draws: Draws, weights: Floats) -> Design:
        """Settings tend to matter more on hard instances; a regression of the residuals tells how much."""
        instances, levels = self._data.instances, draws.levels.mean(axis=0)
        levels[-1] = levels[:-1].mean()
        hardness = 2 * np.tanh((levels - np.average(levels[instances], weights=weights)) / HARDNESS_RANGE)
        # Centred on the runs, so that the sampler need not trade slopes against main effects.
        hardness -= np.average(hardness[instances], weights=weights)
        effects = summed(self._changes, curves, len(weights))
        effects -= (np.bincount(instances, effects) / np.bincount(instances))[instances]
        lever = effects * hardness[instances]
        unexplained = draws.residuals + effects * (design.loading[instances] - 1)
        growth = (weights * lever) @ unexplained / (weights @ lever**2 + (draws.noise / USUAL_GROWTH) ** 2)
        return replace(design, hardness=hardness, loading=np.exp(np.clip(growth, -0.2, 0.6) * hardness))

    def _cost_shares(self, favourite_levels: Floats, draws: Draws) -> Floats:
        """How much of the penalised mean each instance stands to gain or lose by a small change in speed."""
        ceiling, spread = self._data.ceiling, draws.noise + 0.4
        if not np.isfinite(ceiling):
            return np.full(len(favourite_levels) - 1, 1 / (len(favourite_levels) - 1))
        # An instance that the favourite has made hopeless still counts, if the default can solve it.
        levels = np.minimum(favourite_levels, np.maximum(draws.levels.mean(axis=0), ceiling))[:-1] - ceiling
        solved = np.exp(np.minimum(levels, 0)) * ndtr(-levels / spread - spread)
        at_cutoff = np.exp(-0.5 * (levels / spread) ** 2) / (spread * np.sqrt(2 * np.pi))
        stakes = solved + (self._data.penalty - 1) * at_cutoff + 1e-300
        return np.asarray(stakes / stakes.sum())
