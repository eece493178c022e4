import queue
from base64 import b64decode

import pytest

from tests.support.simulated import simulated_spec
from tunery.embedded import run_aside
from tunery_analyzer import service
from tunery_analyzer.analyses import analyse
from tunery_core.bus.in_process import InProcessBus
from tunery_proto import channels
from tunery_proto.analysis import REPORT_FILE, AnalysisRequest, Subject
from tunery_proto.jobs import Budget
from tunery_proto.space import SpaceSpec
from tunery_scheduler.studies.folder import member


@pytest.fixture
def ask():
    bus, replies = InProcessBus(), queue.SimpleQueue()
    bus.consume(channels.REPLIES, lambda delivery: (replies.put(delivery.message), delivery.ack()), 100)
    analyzer = service.Analyzer(bus)
    analyzer.start()

    def answer(record):
        request = AnalysisRequest(analysis="a", subject=Subject(record=record))
        bus.publish(channels.ANALYZER, AnalysisRequest.model_validate_json(request.model_dump_json()))
        first = replies.get(timeout=200)
        return [first, *(replies.get(timeout=200) for _ in range(first.parts - 1))]

    yield answer
    analyzer.stop()


def test_a_report_comes_in_parts_is_the_same_each_time_and_survives_a_bad_request(ask, monkeypatch):
    monkeypatch.setattr(service, "PART_BYTES", 1000)
    record = run_aside(simulated_spec(budget=Budget(runs=60)))
    broken = record.model_copy(update={"spec": record.spec.model_copy(update={"space": SpaceSpec()})})
    assert ask(broken)[0].error
    replies = ask(record)
    assert len(replies) > 1
    assert replies == ask(record)
    archive = b"".join(b64decode(reply.data) for reply in replies)
    assert member(archive, REPORT_FILE) == analyse(record)[REPORT_FILE]
