"""What the Python peers share. They run in their own environment, without Tunery."""

import json
import math
import socket
import sys
from types import SimpleNamespace

from ConfigSpace import ConfigurationSpace

task = SimpleNamespace(**json.loads(sys.argv[1]))
space = ConfigurationSpace.from_json("space.json")


class Solver:
    def __init__(self):
        self._stream = socket.create_connection(("127.0.0.1", task.port)).makefile("rw")
        self._seconds = self._runs = 0

    @property
    def seconds_left(self):
        return (task.solver_time or math.inf) - self._seconds

    @property
    def has_budget(self):
        return self.seconds_left > 1e-3 and self._runs < (task.runs or math.inf)

    def run(self, values, instance, seed, cap=math.inf):
        """The run's cost, and whether it was capped; the cost of a capped run is its cap."""
        cap = min(cap, task.cutoff) if task.timed else math.inf
        status, seconds, _, quality, _ = self._ask(f"{instance} 0 {cap} 0 {seed}", values).split(", ")
        self._seconds += float(seconds)
        self._runs += 1
        if not task.timed:
            return float(quality), False
        capped = status == "TIMEOUT" and cap < task.cutoff
        return float(seconds) if capped or status == "SAT" else task.penalty * task.cutoff, capped

    def announce(self, values):
        self._ask("incumbent", values)

    def _ask(self, head, values):
        print(head, *(f"-{name} '{value}'" for name, value in values.items()), file=self._stream, flush=True)
        return self._stream.readline().rpartition(": ")[2]
