"""One run of one peer."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.peers.setups import PEERS, Task
from benchmarks.peers.solver_server import Account, Solve, serving
from benchmarks.real_solver import real_solver
from benchmarks.trajectories import Score, Trajectory, exact_score, rounded, scored
from tunery_core.errors import TuneryError
from tunery_core.simulation import load_model
from tunery_core.space import Space
from tunery_proto.jobs import JobSpec
from tunery_proto.simulation import SimulatedTarget

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), "1")


@contextmanager
def solver_of(spec: JobSpec) -> Iterator[tuple[Solve, Score]]:
    """How to run a scenario's solver, simulated or real, and how to score a configuration on it."""
    if isinstance(spec.target, SimulatedTarget):
        model = load_model(spec.target, Space(spec.space))
        yield (
            lambda vector, number, seed, _cap: model.run(vector, spec.train[number].name, seed),
            exact_score(spec),
        )
    else:
        with real_solver(spec) as solver:
            yield solver.solve, solver.score


def run_peer(name: str, spec: JobSpec, seed: int, solve: Solve, score: Score) -> Trajectory:
    peer, space = PEERS[name], Space(spec.space)
    account = Account(spec, space, solve)
    with tempfile.TemporaryDirectory(prefix="tunery-peer-") as temporary:
        folder = Path(temporary)
        own_cpu_seconds = _run_process(name, account, seed, folder)
        if peer.read_incumbents:
            peer.read_incumbents(folder, account)
    default = space.values(space.default)
    incumbents = [(share, space.values(vector)) for share, vector in account.incumbents]
    return Trajectory(
        scenario=spec.name,
        configurator=name,
        seed=seed,
        default_cost=rounded(score(default)),
        incumbents=scored(spec, incumbents, score),
        best=incumbents[-1][1] if incumbents else default,
        configurations=len(account.tried),
        runs=account.runs,
        capped_share=rounded(account.capped / account.runs),
        solver_seconds=rounded(account.solver_seconds),
        own_cpu_seconds=rounded(own_cpu_seconds),
        limits=peer.limits,
    )


def _run_process(name: str, account: Account, seed: int, folder: Path) -> float:
    """Returns the CPU time that the peer itself used."""
    errors: list[Exception] = []

    def stop(error: Exception) -> None:
        errors.append(error)
        process.kill()

    log = folder / "log.txt"
    with serving(account, stop) as port, log.open("w") as output:
        command = PEERS[name].prepare(Task(account.spec, seed, folder, port))
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | _ONE_THREAD, stdout=output, stderr=output
        )
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            process.kill()
    if errors:
        raise errors[0]
    if status or not account.runs:
        raise TuneryError(f"{name} failed on {account.spec.name}:\n{log.read_text()[-3000:]}")
    return usage.ru_utime + usage.ru_stime
