"""How log time answers to one generated parameter.

A curve is a table over the parameter's positions, and is zero at its default. A categorical parameter's
position is its index; a numeric range is laid over all the knots, with straight lines between them.
"""

import numpy as np
from numpy.random import RandomState

from tunery_core.arrays import Floats
from tunery_core.simulation.knobs import KNOTS, Knob, other_choice

_UNIT = np.linspace(0, 1, KNOTS)
# Wider than a knot, so that the default lies on a flat stretch of a harmful curve.
_TOLERANCE = 1.5 / (KNOTS - 1)


def harm(knob: Knob, random: RandomState) -> Floats:
    """For a well-set parameter: never below 0, and 1 on average."""
    if knob.choices:
        levels = random.exponential(size=knob.choices) + 0.05
        levels[int(knob.default)] = 0
        return _table(levels / levels.mean())
    offset = _UNIT - knob.default_unit
    distance = np.maximum(np.abs(offset) - _TOLERANCE, 0)
    shape = random.random_sample()
    if shape < 0.6:  # a lopsided bowl
        curve = np.where(offset < 0, *random.lognormal(0, 0.8, 2)) * distance ** random.uniform(1, 2.5)
    elif shape < 0.8:  # a plateau that ends in a cliff
        curve = np.clip((distance / distance.max() - random.uniform(0.2, 0.7)) * 8, 0, 1)
    else:  # a narrow dip in a plateau
        curve = 1 - np.exp(-((distance / random.uniform(0.1, 0.3)) ** 2))
    return np.asarray(curve / curve.mean())


def gain(knob: Knob, random: RandomState) -> Floats:
    """For a badly set parameter: -1 at its best value, and maybe worse than the default elsewhere."""
    if knob.choices:
        levels = random.uniform(-0.7, 1.3, knob.choices)
        levels[other_choice(knob, random)] = -1
        levels[int(knob.default)] = 0
        return _table(levels)
    # 0 at the best value, 1 at the default, negative beyond the best.
    best = _far_from_default(knob, random)
    way = (_UNIT - best) / (knob.default_unit - best)
    shape = random.random_sample()
    if shape < 0.6:  # a lopsided bowl
        curve = np.where(way < 0, random.lognormal(0.3, 0.7), 1) * np.abs(way) ** random.uniform(1, 2.2)
    elif shape < 0.8:  # a step down to a plateau
        curve = np.clip((way - random.uniform(0.2, 0.6)) * 4, 0, 1) + 0.1 * np.abs(way)
    else:  # a second basin, behind a ridge
        curve = np.abs(way) + random.uniform(0.6, 1) * np.sin(np.pi * np.clip(way, 0, 1)) ** 4
    curve = np.minimum(curve, 2.5)
    curve -= np.interp(knob.default_unit, _UNIT, curve)
    return np.asarray(curve / -curve.min())


def region(knob: Knob, random: RandomState) -> Floats:
    """1 for one other choice, or for the far end of the range; 0 elsewhere."""
    if knob.choices:
        return _table(np.eye(knob.choices)[other_choice(knob, random)])
    width = random.uniform(0.12, 0.35)
    return np.asarray(width > (1 - _UNIT if knob.default_unit < 0.5 else _UNIT), dtype=np.float64)


def progress(knob: Knob, random: RandomState) -> Floats:
    """How far the value has moved towards some other one, which is at 1."""
    if knob.choices:
        return region(knob, random)
    way = (_UNIT - knob.default_unit) / (_far_from_default(knob, random) - knob.default_unit)
    return np.clip(way, -0.4, 1.6)


def _table(levels: Floats) -> Floats:
    return np.pad(levels, (0, KNOTS - len(levels)))


def _far_from_default(knob: Knob, random: RandomState) -> float:
    far = _UNIT[np.abs(_UNIT - knob.default_unit) >= 0.25]
    return float(far[random.randint(len(far))])
