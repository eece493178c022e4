"""When a job gives up on its target, and what it tells its user in the corners."""

import pytest

from tests.support.by_hand import (
    SPACE,
    drive,
    flying,
    instances,
    land,
    low_x_is_fast,
    solve,
    started,
    values_of,
)
from tunery_proto.files import Instance
from tunery_proto.jobs import Budget, JobState
from tunery_scheduler.configurators.base import installed
from tunery_scheduler.jobs.status import job_status
from tunery_scheduler.search.futures import Future, Tasks, first_of

NO_DEFAULT = SPACE.model_copy(update={"has_default": False})


def crashes_first(job, crashes):
    """Crashes are quick, so they land before the runs that started with them."""

    def end_run(job, oldest):
        if crashing := next(filter(crashes, flying(job)), None):
            land(job, crashing, 0.01, "crashed")
        else:
            solve(job, oldest, 5.0)

    return job_status(drive(job, end_run))


def test_a_default_that_crashes_on_some_instances_does_not_stop_many_workers():
    job = started(workers=64, budget=Budget(wall_time=1000, runs=200))
    status = crashes_first(job, lambda flight: flight.pending.pair.instance % 5 == 0)
    assert (status.state, status.runs) == (JobState.DONE, 200)


def test_without_a_default_many_quick_crashes_do_not_stop_many_workers():
    job = started("auto", workers=64, space=NO_DEFAULT, budget=Budget(runs=200))
    status = crashes_first(job, lambda flight: values_of(job, flight)["x"] > 0.5)
    assert (status.state, status.runs) == (JobState.DONE, 200)


@pytest.mark.parametrize("name", sorted(installed().names - {"given"}))
@pytest.mark.parametrize("workers", [1, 64])
@pytest.mark.parametrize("space", [SPACE, NO_DEFAULT], ids=["default", "none"])
def test_a_target_that_always_crashes_is_given_up_early(name, workers, space):
    status = crashes_first(started(name, workers, space=space, budget=Budget(runs=5000)), lambda _: True)
    assert status.state is JobState.FAILED
    assert "failed on the first runs" in status.failure.reason
    assert status.runs <= 20 + 2 * workers


def test_a_wrong_default_is_shown_with_its_instance_and_both_answers():
    job = started(train=(Instance(name="a.cnf", answer="SAT"),))
    drive(job, lambda job, flight: solve(job, flight, 1.0, "UNSAT"))
    assert job_status(job).failure.reason.endswith("on a.cnf it gave the wrong answer 'UNSAT', not 'SAT'")


def test_a_job_of_memouts_asks_for_memory():
    job = drive(started(budget=Budget(runs=9)), lambda job, flight: land(job, flight, 1.0, "memout"))
    assert "Raise memory" in job_status(job).notices[0]


def test_a_capped_run_that_reached_the_cutoff_is_a_timeout():
    job = started(budget=Budget(runs=1))
    land(job, flying(job)[0], 100.01, "capped")
    assert job_status(job).statuses == {"timeout": 1}


@pytest.mark.parametrize(("name", "discrete"), [("paramils", False), ("roar", True)])
def test_initial_values_off_the_grid_are_tried(name, discrete):
    job = started(name, discrete=discrete, initial=({"x": 0.37},))
    drive(job, lambda job, flight: solve(job, flight, 1.0 if values_of(job, flight)["x"] == 0.37 else 5.0))
    assert job_status(job).search_best["x"] == 0.37


def test_test_runs_that_the_limit_cut_short_still_count_against_the_best():
    job = started(workers=20, test=instances(10, "t"), test_budget=Budget(wall_time=90))
    drive(job, low_x_is_fast, until=lambda job: job.state is JobState.TESTING)
    for flight in flying(job):
        if values_of(job, flight)["x"] == 0.5 or flight.pending.pair.instance >= 2:
            low_x_is_fast(job, flight)
    job.now = 90
    job.check_deadline()
    status = job_status(drive(job, lambda job, flight: land(job, flight, 90, "capped", cancelled=True)))
    assert (status.test.pairs, status.test.significant) == (10, False)
    assert status.verdict.startswith("Keep the default")


