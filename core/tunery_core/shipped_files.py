"""Finding and replacing the files that a job or a study names, wherever in it they are."""

from collections.abc import Callable, Iterator
from typing import Any

from tunery_proto.base import Document
from tunery_proto.files import File

Location = tuple[str | int, ...]


def files_of(value: object, where: Location = ()) -> Iterator[tuple[Location, File]]:
    if isinstance(value, File):
        yield where, value
    else:
        for key, part in _parts(value):
            yield from files_of(part, (*where, key))


def with_files[D: Document](document: D, replace: Callable[[File], File]) -> D:
    changed: D = _replaced(document, replace)
    return changed


def _replaced(value: Any, replace: Callable[[File], File]) -> Any:
    if isinstance(value, File):
        return replace(value)
    parts = {key: _replaced(part, replace) for key, part in _parts(value)}
    if isinstance(value, Document):
        return value.model_copy(update={str(key): part for key, part in parts.items()})
    return tuple(parts.values()) if parts else value


def _parts(value: object) -> Iterator[tuple[str | int, object]]:
    if isinstance(value, Document):
        yield from ((name, part) for name, part in vars(value).items() if isinstance(part, Document | tuple))
    elif isinstance(value, tuple) and value and isinstance(value[0], Document):
        yield from enumerate(value)
