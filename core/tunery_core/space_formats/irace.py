"""irace's parameter files, and the separate files of forbidden clauses that it once had."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path

from tunery_core.errors import InputError
from tunery_core.space.domains import as_number
from tunery_core.space_formats.draft import Draft, kind_named, number_for
from tunery_core.space_formats.expressions import parse_expressions, parse_test
from tunery_core.space_formats.lines import QUOTED, content_lines, excerpt, read_space_text, unquoted
from tunery_proto.space import Expression, Parameter, SpaceSpec

DEFAULT_DIGITS = 4
MAX_DIGITS = 15
START = re.compile(rf"(?P<name>[^\s\"'(),=|{{\[]++) \s*+ (?P<switch>{QUOTED}) \s*+", re.VERBOSE)
_LINE = re.compile(
    START.pattern
    + r"""(?P<type>[A-Za-z]++) \s*+ (?P<log>,\s*+(?i:log))? \s*+
    \( (?P<domain>(?:"[^"]*+"|[^|"])*+) (?:\|(?P<condition>.*))?""",
    re.VERBOSE,
)
_SECTION = re.compile(r"\[\s*+(\w++)\s*+\]")
_DIGITS = re.compile(r"digits\s*+(?:=|<-)\s*+(\d{1,9})L?", re.IGNORECASE)
_VALUE = re.compile(rf"\s*+ (?: ({QUOTED}) \s*+ (?:,|$) | ([^,]*+) ,? )", re.VERBOSE)
_FORM = 'Write: name "--switch " type (values) | condition, as in: ants "--ants " i (5, 100) | mode == "a"'

Lines = list[tuple[int, str]]


def parse_irace(
    text: str, file: Path | None = None, forbidden_file: Path | None = None, digits: int | None = None
) -> SpaceSpec:
    draft = Draft(file)
    sections = _sections(text, draft)
    for number, line in sections["global"]:
        with draft.at(number):
            digits = _digits(line)
    declared = []
    for number, line in sections["parameters"]:
        with draft.at(number):
            declared.append((number, _declare(draft, line)))
    for number, parts in declared:
        with draft.at(number):
            _add_rules(draft, parts)
    _forbid(draft, sections["forbidden"])
    if forbidden_file:
        draft.file = forbidden_file
        _forbid(
            draft,
            (each for each in content_lines(read_space_text(forbidden_file)) if each[1] != "[forbidden]"),
        )
        draft.file = file
    spec = draft.finish()
    digits = digits_for(spec.parameters, DEFAULT_DIGITS if digits is None else digits)
    rounded = [p.model_copy(update={"digits": digits}) if p.kind == "real" else p for p in spec.parameters]
    return spec.model_copy(update={"parameters": tuple(rounded)})


def digits_for(parameters: Iterable[Parameter], least: int) -> int:
    """Enough decimal places to write every fixed bound, where irace itself would refuse the file."""
    bounds = [
        bound
        for parameter in parameters
        for bound, computed in ((parameter.lower, parameter.at_least), (parameter.upper, parameter.at_most))
        if parameter.kind == "real" and not computed
    ]
    places = [-int(Decimal(repr(bound)).normalize().as_tuple().exponent) for bound in bounds]
    return min(max([least, *places]), MAX_DIGITS)


def _sections(text: str, draft: Draft) -> dict[str, Lines]:
    sections: dict[str, Lines] = {"parameters": [], "forbidden": [], "global": []}
    current = sections["parameters"]
    for number, line in content_lines(text):
        if not (heading := _SECTION.fullmatch(line)):
            current.append((number, line))
        elif (name := heading[1].lower()) in sections:
            current = sections[name]
        else:
            with draft.at(number):
                raise InputError(f"unknown section {excerpt(line)}", "Write [forbidden] or [global].")
    return sections


def _digits(line: str) -> int:
    if not (match := _DIGITS.fullmatch(line)) or not 1 <= int(match[1]) <= MAX_DIGITS:
        raise InputError(f"unknown global setting: {excerpt(line)}", f"Write digits = 1 to {MAX_DIGITS}.")
    return int(match[1])


def _declare(draft: Draft, line: str) -> re.Match[str]:
    parts = _LINE.fullmatch(line)
    if not parts or not parts["domain"].rstrip().endswith(")"):
        raise InputError(f"this is not a line of an irace parameter file: {excerpt(line)}", _FORM)
    kind = kind_named(parts["type"])
    common = {"switch": unquoted(parts["switch"]), "log": bool(parts["log"])}
    if kind in ("categorical", "ordinal"):
        draft.declare(parts["name"], kind, values=_values(_domain(parts)), **common)
    elif ends := _plain_range(parts):
        lower, upper = (number_for(kind, end, "bound") for end in ends)
        draft.declare(parts["name"], kind, lower=lower, upper=upper, **common)
    else:
        draft.declare(parts["name"], kind, **common)
    return parts


def _domain(parts: re.Match[str]) -> str:
    return parts["domain"].rstrip()[:-1]


def _values(domain: str) -> list[str]:
    values = []
    for quoted, bare in _VALUE.findall(domain):
        if bare.startswith('"'):
            raise InputError(f"a comma or a quote is missing in: {excerpt(bare)}", _FORM)
        if quoted or bare:
            values.append(unquoted(quoted) if quoted else bare.strip())
    return values


def _plain_range(parts: re.Match[str]) -> list[str] | None:
    ends = [end.strip() for end in _domain(parts).split(",")]
    return ends if len(ends) == 2 and None not in map(as_number, ends) else None


def _add_rules(draft: Draft, parts: re.Match[str]) -> None:
    parameter = draft.domain(parts["name"]).parameter
    if parts["condition"] is not None:
        condition = parse_test(parts["condition"].strip(), draft, "r")
        if condition != Expression.constant(True):
            draft.require(parameter.name, condition)
    if not parameter.numeric or _plain_range(parts):
        return
    if len(ends := parse_expressions(_domain(parts), draft, "r")) != 2:
        raise InputError(f"the range ({excerpt(_domain(parts))}) is not two bounds", "Write (lower, upper).")
    for side, end in zip(("lower", "upper"), ends, strict=True):
        if end.op == "constant" and isinstance(end.value, str):
            end = parse_test(end.value, draft, "r")
        if (
            parameter.kind == "integer"
            and side == "lower"
            and end.names()
            and not is_whole(end, lambda name: draft.domain(name).parameter)
        ):
            end = Expression.of("trunc", end)  # as irace does; Tunery's own bounds round inwards
        draft.bound(parameter.name, side, end)


def is_whole(node: Expression, named: Callable[[str], Parameter]) -> bool:
    if node.op == "parameter":
        return named(str(node.value)).kind == "integer"
    if node.op in ("+", "-", "*", "%", "min", "max", "abs"):
        return all(is_whole(arg, named) for arg in node.args)
    return node.op in ("trunc", "ceil", "floor") or isinstance(node.value, int)


def _forbid(draft: Draft, lines: Iterable[tuple[int, str]]) -> None:
    """As in R, an expression goes on in the next line while a bracket or an operator is open."""
    first, parts, depth = 0, list[str](), 0
    for number, line in lines:
        first = first if parts else number
        parts.append(line)
        code = re.sub(QUOTED, "x", line, flags=re.VERBOSE)
        depth += code.count("(") - code.count(")")
        if depth <= 0 and not code.endswith(("&", "|")):
            with draft.at(first):
                draft.forbid(parse_test(" ".join(parts), draft, "r"))
            parts, depth = [], 0
    if parts:
        with draft.at(first):
            raise InputError(f"the end is missing from the expression: {excerpt(parts[0])}", "Complete it.")
