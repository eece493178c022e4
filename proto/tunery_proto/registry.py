"""Every type of message, by its name on the wire. Defining one in this package registers it."""

import pkgutil
from functools import cache
from importlib import import_module

from pydantic import ValidationError

import tunery_proto
from tunery_proto.base import Message


class UnreadableMessageError(ValueError):
    """Its text is the reason to give with the dead letter."""


def type_name(model: type[Message]) -> str:
    return str(model.model_fields["type"].default)


@cache
def message_types() -> dict[str, type[Message]]:
    found = {}
    for module in pkgutil.iter_modules(tunery_proto.__path__, "tunery_proto."):
        for value in vars(import_module(module.name)).values():
            if isinstance(value, type) and issubclass(value, Message) and "type" in value.model_fields:
                found[type_name(value)] = value
    return dict(sorted(found.items()))


def decode(name: str | bytes | None, body: bytes) -> Message:
    model = message_types().get(str(name))
    if model is None:
        raise UnreadableMessageError(f"unknown message type {name!r:.100}")
    name = type_name(model)
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        problems = error.errors()
        for problem in problems:
            if problem["loc"] == ("version",):
                raise UnreadableMessageError(f"unknown version {problem['input']!r:.20} of {name}") from None
        field = ".".join(map(str, problems[0]["loc"])) or "body"
        raise UnreadableMessageError(f"invalid {name}: {field:.200}: {problems[0]['msg']:.200}") from None
