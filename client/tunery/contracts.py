"""`make contracts`: writes the JSON Schema, OpenAPI and AsyncAPI documents from the models."""

import json
import sys
import threading
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from tunery_proto import channels
from tunery_proto.analysis import AnalysisReply, AnalysisRequest
from tunery_proto.base import Message
from tunery_proto.jobs import JobRecord, JobSpec, JobStatus
from tunery_proto.registry import message_types, type_name
from tunery_proto.runs import CancelRun, Heartbeat, RunRequest, RunResult, RunReturned
from tunery_proto.studies import StudySpec
from tunery_proto.surrogate import SurrogateReply, SurrogateRequest
from tunery_scheduler.api.app import build_app
from tunery_scheduler.api.backend import Gate

Json = dict[str, Any]

# A channel's name, its address, who receives from it, and what.
_CHANNELS: list[tuple[str, str, str, tuple[type[Message], ...]]] = [
    ("runs", channels.runner_queue("{runner}"), "runner", (RunRequest, CancelRun)),
    ("results", channels.RESULTS, "scheduler", (RunResult, RunReturned)),
    ("heartbeats", channels.HEARTBEATS, "scheduler", (Heartbeat,)),
    ("surrogate", channels.SURROGATE, "surrogate", (SurrogateRequest,)),
    ("analyzer", channels.ANALYZER, "analyzer", (AnalysisRequest,)),
    ("replies", channels.REPLIES, "scheduler", (SurrogateReply, AnalysisReply)),
]


def documents() -> dict[str, str]:
    """By file name."""
    contents = {"schema.json": _json_schema(), "openapi.json": _openapi(), "asyncapi.json": _asyncapi()}
    return {
        name: json.dumps(content, indent=1, ensure_ascii=False) + "\n" for name, content in contents.items()
    }


def _json_schema() -> Json:
    models: list[type[BaseModel]] = [JobSpec, JobStatus, JobRecord, StudySpec, *message_types().values()]
    _, schema = models_json_schema([(model, "validation") for model in models], title="Tunery")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _openapi() -> Json:
    closed = Gate(bus_is_ready=lambda: False, stopping=threading.Event())
    return build_app(closed, token="", max_body_bytes=0, max_blob_bytes=0).openapi()


def _asyncapi() -> Json:
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Tunery's bus", "version": version("tunery")},
        "defaultContentType": "application/json",
        "channels": {name: _channel(address, messages) for name, address, _, messages in _CHANNELS},
        "operations": {
            f"receive_{name}": {
                "action": "receive",
                "summary": f"The {receiver} receives these.",
                "channel": {"$ref": f"#/channels/{name}"},
            }
            for name, _, receiver, _ in _CHANNELS
        },
        "components": {"messages": {name: _message(model) for name, model in message_types().items()}},
    }


def _channel(address: str, messages: tuple[type[Message], ...]) -> Json:
    names = [type_name(model) for model in messages]
    channel: Json = {
        "address": address,
        "messages": {name: {"$ref": f"#/components/messages/{name}"} for name in names},
    }
    if "{runner}" in address:
        channel["parameters"] = {"runner": {"description": "The id in that runner's heartbeats."}}
    if address == channels.HEARTBEATS:
        binding = {"is": "routingKey", "exchange": {"name": address, "type": "fanout", "durable": True}}
    else:
        binding = {"is": "queue", "queue": {"name": address, "durable": True}}
    return channel | {"bindings": {"amqp": binding}}


def _message(model: type[Message]) -> Json:
    return {
        "summary": (model.__doc__ or "").partition("\n")[0],
        "payload": {"$ref": f"schema.json#/$defs/{model.__name__}"},
        "bindings": {"amqp": {"messageType": type_name(model)}},
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else "proto")
    for file, text in documents().items():
        (folder / file).write_text(text, encoding="utf-8")
