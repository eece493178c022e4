"""The two ways in which a command fails: bad input (exit status 2), or anything else (1)."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class TuneryError(Exception):
    """A failure whose message is meant for the user."""


class InputError(TuneryError):
    """Something that the user gave is wrong: where, why, and what to do."""

    def __init__(
        self, cause: str, remedy: str = "", *, file: Path | str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        problem = f"{place}: {self.cause}" if place else self.cause
        return f"{problem}\n{self.remedy}" if self.remedy else problem


def suggest(word: str, known: Iterable[str]) -> str:
    """A remedy for a misspelt name: the nearest one, or else the choice."""
    names = list(known)
    if nearest := get_close_matches(word.lower(), names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(names[:30])}{', …' if len(names) > 30 else ''}."
