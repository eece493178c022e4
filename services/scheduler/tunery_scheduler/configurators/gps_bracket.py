"""GPS's golden-section brackets: four values of one number, between which its best value should lie."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tunery_core.space.scales import Scales
from tunery_proto.space import Parameter

PHI = (1 + math.sqrt(5)) / 2
INNER = 1 - 1 / PHI
"""How far into a bracket its first inner point lies."""


class Axis:
    """A parameter's range as [0, 1], on the log scale if the parameter is."""

    def __init__(self, parameter: Parameter) -> None:
        self._scales = scales = Scales([parameter])
        self.lower, self.upper, self.whole = (
            float(scales.lower[0]),
            float(scales.upper[0]),
            bool(scales.whole[0]),
        )
        self._warp: Callable[[float], float] = math.log if parameter.log else float
        self._unwarp: Callable[[float], float] = math.exp if parameter.log else float
        self._start, self._width = self._warp(self.lower), self._warp(self.upper) - self._warp(self.lower)

    def position(self, value: float) -> float:
        return (self._warp(value) - self._start) / self._width

    def value(self, position: float) -> float:
        """On the parameter's grid, and within its range."""
        if not 1e-12 < position < 1 - 1e-12:
            return self.lower if position < 0.5 else self.upper
        return float(self._scales.rounded(np.array([self._unwarp(self._start + position * self._width)]))[0])

    def towards(self, origin: float, target: float, share: float) -> float:
        """That share of the way, or away from the target if negative. A whole number moves by at least 1."""
        start = self.position(origin)
        value = self.value(start + share * (self.position(target) - start))
        if self.whole and value == origin:
            value += math.copysign(1, share * (target - origin))
        return min(max(value, self.lower), self.upper)


@dataclass(frozen=True)
class Bracket:
    axis: Axis
    points: tuple[float, ...]
    """a < c < d < b."""

    @classmethod
    def around(cls, axis: Axis, value: float) -> Self | None:
        """The widest with this inner point, or the whole range if it is an end. None if no four values exist."""
        x = axis.position(value)
        width, offset = max((min(x / inner, (1 - x) / (1 - inner)), inner) for inner in (INNER, 1 - INNER))
        start, width = (x - offset * width, width) if width > 1e-9 else (0, 1)
        positions = [start + share * width for share in (0, INNER, 1 - INNER, 1)]
        positions.remove(min(positions, key=lambda position: abs(position - x)))
        points = {value, *map(axis.value, positions)}
        # Rounding merges close points; whole numbers nearby, or else a wider spread, make up for them.
        nearby = [value + step for step in (1, -1, 2, -2, 3, -3)] if axis.whole else []
        for spare in (*nearby, *map(axis.value, (INNER, 1 - INNER, 0, 1))):
            if len(points) < 4 and axis.lower <= spare <= axis.upper:
                points.add(spare)
        return cls(axis, tuple(sorted(points))) if len(points) == 4 else None

    def moved(self, beats: Callable[[float, float], bool]) -> Self | None:
        """The next bracket, or None if the runs so far decide nothing or there is no room."""
        a, c, d, b = self.points
        if not beats(a, c) and not beats(b, d):
            if beats(c, d):
                return self._shrunk(a, c, d)
            return self._shrunk(c, d, b) if beats(d, c) else None
        for end, near, far, other_end in ((a, c, d, b), (b, d, c, a)):
            if not (beats(near, end) or beats(far, near) or beats(other_end, far)):
                beyond = self.axis.towards(end, near, -PHI)
                # At the end of the range, the best value lies between that end and the inner points.
                return self._of(beyond, end, near, other_end) or self._shrunk(end, near, far)
        return None

    def _shrunk(self, end: float, middle: float, other_end: float) -> Self | None:
        """The new point divides the wider gap, if that has room."""
        centre = self.axis.position(middle)
        for side in sorted((end, other_end), key=lambda each: -abs(self.axis.position(each) - centre)):
            if bracket := self._of(end, middle, other_end, self.axis.towards(middle, side, INNER)):
                return bracket
        return None

    def _of(self, *points: float) -> Self | None:
        return replace(self, points=tuple(sorted(points))) if len(set(points)) == 4 else None
