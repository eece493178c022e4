"""From a study's repetitions to one expected result for each scenario and contender."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tunery_analyzer.protocol import selection_probabilities, weighted_median
from tunery_analyzer.results import Results
from tunery_core.arrays import Floats, Integers
from tunery_proto.studies import BASE, DEFAULT, ScenarioResults, Search, StudyResults


@dataclass(frozen=True)
class Repeated:
    """The searches of one contender on one scenario that ended well."""

    repetitions: Integers
    trajectories: Integers
    """A row per search; see `Search.trajectory`."""
    chances: Floats
    """With which the protocol keeps each search."""

    @property
    def finals(self) -> Integers:
        return self.trajectories[:, -1]

    def median(self, costs: Floats) -> float:
        return weighted_median(costs[self.finals], self.chances)


class Outcomes:
    """One scenario. Costs are by validated configuration, minimised, and infinite where a run gave none."""

    def __init__(self, study: StudyResults, scenario: ScenarioResults) -> None:
        self.scenario = scenario
        self.name = scenario.name
        self.sign = -1.0 if scenario.maximize else 1.0
        self.train = self._costs([one.train.cost for one in scenario.validated])
        self.test = self._costs([one.test.cost for one in scenario.validated])
        self.unpenalised = self._costs([one.test.unpenalised for one in scenario.validated])
        self.measure = f"PAR{scenario.penalty:g} (s)" if scenario.objective == "runtime" else "quality"
        grouped: defaultdict[tuple[str, str], list[Search]] = defaultdict(list)
        for search in scenario.searches:
            if search.trajectory:
                grouped[search.variation, search.contender].append(search)
        samples = {one.label: 1 if one.parallel else study.sample for one in study.contenders}
        self._repeated = {key: self._repeat(searches, samples[key[1]]) for key, searches in grouped.items()}

    def repeated(self, label: str, variation: str = BASE.name) -> Repeated | None:
        return self._repeated.get((variation, label))

    def expected(self, label: str, costs: Floats, variation: str = BASE.name) -> float:
        """The median under the protocol; NaN if there is none."""
        repeated = self.repeated(label, variation)
        cost = costs[0] if label == DEFAULT else repeated.median(costs) if repeated else np.nan
        return float(cost) if np.isfinite(cost) else np.nan

    def best_known(self) -> float:
        """The lowest test cost of the default and of any search's final configuration."""
        return float(min([self.test[0], *(self.test[one.finals].min() for one in self._repeated.values())]))

    def _costs(self, shown: list[float | None]) -> Floats:
        return np.array([np.inf if value is None else self.sign * value for value in shown])

    def _repeat(self, searches: list[Search], sample: int) -> Repeated:
        trajectories = np.array([search.trajectory for search in searches])
        chances = selection_probabilities(self.train[trajectories[:, -1]], sample)
        return Repeated(np.array([search.repetition for search in searches]), trajectories, chances)


def results_table(outcomes: list[Outcomes], labels: list[str], notes: list[str]) -> Results:
    columns = [DEFAULT, *labels]
    signs = np.array([one.sign for one in outcomes])
    penalised = np.array([[one.expected(label, one.test) for label in columns] for one in outcomes])
    unpenalised = np.array([[one.expected(label, one.unpenalised) for label in columns] for one in outcomes])
    repetitions = {
        (row, column): one.sign * one.test[repeated.finals]
        for row, one in enumerate(outcomes)
        for column, label in enumerate(columns)
        if (repeated := one.repeated(label)) and len(repeated.finals) > 1
    }
    timed = any(one.scenario.objective == "runtime" for one in outcomes)
    return Results(
        scenarios=[one.name for one in outcomes],
        contenders=columns,
        values=penalised * signs[:, None],
        signs=signs,
        default=0,
        repetitions=repetitions,
        rank_values=unpenalised * signs[:, None] if timed else None,
        notes=notes,
    )
