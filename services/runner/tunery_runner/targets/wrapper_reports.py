"""Reading what a wrapper printed."""

import json
from typing import Literal, NamedTuple

from tunery_runner.targets.call import finite

Status = Literal["solved", "timeout", "memout", "crashed", "abort"]

_PREFIX = (
    r"^[ \t]*(?i:(?:final[ \t]+)?result[ \t]+(?:of|for)[ \t]+"
    r"(?:(?:this[ \t]+)?algorithm[ \t]+run|paramils|smac|hal|this[ \t]+wrapper))[ \t]*:[ \t]*"
)
RESULT_PATTERNS = (_PREFIX + r"(\{.*)", _PREFIX + r"([^{\s].*)")
"""The result as JSON, and as a classic line."""

_STATUSES: dict[str, tuple[Status, str | None]] = {
    "SAT": ("solved", "SAT"),
    "SATISFIABLE": ("solved", "SAT"),
    "UNSAT": ("solved", "UNSAT"),
    "UNSATISFIABLE": ("solved", "UNSAT"),
    "SUCCESS": ("solved", None),
    "TIMEOUT": ("timeout", None),
    "MEMOUT": ("memout", None),
    "CRASHED": ("crashed", None),
    "ABORT": ("abort", None),
}
_NO_COST = 2**32 - 1


class ReportError(Exception):
    """The wrapper's output says nothing usable."""


class Report(NamedTuple):
    status: Status
    seconds: float | None
    cost: float | None
    answer: str | None = None
    note: str = ""


def read_result(as_json: str | None, classic: str | None) -> Report:
    if as_json is not None:
        try:
            fields = json.loads(as_json)
        except ValueError, RecursionError:
            raise ReportError(f"the wrapper's result is not valid JSON: {as_json[:200]}") from None
        return _report(*(fields.get(key) for key in ("status", "runtime", "cost", "misc")))
    if classic is None:
        raise ReportError(
            "the wrapper printed no line such as 'Result of this algorithm run: SAT, 1.5, 0, 0, 42'"
        )
    if len(parts := [part.strip() for part in classic.split(",", 5)]) < 5:
        raise ReportError(
            f"the wrapper's result is not 'status, runtime, runlength, quality, seed': {classic[:200]}"
        )
    return _report(parts[0], parts[1], parts[3], "".join(parts[5:]))


def read_irace(output: str) -> Report:
    numbers = [finite(word) for word in output.split()]
    if len(numbers) not in (1, 2) or None in numbers:
        raise ReportError("the target runner must print only 'cost' or 'cost time', as finite numbers")
    return Report("solved", numbers[1] if len(numbers) == 2 else None, numbers[0])


def _report(word: object, runtime: object, cost: object, note: object) -> Report:
    if not (known := _STATUSES.get(str(word).upper())):
        raise ReportError(f"the wrapper reported the unknown status {str(word)[:50]!r}")
    status, answer = known
    seconds, quality = finite(runtime), finite(cost)
    if status == "solved" and seconds is None and runtime is not None:
        raise ReportError(f"the wrapper's running time {str(runtime)[:50]!r} is not a finite number")
    printable = str(note or "")[:500].encode(errors="replace").decode()
    return Report(status, seconds, None if quality == _NO_COST else quality, answer, printable)
