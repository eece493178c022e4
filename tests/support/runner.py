"""A real runner on an in-process bus, and what a scheduler would send to it."""

import itertools
import queue
import shlex
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tunery_core.bus.in_process import InProcessBus
from tunery_proto.channels import HEARTBEATS, RESULTS, runner_queue
from tunery_proto.files import File, Instance
from tunery_proto.runs import CancelRun, RunRequest
from tunery_proto.target import CommandTarget
from tunery_runner.service import Runner
from tunery_runner.settings import RunnerSettings

SPIN = "while :; do :; done"
_numbers = itertools.count()


def command(line, **fields):
    return CommandTarget(command=shlex.split(line), **fields)


def shell(script, *arguments, **fields):
    return CommandTarget(command=("sh", "-c", script, "sh", *map(str, arguments)), **fields)


def python(script, *arguments, **fields):
    return CommandTarget(command=(sys.executable, "-ISc", script, *map(str, arguments)), **fields)


def instance_of(*paths, **fields):
    return Instance(
        name=paths[0].name, files=[File(name=path.name, path=str(path)) for path in paths], **fields
    )


def request(target, **fields):
    fields = {
        "job": "job",
        "parameters": {},
        "instance": Instance(name="i"),
        "seed": 7,
        "cutoff": 20,
    } | fields
    return RunRequest(run=f"run-{next(_numbers)}", target=target, **{"cap": fields["cutoff"]} | fields)


class Bench:
    def __init__(self, bus):
        self.bus = bus
        self.heartbeats = []
        self.answers = queue.SimpleQueue()
        bus.listen(HEARTBEATS, self.heartbeats.append)
        bus.consume(RESULTS, self._receive, 100)

    def _receive(self, delivery):
        self.answers.put(delivery.message)
        delivery.ack()

    def publish(self, message):
        self.bus.publish(runner_queue(self.heartbeats[-1].runner), message)
        return message

    def send(self, target, **fields):
        return self.publish(request(target, **fields))

    def cancel(self, sent):
        self.publish(CancelRun(job=sent.job, run=sent.run))

    def answer(self):
        return self.answers.get(timeout=120)

    def run(self, target, **fields):
        self.send(target, **fields)
        return self.answer()


@contextmanager
def running(**settings):
    bench = Bench(InProcessBus())
    bench.runner = Runner(bench.bus, RunnerSettings(**{"cores": 1} | settings))
    bench.runner.start()
    try:
        yield bench
    finally:
        bench.runner.stop()


def written_pids(path, count):
    """Wait until a solver has written this many process ids to the file."""
    deadline = time.monotonic() + 60
    while len(words := path.read_text().split() if path.exists() else []) < count:
        assert time.monotonic() < deadline, "the solver did not start"
        time.sleep(0.01)
    return [int(word) for word in words]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
