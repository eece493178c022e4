"""Decides which answers are wrong: against the known answer, else the default's, else the majority's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from tunery_proto.files import Instance
from tunery_scheduler.search.history import Configuration, Run

_SYNONYMS = {"satisfiable": "sat", "unsatisfiable": "unsat"}


def agree(first: str, second: str, tolerance: float) -> bool:
    try:
        return math.isclose(float(first), float(second), rel_tol=tolerance, abs_tol=tolerance)
    except ValueError:
        first, second = first.strip().casefold(), second.strip().casefold()
        return _SYNONYMS.get(first, first) == _SYNONYMS.get(second, second)


@dataclass(eq=False)
class _Camp:
    """The runs on one instance that gave the same answer."""

    answer: str
    runs: list[Run] = field(default_factory=list)
    voters: dict[Configuration, None] = field(default_factory=dict)
    wrong: bool = False


class Referee:
    def __init__(self, instances: Sequence[Instance], tolerance: float) -> None:
        self._tolerance = tolerance
        self._references = {
            index: each.answer for index, each in enumerate(instances) if each.answer is not None
        }
        self._camps: dict[int, list[_Camp]] = {}

    @property
    def has_heard_answers(self) -> bool:
        return bool(self._camps)

    def is_unverified(self, instance: int) -> bool:
        return instance in self._camps and instance not in self._references

    def is_disputed(self, instance: int) -> bool:
        return self.is_unverified(instance) and len(self._camps[instance]) > 1

    def hear(self, run: Run, answer: str) -> list[tuple[Run, bool]]:
        """The runs whose verdict this answer changes, each with whether it is now wrong."""
        instance = run.pair.instance
        if run.configuration.number == 0:
            self._references.setdefault(instance, answer)
        camps = self._camps.setdefault(instance, [])
        camp = next((camp for camp in camps if agree(camp.answer, answer, self._tolerance)), None)
        if camp is None:
            camps.append(camp := _Camp(answer))
        camp.voters[run.configuration] = None

        reference = self._references.get(instance) or _majority(camps)
        changes = []
        for each in camps:
            wrong = reference is not None and not agree(each.answer, reference, self._tolerance)
            if wrong != each.wrong:
                each.wrong = wrong
                changes += [(earlier, wrong) for earlier in each.runs]
        camp.runs.append(run)
        return [*changes, (run, True)] if camp.wrong else changes


def _majority(camps: list[_Camp]) -> str | None:
    largest = max(camps, key=lambda camp: len(camp.voters))
    return largest.answer if 2 * len(largest.voters) > sum(len(camp.voters) for camp in camps) else None
