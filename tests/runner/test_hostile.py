"""Solvers that misbehave. After each, the runner must serve the next run as if nothing had happened."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support.commands import PROJECT
from tests.support.runner import SPIN, command, is_alive, python, running, shell, written_pids
from tests.support.servers import eventually
from tunery_runner.executor import ProcessExecutor
from tunery_runner.keeper.folder import remove
from tunery_runner.keeper.protocol import RUN, Order

MIB = 2**20
ESCAPE = 'setsid sh -c \'(setsid sleep 100 & echo $! >> "$0")\' "$1"'


@pytest.fixture
def bench(bench):
    yield bench
    assert bench.run(shell('test -z "$(ls -A)"')).status == "solved"


def test_a_daemon_does_not_outlive_its_run(bench, tmp_path):
    assert bench.run(shell(ESCAPE, tmp_path / "pids")).status == "solved"
    assert not any(map(is_alive, written_pids(tmp_path / "pids", 1)))


def test_ignoring_sigterm_gains_little(bench):
    target = shell(f"trap '' TERM; echo best 1; {SPIN}", cost=r"best (\d)")
    result = bench.run(target, objective="quality", cutoff=0.1)
    assert (result.status, result.quality) == ("timeout", 1)
    assert result.cpu_seconds < 0.35


def test_forking_without_end(bench, tmp_path):
    # The kernel's process limit does not bind root, so the bomb then takes a user id of its own.
    script = """
import os, resource, sys
log = os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
if os.getuid() == 0: os.setuid(1_000_000 + os.getpid())
def threads(pid):
    tasks = f"/proc/{{pid}}/task"
    try: return len(os.listdir(tasks)) if os.stat(tasks).st_uid == os.getuid() else 0
    except OSError: return 0
limit = sum(threads(pid) for pid in os.listdir("/proc") if pid.isdigit()) + 30
resource.setrlimit(resource.RLIMIT_NPROC, (limit, limit))
for _ in range(10**6):
    try:
        if not os.fork(): os.setsid(); os.write(log, b"%d " % os.getpid())
    except BlockingIOError: pass
