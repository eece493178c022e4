"""Where a job stands, and what its user should do about it."""

from tunery_core.command_line import recommended_command
from tunery_core.comparison import compare_paired
from tunery_proto.jobs import Comparison, JobState, JobStatus
from tunery_proto.simulation import SimulatedTarget
from tunery_scheduler.jobs.job import Job
from tunery_scheduler.jobs.remarks import remarks, remarks_on_test
from tunery_scheduler.jobs.verdict import verdict
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning


def job_status(job: Job) -> JobStatus:
    tuning, test = job.search.tuning, job.final_test.search
    trial = _nominee_trial(job)
    best = tuning.nominee if trial and trial.significant else tuning.incumbent
    caught = _is_caught(job)
    chosen = job.space.values((tuning.default if caught else best).vector)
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
        train=_comparison(job, tuning, best if job.search.searches else _last_given(tuning)),
        test=_comparison(job, test.tuning, tuning.default if caught else best) if test else None,
        test_runs=test.tuning.ledger.runs if test else 0,
        test_seconds=test.tuning.ledger.seconds if test else 0,
        answers_checked=job.search.referee.has_heard_answers or job.has_checker,
        notices=(*job.notices, *remarks(job), *remarks_on_test(job, trial, best)),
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


def _nominee_trial(job: Job) -> Comparison | None:
    """The search would not vouch for it, so only a proof makes it the best."""
    tuning, test = job.search.tuning, job.final_test.search
    if test is None or tuning.candidate is tuning.incumbent or not job.state.ended:
        return None
    return _comparison(job, test.tuning, tuning.nominee)


def _is_caught(job: Job) -> bool:
    """Whether the best gave a wrong answer. A real default stays all the same, but not a stand-in for one."""
    tuning = job.search.tuning
    if tuning.incumbent is tuning.default and job.space.has_default:
        return False
    return any(each.tuning.configuration(tuning.incumbent.vector).wrong_runs for each in job.searches)


def _last_given(tuning: Tuning) -> Configuration:
    return tuning.initial[-1] if tuning.initial else tuning.default


def _comparison(job: Job, tuning: Tuning, chosen: Configuration) -> Comparison | None:
    best = tuning.configuration(chosen.vector)
    baseline = tuning.default if job.space.has_default else best
    pairs = [pair for pair in best.measured if baseline.has_measured(pair)]
    if tuning is not job.search.tuning:
        pairs += _lost_unfinished(best, baseline) + _lost_unfinished(baseline, best)
    if not pairs:
        return None
    before, after = ([each.results[pair].cost for pair in pairs] for each in (baseline, best))
    comparison = compare_paired(before, after, sign=tuning.scoring.sign, with_statistics=job.state.ended)
    if best.disqualified:
        return comparison.model_copy(update={"significant": False, "p_value": 1.0})
    if job.search.searches and tuning is job.search.tuning:  # it was chosen on these very runs
        comparison = comparison.model_copy(update={"significant": False})
    if not job.space.has_default:
        return comparison.model_copy(update={"default": None, "speedup": None, "interval": None})
    return comparison


def _lost_unfinished(loser: Configuration, winner: Configuration) -> list[Pair]:
    """The test's limit cuts the slowest runs short. Left out, they would flatter whoever has them."""
    return [
        pair
        for pair, run in loser.results.items()
        if run.capped and winner.has_measured(pair) and run.cost > winner.results[pair].cost
    ]
