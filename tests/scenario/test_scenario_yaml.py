import subprocess
import sys

import pytest

import tunery
from tests.support.commands import tunery as command_line
from tests.support.commands import tunery_json
from tests.support.scenarios import NATIVE, load, refusal, write
from tunery_core.scenario import scenario_from_mapping

COMMAND = "echo {params} --seed={seed} {instance}"


def test_a_scenario_becomes_a_job(tmp_path):
    extra = "memory: 2GiB\ninitial: [{restart: never}]\nconfigurator: {name: ROAR, max_runs: 5}"
    spec = load(tmp_path, NATIVE, ("", extra), ("{runs: 20}", "{solver_time: 20m}")).spec
    assert spec.target.command == ("echo", "{params}", "--seed={seed}", "{instance}")
    assert [each.name for each in spec.train] == ["train/a.cnf", "train/b.cnf", "train/c.cnf"]
    assert (spec.test[0].files[0].path, spec.test[0].files[0].size) == (str(tmp_path / "test/a.cnf"), 6)
    assert (spec.cutoff, spec.memory_bytes, spec.budget.solver_time) == (10, 2**31, 1200)
    assert spec.initial == ({"restart": "never"},)
    assert (spec.configurator.name, spec.configurator.settings) == ("roar", {"max_runs": 5})
    assert not spec.deterministic


def test_a_command_without_a_seed_is_deterministic(tmp_path):
    assert load(tmp_path, NATIVE, (" --seed={seed}", "")).spec.deterministic


def test_a_cost_pattern_implies_quality(tmp_path):
    assert load(tmp_path, NATIVE, ("answer:", "cost:")).spec.objective == "quality"


def test_another_configurator_does_not_get_the_files_settings(tmp_path):
    edit = ("", "configurator: {name: irace, first_test: 9}")
    scenario = load(tmp_path, NATIVE, edit, configurator="roar", seed=0, workers=3)
    assert (scenario.spec.configurator.settings, scenario.spec.seed, scenario.spec.workers) == ({}, 0, 3)
    assert "settings for irace are not used" in scenario.notices[0]


def test_variables_keep_their_spelling_and_come_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("LICENCE", "/etc/licence")
    edit = ("space:", "  env: {A: 1.10, B: $LICENCE, C: $$x, D: True}\nspace:")
    plain = {"A": "1.10", "C": "$x", "D": "True"}
    assert load(tmp_path, NATIVE, edit, remote=True).spec.target.env == plain | {"B": "/etc/licence"}
    local = load(tmp_path, NATIVE, edit).spec.target
    assert (local.env, local.own_env) == (plain, {"B": "$LICENCE"})


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("cutoff:", "cutof:", 8, "Did you mean 'cutoff'?"),
        ("command:", "comand:", 2, "Did you mean 'command'?"),
        ("{runs", "{run", 9, "Did you mean 'runs'?"),
        ("{runs: 20}", "{}", 9, "needs solver_time, wall_time or runs"),
        ("params.pcs", "param.pcs", 4, "Did you mean 'params.pcs'?"),
        ("echo", "no-such-solver", 2, "'no-such-solver' was not found"),
        ("echo", "./params.pcs", 2, "chmod +x"),
        ("echo", "python solv.py", 2, "'solv.py' was not found"),
        ("echo", "A=1 echo", 2, "target.env"),
        ("{instance}", "< {instance}", 2, "needs a shell"),
        ("{instance}", "'{instance}", 2, "No closing quotation"),
        ("{instance}", "{instnce}", 2, "Did you mean 'instance'?"),
        ("{params} ", "", 2, "never passes the parameter"),
        ("space:", "  param_format: --{nam}={value}\nspace:", 4, "Did you mean 'name'?"),
        ("space:", "  param_formats: {restart: {lubi: -l}}\nspace:", 4, "Did you mean 'luby'?"),
        ("space:", "  env: {A: $NOT_SET_ANYWHERE}\nspace:", 4, "is not set"),
        ("(\\w+)", "(\\w+", 3, "not a regular expression"),
        ("train/*.cnf", "train/*.mps", 6, "matches no file"),
        ("train/*.cnf", "[train/a.cnf, train/z.cnf]", 6, "does not exist"),
        ("test/*.cnf", "[./test/../train/b.cnf]", 7, "in both"),
        ("10s", "ten", 8, "is not a time"),
        ("cutoff: 10s\n", "", 1, "needs a cutoff"),
        ("", "memory: 2048", 10, "needs a unit"),
        ("", "objective: speed", 10, "'runtime' or 'quality'"),
        ("", "objective: quality", 10, "needs target.cost"),
        ("", "configurator: irice", 10, "Did you mean 'irace'?"),
        ("", "initial:\n- {unit: 5}\n- {unit: 500}", 12, "unit"),
        ("params.pcs", "\n  x: {range: [1, 5], default: 9}", 5, "default"),
    ],
)
def test_bad_input_gets_its_line_and_remedy(tmp_path, old, new, line, words):
    error = refusal(tmp_path, NATIVE, (old, new))
    assert (error.file, error.line) == (tmp_path / "scenario.yaml", line)
    assert words in str(error)


