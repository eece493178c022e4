"""Drawing allowed configurations: at random, near a given one, and near the middle."""

from typing import TYPE_CHECKING

import numpy as np

from tunery_core.errors import InputError
from tunery_core.space.arrays import Mask, Matrix, Vector

if TYPE_CHECKING:
    from tunery_core.space.model import Space

REJECTION_ROUNDS = 12
REPAIR_ROUNDS = 300
BATCH_ENTRIES = 100_000
"""Matrices of about this size stay in the processor's cache."""
MAX_ALTERNATIVES = 1_000


def sample(space: "Space", rng: np.random.Generator, count: int) -> Matrix:
    batch = max(BATCH_ENTRIES // len(space.names), 1_000)
    result = np.empty((count, len(space.names)))
    for start in range(0, count, batch):
        _fill(space, rng, result[start : start + batch])
    return result


def _fill(space: "Space", rng: np.random.Generator, rows: Matrix) -> None:
    """Rejection keeps the draws uniform. Where it finds too few, the rest is repaired."""
    filled, wanted = 0, len(rows)
    for _ in range(REJECTION_ROUNDS):
        drawn = _realised(space, rng.random((wanted, len(space.names))))
        good = drawn[space.allowed(drawn)] if space.rules.bans else drawn
        taken = good[: len(rows) - filled]
        rows[filled : filled + len(taken)] = taken
        filled += len(taken)
        if filled == len(rows):
            return
        wanted = min(int((len(rows) - filled) * wanted / (len(good) + 0.5) * 1.1) + 2, max(len(rows), 200))
    repaired = _repaired(space, rng, rng.random((len(rows) - filled, len(space.names))))
    rows[filled:] = np.where(space.allowed(repaired)[:, None], repaired, space.default)


def _realised(space: "Space", unit: Matrix) -> Matrix:
    return space.rules.applied(space.scales.from_unit(unit), unit)


def _repaired(space: "Space", rng: np.random.Generator, unit: Matrix) -> Matrix:
    """Redraws parameters that a broken rule depends on, until no rule is broken or patience ends."""
    matrix, pending = _realised(space, unit), np.arange(len(unit))
    for _ in range(REPAIR_ROUNDS):
        blamed = _blamed(space, matrix[pending])
        broken = blamed.any(axis=1)
        pending, blamed = pending[broken], blamed[broken]
        if not pending.size:
            break
        redrawn = blamed & (rng.random(blamed.shape) < 0.5)
        unit[pending] = np.where(redrawn, rng.random(blamed.shape), unit[pending])
        matrix[pending] = _realised(space, unit[pending])
    return matrix


def _blamed(space: "Space", matrix: Matrix) -> Mask:
    blamed = np.zeros(matrix.T.shape, dtype=bool)
    for ban in space.rules.bans:
        applies = ban.applies(matrix.T)
        for name in ban.names:
            blamed[space.index[name]] |= applies
    for child in reversed(space.order):
        for parent in space.parents[child]:
            blamed[parent] |= blamed[child]
    return blamed.T


def nearest_allowed(space: "Space", start: Vector) -> Vector:
    """The allowed configuration nearest to a forbidden one, as far as a short, fixed search finds it."""
    rng, origin = np.random.default_rng(0), space.scales.to_unit(start)
    tries = int(np.clip(BATCH_ENTRIES // len(start), 8, 500))
    found = _repaired(space, rng, np.tile(origin, (tries, 1)))
    found = found[space.allowed(found)]
    if not len(found):
        raise InputError("no allowed configuration was found", "Loosen the forbidden clauses or the bounds.")
    moves = np.abs(space.scales.to_unit(found) - origin)
    return np.array(found[np.nansum(np.where(space.categorical, np.ceil(moves), moves), axis=1).argmin()])


def neighbours(space: "Space", vector: Vector, rng: np.random.Generator, draws: int, sigma: float) -> Matrix:
    active = ~np.isnan(vector) & (space.levels > 1)
    moves = [
        (index, value)
        for index in np.flatnonzero(active & ~space.numeric).tolist()
        for value in _other_choices(space, index, int(vector[index]), rng)
    ]
    if (numeric := np.flatnonzero(active & space.numeric)).size:
        nearby = _nearby_numbers(space, vector, rng, draws, sigma)[:, numeric].T.tolist()
        moves += dict.fromkeys((i, v) for i, row in zip(numeric.tolist(), nearby, strict=True) for v in row)
    rows = np.tile(np.where(np.isnan(vector), space.full_default, vector), (len(moves), 1))
    changed = np.array([index for index, _ in moves], dtype=np.intp)
    rows[np.arange(len(moves)), changed] = [value for _, value in moves]
    rows = space.rules.applied(rows)
    # Dependent bounds can clip several moves to one value, or back to where they began.
    reached = rows[np.arange(len(moves)), changed]
    distinct = {move: row for row, move in enumerate(zip(changed.tolist(), reached.tolist(), strict=True))}
    keep = np.zeros(len(moves), dtype=bool)
    keep[list(distinct.values())] = True
    return np.asarray(rows[keep & (reached != vector[changed]) & space.allowed(rows)])


def _other_choices(space: "Space", index: int, current: int, rng: np.random.Generator) -> list[float]:
    count = int(space.levels[index])
    if not space.categorical[index]:
        others = [current - 1, current + 1]
    elif count > MAX_ALTERNATIVES:
        others = rng.choice(count, MAX_ALTERNATIVES, replace=False).tolist()
    else:
        others = list(range(count))
    return [float(other) for other in others if 0 <= other < count and other != current]


def _nearby_numbers(
    space: "Space", vector: Vector, rng: np.random.Generator, draws: int, sigma: float
) -> Matrix:
    """Normal draws around each entry, inside its range. An integer moves by at least one."""
    scales = space.scales
    centre = scales.to_unit(vector)
    unit = centre + sigma * rng.standard_normal((draws, len(vector)))
    for _ in range(20):
        rows, columns = np.nonzero((unit < 0) | (unit > 1))
        if not rows.size:
            break
        unit[rows, columns] = centre[columns] + sigma * rng.standard_normal(rows.size)
    values = scales.from_unit(np.clip(unit, 0, 1))
    upwards = ((unit > centre) | (vector == scales.lower)) & (vector < scales.upper)
    return np.where(scales.whole & (values == vector), vector + np.where(upwards, 1, -1), values)
