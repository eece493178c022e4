"""One study, from its first search to its report."""

import json
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from datetime import UTC, datetime
from functools import partial
from typing import Any

from sqlalchemy.exc import OperationalError

from tunery_core.errors import TuneryError
from tunery_core.space import Space
from tunery_proto.analysis import FINDINGS_FILE
from tunery_proto.jobs import JobRecord, JobState, JobStatus
from tunery_proto.studies import (
    BASE,
    ForestData,
    Protocol,
    ScenarioResults,
    Search,
    StudyResults,
    StudySpec,
    StudyState,
    StudyStatus,
    Validated,
)
from tunery_scheduler.journal.records import JobReader
from tunery_scheduler.refusals import UnavailableError
from tunery_scheduler.service import Scheduler
from tunery_scheduler.studies.analyses import Analyses
from tunery_scheduler.studies.batch import POLL_SECONDS, Batch, InterruptedStudyError, cores_of
from tunery_scheduler.studies.folder import StudyFolder, member, replace_file
from tunery_scheduler.studies.forest_data import ForestSets
from tunery_scheduler.studies.plan import (
    FOREST,
    VALIDATION,
    PlannedJob,
    PlannedSearch,
    cost_of,
    distinct_jobs,
    plan_searches,
    seed_of,
)
from tunery_scheduler.studies.traits import traits
from tunery_scheduler.studies.validation import Distinct, at_checkpoints, measuring_job, scores

log = logging.getLogger(__name__)

RETRY_SECONDS = 2.0


def first_status(study: str, spec: StudySpec) -> StudyStatus:
    return StudyStatus(
        study=study,
        name=spec.name,
        state=StudyState.SEARCHING,
        created=datetime.now(UTC),
        cost=cost_of(spec),
        scenarios=len(spec.scenarios),
    )


