"""What the surrogate last said: the favourite, what to try, and how long a run should take."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Self

from tunery_core.arrays import unpack
from tunery_proto.surrogate import Answer
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.tuning import Tuning


@dataclass
class Belief:
    favourite: Configuration
    rivals: list[Configuration] = field(default_factory=list)
    proposals: deque[Configuration] = field(default_factory=deque)
    log_times: dict[int, tuple[float, float]] = field(default_factory=dict)
    """The favourite's, as mean and variance, on each instance that has been run."""
    unseen_log_time: tuple[float, float] = (math.inf, 0.0)
    noise: float = 0.5
    gain: float = 0.0
    """Over the default, in log cost."""
    gain_error: float = 0.0

    @classmethod
    def of(cls, tuning: Tuning, answer: Answer) -> Self:
        favourite, *others = map(tuning.configuration, unpack(answer.vectors))
        *seen, unseen = zip(unpack(answer.scores).tolist(), unpack(answer.variances).tolist(), strict=True)
        figures = dict(answer.figures)
        rivals = int(figures.pop("finalists")) - 1
        log_times = dict(zip(unpack(answer.indices).tolist(), seen, strict=True))
        return cls(favourite, others[:rivals], deque(others[rivals:]), log_times, unseen, **figures)

    def seconds(self, instance: int, deviations: float = 0.0) -> float:
        """A time that the favourite exceeds as often as a normal variable exceeds so many deviations."""
        mean, variance = self.log_times.get(instance, self.unseen_log_time)
        return math.exp(min(mean + deviations * math.sqrt(variance + self.noise**2), 700))