@pytest.mark.parametrize("objective", ["runtime", "quality"])
def test_a_budget_below_one_run_is_named_as_the_cause(objective):
    status = job_status(drive(started(objective=objective, budget=Budget(solver_time=2)), low_x_is_fast))
    assert (status.state, status.solver_seconds) == (JobState.DONE, 2)
    assert status.verdict.startswith("The budget ended before any run had finished")


@pytest.mark.parametrize(
    ("objective", "maximize"), [("runtime", False), ("quality", False), ("quality", True)]
)
def test_a_plain_gain_on_the_only_instance_is_advised(objective, maximize):
    job = started(objective=objective, maximize=maximize, train=instances(1), deterministic=True)
    status = job_status(drive(job, low_x_is_fast))
    assert (status.best["x"] > 0.5) is maximize
    assert status.verdict.startswith("A gain is not proven, but try the best")


def test_a_test_too_short_for_a_proof_says_so():
    job = drive(started(test=instances(30, "t"), test_budget=Budget(runs=6)), low_x_is_fast)
    assert "A proof takes 6 pairs of runs: raise test_budget" in job_status(job).verdict


def test_answers_that_nothing_confirms_are_pointed_out():
    def end_run(job, flight):
        solve(job, flight, 1.0 if values_of(job, flight)["mode"] == "cheat" else 1000.0, "UNSAT")

    status = job_status(drive(started(test=instances(10, "t")), end_run))
    assert status.notices[0].startswith("On 10 test instances only the best answered")


def test_without_a_default_a_wrong_first_configuration_is_no_result():
    def end_run(job, flight):
        if values_of(job, flight)["x"] != 0.5:
            solve(job, flight, 1000.0)
        else:
            land(job, flight, 1.0, "solved" if flight.pending.pair.instance % 5 else "wrong")

    assert job_status(drive(started(space=NO_DEFAULT), end_run)).verdict.startswith("There is no result")


def test_a_default_without_any_quality_is_beaten_in_plain_words():
    def end_run(job, flight):
        if values_of(job, flight)["x"] == 0.5:
            land(job, flight, 100, "timeout")
        else:
            low_x_is_fast(job, flight)

    status = job_status(drive(started(objective="quality", test=instances(10, "t")), end_run))
    assert status.verdict.startswith("The best configuration is ahead of a default that failed")


def test_first_of_takes_a_shared_run_twice():
    tasks, shared, other = Tasks(), Future(), Future()
    first = tasks.spawn(first_of([shared, shared, other]))
    tasks.run()
    shared.resolve(1)
    tasks.run()
    assert first.value is shared


@pytest.mark.parametrize("holds", [True, False])
def test_best_is_what_the_verdict_advises_and_the_searchs_choice_is_kept(holds):
    def end_run(job, flight):
        x = values_of(job, flight)["x"]
        solve(job, flight, 1 + 10 * (x if holds or job.phase == "search" else 1 - x))

    status = job_status(drive(started(test=instances(10, "test"), budget=Budget(runs=200)), end_run))
    assert status.verdict.startswith("The best configuration is" if holds else "Keep the default")
    assert status.search_best["x"] < status.default["x"]
    assert status.best == (status.search_best if holds else status.default)


def test_a_gain_that_rests_on_a_penalty_says_so():
    def end_run(job, flight):
        x = values_of(job, flight)["x"]
        is_stuck = job.phase == "test" and x == 0.5 and flight.pending.pair.instance == 3
        solve(job, flight, 1000 if is_stuck else 1 + 10 * x)

    status = job_status(drive(started(test=instances(10, "test"), budget=Budget(runs=200)), end_run))
    assert status.notices == ("The default left 1 test run unsolved. Each counts as 10× the cutoff.",)
