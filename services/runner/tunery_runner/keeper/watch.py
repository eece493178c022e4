"""Following one run to its end, and ending it at its limits."""

import os
import select
import time
from collections.abc import Callable

from tunery_runner.keeper.folder import Folder
from tunery_runner.keeper.output import PIPE_BYTES, Output
from tunery_runner.keeper.protocol import MAX_PROCESSES, Order, Stop
from tunery_runner.keeper.tree import ProcessTree

_FIRST_PAUSE = 0.004
_USUAL_PAUSE = 0.02
_LONGEST_PAUSE = 0.2
_SHORTEST_PAUSE = 0.001
_PAUSE_PER_SURVEY_SECOND = 100


class Watch:
    def __init__(
        self, order: Order, tree: ProcessTree, folder: Folder, outputs: tuple[Output, ...], started: float
    ) -> None:
        self.stop = Stop.NONE
        self.peak_bytes = 0
        self._order = order
        self._tree = tree
        self._folder = folder
        self._outputs = {output.reader: output for output in outputs}
        self._started = self._surveyed = started
        self._asleep = 0.0
        self._grace = 0.0
        self._output_bytes = 0
        self._own_seconds = time.process_time()

    def follow(self, interruptions: dict[int, Callable[[], str]]) -> None:
        """Return when the first process has ended or the run must be killed.

        An interruption is called when its descriptor can be read, and may give a reason to stop.
        """
        poll = select.poll()
        for descriptor in (*self._outputs, *interruptions):
            poll.register(descriptor, select.POLLIN)
        due = self._started + _FIRST_PAUSE
        while True:
            for descriptor, _ in poll.poll(max(due - time.monotonic(), 0) * 1000):
                if descriptor in self._outputs:
                    self._outputs[descriptor].read()
                    continue
                if reason := interruptions[descriptor]():
                    self.stop = reason
                    return
                self._tree.reap()
            # In its grace, a solver may still be printing after the script that started it has gone.
            if self._tree.exit_code is not None and not (self._grace and self._tree.reap()):
                return
            if time.monotonic() >= due:
                if (pause := self._check()) is None:
                    return
                due = time.monotonic() + pause

    def _check(self) -> float | None:
        """Look at the run. Returns the time until the next look, or None if the run must be killed."""
        before = time.process_time()
        self._tree.survey()
        self._count_sleep()
        if reason := self._exhausted_resource():
            self.stop = reason
            return None
        left, reason = self._time_left()
        if left <= 0:
            self.stop = self.stop or reason
            if self._grace or not self._order.grace:
                return None
            self._grace = self._order.grace
            self._tree.terminate()
        cost = time.process_time() - before
        pause = min(max(_USUAL_PAUSE, cost * _PAUSE_PER_SURVEY_SECOND), _LONGEST_PAUSE)
        if self._tree.hides_children:
            pause = 3 * cost  # what such a child uses after the last look is lost
        return max(min(pause, left), _SHORTEST_PAUSE)

    def _count_sleep(self) -> None:
        """Waiting for a CPU is not sleep. Nor is waiting for this process, while that waits for a CPU."""
        now, own_seconds = time.monotonic(), time.process_time()
        output_bytes = sum(output.size for output in self._outputs.values())
        if output_bytes - self._output_bytes >= PIPE_BYTES:
            self._asleep += own_seconds - self._own_seconds
        elif not self._tree.runnable:
            self._asleep += now - self._surveyed
        self._surveyed, self._own_seconds, self._output_bytes = now, own_seconds, output_bytes

    def _exhausted_resource(self) -> str:
        order, tree = self._order, self._tree
        if tree.processes > MAX_PROCESSES:
            return Stop.PROCESSES
        written = self._folder.written_bytes()
        memory = tree.resident_bytes + written
        if tree.processes > 1 and memory > order.memory_limit:
            memory = tree.proportional_bytes() + written
        self.peak_bytes = max(self.peak_bytes, memory)
        if memory > order.memory_limit:
            return Stop.MEMORY
        return Stop.FILES if written > order.files_limit else Stop.NONE

    def _time_left(self) -> tuple[float, str]:
        """How soon the nearest time limit can be reached, and which it is."""
        order = self._order
        cpus = len(os.sched_getaffinity(0))
        return min(
            ((order.cpu_limit + self._grace - self._tree.cpu_seconds) / cpus, Stop.TIME),
            (order.wall_limit + self._grace - (self._surveyed - self._started), Stop.TIME),
            (order.sleep_limit + self._grace - self._asleep, Stop.ASLEEP),
        )
