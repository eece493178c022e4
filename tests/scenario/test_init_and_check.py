import re
import subprocess
import sys
from shutil import copytree

import pytest

from benchmarks.instances import auction, random_sat, write_instances
from tests.support.commands import PROJECT, program, tunery, tunery_json
from tests.support.scenarios import NATIVE, write
from tunery.presets import PRESETS
from tunery_core.command_line import render
from tunery_core.scenario import load_scenario
from tunery_core.space import Space


def initialised(folder, solver):
    if package := PRESETS[solver].package:
        pytest.importorskip(package)
        write_instances(folder / "in stances", auction, range(6), items=12, bids=30)
    else:
        program(solver)
        write_instances(folder / "in stances", random_sat, range(6), variables=150, clauses=640, width=3)
    return folder / tunery_json("init", solver, "in stances", cwd=folder)["scenario"]


@pytest.mark.parametrize("solver", PRESETS)
def test_each_preset_runs_from_init_to_the_report(tmp_path, solver):
    scenario = initialised(tmp_path, solver)
    scenario.write_text(scenario.read_text().replace("wall_time: 10m", "runs: 16"))
    status = tunery_json("run", scenario, "--configurator", "roar", "--out", tmp_path / "job")
    assert status["answers_checked"] and status["configurations"] > 2
    assert set(status["statuses"]) <= {"solved", "capped"}
    assert (tmp_path / "job/report.html").exists()


@pytest.mark.parametrize(
    ("solver", "verbose"), [("cadical", "--quiet=0"), ("minisat", "-verb=1"), ("clasp", "--stats")]
)
def test_a_presets_default_is_the_solvers_own(tmp_path, solver, verbose):
    spec = load_scenario(initialised(tmp_path, solver)).spec
    space = Space(spec.space)

    def conflicts(values):
        words, _ = render(spec.target, values, {"instance": spec.train[0].files[0].path, "seed": "0"})
        output = subprocess.run([*words[:-1], verbose, words[-1]], capture_output=True, text=True).stdout
        return int(re.search(r"(?i)conflicts *: +(\d+)", output)[1])

    assert conflicts(space.values(space.default)) == conflicts({}) > 100


@pytest.mark.parametrize(
    ("name", "text", "answer"),
    [("a.opb", "* #variable= 2 #constraint= 1\nmin: +3 x1 +2 x2;\n+1 x1 +1 x2 >= 1;\n", "2"),
     ("a.aspif", "asp 1 0 0\n1 0 1 1 0 0\n0\n", "SATISFIABLE")],
)  # fmt: skip
def test_clasp_answers_with_its_optimum(tmp_path, name, text, answer):
    program("clasp")
    (tmp_path / name).write_text(text)
    tunery("init", "clasp", ".", cwd=tmp_path)
    assert tunery_json("check", tmp_path / "scenario.yaml")["runs"][0]["answer"] == answer


def test_any_other_solver_gets_a_template_and_nothing_is_replaced(tmp_path):
    names = ["a #1.x", "it's.x", "-c.x", "d.x"]
    write(tmp_path, {f"data/{name}": "" for name in [*names, "README.md"]} | {"scenario.old": ""})
    assert "no preset" in tunery("init", "echo", "data", "--out", "new", cwd=tmp_path).stdout
    spec = load_scenario(tmp_path / "new/scenario.yaml").spec
    assert sorted(each.files[0].name for each in spec.train + spec.test) == sorted(names)
    assert len(spec.test) == 2
    assert "already exists" in tunery("init", "echo", "data", "--out", "new", cwd=tmp_path, status=2).stderr
    assert "no instances" in tunery("init", "minisat", "data", cwd=tmp_path, status=2).stderr


def test_check_says_when_the_budget_is_too_small(tmp_path):
    scenario = write(tmp_path, NATIVE, ("  answer: ^s (\\w+)\n", ""))
    checked = tunery_json("check", scenario)
    assert checked["ok"] and len(checked["runs"]) == 3
    assert (checked["suggested"]["cutoff"], checked["suggested"]["budget_is_sensible"]) == (1, False)
    assert "Answers are not checked" in tunery("check", scenario, "--instances", "0").stdout


def test_check_shows_how_to_repeat_a_crash(tmp_path):
    done = tunery("check", write(tmp_path, NATIVE, ("echo", "false")), status=1)
    assert "false --restart=luby --unit=10" in done.stderr


@pytest.mark.parametrize("example", ["highs", "tsp"])
def test_the_examples_work(tmp_path, example):
    if example == "highs":
        pytest.importorskip("highspy")
    folder = copytree(PROJECT / "examples" / example, tmp_path / example)
    subprocess.run([sys.executable, folder / "generate.py"], check=True)
    checked = tunery_json("check", folder / "scenario.yaml", "--instances", "2")
    assert [run["status"] for run in checked["runs"]] == ["solved", "solved"]
    assert checked["notices"] == []
