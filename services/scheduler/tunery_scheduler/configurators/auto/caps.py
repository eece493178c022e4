"""How long a proposal may run."""

import math

from tunery_scheduler.configurators.auto.belief import Belief
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.tuning import Tuning

CAP_DEVIATIONS = 0.6
CAP_FACTOR = 1.05
CAP_SLACK_SECONDS = 0.003
MOSTLY_CAPPED = 0.7
WIDENING = 5
"""An instance on which only lucky runs end looks quicker than it is, so beyond that share its caps grow."""


class Caps:
    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self._capped_shares: dict[int, float] = {}
        self._runs_seen = 0

    def update(self) -> None:
        runs = self._tuning.history.runs
        for run in runs[self._runs_seen :]:
            share = self._capped_shares.get(run.pair.instance, 0.5)
            self._capped_shares[run.pair.instance] = share + 0.2 * (run.capped - share)
        self._runs_seen = len(runs)

    def of(self, belief: Belief, configuration: Configuration, instance: int, time_counts: bool) -> float:
        """A little above the favourite's usual time: what a slower run could add is hardly worth its time."""
        if not self._tuning.runtime:
            return math.inf
        widening = math.exp(WIDENING * max(0, self._capped_shares.get(instance, 0) - MOSTLY_CAPPED))
        deviations = CAP_DEVIATIONS + (configuration is belief.favourite) + (not time_counts)
        return belief.cap(instance, deviations) * CAP_FACTOR * widening + CAP_SLACK_SECONDS
