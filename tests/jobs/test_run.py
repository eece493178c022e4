"""`tunery run`, `export` and `validate`, and the same from Python."""

import math

import pytest

import tunery as package
from tests.support.commands import tunery, tunery_json
from tests.support.toy import SOLVER, exported, write_scenario


@pytest.mark.parametrize("configurator", ["roar", "auto"])
def test_a_job_finds_the_fast_mode_and_proves_it_on_unseen_instances(tmp_path, configurator):
    scenario, out = write_scenario(tmp_path), tmp_path / "a job"
    status = tunery_json("run", scenario, "--out", out, "--configurator", configurator)

    assert (status["state"], status["best"]["mode"], status["runs"]) == ("done", "fast", 80)
    test = status["test"]
    assert 1 < test["interval"][0] <= test["speedup"] <= test["interval"][1]
    assert test["speedup"] == pytest.approx(test["default"] / test["best"])
    assert test["p_value"] < 0.05
    assert " fast " in status["command"]
    assert "not checked" not in status["verdict"]
    assert (out / "report.html").is_file()

    rows = exported(out)
    assert list(rows[0]) == [
        "configuration",
        "instance",
        "seed",
        "status",
        "cost",
        "cpu_seconds",
        "mode",
        "x",
    ]
    assert len(rows) == 80
    assert all("train" in row["instance"] for row in rows)
    assert math.fsum(float(row["cpu_seconds"]) for row in rows) == pytest.approx(status["solver_seconds"])
    assert len(exported(out, "--test")) == status["test_runs"] == 20


def test_a_time_budget_is_a_hard_limit_with_more_workers_than_it_can_pay(tmp_path):
    scenario = write_scenario(tmp_path, budget={"solver_time": "0.4s"}, instances={"train": "train"})
    status = tunery_json("run", scenario, "--out", tmp_path / "out", "--workers", 8)
    assert 0.39 <= status["solver_seconds"] <= 0.4
    assert math.fsum(float(row["cpu_seconds"]) for row in exported(tmp_path / "out")) <= 0.4 + 1e-9


def test_a_wall_budget_stops_a_run_in_flight(tmp_path):
    scenario = write_scenario(
        tmp_path, "sleep 100", budget={"wall_time": "1s"}, cutoff=100, instances={"train": "train"}
    )
    result = package.run(scenario, tmp_path / "out", workers=1)
    assert result.runs["status"].tolist() == ["capped"]


def test_without_test_instances_the_figure_is_called_optimistic_and_unchecked(tmp_path):
    scenario = write_scenario(
        tmp_path, target={"answer": None}, instances={"train": "train"}, budget={"runs": 150}
    )
    status = package.run(scenario, tmp_path / "out").status
    assert (status.test, status.test_runs, status.runs) == (None, 0, 150)
    assert not status.train.significant
    assert status.verdict.startswith("A gain is not proven, but try the best")
    assert "optimistic" in status.verdict
    assert "Answers were not checked" in status.verdict


@pytest.mark.parametrize("maximize", [False, True])
def test_quality_is_tuned_in_either_direction(tmp_path, maximize):
    target = {"cost": r"^cost (\S+)"}
    scenario = write_scenario(
        tmp_path,
        "echo cost $2; echo answer 1",
        target,
        objective="quality",
        maximize=maximize,
        budget={"runs": 200},
    )
    result = package.run(scenario, tmp_path / "out")
    assert result.best["x"] > 0.7 if maximize else result.best["x"] < 0.3
    assert result.test.best == pytest.approx(result.best["x"])
    assert result.test.significant
    assert (result.runs["cost"] == result.runs["x"]).all()


@pytest.mark.parametrize("printed", ["nan", "-inf", "none"])
def test_a_cost_that_is_no_number_is_a_crash(tmp_path, printed):
    script = f'[ "$1" = fast ] && echo cost {printed} || echo cost 5; echo answer 1'
    scenario = write_scenario(tmp_path, script, {"cost": r"^cost (\S+)"}, objective="quality")
    result = package.run(scenario, tmp_path / "out")
    assert result.best["mode"] == "slow"
    assert set(result.runs.query("mode == 'fast'")["status"]) == {"crashed"}
    assert result.runs.query("mode == 'fast'")["cost"].isna().all()


