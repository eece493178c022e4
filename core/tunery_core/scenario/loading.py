"""Reading a scenario in any format."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tunery_core.errors import InputError
from tunery_core.scenario import irace_keys, smac_keys
from tunery_core.scenario.job import build_job, installed_configurator
from tunery_core.scenario.keys import ScenarioKeys
from tunery_core.scenario.reading import Reading, absolute
from tunery_core.scenario.smac import translate_smac
from tunery_core.scenario.translation import Translation, folded
from tunery_core.text_files import MIB, read_text
from tunery_core.yaml_files import YamlFile, parse_yaml
from tunery_proto.jobs import JobSpec
lazy from tunery_core.scenario.irace import translate_irace  # its grammar is needed nowhere else

MAX_BYTES = 16 * MIB
MAX_FOREIGN_BYTES = MIB
_ASSIGNED_KEY = re.compile(r"^[ \t]*-{0,2}([A-Za-z][\w.-]*+)[ \t]*(?:=|<-)", re.MULTILINE)
_YAML_KEY = re.compile(r"""^[ \t{]*["']?(?:target|budget|space)["']?[ \t]*:""", re.MULTILINE)


@dataclass(frozen=True)
class Scenario:
    spec: JobSpec
    notices: list[str]
    """One line each, for the user to see before the job starts."""


def load_scenario(
    path: Path,
    *,
    configurator: str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    remote: bool = False,
) -> Scenario:
    """The keywords replace what the file says. With `remote`, the solver need not be on this machine."""
    path = Path(path)
    if path.is_dir():
        path = next(filter(Path.is_file, (path / "scenario.yaml", path / "scenario.txt")), path)
    text = read_text(path, MAX_BYTES)
    if translation := translate(text, path, configurator, workers):
        source, notices = (
            YamlFile(with_paths(translation.mapping, str), path, translation.lines),
            translation.notices,
        )
    else:
        source, notices = parse_yaml(text, path), []
    reading = Reading(source, Path(absolute(path.parent, Path.cwd())), remote, notices)
    return _scenario(reading, configurator, seed, workers)


def scenario_from_mapping(
    mapping: Mapping[str, Any],
    base: Path,
    *,
    configurator: str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    remote: bool = False,
) -> Scenario:
    """The keys of scenario.yaml, where `target` may also be a function and `space` a ConfigSpace."""
    data = with_paths(dict(mapping), str)
    if callable(data.get("target")):
        data["target"] = {"function": data["target"]}
    return _scenario(
        Reading(YamlFile(data), Path(absolute(base, Path.cwd())), remote), configurator, seed, workers
    )


def translate(text: str, path: Path, configurator: str | None, workers: int | None) -> Translation | None:
    """Another tool's scenario in Tunery's keys; None if it is YAML."""
    keys = {folded(key) for key in _ASSIGNED_KEY.findall(text)}
    if not keys or _YAML_KEY.search(text):
        return None
    if len(text) > MAX_FOREIGN_BYTES:
        raise InputError("the file is larger than 1 MiB", "Check that it is the right one.", file=path)
    if "\0" in text:
        raise InputError("the file holds control characters", "Save it as plain text.", file=path)
    configurator = configurator and configurator.lower()
    if len(keys & irace_keys.USUAL_KEYS.keys()) > len(keys & smac_keys.USUAL_KEYS.keys()):
        return translate_irace(text, path, configurator, workers)
    return translate_smac(text, path, configurator, workers)


def with_paths(data: Any, spell: Callable[[Path], str]) -> Any:
    """The same data, with every `Path` as text."""
    if type(data) is dict:
        return {key: with_paths(value, spell) for key, value in data.items()}
    if type(data) in (list, tuple):
        return type(data)(with_paths(item, spell) for item in data)
    return spell(data) if isinstance(data, Path) else data


def _scenario(reading: Reading, configurator: str | None, seed: int | None, workers: int | None) -> Scenario:
    if not isinstance(reading.source.data, dict):
        raise reading.source.error((), "this is not a scenario", "`tunery init` writes one to start from.")
    data = dict(reading.source.data)
    if isinstance(data.get("target"), str | list):
        data["target"] = {"command": data["target"]}
    if data.get("instances") is not None and not isinstance(data["instances"], dict):
        data["instances"] = {"train": data["instances"]}
    own = data.get("configurator")
    own_name = own.get("name", "auto") if isinstance(own, dict) else own
    if configurator and configurator.lower() != str(own_name).lower():
        if isinstance(own, dict) and own.keys() - {"name"}:
            reading.notices.append(f"The settings for {own_name} are not used, as {configurator} is running.")
        data["configurator"] = configurator if reading.remote else installed_configurator(configurator)
    data |= {key: value for key, value in [("seed", seed), ("workers", workers)] if value is not None}
    return Scenario(build_job(reading.source.validate(ScenarioKeys, data), reading), reading.notices)
