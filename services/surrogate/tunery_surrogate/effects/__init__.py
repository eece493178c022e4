"""`auto`'s model: a run's log cost is its instance's level plus one effect per setting that is not the default.

Few parameters matter, so each has its own scale, which is usually near zero. A capped run is a lower bound.
"""
