"""A search that keeps the default can still have the final test try its closest rival."""

import pytest

from tests.support.by_hand import drive, flying, instances, land, restored, solve, started, values_of
from tunery.folder import JobFolder
from tunery_analyzer.jobs.runs import JobRuns
from tunery_proto.jobs import Budget, JobState
from tunery_proto.runs import Failure
from tunery_scheduler.configurators.roar import Roar
from tunery_scheduler.jobs.status import job_status


@pytest.fixture
def job(monkeypatch):
    async def nominate_low_x(_, tuning):
        rival = tuning.configuration(tuning.space.vector({"x": 0.1}))
        await tuning.start(rival, tuning.pairs[0])
        tuning.nominate(rival)
        await tuning.start(rival, tuning.pairs[1])
        await tuning.start(rival, tuning.pairs[2])

    monkeypatch.setattr(Roar, "search", nominate_low_x)
    return started(test=instances(12, "test"), budget=Budget(runs=2), test_budget=Budget(runs=24))


def rival_takes(seconds, answer="42"):
    """On each test instance in turn. The default takes 10."""

    def end_run(job, flight):
        if values_of(job, flight)["x"] == 0.5:
            solve(job, flight, 10, "42")
        else:
            solve(job, flight, seconds[flight.pending.pair.instance % len(seconds)], answer)

    return end_run


def test_a_proven_nominee_is_the_result_and_the_reports_best(job, tmp_path):
    status = job_status(drive(job, rival_takes([5])))
    assert status.verdict.startswith("The best configuration is 2.00× as fast as the default on 12 test runs")
    assert status.best["x"] == status.search_best["x"] == 0.1
    assert job_status(restored(job, tmp_path)).best == status.best
    with JobFolder(tmp_path).reading() as reader:
        paired = JobRuns(reader.record()).paired()
    assert (paired.phase, paired.default.mean(), paired.best.mean()) == ("test", 10, 5)


def test_a_likely_gain_is_not_enough_for_a_nominee(job):
    status = job_status(drive(job, rival_takes([2, 2, 18])))
    assert status.best == status.search_best == status.default
    assert status.verdict.startswith("Keep the default")
    assert status.notices[-1].endswith(
        "no significant gain: it was 1.36× as fast as the default on 12 test runs."
    )


def test_a_nominee_that_answers_wrongly_in_the_test_does_not_win(job):
    def end_run(job, flight):
        if job.phase == "test" and flight.pending.pair.instance == 7 and values_of(job, flight)["x"] == 0.1:
            land(job, flight, 1, "wrong")
        else:
            rival_takes([1])(job, flight)

    status = job_status(drive(job, end_run))
    assert status.best == status.search_best == status.default
    assert (
        status.notices[-1]
        == "The default's closest rival, configuration 1, gave a wrong answer on a test instance."
    )


def test_its_test_goes_on_after_a_restart_and_claims_nothing_before_the_end(job, tmp_path):
    drive(job, rival_takes([5]), until=lambda job: len(job.final_test.earlier) == 20)
    again = restored(job, tmp_path)
    assert (again.state, job_status(again).best["x"]) == (JobState.TESTING, 0.5)
    again.set_workers(1)
    status = job_status(drive(again, rival_takes([5])))
    assert (status.best["x"], status.test_runs) == (0.1, 24)


def test_a_nominee_that_answers_wrongly_later_in_the_search_is_not_tested(job):
    solve(job, flying(job)[0], 1, "42")
    land(job, flying(job)[0], 1, "wrong")
    status = job_status(drive(job, rival_takes([1])))
    assert (status.best, status.test_runs) == (status.default, 10)


def test_a_proven_nominee_outlasts_added_budget_and_a_restart(job, tmp_path):
    drive(job, rival_takes([5]))
    job.extend(Budget(runs=3))
    job.cancel()
    drive(job, rival_takes([5]))
    again = restored(job, tmp_path)
    assert job_status(job).search_best["x"] == job_status(again).search_best["x"] == 0.1
    assert not again.notices


def test_its_test_goes_on_after_a_failure(job, tmp_path):
    drive(job, rival_takes([5]), until=lambda job: len(job.final_test.earlier) == 4)
    land(job, flying(job)[0], 0, "crashed", failure=Failure(reason="the disk is gone", fatal=True))
    assert job.state is JobState.FAILED
    again = restored(job, tmp_path)
    again.set_workers(1)
    assert job_status(drive(again, rival_takes([5]))).best["x"] == 0.1
