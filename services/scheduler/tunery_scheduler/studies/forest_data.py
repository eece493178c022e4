"""The data sets of the forest experiments: irace's own runs, and configurations that it has not seen."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tunery_core.arrays import pack
from tunery_core.run_table import Runs, table_of_job
from tunery_core.space import Space
from tunery_proto.jobs import JobRecord
from tunery_proto.studies import ForestData, ForestExperiments, RunSet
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
        space = declared.discretised(keeping=irace.spec.initial) if irace.spec.discrete else declared
        first, last = (SamplingModel.from_json(space, iterations[at]["model"]) for at in (0, -1))
        distinct = Distinct(declared)
        members = [
            [distinct.number(space.values(vector)) for vector in source.sample(rng, plan.configurations)]
            for source in (space, first, last)
        ]
        return cls(irace, iterations[0]["runs"], distinct, members)

    def data(self, measured: JobRecord) -> ForestData:
        space = self.distinct.space
        runs = table_of_job(measured, space).runs
        numbers = np.array(self.distinct.numbers_in(measured))[runs.configurations]
        uniform, first, last = (_packed(runs.only(np.isin(numbers, members))) for members in self.members)
        return ForestData(
            space=space.spec,
            real=_packed(table_of_job(self.irace, space).runs),
            first_runs=self.first_runs,
            uniform=uniform,
            around_first=first,
            around_last=last,
        )


def _packed(runs: Runs) -> RunSet:
    used, configurations = np.unique(runs.configurations, return_inverse=True)
    return RunSet(
        vectors=pack(runs.vectors[used]),
        configurations=pack(configurations),
        instances=pack(runs.instances),
        statuses=pack(runs.statuses),
        costs=pack(runs.costs),
    )
