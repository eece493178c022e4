"""Instances that go away or change while a job lasts."""

import pytest

import tunery as package
from tests.support.toy import SOLVER, write_scenario


def test_an_instance_that_goes_away_stops_the_job_and_blames_no_configuration(tmp_path):
    train, away, out = tmp_path / "train", tmp_path / "away", tmp_path / "job"
    once = f"if mkdir {tmp_path}/moved; then mv {train} {away}; fi\n"
    scenario = write_scenario(tmp_path, once + SOLVER, budget={"runs": 8}, workers=1)
    with pytest.raises(package.TuneryError, match=r"cannot stage .*/train/\d+.txt: No such file"):
        package.run(scenario, out)
    with pytest.raises(package.InputError, match=r"train/0.txt: cannot read this instance"):
        package.resume(out)
    with pytest.raises(package.InputError, match=r"It failed\. To start anew"):
        package.run(write_scenario(tmp_path), out)

    result = package.resume(out)

    assert (result.status.state, result.status.runs) == ("done", 8)
    assert "crashed" not in result.status.statuses
    assert all(seconds == round(seconds, 6) for seconds in result.runs.cpu_seconds)


def test_a_changed_instance_gets_a_note(tmp_path, caplog):
    package.run(write_scenario(tmp_path, budget={"runs": 1}), tmp_path / "job")
    (tmp_path / "train/3.txt").write_text("a longer problem\n")
    package.resume(tmp_path / "job")
    assert f"Changed since the job began: {tmp_path}/train/3.txt." in caplog.text
