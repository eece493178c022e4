"""What runs on each instance have really taken of late.

A model that is too hopeful about an instance sets caps that nothing meets, and capped runs barely correct it.
So no instance is expected to be quicker than it has recently been seen to be.
"""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field

from tunery_proto.runs import RunStatus
from tunery_scheduler.configurators.auto.belief import Belief
from tunery_scheduler.search.history import Run

REMEMBERED = 4
"""So many solved runs; and so many capped ones in a row show that the caps are too low."""


@dataclass
class _Instance:
    solved: deque[float] = field(default_factory=lambda: deque(maxlen=REMEMBERED))
    capped: deque[float] = field(default_factory=lambda: deque(maxlen=REMEMBERED))

    @property
    def floor(self) -> float:
        is_outlasting = len(self.capped) == REMEMBERED or not self.solved
        return max(min(self.solved, default=0), max(self.capped, default=0) if is_outlasting else 0, 1e-6)


class Sightings:
    def __init__(self) -> None:
        self._instances: defaultdict[int, _Instance] = defaultdict(_Instance)

    def add(self, run: Run) -> None:
        instance = self._instances[run.pair.instance]
        if run.capped:
            instance.capped.append(run.seconds)
        elif run.status is RunStatus.SOLVED:
            instance.solved.append(run.seconds)
            instance.capped.clear()

    def correct(self, belief: Belief) -> None:
        for instance, (mean, variance) in belief.log_times.items():
            belief.log_times[instance] = max(mean, math.log(self._instances[instance].floor)), variance
