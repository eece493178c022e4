"""How well a model ranks configurations."""

import numpy as np

from tunery_core.arrays import Floats, Integers
from tunery_core.run_table import Runs


def average_ranks(runs: Runs) -> Floats:
    """Each configuration's mean rank within an instance, from 0 to 1; NaN if it never met another there.

    Seeds are averaged first. Capped runs are no measurements, and are left out.
    """
    runs = runs.only(~runs.capped)
    cells, cell = np.unique(runs.instances * len(runs.vectors) + runs.configurations, return_inverse=True)
    instances, configurations = np.divmod(cells, len(runs.vectors))
    sizes = np.bincount(instances)[instances]
    ranks = ranks_within(np.bincount(cell, runs.costs) / np.bincount(cell), instances) / sizes
    met = np.bincount(configurations, sizes > 1, len(runs.vectors))
    return np.bincount(configurations, ranks * (sizes > 1), len(runs.vectors)) / np.where(
        met > 0, met, np.nan
    )


def rank_correlation(first: Floats, second: Floats) -> float | None:
    """Spearman's, over the pairs without NaN. None if either side is constant."""
    known = ~np.isnan(first) & ~np.isnan(second)
    ranks = [ranks_within(side[known].round(12), np.zeros(known.sum(), np.int64)) for side in (first, second)]
    if known.sum() < 2 or min(np.ptp(ranks[0]), np.ptp(ranks[1])) == 0:
        return None
    return float(np.corrcoef(ranks[0], ranks[1])[0, 1])


def ranks_within(values: Floats, groups: Integers) -> Floats:
    """Within each group: the number of lower values, plus half of the equal ones."""
    distinct, dense = np.unique(values, return_inverse=True)
    keys = groups * len(distinct) + dense
    ordered = np.sort(keys)
    middles = (np.searchsorted(ordered, keys) + np.searchsorted(ordered, keys, "right")) / 2
    return np.asarray(middles - np.searchsorted(ordered, groups * len(distinct)))
