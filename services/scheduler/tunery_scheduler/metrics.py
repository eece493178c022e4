"""The scheduler's metrics. They are read off its state at each scrape, so series go when their subject does."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy.exc import OperationalError

from tunery_core.errors import TuneryError
from tunery_proto.api import PoolLoad
from tunery_proto.jobs import JobState, JobStatus
from tunery_proto.runs import RunStatus
from tunery_scheduler.api.backend import Gate
from tunery_scheduler.service import Scheduler

JOBS_SHOWN = 20

_JOB_GAUGES: dict[str, tuple[str, Callable[[JobStatus], float | None]]] = {
    "progress": ("The share of the budget that is spent.", lambda job: job.progress),
    "solver_seconds": ("The solver time that is spent.", lambda job: job.solver_seconds),
    "configurations": ("Configurations that have had a run.", lambda job: job.configurations),
    "running": ("Runs in flight.", lambda job: job.running),
    "default_cost": (
        "The default's mean cost, on shared runs.",
        lambda job: job.train.default if job.train else None,
    ),
    "best_cost": (
        "The incumbent's mean cost, on shared runs.",
        lambda job: job.train.best if job.train else None,
    ),
}


class SchedulerCollector(Collector):
    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    def collect(self) -> Iterator[Metric]:
        metrics: list[Metric] = []
        with suppress(TuneryError, OperationalError):
            scheduler = self._gate.enter().scheduler
            metrics = [*_pools(scheduler.load()), *_work(scheduler), *_jobs(_shown_jobs(scheduler))]
        yield GaugeMetricFamily("tunery_scheduler_active", "It has its turn and its database.", bool(metrics))
        yield from metrics


def _pools(pools: dict[str, PoolLoad]) -> Iterator[Metric]:
    runs = GaugeMetricFamily("tunery_pool_runs", "Runs that wait or run.", labels=["pool", "state"])
    for name, pool in pools.items():
        runs.add_metric([name, "waiting"], pool.waiting)
        runs.add_metric([name, "running"], pool.running)
    yield runs
    for field in ("runners", "cores", "busy_cores", "wanted_cores"):
        gauge = GaugeMetricFamily(
            f"tunery_pool_{field}", f"The pool's {field.replace('_', ' ')}.", labels=["pool"]
        )
        for name, pool in pools.items():
            gauge.add_metric([name], getattr(pool, field))
        yield gauge


def _work(scheduler: Scheduler) -> Iterator[Metric]:
    loop = scheduler.loop
    totals = loop.dispatcher.totals
    runs = CounterMetricFamily(
        "tunery_scheduler_runs", "Results of runners that were recorded.", labels=["status"]
    )
    for status in RunStatus:
        runs.add_metric([status.value], totals[status])
    yield runs
    for name, meaning, value in (
        ("retried_runs", "Runs that were lost or handed back.", totals["retried"]),
        ("ignored_results", "Results that came twice or too late.", totals["ignored"]),
        ("busy_seconds", "Time in which the loop worked. A rate near 1 is its limit.", loop.busy_seconds),
        ("commits", "Commits to the journal.", loop.commits),
        ("commit_seconds", "Time spent on commits.", loop.commit_seconds),
    ):
        yield CounterMetricFamily(f"tunery_scheduler_{name}", meaning, value)
    jobs = GaugeMetricFamily("tunery_jobs", "Jobs by state.", labels=["state"])
    counts = scheduler.journal.count_by_state()
    for state in JobState:
        jobs.add_metric([state.value], counts.get(state, 0))
    yield jobs
    unserved = sum(backlog.unserved is not None for backlog in list(loop.dispatcher.backlogs.values()))
    yield GaugeMetricFamily("tunery_jobs_unserved", "Open jobs that no runner can serve.", unserved)


def _shown_jobs(scheduler: Scheduler) -> list[JobStatus]:
    """Open jobs first, then the latest that have ended."""
    journal = scheduler.journal
    stored = (*journal.open_jobs(JOBS_SHOWN), *journal.jobs(JOBS_SHOWN))
    return list({job.number: job.status for job in stored}.values())[:JOBS_SHOWN]


def _jobs(jobs: list[JobStatus]) -> Iterator[Metric]:
    # Not `job`, which is Prometheus's own label; and no name, since this page needs no token.
    for name, (meaning, read) in _JOB_GAUGES.items():
        gauge = GaugeMetricFamily(f"tunery_job_{name}", meaning, labels=["job_id"])
        for job in jobs:
            if (value := read(job)) is not None:
                gauge.add_metric([job.job], value)
        yield gauge
    runs = GaugeMetricFamily("tunery_job_runs", "The search's runs.", labels=["job_id", "status"])
    for job in jobs:
        for status, count in job.statuses.items():
            runs.add_metric([job.job, status.value], count)
    yield runs