def test_bad_input_exits_with_2_and_starts_no_job(tmp_path):
    scenario = write(tmp_path, NATIVE, ("cutoff:", "cutof:"))
    assert (
        "scenario.yaml:8: unknown key"
        in command_line("run", scenario, "--out", tmp_path / "o", status=2).stderr
    )
    assert not (tmp_path / "o").exists()


# Staged files are read-only, which stops everyone but root from writing.
SOLVER = """import contextlib, sys, helper
print('s', open(sys.argv[1]).read(), helper.X)
with contextlib.suppress(PermissionError):
    open(sys.argv[1], 'a').write('!')
"""


@pytest.mark.parametrize(
    "command",
    [
        "python solve.py word.txt {params} {instance}",
        "python solve.py word.txt {params} {instance}\n  files: [solve.py, helper.py]",
        "python -m solve word.txt {params} {instance}",
        "./solve.py word.txt {params} {instance}",
        "solve.py ./word.txt {params} {instance}\n  files: '*.py'",
    ],
)
def test_a_command_works_as_in_its_own_folder_and_harms_no_file(tmp_path, command):
    folder = tmp_path / '-it\'s a "folder" {x}'
    files = {"solve.py": f"#!{sys.executable}\n{SOLVER}", "helper.py": "X = 1", "word.txt": "FINE"}
    scenario = write(folder, NATIVE | files, (COMMAND, command))
    assert {run["answer"] for run in tunery_json("check", scenario)["runs"]} == {"FINE"}
    assert (folder / "word.txt").read_text() == "FINE"


def test_a_remote_job_takes_its_scripts_along_and_trusts_its_programs(tmp_path):
    edit = ("echo", "far-away-python solve.py")
    target = load(tmp_path, NATIVE | {"solve.py": ""}, edit, remote=True).spec.target
    assert target.command[:2] == ("far-away-python", "solve.py")
    assert [file.name for file in target.files] == ["solve.py"]


def distance(config, instance, seed):
    return abs(config["x"] - 7) + float(instance)


def test_a_function_and_a_configspace(tmp_path):
    from ConfigSpace import ConfigurationSpace

    space = ConfigurationSpace({"x": (0, 9)})
    keys = {"objective": "quality", "deterministic": True, "budget": {"runs": 60}, "configurator": "roar"}
    assert tunery.run(target=distance, space=space, instances=range(2), out=tmp_path, **keys).best == {"x": 7}


LAZY_SCRIPT = """
from typing import TYPE_CHECKING
lazy import math
lazy from statistics import fmean
import tunery
if TYPE_CHECKING:
    from collections.abc import Mapping

def gap(config: Mapping) -> float:
    return math.fabs(config["x"] - fmean([6, 8]))

def cost(config: Mapping, instance: str, seed: int) -> float:
    return gap(config)

keys = {"objective": "quality", "deterministic": True, "budget": {"runs": 60}, "configurator": "roar"}
space = {"x": {"range": [0, 9], "default": 1}}
print(tunery.run(target=cost, space=space, instances=range(2), out="job", **keys).best)
"""


def test_a_function_may_use_lazy_imports_and_names_that_only_a_type_checker_has(tmp_path):
    (tmp_path / "tune.py").write_text(LAZY_SCRIPT)
    assert subprocess.check_output([sys.executable, "tune.py"], cwd=tmp_path, text=True) == "{'x': 7}\n"


def test_a_function_with_other_arguments_is_refused(tmp_path):
    keys = {"target": lambda config: 0, "space": {"x": ["a", "b"]}, "cutoff": 1, "budget": {"runs": 1}}
    with pytest.raises(tunery.InputError, match="three arguments"):
        scenario_from_mapping(keys, tmp_path)


def test_a_forgotten_default_is_named(tmp_path):
    space = "space: {depth: {range: [1, 9], default: 5}, mode: [a, b]}"
    assert load(tmp_path, NATIVE, ("space: params.pcs", space)).notices == [
        "No speed-up can be claimed without a default for mode."
    ]
