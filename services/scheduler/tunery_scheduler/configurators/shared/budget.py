"""Any budget as a number of runs, for the methods that plan ahead."""

from tunery_scheduler.search.tuning import Tuning

PLENTY = 10**9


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
        limits.append((ledger.budget.wall_time - ledger.elapsed) * ledger.runs / ledger.elapsed)
    return max(0, int(min(limits)))
