"""Posting jobs and steering them."""

from typing import Annotated

from fastapi import Body, Header, Path, Query, Response

from tunery_proto.api import JobPage
from tunery_proto.jobs import Budget, JobSpec, JobStatus
from tunery_scheduler.api.admission import check_posted_job
from tunery_scheduler.api.backend import CurrentBackend, new_router, refusals

router = new_router("/jobs")

JobId = Annotated[str, Path(pattern=r"^[0-9A-Za-z_-]{1,64}$")]
IdempotencyKey = Annotated[
    str | None, Header(pattern=r"^[!-~]{1,200}$", description="Posting again with it makes no second job.")
]
UNKNOWN = refusals({404: "There is no such job."})
_FULL = refusals({429: "Too many jobs are open."})


@router.post("", status_code=201, responses=_FULL | refusals({409: "The key belongs to a different job."}))
def post_job(
    spec: JobSpec, backend: CurrentBackend, response: Response, idempotency_key: IdempotencyKey = None
) -> JobStatus:
    """Start a job. Upload its files first."""
    check_posted_job(spec)
    status = backend.scheduler.submit(spec, idempotency_key)
    response.headers["Location"] = f"jobs/{status.job}"
    return status


@router.get("")
def list_jobs(
    backend: CurrentBackend,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    before: Annotated[int | None, Query(ge=0, lt=2**31)] = None,
) -> JobPage:
    """The figures of open jobs are up to two seconds old."""
    backend.scheduler.loop.refuse_if_stalled()
    found = backend.scheduler.journal.jobs(limit + 1, before)
    page = found[:limit]
    return JobPage(jobs=tuple(job.status for job in page), next=page[-1].number if found[limit:] else None)


@router.get("/{job}", responses=UNKNOWN)
def get_job(job: JobId, backend: CurrentBackend) -> JobStatus:
    return backend.scheduler.status(job)


@router.post("/{job}/cancel", responses=UNKNOWN)
def cancel_job(job: JobId, backend: CurrentBackend) -> JobStatus:
    """Runs in flight are stopped and recorded, so the state follows a moment later."""
    return backend.scheduler.cancel(job)


@router.post("/{job}/extend", responses=UNKNOWN | _FULL)
def extend_job(
    job: JobId, backend: CurrentBackend, more: Annotated[Budget | None, Body()] = None
) -> JobStatus:
    """Add to the budget. With or without a body, this also takes up a job that was cancelled."""
    return backend.scheduler.extend(job, more)


@router.delete("/{job}", status_code=204, responses=UNKNOWN)
def delete_job(job: JobId, backend: CurrentBackend) -> None:
    """Stop the job, and remove its journal and the blobs that no other job uses."""
    backend.scheduler.delete(job)
