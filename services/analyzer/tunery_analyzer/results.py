"""A table of results, from a study or from anyone's CSV."""

from dataclasses import dataclass, field

from tunery_core.arrays import Floats


@dataclass(frozen=True)
class Results:
    """Scenarios by contenders. The default, if there is one, is a contender too."""

    scenarios: list[str]
    contenders: list[str]
    values: Floats
    """As shown to the reader; NaN is a missing result."""
    signs: Floats
    """By scenario: 1 where lower is better, -1 where higher is."""
    default: int | None
    repetitions: dict[tuple[int, int], Floats] = field(default_factory=dict)
    """The real repetitions behind a value, where there are several."""
    rank_values: Floats | None = None
    """What ranks and Shapley values use, if not `values`: times without the penalty."""
    notes: list[str] = field(default_factory=list)

    @property
    def costs(self) -> Floats:
        return self.values * self.signs[:, None]

    @property
    def rank_costs(self) -> Floats:
        return self.costs if self.rank_values is None else self.rank_values * self.signs[:, None]

    @property
    def configurators(self) -> list[int]:
        return [column for column in range(len(self.contenders)) if column != self.default]
