"""The chart's values.schema.json. Each key of values.yaml keeps its default's type, and no other key is allowed."""

from typing import Any

import yaml

from deploy.chart import CHART, Manifest

_SIZE = {"type": "string", "pattern": "^[1-9][0-9]*(Mi|Gi)$"}
_POSITIVE = {"type": "integer", "minimum": 1}
_TEXTS = {"type": "object", "additionalProperties": {"type": "string"}}
_NAMES = {"type": "array", "items": {"type": "string"}}

# By a key's name, wherever it stands.
_RULES: dict[str, Manifest] = {
    "affinity": {"type": "object"},
    "alertmanagers": _NAMES,
    "annotations": _TEXTS,
    "cpus": _POSITIVE,
    "env": _TEXTS,
    "labels": _TEXTS,
    "logLevel": {"enum": ["debug", "info", "warning", "error"]},
    "maxReplicas": _POSITIVE,
    "memory": _SIZE,
    "nodeSelector": _TEXTS,
    "pools": {
        "type": "object",
        "minProperties": 1,
        "propertyNames": {"pattern": "^[a-z]([a-z0-9-]{0,18}[a-z0-9])?$"},
        "additionalProperties": {"$ref": "#/properties/poolDefaults"},
    },
    "ports": {"type": "array", "minItems": 1, "items": _POSITIVE | {"maximum": 65535}},
    "pullPolicy": {"enum": ["Always", "IfNotPresent", "Never"]},
    "pullSecrets": _NAMES,
    "ramDisk": _SIZE,
    "resources": {
        "type": "object",
        "required": ["limits"],
        "additionalProperties": False,
        "properties": {
            "requests": {"type": "object"},
            "limits": {"type": "object", "required": ["memory"], "properties": {"memory": _SIZE}},
        },
    },
    "retention": {"type": "string", "pattern": "^[1-9][0-9]*[hdwy]$"},
    "scrapeSeconds": _POSITIVE,
    "storage": _SIZE,
    "user": _POSITIVE,
}


def schema() -> Manifest:
    described = _describe(yaml.safe_load((CHART / "values.yaml").read_text()))
    described["properties"]["global"] = {"type": "object"}  # Helm adds it to a subchart's values
    return {"$schema": "http://json-schema.org/draft-07/schema#", **described}


def _describe(default: Any) -> Manifest:
    match default:
        case dict():
            properties = {key: _RULES.get(key) or _describe(value) for key, value in default.items()}
            return {"type": "object", "additionalProperties": False, "properties": properties}
        case list():
            return {"type": "array", "items": {"type": "object"}}
        case bool():
            return {"type": "boolean"}
        case int():
            return {"type": "integer", "minimum": 0}
        case _:
            return {"type": "string"}
