"""Reading CSV as people save it, and writing CSV that is safe in a spreadsheet."""

import csv
import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, islice
from pathlib import Path
from statistics import median_high
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from tunery_core.cells import decimal_marks, guard, parse_number, unguard
from tunery_core.errors import InputError
from tunery_core.text_files import MIB, read_text

SEPARATORS = "\t;|,"
MAX_COLUMNS = 20_000
_SAMPLE_ROWS = 60
_CHUNK_ROWS = 256


@dataclass(frozen=True)
class Column:
    """Row `i` holds `labels[codes[i]]`. Labels are distinct, stripped, and in order of first appearance."""

    name: str
    labels: list[str]
    codes: NDArray[np.intc]


@dataclass(frozen=True)
class Table:
    """The rows below a file's header. A column is given by its position or its name."""

    path: Path
    columns: tuple[Column, ...]
    header_line: int
    lines: Sequence[int]
    """Each row's line in the file."""
    separator: str

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def find(self, *names: str) -> int | None:
        """The position of the first of these columns that exists, whatever its letter case and spacing."""
        for name in names:
            if (position := self._positions.get(name, self._positions.get(_key(name)))) is not None:
                return position
        return None

    def column(self, which: int | str) -> Column:
        position = which if isinstance(which, int) else self.find(which)
        if position is None:
            remedy = f"The header has: {', '.join(self.names[:30])[:600]}."
            raise InputError(f"there is no column '{which}'", remedy, file=self.path, line=self.header_line)
        return self.columns[position]

    def text(self, which: int | str) -> list[str]:
        column = self.column(which)
        return list(map(column.labels.__getitem__, column.codes.tolist()))

    def numbers(self, which: int | str) -> NDArray[np.float64]:
        """Finite numbers, and NaN where a cell is empty or says X, NA, - or the like."""
        column = self.column(which)
        if self._decimal_marks != {","}:
            with suppress(ValueError):
                plain = np.array([float(label or "nan") for label in column.labels])
                if not np.isinf(plain).any() and "_" not in "".join(column.labels):
                    return plain[column.codes]
        marks = decimal_marks(column.labels[:1000]) or self._decimal_marks
        if not marks and self.separator == ";" and any("," in label for label in column.labels):
            marks = {","}
        values = np.empty(len(column.labels))
        for code, label in enumerate(column.labels):
            try:
                values[code] = parse_number(label, marks)
            except ValueError as error:
                row = int(np.argmax(column.codes == code))
                remedy = "Write a plain number such as 1234.5, or leave the cell empty."
                raise self.error(row, f"{error} (column '{column.name}')", remedy) from None
        return values[column.codes]

    def error(self, row: int, cause: str, remedy: str = "") -> InputError:
        return InputError(cause, remedy, file=self.path, line=self.lines[row])

    @cached_property
    def _positions(self) -> dict[str, int]:
        exact = {name: position for position, name in enumerate(self.names)}
        return {_key(name): position for name, position in reversed(exact.items())} | exact

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return decimal_marks(label for column in self.columns for label in column.labels[:50])


def read_table(path: Path, required: Sequence[str] = (), limit_bytes: int = 512 * MIB) -> Table:
    """Read a table with a header and at least one row. `required` columns must exist, and mark the header."""
    text = read_text(path, limit_bytes)
    if "\0" in text:
        raise InputError("the file is not UTF-8 text", "Save it as CSV in UTF-8.", file=path)
    head = list(islice(_lines(text), 20 * _SAMPLE_ROWS))
    separator = max(SEPARATORS, key=lambda candidate: _regularity(head, candidate))
    header_line, names = _header(path, head, separator, required)
    columns, lines = _body(path, _lines(text), separator, header_line, names)
    table = Table(path, columns, header_line, lines, separator)
    for name in required:
        table.column(name)
    if not lines:
        raise InputError("there are no rows below the header", "Add some.", file=path, line=header_line)
    return table


