"""YAML that remembers its lines, so that any complaint about a value can point at it.

Scalars follow YAML 1.2: `on`, `off`, `no` and `1:30` stay text, and `1e-4` is a number. Keys are text.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from tunery_core.errors import InputError, suggest
from tunery_core.text_files import read_text

MAX_DEPTH = 100
MAX_VALUES = 2_000_000
"""Counted with aliases expanded."""

Location = tuple[str | int, ...]

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?(?:0|[1-9]\d{0,30})")
_REAL = re.compile(r"[-+]?(?:(?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)")
_UNSEEN = re.compile(r"^\t|(?<=[ :])\t|\xa0", re.MULTILINE)
_SYNTAX_REMEDY = (
    "Indent with spaces, put a space after each key's colon, and put single quotes around "
    "a value that starts with *, { or [, or that holds ': '."
)


@dataclass(frozen=True)
class YamlFile:
    """Plain data, and where each part of it stands. `YamlFile(data)` wraps data that has no file."""

    data: Any
    path: Path | None = None
    lines: dict[Location, int] = field(default_factory=dict)
    spellings: dict[Location, str] = field(default_factory=dict)
    """Numbers and booleans as they were written."""

    def line(self, location: Location) -> int | None:
        """The line of that part, or of the nearest one around it."""
        known: Location = ()
        for part in location:
            if (*known, part) in self.lines:
                known = (*known, part)
        return self.lines.get(known)

    def error(self, location: Location, cause: str, remedy: str = "") -> InputError:
        return InputError(cause, remedy, file=self.path, line=self.line(location))

    @contextmanager
    def at(self, *location: str | int) -> Iterator[None]:
        """Blames this part for any error inside that has no line of its own."""
        try:
            yield
        except ValidationError as error:
            raise self._explain(error, None, location) from None
        except InputError as error:
            if error.line is not None and error.file is not None:
                raise
            named = f"{error.file}: " if error.file not in (None, self.path) else ""
            raise self.error(location, named + error.cause, error.remedy) from None

    def validate[Model: BaseModel](self, model: type[Model], data: Any, location: Location = ()) -> Model:
        """Checks `data`, which stands at `location`, against a model."""
        try:
            return model.model_validate(data)
        except ValidationError as error:
            raise self._explain(error, model, location) from None

    def _explain(
        self, error: ValidationError, model: type[BaseModel] | None, location: Location
    ) -> InputError:
        # A misspelt key also makes the right one missing, and is the cause of the two.
        fault = max(error.errors(), key=lambda fault: (fault["type"] == "extra_forbidden", len(fault["loc"])))
        where = (*location, *fault["loc"])
        inside = f" in '{_dotted(where[:-1])}'" if where[:-1] else ""
        if fault["type"] == "extra_forbidden":
            keys = _keys_at(model, fault["loc"][:-1])
            remedy = suggest(str(where[-1]), keys) if keys else "Remove it."
            return self.error(where, f"unknown key '{where[-1]}'{inside}", remedy)
        if fault["type"] == "missing":
            return self.error(where, f"the key '{where[-1]}' is missing{inside}", "Add it.")
        return self.error(where, f"{_dotted(where)}: {_complaint(fault)}" if where else _complaint(fault))


def read_yaml(path: Path) -> YamlFile:
    return parse_yaml(read_text(path), path)


def parse_yaml(text: str, path: Path | None = None) -> YamlFile:
    builder = _Builder(text, path)
    try:
        return YamlFile(builder.document(), path, builder.lines, builder.spellings)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "simple key" in (error.context or "") else error.problem_mark
        cause = " ".join(filter(None, ["this is not valid YAML:", error.problem, error.context]))
        line = mark.line + 1 if mark else None
        if line and (unseen := _UNSEEN.search("\n".join(text.split("\n", line)[max(line - 2, 0) : line]))):
            kind = "a tab" if unseen[0] == "\t" else "a no-break space"
            cause = f"this is not valid YAML: this line or the one before has {kind}"
        raise InputError(cause, _SYNTAX_REMEDY, file=path, line=line) from None
    except yaml.YAMLError:
        raise InputError("the file holds control characters", "Save it as plain text.", file=path) from None


class _Builder:
    """Builds data from the parser's events, which unlike PyYAML's own composer can be bounded."""

    def __init__(self, text: str, path: Path | None) -> None:
        self.events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self.path = path
        self.lines: dict[Location, int] = {}
        self.spellings: dict[Location, str] = {}
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.count = 0

    def document(self) -> Any:
        data = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                first = next(self.events)
                if (value := self._value(first, ())) is not None:
                    if data is not None:
                        raise self._error(first, "a second document starts here", "Remove the '---' line.")
                    data = value
        return data

    def _value(self, event: Any, location: Location) -> Any:
        self.lines.setdefault(location, event.start_mark.line + 1)
        before = self.count
        self.count += 1
        if len(location) > MAX_DEPTH or self.count > MAX_VALUES:
            limits = f"more than {MAX_VALUES:,} values or {MAX_DEPTH} levels"
            raise self._error(event, f"the file has {limits}", "Move long lists to files of their own.")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._error(event, f"'*{event.anchor}' is read as an alias", "Put quotes around it.")
            value, size = self.anchors[event.anchor]
            self.count += size
            return value
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, location)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*location, index)) for index, item in enumerate(self._children())]
        else:
            value = self._mapping(location)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.count - before)
        return value

    def _scalar(self, event: Any, location: Location) -> Any:
        text = event.value
        if not event.implicit[0]:
            return text
        if text.lower() in _WORDS:
            self.spellings[location] = text
            return _WORDS[text.lower()]
        kind = int if _INTEGER.fullmatch(text) else float if _REAL.fullmatch(text) else str
        if kind is not str:
            self.spellings[location] = text
        return kind(text)

    def _mapping(self, location: Location) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key in self._children():
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error(key, "a key must be plain text", _SYNTAX_REMEDY)
            inner = (*location, key.value)
            if key.value in mapping:
                raise self._error(
                    key, f"'{key.value}' is already set on line {self.lines[inner]}", "Keep one."
                )
            self.lines[inner] = key.start_mark.line + 1 if key.start_mark else 1
            mapping[key.value] = self._value(next(self.events), inner)
        return mapping.pop("<<") | mapping if isinstance(mapping.get("<<"), dict) else mapping

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _error(self, event: Any, cause: str, remedy: str) -> InputError:
        return InputError(cause, remedy, file=self.path, line=event.start_mark.line + 1)


def _dotted(location: Location) -> str:
    """The keys on the way, without list positions and pydantic's labels for the members of a union."""
    labels = ("str", "int", "float", "bool")
    return ".".join(
        part for part in location if isinstance(part, str) and "[" not in part and part not in labels
    )


def _complaint(fault: ErrorDetails) -> str:
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    found = "nothing" if fault["input"] is None else f"{fault['input']!r:.60}"
    if fault["type"] in ("model_type", "dict_type"):
        return f"expected 'key: value' pairs, not {found}"
    if fault["type"] in ("list_type", "tuple_type"):
        return f"expected a list, not {found}"
    return f"{fault['msg'].replace('Input should be', 'expected')}, not {found}"


def _keys_at(model: type[BaseModel] | None, location: Location) -> list[str]:
    models = _models_in(model)
    for part in location:
        fields = [model.model_fields[str(part)] for model in models if part in model.model_fields]
        models = [inner for entry in fields for inner in _models_in(entry.annotation)] or models
    return [entry.alias or name for model in models for name, entry in model.model_fields.items()]


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if arguments := get_args(annotation):
        return [model for argument in arguments for model in _models_in(argument)]
    return [annotation] if isinstance(annotation, type) and issubclass(annotation, BaseModel) else []
