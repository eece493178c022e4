"""Is one configuration better than another, on the same instances and seeds?"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tunery_core.arrays import Floats
from tunery_proto.jobs import Comparison

ALPHA = 0.05
RESAMPLES = 1999
VALUES_AT_ONCE = 2_000_000


def compare_paired(
    default: ArrayLike, best: ArrayLike, sign: int = 1, with_statistics: bool = True
) -> Comparison:
    """Costs are minimised, and infinite for a failed quality run; `sign` is -1 if they are negated qualities.

    The p-value comes from flipping the signs of the paired differences: it tests the mean itself, in which a rare
    timeout weighs what it costs. It is doubled, to go with the two-sided interval, and is 1 for a loss. A gain is
    significant if the bootstrap interval shows it too.
    """
    before, after = np.asarray(default, dtype=float), np.asarray(best, dtype=float)
    finite = np.isfinite(before) & np.isfinite(after)
    shown = (sign * before[finite], sign * after[finite])
    has_ratio = bool(finite.any() and all((costs > 0).all() for costs in shown))
    larger_if_better = shown if sign == 1 else shown[::-1]
    speedup = float(_ratio(*larger_if_better)) if has_ratio else None
    p_value, interval = 1.0, None
    if np.array_equal(before, after):
        interval = (1.0, 1.0) if has_ratio else None
    elif with_statistics and len(before) > 1:
        p_value = min(1.0, 2 * _p_value(paired_gains(before, after)))
        interval = _interval(*larger_if_better) if has_ratio and finite.sum() > 1 else None
    fails_less = np.isinf(after).sum() < np.isinf(before).sum()
    return Comparison(
        default=float(shown[0].mean()) if finite.any() else None,
        best=float(shown[1].mean()) if finite.any() else None,
        speedup=speedup,
        interval=interval,
        p_value=p_value,
        pairs=len(before),
        significant=bool(p_value < ALPHA and (interval is None or interval[0] > 1 or fails_less)),
    )


def _ratio(numerator: Floats, denominator: Floats) -> Any:
    return numerator.mean(-1) / denominator.mean(-1)


def paired_gains(before: Floats, after: Floats) -> Floats:
    """A failure loses its pair by twice the largest difference that was seen."""
    finite = np.isfinite(before) & np.isfinite(after)
    differences = before[finite] - after[finite]
    gains: Floats = (np.isinf(before).astype(float) - np.isinf(after)) * (
        2 * np.abs(differences).max(initial=0) or 1
    )
    gains[finite] = differences
    return gains


def _batches(count: int) -> Iterator[tuple[int, int]]:
    """The shapes in which to draw all resamples. scipy.stats would do it, but takes over a second to import."""
    rows = max(1, VALUES_AT_ONCE // count)
    return ((min(rows, RESAMPLES - done), count) for done in range(0, RESAMPLES, rows))


def _p_value(gains: Floats) -> float:
    """One-sided, and exact where there are few enough ways to flip the signs."""
    count, rng = len(gains), np.random.default_rng(0)
    rounding = 1e-12 * np.abs(gains).sum()
    if count < RESAMPLES.bit_length():
        flips = np.arange(2**count)[:, None] >> np.arange(count) & 1
        return float((flips @ gains <= rounding).mean())
    # A flip does as well as what was seen if the gains that it turns round add up to nothing or less.
    as_good = sum(int(((rng.random(shape) < 0.5) @ gains <= rounding).sum()) for shape in _batches(count))
    return (as_good + 1) / (RESAMPLES + 1)


def _interval(numerator: Floats, denominator: Floats) -> tuple[float, float]:
    """The percentile bootstrap over pairs."""
    count, rng = len(numerator), np.random.default_rng(0)
    draws = (rng.integers(count, size=shape) for shape in _batches(count))
    ratios = np.concatenate([_ratio(numerator[drawn], denominator[drawn]) for drawn in draws])
    low, high = np.quantile(ratios, [ALPHA / 2, 1 - ALPHA / 2])
    return float(low), float(high)
