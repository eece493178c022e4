"""What the line-based formats share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tunery_core.errors import InputError
from tunery_core.text_files import MIB, read_text

MAX_FILE_BYTES = 16 * MIB
QUOTED = r""" "[^"]*+" | '[^']*+' """
_BEFORE_COMMENT = re.compile(r"""(?:"[^"]*+"|[^#])*+""")


def read_space_text(path: Path) -> str:
    """The text, with the no-break spaces that pasting from a page leaves as plain ones."""
    return read_text(path, MAX_FILE_BYTES).replace("\xa0", " ")


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines without their comments, leaving out empty ones."""
    for number, line in enumerate(text.split("\n"), start=1):
        if "#" in line and (match := _BEFORE_COMMENT.match(line)):
            line = match[0]
        if line := line.strip():
            yield number, line


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`" else text


def excerpt(text: str) -> str:
    return text if len(text) <= 60 else text[:60] + "…"


@contextmanager
def located(file: Path | None, line: int | None) -> Iterator[None]:
    """Gives an error that has no place yet this one."""
    try:
        yield
    except InputError as error:
        if error.file is not None or error.line is not None:
            raise
        raise InputError(error.cause, error.remedy, file=file, line=line) from None
