"""What the surrogate last said: the favourite, its rivals, what to try, and how long a run should take."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from tunery_core.arrays import Floats, unpack
from tunery_proto.arrays import PackedArray
from tunery_proto.surrogate import Assessment, Learned
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.tuning import Tuning

HEAD_START = (3, 1.5)
"""In standard errors of the gain, for each unit of harm and of noise."""


class Standing(NamedTuple):
    """How much costlier than the favourite a configuration is, in log cost."""

    gap: float = 0
    error: float = 0
    trend: float = 0
    """By how much the gap grows with an instance's log time, from the belief's `pivot` on."""


class Outlook(NamedTuple):
    """The favourite on one instance."""

    log_time: float
    variance: float
    worth: float = 0
    """How much a run there tells."""
    noise: float = 0.5


@dataclass
class Belief:
    favourite: Configuration
    rivals: dict[Configuration, Standing] = field(default_factory=dict)
    """The default is among them, unless it is the favourite."""
    proposals: deque[Configuration] = field(default_factory=deque)
    outlooks: dict[int, Outlook] = field(default_factory=dict)
    """On each instance that has been run."""
    unseen: Outlook = Outlook(math.inf, 0)  # noqa: RUF009
    pivot: float = 0
    noise: float = 0.5
    head_start: float = 0
    """The default's, because the favourite was picked for looking good. That flatters it most where its gain is
    uncertain, where changes have mostly done harm, and where runs are noisy."""
    learned: Learned | None = None
    gains: Floats = field(default_factory=lambda: np.zeros(0))
    """Of each of the favourite's changes."""

    @classmethod
    def of(cls, tuning: Tuning, proposals: PackedArray, assessment: Assessment) -> Self:
        favourite, *others = map(tuning.configuration, unpack(assessment.finalists))
        rivals = dict(zip(others, map(Standing._make, unpack(assessment.standings).tolist()), strict=True))
        rivals.pop(favourite, None)
        seen = unpack(assessment.outlooks)
        instances = unpack(assessment.learned.instances).tolist()
        log_times, variances, *_ = seen.T
        spread = (log_times.var() * len(seen) + 1.3) / (len(seen) + 1) + variances.mean()
        error = rivals.get(tuning.default, Standing()).error
        return cls(
            favourite,
            rivals,
            deque(map(tuning.configuration, unpack(proposals))),
            dict(zip(instances, map(Outlook._make, seen.tolist()), strict=True)),
            Outlook(float(log_times.mean()), float(spread), noise=assessment.noise),
            assessment.pivot,
            assessment.noise,
            (HEAD_START[0] * assessment.harm + HEAD_START[1] * assessment.noise) * error,
            assessment.learned,
            unpack(assessment.gains),
        )

    def among(self, standings: dict[Configuration, Standing]) -> Self:
        """With the best of these as the favourite, and the rest as its rivals. They include any head start."""
        heir = min(standings, key=standings.__getitem__)
        base = standings[heir]
        rivals = {
            rival: Standing(gap - base.gap, math.hypot(error, base.error), trend - base.trend)
            for rival, (gap, error, trend) in standings.items()
            if rival is not heir
        }

        def slowed(outlook: Outlook) -> Outlook:
            return outlook._replace(log_time=outlook.log_time + max(base.gap, 0))

        outlooks = {instance: slowed(outlook) for instance, outlook in self.outlooks.items()}
        return replace(
            self, favourite=heir, rivals=rivals, outlooks=outlooks, unseen=slowed(self.unseen), head_start=0
        )

    def sober_gain(self, default: Configuration) -> float:
        return self.rivals.get(default, Standing()).gap - self.head_start

    def seconds(self, instance: int) -> float:
        return math.exp(min(self.outlooks.get(instance, self.unseen).log_time, 700))

    def cap(self, instance: int, deviations: float) -> float:
        """So many deviations of a run above the favourite's time, and more where that time is a guess."""
        outlook = self.outlooks.get(instance, self.unseen)
        return self.seconds(instance) * math.exp(deviations * outlook.noise + math.sqrt(outlook.variance))
