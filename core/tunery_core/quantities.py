"""Durations and sizes as people write them: `1h 30m`, `0.5s`, `2GiB`.

The parsers raise ValueError, which pydantic and typer both turn into a message with its place.
"""

import math
import re

_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_TERM = re.compile(rf"({_NUMBER})\s*([a-z]*)\s*")
_LONGEST = 100
_SECONDS = {
    unit: seconds
    for units, seconds in [
        ("ms msec millisecond milliseconds", 0.001),
        ("s sec secs second seconds", 1),
        ("m min mins minute minutes", 60),
        ("h hr hrs hour hours", 3600),
        ("d day days", 86400),
        ("w week weeks", 604800),
    ]
    for unit in units.split()
}
_BYTES = {"b": 1, "byte": 1, "bytes": 1} | {
    prefix + suffix: base**power
    for power, prefix in enumerate("kmgt", start=1)
    for suffix, base in [("", 1024), ("i", 1024), ("ib", 1024), ("b", 1000)]
}
_SMALLEST_BARE_SIZE = 2**20


def parse_duration(value: str | float) -> float:
    """Seconds, more than zero. A bare number is seconds; `h:mm:ss` is read too."""
    text = str(value).strip().lower()
    if clock := re.fullmatch(r"(\d+):([0-5]\d):([0-5]\d)", text):
        text = "{}h{}m{}s".format(*clock.groups())
    terms = _terms(text)
    if len(terms) == 1 and not terms[0][1]:
        seconds = terms[0][0]
    else:
        seconds = sum(number * _SECONDS.get(unit, math.nan) for number, unit in terms)
    if not 0 < seconds < math.inf:
        raise ValueError(f"'{value}' is not a time above zero, such as 0.5s, 20m, 1h30m or 2d")
    return seconds


def parse_size(value: str | float) -> int:
    """Bytes. `G`, `Gi` and `GiB` count in 1024s, `GB` in 1000s."""
    terms = _terms(str(value).strip().lower())
    number, unit = terms[0] if len(terms) == 1 else (math.nan, "b")
    if not unit and number < _SMALLEST_BARE_SIZE:
        # Other tools read such a number as megabytes.
        raise ValueError(f"'{value}' needs a unit, as in {value}MiB")
    size = number * _BYTES.get(unit or "b", math.nan)
    if not 1 <= size < 2**63:
        raise ValueError(f"'{value}' is not a size, such as 512MiB or 2GiB")
    return round(size)


def format_duration(seconds: float) -> str:
    """Three digits below a minute, else the two largest units; `parse_duration` reads it back."""
    if seconds < 59.95:
        return f"{float(f'{seconds:.3g}'):.6f}".rstrip("0").rstrip(".") + "s"
    for large, small in ("ms", "hm", "dh"):
        whole, rest = divmod(round(seconds / _SECONDS[small]), round(_SECONDS[large] / _SECONDS[small]))
        if whole < (60 if large == "m" else 48) or large == "d":
            break
    return f"{whole}{large} {rest}{small}" if rest else f"{whole}{large}"


def _terms(text: str) -> list[tuple[float, str]]:
    """Each number with its unit; none if the text holds anything else."""
    if len(text) > _LONGEST or _TERM.sub("", text):
        return []
    return [(float(number), unit) for number, unit in _TERM.findall(text)]
