"""From the keys of a scenario to a job."""

import json
import re
from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from pydantic_core import PydanticSerializationError

from tunery_core.command_line import placeholders
from tunery_core.errors import InputError, suggest
from tunery_core.scenario.instance_tables import read_features, with_answers
from tunery_core.scenario.instances import find_instances
from tunery_core.scenario.keys import ScenarioKeys
from tunery_core.scenario.reading import Reading
from tunery_core.scenario.targets import build_target, kind_of
from tunery_core.space import Space
from tunery_core.space.domains import states_default
from tunery_core.space_formats import (
    from_configspace,
    inline_space,
    parse_space,
    read_configurations,
    read_space,
    with_default,
)
from tunery_core.wording import listed
from tunery_proto.base import Values
from tunery_proto.files import Instance
from tunery_proto.jobs import ConfiguratorChoice, JobSpec, Target
from tunery_proto.space import SpaceSpec
from tunery_proto.target import CommandTarget, WrapperTarget
lazy from tunery_core.simulation import simulated_scenario  # slow to import, and rarely needed

_TAKEN_AS_GIVEN = {
    "objective", "maximize", "cutoff", "penalty", "clock", "answer_tolerance", "discrete", "seed", "workers",
    "pool", "mix_cpu_models", "budget", "test_budget",
}  # fmt: skip
_SEED_WHEN_DETERMINISTIC = -1
"""What SMAC and ParamILS pass to a wrapper."""


def build_job(keys: ScenarioKeys, reading: Reading) -> JobSpec:
    fields = keys.model_dump(include=_TAKEN_AS_GIVEN, exclude_none=True)
    space = _space(keys, reading)
    if kind_of(keys.target, reading) == "simulate":
        fields |= _simulated(keys, space, reading)
    elif space is None:
        raise reading.source.error(
            (), "the key 'space' is missing", "Name a parameter file, or list them inline."
        )
    else:
        fields |= {"space": space, "target": build_target(keys.target, space, reading)}
        fields |= {
            "objective": _objective(keys, fields["target"], reading),
            "train": [Instance(name="default")],
        }
    target = fields["target"]
    fields |= _instances(keys, target, reading)
    fields["space"], fields["initial"] = _starting_points(keys, fields["space"], reading)
    _note_forgotten_defaults(fields["space"], reading)
    fields["deterministic"] = _ignores_seed(target) if keys.deterministic is None else keys.deterministic
    if fields["deterministic"] and isinstance(target, WrapperTarget) and target.protocol == "classic":
        for part in {"train", "test"} & fields.keys():
            seed = {"seed": _SEED_WHEN_DETERMINISTIC}
            fields[part] = [
                each.model_copy(update=seed) if each.seed is None else each for each in fields[part]
            ]
    fields |= {
        "name": keys.name or reading.base.name or "job",
        "memory_bytes": keys.memory,
        "configurator": _configurator(keys.configurator, reading),
    }
    spec = reading.source.validate(JobSpec, fields)
    _refuse_undecodable_names(spec, reading)
    return spec


def _refuse_undecodable_names(spec: JobSpec, reading: Reading) -> None:
    """Linux allows any bytes in a name, and the journal only text."""
    try:
        spec.model_dump_json()
    except PydanticSerializationError:
        text = json.dumps(spec.model_dump(), ensure_ascii=False, default=str)
        name = next(each for each in text.split('"') if re.search("[\ud800-\udfff]", each))
        raise InputError(f"{name!a} is not UTF-8", "Rename it.", file=reading.source.path) from None


def _space(keys: ScenarioKeys, reading: Reading) -> SpaceSpec | None:
    if isinstance(keys.space, str):
        with reading.source.at("forbidden"):
            forbidden = reading.existing(keys.forbidden) if keys.forbidden else None
        with reading.source.at("space"):
            if "\n" in keys.space:
                return _written_space(keys, forbidden)
            return read_space(reading.existing(keys.space), forbidden_file=forbidden, digits=keys.digits)
    for key in ("forbidden", "digits"):
        if getattr(keys, key) is not None:
            raise reading.source.error(
                (key,), f"'{key}' goes with an irace parameter file", "Move it into space."
            )
    with reading.source.at("space"):
        if keys.space is None or isinstance(keys.space, SpaceSpec):
            return keys.space
        if type(keys.space).__name__ == "ConfigurationSpace":
            return from_configspace(keys.space)
        return inline_space(reading.source, ("space",))


def _written_space(keys: ScenarioKeys, forbidden: Path | None) -> SpaceSpec:
    try:
        return parse_space(keys.space, forbidden_file=forbidden, digits=keys.digits)
    except InputError as error:
        if error.file or not error.line:
            raise
        raise InputError(f"in line {error.line} of the space: {error.cause}", error.remedy) from None


