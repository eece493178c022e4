"""What differs between the default and the best, and what each change gave."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from tunery_analyzer.document import Block, Cell, Table, number, number_cell, text_cell
from tunery_analyzer.jobs.runs import JobRuns
from tunery_core.arrays import Floats, Integers
from tunery_core.command_line import value_text
from tunery_core.run_table import Runs
from tunery_core.space import Space
from tunery_core.wording import counted
from tunery_proto.base import Values
lazy from tunery_core.forest.importance import ablation_path  # numba is slow to load
lazy from tunery_core.forest.model import TUNED, PerformanceModel

TREES = 60
FEWEST_CONFIGURATIONS = 10
MOST_RUNS = 20_000
MOST_CONFIGURATIONS = 3000
SMALL_SHARE = 0.03
MOST_LISTED = 12
LISTED_IN_FULL = 8
_HEADER = ["parameter", "default", "best"]


def changes(runs: JobRuns, space: Space) -> list[Block]:
    if not runs.best:
        return []
    default, best = (runs.record.configurations[number] for number in (0, runs.best))
    changed = [name for name in best if name not in default or default[name] != best[name]]
    cells = {name: [text_cell(name), _shown(default, name), _shown(best, name)] for name in changed}
    choices = [name for name in changed if name in default]
    plain = Table("changes", "", _HEADER, list(cells.values()))
    if not changed:
        return []
    if len(choices) < 2:
        return [replace(plain, caption="One choice makes the whole difference.")]
    if len(np.unique(runs.configuration[runs.search])) < FEWEST_CONFIGURATIONS:
        return [replace(plain, caption="Too few configurations were run to tell what each change gave.")]
    steps = _ablation(runs, space, space.vector(default), space.vector(best))
    if not sum(gain for _, gain in steps) > 1e-9:
        return [replace(plain, caption="A model of the search's runs credits none of these with a gain.")]
    return _with_gains(runs, steps, cells)


def _with_gains(
    runs: JobRuns, steps: list[tuple[tuple[str, ...], float]], cells: dict[str, list[Cell]]
) -> list[Block]:
    timed = runs.record.spec.objective == "runtime"
    whole = sum(gain for _, gain in steps if gain > 0)
    steps = sorted(steps, key=lambda step: -step[1])
    listed = steps
    if len(steps) > LISTED_IN_FULL:
        listed = [step for step in steps[:MOST_LISTED] if step[1] >= SMALL_SHARE * whole] or steps[
            :LISTED_IN_FULL
        ]

    def effect(gain: float) -> Cell:
        return Cell(gain, f"{np.exp(gain):.2f}×" if timed else number(gain))

    rows: list[list[Cell]] = []
    for names, gain in listed:
        share = max(gain, 0) / whole
        shown = [effect(gain), number_cell(share, ".0%", bar=share)]
        for name in filter(cells.__contains__, names):
            rows.append([*cells.pop(name), *shown])
            shown = [Cell(None, "with it"), Cell(None, "")]
    caption = (
        "A random forest that has learnt from the search's runs walks from the default to the best, one change "
        "at a time. Its gains are estimates: trust their order more than their size."
    )
    comparison = runs.record.status.test
    if not (comparison and comparison.significant):
        caption += " No test shows that the best beats the default, so they may be noise."
    blocks: list[Block] = [Table("changes", caption, [*_HEADER, "gain", "share"], rows)] if rows else []
    if cells:
        rest = effect(sum(gain for _, gain in steps[len(listed) :])).text
        caption = f"{counted(len(cells), 'more change')}, none with much of a gain (together {rest})."
        blocks.append(Table("other-changes", caption, _HEADER, list(cells.values()), folded=True))
    return blocks


def _shown(values: Values, name: str) -> Cell:
    return text_cell(value_text(values[name]) if name in values else "(inactive)")


def _ablation(
    runs: JobRuns, space: Space, default: Floats, best: Floats
) -> list[tuple[tuple[str, ...], float]]:
    """Each step's parameters and gain: the logarithm of a speed-up, or a difference in quality."""
    spec, rows = runs.record.spec, _training_rows(runs)
    numbers, configurations = np.unique(runs.configuration[rows], return_inverse=True)
    training = Runs(
        space.recorded_vectors([runs.record.configurations[number] for number in numbers]),
        configurations,
        runs.instance[rows],
        runs.status[rows],
        np.nan_to_num(-runs.cost[rows] if spec.maximize else runs.cost[rows], nan=np.inf),
        runs.instances,
        spec.objective,
    )
    path = ablation_path(PerformanceModel.fit(space, training, replace(TUNED, trees=TREES)), default, best)
    if spec.objective == "runtime":
        return [(after.changed, before.score - after.score) for before, after in pairwise(path)]
    return [(after.changed, before.cost - after.cost) for before, after in pairwise(path)]


def _training_rows(runs: JobRuns) -> Integers:
    """A sample of a large search that keeps every incumbent."""
    rng = np.random.default_rng(0)
    numbers = rng.permutation(np.unique(runs.configuration[runs.search]))[:MOST_CONFIGURATIONS]
    incumbents = [incumbent.configuration for incumbent in runs.incumbents]
    rows = rng.permutation(np.flatnonzero(runs.search & np.isin(runs.configuration, [*numbers, *incumbents])))
    leading = np.isin(runs.configuration[rows], incumbents)
    return np.concatenate([rows[leading][: MOST_RUNS // 2], rows[~leading][:MOST_RUNS]])
