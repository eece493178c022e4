"""The budget's accounts: what is spent, what is reserved for runs in flight, and what a next run may take."""

import math

from tunery_proto.jobs import Budget

SMALLEST_CAP = 0.001
# So that even a target that reports no time at all uses a time budget up.
SMALLEST_CHARGE = 0.0001


class Ledger:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.runs = 0
        self.seconds = 0.0
        self.elapsed = 0.0
        self._in_flight = 0
        self._reserved = 0.0

    @property
    def seconds_left(self) -> float:
        return (self.budget.solver_time or math.inf) - self.seconds

    @property
    def runs_left(self) -> float:
        return (self.budget.runs or math.inf) - self.runs

    @property
    def out_of_time(self) -> bool:
        return self.elapsed >= (self.budget.wall_time or math.inf)

    @property
    def progress(self) -> float:
        """The spent share of whichever limit is nearest."""
        return self.progress_at(self.elapsed)

    def progress_at(self, elapsed: float) -> float:
        return min(
            1.0, max(self.share(self.runs, self.seconds), elapsed / (self.budget.wall_time or math.inf))
        )

    def share(self, runs: int, seconds: float) -> float:
        return max(runs / (self.budget.runs or math.inf), seconds / (self.budget.solver_time or math.inf))

    @property
    def can_start(self) -> bool:
        return self.runs_left > self._in_flight and self._unreserved >= SMALLEST_CAP and not self.out_of_time

    @property
    def _unreserved(self) -> float:
        return self.seconds_left - self._reserved

    def reserve(self, cap: float, likely_enough: float, free_workers: int) -> float | None:
        """The cap that the next run gets, or None if it should wait for runs in flight to return theirs.

        A cap shrinks to a free worker's share of what is left, but not below what the run is likely to need:
        cutting every run short would spend the budget and learn nothing.
        """
        if self.budget.solver_time is not None:
            cap = min(cap, max(self._unreserved / free_workers, likely_enough or self.seconds_left / 4))
            if cap > self._unreserved:
                if self._in_flight:
                    return None
                cap = self._unreserved
            self._reserved += cap
        self._in_flight += 1
        return cap

    def affordable(self, cap: float, seconds: float) -> float:
        """What a run in flight is charged: its time, but never what is not there or is another run's."""
        return min(max(seconds, SMALLEST_CHARGE), cap + max(0.0, self._unreserved))

    def release(self, cap: float) -> None:
        self._in_flight -= 1
        self._reserved = self._reserved - cap if self._in_flight and self._reserved else 0.0

    def charge(self, seconds: float) -> None:
        self.runs += 1
        # The limit also absorbs the last digit's rounding.
        self.seconds = min(self.seconds + seconds, self.budget.solver_time or math.inf)
