"""Writing Tunery's own form of a space."""

import json
import re
from typing import Any

from tunery_core.space import Space
from tunery_core.space.domains import states_default
from tunery_core.space_formats.losses import Losses
from tunery_core.space_formats.printing import Printer
from tunery_proto.space import Parameter, SpaceSpec

_PLAIN = re.compile(
    r"(?!(?:true|false|null)$)[a-z_][\w.-]*(?: [\w.<>=!()+*/ -]*[\w)])?", re.ASCII | re.IGNORECASE
)


def inline_mapping(spec: SpaceSpec) -> dict[str, Any]:
    """Plain data that `inline_space` reads as the same space."""
    losses = Losses("yaml")
    mapping = _mapping(spec, losses)
    losses.notes()
    return mapping


def write_inline(space: Space, losses: Losses) -> str:
    mapping = _mapping(space.spec, losses)
    lines = [
        "parameters:",
        *(f"  {_flow(name)}: {_flow(each)}" for name, each in mapping["parameters"].items()),
    ]
    if "forbidden" in mapping:
        lines += ["forbidden:", *(f"  - {_flow(clause)}" for clause in mapping["forbidden"])]
    return "\n".join(lines) + "\n"


def _mapping(spec: SpaceSpec, losses: Losses) -> dict[str, Any]:
    # A full set of defaults would be read as the target's own.
    with_defaults = spec.has_default or not all(map(states_default, spec.parameters))
    mapping: dict[str, Any] = {"parameters": {}}
    for parameter in spec.parameters:
        with losses.saying(f"parameter '{parameter.name}'"):
            mapping["parameters"][parameter.name] = _fields(parameter, with_defaults)
    for number, clause in enumerate(spec.forbidden, start=1):
        with losses.saying(f"forbidden clause {number}"):
            mapping.setdefault("forbidden", []).append(Printer().text(clause))
    return mapping


def _fields(parameter: Parameter, with_default: bool) -> dict[str, Any]:
    text = Printer().text
    fields: dict[str, Any] = {"type": parameter.kind}
    if parameter.numeric:
        ends = ((parameter.at_least, parameter.lower), (parameter.at_most, parameter.upper))
        fields["range"] = [text(bound) if bound else fixed for bound, fixed in ends]
    else:
        fields["values"] = list(parameter.values)
    if with_default and states_default(parameter):
        fields["default"] = parameter.default
    optional = {
        "log": parameter.log or None,
        "digits": parameter.digits,
        "switch": parameter.switch,
        "when": parameter.condition and text(parameter.condition),
    }
    return fields | {key: value for key, value in optional.items() if value is not None}


def _field(key: str, value: Any) -> str:
    return "true" if key == "log" else _flow(value)


def _flow(data: Any) -> str:
    """YAML on one line. PyYAML would respell values (1.0e-05, null), and the solver sees their spelling."""
    if isinstance(data, dict):
        return f"{{{', '.join(f'{key}: {_field(key, value)}' for key, value in data.items())}}}"
    if isinstance(data, list):
        return f"[{', '.join(map(_flow, data))}]"
    if not isinstance(data, str) or _PLAIN.fullmatch(data):
        return str(data)
    return f"'{data}'" if data.isprintable() and "'" not in data else json.dumps(data, ensure_ascii=False)
