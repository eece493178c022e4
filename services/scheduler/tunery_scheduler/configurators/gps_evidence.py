"""What the runs say about the values of one parameter, while the other parameters move."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tunery_core.arrays import Floats
from tunery_core.space import Space, Vector
from tunery_scheduler.configurators.shared.significance import permutation_p, with_finite_failures
from tunery_scheduler.search.history import Configuration, Run

FADED = 0.05
"""A run of this weight or less is forgotten, and so made again."""


def distance(space: Space, one: Vector, other: Vector) -> float:
    """Numbers differ by their share of the range, categories by 1, and an inactive parameter by nothing."""
    gaps = np.abs(space.to_unit(one) - space.to_unit(other))
    return math.sqrt(np.nansum(np.where(space.categorical, np.minimum(gaps, 1), gaps) ** 2))


def cap_multiplier(run_equivalents: float) -> float:
    """How many times slower than a rival a value may look by chance, after so many common runs."""
    return max(2.0, math.exp(min(50.0, 7.2097 * run_equivalents**-0.6327)))


@dataclass
class Record:
    """The runs of one value, by their place in the parameter's list of pairs."""

    trial: Configuration | None = None
    """What is run for this value now. None if that is forbidden."""
    runs: dict[int, Run] = field(default_factory=dict)
    _weights: dict[Configuration, float] = field(default_factory=dict)

    def move_to(self, trial: Configuration | None, space: Space, decay: float) -> None:
        """Weigh the runs anew, by how far from `trial` they were made."""
        if trial is self.trial:
            return
        self.trial = trial
        if trial:
            earlier = dict.fromkeys(run.configuration for run in self.runs.values())
            self._weights = {each: decay ** distance(space, each.vector, trial.vector) for each in earlier}
            self.forget(FADED)

    def forget(self, weight: float) -> int:
        """Drop the runs of this weight or less, and return their number."""
        before = len(self.runs)
        self.runs = {place: run for place, run in self.runs.items() if self.weight(place) > weight}
        return before - len(self.runs)

    def weight(self, place: int) -> float:
        return self._weights.get(self.runs[place].configuration, 1.0)

    @property
    def eliminated(self) -> bool:
        if self.trial is None or self.trial.disqualified:
            return True
        return any(run.capped or run.configuration.disqualified for run in self.runs.values())

    def paired(self, other: Record) -> tuple[list[int], Floats, Floats]:
        """The common places, their weights, and the two columns of costs."""
        places = [place for place in self.runs if place in other.runs]
        weights = np.array([self.weight(place) * other.weight(place) for place in places])
        costs = np.array([(self.runs[place].cost, other.runs[place].cost) for place in places])
        return places, weights, costs.reshape(-1, 2)

    def cap(self, place: int, rival: Record) -> float:
        """The time on this pair after which the rival's lead is beyond chance."""
        _, weights, costs = self.paired(rival)
        count = float(weights.sum())
        if not count or place not in rival.runs or rival.eliminated:
            return math.inf
        ours, theirs = (weights @ costs).tolist()
        weight = rival.weight(place)
        rival_mean = (theirs + weight * rival.runs[place].cost) / (count + weight)
        return float(cap_multiplier(count) * (count + 1) * rival_mean - ours)


class Verdicts:
    """Which value beats which, as the records stand."""

    def __init__(
        self, records: Mapping[float, Record], alpha: float, fewest_runs: int, all_pairs: int
    ) -> None:
        self._records, self._alpha, self._fewest_runs, self._all_pairs = (
            records,
            alpha,
            fewest_runs,
            all_pairs,
        )
        self._known: dict[tuple[float, float], bool] = {}
        self.eliminated = {value: record.eliminated for value, record in records.items()}

    def beats(self, one: float, other: float) -> bool:
        if self.eliminated[one] or self.eliminated[other]:
            return not self.eliminated[one]
        if (one, other) not in self._known:
            winner = self._winner(one, other)
            self._known[one, other], self._known[other, one] = winner == one, winner == other
        return self._known[one, other]

    def _winner(self, one: float, other: float) -> float | None:
        places, weights, costs = self._records[one].paired(self._records[other])
        # With every pair of the job run, nothing is left to chance.
        complete = len(places) == self._all_pairs
        if one == other or (weights.sum() < self._fewest_runs - 1e-9 and not complete):
            return None
        costs = with_finite_failures(costs)
        # Swaps keep the sum of both means, so their difference orders resamples just as their ratio does.
        differences = weights * (costs[:, 0] - costs[:, 1])
        lead = float(differences.sum())
        if lead and (complete or permutation_p(differences if lead < 0 else -differences) < self._alpha):
            return one if lead < 0 else other
        return None

    def successor(self, holder: float, required: list[int]) -> float:
        """The holder, unless a value beats it that has the `required` places and enough runs."""

        def merit(value: float) -> tuple[bool, float, int]:
            record = self._records[value]
            weights = [record.weight(place) for place in record.runs]
            mean = float(np.average([run.cost for run in record.runs.values()], weights=weights))
            return any(self.beats(other, value) for other in winners), mean, -len(record.runs)

        winners = [
            value
            for value, record in self._records.items()
            if len(record.runs) >= min(self._fewest_runs, self._all_pairs)
            and all(place in record.runs for place in required)
            and self.beats(value, holder)
        ]
        return min(winners, key=merit, default=holder)
