"""What the command line says around a job."""

import os
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest

import tunery as package
from tests.support.commands import PROJECT, TUNERY, tunery
from tests.support.scenarios import IRACE, write
from tests.support.toy import write_scenario
from tunery.summary import failure_text
from tunery_proto.runs import Failure


def test_the_version():
    assert tunery("--version").stdout == f"tunery {version('tunery')}\n"


def test_a_wrappers_job_shows_its_whole_best_configuration(tmp_path):
    scenario = write(tmp_path, IRACE, ("2 * 50L", "1"))
    printed = tunery("run", scenario, "--out", tmp_path / "job", "--configurator", "roar").stdout
    assert "1 run of 1 configuration by roar" in printed
    assert "restart = luby, unit = 10, noise = " in printed


def test_more_workers_than_cores_get_a_note(tmp_path):
    scenario, workers = write_scenario(tmp_path, "exit 3", budget={"runs": 1}), os.cpu_count() + 1
    done = tunery("run", scenario, "--out", tmp_path / "job", "--workers", workers, status=1)
    assert f"note: The runs take {workers} cores at a time" in done.stderr


def test_a_solvers_output_cannot_steer_the_terminal():
    text = failure_text(Failure(reason="it crashed", output="\x1b[2Jgone\0\n\tindented"))
    assert text.splitlines()[-2:] == ["   [2Jgone ", "          indented"]


def test_a_result_is_printed_in_a_locale_that_lacks_its_signs(tmp_path):
    scenario = write_scenario(tmp_path, instances={"train": ["train/0.txt"]})
    done = tunery("validate", scenario, "mode=fast", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "? as fast as the default on 1 training run " in done.stdout


def test_an_export_to_a_full_disk_says_so(tmp_path):
    job = shutil.copytree(PROJECT / "tests/stored/0.1.0/job", tmp_path / "job")
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*TUNERY, "export", job], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode != 0
    assert done.stderr.startswith("error: [Errno 28] No space left on device")


def test_a_job_with_crashes_says_why_the_first_one_happened(tmp_path):
    script = "case $3 in */1.txt) exit 7;; esac; echo answer 1"
    scenario = write_scenario(tmp_path, script, instances=["train/0.txt", "train/1.txt"], budget={"runs": 20})
    printed = tunery("run", scenario, "--out", tmp_path / "job", "--workers", 1).stdout
    assert "The first crash was on the instance train/1.txt: it ended with exit status 7" in printed


def test_a_job_that_this_machine_refuses_leaves_its_folder_free(tmp_path):
    out = tmp_path / "job"
    with pytest.raises(package.InputError, match="this machine cannot run the job"):
        package.run(write_scenario(tmp_path, memory="900TiB"), out)
    assert package.run(write_scenario(tmp_path, budget={"runs": 1}), out).status.runs == 1
