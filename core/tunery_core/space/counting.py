"""How many configurations a space has, and all of them where they are few."""

import math
import sys
from typing import TYPE_CHECKING

import numpy as np

from tunery_core.space.arrays import Matrix

if TYPE_CHECKING:
    from tunery_core.space.model import Space

COUNTED_ENTRIES = 2_000_000
"""The size is exact where a matrix of all configurations has no more entries than this."""


def every_configuration(space: Space, limit: int) -> Matrix | None:
    """All allowed configurations, or None if listing them takes more than `limit` rows."""
    dependents = {dependent.index: dependent for dependent in space.rules.dependents}
    rows = np.full((1, len(space.names)), np.nan)
    for index in space.order:
        dependent = dependents.get(index)
        active = np.broadcast_to(dependent.active(rows.T) if dependent else True, len(rows))
        lower, upper = space.scales.lower[index], space.scales.upper[index]
        if dependent and dependent.bounds:
            lower, upper = dependent.bounds.limits(rows.T)
        if space.scales.whole[index]:
            levels = np.fmax(upper - lower + 1, 0)
        else:
            levels = np.where(upper > lower, np.inf, upper == lower)
        copies = np.where(active, levels, 1)
        if copies.sum() > limit:
            return None
        source = np.repeat(np.arange(len(rows)), copies.astype(np.intp))
        steps = np.arange(len(source)) - (copies.cumsum() - copies)[source]
        if (copies != 1).any():
            rows = rows[source]
        rows[:, index] = np.where(active[source], np.broadcast_to(lower, len(copies))[source] + steps, np.nan)
    return np.asarray(rows[space.allowed(rows)])


def exact_size(space: Space) -> int | None:
    rows = every_configuration(space, COUNTED_ENTRIES // len(space.names))
    return None if rows is None else len(rows)


def largest_size(space: Space) -> float:
    if np.isinf(space.levels).any():
        return math.inf
    return float(min(math.prod(space.levels.tolist(), start=1.0), sys.float_info.max))
