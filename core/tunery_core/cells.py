"""One cell of a table: numbers as people write them, and text that a spreadsheet must not run."""

import math
import re
from collections.abc import Iterable

MISSING_MARKS = frozenset(
    {"", "x", "-", "--", "–", "—", "?", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none"}
)

_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_FORMULA = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r])")
_SPACED_GROUP = re.compile(r"(?<=\d)[ \u00a0\u202f\u2009'’](?=\d{3}(?!\d))")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_NUMBER_WITH = {
    decimal: re.compile(
        rf"[+-]?(?=[.,]?\d)(\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{decimal}]\d*)?(e[+-]?\d+)?",
        re.IGNORECASE,
    )
    for decimal, group in (".,", ",.")
}


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text, 1) else text


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove; `1,234` proves none."""
    readings = (_readings(_compact(cell)) for cell in cells)
    return {marks[0] for marks in readings if len(marks) == 1}


def is_number(cell: str) -> bool:
    return bool(_readings(_compact(cell)))


def parse_number(cell: str, marks: set[str]) -> float:
    """The cell's value, NaN if it is marked as missing. `marks` are the decimal marks in use around it."""
    if cell.lower() in MISSING_MARKS:
        return math.nan
    text = _compact(cell)
    readings = _readings(text)
    if not readings:
        raise ValueError(f"'{cell[:60]}' is not a number")
    decimal = readings[0]
    if ambiguous := _AMBIGUOUS.fullmatch(text):
        if len(marks) == 1:
            (decimal,) = marks
        elif ambiguous[1] == ",":
            raise ValueError(f"'{cell}' may have a decimal comma or a thousands separator")
    value = float(text.replace("," if decimal == "." else ".", "").replace(",", "."))
    if math.isinf(value):
        raise ValueError(f"'{cell[:60]}' is too large")
    return value


def _compact(cell: str) -> str:
    return _SPACED_GROUP.sub("", cell).replace("−", "-")


def _readings(text: str) -> list[str]:
    return [decimal for decimal, pattern in _NUMBER_WITH.items() if pattern.fullmatch(text)]
