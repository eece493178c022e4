"""PCS files: the old syntax, the new one, and ParamILS's subset of the old."""

import re
from pathlib import Path

from tunery_core.errors import InputError
from tunery_core.space_formats.draft import Draft, kind_named, number_for
from tunery_core.space_formats.expressions import parse_test
from tunery_core.space_formats.lines import content_lines, excerpt, unquoted
from tunery_proto.space import Expression, Kind, SpaceSpec

NAME = r"[^\s,\"'(){}\[\]|]++"
DECLARATION = re.compile(
    rf"""(?P<name>{NAME}) \s*+ (?P<type>[A-Za-z]*+) \s*+
    (?: \{{ (?P<values>[^{{}}]*+) \}} | \[ (?P<range>[^\[\]]*+) \] ) (?P<flags>[A-Za-z\s]*+)
    (?: \[ (?P<default>.*) \] )? (?P<last_flags>[A-Za-z\s]*+)""",
    re.VERBOSE,
)
HEADING = re.compile(r"(?:conditionals?|conditions|forbiddens?)\s*:?", re.IGNORECASE)
_CONDITION = re.compile(rf"({NAME})\s*+\|(?!\|)(.*)")
_OLD_TEST = re.compile(rf"\s*+({NAME})\s++in\s*+\{{([^{{}}]*+)\}}")
_ASSIGNMENT = re.compile(r"\s*+([^\s=!<>]++)\s*+=(?!=)(.*)")
_FORMS = (
    "A line declares a parameter (x real [0, 1] [0.5], or y categorical {a, b} [a]), "
    "gives a condition (x | y in {a}) or forbids a combination ({y=b, z=1})."
)


def parse_pcs(text: str, file: Path | None = None) -> SpaceSpec:
    draft, rules = Draft(file), []
    for number, line in content_lines(text):
        with draft.at(number):
            if declaration := DECLARATION.fullmatch(line):
                declare(draft, declaration)
            elif _CONDITION.match(line) or (line[0], line[-1]) == ("{", "}"):
                rules.append((number, line))
            elif not HEADING.fullmatch(line):
                raise InputError(f"this is not a line of a PCS file: {excerpt(line)}", _FORMS)
    for number, line in rules:
        with draft.at(number):
            if condition := _CONDITION.match(line):
                draft.require(condition[1], _condition(condition[2], draft))
            else:
                draft.forbid(_clause(line[1:-1], draft))
    return draft.finish()


def declare(draft: Draft, line: re.Match[str], name: str | None = None) -> None:
    name = name or line["name"]
    suffix = (line["flags"] + line["last_flags"]).strip()
    flags = "".join(suffix.lower().split()).replace("log", "l")
    if flags not in ("", "i", "l", "il", "li"):
        raise InputError(f"unknown suffix '{excerpt(suffix)}'", "Write i, l, il or log.")
    listed = line["values"] is not None
    kind: Kind = "categorical" if listed else "integer" if "i" in flags else "real"
    if line["type"]:
        kind = kind_named(line["type"])
    if listed != (kind in ("categorical", "ordinal")) or (kind == "real" and "i" in flags):
        raise InputError(f"the type {kind} does not fit the rest of the line", _FORMS)
    default = line["default"] and line["default"].strip()
    if listed:
        draft.declare(name, kind, values=_items(line["values"]), default=default)
        return
    if len(ends := line["range"].split(",")) != 2:
        raise InputError(
            f"the range [{excerpt(line['range'])}] is not two numbers",
            "Write [lower, upper] with decimal points, or list values in braces: {a, b, c}.",
        )
    lower, upper = (number_for(kind, end.strip(), "bound") for end in ends)
    start = None if default is None else number_for(kind, default, "default")
    draft.declare(name, kind, lower=lower, upper=upper, log="l" in flags, default=start)


def _items(text: str) -> list[str]:
    return [item for part in text.split(",") if (item := part.strip())]


def _member(draft: Draft, name: str, text: str) -> Expression:
    return draft.member(name, text if text in draft.words else unquoted(text))


def _condition(text: str, draft: Draft) -> Expression:
    if old := _OLD_TEST.fullmatch(text):
        members = [_member(draft, old[1], value) for value in _items(old[2])]
        return Expression.of("in", Expression.parameter(old[1]), *members)
    if re.search(r"\sin\s*\[", text):
        raise InputError("'in' takes a set in braces", "Write x in {a, b}, or x > 1 && x < 5 for a range.")
    return parse_test(text, draft, "pcs")


def _clause(text: str, draft: Draft) -> Expression:
    matches = [_ASSIGNMENT.fullmatch(item) for item in _items(text)]
    if not matches or not all(matches) or "&&" in text or "||" in text:
        return parse_test(text, draft, "pcs")
    tests = [
        Expression.of("==", Expression.parameter(match[1]), _member(draft, match[1], match[2].strip()))
        for match in filter(None, matches)
    ]
    return Expression.of("and", *tests)