"""
    assert bench.run(python(script, tmp_path / "pids"), cutoff=0.5).status == "timeout"
    assert not any(map(is_alive, written_pids(tmp_path / "pids", 10)))


def test_thousands_of_processes_are_a_crash(bench):
    result = bench.run(shell("for i in $(seq 2200); do sleep 100 & done; wait"), cutoff=60)
    assert "more than 2048 processes" in result.failure.reason


def test_an_answer_is_found_in_a_flood(bench):
    flood = "yes c nothing here | head -n 2000000; head -c 5000000 /dev/zero; echo"
    target = shell(f"echo s SAT; {flood}; echo best 5; {flood}", answer=r"^s (\w+)", cost=r"best (\d)\n")
    result = bench.run(target, objective="quality")
    assert (result.status, result.answer, result.quality) == ("solved", "SAT", 5)


@pytest.mark.parametrize("flood", ["yes best 1", "cat /dev/zero", "cat /dev/urandom >&2"])
def test_an_endless_flood_is_a_timeout(bench, flood):
    assert bench.run(shell(flood, cost=r"^best (\S+)"), cutoff=0.1).status == "timeout"


def test_a_very_long_line_hangs_no_pattern(bench):
    script = "head -c 900000 /dev/zero | tr '\\0' 1; echo; echo 5 is best"
    assert bench.run(shell(script, answer=r"(.*) is best")).answer == "5"
    failure = bench.run(shell(script, answer=r"(\d+) is best")).failure
    assert failure.fatal
    assert "too slow" in failure.reason


def test_garbage_is_reported_as_short_text(bench):
    result = bench.run(shell(r"head -c 999999 /dev/urandom; printf '\377\0'; exit 1"))
    assert 1000 < len(result.failure.output) <= 4096
    assert type(result).model_validate_json(result.model_dump_json()) == result


def test_files_in_ram_count_as_memory(bench):
    script = "mkdir a; for i in $(seq 20); do head -c 5000000 /dev/zero > a/$i; done; sleep 100"
    assert bench.run(shell(script), memory_bytes=50 * MIB).status == "memout"


def test_a_run_cannot_take_more_than_its_share_of_the_volume():
    with running(cores=10_000) as bench:
        share = int(bench.runner.workspace.files_bytes / 10_000)
        result = bench.run(shell(f"head -c {share + MIB} /dev/zero > proof; sleep 100"))
    assert result.status == "memout"
    assert "RAM volume" in result.failure.reason


def test_replacing_its_folder_with_a_link_deletes_nothing(bench, tmp_path):
    (tmp_path / "precious").touch()
    bench.run(shell('rmdir "$PWD"; ln -s "$1" "$PWD"', tmp_path))
    bench.run(command("true"))
    assert (tmp_path / "precious").exists()


def test_folders_nested_without_end_are_removed(bench):
    assert (
        bench.run(python("import os\nfor _ in range(3000): os.mkdir('a'); os.chdir('a')")).status == "solved"
    )


def test_a_solver_that_kills_its_keeper_dies_with_it(bench, tmp_path):
    script = f'sleep 100 & echo $$ $! > "$1"; {ESCAPE}; kill -9 $PPID; wait'
    answer = bench.run(shell(script, tmp_path / "pids"))
    assert (answer.type, answer.blameless) == ("run.returned", False)
    assert not any(map(is_alive, written_pids(tmp_path / "pids", 3)))


def test_a_keeper_that_does_not_answer_is_ended_with_its_run(tmp_path):
    executor = ProcessExecutor(str(tmp_path))
    script = f"{ESCAPE}; kill -STOP $PPID; echo $PPID $$ >> $1; exec sleep 100"
    executor.send(RUN, *Order(["sh", "-c", script, "sh", str(tmp_path / "pids")], {}))
    pids = written_pids(tmp_path / "pids", 3)
    executor.kill()
    executor.close()
    assert not any(map(is_alive, pids))


@pytest.fixture
def busy_runner(tmp_path):
    """A runner in a process of its own, with its RAM folder and the ids of its solver's processes."""
    (ram := tmp_path / "ram").mkdir()
    script = f'echo $PPID $$ >> "$1"; touch litter; {ESCAPE}; exec sleep 100'
    program = f"""from tests.support.runner import running, shell
with running(ram_dir={str(ram)!r}) as bench:
    bench.run(shell({script!r}, {str(tmp_path / "pids")!r}), cutoff=100)"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=PROJECT, start_new_session=True) as process:
        yield process, ram, written_pids(tmp_path / "pids", 3)
        process.kill()


def test_nothing_is_left_when_the_runner_is_killed(busy_runner):
    process, ram, pids = busy_runner
    os.killpg(process.pid, signal.SIGKILL)
    assert eventually(lambda: not any(map(is_alive, pids)))
    assert not list(ram.iterdir())


def test_the_next_runner_sweeps_up_when_the_keeper_was_killed_too(busy_runner):
    process, ram, pids = busy_runner
    with running(ram_dir=ram):
        assert len(list(ram.iterdir())) == 2
    process.send_signal(signal.SIGSTOP)
    for pid in (pids[2], pids[0], process.pid):
        os.kill(pid, signal.SIGKILL)
    process.wait()
    with running(ram_dir=ram):
        pass
    assert not list(ram.iterdir())


def test_a_folder_is_removed_whole_while_another_process_removes_a_part(tmp_path, monkeypatch):
    for name in ("a", "b"):
        (tmp_path / "runner" / name).mkdir(parents=True)
    scandir = os.scandir

    def outdated(folder):
        monkeypatch.undo()
        entries = list(scandir(folder))
        (tmp_path / "runner" / entries[0].name).rmdir()
        return entries

    monkeypatch.setattr(os, "scandir", outdated)
    remove(str(tmp_path / "runner"))
    assert not list(tmp_path.iterdir())


def test_a_run_has_a_session_of_its_own_and_ignores_no_signal_even_under_nohup(tmp_path):
    script = 'cut -d" " -f1,6 /proc/$$/stat > "$1"; grep SigIgn /proc/$$/status >> "$1"'
    program = f"""from tests.support.runner import running, shell
with running() as bench:
    bench.run(shell({script!r}, {str(tmp_path / "seen")!r}))"""
    ignoring = ["sh", "-c", 'trap "" HUP INT QUIT; exec "$@"', "sh"]
    subprocess.run([*ignoring, sys.executable, "-c", program], cwd=PROJECT, check=True)
    pid, session, _, ignored = (tmp_path / "seen").read_text().split()
    assert pid == session
    assert int(ignored, 16) % 2**31 == 0  # the signals above are the C library's own
