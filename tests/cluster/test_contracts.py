import json

import jsonschema_rs
import pytest

from tests.support.commands import PROJECT
from tunery.contracts import documents
from tunery_proto.registry import message_types
from tunery_proto.runs import CancelRun


def stored(name):
    return json.loads((PROJECT / "proto" / name).read_text(encoding="utf-8"))


def test_the_generated_documents_are_current():
    stale = [name for name, text in documents().items() if stored(name) != json.loads(text)]
    assert not stale, "run: make contracts"


def test_every_message_has_a_channel_and_a_schema():
    bus, schemas = stored("asyncapi.json"), stored("schema.json")["$defs"]
    assert {name for channel in bus["channels"].values() for name in channel["messages"]} == set(
        message_types()
    )
    for name, message in bus["components"]["messages"].items():
        schema = schemas[message["payload"]["$ref"].removeprefix("schema.json#/$defs/")]
        assert schema["properties"]["type"]["const"] == name


@pytest.mark.parametrize(("change", "valid"), [({}, True), ({"version": 2}, False), ({"run": 1}, False)])
def test_the_schema_judges_messages_as_the_services_do(change, valid):
    validator = jsonschema_rs.validator_for(stored("schema.json") | {"$ref": "#/$defs/CancelRun"})
    assert validator.is_valid(CancelRun(job="j", run="r").model_dump() | change) is valid
