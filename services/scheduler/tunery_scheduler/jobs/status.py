"""Where a job stands, and what its user should do about it."""

from tunery_core.command_line import recommended_command
from tunery_proto.jobs import Comparison, JobState, JobStatus
from tunery_proto.simulation import SimulatedTarget
from tunery_scheduler.jobs.job import Job
from tunery_scheduler.jobs.pairing import beside_default
from tunery_scheduler.jobs.remarks import remarks, remarks_on_test
from tunery_scheduler.jobs.verdict import verdict


def job_status(job: Job) -> JobStatus:
    tuning, test = job.search.tuning, job.final_test.search
    caught = _is_caught(job)
    best = tuning.default if caught else tuning.incumbent
    chosen = job.space.values(best.vector)
    # The ledger's clock moves only with events, which may be hours apart.
    elapsed = job.now if job.state is JobState.SEARCHING else tuning.ledger.elapsed
    status = JobStatus(
        job=job.id,
        name=job.spec.name,
        state=job.state,
        created=job.created,
        configurator=job.spec.configurator.name,
        objective=job.spec.objective,
        budget=tuning.ledger.budget,
        progress=tuning.ledger.progress_at(elapsed),
        best=chosen,
        search_best=chosen,
        default=job.space.values(tuning.default.vector),
        runs=tuning.ledger.runs,
        configurations=len(tuning.history.configurations),
        statuses=+tuning.history.statuses,
        running=len(job.active.flights.flying),
        solver_seconds=tuning.ledger.seconds,
        wall_seconds=elapsed,
        train=_on_training(job),
        test=beside_default(test.tuning, best, is_test=True, with_statistics=job.state.ended)
        if test
        else None,
        test_runs=test.tuning.ledger.runs if test else 0,
        test_seconds=test.tuning.ledger.seconds if test else 0,
        answers_checked=job.search.referee.has_heard_answers or job.has_checker,
        notices=(*job.notices, *remarks(job), *remarks_on_test(job)),
        failure=job.active.failure,
    )
    if not job.state.ended:
        return status
    text, adopt = verdict(status, job.spec, job.space.has_default, caught)
    advised = status.default if job.space.has_default and not adopt else chosen
    command = None
    has_advice = job.state is not JobState.FAILED and (adopt or job.space.has_default)
    if has_advice and not isinstance(job.spec.target, SimulatedTarget):
        command = recommended_command(job.spec.target, advised, job.spec.cutoff)
    return status.model_copy(update={"best": advised, "verdict": text, "command": command})


def _is_caught(job: Job) -> bool:
    """Whether the best gave a wrong answer. A real default stays all the same, but not a stand-in for one."""
    tuning = job.search.tuning
    if tuning.incumbent is tuning.default and job.space.has_default:
        return False
    return any(each.tuning.configuration(tuning.incumbent.vector).wrong_runs for each in job.searches)


def _on_training(job: Job) -> Comparison | None:
    tuning, searches = job.search.tuning, job.search.searches
    best = tuning.incumbent if searches else (tuning.initial or [tuning.default])[-1]
    comparison = beside_default(tuning, best, is_test=False, with_statistics=job.state.ended)
    if comparison and searches:  # it was chosen on these very runs
        return comparison.model_copy(update={"significant": False})
    return comparison
