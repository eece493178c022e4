"""The target: a command, a wrapper or a Python function."""

from collections.abc import Callable
from typing import Any

from tunery_core.command_line import check_placeholders, placeholders, value_text
from tunery_core.errors import suggest
from tunery_core.scenario.keys import CommandKeys, FunctionKeys, ProcessKeys, WrapperKeys
from tunery_core.scenario.pickling import pickled
from tunery_core.scenario.programs import Workplace
from tunery_core.scenario.reading import Reading, expand
from tunery_core.variables import expanded, names_a_variable
from tunery_proto.space import SpaceSpec
from tunery_proto.target import CommandTarget, FunctionTarget, WrapperTarget

KINDS = ("command", "wrapper", "function", "simulate")
_SEARCH_PATHS = ("PATH", "PYTHONPATH")
"""They are no secrets, and loading the scenario has already used them."""


def kind_of(given: dict[str, Any], reading: Reading) -> str:
    kinds = [kind for kind in KINDS if kind in given]
    if len(kinds) > 1:
        raise reading.source.error(
            ("target", kinds[1]), f"a target is a {kinds[0]} or a {kinds[1]}", "Keep one."
        )
    return kinds[0] if kinds else "command"


def build_target(
    given: dict[str, Any], space: SpaceSpec, reading: Reading
) -> CommandTarget | WrapperTarget | FunctionTarget:
    source = reading.source
    if isinstance(variables := given.get("env"), dict):
        spelt = {name: source.spellings.get(("target", "env", name)) for name in variables}
        given = given | {"env": {name: spelt[name] or value_text(value) for name, value in variables.items()}}
    kind = kind_of(given, reading)
    if kind == "command":
        return _command(source.validate(CommandKeys, given, ("target",)), space, reading)
    if kind == "wrapper":
        return _wrapper(source.validate(WrapperKeys, given, ("target",)), space, reading)
    function = given["function"] if callable(given["function"]) else None
    given = given | {"function": "given:directly"} if function else given
    return _function(source.validate(FunctionKeys, given, ("target",)), function, reading)


def _workplace(keys: ProcessKeys, reading: Reading) -> Workplace:
    with reading.source.at("target", "env"):
        env = {name: expanded(value) for name, value in keys.env.items()}
    place = Workplace(reading, env, elsewhere=reading.remote or keys.image is not None)
    for index, written in enumerate(keys.files):
        with reading.source.at("target", "files", index):
            place.ship(expand(written, reading.base))
    return place


def _fields(keys: ProcessKeys, place: Workplace, *without: str) -> dict[str, Any]:
    own = {
        name: text
        for name, text in keys.env.items()
        if names_a_variable(text) and name not in _SEARCH_PATHS and not place.reading.remote
    }
    return keys.model_dump(exclude=set(without)) | {
        "env": {name: value for name, value in place.env.items() if name not in own},
        "own_env": own,
        "files": tuple(place.files.values()),
    }


def _command(keys: CommandKeys, space: SpaceSpec, reading: Reading) -> CommandTarget:
    place = _workplace(keys, reading)
    with reading.source.at("target", "command"):
        command = _template(keys.command, place)
    with reading.source.at("target", "checker"):
        checker = _template(keys.checker, place) if keys.checker else None
    target = CommandTarget(**_fields(keys, place) | {"command": command, "checker": checker})
    names = [parameter.name for parameter in space.parameters]
    conditional = [parameter.name for parameter in space.parameters if parameter.parents()]
    # One key at a time, so that a complaint gets that key's line.
    for key in ("command", "checker", "param_format", "param_formats"):
        with reading.source.at("target", key):
            alone = CommandTarget.model_validate({"command": command, key: getattr(target, key)})
            check_placeholders(alone, names, conditional)
    _check_value_formats(target, space, reading)
    return target


def _template(words: list[str], place: Workplace) -> tuple[str, ...]:
    """Braces in the name of the scenario's folder are no placeholders."""
    folder = escaped = str(place.reading.base)
    for name in set(placeholders((folder,))):
        escaped = escaped.replace(f"{{{name}}}", f"{{{{{name}}}}}")
    return tuple(word.replace(folder, escaped) for word in place.private_command(words))


def _check_value_formats(target: CommandTarget, space: SpaceSpec, reading: Reading) -> None:
    for parameter in space.parameters:
        formats = target.param_formats.get(parameter.name)
        if isinstance(formats, dict) and not parameter.numeric:
            values = [value_text(value) for value in parameter.values]
            for value in formats.keys() - set(values):
                where = ("target", "param_formats", parameter.name, value)
                raise reading.source.error(
                    where, f"'{parameter.name}' is never '{value}'", suggest(value, values)
                )


def _wrapper(keys: WrapperKeys, space: SpaceSpec, reading: Reading) -> WrapperTarget:
    place = _workplace(keys, reading)
    directory = None
    if keys.directory is not None or not (keys.files or keys.image):
        with reading.source.at("target", "directory"):
            directory = str((reading.path if place.elsewhere else reading.existing)(keys.directory or "."))
    with reading.source.at("target", "wrapper"):
        command = (
            place.command_in(directory, keys.wrapper) if directory else place.private_command(keys.wrapper)
        )
    for name in keys.switches.keys() - {each.name for each in space.parameters}:
        remedy = suggest(name, (each.name for each in space.parameters))
        raise reading.source.error(("target", "switches", name), f"'{name}' is no parameter", remedy)
    resolved = {
        "command": command,
        "directory": directory,
        "switches": _switches(keys.protocol, space) | keys.switches,
    }
    return WrapperTarget(**_fields(keys, place, "wrapper") | resolved)


def _switches(protocol: str, space: SpaceSpec) -> dict[str, str]:
    given = {each.name: each.switch for each in space.parameters if each.switch is not None}
    if protocol == "irace":
        return {each.name: f"--{each.name} " for each in space.parameters} | given
    # irace's AClib mode puts a dash before each switch, and a space after it.
    return {name: f"-{switch} " for name, switch in given.items()} if protocol == "aclib2" else {}


def _function(keys: FunctionKeys, function: Callable[..., Any] | None, reading: Reading) -> FunctionTarget:
    place = _workplace(keys, reading)
    with reading.source.at("target", "function"):
        if function:
            return FunctionTarget(pickled=pickled(function), **_fields(keys, place, "function"))
        module, _, name = keys.function.rpartition(":")
        if not module.endswith(".py") and reading.path(f"{module}.py").is_file():
            module += ".py"
        if module.endswith(".py"):
            module = place.local(str(reading.existing(module)), is_code=True)
        place.import_from([str(reading.base)])
    return FunctionTarget(**_fields(keys, place) | {"function": f"{module}:{name}"})
