import os
import signal
import sys
import time

import pytest

from tests.support.runner import command, is_alive, running, shell, written_pids
from tunery_core.bus.in_process import InProcessBus
from tunery_core.errors import TuneryError
from tunery_runner.service import Runner
from tunery_runner.settings import RunnerSettings


def sleeper(path, **fields):
    return shell('echo $$ $PPID >> "$1"; exec sleep 100', path, **fields)


def test_a_cancelled_run_is_capped_whether_it_runs_or_waits(bench, tmp_path):
    first, second = (bench.send(sleeper(tmp_path / "pids")) for _ in range(2))
    solver, _ = written_pids(tmp_path / "pids", 2)
    bench.cancel(second)
    waited = bench.answer()
    bench.cancel(first)
    ran = bench.answer()
    assert (waited.run, waited.status, waited.seconds) == (second.run, "capped", 0)
    assert (ran.run, ran.status) == (first.run, "capped")
    assert 0 < ran.seconds < 1
    assert not is_alive(solver)


def test_a_late_cancellation_does_not_reach_the_next_run(bench):
    for _ in range(50):
        bench.cancel(bench.send(command("true")))
        assert bench.answer().status in ("solved", "capped")
        assert bench.run(command("true")).status == "solved"


def test_a_request_that_it_holds_is_ignored(bench, tmp_path):
    sent = bench.send(shell('while ! test -e "$1"; do sleep 0.01; done', tmp_path / "go"))
    bench.publish(sent)
    last = bench.send(command("true"))
    (tmp_path / "go").touch()
    assert [bench.answer().run, bench.answer().run] == [sent.run, last.run]


def test_runs_never_hold_more_cores_than_it_has(tmp_path):
    with running(cores=3) as bench:
        for cores in (2, 2, 1, 3, 1):
            bench.send(
                shell(
                    f'echo {cores} >> "$1"; sleep 0.05; echo -{cores} >> "$1"', tmp_path / "log", cores=cores
                )
            )
        assert [bench.answer().status for _ in range(5)] == ["solved"] * 5
    changes = [int(word) for word in (tmp_path / "log").read_text().split()]
    assert max(sum(changes[:end]) for end in range(len(changes))) == 3


def test_stopping_hands_runs_back_and_leaves_nothing(tmp_path):
    (ram := tmp_path / "ram").mkdir()
    with running(ram_dir=ram) as bench:
        sent = {bench.send(sleeper(tmp_path / "pids")).run for _ in range(2)}
        pids = written_pids(tmp_path / "pids", 2)
    answers = [bench.answer(), bench.answer()]
    assert {(answer.run, answer.type, answer.blameless) for answer in answers} == {
        (run, "run.returned", True) for run in sent
    }
    assert (set(bench.heartbeats[-1].runs), bench.heartbeats[-1].leaving) == (sent, True)
    assert not any(map(is_alive, pids))
    assert not list(ram.iterdir())


@pytest.mark.parametrize("solver_first", [False, True])
def test_sigterm_to_every_process_is_no_crash(bench, tmp_path, solver_first):
    bench.send(sleeper(tmp_path / "pids"))
    solver, keeper = written_pids(tmp_path / "pids", 2)
    if solver_first:
        os.kill(solver, signal.SIGTERM)
        time.sleep(0.02)
    os.kill(keeper, signal.SIGTERM)
    assert bench.answer().type == "run.returned"
    assert not is_alive(solver)


def test_another_system_is_named(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(TuneryError, match="needs Linux"):
        Runner(InProcessBus(), RunnerSettings())
