"""The commands and programs of the first pages run as they are printed. Only their budgets are cut."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from benchmarks.instances import set_cover, write_instances
from tests.support.commands import PROJECT, TUNERY, program, tunery_json
from tests.support.scenarios import write
from tests.support.toy import SPACE, write_scenario


def blocks(page, *languages):
    tokens = MarkdownIt().parse((PROJECT / page).read_text())
    return [token.content for token in tokens if token.type == "fence" and token.info in languages]


def commands(page):
    """`make` and `pip` are left to CI, which installs the project with them."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    lines += [line for block in blocks(page, "console") for line in re.findall(r"^\$ (.*)", block, re.M)]
    return [line for line in lines if not line.startswith(("make ", "pip "))]


def cut_budgets(folder):
    for path in folder.glob("**/scenario.yaml"):
        path.write_text(re.sub(r"^budget:.*(\n .*)*", "budget: {runs: 8}", path.read_text(), flags=re.M))


def follow(page, folder, prepare=cut_budgets):
    """Types a page's commands into a shell, and returns what they printed."""
    python = shlex.quote(sys.executable)
    programs = f'tunery() {{ {shlex.join(TUNERY)} "$@"; }}; python() {{ {python} "$@"; }}\n'
    printed = ""
    for command in commands(page):
        prepare(folder)
        done = subprocess.run(["sh", "-c", programs + command], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        printed += done.stdout
    return printed


def write_problems(folder):
    pytest.importorskip("highspy")
    write_instances(folder, set_cover, range(4), rows=10, columns=20)


def test_the_readme_goes_from_a_folder_of_instances_to_a_report(tmp_path):
    write_problems(tmp_path / "my-instances")
    assert "Use from now on" in follow("README.md", tmp_path)
    assert len(list(tmp_path.glob("tunery-jobs/*/report.html"))) == 1


def test_the_first_job_and_its_example(tmp_path):
    write_problems(tmp_path / "instances")
    shutil.copytree(PROJECT / "examples/tsp", tmp_path / "examples/tsp")
    assert follow("docs/first-job.md", tmp_path).count("Use from now on") == 2
    assert (tmp_path / "job/report.html").is_file()


def test_the_commands_for_jobs(tmp_path):
    # A space of four configurations ends the job long before any budget does.
    space = {"presolve": {"values": ["on", "off"], "default": "on"}, "mode": SPACE["mode"]}
    target = {"command": "sh solver.sh {mode} {presolve} {instance}"}
    instances = {"train": ["train/0.txt"], "test": ["test/1.txt"]}
    write_scenario(tmp_path, target=target, space=space, instances=instances, budget={"solver_time": "1m"})
    assert "as fast as the default on 1 test run" in follow("docs/jobs.md", tmp_path, lambda folder: None)
    assert (tmp_path / "runs.csv").read_text().startswith("configuration,instance,seed,status,cost")


def test_the_recipe_for_a_solver_without_a_preset(tmp_path):
    program("glpsol")
    (recipe,) = (block for block in blocks("docs/targets.md", "yaml") if "glpsol" in block)
    problem = "Maximize\n obj: 3 x\nSubject To\n c: 2 x <= 5\nGeneral\n x\nEnd\n"
    files = {"scenario.yaml": recipe, "instances/train/a.lp": problem, "instances/test/b.lp": f"{problem}\n"}
    assert tunery_json("check", write(tmp_path, files))["runs"][0]["answer"] == "6"


def test_the_python_example_gets_near_the_minimum(tmp_path):
    (example,) = blocks("docs/jobs.md", "python")
    (tmp_path / "example.py").write_text(example + "assert abs(result.best['x'] - 3) < 1\n")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "cpu_seconds" in done.stdout
