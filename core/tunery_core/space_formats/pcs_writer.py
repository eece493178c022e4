"""Writing PCS files."""

import re
from collections.abc import Mapping

from tunery_core.space import Space
from tunery_core.space.domains import as_number
from tunery_core.space.logic import COMPARISONS, OPPOSITE
from tunery_core.space_formats.losses import Losses, require_fixed_bounds
from tunery_core.space_formats.pcs import NAME
from tunery_core.space_formats.printing import IDENTIFIER, Printer
from tunery_core.space_formats.simple_logic import CONDITION_TESTS, UnsayableError, alternatives, simplified
from tunery_proto.base import Value
from tunery_proto.space import Expression, Parameter

_NOT_IN_SMAC = ("not", "in", "inactive", "min", "max", "round", "trunc")


def write_pcs(space: Space, losses: Losses, *, old: bool = False) -> str:
    losses.note_irace_features(space)
    defaults = space.values(space.full_default)
    declarations, conditions, forbidden = [], [], []
    for parameter in space.parameters:
        name = parameter.name
        if old and parameter.kind == "ordinal":
            losses.note("ordinal parameters become categorical", name)
        with losses.saying(f"parameter '{name}'"):
            declarations.append(_declaration(parameter, defaults[name], old))
        if parameter.condition:
            with losses.saying(f"the condition of '{name}'"):
                tests = (_old_condition if old else _new_condition)(parameter.condition, space)
                conditions += [f"{name} | {test}" for test in tests]
    for number, clause in enumerate(space.spec.forbidden, start=1):
        with losses.saying(f"forbidden clause {number}"):
            forbidden += _classic_clauses(clause, space) if old else _new_clauses(clause, space)
    if old:  # ParamILS finds the sections by these headings
        conditions = ["Conditionals:", *conditions] if conditions else []
        forbidden = ["Forbidden:", *forbidden] if forbidden else []
    return "\n\n".join("\n".join(lines) for lines in (declarations, conditions, forbidden) if lines) + "\n"


def _value(value: Value) -> str:
    text = str(value)
    if not text or text != text.strip() or re.search(r"[,#{}\n\r]", text):
        raise UnsayableError(f"the value '{text}'")
    return text


def _declaration(parameter: Parameter, default: Value, old: bool) -> str:
    require_fixed_bounds(parameter)
    if not re.fullmatch(NAME, parameter.name) or re.search("[#=]", parameter.name):
        raise UnsayableError("this name")
    start = parameter.name if old else f"{parameter.name} {parameter.kind}"
    if not parameter.numeric:
        return f"{start} {{{', '.join(map(_value, parameter.values))}}} [{default}]"
    suffix = "i" * (parameter.kind == "integer") + "l" * parameter.log if old else " log" * parameter.log
    return f"{start} [{parameter.lower}, {parameter.upper}] [{default}]{suffix}"


def _test(test: Expression) -> str:
    values = ", ".join(str(arg.value) for arg in test.args[1:])
    return f"{test.args[0].value} {test.op} {f'{{{values}}}' if test.op == 'in' else values}"


def _condition_terms(simple: Expression) -> list[list[Expression]]:
    if not (terms := alternatives(simple)):
        raise UnsayableError("a condition that is never true")
    return terms if all(terms) else []


def _new_condition(condition: Expression, space: Space) -> list[str]:
    terms = _condition_terms(simplified(condition, space, CONDITION_TESTS))
    tests = [test for term in terms for test in term]
    if len(tests) > 1 or any(test.op != "in" for test in tests):
        for word in (str(arg.value) for test in tests for arg in test.args):
            if re.search(r"""[\s()\[\]=!<>&|"'`]""", word):
                raise UnsayableError(f"'{word}' in an expression")
    return [" || ".join(" && ".join(map(_test, term)) for term in terms)] if terms else []


def _old_condition(condition: Expression, space: Space) -> list[str]:
    terms = _condition_terms(simplified(condition, space, ["in"]))
    if len(terms) > 1:
        raise UnsayableError("alternatives (or) between several parents")
    return [_test(test) for term in terms for test in term]


def _classic_clauses(clause: Expression, space: Space) -> list[str]:
    lines = []
    for term in alternatives(simplified(clause, space, ["==", "in"]), split_sets=True):
        pairs = dict.fromkeys((test.args[0].value, test.args[1].value) for test in term)
        if len({name for name, _ in pairs}) == len(pairs):  # no parameter has two values at once
            lines.append(f"{{{', '.join(f'{name}={value}' for name, value in pairs)}}}")
    return lines


def _new_clauses(clause: Expression, space: Space) -> list[str]:
    tests = clause.args if clause.op == "and" else (clause,)
    if not all(
        test.op == "==" and [arg.op for arg in test.args] == ["parameter", "constant"] for test in tests
    ):
        try:
            return [f"{{{_SmacPrinter().text(_without_negation(clause, space, True))}}}"]
        except UnsayableError:
            pass  # spelling out the combinations may still say it
    return _classic_clauses(clause, space)


def _without_negation(node: Expression, space: Space, outcome: bool) -> Expression:
    if node.op == "not":
        return _without_negation(node.args[0], space, not outcome)
    if node.op in ("and", "or"):
        parts = [_without_negation(arg, space, outcome) for arg in node.args]
        return Expression.of("and" if (node.op == "and") == outcome else "or", *parts)
    if node.op in COMPARISONS and (
        len(node.names()) > 1 or all(space.numeric[space.index[n]] for n in node.names())
    ):
        return node if outcome else Expression.of(OPPOSITE[node.op], *node.args)
    terms = alternatives(simplified(node, space, list(COMPARISONS), outcome), split_sets=True)
    if not terms or not all(terms):
        raise UnsayableError("a test that is always or never true")
    return Expression.of("or", *(Expression.of("and", *term) for term in terms))


class _SmacPrinter(Printer):
    words: Mapping[str, str] = {"and": "&&", "or": "||", "number": ""}

    def name(self, name: str) -> str:
        if not IDENTIFIER.fullmatch(name):
            raise UnsayableError(f"'{name}' in an expression")
        return name

    def string(self, text: str) -> str:
        return self.name(text) if as_number(text) is None else text

    def text(self, node: Expression, least: int = 0) -> str:
        if node.op in _NOT_IN_SMAC:
            raise UnsayableError(f"'{node.op}' in an expression")
        return super().text(node, least)
