"""The model's terms: main effects, their growth with hardness, and pairs; and the runs that each touches."""

from dataclasses import dataclass

import numpy as np

from tunery_core.arrays import Floats, Integers
from tunery_surrogate.effects.axes import KNOTS, Axes, Places
from tunery_surrogate.effects.chain import Blocks, Entries, read
from tunery_surrogate.effects.interactions import Pairs

# How common each of the sampler's scales is believed to be, as made-up counts.
IDLE_PARAMETER = np.array([10, 7, 3, 0, 0, 0])
IMPORTANT_PARAMETER = np.array([0, 0, 3, 7, 7, 3])
SLOPE = np.array([6, 3, 1.5, 0.7, 0.4, 0.1])
PAIR = np.array([0, 0, 0, 3, 3, 2])
IDLE_PAIRS = 250
"""Pairs are picked because they fit the residuals, so most of them are luck."""
IMPORTANT_PER_ROOT = 1.2
"""So many parameters matter, times the square root of their number."""


def changes(axes: Axes, vectors: Floats) -> Entries:
    """The active settings that are not the default."""
    rows, parameters = np.nonzero(~np.isnan(vectors) & (vectors != axes.space.full_default))
    return Entries(
        rows, axes.places(parameters, axes.positions(vectors)[rows, parameters]), np.ones(len(rows))
    )


@dataclass(frozen=True)
class Design:
    """The blocks of coefficients lie in this order: main effects, slopes, pairs."""

    axes: Axes
    hardness: Floats
    """For each instance, and last for an unseen one: 0 for the typical run's."""
    loading: Floats
    """How strongly each of them feels all effects."""
    sloped: Integers
    """The main blocks whose effect changes with hardness in a way of its own."""
    pairs: Pairs

    @property
    def _sizes(self) -> tuple[int, int, int]:
        return len(self.axes.parameter_of_block), len(self.sloped), len(self.pairs.first.low)

    def split(self, coefficients: Floats) -> list[Floats]:
        return np.split(coefficients, np.cumsum(self._sizes[:2]), axis=-2)

    def padded(self, parts: list[Floats]) -> Floats:
        """Coefficients of an earlier design. Blocks are only ever added, and start at zero."""
        sizes = zip(parts, self._sizes, strict=True)
        return np.vstack([np.vstack([part, np.zeros((size - len(part), KNOTS))]) for part, size in sizes])

    def entries(self, main: Entries, positions: Floats, instances: Integers) -> Entries:
        mains, slopes, _ = self._sizes
        slope_of = np.full(mains, -1)
        slope_of[self.sloped] = mains + np.arange(slopes)
        block, slot, fraction = main.places
        sloped = slope_of[block] >= 0
        pair_rows, pairs = np.nonzero(self.pairs.hold(positions))
        places = Places(
            np.concatenate([block, slope_of[block[sloped]], mains + slopes + pairs]),
            np.concatenate([slot, slot[sloped], np.zeros_like(pairs)]),
            np.concatenate([fraction, fraction[sloped], np.zeros(len(pairs))]),
        )
        loading, hardness = self.loading[instances], self.hardness[instances]
        multipliers = np.concatenate([loading[main.rows], hardness[main.rows[sloped]], loading[pair_rows]])
        return Entries(np.concatenate([main.rows, main.rows[sloped], pair_rows]), places, multipliers)

    def blocks(self) -> Blocks:
        axes, (_, slopes, pairs) = self.axes, self._sizes
        important = min(0.6, IMPORTANT_PER_ROOT / np.sqrt(len(axes.space.free) + 1))
        main = (1 - important) * IDLE_PARAMETER + important * IMPORTANT_PARAMETER
        roots = [axes.prior_root, axes.prior_root[self.sloped], np.tile(np.eye(KNOTS), (pairs, 1, 1))]
        return Blocks(
            np.concatenate(roots),
            np.concatenate([axes.prior_mean, np.zeros((slopes + pairs, KNOTS))]),
            np.repeat(np.arange(3), self._sizes),
            np.array([main, SLOPE, [IDLE_PAIRS, *PAIR[1:]]]),
        )

    def effect_by_instance(self, coefficients: Floats, vector: Floats) -> Floats:
        """Draws × instances: one configuration's log cost relative to the default."""
        curves, slopes, pair_effects = self.split(coefficients)
        places = changes(self.axes, vector[None]).places
        bends = np.zeros_like(curves)
        bends[:, self.sloped] = slopes
        overall = read(curves, places).sum(axis=1)
        overall += pair_effects[:, :, 0] @ self.pairs.hold(self.axes.positions(vector))
        bend = read(bends, places).sum(axis=1)
        return np.asarray(np.outer(overall, self.loading) + np.outer(bend, self.hardness))
