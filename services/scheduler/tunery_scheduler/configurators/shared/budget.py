"""Any budget as a number of runs, for the methods that plan ahead."""

from tunery_scheduler.search.tuning import Tuning

PLENTY = 10**9
OVERHEAD = 0.01
"""Seconds for which even the shortest run holds a worker."""


def is_timed(tuning: Tuning) -> bool:
    budget = tuning.ledger.budget
    return budget.solver_time is not None or budget.wall_time is not None


def runs_left(tuning: Tuning) -> int:
    """If runs go on taking the time, and landing at the rate, that they have so far."""
    ledger = tuning.ledger
    limits = [ledger.runs_left, PLENTY]
    if ledger.seconds:
        limits.append(ledger.seconds_left * ledger.runs / ledger.seconds)
    if ledger.budget.wall_time and ledger.elapsed:
        # The first few runs leave most workers idle, which a plan that fits the budget will not.
        half_busy = tuning.workers / 2 * ledger.runs / max(ledger.seconds, OVERHEAD * ledger.runs, OVERHEAD)
        rate = max(ledger.runs / ledger.elapsed, half_busy)
        limits.append((ledger.budget.wall_time - ledger.elapsed) * rate)
    return max(0, int(min(limits)))
