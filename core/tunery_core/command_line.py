"""From a command's template and a configuration to the arguments of one call."""

import re
import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from tunery_core.errors import InputError, suggest
from tunery_proto.base import Value, Values
from tunery_proto.target import CommandTarget, ProcessTarget

OWN_PYTHON = "{python}"
"""As a command's first word: the interpreter of the runner, whichever that turns out to be."""
COMMAND_PLACEHOLDERS = ("params", "params_file", "instance", "seed", "cutoff")
CHECKER_PLACEHOLDERS = ("instance", "output")
FORMAT_PLACEHOLDERS = ("name", "value")
PARAMS_FILE = "tunery-options.txt"
"""A name of our own, because the recommended command overwrites this file in the user's folder."""

# Braces around anything but a name are text, as in a{2,3}, {"a": 1} and ${HOME}. {{name}} gives {name}.
_NAME = r"""[^\s{}"',$]*[A-Za-z][^\s{}"',$]*"""
_PLACEHOLDER = re.compile(rf"\{{(\{{{_NAME}\}})\}}|(?<!\$)\{{({_NAME})\}}")

Fields = Mapping[str, str | list[str]]
"""What each placeholder stands for. A list becomes several arguments."""


def value_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def seconds_text(seconds: float) -> str:
    """Without an exponent, and whole where it can be: many solvers read a time limit as an integer."""
    return f"{seconds:.6f}".rstrip("0").rstrip(".")


@lru_cache(maxsize=1024)
def placeholders(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for word in words for _, name in _PLACEHOLDER.findall(word) if name)


def fill(words: Iterable[str], fields: Fields) -> list[str]:
    """Fill in each word once; what is filled in is never read again. A word without its field is left out."""
    arguments: list[str] = []
    for word in words:
        parts = _parts(word)
        if len(parts) == 1:
            arguments.append(parts[0])
        elif all(name in fields for name in parts[1::2]):
            field = fields[parts[1]]
            if isinstance(field, list) and parts == ("", parts[1], ""):
                arguments += field
            else:
                arguments.append(_join(parts, fields))
    return arguments


def render(target: CommandTarget, values: Values, fields: Fields) -> tuple[list[str], str | None]:
    """The call's arguments, and the text of its options file if it has one.

    `fields` gives instance, seed, cutoff and params_file. A parameter with a placeholder of its own is passed
    only there. Where a command has both {params} and {params_file}, those in `param_formats` go to {params}.
    """
    used = placeholders(target.command)
    has_file, has_params = "params_file" in used, "params" in used
    if not has_file and not target.param_formats and values.keys().isdisjoint(used):
        return fill(target.command, {**fields, "params": _all_alike(target.param_format, values)}), None
    own: dict[str, str] = {}
    params: list[str] = []
    lines: list[str] = []
    for name, value in values.items():
        text = value_text(value)
        if name in used and name not in COMMAND_PLACEHOLDERS:
            own[name] = text
        elif has_file and not (has_params and name in target.param_formats):
            if template := _format_of(target, name, text):
                lines.append(_line_format(template).format(name, text) + "\n")
        else:
            for word in _word_formats(_format_of(target, name, text)):
                params.append(word.format(name, text))
    return fill(target.command, {**own, **fields, "params": params}), "".join(lines) if has_file else None


def with_python[T: ProcessTarget](target: T, python: str) -> T:
    commands = {key: getattr(target, key, None) for key in ("command", "checker")}
    changes = {
        key: (python, *words[1:]) for key, words in commands.items() if words and words[0] == OWN_PYTHON
    }
    return target.model_copy(update=changes) if changes else target


def shell_line(arguments: Sequence[str], options: str | None = None) -> str:
    """A line for a shell that makes the call, after writing its options file."""
    if options is None:
        return shlex.join(arguments)
    write = shlex.join(["printf", r"%s\n", *options.splitlines()])
    return f"{write} > {PARAMS_FILE} && {shlex.join(arguments)}"


def recommended_command(target: object, values: Values, cutoff: float | None = None) -> str | None:
    """The shell line to use from now on; None for a target that users do not call from a shell."""
    if not isinstance(target, CommandTarget):
        return None
    limit = "CUTOFF" if cutoff is None else seconds_text(cutoff)
    fields = {"instance": "INSTANCE", "seed": "1", "cutoff": limit, "params_file": PARAMS_FILE}
    return shell_line(*render(with_python(target, "python"), values, fields))


