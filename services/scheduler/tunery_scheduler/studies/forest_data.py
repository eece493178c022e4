"""The data sets of the forest experiments: irace's own runs, and configurations that it has not seen."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tunery_core.arrays import pack
from tunery_core.space import Space
from tunery_proto.base import Values
from tunery_proto.jobs import JobRecord, RunRecord
from tunery_proto.studies import ForestData, ForestExperiments, RunSet
from tunery_proto.surrogate import STATUS_CODES
from tunery_scheduler.configurators.irace_model import SamplingModel
from tunery_scheduler.studies.validation import Distinct


@dataclass(frozen=True)
class ForestSets:
    irace: JobRecord
    first_runs: int
    distinct: Distinct
    """What must be measured."""
    members: list[list[int]]
    """Of the uniform set, and of those around the best after irace's first and last iteration."""

    @classmethod
    def draw(cls, irace: JobRecord, plan: ForestExperiments, seed: int) -> Self | None:
        """None if the budget did not last for one iteration."""
        iterations: list[Any] = [note for note in irace.notes if "model" in note]
        if not iterations:
            return None
        declared, rng = Space(irace.spec.space), np.random.default_rng(seed)
        space = declared.discretised() if irace.spec.discrete else declared
        models = [SamplingModel.from_json(space, iterations[at]["model"]) for at in (0, -1)]
        distinct = Distinct(declared)
        members = [
            [distinct.number(space.values(vector)) for vector in source.sample(rng, plan.configurations)]
            for source in [space, *models]
        ]
        return cls(
            irace, iterations[0]["runs"], distinct, [list(dict.fromkeys(numbers)) for numbers in members]
        )

    def data(self, measured: JobRecord) -> ForestData:
        runs = self.distinct.runs_by_number(measured)
        uniform, first, last = (
            self._packed(
                [self.distinct.values[number] for number in numbers],
                [(position, run) for position, number in enumerate(numbers) for run in runs[number]],
            )
            for numbers in self.members
        )
        return ForestData(
            space=self.irace.spec.space,
            real=self._packed(
                list(self.irace.configurations), [(run.configuration, run) for run in self.irace.runs]
            ),
            first_runs=self.first_runs,
            uniform=uniform,
            around_first=first,
            around_last=last,
        )

    def _packed(self, configurations: list[Values], runs: list[tuple[int, RunRecord]]) -> RunSet:
        spec = self.irace.spec
        positions = {instance.name: position for position, instance in enumerate(spec.train)}
        sign = -1.0 if spec.maximize else 1.0
        return RunSet(
            vectors=pack([self.distinct.space.vector(values) for values in configurations]),
            configurations=pack([number for number, _ in runs]),
            instances=pack([positions[run.instance] for _, run in runs]),
            statuses=pack([STATUS_CODES[run.status] for _, run in runs]),
            costs=pack([np.inf if run.cost is None else sign * run.cost for _, run in runs]),
        )
