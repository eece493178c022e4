"""What every configurator promises, shown on the virtual clock."""

import math
import shutil

import numpy as np
import pytest

from tests.support.simulated import cut_journal, play, simulated_spec
from tunery.folder import JobFolder
from tunery.local_jobs import resume_job, run_job
from tunery_core.simulation import load_model
from tunery_core.space_formats import inline_space
from tunery_proto.files import Instance
from tunery_proto.jobs import Budget, JobState
from tunery_proto.runs import RunStatus
from tunery_scheduler.configurators.base import installed
from tunery_scheduler.jobs.status import job_status

every_configurator = pytest.mark.parametrize("name", sorted(installed().names - {"given"}))
any_workers = pytest.mark.parametrize("workers", [1, 8, 64])
both_objectives = pytest.mark.parametrize("objective", ["runtime", "quality"])


def story(job):
    return [entry._replace(job=0) for entry in job.new_runs], job_status(job).best


@every_configurator
@any_workers
@both_objectives
def test_a_search_is_sound_and_spends_exactly_its_runs(name, workers, objective):
    job = play(simulated_spec(name, {"objective": objective}, workers=workers))
    tuning = job.search.tuning
    vectors = np.array([each.vector for each in tuning.history.configurations])

    assert job.state is JobState.DONE, job.search.failure
    assert len(tuning.history.runs) == 300
    assert job.space.allowed(vectors).all()
    assert job.space.settle(vectors).tobytes() == vectors.tobytes()
    assert all((job.space.vector(job.space.values(row)).tobytes() == row.tobytes()) for row in vectors)
    assert tuning.default.measured
    assert tuning.incumbent.measured


@every_configurator
@any_workers
@both_objectives
def test_a_time_budget_is_spent_and_never_exceeded(name, workers, objective):
    job = play(
        simulated_spec(name, {"objective": objective}, workers=workers, budget=Budget(solver_time=2000))
    )
    spent = math.fsum(run.seconds for run in job.search.tuning.history.runs)

    assert job.state is JobState.DONE, job.search.failure
    assert 1999 <= spent <= 2000 + 1e-6


@every_configurator
def test_a_wall_budget_ends_the_job_on_time(name):
    job = play(simulated_spec(name, workers=8, budget=Budget(wall_time=200)))
    assert job_status(job).wall_seconds == 200


@every_configurator
@any_workers
def test_the_same_seed_gives_the_same_job(name, workers):
    spec = simulated_spec(name, workers=workers, budget=Budget(runs=200))
    first = story(play(spec))
    assert story(play(spec)) == first
    assert story(play(spec.model_copy(update={"seed": 2}))) != first


@every_configurator
@any_workers
def test_resuming_at_any_event_gives_the_same_job(name, workers, tmp_path):
    whole = JobFolder(tmp_path / "whole")
    run_job(simulated_spec(name, workers=workers, budget=Budget(runs=200)), whole)
    expected = whole.record()
    for sequence in (1, 2, 37, 120, 199):
        folder = JobFolder(shutil.copytree(whole.path, tmp_path / str(sequence)))
        cut_journal(folder.path, sequence)
        status = resume_job(folder)
        assert folder.record().runs == expected.runs
        assert (status.best, status.notices) == (expected.status.best, expected.status.notices)


@every_configurator
@any_workers
def test_a_capped_run_is_never_taken_for_a_measurement(name, workers):
    """All but the default are slow, so each would look good only by the cap that stopped it."""
    spec = simulated_spec(name, workers=workers, cutoff=500, budget=Budget(runs=400))
    default = job_status(play(spec.model_copy(update={"budget": Budget(runs=1)}))).default
    job = play(spec, lambda values, *_: 5.0 if values == default else 400.0)
    assert job_status(job).best == default


@every_configurator
@any_workers
@both_objectives
def test_it_keeps_the_default_when_all_else_crashes(name, workers, objective):
    spec = simulated_spec(name, {"objective": objective}, workers=workers)
    default = job_status(play(spec.model_copy(update={"budget": Budget(runs=1)}))).default
    job = play(spec, lambda values, *_: 5.0 if values == default else None)
    assert (job.state, job_status(job).best) == (JobState.DONE, default)


@every_configurator
@any_workers
@both_objectives
@pytest.mark.parametrize("values", [["slow"], ["slow", "fast"]])
def test_it_ends_on_a_tiny_space_with_the_best(name, workers, objective, values):
    space = inline_space({"mode": {"type": "categorical", "values": values, "default": "slow"}})
    spec = simulated_spec(
        name, {"objective": objective}, workers=workers, space=space, budget=Budget(runs=10**6)
    )
    job = play(spec, lambda chosen, *_: 1.0 if chosen["mode"] == "fast" else 3.0)
    assert (job.state, job_status(job).best) == (JobState.DONE, {"mode": values[-1]})


@every_configurator
@any_workers
@pytest.mark.parametrize("deterministic", [False, True])
def test_it_works_on_one_instance(name, workers, deterministic):
    spec = simulated_spec(
        name, {"train": 1}, workers=workers, deterministic=deterministic, budget=Budget(runs=100)
    )
    job = play(spec)
    assert (job.state, job.search.tuning.ledger.runs) == (JobState.DONE, 100)


@every_configurator
def test_it_tries_the_initial_configurations(name):
    space = inline_space(
        {f"p{index}": {"type": "categorical", "values": list("abcdef"), "default": "a"} for index in range(8)}
    )
    secret = {f"p{index}": "f" for index in range(8)}
    instances = tuple(Instance(name=str(index)) for index in range(10))
    spec = simulated_spec(name, space=space, train=instances, initial=(secret,), budget=Budget(runs=400))
    job = play(spec, lambda values, *_: 1.0 if values == secret else 5.0)
    assert job_status(job).best == secret


@every_configurator
def test_it_goes_on_without_the_surrogate(name):
    job = play(simulated_spec(name, workers=8), surrogate=False)
    assert (job.state, job.search.tuning.ledger.runs) == (JobState.DONE, 300)


@every_configurator
@any_workers
def test_it_beats_a_poor_default(name, workers):
    spec = simulated_spec(name, {"headroom": 20, "fragility": 1.5}, workers=workers, budget=Budget(runs=1200))
    job = play(spec)
    model, tuning = load_model(spec.target, job.space), job.search.tuning
    names = [instance.name for instance in spec.test]
    default, best = (
        model.expected_cost(each.vector, names, spec.cutoff, 10)
        for each in (tuning.default, tuning.incumbent)
    )
    assert best < default / 1.3


@pytest.mark.parametrize("name", ["roar", "auto"])
@any_workers
def test_every_worker_is_kept_busy(name, workers):
    job = play(simulated_spec(name, workers=workers, budget=Budget(wall_time=6000 / workers + 100)))
    ledger = job.search.tuning.ledger
    assert ledger.seconds >= 0.99 * workers * ledger.elapsed
    assert job.search.tuning.history.statuses[RunStatus.SOLVED]
