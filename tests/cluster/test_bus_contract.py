"""What both transports promise."""

import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest

from tests.support.servers import SHARES_SERVERS, eventually
from tunery_core.bus.in_process import InProcessBus
from tunery_core.bus.rabbitmq import RabbitBus
from tunery_proto import channels
from tunery_proto.runs import CancelRun, RunResult

pytestmark = SHARES_SERVERS


@pytest.fixture(params=["in-process", "rabbitmq"])
def bus(request):
    in_process = request.param == "in-process"
    bus = InProcessBus() if in_process else RabbitBus(request.getfixturevalue("broker").url)
    yield bus
    bus.close()


@pytest.fixture(params=[channels.RESULTS, channels.SURROGATE, "a runner's"])
def queue(request):
    return channels.runner_queue(uuid.uuid4().hex) if request.param == "a runner's" else request.param


def note(number):
    return CancelRun(job="job", run=str(number))


def inbox(bus, queue, prefetch):
    deliveries = SimpleQueue()
    return deliveries, bus.consume(queue, deliveries.put, prefetch)


def take(deliveries):
    return deliveries.get(timeout=60)


def publish_confirmed(bus, queue, messages):
    confirmed = threading.Semaphore(0)
    for message in messages:
        bus.publish(queue, message, confirmed.release)
    assert all(confirmed.acquire(timeout=60) for _ in messages)


def test_messages_wait_for_a_consumer_and_keep_their_order(bus, queue):
    publish_confirmed(bus, queue, [note(n) for n in range(200)])
    deliveries, _ = inbox(bus, queue, 7)
    for number in range(200):
        delivery = take(deliveries)
        assert delivery.message == note(number)
        delivery.ack()


def test_a_message_arrives_as_it_was_sent(bus):
    times = {"seconds": 0.1 + 0.2, "cpu_seconds": 1e-9, "wall_seconds": 3}
    result = RunResult(job="j", run="r", status="solved", answer='é\0"\n', quality=-1e300, **times)
    deliveries, _ = inbox(bus, channels.RESULTS, 1)
    bus.publish(channels.RESULTS, result)
    assert take(deliveries).message == result


def test_prefetch_bounds_what_is_unsettled_and_the_rest_goes_to_others(bus, queue):
    slow, _ = inbox(bus, queue, 2)
    publish_confirmed(bus, queue, [note(n) for n in range(5)])
    held = [take(slow).message, take(slow).message]
    other, _ = inbox(bus, queue, 10)
    assert held + [take(other).message for _ in range(3)] == [note(n) for n in range(5)]
    assert slow.empty()


def test_only_unsettled_deliveries_return_when_a_consumer_leaves(bus, queue):
    first, subscription = inbox(bus, queue, 3)
    publish_confirmed(bus, queue, [note(n) for n in range(3)])
    acknowledged, _, rejected = take(first), take(first), take(first)
    acknowledged.ack()
    rejected.reject("unwanted")
    bus.publish(queue, note(3))
    bus.publish(queue, note(4))
    take(first), take(first)
    subscription.cancel()
    second, _ = inbox(bus, queue, 10)
    assert {take(second).message for _ in range(3)} == {note(1), note(3), note(4)}
    bus.publish(queue, note(5))
    assert take(second).message == note(5)


def test_settling_twice_or_too_late_is_harmless(bus):
    deliveries, subscription = inbox(bus, channels.RESULTS, 1)
    publish_confirmed(bus, channels.RESULTS, [note(0), note(1)])
    first = take(deliveries)
    first.ack()
    first.ack()
    late = take(deliveries)
    subscription.cancel()
    late.ack()
    again, _ = inbox(bus, channels.RESULTS, 1)
    assert take(again).message == note(1)


def test_a_handler_that_fails_loses_only_that_message(bus):
    seen = []

    def handle(delivery):
        seen.append(1 / int(delivery.message.run))
        delivery.ack()

    bus.consume(channels.RESULTS, handle, 1)
    publish_confirmed(bus, channels.RESULTS, [note(0), note(1), note(2)])
    eventually(lambda: seen == [1, 0.5])


def test_a_handler_may_publish(bus):
    def echo(delivery):
        bus.publish(channels.REPLIES, delivery.message, delivery.ack)

    bus.consume(channels.SURROGATE, echo, 1)
    replies, _ = inbox(bus, channels.REPLIES, 10)
    publish_confirmed(bus, channels.SURROGATE, [note(0), note(1)])
    assert [take(replies).message, take(replies).message] == [note(0), note(1)]


def test_many_threads_publish_at_once(bus):
    seen = []
    bus.consume(channels.RESULTS, lambda d: (seen.append(int(d.message.run)), d.ack()), 100)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: bus.publish(channels.RESULTS, note(number)), range(3000)))
    eventually(lambda: len(seen) == 3000)
    assert sorted(seen) == list(range(3000))


def test_a_broadcast_reaches_those_who_listen_now(bus):
    bus.broadcast(channels.HEARTBEATS, note(0))
    publish_confirmed(bus, channels.RESULTS, [note(0)])
    leaver, stayer = SimpleQueue(), SimpleQueue()
    subscription = bus.listen(channels.HEARTBEATS, leaver.put)
    bus.listen(channels.HEARTBEATS, stayer.put)
    eventually(lambda: bus.connected)
    bus.broadcast(channels.HEARTBEATS, note(1))
    assert take(leaver) == take(stayer) == note(1)
    subscription.cancel()
    bus.broadcast(channels.HEARTBEATS, note(2))
    assert take(stayer) == note(2)
    assert leaver.empty()
