"""Turning expressions into functions.

Each function takes `columns`, indexed by parameter: either one configuration as a list of floats, which
is quickest for a few rows, or a transposed matrix. It uses only operations that mean the same on both.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from tunery_core.errors import InputError
from tunery_core.space.domains import Choices, Domain, as_number
from tunery_proto.base import Value
from tunery_proto.space import Expression, Operator

Function = Callable[[Any], Any]

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": lambda a, b: (a < b) | (a > b),  # false for NaN, like the others
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPPOSITE: dict[str, Operator] = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
MIRRORED: dict[str, Operator] = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
TESTS = {"and", "or", "not", "inactive", "in", *COMPARISONS}
_FOLDED: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "%": np.mod,
    "^": np.power,
    "min": np.minimum,
    "max": np.maximum,
    "round": lambda a, places: np.round(a * np.power(10.0, places)) / np.power(10.0, places),
}


class Compiler:
    def __init__(self, domains: Sequence[Domain]) -> None:
        self._domains = domains
        self._index = {domain.parameter.name: index for index, domain in enumerate(domains)}

    def test(self, node: Expression, outcome: bool = True) -> Function:
        """Where the expression is known to have this outcome."""
        op, args = node.op, node.args
        if op == "not":
            return self.test(args[0], not outcome)
        if op in ("and", "or"):
            parts = [self.test(arg, outcome) for arg in args]
            return all_of(parts) if (op == "and") == outcome else any_of(parts)
        if op in COMPARISONS:
            return self._comparison(op if outcome else OPPOSITE[op], *args)
        if op in ("in", "inactive"):
            holds = self._membership(args[0], args[1:]) if op == "in" else self._inactive(args[0])
            return holds if outcome else lambda columns: holds(columns) ^ True
        if self._choices(node):
            return self._comparison("==", node, Expression.constant(outcome))
        return self._comparison("!=" if outcome else "==", node, Expression.constant(0))

    def number(self, node: Expression) -> Function:
        """The expression's value, or NaN where it is unknown."""
        if node.op == "constant":
            constant = _constant_number(node.value)
            return lambda columns: constant
        if node.op == "parameter":
            choices = self._choices(node)
            return self._recoded(node, _numbers_of(choices)) if choices else self._column(node)
        if node.op in TESTS:
            true, false = self.test(node), self.test(node, False)
            return lambda columns: np.where(true(columns), 1.0, np.where(false(columns), 0.0, np.nan))
        parts = [self.number(arg) for arg in node.args]
        if len(parts) > 1:
            return _quietly(lambda columns: reduce(_FOLDED[node.op], [part(columns) for part in parts]))
        if node.op in ("number", "+", "*", "min", "max"):
            return parts[0]
        function = np.negative if node.op == "-" else getattr(np, node.op)
        return _quietly(lambda columns: function(parts[0](columns)))

    def _choices(self, node: Expression) -> Choices | None:
        domain = self._domains[self._index[str(node.value)]] if node.op == "parameter" else None
        return domain if isinstance(domain, Choices) else None

    def _column(self, node: Expression) -> Function:
        return operator.itemgetter(self._index[str(node.value)])

    def _recoded(self, node: Expression, codes: Sequence[float]) -> Function:
        column, table = self._column(node), np.array([*codes, np.nan])
        return lambda columns: table[np.fmin(column(columns), len(codes)).astype(np.intp)]

    def _inactive(self, node: Expression) -> Function:
        value = self._column(node) if node.op == "parameter" else self.number(node)
        return lambda columns: (entry := value(columns)) != entry

    def _membership(self, item: Expression, members: Sequence[Expression]) -> Function:
        choices = self._choices(item)
        if not choices or any(member.op != "constant" for member in members):
            return any_of([self._comparison("==", item, member) for member in members])
        found = {choices.find(member.value) for member in members}
        chosen = {float(index) for index in found if index is not None}
        column, listed = self._column(item), list(chosen)

        def contains(columns: Any) -> Any:
            entry = column(columns)
            if isinstance(entry, float):
                return entry in chosen
            if not 0 < len(listed) < 10:
                return np.isin(entry, listed)
            return reduce(operator.or_, [entry == index for index in listed])

        return contains

    def _comparison(self, op: str, left: Expression, right: Expression) -> Function:
        compare = COMPARISONS[op]
        if left.op == "constant" and right.op != "constant":
            return self._comparison(MIRRORED[op], right, left)
        choices, others = self._choices(left), self._choices(right)
        by_equality = op in ("==", "!=")
        if choices and right.op == "constant":
            index = choices.find(right.value)
            if by_equality or (index is not None and choices.parameter.kind == "ordinal"):
                column, position = self._index[str(left.value)], -1.0 if index is None else float(index)
                return lambda columns: compare(columns[column], position)
        if choices and others and by_equality:
            matches = [choices.find(value) for value in others.parameter.values]
            first, second = (
                self._column(left),
                self._recoded(right, [-1 if m is None else m for m in matches]),
            )
        elif choices and others and _same_order(choices, others):
            first, second = self._column(left), self._column(right)
        else:
            first, second = self.number(left), self.number(right)
        return lambda columns: compare(first(columns), second(columns))


def all_of(tests: Sequence[Function]) -> Function:
    def every(columns: Any) -> Any:
        result = True
        for test in tests:
            if (result := result & test(columns)) is False:
                break
        return result

    return tests[0] if len(tests) == 1 else every


def any_of(tests: Sequence[Function]) -> Function:
    def some(columns: Any) -> Any:
        result = False
        for test in tests:
            if (result := result | test(columns)) is True:
                break
        return result

    return tests[0] if len(tests) == 1 else some


def _quietly(function: Function) -> Function:
    """A division by zero or the root of a negative number gives an infinite or unknown value."""
    return np.errstate(all="ignore")(function)


def _same_order(first: Choices, second: Choices) -> bool:
    one, other = first.parameter, second.parameter
    return one.kind == other.kind == "ordinal" and one.values == other.values


def _constant_number(value: Value) -> float:
    truth = {"True": 1, "False": 0}.get(str(value))
    if (number := as_number(value) if truth is None else truth) is None:
        raise InputError(f"'{value}' stands where a number is needed", "Check its spelling.")
    return float(number)


def _numbers_of(choices: Choices) -> list[float]:
    if all(number is None for number in choices.numbers):
        raise InputError(
            f"'{choices.parameter.name}' is used as a number, but its values are not numbers",
            "Compare it with one of its values: by ==, != or in, or by < and > if it is ordinal.",
        )
    return [math.nan if number is None else number for number in choices.numbers]
