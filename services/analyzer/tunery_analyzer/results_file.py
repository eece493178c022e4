"""Anyone's results as CSV: wide (a column per configurator) or long (a row per result)."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tunery_analyzer.protocol import selection_probabilities, weighted_median
from tunery_analyzer.results import Results
from tunery_core.arrays import Flags, Floats, Integers
from tunery_core.cells import MISSING_MARKS, is_number
from tunery_core.errors import InputError, suggest
from tunery_core.tables import Column, Table, read_table

SCENARIO = ("scenario", "scenario name", "benchmark", "dataset", "problem", "task", "instance")
CONFIGURATOR = ("configurator", "algorithm", "method", "tuner", "optimizer", "optimiser", "solver")
VALUE = ("test", "value", "cost", "par10", "result", "performance", "runtime", "time", "score")
REPETITION = ("repetition", "seed", "run", "rep", "trial", "fold")
SUMMARY_ROWS = {"total", "totals", "grand total", "sum", "mean", "average", "median", "mean rank"}
MAX_CONTENDERS = 200
MAX_CELLS = 2_000_000


@dataclass(frozen=True)
class _Rows:
    """One result per row; scenarios and contenders are numbers into their names."""

    scenario_names: list[str]
    contender_names: list[str]
    scenario: Integers
    contender: Integers
    value: Floats


def read_results(
    path: Path,
    *,
    default: str | None = None,
    value: str | None = None,
    maximize: bool = False,
    sample: int = 1,
) -> Results:
    """Repetitions give their median; with `sample`, that of the standard protocol on a `train` column."""
    table = read_table(path)
    notes: list[str] = []
    is_long = table.find(*SCENARIO) is not None and table.find(*CONFIGURATOR) is not None
    if not is_long and (value or sample > 1):
        remedy = "Give the file the columns scenario, configurator, train and test."
        raise InputError("--value and --sample need a row for each result", remedy, file=path)
    rows = _long(table, value, notes) if is_long else _wide(table, notes)
    _check_size(path, rows)
    sign = -1.0 if maximize else 1.0
    values, repetitions = _medians(rows, sign * table.numbers("train") if sample > 1 else None, sample)
    kept = _real_scenarios(rows.scenario_names, values, notes)
    if not kept:
        raise InputError("the file holds no results", "Fill in the numbers.", file=path)
    place = {old: new for new, old in enumerate(kept)}
    return Results(
        scenarios=[rows.scenario_names[old] for old in kept],
        contenders=rows.contender_names,
        values=values[kept],
        signs=np.full(len(kept), sign),
        default=_default(path, rows.contender_names, default),
        repetitions={
            (place[row], column): runs for (row, column), runs in repetitions.items() if row in place
        },
        notes=notes,
    )


def _long(table: Table, value: str | None, notes: list[str]) -> _Rows:
    axes = [table.find(*SCENARIO) or 0, table.find(*CONFIGURATOR) or 0]
    chosen = value or table.find(*VALUE)
    if chosen is None:
        known = {*axes, table.find(*REPETITION), table.find("train")}
        others = [at for at, column in enumerate(table.columns) if at not in known and _has_numbers(column)]
        if len(others) != 1:
            remedy = f"Name it with --value. The header has: {', '.join(table.names[:30])}."
            raise InputError("it is unclear which column holds the results", remedy, file=table.path)
        chosen = others[0]
    numbers = table.numbers(chosen)
    if len(table.columns) > 3:
        notes.append(f"The results are those of the column '{table.column(chosen).name}'.")
    (scenarios, scenario), (contenders, contender) = (_names(table, at) for at in axes)
    summary = [at for at, name in enumerate(scenarios) if name.casefold() in SUMMARY_ROWS]
    if "" in contenders and np.isin(scenario[contender == contenders.index("")], summary).all():
        numbers[np.isin(scenario, summary)] = np.nan
    return _without_nameless(table, _Rows(scenarios, contenders, scenario, contender, numbers))


def _wide(table: Table, notes: list[str]) -> _Rows:
    repetition = table.find(*REPETITION)
    label = _label_column(table)
    columns = []
    for at, column in enumerate(table.columns):
        if at in (label, repetition) or (at == 0 and not column.name):  # the row numbers of pandas and R
            continue
        if _has_numbers(column) or all(cell.lower() in MISSING_MARKS for cell in column.labels):
            columns.append(at)
        else:
            notes.append(f"The column '{column.name}' holds no numbers and is left out.")
    headings = [table.columns[at].name for at in columns]
    if "" in headings:
        raise InputError(
            "a column of results has no name", "Name it.", file=table.path, line=table.header_line
        )
    values = np.array([table.numbers(at) for at in columns]).reshape(len(columns), len(table))
    filled = ~np.isnan(values).all(axis=0)
    names, codes = _names(table, label)
    if repetition is None:
        _refuse_repeats(table, names, codes, filled)
    across = np.repeat(np.arange(len(columns)), len(table))
    rows = _without_nameless(
        table, _Rows(names, headings, np.tile(codes, len(columns)), across, values.ravel())
    )
    if label == table.find(*CONFIGURATOR):
        notes.append("Each row is a configurator, and each column a scenario.")
        return _Rows(rows.contender_names, rows.scenario_names, rows.contender, rows.scenario, rows.value)
    return rows


def _label_column(table: Table) -> int:
    if (named := table.find(*SCENARIO, *CONFIGURATOR)) is not None:
        return named
    for at, column in enumerate(table.columns):
        cells = [cell for cell in column.labels[:1000] if cell.lower() not in MISSING_MARKS]
        if 2 * sum(map(is_number, cells)) < len(cells):
            return at
    if table.find("", "id", "name") == 0:
        return 0
    remedy = "Add a column 'scenario', or give that name to the one that has them."
    raise InputError("no column names the scenarios", remedy, file=table.path, line=table.header_line)


def _has_numbers(column: Column) -> bool:
    """Also with a unit or a typo, which is then an error and not a reason to drop the column."""
    return any(cell.lstrip("+-−.,<>~($")[:1].isdigit() for cell in column.labels)


def _names(table: Table, position: int) -> tuple[list[str], Integers]:
    """A column's names, in which letter case makes no difference, and each row's number among them."""
    column = table.column(position)
    numbers: dict[str, int] = {}
    keys = (
        " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")
        for label in column.labels
    )
    merged = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)
    return [column.labels[first] for first in np.unique(merged, return_index=True)[1]], merged[column.codes]


def _without_nameless(table: Table, rows: _Rows) -> _Rows:
    for names, codes in ((rows.scenario_names, rows.scenario), (rows.contender_names, rows.contender)):
        if "" in names and (nameless := (codes == names.index("")) & ~np.isnan(rows.value)).any():
            row = int(nameless.argmax()) % len(table)
            raise table.error(row, "this result has no scenario or configurator", "Name both in every row.")
    if "" not in rows.contender_names:
        return rows
    blank = rows.contender_names.index("")
    contender = rows.contender - (rows.contender >= max(blank, 1))  # its rows hold no results
    return _Rows(
        rows.scenario_names, list(filter(None, rows.contender_names)), rows.scenario, contender, rows.value
    )


def _refuse_repeats(table: Table, names: list[str], codes: Integers, filled: Flags) -> None:
    seen: set[int] = set()
    for row in np.flatnonzero(filled).tolist():
        if codes[row] in seen and names[codes[row]]:
            remedy = "Give each its own name or, if these are repetitions, add a column 'repetition'."
            raise table.error(row, f"'{names[codes[row]]}' has a second row", remedy)
        seen.add(codes[row])


def _check_size(path: Path, rows: _Rows) -> None:
    contenders = len(rows.contender_names)
    if contenders < 2:
        remedy = (
            "Use a column 'scenario' and one per configurator, or the columns scenario, configurator, value."
        )
        raise InputError("there are fewer than two configurators to compare", remedy, file=path)
    if contenders > MAX_CONTENDERS or contenders * len(rows.scenario_names) > MAX_CELLS:
        cause = f"the limit is {MAX_CONTENDERS} configurators, and {MAX_CELLS:,} configurators × scenarios"
        raise InputError(cause, "Check that the columns are the right ones.", file=path)


def _medians(rows: _Rows, train: Floats | None, sample: int) -> tuple[Floats, dict[tuple[int, int], Floats]]:
    values = np.full((len(rows.scenario_names), len(rows.contender_names)), np.nan)
    known = np.flatnonzero(~np.isnan(rows.value))
    cell = (rows.scenario * values.shape[1] + rows.contender)[known]
    order = known[np.lexsort((rows.value[known], cell))]
    cells, starts, sizes = np.unique(np.sort(cell), return_index=True, return_counts=True)
    ordered = rows.value[order]
    values.flat[cells] = (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
    repetitions = {}
    for at in np.flatnonzero(sizes > 1):
        span = slice(starts[at], starts[at] + sizes[at])
        place = divmod(int(cells[at]), values.shape[1])
        repetitions[place] = ordered[span]
        if train is not None:
            values[place] = weighted_median(
                ordered[span], selection_probabilities(train[order[span]], sample)
            )
    return values, repetitions


def _real_scenarios(names: list[str], values: Floats, notes: list[str]) -> list[int]:
    kept, dropped = [], []
    for row, empty in enumerate(np.isnan(np.fmin.reduce(values, axis=1))):
        if empty or names[row].casefold().rstrip(":") in SUMMARY_ROWS:
            dropped.append(names[row])
        else:
            kept.append(row)
    if named := [name for name in dropped if name]:
        notes.append(f"Left out, as summaries or for lack of results: {', '.join(named[:20])}.")
    return kept


def _default(path: Path, names: list[str], wanted: str | None) -> int | None:
    folded = [name.casefold() for name in names]
    for candidate in [wanted] if wanted else ["default", "defaults", "baseline"]:
        if candidate.casefold() in folded:
            return folded.index(candidate.casefold())
    if wanted:
        raise InputError(f"there are no results for '{wanted}'", suggest(wanted, names), file=path)
    return None
