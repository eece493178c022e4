"""Writing irace's parameter files."""

import re
from collections.abc import Mapping

from tunery_core.space import Space
from tunery_core.space.domains import Choices, as_number
from tunery_core.space.logic import COMPARISONS, TESTS
from tunery_core.space_formats.irace import DEFAULT_DIGITS, MAX_DIGITS, digits_for, is_whole
from tunery_core.space_formats.losses import Losses
from tunery_core.space_formats.printing import Printer
from tunery_core.space_formats.simple_logic import UnsayableError, simplified
from tunery_proto.space import Expression, Parameter

_RESERVED = {"if", "else", "repeat", "while", "function", "for", "next", "break", "in"}
_RESERVED |= {"TRUE", "FALSE", "NULL", "NA", "Inf", "NaN"}


def write_irace(space: Space, losses: Losses) -> str:
    printer = _RPrinter(space)
    lines, forbidden = [], []
    for parameter in space.parameters:
        name = parameter.name
        if printer.name(name) != name:
            losses.note("names are changed to ones that R allows; their switches keep them", name)
        if parameter.kind == "integer" and max(-parameter.lower, parameter.upper) >= 2**31 - 1:
            losses.note("irace itself fails on integers that reach 2147483647; narrow these ranges", name)
        if space.has_default:
            losses.note("defaults are left out; irace takes them from a configurations file", name)
        with losses.saying(f"parameter '{name}'"):
            lines.append(_line(parameter, printer))
    for number, clause in enumerate(space.spec.forbidden, start=1):
        with losses.saying(f"forbidden clause {number}"):
            forbidden.append(printer.text(printer.test(clause)))
    if forbidden:
        lines += ["", "[forbidden]", *forbidden]
    if reals := [parameter for parameter in space.parameters if parameter.kind == "real"]:
        lines += ["", "[global]", f"digits = {max(map(_digits, reals))}"]
    return "\n".join(lines) + "\n"


def _digits(parameter: Parameter) -> int:
    if parameter.digits is not None:
        return digits_for([parameter], max(parameter.digits, 1))
    return min(max(digits_for([parameter], 0) + 2 * parameter.log, DEFAULT_DIGITS), MAX_DIGITS)


def _line(parameter: Parameter, printer: _RPrinter) -> str:
    switch = printer.string(f"--{parameter.name} " if parameter.switch is None else parameter.switch)
    if parameter.log and parameter.bounds():
        raise UnsayableError("a log scale with a bound that depends on another parameter")
    if not parameter.numeric:
        if any("|" in str(value) for value in parameter.values):
            raise UnsayableError("a value that holds '|'")
        kind, domain = parameter.kind[0], [printer.string(str(value)) for value in parameter.values]
    elif parameter.lower == parameter.upper and not parameter.bounds():
        kind, domain = "o", [str(parameter.lower)]
    else:
        kind, domain = parameter.kind[0] + ",log" * parameter.log, printer.bounds(parameter)
    condition = f" | {printer.text(printer.test(parameter.condition))}" if parameter.condition else ""
    return f"{printer.name(parameter.name)} {switch} {kind} ({', '.join(domain)}){condition}"


class _RPrinter(Printer):
    """To R, categorical and ordinal values are text, whatever they look like."""

    words: Mapping[str, str] = {
        "and": "&", "or": "|", "not": "!", "in": "%in%", "%": "%%",
        "inactive": "is.na", "number": "as.numeric", "ceil": "ceiling",
    }  # fmt: skip
    set_form = "c({})"

    def __init__(self, space: Space) -> None:
        self._space = space
        self._names: dict[str, str] = {}
        taken = set(space.names)
        for name in space.names:
            legal = re.sub(r"[^\w.]", "_", name, flags=re.ASCII)
            legal = legal if re.match(r"[A-Za-z]", legal) and legal not in _RESERVED else f"p{legal}"
            while legal != name and legal in taken:
                legal += "_"
            taken.add(legal)
            self._names[name] = legal

    def name(self, name: str) -> str:
        return self._names[name]

    def string(self, text: str) -> str:
        if re.search(r'["#\n\r]', text):
            raise UnsayableError(f"the text '{text}'")
        return f'"{text}"'

    def bounds(self, parameter: Parameter) -> list[str]:
        lower, upper = parameter.at_least, parameter.at_most
        if lower and parameter.kind == "integer" and not is_whole(lower, self._parameter):
            lower = Expression.of("ceil", lower)
        return [
            self.string(self.text(self._number(bound))) if bound else str(fixed)
            for bound, fixed in ((lower, parameter.lower), (upper, parameter.upper))
        ]

    def _parameter(self, name: str) -> Parameter:
        return self._space.parameters[self._space.index[name]]

    def _choices(self, node: Expression) -> Choices | None:
        parameter = self._parameter(str(node.value)) if node.op == "parameter" else None
        return Choices(parameter) if parameter and not parameter.numeric else None

    def test(self, node: Expression, outcome: bool = True) -> Expression:
        """The test in terms that mean the same in R. `outcome` is the result that matters here."""
        op, args = node.op, node.args
        if op in ("and", "or", "not"):
            return Expression.of(op, *(self.test(arg, outcome != (op == "not")) for arg in args))
        if op == "inactive":
            return node
        choices = [each for arg in args or (node,) if (each := self._choices(arg))]
        plain = all(arg.op == "constant" or self._choices(arg) for arg in args)
        if choices and plain and op in ("==", "!=", "in"):
            return Expression.of(
                op, *(a if a.op != "constant" else Expression.constant(str(a.value)) for a in args)
            )
        if not choices or (args and all(map(_ordered_as_numbers, choices))):
            return (
                Expression.of(op, *map(self._number, args))
                if op in (*COMPARISONS, "in")
                else self._number(node)
            )
        passing = simplified(node, self._space, ["in"], outcome)
        passing = passing if passing.args else Expression.of("in", Expression.parameter(node.names()[0]))
        passing = self.test(passing)
        return passing if outcome else Expression.of("not", passing)

    def _number(self, node: Expression) -> Expression:
        if self._choices(node):
            return Expression.of("number", node)
        if node.op == "cbrt":
            raise UnsayableError("a cube root")
        if node.op == "constant" and (number := as_number(node.value)) is not None:
            return Expression.constant(number)
        if node.op in TESTS:
            return self.test(node)
        return (
            Expression.of(node.op, *map(self._number, node.args))
            if node.args and node.op != "number"
            else node
        )


def _ordered_as_numbers(choices: Choices) -> bool:
    numbers = [number for number in choices.numbers if number is not None]
    in_order = choices.parameter.kind == "categorical" or numbers == sorted(numbers)
    return in_order and len(numbers) == len(choices.numbers)
