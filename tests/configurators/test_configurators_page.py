"""docs/configurators.md: its example runs, and its tables name every setting."""

import os
import re
import tomllib

import pytest

from tests.support.commands import PROJECT, tunery_json
from tunery_scheduler.configurators.base import installed

PAGE = (PROJECT / "docs" / "configurators.md").read_text()


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_example_of_a_third_party_configurator_tunes_a_scenario(tmp_path):
    assert (block("python") + block("toml")).count("\n") < 40
    ((group, entries),) = tomllib.loads(block("toml"))["project"]["entry-points"].items()
    (tmp_path / "climber.py").write_text(block("python"))
    # All that installing it would add.
    metadata = tmp_path / "climber-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: climber\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[{group}]\nclimber = {entries['climber']}\n")
    (tmp_path / "scenario.yaml").write_text(
        "target: {simulate: {seed: 3, parameters: 5, headroom: 20, fragility: 1.5}}\n"
        "budget: {runs: 600}\n"
        "configurator: {name: climber, step: 0.1}\n"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    result = tunery_json("run", "scenario.yaml", "--out", "job", cwd=tmp_path, env=environment)
    assert (result["configurator"], result["runs"]) == ("climber", 600)
    assert result["test"]["speedup"] > 1.3


@pytest.mark.parametrize("name", ["roar", "irace", "irace-rf", "smac2", "smac3", "paramils", "gga", "gps"])
def test_every_setting_is_listed(name):
    listed = " ".join(line.split("|")[1] for line in PAGE.splitlines() if line.startswith("| `"))
    assert [
        setting for setting in installed()[name].load().model_fields if f"`{setting}`" not in listed
    ] == []
