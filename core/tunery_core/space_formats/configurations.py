"""irace's tables of initial configurations, and making a configuration the default."""

import re
from collections.abc import Mapping
from pathlib import Path

from tunery_core.errors import InputError, suggest
from tunery_core.space import Space
from tunery_core.space_formats.lines import QUOTED, content_lines, located, read_space_text, unquoted
from tunery_proto.base import Value, Values
from tunery_proto.space import SpaceSpec

_MISSING = ("NA", "<NA>", "")
_BOOKKEEPING = ("", ".ID.", ".PARENT.")


def read_configurations(path: Path, spec: SpaceSpec) -> list[Values]:
    """A header of names, then one configuration per line, with NA where a parameter is inactive."""
    space = Space(spec)
    lines = [(number, line) for number, line in content_lines(read_space_text(path)) if line.strip(",;")]
    if not lines:
        raise InputError("the file is empty", "Write a line of names, then a line of values.", file=path)
    (first, header), *rows = lines
    separator = next((mark for mark in ",;" if mark in header), None)
    names = [unquoted(cell) for cell in _cells(header, separator)]
    with located(path, first):
        _check_header(names, space)
    configurations = []
    for number, line in rows:
        with located(path, number):
            configurations.append(_configuration(names, _cells(line, separator), space))
    return configurations


def with_default(spec: SpaceSpec, values: Mapping[str, Value]) -> SpaceSpec:
    """The same space, with this configuration as its baseline."""
    space = Space(spec)
    active = space.values(space.vector(values))
    parameters = [p.model_copy(update={"default": active.get(p.name, p.default)}) for p in spec.parameters]
    return spec.model_copy(update={"parameters": tuple(parameters), "has_default": True})


def _cells(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return re.findall(rf"{QUOTED} | \S+", line, re.VERBOSE)
    cell = rf"(?:^|{separator}) \s*+ ( {QUOTED} | [^{separator}]*+ )"
    return [text.strip() for text in re.findall(cell, " " + line, re.VERBOSE)]


def _check_header(names: list[str], space: Space) -> None:
    seen = set()
    for name in (name for name in names if name not in _BOOKKEEPING):
        if name not in space.index:
            raise InputError(f"the column '{name}' is not a parameter", suggest(name, space.names))
        if name in seen:
            raise InputError(f"the column '{name}' is there twice", "Remove one.")
        seen.add(name)


def _configuration(names: list[str], cells: list[str], space: Space) -> Values:
    if len(cells) == len(names) + 1 and unquoted(cells[0]).isdigit():
        cells = cells[1:]  # R prints a row's number in front of it
    if len(cells) != len(names):
        raise InputError(
            f"the line has {len(cells)} values for {len(names)} columns",
            "Write NA for an inactive parameter, and quotes around a value with spaces.",
        )
    given = {
        name: unquoted(cell)
        for name, cell in zip(names, cells, strict=True)
        if name not in _BOOKKEEPING and cell not in _MISSING
    }
    values = space.values(space.vector(given))
    for name in () if space.has_default else values:
        if name not in given and space.levels[space.index[name]] > 1:
            raise InputError(f"'{name}' is active here, but has no value", "Give it one.")
    return values
