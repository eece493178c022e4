"""A solver as a forest fitted to its recorded runs."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from tunery_core.arrays import Flags, Floats
from tunery_core.errors import InputError, suggest
from tunery_core.forest.ensemble import Forest, ForestSettings, TrainingSet
from tunery_core.forest.inputs import configuration_inputs, numeric_inputs
from tunery_core.forest.model import PerformanceModel
from tunery_core.run_table import Runs, RunTable
from tunery_core.simulation.model import Outlook, SolverModel
from tunery_core.space import Space
from tunery_proto.runs import RunStatus
from tunery_proto.surrogate import STATUS_CODES

FOREST = ForestSettings(trees=48, column_share=0.8, min_split=5, per_instance=True)
_CRASH_FOREST = replace(FOREST, trees=24, min_split=2)
_LEAST_REPEATS = 20
_LEAST_NOISE = 0.01


class FittedModel(SolverModel):
    """One forest gives the median cost, and another the chance of a crash. It knows only the table's instances."""

    def __init__(self, space: Space, table: RunTable, maximize: bool = False) -> None:
        self.maximize = maximize
        self._space = space
        self._numbers = {name: number for number, name in enumerate(table.instance_names)}
        runs = table.runs
        if runs.objective == "runtime":
            failed = ~_has_status(runs, RunStatus.SOLVED, RunStatus.CAPPED, RunStatus.TIMEOUT)
            measured = _with_timeouts_as_bounds(table).only(~failed)
        else:
            failed = np.isinf(runs.costs) & ~runs.capped
            measured = runs.only(~failed & ~runs.capped)
        self._costs = PerformanceModel.fit(space, measured, FOREST)
        self._crashes = _crash_forest(space, runs, failed) if failed.any() else None
        self.noise = max(_noise(self._costs, measured), _LEAST_NOISE)
        """The standard deviation of the log cost over seeds."""
        self._quality_seconds = _quality_seconds(table)
        self._outlooks = lru_cache(maxsize=1024)(self._predict)

    def outlook(self, vector: Floats, instance: str) -> Outlook:
        if (number := self._numbers.get(instance)) is None:
            raise InputError(
                f"the recorded runs have no instance '{instance}'", suggest(instance, self._numbers)
            )
        log_median, crash_chance = self._outlooks(vector.tobytes())[number].tolist()
        if self._costs.objective == "runtime":
            return Outlook(log_median, self.noise, 0, crash_chance)
        scale = self._costs.scale
        log_gap, floor = log_median + math.log(scale.units[number]), float(scale.origins[number])
        return Outlook(log_gap, self.noise, 0, crash_chance, floor, self._quality_seconds)

    def _predict(self, vector_bytes: bytes) -> Floats:
        """For all instances at once, which costs little more than for one."""
        vectors, instances = np.frombuffer(vector_bytes)[None], np.arange(len(self._numbers))
        first = np.zeros_like(instances)
        responses = self._costs.responses(vectors, first, instances).mean(axis=0)
        chances = np.zeros(len(instances))
        if self._crashes:
            codes = self._crashes.binning.encode(self._space.to_unit(vectors))
            votes = self._crashes.predict(codes, np.column_stack([first, instances])).mean(axis=0)
            # Crashes mostly follow from the settings, so a few dissenting trees are no reason for one.
            chances = np.clip(2 * votes - 0.5, 0, 1)
        return np.column_stack([responses, chances])


def _has_status(runs: Runs, *statuses: RunStatus) -> Flags:
    return np.isin(runs.statuses, [STATUS_CODES[status] for status in statuses])


def _with_timeouts_as_bounds(table: RunTable) -> Runs:
    """A timeout says only that the run takes longer. Without its penalty, any cutoff can be simulated."""
    runs = table.runs
    timeouts = _has_status(runs, RunStatus.TIMEOUT)
    longest = runs.costs[_has_status(runs, RunStatus.SOLVED)].max()
    return replace(
        runs,
        statuses=np.where(timeouts, STATUS_CODES[RunStatus.CAPPED], runs.statuses),
        costs=np.where(timeouts, np.fmax(table.seconds, longest), runs.costs),
    )


def _crash_forest(space: Space, runs: Runs, failed: Flags) -> Forest:
    counts = np.bincount(runs.instances, minlength=runs.instance_count)
    rates = np.bincount(runs.instances, failed, runs.instance_count) / np.maximum(counts, 1)
    # A capped run might yet have crashed.
    known, responses = runs.only(~runs.capped), failed[~runs.capped].astype(np.float64)
    pairs = np.column_stack([known.configurations, known.instances])
    inputs = configuration_inputs(space, runs.vectors), numeric_inputs(rates[:, None])
    return Forest.grow(TrainingSet.of(*inputs, pairs, responses), responses, _CRASH_FOREST, seed=1)


def _noise(model: PerformanceModel, runs: Runs) -> float:
    """From runs that differ only in their seed; with too few of those, from what the forest leaves unexplained."""
    runs = runs.only(~runs.capped)
    responses = model.scale.responses(runs.costs, runs.instances)
    cells = np.unique(runs.configurations * runs.instance_count + runs.instances, return_inverse=True)[1]
    repeats = len(runs) - int(cells.max()) - 1
    if repeats >= _LEAST_REPEATS:
        means = np.bincount(cells, responses) / np.bincount(cells)
        return math.sqrt(np.sum((responses - means[cells]) ** 2) / repeats)
    return float(
        np.std(responses - model.responses(runs.vectors, runs.configurations, runs.instances).mean(axis=0))
    )


def _quality_seconds(table: RunTable) -> float:
    """How long a run takes under the quality objective: a little less than is typical, to stay inside a cutoff."""
    seconds = table.seconds[table.seconds > 0]
    return 0.9 * float(np.median(seconds)) if len(seconds) else 1.0
