"""Gibbs sampling of the effects, the instances' levels, the noise, and the true values of censored runs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from tunery_core.arrays import Floats, Integers
from tunery_surrogate.effects.axes import KNOTS, Places
from tunery_surrogate.effects.gibbs import SCALES, redraw_blocks
from tunery_surrogate.effects.responses import Responses

# Each prior weighs as much as so many observations.
USUAL_NOISE, NOISE_WEIGHT = 0.3, 4
USUAL_SPREAD, SPREAD_WEIGHT = 0.8, 2


class Entries(NamedTuple):
    """The design matrix: each entry is one block's part in one run."""

    rows: Integers
    places: Places
    multipliers: Floats


@dataclass(frozen=True)
class Blocks:
    prior_root: Floats
    prior_mean: Floats
    kinds: Integers
    """Blocks of one kind learn together how common each scale is."""
    scale_counts: Floats
    """For each kind, the prior on that, as made-up counts."""


@dataclass(frozen=True)
class Draws:
    coefficients: Floats
    """Draws × blocks × knots."""
    levels: Floats
    """Draws × instances, the last for an instance that has not been run."""
    residuals: Floats
    """Averaged over the draws, as is the noise."""
    noise: float


class Chain:
    """It can be advanced under one design after another, and keeps its state in between."""

    def __init__(self, data: Responses, rng: np.random.Generator) -> None:
        self._data = data
        self._rng = rng
        self._censored = np.flatnonzero(data.censored)
        self._values = data.values + 0.5 * data.censored
        self._levels = np.bincount(data.instances, self._values) / np.bincount(data.instances)
        self._noise = 1.5 * USUAL_NOISE
        self._spread = USUAL_SPREAD

    def advance(
        self, entries: Entries, blocks: Blocks, start: Floats, weights: Floats, burn_in: int, count: int
    ) -> Draws:
        rng, coefficients = self._rng, start.copy()
        design = _design(entries, blocks, weights)
        residuals = self._values - self._levels[self._data.instances] - summed(entries, start, len(weights))
        scales, scratch = np.zeros(len(start), np.int64), np.empty((3, KNOTS))
        counts = blocks.scale_counts
        drawn, levels, residual_sum, noise_sum = [], [], np.zeros(len(weights)), 0.0
        for sweep in range(burn_in + count):
            log_odds = np.log(rng.standard_gamma(counts) + 1e-300)[blocks.kinds]
            chances = rng.standard_normal(start.shape), rng.gumbel(size=log_odds.shape)
            precision = self._noise**-2
            self._levels += redraw_blocks(
                *design, log_odds, precision, *chances, scratch, residuals, coefficients, scales
            )
            seen = np.bincount(blocks.kinds * len(SCALES) + scales, minlength=counts.size)
            counts = blocks.scale_counts + seen.reshape(counts.shape)
            unseen = self._redraw_levels(residuals, weights)
            self._redraw_censored(residuals, weights)
            squares = NOISE_WEIGHT * USUAL_NOISE**2 + weights @ residuals**2
            self._noise = float(np.sqrt(squares / rng.chisquare(NOISE_WEIGHT + len(weights))))
            if sweep >= burn_in:
                drawn.append(coefficients.copy())
                levels.append(np.append(self._levels, unseen))
                residual_sum += residuals
                noise_sum += self._noise
        return Draws(np.array(drawn), np.array(levels), residual_sum / count, noise_sum / count)

    def _redraw_levels(self, residuals: Floats, weights: Floats) -> float:
        rng, instances, old = self._rng, self._data.instances, self._levels
        centre = old.mean() + self._spread * rng.standard_normal() / np.sqrt(len(old))
        squares = SPREAD_WEIGHT * USUAL_SPREAD**2 + ((old - centre) ** 2).sum()
        self._spread = float(np.sqrt(squares / rng.chisquare(SPREAD_WEIGHT + len(old))))
        known = np.bincount(instances, weights) / self._noise**2
        precision = known + self._spread**-2
        pull = np.bincount(instances, weights * residuals) / self._noise**2 + (centre - old) / self._spread**2
        change = pull / precision + rng.standard_normal(len(old)) / np.sqrt(precision)
        self._levels = old + change
        residuals -= change[instances]
        return float(centre + self._spread * rng.standard_normal())

    def _redraw_censored(self, residuals: Floats, weights: Floats) -> None:
        rows = self._censored
        expected, spread = self._values[rows] - residuals[rows], self._noise / np.sqrt(weights[rows])
        bound = (self._data.values[rows] - expected) / spread
        above = -ndtri(ndtr(-np.minimum(bound, 8)) * (1 - self._rng.random(len(rows))))
        residuals[rows] = spread * np.maximum(above, bound)
        self._values[rows] = expected + residuals[rows]


def read(coefficients: Floats, places: Places) -> Floats:
    """The effects at some places; for one set of coefficients, or for each of several."""
    left = coefficients[..., places.block, places.slot]
    return left + places.fraction * (coefficients[..., places.block, places.slot + 1] - left)


def totals(groups: Integers, amounts: Floats, count: int = 0) -> Floats:
    return np.bincount(groups, amounts, count).astype(np.float64)


def summed(entries: Entries, coefficients: Floats, runs: int) -> Floats:
    return totals(entries.rows, entries.multipliers * read(coefficients, entries.places), runs)


def _design(
    entries: Entries, blocks: Blocks, weights: Floats
) -> tuple[Integers, Integers, Integers, Floats, Floats, Floats, Floats, Floats, Floats, Floats]:
    """What `redraw_blocks` needs of a design, which stays the same from sweep to sweep."""
    count = len(blocks.kinds)
    order = np.argsort(entries.places.block, kind="stable")
    rows, places = entries.rows[order], entries.places
    block, slot, fraction = places.block[order], places.slot[order], places.fraction[order]
    shares = np.column_stack([1 - fraction, fraction]) * entries.multipliers[order, None]
    column, weighted = block * KNOTS + slot, shares * weights[rows, None]

    def total(shift: int, amounts: Floats) -> Floats:
        return totals(column + shift, amounts, count * KNOTS).reshape(count, KNOTS)

    sums = total(0, weighted[:, 0]) + total(1, weighted[:, 1])
    means = sums / weights.sum()
    gram = -sums[:, :, None] * means[:, None, :]
    knots = np.arange(KNOTS)
    gram[:, knots, knots] += total(0, weighted[:, 0] * shares[:, 0]) + total(1, weighted[:, 1] * shares[:, 1])
    neighbours = total(0, weighted[:, 0] * shares[:, 1])[:, :-1]
    gram[:, knots[:-1], knots[1:]] += neighbours
    gram[:, knots[1:], knots[:-1]] += neighbours
    root = blocks.prior_root
    information, rotation = np.linalg.eigh(root.transpose(0, 2, 1) @ gram @ root)
    prior_means = np.einsum("bkd,bk->bd", rotation, blocks.prior_mean)
    starts = np.searchsorted(block, np.arange(count + 1))
    return (
        starts,
        rows,
        slot,
        shares,
        weights,
        gram,
        means,
        root @ rotation,
        np.maximum(information, 0),
        prior_means,
    )
