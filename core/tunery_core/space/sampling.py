"""Drawing allowed configurations: at random, near a given one, and near the middle."""

from typing import TYPE_CHECKING

import numpy as np

from tunery_core.errors import InputError
from tunery_core.space.arrays import Mask, Matrix, Vector
from tunery_proto.space import SpaceSpec

if TYPE_CHECKING:
    from tunery_core.space.model import Space

REJECTION_ROUNDS = 12
REPAIR_ROUNDS = 300
BATCH_ENTRIES = 400_000
"""Small enough for the processor's cache, and large enough to hide the cost of each numpy call."""
MAX_ALTERNATIVES = 1_000


def sample(space: Space, rng: np.random.Generator, count: int) -> Matrix:
    batch = max(BATCH_ENTRIES // len(space.names), 500)
    result = np.empty((count, len(space.names)))
    for start in range(0, count, batch):
        rows = result[start : start + batch]
        unit = _draws(space, rng, len(rows))
        sure = True
        if part := space.restricted_part:
            columns = [space.index[name] for name in part.names]
            unit[:, columns], sure = _allowed_draws(part, rng, len(rows))
        rows[:] = _realised(space, unit)
        if not sure:
            rows[~space.allowed(rows)] = space.default
    return result


def _draws(space: Space, rng: np.random.Generator, count: int) -> Matrix:
    """Draws on the unit scale, laid out by column as the rules read them."""
    unit = rng.random((len(space.names), count))
    for index, shares in space.priors.items():
        unit[index] = np.interp(unit[index], shares, np.linspace(0, 1, len(shares)))
    return unit.T


def _allowed_draws(space: Space, rng: np.random.Generator, count: int) -> tuple[Matrix, bool]:
    """Rejection keeps the draws' distribution. Where it finds too few, the rest is repaired, which may fail."""
    found, missing, wanted = [], count, count
    for _ in range(REJECTION_ROUNDS):
        unit = _draws(space, rng, wanted)
        good = unit[space.allowed(_realised(space, unit))]
        found.append(good[:missing])
        if (missing := missing - len(good)) <= 0:
            return np.concatenate(found), True
        wanted = min(int(missing * wanted / (len(good) + 0.5) * 1.2) + 2, max(2 * count, 200))
    return np.concatenate([*found, _repaired(space, rng, _draws(space, rng, missing))]), False


def restricted_spec(space: Space) -> SpaceSpec:
    """The parameters that decide whether a configuration is allowed. Only these need drawing again."""
    needed = {space.index[name] for ban in space.rules.bans for name in ban.names}
    for child in reversed(space.order):
        if child in needed:
            needed.update(space.parents[child])
    defaults = space.values(space.full_default)
    kept = [space.parameters[index] for index in sorted(needed)]
    parameters = tuple(each.model_copy(update={"default": defaults[each.name]}) for each in kept)
    return SpaceSpec(parameters=parameters, forbidden=space.spec.forbidden, has_default=False)


def _realised(space: Space, unit: Matrix) -> Matrix:
    return space.rules.applied(space.scales.from_unit(unit), unit)


def _repaired(space: Space, rng: np.random.Generator, unit: Matrix) -> Matrix:
    """Redraws parameters that a broken rule depends on, until no rule is broken or patience ends."""
    pending = np.arange(len(unit))
    for _ in range(REPAIR_ROUNDS):
        blamed = _blamed(space, _realised(space, unit[pending]))
        broken = blamed.any(axis=1)
        pending, blamed = pending[broken], blamed[broken]
        if not pending.size:
            break
        redrawn = blamed & (rng.random(blamed.shape) < 0.5)
        unit[pending] = np.where(redrawn, rng.random(blamed.shape), unit[pending])
    return unit


def _blamed(space: Space, matrix: Matrix) -> Mask:
    blamed = np.zeros(matrix.T.shape, dtype=bool)
    for ban in space.rules.bans:
        applies = ban.applies(matrix.T)
        for name in ban.names:
            blamed[space.index[name]] |= applies
    for child in reversed(space.order):
        for parent in space.parents[child]:
            blamed[parent] |= blamed[child]
    return blamed.T


def nearest_allowed(space: Space, start: Vector) -> Vector:
    """The allowed configuration nearest to a forbidden one, as far as a short, fixed search finds it."""
    rng, origin = np.random.default_rng(0), space.scales.to_unit(start)
    tries = int(np.clip(BATCH_ENTRIES // len(start), 8, 500))
    found = _realised(space, _repaired(space, rng, np.tile(origin, (tries, 1))))
    found = found[space.allowed(found)]
    if not len(found):
        raise InputError("no allowed configuration was found", "Loosen the forbidden clauses or the bounds.")
    moves = np.abs(space.scales.to_unit(found) - origin)
    best = found[np.nansum(np.where(space.categorical, np.ceil(moves), moves), axis=1).argmin()]
    # The trip through the unit scale has rounded the defaults that did not need to move.
    exact = space.settle(np.where(best == space.scales.from_unit(origin), start, best))
    return exact if space.allowed(exact) else np.array(best)


def neighbours(space: Space, vector: Vector, rng: np.random.Generator, draws: int, sigma: float) -> Matrix:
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


def _other_choices(space: Space, index: int, current: int, rng: np.random.Generator) -> list[float]:
    count = int(space.levels[index])
    if not space.categorical[index]:
        others = [current - 1, current + 1]
    elif count > MAX_ALTERNATIVES:
        others = rng.choice(count, MAX_ALTERNATIVES, replace=False).tolist()
    else:
        others = list(range(count))
    return [float(other) for other in others if 0 <= other < count and other != current]


def _nearby_numbers(
    space: Space, vector: Vector, rng: np.random.Generator, draws: int, sigma: float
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
