"""How large each part of the model is. Each fit starts from the last one's scales and moves them a step."""

from dataclasses import dataclass

import numpy as np

from tunery_core.arrays import Floats

# What is believed before any run: a typical value, and the standard deviation of its logarithm.
ALL_EFFECTS = (1.5, 0.45)
"""Of all parameters together, in log cost."""
SPECIFIC = (1.0, 1.2)
GENERAL = {
    "all": (1.0, 0.7),  # a factor on every effect: where none shows, luck must not pass for many small ones
    "harm": (0.2, 0.9),  # what a change costs on average, as a share of its parameter's scale
    "joint": (0.3, 0.6),
    "reach": (1.1, 0.6),
    "trend": (0.2, 0.6),
    "own": (0.25, 0.6),
    "noise": (0.4, 0.7),
}
TAIL = 0.8
"""Few parameters matter, but those a lot: this far above the typical effect, the prior's pull fades."""
LARGEST_EFFECT = 2.7
LEAST_NOISE = 0.03
RATE = 1.3
WANDERING = 0.12
"""Scales are shaken by this share of their uncertainty, so that no parameter is written off for good."""


@dataclass(frozen=True)
class Scales:
    logs: Floats
    """For each parameter its effect, then for each its specific part, then the GENERAL ones."""

    @classmethod
    def typical(cls, parameters: int) -> Scales:
        return cls(_prior(parameters)[0])

    @property
    def parameters(self) -> int:
        return (len(self.logs) - len(GENERAL)) // 2

    @property
    def effects(self) -> Floats:
        return np.exp(self.logs[: self.parameters]) * self["all"]

    @property
    def specific_effects(self) -> Floats:
        """Of the part that differs between instances, before `trend` and `own` scale it."""
        return np.asarray(self.effects * np.exp(self.logs[self.parameters : 2 * self.parameters]))

    def __getitem__(self, name: str) -> float:
        return float(np.exp(self.logs[self.place(name)]))

    def place(self, name: str) -> int:
        return 2 * self.parameters + list(GENERAL).index(name)

    def moved(self, fit: Floats, complexity: Floats, rng: np.random.Generator | None) -> Scales:
        """The slope of the runs' log likelihood is `fit - complexity`; their sum stands in for its curvature."""
        count = self.parameters
        typical, precision = _prior(count)
        offsets = self.logs - typical
        offsets[:count] /= 1 + (np.maximum(offsets[:count], 0) / TAIL) ** 2
        curvature = np.abs(fit) + np.abs(complexity) + precision
        logs = self.logs + np.clip(RATE * (fit - complexity - precision * offsets) / curvature, -1, 1)
        if rng:
            logs[:count] += WANDERING * rng.standard_normal(count) / np.sqrt(curvature[:count])
        logs[:count] = np.minimum(logs[:count], np.log(LARGEST_EFFECT) - logs[self.place("all")])
        logs[-1] = max(logs[-1], np.log(LEAST_NOISE))
        return Scales(logs)


def _prior(parameters: int) -> tuple[Floats, Floats]:
    effect = (ALL_EFFECTS[0] / np.sqrt(parameters), ALL_EFFECTS[1])
    typical, spread = np.array([*[effect] * parameters, *[SPECIFIC] * parameters, *GENERAL.values()]).T
    return np.log(typical), spread**-2