def check_placeholders(
    target: CommandTarget, parameters: Collection[str], conditional: Collection[str] = ()
) -> None:
    """Raise an InputError, without a place, unless every configuration can be passed to the command."""
    target = with_python(target, "python")
    _check_known("command", target.command, [*COMMAND_PLACEHOLDERS, *parameters])
    _check_known("checker", target.checker or (), CHECKER_PLACEHOLDERS)
    _check_formats(target, parameters)
    used = placeholders(target.command)
    if not {"params", "params_file"} & set(used):
        for name in parameters:
            if name not in used or name in COMMAND_PLACEHOLDERS:
                raise InputError(f"the command never passes the parameter '{name}'", "Add {params} to it.")
    for word in target.command:
        parts = _parts(word)
        is_one_option = len(parts) == 3 and parts[0] and " " not in word
        for name in parts[1::2]:
            if name in conditional and name not in COMMAND_PLACEHOLDERS and not is_one_option:
                raise InputError(
                    f"'{name}' can be inactive, and then nothing can stand for {{{name}}} in the command",
                    f"Write it as one word (--{name}={{{name}}}), or let {{params}} pass it.",
                )


def _check_known(key: str, words: tuple[str, ...], known: Collection[str]) -> None:
    for name in placeholders(words):
        if name not in known:
            raise InputError(
                f"unknown placeholder {{{name}}} in {key}",
                f"{suggest(name, known)} For the text itself, write {{{{{name}}}}}.",
            )


def _check_formats(target: CommandTarget, parameters: Collection[str]) -> None:
    templates = [("param_format", target.param_format)]
    for name, formats in target.param_formats.items():
        if name not in parameters:
            raise InputError(
                f"param_formats names '{name}', which is no parameter", suggest(name, parameters)
            )
        each = [formats] if isinstance(formats, str) else formats.values()
        templates += [(f"the format of '{name}'", template) for template in each]
    for key, template in templates:
        _check_known(key, (template,), FORMAT_PLACEHOLDERS)
        try:
            _word_formats(template)
        except ValueError as error:
            raise InputError(f"cannot split {key}: {error}", "Quote it as for a shell.") from None
    if "value" not in placeholders((target.param_format,)):
        raise InputError("param_format has no {value}", "Write it like --{name}={value}.")


def _all_alike(template: str, values: Values) -> list[str]:
    """The usual case, in which a thousand parameters need no Python call each."""
    shown = [value_text(value) if type(value) is bool else value for value in values.values()]
    columns = (map(word.format, values, shown, strict=True) for word in _word_formats(template))
    return list(chain.from_iterable(zip(*columns, strict=True)))


def _format_of(target: CommandTarget, name: str, text: str) -> str:
    formats = target.param_formats.get(name, target.param_format)
    return formats if isinstance(formats, str) else formats.get(text, target.param_format)


@lru_cache(maxsize=4096)
def _parts(word: str) -> tuple[str, ...]:
    """Text and placeholders' names in turn, with text at both ends."""
    text, *rest = _PLACEHOLDER.split(word)
    parts = [text]
    for escaped, name, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if name:
            parts += [name, following]
        else:
            parts[-1] += escaped + following
    return tuple(parts)


def _join(parts: tuple[str, ...], fields: Fields) -> str:
    pieces = list(parts)
    for index in range(1, len(parts), 2):
        field = fields[parts[index]]
        pieces[index] = field if isinstance(field, str) else shlex.join(field)
    return "".join(pieces)


@lru_cache(maxsize=4096)
def _line_format(template: str) -> str:
    """The template as `str.format` reads it, which is the fastest way to fill in a thousand parameters."""
    return "".join(
        f"{{{FORMAT_PLACEHOLDERS.index(part)}}}" if index % 2 else part.replace("{", "{{").replace("}", "}}")
        for index, part in enumerate(_parts(template))
    )


@lru_cache(maxsize=4096)
def _word_formats(template: str) -> tuple[str, ...]:
    return tuple(_line_format(word) for word in shlex.split(template))
