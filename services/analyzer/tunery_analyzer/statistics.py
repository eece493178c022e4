"""The tests behind a comparison. Costs are minimised, and NaN is a missing result."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from tunery_core.arrays import Floats

ALPHA = 0.05
ENOUGH_SCENARIOS = 5
"""With fewer, the chi-squared approximation behind Friedman's test cannot carry a claim."""


@dataclass(frozen=True)
class RankTest:
    """Friedman's test and Nemenyi's critical difference. The figures are None for a single scenario."""

    mean_ranks: Floats
    scenarios: int
    statistic: float | None = None
    p_value: float | None = None
    critical_difference: float | None = None

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value < ALPHA and self.scenarios >= ENOUGH_SCENARIOS

    def differ(self, one: int, other: int) -> bool:
        gap = abs(self.mean_ranks[one] - self.mean_ranks[other])
        return self.significant and bool(gap > (self.critical_difference or math.inf))

    def groups(self) -> list[list[int]]:
        """The longest stretches of the ranking within which no two differ."""
        order = np.argsort(self.mean_ranks, kind="stable").tolist()
        groups: list[list[int]] = []
        for start, first in enumerate(order):
            group = [other for other in order[start:] if not self.differ(first, other)]
            if len(group) > 1 and (not groups or group[-1] != groups[-1][-1]):
                groups.append(group)
        return groups


def rank_test(costs: Floats) -> RankTest:
    """Rank the columns within each row, missing results last, and test the mean ranks."""
    ranks = stats.rankdata(np.where(np.isnan(costs), np.inf, costs), axis=1)
    scenarios, columns = costs.shape
    if scenarios < 2:
        return RankTest(ranks.mean(axis=0), scenarios)
    statistic, p_value = _friedman(ranks)
    studentized = stats.studentized_range.ppf(1 - ALPHA, columns, np.inf)
    critical = float(studentized * math.sqrt(columns * (columns + 1) / (12 * scenarios)))
    return RankTest(ranks.mean(axis=0), scenarios, statistic, p_value, critical)


def _friedman(ranks: Floats) -> tuple[float, float]:
    if not np.ptp(ranks, axis=1).any():
        return 0.0, 1.0
    if ranks.shape[1] == 2:  # scipy wants three; for two it is the sign test, which has an exact p-value
        wins, losses = int((ranks[:, 0] == 1).sum()), int((ranks[:, 0] == 2).sum())
        return (wins - losses) ** 2 / (wins + losses), float(stats.binomtest(wins, wins + losses).pvalue)
    result = stats.friedmanchisquare(*ranks.T)
    return float(result.statistic), float(result.pvalue)


def mann_whitney(pairs: Sequence[tuple[Floats, Floats]]) -> Floats:
    """Two-sided p-values; NaN where the samples are so small that no outcome could be significant."""
    batches: defaultdict[tuple[int, int, bool], list[int]] = defaultdict(list)
    for index, (one, other) in enumerate(pairs):
        tied = len({*one.tolist(), *other.tolist()}) < len(one) + len(other)
        batches[len(one), len(other), tied].append(index)  # scipy picks its method for a whole batch
    p_values = np.full(len(pairs), np.nan)
    for (size, other_size, _), members in batches.items():
        if min(size, other_size) > 1 and 2 / math.comb(size + other_size, min(size, other_size, 8)) < ALPHA:
            ones, others = (np.array([pairs[index][side] for index in members]) for side in (0, 1))
            with np.errstate(all="ignore"):
                p_values[members] = np.nan_to_num(stats.mannwhitneyu(ones, others, axis=1).pvalue, nan=1.0)
    return p_values


def wilcoxon(one: Floats, other: Floats) -> tuple[float, bool] | None:
    """The paired two-sided p-value, and whether `one` tends to be lower; None for too few pairs."""
    if 2 * 0.5 ** len(one) >= ALPHA:
        return None
    differences = (one - other)[one != other]
    if not len(differences):
        return 1.0, False
    lower = np.dot(stats.rankdata(np.abs(differences)), np.sign(differences)) < 0
    return float(stats.wilcoxon(differences).pvalue), bool(lower)


def correlation(one: Floats, other: Floats) -> float | None:
    """Pearson's coefficient; None for fewer than three points, or a constant."""
    known = np.isfinite(one) & np.isfinite(other)
    one, other = one[known], other[known]
    if len(one) < 3 or any(np.allclose(side, side[0], rtol=1e-11, atol=0) for side in (one, other)):
        return None
    return float(stats.pearsonr(one, other).statistic)
