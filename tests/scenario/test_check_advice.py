"""What `tunery check` makes of runs that work."""

import pytest

from tests.support.commands import tunery, tunery_json
from tests.support.scenarios import NATIVE, write
from tests.support.toy import write_scenario

FOREIGN = "defaults seem not to be the solver's own"


def test_a_solver_that_refuses_the_unedited_template_and_exits_with_0_is_shown(tmp_path):
    write(tmp_path, {"picky": '#!/bin/sh\necho "No match for $1"\n', "data/a.lp": "", "scenario.old": ""})
    tunery("init", "./picky", "data", cwd=tmp_path)
    printed = tunery("check", "scenario.yaml", cwd=tmp_path).stdout
    assert "The space still holds the template's examples." in printed
    assert (
        "Either the solver refused its arguments and solved nothing, or the instances are too easy" in printed
    )
    assert f"picky --heuristic=greedy --restart-interval=100 {tmp_path}/data/a.lp\n" in printed
    assert printed.endswith("Its output ended with:\n           No match for --heuristic=greedy\n")


def test_short_runs_with_answers_only_need_harder_instances(tmp_path):
    notices = tunery_json("check", write_scenario(tmp_path, "echo answer 1"))["notices"]
    assert notices == ["These runs are so short that their time is mostly start-up. Use harder instances."]


@pytest.mark.parametrize(
    ("budget", "paid", "judgement", "suggested"),
    [
        ("runs: 200", 200, "enough", None),
        ("runs: 40", 40, "tight", "runs: 200"),
        ("runs: 39", 39, "too few", "runs: 200"),
        ("solver_time: 1h", "7,200", "enough", None),
        ("solver_time: 30s", 60, "tight", "solver_time: 2m"),
        ("solver_time: 1h, runs: 10", 10, "too few", "solver_time: 1h, runs: 200"),
    ],
)
def test_a_budget_is_suggested_only_where_a_limit_is_too_low(tmp_path, budget, paid, judgement, suggested):
    wrapper = {"wrapper.sh": '#!/bin/sh\necho "Result for SMAC: SAT, 0.5, 0, 0, 1"\n'}
    target = NATIVE["scenario.yaml"].partition("space:")[0], "target: {wrapper: ./wrapper.sh}\n"
    scenario = write(tmp_path, NATIVE | wrapper, target, ("runs: 20", budget), ("10s", "5s"))
    printed = tunery("check", scenario).stdout
    expected = f"budget   pays for about {paid} such runs, which is {judgement}: this space calls for 200"
    if suggested:
        expected += f", and 40 at the least\n         suggested: {{{suggested}}}"
    assert f"cutoff   5s, which fits\n{expected}\nnote" in printed


@pytest.mark.parametrize(
    ("bare", "is_noted"),
    [
        ("sleep 0.8", True),
        ("true", True),
        ("sleep 0.3", False),
        ("exit 1", False),
        ("echo usage; exit 0", False),
        ("mkdir {folder}/once || sleep 0.3", False),
    ],
    ids=["slower", "faster", "the same", "fails", "gives no answer", "differs once"],
)
def test_defaults_that_are_not_the_solvers_own_are_noted(tmp_path, bare, is_noted):
    script = f"if [ $# = 1 ]; then {bare.format(folder=tmp_path)}; else sleep 0.3; fi; echo answer 1"
    scenario = write_scenario(tmp_path, script, {"command": "sh solver.sh {params} {instance}"}, clock="wall")
    checked = tunery_json("check", scenario, "--instances", 1)
    assert checked["ok"] and len(checked["runs"]) == 1
    assert [FOREIGN in notice for notice in checked["notices"]] == ([True] if is_noted else [])


@pytest.mark.parametrize("ending", ["exit 0", "exit 3"])
def test_an_instances_name_cannot_steer_the_terminal(tmp_path, ending):
    write(tmp_path, {"solver": f"#!/bin/sh\n{ending}\n", "data/a\x1b[31m.lp": "", "scenario.old": ""})
    tunery("init", "./solver", "data", cwd=tmp_path)
    done = tunery("check", "scenario.yaml", cwd=tmp_path, status=int(ending != "exit 0"))
    assert "a [31m.lp" in done.stdout and "\x1b" not in done.stdout + done.stderr
