"""What a user should know about a job beside its verdict."""

from tunery_core.wording import counted
from tunery_proto.runs import RunStatus
from tunery_scheduler.jobs.job import Job
from tunery_scheduler.jobs.verdict import figures
from tunery_scheduler.search.engine import Search


def remarks(job: Job) -> list[str]:
    tuning, notes = job.search.tuning, []
    if job.search.exhausted and job.search.searches and tuning.ledger.can_start:
        notes.append("The search ended before its budget: it has nothing new left to try.")
    if wrong := sum(each.tuning.default.wrong_runs for each in job.searches):
        whose = "The default itself" if job.space.has_default else "The first configuration"
        notes.append(f"{whose} gave {counted(wrong, 'wrong answer')}.")
    if wrong := len(tuning.history.disqualified):
        notes.append(f"{counted(wrong, 'configuration')} gave a wrong answer and cannot win.")
    if (
        job.state.ended
        and tuning.runtime
        and tuning.ledger.runs
        and not tuning.history.statuses[RunStatus.SOLVED]
    ):
        statuses = tuning.history.statuses
        limit = (
            "memory"
            if statuses[RunStatus.MEMOUT] > statuses[RunStatus.TIMEOUT]
            else "the cutoff or the budget"
        )
        notes.append(f"No run was solved. Raise {limit}, or use easier instances.")
    return notes


def remarks_on_test(job: Job) -> list[str]:
    test, tuning, notes = job.final_test.search, job.search.tuning, []
    if test is None or not job.state.ended:
        return []
    if trial := job.final_test.trial_of_nominee(tuning):
        rival = f"The default's closest rival, configuration {tuning.nominee.number},"
        if test.tuning.configuration(tuning.nominee.vector).disqualified:
            return [f"{rival} gave a wrong answer on a test instance."]
        return [f"{rival} showed no significant gain: it was {figures(trial, job.spec, 'test')}."]
    if not job.has_checker and (unconfirmed := _unconfirmed_instances(test)):
        notes.append(
            f"On {counted(unconfirmed, 'test instance')} only the best answered, so nothing confirms it there."
            " Give known answers or a checker."
        )
    if tuning.runtime and job.space.has_default and tuning.incumbent is not tuning.default:
        for whose, configuration in (("default", tuning.default), ("best", tuning.incumbent)):
            runs = test.tuning.configuration(configuration.vector).results.values()
            if failed := sum(run.status is not RunStatus.SOLVED and not run.capped for run in runs):
                price = f"{job.spec.penalty:g}× the cutoff"
                notes.append(
                    f"The {whose} left {counted(failed, 'test run')} unsolved. Each counts as {price}."
                )
    return notes


def _unconfirmed_instances(test: Search) -> int:
    """A setting that gives up early gains the most just where the default runs out of time."""
    instances = {pair.instance for pair in test.tuning.initial[0].measured}
    return sum(map(test.referee.is_unverified, instances))
