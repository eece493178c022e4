"""What `tunery validate` says of a configuration."""

import re

import pytest

from tests.support.commands import tunery
from tests.support.toy import SPACE, write_scenario

QUALITY = {
    "objective": "quality",
    "target": {"cost": r"^cost (\S+)"},
    "script": "echo answer 1; echo cost $2",
}


@pytest.mark.parametrize(
    ("maximize", "x", "change"),
    [(False, 0.9, "loss"), (False, 0.1, "gain"), (True, 0.1, "loss"), (True, 0.9, "gain")],
)
def test_a_loss_is_named_and_tested_as_a_gain_is(tmp_path, maximize, x, change):
    done = tunery("validate", write_scenario(tmp_path, maximize=maximize, **QUALITY), f"x={x}")
    figures, finding = done.stdout.splitlines()
    assert figures.startswith(f"The given configuration is at {x} against the default's 0.5 on 12 test runs")
    assert figures.endswith("p ≤ 0.001).")
    assert finding == f"The {change} is significant: {x} against the default's 0.5."


@pytest.mark.parametrize(
    ("mode", "whose", "change"), [("fast", "given configuration", "loss"), ("slow", "default", "gain")]
)
def test_unsolved_runs_are_told_by_side(tmp_path, mode, whose, change):
    script = f"case $1$3 in {mode}*/1.txt) exit 7;; esac; echo answer 1"
    done = tunery("validate", write_scenario(tmp_path, script), "mode=fast")
    notes = [line for line in done.stderr.splitlines() if line.startswith("note:")]
    assert notes == [
        f"note: The {whose} left 1 of 12 runs unsolved: 1 crashed. Each counts as 10× the cutoff."
    ]
    assert f"The {change} is " in done.stdout and "best" not in done.stdout


def test_the_default_is_not_compared_with_itself(tmp_path):
    space = SPACE | {"y": {"type": "integer", "range": [1, 9], "default": 5, "when": "mode == fast"}}
    command = {"command": "sh solver.sh {params} {instance}"}
    script = f"echo >> {tmp_path}/calls; echo answer 1"
    scenario = write_scenario(
        tmp_path, script, command, space=space, budget={"runs": 1}, configurator="given"
    )
    tunery("run", scenario, "--out", tmp_path / "job")
    (tmp_path / "calls").unlink()
    error = tunery("validate", scenario, "mode=slow", "x=0.50", "y=7", status=2).stderr
    assert "there is nothing to compare" in error and "NAME=VALUE" in error
    assert not (tmp_path / "calls").exists()
    told = tunery("validate", tmp_path / "job").stdout
    assert told.startswith("The search's best is the default, which has a mean of ") and "×" not in told


def test_without_a_default_only_the_configuration_is_measured(tmp_path):
    space = SPACE | {"mode": ["slow", "fast"]}
    done = tunery("validate", write_scenario(tmp_path, space=space, **QUALITY), "x=0.25")
    assert done.stdout.startswith(
        "The given configuration has a mean of 0.25 on 12 test runs. The space has no"
    )


def test_progress_counts_runs_and_knows_no_budget_or_incumbent(tmp_path):
    scenario = write_scenario(tmp_path, "sleep 0.12; echo answer 1", deterministic=True, workers=1)
    lines = tunery("validate", scenario, "mode=fast", "--repetitions", 3).stderr.splitlines()
    assert lines and all(re.fullmatch(r"\d+ of 24 runs(, about .* left)?", line) for line in lines)
