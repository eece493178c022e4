import os
import subprocess

import pytest

from tests.support.runner import SPIN, command, python, running, shell

MIB = 2**20
BURN = "import os, signal, time\ndef burn(seconds):\n    while time.process_time() < seconds: pass\n"


def test_the_limit_is_on_the_whole_tree(bench):
    result = bench.run(shell(f"for i in 1 2 3; do {SPIN} & done; setsid sh -c '{SPIN}'"), cutoff=0.3)
    assert result.status == "timeout"
    assert 0.3 <= result.seconds == result.cpu_seconds < 0.45


def test_a_cap_below_the_cutoff_gives_a_lower_bound(bench):
    result = bench.run(shell(SPIN), cap=0.05)
    assert (result.status, result.failure) == ("capped", None)
    assert 0.05 <= result.seconds < 0.2


def test_a_run_that_ends_just_past_its_cap_is_not_solved(bench):
    assert bench.run(command("true"), cutoff=0.00001).status == "timeout"


def test_children_that_nobody_waits_for_are_counted(bench):
    script = (
        "r, w = os.pipe()\nif not os.fork(): os.setsid(); burn(0.2); os._exit(0)\nos.close(w); os.read(r, 1)"
    )
    result = bench.run(python(BURN + script))
    assert result.status == "solved"
    assert 0.2 <= result.cpu_seconds < 0.35


def test_a_parent_that_ignores_sigchld_cannot_hide_its_children(bench):
    script = """signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range(30):
    if not os.fork(): burn(0.1); os._exit(0)
    try: os.wait()
    except ChildProcessError: pass"""
    assert bench.run(python(BURN + script), cutoff=0.3).status == "timeout"


def test_a_sleeping_solver_ends_too(bench):
    result = bench.run(command("sleep 100"), cutoff=0.1)
    assert (result.status, result.seconds) == ("timeout", 0.1)
    assert 1.1 <= result.wall_seconds < 10


def test_waiting_for_a_cpu_is_no_timeout(bench):
    cpu = min(os.sched_getaffinity(0))
    rival = subprocess.Popen(["taskset", "-c", str(cpu), "sh", "-c", SPIN], start_new_session=True)
    # It is always ready to run, and so much less important than its rival that it hardly does.
    script = f"""os.sched_setaffinity(0, [{cpu}]); os.nice(19); start = time.monotonic()
if os.path.exists("/proc/self/autogroup"): open("/proc/self/autogroup", "w").write("19")
while time.monotonic() < start + 2: pass"""
    try:
        result = bench.run(python(BURN + script), cutoff=0.5)
    finally:
        rival.kill()
        rival.wait()
    assert result.status == "solved"
    assert result.wall_seconds > 2


def test_the_wall_clock_counts_sleep(bench):
    assert bench.run(command("sleep 0.1"), clock="wall").seconds >= 0.1
    result = bench.run(command("sleep 100"), clock="wall", cutoff=0.1)
    assert result.status == "timeout"
    assert 0.1 <= result.seconds < 1.1


def test_the_memory_limit_is_on_the_whole_tree(bench):
    script = "import os, time; os.fork(); os.fork(); x = b'x' * 40_000_000; time.sleep(100)"
    result = bench.run(python(script), memory_bytes=100 * MIB)
    assert result.status == "memout"
    assert result.memory_bytes > 100 * MIB


def test_shared_pages_count_once(bench):
    script = "import os, time; x = b'x' * 50_000_000; os.fork(); os.fork(); time.sleep(0.2)"
    assert bench.run(python(script), memory_bytes=100 * MIB).status == "solved"


def test_a_brief_peak_counts_and_the_launcher_does_not(bench):
    assert bench.run(python("b'x' * 60_000_000"), memory_bytes=50 * MIB).status == "memout"
    assert bench.run(command("true"), memory_bytes=4 * MIB).status == "solved"


def test_an_anytime_solver_may_print_its_best_when_it_is_stopped(bench):
    target = shell(f"trap 'echo best 3; exit 0' TERM; echo best 9; {SPIN}", cost=r"^best (\S+)")
    result = bench.run(target, objective="quality", cutoff=0.1)
    assert (result.status, result.quality) == ("timeout", 3)


def test_half_a_line_is_no_cost(bench):
    target = shell(f"echo best 1234; printf 'best 12'; {SPIN}", cost=r"^best (\S+)")
    assert bench.run(target, objective="quality", cutoff=0.1).quality == 1234


AFFINITY = python("import os; print(*os.sched_getaffinity(0))", answer="^(.+)")


def test_two_runners_never_pin_to_one_core():
    allowed = " ".join(map(str, os.sched_getaffinity(0)))
    with running() as first, running() as second:
        pinned = [cpus for bench in (first, second) if (cpus := bench.run(AFFINITY).answer) != allowed]
    if not pinned:
        pytest.skip("needs a core that no other runner holds")
    assert len(set(pinned)) == len(pinned)
    assert all(cpus.isdigit() for cpus in pinned)


def test_more_cores_than_the_machine_has_are_offered_unpinned():
    with running(cores=os.cpu_count() + 1) as bench:
        assert bench.heartbeats[0].cores == os.cpu_count() + 1
        assert set(map(int, bench.run(AFFINITY).answer.split())) == os.sched_getaffinity(0)
