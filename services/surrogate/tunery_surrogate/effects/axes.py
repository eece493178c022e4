"""Where a value lies on its parameter's curve, and what the curve is believed to look like before any run."""

from typing import NamedTuple

import numpy as np

from tunery_core.arrays import Floats, Integers
from tunery_core.space import Space

KNOTS = 13
"""The coefficients in a block: the corners of a numeric curve, or that many categories."""
EVEN_KNOTS = np.linspace(0, 1, 7)
KNOTS_AROUND_FAVOURITE = np.array([-0.11, -0.045, 0, 0.045, 0.11])
SMOOTH_LENGTH = 0.35
ROUGH_SHARE = 0.3
CATEGORY_LIKENESS = 0.3
HARM = 0.4
"""Someone chose the defaults, so a change is expected to cost this share of its parameter's scale."""
# A default this near the low end of a linear range says that the parameter works by orders of magnitude.
LOPSIDED = 0.03


class Places(NamedTuple):
    """Each value reads `1 - fraction` of its block's coefficient `slot`, and the rest of the next one."""

    block: Integers
    slot: Integers
    fraction: Floats


class Axes:
    def __init__(self, space: Space, favourite: Floats) -> None:
        self.space = space
        default = np.where(space.categorical, 0.5, space.to_unit(space.full_default))
        is_lopsided = space.numeric & ~space.scales.log & (default < LOPSIDED) & (space.scales.lower >= 0)
        is_lopsided &= (default > 0) & (space.levels > 100)
        self._stretch = np.where(is_lopsided, 10 / np.maximum(default, 1e-12), 1e-9)
        self.origin = origin = self.positions(space.full_default)
        here = np.where(np.isnan(favourite), origin, self.positions(favourite))
        knots = [
            np.tile(EVEN_KNOTS, (len(origin), 1)),
            origin[:, None],
            here[:, None] + KNOTS_AROUND_FAVOURITE,
        ]
        self._knots = np.sort(np.clip(np.hstack(knots), 0, 1))
        blocks = np.where(space.categorical, np.ceil(np.minimum(space.levels, 1e9) / KNOTS), 1).astype(
            np.int64
        )
        self._first_block = np.cumsum(blocks) - blocks
        self.parameter_of_block = np.repeat(np.arange(len(blocks)), blocks)
        self.prior_root, self.prior_mean = self._prior(origin)

    def positions(self, vectors: Floats) -> Floats:
        """Numbers on [0, 1]; a category stays its index."""
        unit = self.space.to_unit(vectors)
        return np.where(
            self.space.categorical, vectors, np.log1p(unit * self._stretch) / np.log1p(self._stretch)
        )

    def values(self, positions: Floats) -> Floats:
        unit = np.expm1(np.clip(positions, 0, 1) * np.log1p(self._stretch)) / self._stretch
        return self.space.from_unit(np.where(self.space.categorical, positions, unit))

    def places(self, parameters: Integers, positions: Floats) -> Places:
        knots, rows = self._knots[parameters], np.arange(len(parameters))
        slot = np.clip((knots <= positions[:, None]).sum(axis=1) - 1, 0, KNOTS - 2)
        left, right = knots[rows, slot], knots[rows, slot + 1]
        fraction = np.clip((positions - left) / np.maximum(right - left, 1e-12), 0, 1)
        is_category = self.space.categorical[parameters]
        chunk, category = np.divmod(np.where(is_category, positions, 0).astype(np.int64), KNOTS)
        is_last = category == KNOTS - 1
        return Places(
            self._first_block[parameters] + chunk,
            np.where(is_category, category - is_last, slot),
            np.where(is_category, is_last, fraction),
        )

    def _prior(self, origin: Floats) -> tuple[Floats, Floats]:
        """For each block at scale 1: a root of its covariance, and its mean in that root's coordinates."""
        parameters = self.parameter_of_block
        away = self._knots[parameters] - origin[parameters, None]
        first, second = away[:, :, None], away[:, None, :]
        smooth = _likeness(first - second) - _likeness(first) - _likeness(second) + 1
        rough = np.where(first * second > 0, np.minimum(np.abs(first), np.abs(second)), 0)
        covariance = (1 - ROUGH_SHARE) * smooth + ROUGH_SHARE * 2 * rough
        mean = 2 * np.abs(away)

        categorical = self.space.categorical[parameters]
        categories = (np.arange(len(parameters)) - self._first_block[parameters])[
            :, None
        ] * KNOTS + np.arange(KNOTS)
        is_change = (categories != origin[parameters, None])[categorical]
        alike = CATEGORY_LIKENESS + (1 - CATEGORY_LIKENESS) * np.eye(KNOTS)
        covariance[categorical] = is_change[:, :, None] * is_change[:, None, :] * alike
        mean[categorical] = is_change
        root = np.linalg.cholesky(covariance + 1e-6 * np.eye(KNOTS))
        return np.asarray(root, np.float64), np.linalg.solve(root, HARM * mean[:, :, None])[:, :, 0]


def _likeness(distance: Floats) -> Floats:
    return np.exp(-0.5 * (distance / SMOOTH_LENGTH) ** 2)
