"""What a question is answered from."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np

from tunery_core.arrays import Floats
from tunery_core.errors import InputError
from tunery_core.run_table import Runs
from tunery_core.space import Space
from tunery_proto.surrogate import ModelChoice, Problem
from tunery_surrogate.cache import Cache
from tunery_surrogate.metrics import MODELS
from tunery_surrogate.run_log import RunLog
lazy from tunery_core.forest.model import PerformanceModel, settings_of


@dataclass(frozen=True)
class Evidence:
    """An answer may depend on this and on its question alone, and takes its chances from `rng`."""

    log: RunLog
    disqualified: tuple[int, ...]
    rng: np.random.Generator
    models: Cache[PerformanceModel]
    threads: int = 1

    @property
    def space(self) -> Space:
        return self.log.space

    @property
    def problem(self) -> Problem:
        return self.log.problem

    @cached_property
    def runs(self) -> Runs:
        return self.log.runs(self.disqualified)

    def configuration(self, number: int) -> Floats:
        if number >= len(self.log.vectors):
            raise InputError(f"there is no configuration {number} among the runs")
        return np.array(self.log.vectors[number])

    def seed(self) -> int:
        return int(self.rng.integers(2**32))

    def model(self, choice: ModelChoice) -> PerformanceModel:
        """Its seed follows from its data, so that all questions about the same runs share it."""
        key = sha256(
            f"{self.log.digest()} {sorted(self.disqualified)} {choice.model_dump_json()}".encode()
        ).digest()
        model = self.models.get(key)
        MODELS.labels("cached" if model else "fitted").inc()
        if model is None:
            seed, features = int.from_bytes(key[:4]), self.problem.features
            model = PerformanceModel.fit(
                self.space, self.runs, settings_of(choice), seed, features=features, threads=self.threads
            )
            self.models.put(key, model, model.bytes)
        return model
