"""`python -m tunery_runner`, beside a real RabbitMQ."""

import os
import subprocess
import sys
from contextlib import closing, contextmanager

import httpx

from tests.support.commands import TUNERY, program
from tests.support.runner import Bench, command, is_alive, shell, written_pids
from tests.support.servers import SHARES_SERVERS, broker, eventually  # noqa: F401
from tunery.local_cluster.daemon import free_port
from tunery_core.bus.rabbitmq import RabbitBus

pytestmark = SHARES_SERVERS

READ_ANCESTORS = """p=$$; while test "$p" -gt 1; do
    tr '\\0' '\\n' < /proc/$p/environ; p=$(awk '/^PPid/ {print $2}' /proc/$p/status)
done 2>&1 | grep -e "$1" -e 'Permission denied'; exit 1"""


def without_privileges():
    """Root without its capabilities may look into other processes no more than any user."""
    return [] if os.geteuid() else [program("setpriv"), "--bounding-set=-all", "--inh-caps=-all"]


@contextmanager
def serving(broker, *options, prefix=()):  # noqa: F811
    call = [*prefix, sys.executable, "-m", "tunery_runner", "--cores=1", *options]
    with closing(RabbitBus(broker.url)) as bus:
        bench = Bench(bus)
        with subprocess.Popen(call, env=os.environ | {"TUNERY_BROKER_URL": broker.url}) as bench.process:
            try:
                eventually(lambda: bench.heartbeats)
                yield bench
            finally:
                bench.process.kill()


def test_it_serves_counts_and_hands_back_on_sigterm(broker, tmp_path):  # noqa: F811
    port = free_port()
    with serving(broker, f"--port={port}", "--pool=big") as bench:
        assert bench.run(command("true")).status == "solved"
        sent = bench.send(shell('echo $$ > "$1"; exec sleep 100', tmp_path / "pid"))
        [solver] = written_pids(tmp_path / "pid", 1)
        metrics = httpx.get(f"http://127.0.0.1:{port}/metrics").text.splitlines()
        bench.process.terminate()
        answer = bench.answer()
        assert bench.process.wait(60) == 0
    assert 'tunery_runner_runs_total{pool="big",status="solved"} 1.0' in metrics
    assert 'tunery_runner_busy_cores{pool="big"} 1.0' in metrics
    assert (answer.type, answer.run, answer.blameless) == ("run.returned", sent.run, True)
    assert not is_alive(solver)


def test_it_leaves_when_idle_but_not_during_a_run(broker):  # noqa: F811
    with serving(broker, "--idle-exit=3s") as bench:
        assert bench.run(command("sleep 3.5")).status == "solved"
        assert bench.process.wait(60) == 0


def test_a_solver_finds_no_credential_in_any_ancestor(broker):  # noqa: F811
    with serving(broker, prefix=without_privileges()) as bench:
        seen = bench.run(shell(READ_ANCESTORS, "TUNERY_BROKER_URL")).failure.output
        assert f"/proc/{bench.process.pid}/environ: Permission denied" in seen
    assert broker.url not in seen


def test_nor_when_a_local_command_was_given_one():
    call = [*without_privileges(), *TUNERY, "measure", "--", "sh", "-c", READ_ANCESTORS, "sh", "TUNERY_TOKEN"]
    done = subprocess.run(call, env=os.environ | {"TUNERY_TOKEN": "hush"}, capture_output=True, text=True)
    assert "Permission denied" in done.stderr
    assert "hush" not in done.stderr
