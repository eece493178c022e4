"""How many workers each job may count on."""

import math

# A job may have this many times its fair share under way, so that it can use what others leave idle.
OVERBOOKING = 2


def fair_shares(limits: list[int], slots: int) -> list[int]:
    """For jobs that compete for the same slots, each able to use at most its limit."""
    shares = [0] * len(limits)
    left = float(slots)
    for served, index in enumerate(sorted(range(len(limits)), key=limits.__getitem__)):
        share = min(limits[index], left / (len(limits) - served))
        left -= share
        shares[index] = min(limits[index], max(1, math.ceil(OVERBOOKING * share)))
    return shares
