"""One stream of a run's output: searched as it passes, with only its end kept."""

import os
import re
import signal
from functools import lru_cache

from tunery_runner.keeper.protocol import MAX_SAVED_OUTPUT, write_all

PIPE_BYTES = 65536
_WINDOW = 4 * PIPE_BYTES
_LONGEST_LINE = 4 * _WINDOW
_TAIL = 4096
_SEARCH_SECONDS = 2
_STARTS_WITH_ANYTHING = re.compile(r"\(?\.[*+][^?]")


class SlowPatternError(Exception):
    """While a search runs, nothing watches the run's limits."""


class Output:
    def __init__(self, patterns: tuple[str | None, ...], save_to: str | None = None) -> None:
        self._saved = os.open(save_to, os.O_WRONLY | os.O_CREAT, 0o600) if save_to else None
        self.reader, self.writer = os.pipe()
        os.set_blocking(self.reader, False)
        self.size = 0
        self.matches: list[str | None] = [None] * len(patterns)
        self._patterns = patterns
        self._unsearched = bytearray()

    def read(self) -> bool:
        """Take what the pipe holds. Returns False if it holds nothing."""
        try:
            chunk = os.read(self.reader, PIPE_BYTES)
        except BlockingIOError:
            return False
        self.size += len(chunk)
        self._unsearched += chunk
        if self._saved is not None and self.size <= MAX_SAVED_OUTPUT:
            write_all(self._saved, chunk)
        if len(self._unsearched) > _WINDOW:
            self._advance()
        return True

    def finish(self, cut_short: bool) -> str:
        """Search the rest, once all the writers have ended, and return the end of the text."""
        while self.read():
            pass
        if not self.size:
            return ""
        data = self._unsearched
        # A run that was stopped in the middle of "cost 1234" has not reached the cost 12.
        self._search(data[: _last_line_start(data, len(data))] if cut_short else data)
        return _text(data[-_TAIL:])

    def close(self) -> None:
        os.close(self.reader)
        os.close(self.writer)  # not earlier: the end of the pipe would wake the keeper for nothing
        if self._saved is not None:
            os.close(self._saved)

    def _advance(self) -> None:
        """Search the whole lines and drop them, but for an overlap in which a longer match may start."""
        data = self._unsearched
        end = _last_line_start(data, len(data))
        if end > 2 * _TAIL:
            self._search(data[:end])
            del data[: _last_line_start(data, end - _TAIL) or end]
        elif len(data) > _LONGEST_LINE:
            self._search(data)
            data[:-_TAIL] = b"\0"  # what is left must not look like the start of a line

    def _search(self, data: bytearray) -> None:
        text = "\n" + _text(data) if any(self._patterns) else ""
        for index, pattern in enumerate(self._patterns):
            if pattern and (found := _last_match_in_time(pattern, text)) is not None:
                self.matches[index] = found


def _last_line_start(data: bytearray, end: int) -> int:
    return max(data.rfind(b"\n", 0, end), data.rfind(b"\r", 0, end)) + 1


def _text(data: bytearray) -> str:
    text = data.decode(errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _last_match_in_time(pattern: str, text: str) -> str | None:
    def give_up(*_: object) -> None:
        raise SlowPatternError(f"the pattern {pattern} is too slow on this output; start it with ^ or a word")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, _SEARCH_SECONDS)
    try:
        return _last_match(pattern, text)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _last_match(pattern: str, text: str) -> str | None:
    exact, quick = _compiled(pattern)
    if not (first := quick.search(text)):
        return None
    last = None
    for match in exact.finditer(text, max(first.start(), 1)):
        last = match
    return next((group for group in last.groups() if group is not None), last[0]) if last else None


@lru_cache(maxsize=64)
def _compiled(pattern: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The pattern, and its twin for a first look: `re` finds a newline many times faster than a ^."""
    if _STARTS_WITH_ANYTHING.match(pattern):
        pattern = "^" + pattern  # the same matches, without a new try at each character of a long line
    quick = "\n" + pattern[1:] if pattern.startswith("^") else pattern
    return re.compile(pattern, re.MULTILINE), re.compile(quick, re.MULTILINE)
