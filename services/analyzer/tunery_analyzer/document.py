"""What a report says, apart from the format that it is written in."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, with an exponent only for extremes."""
    if value == 0 or not 1e-4 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def plain_number(value: float, digits: int) -> str:
    """The same without trailing zeros, which would claim a precision that a user's figure may not have."""
    return re.sub(r"\.0*$|(\.\d*?)0+$", r"\1", number(value, digits))


@dataclass(frozen=True, slots=True)
class Cell:
    value: str | float | None
    """What CSV gets."""
    text: str
    """What readers see."""
    best: bool = False
    tied: bool = False
    bar: float | None = None
    """A share, drawn beside the text."""

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)


MISSING = Cell(None, "–")


def text_cell(text: str) -> Cell:
    return Cell(text, text)


def number_cell(value: float | None, form: str = "", **marks: Any) -> Cell:
    if value is None or not math.isfinite(value):
        return MISSING
    plain = value if isinstance(value, int) else float(value)
    return Cell(plain, format(plain, form) if form else number(plain, 4), **marks)


@dataclass(frozen=True)
class Table:
    name: str
    """Of its files; never a user's text."""
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    folded: bool = False
    """The page shows it on request."""

    def records(self) -> list[dict[str, str | float | None]]:
        return [dict(zip(self.header, (cell.value for cell in row), strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    draw: Callable[[Axes], None]
    height: float = 3.1
    """In inches. All figures are equally narrow, so that a phone shows them whole."""
    top: float = 0.15
    """Inches above the axes, for a legend."""
    left: float = 0.78
    title: str = ""


@dataclass(frozen=True)
class Code:
    text: str


Block = str | Table | Figure | Code


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    title: str
    verdict: str
    sections: Sequence[Section]
    notes: Sequence[str] = ()
    findings: dict[str, Any] = field(default_factory=dict)
    """What `--json` prints."""
