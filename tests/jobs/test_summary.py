"""What the command line says around a job."""

import os
from importlib.metadata import version

from tests.support.commands import tunery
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