def _simulated(keys: ScenarioKeys, space: SpaceSpec | None, reading: Reading) -> dict[str, Any]:
    for key in keys.target.keys() - {"simulate"}:
        raise reading.source.error(("target", key), f"a simulated target has no '{key}'", "Remove it.")
    with reading.source.at("target", "simulate"):
        settings = keys.target["simulate"] or {}
        parts = simulated_scenario(
            settings, reading.base, space, keys.cutoff, keys.objective, bool(keys.maximize)
        )
    if keys.instances is not None and parts.target.solver.model == "runs":
        raise reading.source.error(("instances",), "a run table brings its own instances", "Remove this key.")
    return vars(parts)


def _objective(keys: ScenarioKeys, target: Target, reading: Reading) -> str:
    has_cost = isinstance(target, CommandTarget) and target.cost is not None
    objective = keys.objective or ("quality" if has_cost else "runtime")
    if objective == "quality" and isinstance(target, CommandTarget) and not has_cost:
        remedy = r"Add a pattern that finds it in the output, such as cost: ^best (\S+)"
        raise reading.source.error(("objective",), "the quality objective needs target.cost", remedy)
    if objective == "runtime" and keys.maximize:
        raise reading.source.error(
            ("maximize",), "maximize needs the quality objective", "Add objective: quality"
        )
    if objective == "runtime" and keys.cutoff is None:
        remedy = "Give one run's time limit, such as cutoff: 10s"
        raise reading.source.error(("objective",), "the runtime objective needs a cutoff", remedy)
    return objective


def _instances(keys: ScenarioKeys, target: Target, reading: Reading) -> dict[str, Any]:
    source, given = reading.source, keys.instances
    passed = "instance" in placeholders(target.command) if isinstance(target, CommandTarget) else None
    if given is None:
        if passed:
            raise source.error((), "the key 'instances' is missing", "Add instances: {train: FOLDER}")
        return {}
    train, test = find_instances(given, target, reading)
    if passed is False and len(train) + len(test) > 1:
        reading.notices.append("The command has no {instance}, so every instance gives the same call.")
    if given.answers:
        with source.at("instances", "answers"):
            answered = with_answers(reading.existing(given.answers), train + test)
        train, test = answered[: len(train)], answered[len(train) :]
        if unknown := sum(instance.answer is None for instance in answered):
            reading.notices.append(
                f"{given.answers} has no answer for {unknown} of {len(answered)} instances."
            )
    if isinstance(target, CommandTarget) and not target.answer and any(each.answer for each in train + test):
        remedy = r"Add a pattern that finds it in the output, such as answer: ^s (\w+)"
        raise source.error(("instances", "answers"), "known answers need target.answer", remedy)
    with source.at("instances", "features"):
        features = read_features(reading.existing(given.features), train, test) if given.features else None
    return {"train": train, "test": test, "features": features}


def _starting_points(keys: ScenarioKeys, spec: SpaceSpec, reading: Reading) -> tuple[SpaceSpec, list[Values]]:
    """The space with its baseline, and the configurations to try after that."""
    if keys.default:
        with reading.source.at("default"):
            spec = with_default(spec, keys.default)
    initial = []
    with reading.source.at("initial"):
        if isinstance(keys.initial, str):
            initial = read_configurations(reading.existing(keys.initial), spec)
        elif keys.initial:
            space = Space(spec)
            for index, values in enumerate(
                keys.initial if isinstance(keys.initial, list | tuple) else [keys.initial]
            ):
                with reading.source.at("initial", index):
                    if not isinstance(values, Mapping):
                        raise InputError("a configuration is names with values", "Write [{restart: luby}].")
                    initial.append(space.values(space.vector(values)))
    if initial and not spec.has_default:
        return with_default(spec, initial[0]), initial[1:]
    return spec, initial


def _note_forgotten_defaults(space: SpaceSpec, reading: Reading) -> None:
    lacking = [each.name for each in space.parameters if not states_default(each)]
    if not space.has_default and 0 < len(lacking) < len(space.parameters):
        reading.notices.append(f"No speed-up can be claimed without a default for {listed(lacking, 5)}.")


def _ignores_seed(target: Target) -> bool:
    return isinstance(target, CommandTarget) and "seed" not in placeholders(target.command)


def _configurator(given: str | dict[str, Any], reading: Reading) -> ConfiguratorChoice:
    settings = {"name": given} if isinstance(given, str) else dict(given)
    name = str(settings.pop("name", "auto")).lower()
    if not reading.remote:
        with reading.source.at("configurator"):
            installed_configurator(name)
    return ConfiguratorChoice(name=name, settings=settings)


def installed_configurator(name: str) -> str:
    installed = {entry.name for entry in entry_points(group="tunery.configurators")}
    if name.lower() not in installed:
        raise InputError(f"unknown configurator '{name}'", suggest(name, sorted(installed - {"given"})))
    return name
