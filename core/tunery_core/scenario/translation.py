"""Turning another tool's settings into the keys of scenario.yaml, each still tied to its own line."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tunery_core.errors import InputError, suggest
from tunery_core.yaml_files import Location

_NO_LIMIT = 2**31 - 1
_TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class Setting(NamedTuple):
    key: str
    """As it was written."""
    value: Any
    line: int


class SearchSetting(NamedTuple):
    """A setting of one configurator, and its name in Tunery. Without one, only `usual` can be honoured."""

    name: str | None
    convert: Callable[[Any], Any] = str
    usual: Any = None


def folded(key: str) -> str:
    return re.sub(r"[-_\s]", "", key).lower()


def number(value: Any) -> float:
    try:
        result = float(value)
    except TypeError, ValueError:
        result = math.nan
    if math.isnan(result):
        raise ValueError(f"'{value}' is not a number")
    return int(result) if result.is_integer() and abs(result) < 2**53 else result


def limit(value: Any) -> float | None:
    """None for each way of saying that there is no limit."""
    amount = 0 if str(value).lower() in ("max", "none") else number(value)
    return None if amount in (0, -1) or amount >= _NO_LIMIT else amount


def word(value: Any) -> str:
    return str(value).lower()


def truth(value: Any) -> bool:
    if word(value) not in _TRUTHS:
        raise ValueError(f"'{value}' is neither true nor false")
    return _TRUTHS[word(value)]


@dataclass
class Translation:
    path: Path
    settings: dict[str, Setting] = field(default_factory=dict)
    """Those that nothing has taken yet, by their usual key."""
    mapping: dict[str, Any] = field(default_factory=dict)
    """Paths in it are absolute `Path` objects."""
    lines: dict[Location, int] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def add(self, setting: Setting, usual_keys: Mapping[str, str]) -> None:
        """`usual_keys` has the usual spelling for each folded one."""
        if (key := usual_keys.get(folded(setting.key))) is None:
            remedy = suggest(setting.key, dict.fromkeys(usual_keys.values()))
            raise self.error(setting, f"unknown key '{setting.key}'", remedy)
        earlier = self.settings.get(key)
        if earlier and earlier.value != setting.value:
            self.notices.append(f"'{setting.key}' on line {setting.line} replaces line {earlier.line}.")
        self.settings[key] = setting

    def read(self, key: str, convert: Callable[[Any], Any] = str) -> Any:
        if (setting := self.settings.get(key)) is None:
            return None
        try:
            return convert(setting.value)
        except ValueError as error:
            raise self.error(setting, f"{setting.key}: {error}") from None

    def take(self, key: str, convert: Callable[[Any], Any] = str) -> Any:
        value = self.read(key, convert)
        self.settings.pop(key, None)
        return value

    def move(self, key: str, place: str, convert: Callable[[Any], Any] = str) -> None:
        setting = self.settings.get(key)
        self.put(place, self.take(key, convert), setting)

    def put(self, place: str, value: Any, origin: Setting | None = None) -> None:
        """Sets a dotted key of the mapping, unless the value is None."""
        if value is None:
            return
        *parents, last = location = tuple(place.split("."))
        section = self.mapping
        for parent in parents:
            section = section.setdefault(parent, {})
        section[last] = value
        if origin:
            self.lines[location] = origin.line
            self.lines.setdefault(location[:1], origin.line)

    def refuse(self, keys: Iterable[str], remedy: str = "Remove it.") -> None:
        for key in keys:
            if setting := self.settings.get(key):
                cause = f"{setting.key} = {setting.value} would change the result, and is not supported"
                raise self.error(setting, cause, remedy)

    def choose_configurator(self, name: str, known: Mapping[str, SearchSetting]) -> None:
        """Gives the running configurator its own settings."""
        self.put("configurator.name", name)
        for key, (ours, convert, usual) in known.items():
            if ours:
                self.move(key, f"configurator.{ours}", convert)
            elif self.read(key, convert) == usual:
                self.take(key)
            else:
                self.refuse([key], f"Remove it, or use another configurator than {name}.")

    def pass_over(self, keys: Iterable[str], reason: str) -> None:
        passed = [self.settings.pop(key) for key in keys if key in self.settings]
        if passed:
            self.notices.append(f"{reason}: {', '.join(setting.key for setting in passed)}.")

    def run_one_at_a_time(self, workers: int | None) -> None:
        """The wrapper was written for a tool that calls it in turn, and may share scratch files."""
        if workers is None and "workers" not in self.mapping:
            self.put("workers", 1)
            self.notices.append("The wrapper is called one run at a time; --workers N calls it in parallel.")

    def error(self, setting: Setting | None, cause: str, remedy: str = "") -> InputError:
        return InputError(cause, remedy, file=self.path, line=setting.line if setting else None)
