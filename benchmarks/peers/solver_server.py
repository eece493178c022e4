"""The solver as the peers see it: a line protocol on loopback, which also counts what they spend.

A request is SMAC's call string, `instance specifics cap runlength seed -name 'value' ...`, and the
reply is SMAC's result line. `incumbent -name 'value' ...` announces the best configuration so far.
"""

import re
import socketserver
import threading
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from benchmarks.trajectories import budget_share
from tunery_core.simulation import SimulatedRun
from tunery_core.space import Space, Vector
from tunery_proto.jobs import JobSpec

Solve = Callable[[Vector, int, int, float], SimulatedRun]
"""Runs a configuration on the training instance of some number, with a seed, for at least the cap."""

CRASH_QUALITY = 1e12
_SHORTEST_CAP = 1e-3
_SWITCH = re.compile(r""" -(\S+) "?'([^']*)'""")


@dataclass
class Account:
    """One peer's use of the solver."""

    spec: JobSpec
    space: Space
    solve: Solve
    totals: list[float] = field(default_factory=list)
    """The solver time that was spent by the end of each run."""
    capped: int = 0
    tried: set[bytes] = field(default_factory=set)
    incumbents: list[tuple[float, Vector]] = field(default_factory=list)

    @property
    def runs(self) -> int:
        return len(self.totals)

    @property
    def solver_seconds(self) -> float:
        return self.totals[-1] if self.totals else 0

    def reply(self, line: str) -> str:
        words, values = line.split(maxsplit=5), _SWITCH.findall(line)
        if words[0] == "incumbent":
            self.announce(self.vector(values), self.solver_seconds)
            return "noted"
        seed = int(words[4])
        cutoff = self.spec.cutoff or float("inf")
        cap = min(max(float(words[2]), _SHORTEST_CAP), cutoff)
        vector = self.vector(values)
        run = self.solve(vector, int(words[0]), seed, cap)
        seconds = min(run.seconds, cap)
        self.totals.append(self.solver_seconds + seconds)
        self.tried.add(vector.tobytes())
        if self.spec.objective == "quality":
            quality = (
                CRASH_QUALITY if run.quality is None else -run.quality if self.spec.maximize else run.quality
            )
            return f"Result for SMAC: SAT, {seconds}, 0, {quality}, {seed}"
        self.capped += cap <= run.seconds and cap < cutoff
        status = "TIMEOUT" if cap <= run.seconds else "CRASHED" if run.crashed else "SAT"
        return f"Result for SMAC: {status}, {seconds}, 0, 0, {seed}"

    def vector(self, values: Iterable[tuple[str, str]]) -> Vector:
        """SMAC2's logarithms leave a real a hair beside its default or its bound; twelve digits undo that."""
        return self.space.vector(
            {name: f"{float(text):.12g}" if self._is_real(name) else text for name, text in values}
        )

    def announce(self, vector: Vector, solver_seconds: float) -> None:
        if not self.incumbents or self.incumbents[-1][1].tobytes() != vector.tobytes():
            runs = bisect_right(self.totals, solver_seconds)
            self.incumbents.append((budget_share(self.spec, solver_seconds, runs), vector))

    def _is_real(self, name: str) -> bool:
        return self.space.parameters[self.space.index[name]].kind == "real"


@contextmanager
def serving(account: Account, on_error: Callable[[Exception], None]) -> Iterator[int]:
    """Answers one connection at a time, on the port that it yields."""

    class Handler(socketserver.StreamRequestHandler):
        disable_nagle_algorithm = True

        def handle(self) -> None:
            try:
                for line in self.rfile:
                    self.wfile.write(f"{account.reply(line.decode())}\n".encode())
            except Exception as error:
                on_error(error)

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
