"""Which change, if any, ruins a share of the runs: Bayes' rule over one culprit or none."""

import numpy as np
from scipy.special import softmax

from tunery_core.arrays import Flags, Floats
from tunery_core.space import Space

ODDS = 0.07
"""Of a lone suspect's being the culprit. Those of several together grow with the root of their number."""
SUSPECT_GAIN = 0.08
"""A change that seems to gain less counts as part of a suspect."""
USUAL_RATES = np.array([0.01, 0.03, 0.06, 0.12, 0.25])[:, None]
USUAL_RATE_CHANCES = np.array([0.3, 0.3, 0.22, 0.13, 0.05])[:, None]
"""Some runs are ruined whatever the settings."""
RAISED_RATES = USUAL_RATES + np.array([0.1, 0.2, 0.35])
RUIN_COST = 25
"""In usual runs. Caps hide the true figure, which includes the penalty for timeouts."""
CHARGED = 0.07
"""From this chance on, a change pays for the harm that it may do."""
VARYING = 8
"""A suspect is varied with so many times its chance of being the culprit, in at most half of the runs."""
ALIKE = 0.6
"""A number that went so much of a suspect's way from the default counts as that change."""


class Suspects:
    """At most one changed value for each parameter."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._values = space.full_default.copy()
        self._gains = np.zeros(len(space.names))
        self._odds = np.zeros(len(space.names))
        self.chances = np.zeros(len(space.names))
        self.tolls = np.zeros(len(space.names))
        """What each is likely to add to the log cost."""

    def add(self, vector: Floats, gains: Floats) -> None:
        """Its gainful changes replace earlier ones to the same parameters, unless those are charged."""
        is_new = (gains > 0) & (self.tolls == 0)
        self._values[is_new], self._gains[is_new] = vector[is_new], gains[is_new]
        parts = np.clip(gains / SUSPECT_GAIN, 0, 1)
        self._odds[is_new] = ODDS * parts[is_new] / np.sqrt(max(1, parts.sum()))

    def held_by(self, vectors: Floats) -> Flags:
        space = self._space
        home = space.to_unit(space.full_default)
        way = space.to_unit(self._values) - home
        is_alike = (space.to_unit(vectors) - home) * way > ALIKE * way**2
        return np.where(space.categorical, vectors == self._values, is_alike) & (self._odds > 0)

    def varied(self, vector: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """With some suspects taken out or put back, and the log time that each of those steps should add.

        One that the favourite has dropped must still be tried, or it could never be cleared.
        """
        is_varied = rng.random(len(vector)) < np.minimum(VARYING * self.chances, 0.5)
        is_held = self.held_by(vector)
        is_out, is_back = is_varied & is_held, is_varied & ~is_held & (self.tolls > 0)
        varied = np.select([is_out, is_back], [self._space.full_default, self._values], vector)
        return self._space.settle(varied), self._gains * is_out - self._gains * is_back

    def is_charged(self, vector: Floats) -> bool:
        return bool(self.tolls @ self.held_by(vector) > 0)

    def weigh(self, vectors: Floats, is_ruined: Flags) -> None:
        """Against all runs of the audit."""
        held = self.held_by(vectors)
        ruined, sound = (held[rows].sum(axis=0)[:, None, None] for rows in (is_ruined, ~is_ruined))
        # Log chances: suspects × usual rates × raised rates.
        nobody = is_ruined.sum() * np.log(USUAL_RATES) + (~is_ruined).sum() * np.log1p(-USUAL_RATES)
        nobody = np.broadcast_to(nobody + np.log(USUAL_RATE_CHANCES), (1, *RAISED_RATES.shape))
        each = nobody + np.log(self._odds + 1e-300)[:, None, None]
        each += ruined * np.log(RAISED_RATES / USUAL_RATES)
        each += sound * np.log((1 - RAISED_RATES) / (1 - USUAL_RATES))
        chances = softmax(np.concatenate([each, nobody]))[:-1]
        costs = np.log((1 + RUIN_COST * RAISED_RATES) / (1 + RUIN_COST * USUAL_RATES))
        self.chances = chances.sum(axis=(1, 2))
        self.tolls = (chances * costs).sum(axis=(1, 2)) * (self.chances > CHARGED)