def test_a_mode_that_gives_up_early_cannot_win(tmp_path):
    scenario = write_scenario(tmp_path, '[ "$1" = fast ] && echo answer 0 && exit\n' + SOLVER)
    result = package.run(scenario, tmp_path / "out")
    assert result.best["mode"] == "slow"
    assert set(result.runs.query("mode == 'fast'")["status"]) <= {"wrong", "capped"}
    assert "wrong answer" in " ".join(result.status.notices)


def test_a_wrong_answer_on_a_test_instance_brings_the_default_back(tmp_path):
    scenario = write_scenario(
        tmp_path, '[ "$1" = fast ] && grep -q test "$3" && echo answer 0 && exit\n' + SOLVER
    )
    for path in (tmp_path / "test").iterdir():
        path.write_text("7\ntest\n")
    status = package.run(scenario, tmp_path / "out").status
    assert status.best == status.default
    assert "wrong answer on a test instance" in status.verdict


def test_a_default_that_crashes_stops_the_job_and_shows_how_to_repeat_it(tmp_path):
    scenario = write_scenario(tmp_path, "echo no licence found >&2; exit 3")
    done = tunery("run", scenario, "--out", tmp_path / "out", "--workers", 1, status=1)
    assert "no licence found" in done.stderr
    assert "solver.sh slow 0.5" in done.stderr
    assert len(exported(tmp_path / "out")) == 3
    assert "new job" in tunery("resume", tmp_path / "out", status=2).stderr


def test_a_default_that_only_times_out_is_searched_past(tmp_path):
    script = '[ "$1" = slow ] && while :; do :; done; echo answer 1'
    result = package.run(write_scenario(tmp_path, script, cutoff=0.05, budget={"runs": 40}), tmp_path / "out")
    assert result.best["mode"] == "fast"
    assert result.runs.query("status == 'timeout'")["cost"].unique().tolist() == [0.5]


def test_a_small_space_ends_the_job_early(tmp_path):
    space = {"mode": {"values": ["slow", "fast"], "default": "slow"}}
    scenario = write_scenario(
        tmp_path, target={"command": "sh solver.sh {mode} 0 {instance}"}, space=space, budget={"runs": 10**6}
    )
    status = package.run(scenario, tmp_path / "out").status
    assert (status.state, status.best) == ("done", {"mode": "fast"})
    assert status.runs <= 24


def test_run_refuses_to_overwrite_a_job_and_validate_tests_any_configuration(tmp_path):
    scenario, out = write_scenario(tmp_path, budget={"runs": 4}), tmp_path / "out"
    package.run(scenario, out)
    assert "already holds a job" in tunery("run", scenario, "--out", out, status=2).stderr

    comparison = tunery_json("validate", out, "mode=fast")
    assert (comparison["pairs"], comparison["significant"]) == (12, True)
    assert "Did you mean 'mode'" in tunery("validate", out, "mood=fast", status=2).stderr


def test_an_unknown_configurator_or_setting_is_refused_before_a_folder_is_made(tmp_path):
    scenario, out = write_scenario(tmp_path), tmp_path / "out"
    assert "'irace'" in tunery("run", scenario, "--out", out, "--configurator", "irac", status=2).stderr
    scenario = write_scenario(tmp_path, configurator={"name": "roar", "caping": False})
    assert "'capping'" in tunery("run", scenario, "--out", out, status=2).stderr
    assert not out.exists()


def test_a_function_and_a_configspace_go_in_and_a_configuration_comes_out(tmp_path):
    from ConfigSpace import ConfigurationSpace

    result = package.run(
        target=lambda config, instance, seed: (config["x"] - 3) ** 2,
        space=ConfigurationSpace({"x": (-10.0, 10.0)}),
        instances={"train": [1]},
        objective="quality",
        budget={"runs": 100},
        out=tmp_path,
    )
    assert result.configuration["x"] == pytest.approx(3, abs=0.5)


def test_a_warm_start_tries_what_still_fits_of_an_earlier_jobs_best(tmp_path):
    earlier = package.run(write_scenario(tmp_path), tmp_path / "earlier")
    assert earlier.best["mode"] == "fast"
    space = {
        "mode": {"values": ["slow", "new", "fast"], "default": "slow"},
        "x": {"values": [7, 8], "default": 7},
    }
    scenario = write_scenario(tmp_path, space=space, budget={"runs": 3})

    tunery("run", scenario, "--out", tmp_path / "later", "--warm-start", earlier.folder, "--workers", 1)
    first_challenger = next(row for row in exported(tmp_path / "later") if row["configuration"] == "1")
    assert (first_challenger["mode"], first_challenger["x"]) == ("fast", "7")
