import json

from tests.support.commands import tunery
from tests.support.runner import SPIN


def measured(*arguments, **options):
    return json.loads(tunery("measure", "--json", *arguments, **options).stdout)


def test_it_runs_in_the_current_folder_and_keeps_its_output_apart(tmp_path):
    (tmp_path / "{instance}").write_text("not JSON")
    figures = measured("--", "cat", "{instance}", cwd=tmp_path)
    assert figures["status"] == "solved"
    assert 0 < figures["cpu_seconds"] <= figures["wall_seconds"] + 0.01


def test_a_timeout_is_no_failure_of_the_command():
    figures = measured("--cutoff", "100ms", "--memory", "1GiB", "--", "sh", "-c", SPIN)
    assert figures["status"] == "timeout"
    assert figures["cpu_seconds"] >= 0.1
    assert figures["memory_bytes"] > 0


def test_a_crash_says_why():
    assert "crashed: it ended with exit status 3" in tunery("measure", "sh", "-c", "exit 3").stdout


def test_bad_input():
    assert "no-such-solver" in tunery("measure", "--", "no-such-solver", status=2).stderr
    assert "not a time above zero" in tunery("measure", "--cutoff", "nan", "--", "true", status=2).stderr
