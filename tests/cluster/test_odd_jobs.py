"""Jobs with one odd value each. A schema fuzzer seldom gets as far as a job that is accepted."""

import copy
import json
import os
import random
from contextlib import closing
from pathlib import Path

from benchmarks.stand_in_runner import StandInRunner
from tests.support.cluster import job_document
from tests.support.servers import SHARES_SERVERS
from tunery_core.bus.rabbitmq import RabbitBus
from tunery_core.simulation import simulated_scenario
from tunery_proto.jobs import JobSpec

pytestmark = SHARES_SERVERS
ODD = [None, True, 0, -1, 3, 10**400, 1e308, 1e-320, "", "x", "\0", "{", [], [None], {}, {"x": 0}]


def sound_jobs():
    is_a = {"op": "==", "args": [{"op": "parameter", "value": "c"}, {"op": "constant", "value": "a"}]}
    parameters = [
        {"name": "c", "kind": "categorical", "values": ["a", "b"], "default": "a"},
        {"name": "n", "kind": "integer", "lower": 1, "upper": 9, "log": True, "condition": is_a},
        {"name": "x", "kind": "real", "lower": 0, "upper": 1},
    ]
    one = {"train": [{"name": "i", "files": [{"name": "i", "path": "/i"}]}], "budget": {"runs": 5}}
    features = {"names": ["size"], "rows": [[1.0]]}
    yield job_document(space={"parameters": parameters}, initial=[{"x": 0.5}], features=features, **one)
    made_up = simulated_scenario({"parameters": 2, "train": 1, "test": 1}, Path())
    yield job_document(**{key: getattr(made_up, key) for key in ("target", "space", "train", "test")})


def places(value, where=()):
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, part in parts:
        yield (*where, key)
        yield from places(part, (*where, key))


def changed(document, where, value):
    part = document = copy.deepcopy(document)
    for key in where[:-1]:
        part = part[key]
    part[where[-1]] = value
    return document


def test_no_odd_value_gets_a_server_error_or_stops_the_scheduler(cluster):
    documents = [JobSpec.model_validate(job).model_dump(mode="json") for job in sound_jobs()]
    cases = [
        (document, where, value) for document in documents for where in places(document) for value in ODD
    ]
    random.Random(1).shuffle(cases)
    scheduler = cluster.launch("scheduler")
    scheduler.wait()
    errors, accepted = [], 0
    with closing(RabbitBus(cluster.broker.url)) as bus:
        runner = StandInRunner(bus, cores=4)
        cluster.wait_for_runners(1)
        for document, where, value in cases[: int(os.environ.get("ODD_JOBS", 250))]:
            body = json.dumps(changed(document, where, value))
            answers = [
                cluster.http.post("/v1/jobs", content=body, headers={"Content-Type": "application/json"})
            ]
            if answers[0].is_success:
                accepted += 1
                job = f"/v1/jobs/{answers[0].json()['job']}"
                answers += [cluster.http.get(path) for path in ("/metrics", f"{job}/runs", f"{job}/log", job)]
                answers.append(cluster.http.delete(job))
            errors += [(where, value, each.url.path) for each in answers if each.is_server_error]
        runner.vanish()
    assert errors == []
    assert accepted > 20
    assert scheduler.answers("readyz")