def write_table(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write CSV in which text is never a formula. None and NaN are empty cells."""
    safe = lru_cache(maxsize=2**16)(guard)
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(guard, header))
    writer.writerows(
        [safe(cell) if isinstance(cell, str) else cell if cell == cell else None for cell in row]
        for row in rows
    )


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def _sample(head: list[str], separator: str) -> list[tuple[int, list[str]]]:
    """The first rows that hold anything, each with the line on which it ends."""
    reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
    rows: list[tuple[int, list[str]]] = []
    with suppress(csv.Error):  # the full pass reports it
        filled = ((reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip())
        rows.extend(islice(filled, _SAMPLE_ROWS))
    return rows


def _regularity(head: list[str], separator: str) -> int:
    widths = Counter(len(row) for _, row in _sample(head, separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _header(path: Path, head: list[str], separator: str, required: Sequence[str]) -> tuple[int, list[str]]:
    """The first row that has the required names, or else is as full as the rows of numbers."""
    rows = _sample(head, separator)
    if not rows:
        raise InputError("the file is empty", "It needs a header and rows.", file=path)
    wanted = {_key(name) for name in required}
    for line, row in rows:
        if wanted and wanted <= {_key(cell) for cell in row}:
            return line, row
    data = [row for _, row in rows if any(cell[-1:].isdigit() for cell in row[1:])] or [rows[-1][1]]
    usual = median_high(sum(map(bool, row)) for row in data)
    for line, row in rows:
        if len(row) == 1 and "\t" in row[0]:  # some feature files have tabs in the header alone
            row = [cell.strip() for cell in head[line - 1].split("\t")]
        if len(row) >= len(data[-1]) - 1 and sum(map(bool, row[1:])) + 1 >= max(usual, min(2, len(data[-1]))):
            return line, row
    return rows[0]


def _body(
    path: Path, text_lines: Iterator[str], separator: str, header_line: int, names: list[str]
) -> tuple[tuple[Column, ...], Sequence[int]]:
    width = max(position for position, name in enumerate(names) if name) + 1
    if width > MAX_COLUMNS:
        raise InputError(f"the table has more than {MAX_COLUMNS:,} columns", file=path, line=header_line)
    repeated = [name for name, times in Counter(names).items() if name and times > 1]
    if repeated:
        raise InputError(f"two columns are named '{repeated[0]}'", "Rename one.", file=path, line=header_line)
    lines = array("i")
    rows = _rows(path, islice(text_lines, header_line, None), separator, header_line, width, lines)
    # Each distinct cell is kept once, so memory follows the number of cells, not their text.
    seen: list[defaultdict[str, int]] = [defaultdict(count().__next__) for _ in range(width)]
    codes = [array("i") for _ in range(width)]
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        for cells, known, numbered in zip(zip(*chunk, strict=True), seen, codes, strict=True):
            numbered.fromlist(list(map(known.__getitem__, cells)))
    columns = map(_column, names[:width], seen, codes, strict=True)
    return tuple(column for column in columns if column.name or any(column.labels)), lines


def _rows(
    path: Path, text_lines: Iterator[str], separator: str, offset: int, width: int, lines: array[int]
) -> Iterator[list[str]]:
    reader = csv.reader(text_lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if len(row) != width or not row[0].strip() or row[0][0] == "#":
                if not "".join(row[1:]).strip() and (not row or row[0].strip()[:1] in ("", "#")):
                    continue
                if len(row) < width or "".join(row[width:]).strip():
                    raise InputError(
                        f"the row has {len(row)} cells, but the header on line {offset} has {width}",
                        "Give each column one cell, and put quotes around a cell that holds the separator.",
                        file=path,
                        line=offset + reader.line_num,
                    )
                del row[width:]
            lines.append(offset + reader.line_num)
            yield row
    except csv.Error as error:
        line = (lines[-1] if lines else offset) + 1
        raise InputError(str(error), "Look for a quote that is never closed.", file=path, line=line) from None


def _column(name: str, cells: Iterable[str], codes: array[int]) -> Column:
    cleaned = [unguard(cell) if cell[:1] == "'" else cell for cell in map(str.strip, cells)]
    numbered = np.frombuffer(codes, dtype=np.intc)
    if len(set(cleaned)) == len(cleaned):
        return Column(unguard(name), cleaned, numbered)
    labels: defaultdict[str, int] = defaultdict(count().__next__)
    merged = np.array([labels[cell] for cell in cleaned], dtype=np.intc)
    return Column(unguard(name), list(labels), merged[numbered])
