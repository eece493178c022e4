"""Each parameter's own scale: the unit interval, and the grid that values are rounded to."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tunery_core.space.arrays import Matrix, Vector
from tunery_proto.space import Parameter

SIGNIFICANT_DIGITS = 4
WRITTEN_DIGITS = 12
"""A real with no more digits than this was written by someone. Arithmetic leaves 15 or more."""


class Scales:
    """Works on matrices with one column per parameter given. Categories count as whole numbers."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.lower = np.array([p.lower if p.numeric else 0 for p in parameters], dtype=float)
        self.upper = np.array([p.upper if p.numeric else len(p.values) - 1 for p in parameters], dtype=float)
        self.whole = np.array([p.kind != "real" for p in parameters])
        self.log = np.array([p.log for p in parameters])
        self._logs = np.flatnonzero(self.log)
        self._reals = np.flatnonzero(~self.whole)
        self._start, self._width = self._extent(self.lower, self.upper)
        reals = [parameters[index] for index in self._reals.tolist()]
        self._floating = np.array([p.log and p.digits is None for p in reals], dtype=bool)
        self._places = np.array([_places(p) for p in reals], dtype=float)

    def _extent(self, lower: Matrix, upper: Matrix) -> tuple[Matrix, Matrix]:
        """Where the unit interval starts and how wide it is. Each whole number owns a cell of it."""
        start, end = self._warped(lower - self.whole / 2), self._warped(upper + self.whole / 2)
        return start, end - start

    def _warped(self, matrix: Matrix) -> Matrix:
        warped = np.array(matrix, dtype=float)
        if self._logs.size:
            warped[..., self._logs] = np.log(warped[..., self._logs])
        return warped

    def to_unit(self, matrix: Matrix) -> Matrix:
        return (self._warped(matrix) - self._start) / np.where(self._width > 0, self._width, 1.0)

    def from_unit(self, unit: Matrix, between: tuple[Matrix, Matrix] | None = None) -> Matrix:
        """The values on the grid, across the whole range or else `between` narrower bounds."""
        start, width = self._extent(*between) if between else (self._start, self._width)
        matrix = unit * width
        matrix += start
        if self._logs.size:
            matrix[..., self._logs] = np.exp(matrix[..., self._logs])
        return self.rounded(matrix)

    def rounded(self, matrix: Matrix, keep: Vector | None = None) -> Matrix:
        """On the grid and in range. With `keep`, reals that equal it or that someone wrote stay exact."""
        result = np.rint(matrix)
        if self._reals.size:
            reals = matrix[..., self._reals]
            magnitude = np.floor(np.log10(np.maximum(np.abs(reals), 1e-290)))
            coarse = _round(reals, self._places - magnitude * self._floating)
            if keep is not None:
                written = _round(reals, WRITTEN_DIGITS - 1 - magnitude) == reals
                coarse = np.where(written | (reals == keep[self._reals]), reals, coarse)
            # A bound with many digits must stay reachable, and stay put.
            at_bound = (reals <= self.lower[self._reals]) | (reals >= self.upper[self._reals])
            result[..., self._reals] = np.where(at_bound, reals, coarse)
        np.maximum(result, self.lower, out=result)
        np.minimum(result, self.upper, out=result)
        result += 0.0  # -0.0 has other bytes than 0.0
        return result


def _places(parameter: Parameter) -> float:
    """Decimal places to keep: on a log scale without `digits`, those after the first digit."""
    if parameter.digits is not None:
        return parameter.digits
    span = (parameter.upper - parameter.lower) or 1.0
    if parameter.log:
        span = min(1.0, span / parameter.upper * 10)
    return float(min(SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(float(span))), 300))


def _round(values: Matrix, places: Any) -> Matrix:
    # Positive powers of ten are exact, so dividing by one gives the float that prints shortest.
    up, down = 10.0 ** np.maximum(places, 0), 10.0 ** np.maximum(-places, 0)
    return np.asarray(np.rint(values * up / down) * down / up)
