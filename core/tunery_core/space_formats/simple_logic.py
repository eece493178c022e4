"""Rewriting expressions with the few tests that PCS and ConfigSpace have."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import nan, prod

import numpy as np

from tunery_core.space import Space
from tunery_core.space.domains import as_number, domain_of
from tunery_core.space.logic import COMPARISONS, MIRRORED, OPPOSITE, Compiler
from tunery_core.space.rules import activity
from tunery_proto.space import Expression, Operator, Parameter

MAX_TERMS = 10_000
CONDITION_TESTS = ("==", "!=", "<", ">", "in")
"""What a condition can ask of its parent, in new PCS and in ConfigSpace."""


class UnsayableError(Exception):
    """The format has no way to say this."""


def simplified(node: Expression, space: Space, tests: Sequence[str], outcome: bool = True) -> Expression:
    """The same logic as `and` and `or` over these `tests` of one parameter against its own values.

    An empty `or` is never true, and an empty `and` always.
    """
    if node.op == "not":
        return simplified(node.args[0], space, tests, not outcome)
    names = node.names()
    parameter = space.parameters[space.index[names[0]]] if len(names) == 1 else None
    if not names:
        return Expression(op="and" if Compiler([]).test(node, outcome)([]) else "or")
    if parameter and outcome and _is_plain(node, parameter, tests):
        return node
    if node.op in ("and", "or") and not (parameter and "!=" not in tests and not parameter.numeric):
        parts = [simplified(arg, space, tests, outcome) for arg in node.args]
        return _joined("and" if (node.op == "and") == outcome else "or", parts)
    if parameter and not _is_listable(parameter, node, tests):
        return _numeric(node, parameter, tests, outcome)
    return _combinations(node, [space.parameters[space.index[name]] for name in names], outcome)


def _joined(op: Operator, parts: list[Expression]) -> Expression:
    decisive = Expression(op="or" if op == "and" else "and")
    return decisive if decisive in parts else Expression.of(op, *parts)


def _is_plain(node: Expression, parameter: Parameter, tests: Sequence[str]) -> bool:
    if node.op not in tests or len(node.args) < 2 or node.args[0].op != "parameter":
        return False
    if parameter.kind == "categorical" and node.op not in ("==", "!=", "in"):
        return False
    return all(arg.op == "constant" and _is_value(arg, parameter) for arg in node.args[1:])


def _is_value(constant: Expression, parameter: Parameter) -> bool:
    if not parameter.numeric:
        return constant.value in parameter.values
    number = as_number(constant.value)
    inside = number is not None and parameter.lower <= number <= parameter.upper
    return inside and (parameter.kind == "real" or isinstance(constant.value, int))


def _is_listable(parameter: Parameter, node: Expression, tests: Sequence[str]) -> bool:
    if parameter.kind != "integer":
        return not parameter.numeric
    direct = (
        "<" in tests and node.op in COMPARISONS and {arg.op for arg in node.args} == {"parameter", "constant"}
    )
    return not direct and parameter.upper - parameter.lower < MAX_TERMS


def _combinations(node: Expression, parameters: list[Parameter], outcome: bool) -> Expression:
    """Any test of a few discrete parameters is the list of combinations that pass it."""
    counts = [int(p.upper - p.lower) + 1 if p.numeric else len(p.values) for p in parameters]
    if any(parameter.kind == "real" for parameter in parameters) or prod(counts) > MAX_TERMS:
        raise UnsayableError("a test that relates several parameters")
    axes = [
        [*(float(p.lower + step) for step in range(count)), *[nan] * bool(activity(p))]
        for p, count in zip(parameters, counts, strict=True)
    ]
    grid = np.array(list(product(*axes)))
    domains = [domain_of(parameter) for parameter in parameters]
    passing = grid[np.broadcast_to(Compiler(domains).test(node, outcome)(grid.T), len(grid))]
    if np.isnan(passing).any():
        raise UnsayableError("a test that is true while a parameter is inactive")
    decoders = [domain.decoder() for domain in domains]
    last_values: dict[tuple[float, ...], list[float]] = defaultdict(list)
    for *others, last in passing.tolist():
        last_values[tuple(others)].append(last)

    def among(column: int, entries: Sequence[float]) -> Expression:
        members = [Expression.constant(decoders[column](entry)) for entry in entries]
        return Expression.of("in", Expression.parameter(parameters[column].name), *members)

    terms = [
        Expression.of(
            "and", *(among(column, [entry]) for column, entry in enumerate(others)), among(-1, last)
        )
        for others, last in last_values.items()
    ]
    return Expression.of("or", *terms)


def _numeric(node: Expression, parameter: Parameter, tests: Sequence[str], outcome: bool) -> Expression:
    subject = Expression.parameter(parameter.name)
    if node.op == "in" and node.args[0] == subject and (outcome or not activity(parameter)):
        equalities = [Expression.of("==", subject, member) for member in node.args[1:]]
        return _joined(
            "or" if outcome else "and", [_numeric(each, parameter, tests, outcome) for each in equalities]
        )
    if node.op not in COMPARISONS or subject not in node.args or "constant" not in {a.op for a in node.args}:
        raise UnsayableError(f"arithmetic or a function on '{parameter.name}'")
    op = node.op if outcome else OPPOSITE[node.op]
    op, constant = (op, node.args[1]) if node.args[0] == subject else (MIRRORED[op], node.args[0])
    limit = float(as_number(constant.value) or 0)
    # The nearest values that the parameter can take, at or below the limit and at or above it.
    below, above = min(limit, parameter.upper), max(limit, parameter.lower)
    if parameter.kind == "integer":
        below, above = int(np.floor(below)), int(np.ceil(above))
    pieces: list[tuple[Operator, float]] = []
    if op in ("<", "<=", "!=") and below >= parameter.lower:
        pieces += [("<", below), ("==", below)] if below < limit else [("<", below)]
    if op in (">", ">=", "!=") and above <= parameter.upper:
        pieces += [(">", above), ("==", above)] if above > limit else [(">", above)]
    if op in ("==", "<=", ">=") and below == above:
        pieces.append(("==", below))
    if any(piece not in tests for piece, _ in pieces):
        raise UnsayableError(f"'{op}' on the number '{parameter.name}'")
    return Expression.of("or", *(Expression.of(o, subject, Expression.constant(v)) for o, v in pieces))


def alternatives(node: Expression, *, split_sets: bool = False) -> list[list[Expression]]:
    """Simplified logic as a list of alternatives, in each of which all tests must hold."""
    if node.op == "in" and split_sets:
        return [[Expression.of("==", node.args[0], member)] for member in node.args[1:]]
    if node.op not in ("and", "or"):
        return [[node]]
    parts = [alternatives(arg, split_sets=split_sets) for arg in node.args]
    if (sum if node.op == "or" else prod)(map(len, parts)) > MAX_TERMS:
        raise UnsayableError(f"logic that spells out to more than {MAX_TERMS:,} alternatives")
    if node.op == "or":
        return [term for part in parts for term in part]
    return [[test for term in terms for test in term] for terms in product(*parts)]
