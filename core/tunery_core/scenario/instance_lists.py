"""Files that list instances, one on each line."""

import csv
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tunery_core.errors import InputError
from tunery_core.text_files import MIB, read_text

_BEFORE_COMMENT = re.compile(r"""(?:"[^"]*"|'[^']*'|(?<=\S)#|[^#])*+""")
_SEED = re.compile(r"-?\d{1,19}")
_NOT_A_NAME = re.compile(r"[-+.\deE]+|(?:UN)?SAT(?:ISFIABLE)?|UNKNOWN", re.IGNORECASE)
_HEADERS = {"instance", "instances", "instance_id", "instance_name"}


class Line(NamedTuple):
    number: int
    name: str
    arguments: str = ""
    seed: int | None = None


def read_instance_list(path: Path, exists: Callable[[str], bool], *, irace: bool = False) -> list[Line]:
    """SMAC's lines are `[seed] name [specifics]`, spaced or as CSV; irace's are `name [arguments]`."""
    rows = [(number, _cells(text, exists, irace, path, number)) for number, text in read_lines(path)]
    rows = [(number, cells) for number, cells in rows if cells]
    if rows and rows[0][1][0].lower() in _HEADERS and not exists(rows[0][1][0]):
        del rows[0]
    if not rows:
        raise InputError("the list names no instance", "Write one on each line.", file=path)
    if not irace and all(_starts_with_seed(cells, exists) for _, cells in rows):
        return [Line(number, name, " ".join(rest), int(seed)) for number, (seed, name, *rest) in rows]
    join = shlex.join if irace else " ".join
    return [Line(number, name, join(rest)) for number, (name, *rest) in rows]


def read_lines(path: Path) -> list[tuple[int, str]]:
    text = read_text(path, 256 * MIB)
    if "\0" in text:
        raise InputError("the file is not UTF-8 text", "Save it as UTF-8.", file=path)
    return [(number, line) for number, line in content_lines(text) if line.strip(",;\t ")]


def content_lines(text: str) -> list[tuple[int, str]]:
    """The numbered lines that hold more than a comment. A # inside a word or quotes starts none."""
    lines = (_BEFORE_COMMENT.findall(line)[0] if "#" in line else line for line in text.split("\n"))
    return [(number, line.strip()) for number, line in enumerate(lines, start=1) if line.strip()]


def _cells(text: str, exists: Callable[[str], bool], irace: bool, path: Path, number: int) -> list[str]:
    if not re.search(r"[\s,;\"']", text) or exists(text):
        return [text]
    try:
        separator = re.match(r'(?:"[^"]*"|[^\s",;]+)\s*([,;])', text)
        if separator and not irace and not exists(text.split()[0]):
            cells = next(csv.reader([text], delimiter=separator[1], skipinitialspace=True))
            return [cell.strip() for cell in cells if cell.strip()]
        return shlex.split(text) if re.search(r"(?:^|\s)[\"']", text) else text.split()
    except (ValueError, csv.Error) as error:
        raise InputError(str(error).lower(), "Check the quotes.", file=path, line=number) from None


def _starts_with_seed(cells: list[str], exists: Callable[[str], bool]) -> bool:
    if len(cells) < 2 or not _SEED.fullmatch(cells[0]) or exists(cells[0]):
        return False
    return not _NOT_A_NAME.fullmatch(cells[1]) or exists(cells[1])
