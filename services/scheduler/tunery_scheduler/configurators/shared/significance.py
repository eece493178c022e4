"""The statistical tests of races. A table of costs has a row for each pair and a column for each racer."""

import math
from functools import lru_cache
from typing import Literal

import numpy as np
from scipy.special import chdtrc, ndtr, stdtr, stdtrit

from tunery_core.arrays import Flags, Floats

Correction = Literal["none", "holm", "bonferroni"]

EXACT_WILCOXON_BELOW = 50
RESAMPLES = 1000


def with_finite_failures(costs: Floats) -> Floats:
    """An infinite cost becomes one far behind the rest of its row, so that means and differences exist."""
    failed = np.isinf(costs)
    if not failed.any():
        return costs
    worst = np.where(failed, -np.inf, costs).max(axis=1, keepdims=True)
    widest_gap = float((worst - costs.min(axis=1, keepdims=True)).max(initial=0))
    worst = np.where(np.isinf(worst), 0, worst)
    return np.where(failed, worst + np.maximum(10 * widest_gap, np.maximum(np.abs(worst), 1)), costs)


def ranks(costs: Floats) -> Floats:
    """From 1 within each row; ties share their mean."""
    order = costs.argsort(axis=1)
    ordered = np.take_along_axis(costs, order, axis=1)
    places = np.arange(1.0, costs.shape[1] + 1)
    opens, closes = np.ones((2, *costs.shape), dtype=bool)
    opens[:, 1:] = closes[:, :-1] = ordered[:, 1:] != ordered[:, :-1]
    first = np.maximum.accumulate(np.where(opens, places, 0), axis=1)
    last = np.minimum.accumulate(np.where(closes, places, np.inf)[:, ::-1], axis=1)[:, ::-1]
    result = np.empty(costs.shape)
    np.put_along_axis(result, order, (first + last) / 2, axis=1)
    return result


def friedman_p(ranked: Floats) -> float:
    pairs, racers = ranked.shape
    centred = ranked - (racers + 1) / 2
    spread = (centred**2).sum()
    if not pairs or not spread:
        return 1.0
    return float(chdtrc(racers - 1, (racers - 1) * (centred.sum(axis=0) ** 2).sum() / spread))


def friedman_survivors(costs: Floats, alpha: float) -> Flags:
    """Friedman's test, then Conover's comparison of each rank sum with the best. Wilcoxon's for two racers."""
    pairs, racers = costs.shape
    if racers == 2:
        return _wilcoxon_survivors(costs[:, 0] - costs[:, 1], alpha)
    ranked = ranks(costs)
    if pairs < 2 or friedman_p(ranked) >= alpha:
        return np.ones(racers, dtype=bool)
    sums, freedom = ranked.sum(axis=0), (pairs - 1) * (racers - 1)
    variance = 2 * (pairs * (ranked**2).sum() - (sums**2).sum()) / freedom
    return np.asarray(sums - sums.min() <= stdtrit(freedom, 1 - alpha / 2) * math.sqrt(variance))


def _wilcoxon_survivors(differences: Floats, alpha: float) -> Flags:
    if (differences <= 0).all() or (differences >= 0).all():
        p_value, second_is_worse = 0.0, not (differences > 0).any()
    else:
        p_value, second_is_worse = wilcoxon(differences)
    return np.array([True, True] if p_value >= alpha else [second_is_worse, not second_is_worse])


def wilcoxon(differences: Floats) -> tuple[float, bool]:
    """The two-sided p-value of the signed-rank test, and whether the differences lean below zero."""
    nonzero = differences[differences != 0]
    ranked, count = ranks(np.abs(nonzero)[None])[0], len(nonzero)
    positive, expected = float(ranked[nonzero > 0].sum()), count * (count + 1) / 4
    distance = abs(positive - expected)
    if len(np.unique(ranked)) == len(differences) < EXACT_WILCOXON_BELOW:
        tail = _signed_rank_distribution(count)[round(expected - distance)]
    else:
        tail = ndtr(-max(distance - 0.5, 0) / math.sqrt((ranked**2).sum() / 4))
    return min(1.0, 2 * float(tail)), positive < expected


@lru_cache
def _signed_rank_distribution(count: int) -> Floats:
    ways = np.zeros(count * (count + 1) // 2 + 1)
    ways[0] = 1
    for rank in range(1, count + 1):
        ways[rank:] = ways[rank:] + ways[:-rank]
    return np.asarray(ways.cumsum() / 2.0**count)


def paired_t_p(differences: Floats) -> Floats:
    """The two-sided p-value of each column."""
    pairs = len(differences)
    error = differences.std(axis=0, ddof=1) / math.sqrt(pairs)
    with np.errstate(over="ignore"):
        statistic = np.abs(differences.mean(axis=0)) / np.maximum(error, 1e-300)
    return np.asarray(2 * stdtr(pairs - 1, -statistic))


def corrected(p_values: Floats, correction: Correction) -> Floats:
    count = len(p_values)
    if correction == "holm":
        order = p_values.argsort()
        stepped = np.maximum.accumulate(p_values[order] * np.arange(count, 0, -1))
        return np.minimum(stepped[order.argsort()], 1)
    return np.minimum(p_values * (count if correction == "bonferroni" else 1), 1)


def t_test_survivors(costs: Floats, alpha: float, correction: Correction = "none") -> Flags:
    """Each racer against the best mean. One that is worse and never better, or constant, goes untested."""
    survives = np.ones(costs.shape[1], dtype=bool)
    if len(costs) < 2:
        return survives
    means = costs.mean(axis=0)
    best = int(means.argmin())
    differences, constant = costs - costs[:, [best]], np.ptp(costs, axis=0) == 0
    untested = (differences >= 0).all(axis=0) | constant | constant[best]
    p_values = np.where(means > means[best], np.where(untested, 0, paired_t_p(differences)), 1)
    others = np.arange(len(means)) != best
    survives[others] = corrected(p_values[others], correction) >= alpha
    return survives


def permutation_p(differences: Floats) -> float:
    """The share of random swaps within pairs after which the sum of the differences is at most what it is."""
    count = len(differences)
    swaps = _swaps(count) if 2**count <= RESAMPLES else _swaps(1 << count.bit_length())[:, :count]
    # Swapping some pairs lowers the sum exactly when their differences add up to something positive.
    return float((swaps @ differences >= -1e-12 * np.abs(differences).sum()).mean())


@lru_cache
def _swaps(count: int) -> Floats:
    """Every choice of pairs to swap if there are few, else a fixed sample of choices."""
    if 2**count <= RESAMPLES:
        return np.asarray(np.arange(2**count)[:, None] >> np.arange(count) & 1, dtype=float)
    return np.random.default_rng(count).integers(0, 2, (RESAMPLES, count)).astype(float)