class Study:
    """It holds no state of its own but the spec: run again, it finds what its jobs have done."""

    def __init__(
        self, folder: StudyFolder, scheduler: Scheduler, analyses: Analyses, patient: bool = False
    ) -> None:
        """A `patient` study waits for a database that is away."""
        self._patient = patient
        self._folder = folder
        self._scheduler = scheduler
        self._analyses = analyses
        self._spec = folder.read(StudySpec)
        self._status = folder.read(StudyStatus)
        self._interrupt = threading.Event()
        self._cancelled = False
        self._batch = Batch(scheduler, self._status.study, self._interrupt)
        self._thread = threading.Thread(target=self._run, name="study", daemon=True)

    @property
    def status(self) -> StudyStatus:
        return self._status.model_copy(update={"waiting": self._batch.waiting})

    def start(self) -> None:
        self._enter(StudyState.SEARCHING, searches_ended=0, validations_ended=0, verdict="")
        self._thread.start()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has ended or stopped."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def stop(self, cancel: bool = False) -> None:
        """Unless it is cancelled, its jobs stay open for the next start."""
        self._cancelled |= cancel
        self._interrupt.set()
        self.wait()

    def _run(self) -> None:
        try:
            while not self._folder.has(StudyResults):
                self._try_to_measure()
            self._analyse()
        except InterruptedStudyError:
            if self._cancelled:
                self._batch.cancel_open_jobs()
                self._enter(StudyState.CANCELLED)
        except Exception as error:
            if not isinstance(error, TuneryError):
                log.exception("a study failed")
            if not self._scheduler.loop.error:  # else it goes on when the scheduler does
                self._batch.cancel_open_jobs()
                self._enter(StudyState.FAILED, verdict=str(error) or repr(error))

    def _try_to_measure(self) -> None:
        try:
            self._folder.write(self._measure())
        except OperationalError, UnavailableError:
            if not self._patient:
                raise
            self._interrupt.wait(RETRY_SECONDS)
            self._batch.check()
            self._enter(StudyState.SEARCHING, searches_ended=0, validations_ended=0)

    def _measure(self) -> StudyResults:
        spec, plan = self._spec, plan_searches(self._spec)
        jobs = [job for searches in plan for job in distinct_jobs(searches)]
        ended = self._batch.run(jobs, self._counter("searches_ended"))
        self._enter(StudyState.VALIDATING)
        scenarios = []
        for number, searches in enumerate(plan):
            scenarios.append(self._validate(number, searches, ended))
            self._counter("validations_ended")()
        return StudyResults(
            **{field: getattr(spec, field) for field in Protocol.model_fields},
            name=spec.name,
            simulated=self._status.cost.simulated,
            contenders=spec.contenders,
            variations=spec.variations,
            scenarios=tuple(scenarios),
            notes=tuple(self._notes()),
        )

    def _validate(
        self, number: int, planned: list[PlannedSearch], ended: dict[str, JobStatus]
    ) -> ScenarioResults:
        job = self._spec.scenarios[number].job
        space = Space(job.space)
        configurations = Distinct(space)
        configurations.number({})
        searches = [self._search(search, ended[search.job.key], configurations) for search in planned]
        sets = {"training": job.train} | ({"test": job.test} if job.test not in ((), job.train) else {})
        seed, name = seed_of(self._spec, VALIDATION), f"{self._spec.name}: {job.name}"
        records = self._measured(
            [
                measuring_job(
                    f"{number}/{kind}",
                    f"{name}, {kind} set",
                    job,
                    instances,
                    configurations.values,
                    seed,
                    self._spec.validation_seeds,
                )
                for kind, instances in sets.items()
            ]
        )
        measured = [scores(record, configurations) for record in records]
        return ScenarioResults(
            name=job.name,
            objective=job.objective,
            maximize=job.maximize,
            penalty=job.penalty,
            tree_shaped=space.tree_shaped,
            has_test=len(sets) > 1,
            traits=traits(self._spec.scenarios[number]),
            instance_features=job.features,
            validated=tuple(Validated(train=both[0], test=both[-1]) for both in zip(*measured, strict=True)),
            searches=tuple(searches),
            forest=self._forest_data(number, searches),
        )

    def _search(self, planned: PlannedSearch, status: JobStatus, configurations: Distinct) -> Search:
        self._batch.check()
        search = Search(
            variation=planned.variation,
            contender=planned.contender,
            repetition=planned.repetition,
            job=status.job,
        )
        if status.state is not JobState.DONE:
            return search.model_copy(update={"failure": _why_not_done(status)})
        incumbents = JobReader(self._scheduler.journal, status.job).incumbents()
        found = at_checkpoints(incumbents, status.budget, self._spec.checkpoints)
        return search.model_copy(update={"trajectory": tuple(map(configurations.number, found))})

    def _forest_data(self, number: int, searches: list[Search]) -> ForestData | None:
        spec, source = self._spec, self._spec.forest_source
        if not (spec.forest and source):
            return None
        done = [
            one
            for one in searches
            if one.trajectory and (one.variation, one.contender) == (BASE.name, source.label)
        ]
        record = JobReader(self._scheduler.journal, done[0].job).record() if done else None
        sets = record and ForestSets.draw(record, spec.forest, seed_of(spec, FOREST))
        if not sets:
            return None
        job = spec.scenarios[number].job
        name, instances = f"{spec.name}: {job.name}, forest test sets", job.train[: spec.forest.instances]
        planned = measuring_job(
            f"{number}/forest", name, job, instances, sets.distinct.values, seed_of(spec, FOREST)
        )
        return sets.data(*self._measured([planned]))

    def _measured(self, jobs: list[PlannedJob]) -> list[JobRecord]:
        ended = self._batch.run(jobs)
        for status in ended.values():
            if status.state is not JobState.DONE:
                raise TuneryError(f"job {status.job} ({status.name}) did not finish: {_why_not_done(status)}")
        return [JobReader(self._scheduler.journal, ended[job.key].job).record() for job in jobs]

    def _notes(self) -> Iterator[str]:
        spec, cores = self._spec, self._batch.most_cores
        is_parallel = any(contender.parallel for contender in spec.contenders)
        for job in (scenario.job for scenario in spec.scenarios):
            if not job.space.has_default:
                yield f"{job.name} has no default; the middle of its space stands in for one."
            if is_parallel and job.budget.wall_time and cores.get(job.pool, 0) < spec.sample * cores_of(job):
                yield f"On {job.name}, parallel searches lacked the cores for {spec.sample} workers."

    def _analyse(self) -> None:
        status = self._status
        self._enter(
            StudyState.ANALYSING, searches_ended=status.cost.searches, validations_ended=status.scenarios
        )
        ask = partial(self._analyses.study_archive, status.study, str(status.created))
        while wait([answer := ask(lambda: self._folder.read(StudyResults))], POLL_SECONDS).not_done:
            self._batch.check()
            if self._scheduler.loop.error:
                raise self._scheduler.loop.error
        replace_file(self._folder.archive, answer.result())
        self._enter(StudyState.DONE, verdict=json.loads(member(answer.result(), FINDINGS_FILE))["verdict"])

    def _counter(self, field: str) -> Callable[[], None]:
        def count() -> None:
            self._status = self._status.model_copy(update={field: getattr(self._status, field) + 1})

        return count

    def _enter(self, state: StudyState, **changes: Any) -> None:
        status = self._status.model_copy(update={"state": state, **changes})
        self._folder.write(status)
        self._status = status


def _why_not_done(status: JobStatus) -> str:
    return status.failure.reason if status.failure else f"it was {status.state}"
