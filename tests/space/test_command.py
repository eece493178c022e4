import csv

import pytest

from tests.support.commands import tunery, tunery_json
from tests.support.spaces import IRACE, OLD_PCS, space_of


@pytest.fixture
def pcs(tmp_path):
    (tmp_path / "my space.pcs").write_text(OLD_PCS)
    return tmp_path / "my space.pcs"


@pytest.fixture
def irace(tmp_path):
    (tmp_path / "parameters.txt").write_text(IRACE)
    return tmp_path / "parameters.txt"


def test_json_has_the_counts_and_the_active_default(pcs):
    shown = tunery_json("space", pcs)
    assert (shown["parameters"], shown["conditional"], shown["forbidden"]) == (5, 2, 1)
    assert shown["default"] == {"restart": "luby", "unit": 100, "var-decay": 0.95, "phase": "0"}
    assert shown["tree_shaped"] is False


def test_the_table_says_why_a_space_is_not_a_tree(pcs):
    assert "tree-shaped: no (growth depends on restart and phase)" in tunery("space", pcs).stdout


def test_samples_of_the_discrete_space_as_csv(pcs):
    rows = list(
        csv.DictReader(
            tunery("space", pcs, "--sample", 200, "--discretise", "--points", 3).stdout.splitlines()
        )
    )
    assert len(rows) == 200
    assert {row["unit"] for row in rows} == {"", "10", "100", "1000"}


def test_a_conversion_notes_harmless_losses(pcs):
    done = tunery("space", pcs, "--to", "irace")
    assert space_of(done.stdout).parameters[3].switch == "--var-decay "
    assert "defaults are left out" in done.stderr


def test_a_conversion_that_would_change_the_space_is_refused(irace):
    done = tunery("space", irace, "--to", "pcs", status=2)
    assert "parameter 'elite': a bound that depends on another parameter" in done.stderr
    assert done.stdout == ""


def test_a_configurations_file_gives_the_default(irace, tmp_path):
    (tmp_path / "first.txt").write_text("mode size level\nexact 20 10\n")
    shown = tunery_json("space", irace, "--configurations", tmp_path / "first.txt")
    assert shown["has_default"] and shown["default"] == {"mode": "exact", "size": 20, "level": "10"}
