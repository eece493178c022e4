"""One parameter's values: from what users write to a vector's entry, and back."""

import math
from collections.abc import Callable
from functools import cached_property

from tunery_core.errors import InputError, suggest
from tunery_proto.base import Value
from tunery_proto.space import Parameter

_TRUTH = {"true": 1.0, "yes": 1.0, "on": 1.0, "false": 0.0, "no": 0.0, "off": 0.0}


def as_number(value: Value) -> int | float | None:
    """The finite number that a value spells, if any. Whole numbers keep all their digits."""
    if value is None or isinstance(value, bool) or (isinstance(value, str) and "_" in value):
        return None
    try:
        number = float(value)
    except TypeError, ValueError, OverflowError:
        return None
    if not math.isfinite(number):
        return None
    if isinstance(value, float):
        return number
    try:
        return int(value)
    except ValueError:
        return number


class Choices:
    """The values of a categorical or ordinal parameter."""

    def __init__(self, parameter: Parameter) -> None:
        self.parameter = parameter
        self._by_text = {str(value): index for index, value in enumerate(parameter.values)}

    @cached_property
    def numbers(self) -> list[int | float | None]:
        return [as_number(value) for value in self.parameter.values]

    @cached_property
    def _by_meaning(self) -> dict[str | float, int]:
        meanings: dict[str | float, int] = {}
        for index, (value, number) in enumerate(zip(self.parameter.values, self.numbers, strict=True)):
            meanings.setdefault(str(value).lower() if number is None else number, index)
        return meanings

    def find(self, value: Value) -> int | None:
        """The choice that is spelt so, or else that means the same: 1.0 for "1", True for "on"."""
        if (index := self._by_text.get(str(value))) is not None:
            return index
        number = as_number(value)
        meanings = [str(value).lower() if number is None else number]
        if isinstance(value, bool):
            meanings += [*(word for word, truth in _TRUTH.items() if truth == value), float(value)]
        return next((self._by_meaning[each] for each in meanings if each in self._by_meaning), None)

    def encode(self, value: Value) -> float:
        if (index := self.find(value)) is None:
            raise InputError(
                f"'{value}' is not a value of '{self.parameter.name}'", suggest(str(value), self._by_text)
            )
        return float(index)

    def decoder(self) -> Callable[[float], Value]:
        return {float(index): value for index, value in enumerate(self.parameter.values)}.__getitem__


class Range:
    """The values of an integer or real parameter."""

    def __init__(self, parameter: Parameter) -> None:
        self.parameter = parameter

    def encode(self, value: Value) -> float:
        name, lower, upper = self.parameter.name, self.parameter.lower, self.parameter.upper
        remedy = f"Give a value from {lower} to {upper}."
        if (number := as_number(value)) is None:
            raise InputError(f"'{name}' takes a number, not '{value}'", remedy)
        if not float(lower) <= float(number) <= float(upper):
            raise InputError(f"{value} is outside the range of '{name}'", remedy)
        if self.parameter.kind == "integer" and number != int(number):
            raise InputError(f"'{name}' takes a whole number, not {value}", remedy)
        return float(number) + 0.0

    def decoder(self) -> Callable[[float], Value]:
        parameter = self.parameter
        if parameter.kind == "real":
            return float
        if max(-parameter.lower, parameter.upper) <= 2**53:
            return int
        # A float cannot hold 2**63 - 1, and the next one up would overflow in the solver.
        given = (as_number(parameter.default) or 0, parameter.lower, parameter.upper)
        exact = {float(number): int(number) for number in given}
        return lambda entry: exact.get(entry, int(entry))


Domain = Choices | Range


def domain_of(parameter: Parameter) -> Domain:
    return Range(parameter) if parameter.numeric else Choices(parameter)


def states_default(parameter: Parameter) -> bool:
    return parameter.default is not None or None in parameter.values
