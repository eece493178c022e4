"""A replica's copy of one job's runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Self

import numpy as np

from tunery_core.arrays import Floats, Integers, unpack
from tunery_core.errors import InputError
from tunery_core.run_table import Runs
from tunery_core.space import Space
from tunery_proto.arrays import PackedArray
from tunery_proto.runs import RunStatus
from tunery_proto.surrogate import STATUS_CODES, Held, Problem, RunBatch

# What a parsed problem takes in memory, for each byte of its JSON.
PROBLEM_BYTES = 10


@dataclass(frozen=True)
class RunLog:
    problem: Problem
    problem_json: bytes
    space: Space
    vectors: Floats
    labels: Integers
    """Each run's configuration, instance, seed and status."""
    costs: Floats
    seconds: Floats

    @classmethod
    def start(cls, problem: Problem) -> Self:
        if problem.features and (
            len(problem.features.rows) != problem.instances
            or any(len(row) != len(problem.features.names) for row in problem.features.rows)
        ):
            raise InputError("the features are not one full row for each instance")
        space = Space(problem.space)
        nothing = np.zeros((0, len(space.names))), np.zeros((0, 4), np.int64), np.zeros(0), np.zeros(0)
        return cls(problem, problem.model_dump_json().encode(), space, *nothing)

    @property
    def held(self) -> Held:
        return Held(runs=len(self.costs), configurations=len(self.vectors))

    @property
    def bytes(self) -> int:
        arrays = self.vectors, self.labels, self.costs, self.seconds
        return sum(array.nbytes for array in arrays) + PROBLEM_BYTES * len(self.problem_json)

    def continued(self, first_run: int, first_configuration: int, batch: RunBatch) -> Self:
        """The rows before these two places, and then the batch."""
        vectors = np.concatenate(
            [self.vectors[:first_configuration], checked_vectors(self.space, batch.vectors)]
        )
        parts = batch.configurations, batch.instances, batch.seeds, batch.statuses, batch.costs, batch.seconds
        if any(part.shape != batch.costs.shape[:1] for part in parts):
            raise InputError("the batch does not have one item of each kind for each run")
        *columns, costs, seconds = map(unpack, parts)
        labels = np.concatenate([self.labels[:first_run], np.column_stack(columns).astype(np.int64)])
        limits = {
            "configuration": len(vectors),
            "instance": self.problem.instances,
            "status": len(STATUS_CODES),
        }
        for column, (name, limit) in zip((0, 1, 3), limits.items(), strict=True):
            if ((labels[:, column] < 0) | (labels[:, column] >= limit)).any():
                raise InputError(f"a run names an unknown {name}")
        if np.isnan(costs).any():
            raise InputError("a run's cost is not a number")
        return replace(
            self,
            vectors=vectors,
            labels=labels,
            costs=np.concatenate([self.costs[:first_run], costs]),
            seconds=np.concatenate([self.seconds[:first_run], seconds]),
        )

    def digest(self) -> str:
        digest = sha256(self.problem_json + self.held.model_dump_json().encode())
        for array in (self.vectors, self.labels, self.costs):
            digest.update(array.tobytes())
        return digest.hexdigest()

    def runs(self, disqualified: Sequence[int]) -> Runs:
        """Without bounds that another run has overtaken. All runs of a disqualified configuration have failed."""
        problem = self.problem
        configurations, instances, _, statuses = self.labels.T
        timed = problem.objective == "runtime" and problem.cutoff
        wrong = np.isin(configurations, disqualified)
        runs = Runs(
            self.vectors,
            configurations,
            instances,
            np.where(wrong, STATUS_CODES[RunStatus.WRONG], statuses),
            np.where(wrong, problem.penalty * (problem.cutoff or 0) if timed else np.inf, self.costs),
            problem.instances,
            problem.objective,
        )
        if not runs.capped.any():
            return runs
        order = np.lexsort((np.where(runs.capped, runs.costs, np.inf), *self.labels[:, :3].T))
        keys = self.labels[order, :3]
        overtaken = np.zeros(len(runs), bool)
        overtaken[order[:-1]] = (keys[1:] == keys[:-1]).all(axis=1)
        return runs.only(~(overtaken & runs.capped))


def checked_vectors(space: Space, packed: PackedArray) -> Floats:
    """Rows whose every entry lies in its parameter's range, or is inactive."""
    if packed.shape[0] == 0:
        return np.zeros((0, len(space.names)))
    if packed.shape[1:] != (len(space.names),):
        raise InputError(f"configurations must be rows of {len(space.names)} entries, not {packed.shape}")
    vectors = unpack(packed).astype(np.float64, copy=False)
    outside = (vectors < space.scales.lower) | (vectors > space.scales.upper)
    if outside.any():
        row, column = np.argwhere(outside)[0]
        raise InputError(f"{vectors[row, column]:g} is not a value of '{space.names[column]}'")
    return vectors
