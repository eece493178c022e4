"""A space whose numeric parameters have only a few values each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from tunery_core.space.domains import as_number
from tunery_core.space.rules import activity
from tunery_core.space.scales import Scales
from tunery_proto.base import Values
from tunery_proto.space import Expression, Parameter, SpaceSpec

if TYPE_CHECKING:
    from tunery_core.space.model import Space


def discretise(space: Space, points: int, keeping: Iterable[Values]) -> SpaceSpec:
    """Numeric parameters become ordinal, and their dependent bounds become forbidden clauses."""
    needed: dict[str, list[float]] = defaultdict(list)
    for parameter in space.parameters:
        for name, number in _named_numbers(parameter.condition) if parameter.condition else ():
            needed[name].append(number)
    for values in keeping:
        for name, value in values.items():
            if (kept := as_number(value)) is not None:
                needed[name].append(kept)
    defaults = space.values(space.full_default)
    parameters, forbidden = [], list(space.spec.forbidden)
    for parameter in space.parameters:
        name = parameter.name
        if parameter.numeric:
            default = as_number(defaults[name]) or 0
            for op, bound in (("<", parameter.at_least), (">", parameter.at_most)):
                if bound:
                    forbidden.append(Expression(op=op, args=(Expression.parameter(name), bound)))
            parameter = Parameter(
                name=name,
                kind="ordinal",
                values=_grid(parameter, points, [default, *needed[name]]),
                default=defaults[name],
                condition=activity(parameter),
                switch=parameter.switch,
            )
        parameters.append(parameter.model_copy(update={"default": defaults[name]}))
    return SpaceSpec(parameters=tuple(parameters), forbidden=tuple(forbidden), has_default=space.has_default)


def _named_numbers(node: Expression) -> Iterator[tuple[str, float]]:
    """The single values that a condition asks for: without them its child could never be active."""
    if node.op in ("==", "in"):
        numbers = [as_number(arg.value) for arg in node.args if arg.op == "constant"]
        names = [str(arg.value) for arg in node.args if arg.op == "parameter"]
        yield from ((name, number) for name in names for number in numbers if number is not None)
    for arg in node.args:
        yield from _named_numbers(arg)


def _grid(parameter: Parameter, points: int, extra: list[float]) -> tuple[int | float, ...]:
    lower, upper = parameter.lower, parameter.upper
    spaced = (np.geomspace if parameter.log else np.linspace)(float(lower), float(upper), points)
    inner = Scales([parameter]).rounded(spaced[1:-1, None])[:, 0].tolist()
    # Later ones win, so that integers beyond a float's precision stay as they were written.
    numbers = {float(each): each for each in (*inner, *extra, lower, upper) if lower <= each <= upper}
    if parameter.kind == "integer":
        return tuple(sorted(int(each) for each in numbers.values() if each == int(each)))
    return tuple(sorted(numbers))
