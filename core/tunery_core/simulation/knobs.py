"""The parameters of a generated landscape."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from numpy.random import RandomState

from tunery_proto.simulation import Landscape
from tunery_proto.space import Expression, Parameter, SpaceSpec

KNOTS = 41
_CHOICE_COUNTS = (2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8)


class Requirement(NamedTuple):
    """A parent, and its choices that switch the child on."""

    parent: Knob
    choices: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Knob:
    """A generated parameter: categorical if it has `choices`, and then `default` is an index."""

    column: int
    default: float
    choices: int = 0
    lower: float = 0
    upper: float = 0
    integer: bool = False
    log: bool = False
    requires: tuple[Requirement, ...] = ()

    @property
    def name(self) -> str:
        return f"p{self.column + 1}"

    @property
    def active_by_default(self) -> bool:
        return all(
            parent.active_by_default and parent.default in choices for parent, choices in self.requires
        )

    @property
    def axis(self) -> tuple[float, float]:
        """The first knot and the step between knots, on the parameter's scale."""
        if self.choices:
            return 0, 1
        return self._scaled(self.lower), (self._scaled(self.upper) - self._scaled(self.lower)) / (KNOTS - 1)

    @property
    def default_unit(self) -> float:
        origin, step = self.axis
        return (self._scaled(self.default) - origin) / step / (KNOTS - 1)

    def _scaled(self, value: float) -> float:
        return math.log(value) if self.log else value


def draw_knobs(settings: Landscape) -> list[Knob]:
    # RandomState, because numpy promises that its streams never change.
    random = RandomState([settings.seed, 0])
    knobs: list[Knob] = []
    for column in range(settings.parameters):
        if random.random_sample() < settings.categorical:
            choices = _CHOICE_COUNTS[random.randint(len(_CHOICE_COUNTS))]
            knob = Knob(column, random.randint(choices), choices)
        else:
            knob = _numeric_knob(column, random)
        switches = [other for other in knobs if other.choices]
        if switches and random.random_sample() < settings.conditional:
            parents = random.permutation(len(switches))[: 2 if random.random_sample() < 0.1 else 1]
            knob = replace(knob, requires=tuple(_requirement(switches[at], random) for at in parents))
        knobs.append(knob)
    return knobs


def space_of(knobs: list[Knob], settings: Landscape) -> SpaceSpec:
    return SpaceSpec(parameters=tuple(map(_parameter, knobs)), forbidden=_forbidden(knobs, settings))


def _numeric_knob(column: int, random: RandomState) -> Knob:
    integer, log = random.random_sample() < 0.55, random.random_sample() < 0.5
    if integer:
        lower, upper = int(log), float(random.choice([100, 1000, 100_000] if log else [10, 20, 100, 1000]))
    else:
        lower, upper = 0, float(random.choice([1, 10, 100]))
    low = 0.01 if log and not integer else lower
    unit = 0 if random.random_sample() < 0.1 else random.uniform(0.1, 0.9)
    default = float(f"{low * (upper / low) ** unit if log else upper * unit:.2g}")
    return Knob(column, round(default) if integer else default, 0, low, upper, integer, log)


def _requirement(parent: Knob, random: RandomState) -> Requirement:
    others = [int(choice) for choice in random.permutation(parent.choices) if choice != parent.default]
    in_order = [int(parent.default), *others] if random.random_sample() < 0.6 else others
    return Requirement(parent, tuple(sorted(in_order[: random.randint(1, parent.choices)])))


def _choice(index: float) -> str:
    return chr(ord("a") + int(index))


def _parameter(knob: Knob) -> Parameter:
    tests = [
        Expression.of(
            "in", Expression.parameter(parent.name), *(Expression.constant(_choice(c)) for c in choices)
        )
        for parent, choices in knob.requires
    ]
    condition = Expression.of("and", *tests) if tests else None
    if knob.choices:
        values = tuple(map(_choice, range(knob.choices)))
        return Parameter(
            name=knob.name,
            kind="categorical",
            values=values,
            default=_choice(knob.default),
            condition=condition,
        )
    number = int if knob.integer else float
    return Parameter(
        name=knob.name,
        kind="integer" if knob.integer else "real",
        lower=number(knob.lower),
        upper=number(knob.upper),
        log=knob.log,
        default=number(knob.default),
        condition=condition,
    )


def _forbidden(knobs: list[Knob], settings: Landscape) -> tuple[Expression, ...]:
    """Pairs of values that are not the defaults, of parameters that are always active."""
    random = RandomState([settings.seed, 1])
    switches = [knob for knob in knobs if knob.choices and not knob.requires]
    clauses = []
    for _ in range(settings.forbidden if len(switches) > 1 else 0):
        tests = []
        for knob in (switches[at] for at in sorted(random.permutation(len(switches))[:2])):
            choice = _choice(other_choice(knob, random))
            tests.append(Expression.of("==", Expression.parameter(knob.name), Expression.constant(choice)))
        clauses.append(Expression.of("and", *tests))
    return tuple(dict.fromkeys(clauses))


def other_choice(knob: Knob, random: RandomState) -> int:
    """Any but the default."""
    return (int(knob.default) + random.randint(1, knob.choices)) % knob.choices
