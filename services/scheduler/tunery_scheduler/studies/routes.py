"""Studies and reports in the HTTP API."""

from typing import Annotated, Any

from fastapi import Path, Response
from fastapi.responses import HTMLResponse

from tunery_proto.analysis import FINDINGS_FILE, REPORT_FILE
from tunery_proto.studies import ID_PATTERN, StudyCost, StudyList, StudySpec, StudyStatus
from tunery_scheduler.api.admission import check_posted_job
from tunery_scheduler.api.backend import CurrentBackend, new_router, refusals
from tunery_scheduler.api.jobs import UNKNOWN, IdempotencyKey, JobId
from tunery_scheduler.refusals import FieldError, in_field
from tunery_scheduler.studies.folder import member
from tunery_scheduler.studies.plan import cost_of

router = new_router("/studies")
job_reports = new_router("/jobs")

StudyId = Annotated[str, Path(pattern=ID_PATTERN)]
_UNKNOWN = refusals({404: "There is no such study."})
_FULL = refusals({429: "Too many studies are open."})
_NO_REPORT = _UNKNOWN | refusals({409: "The study is not done."})
_ZIP: dict[int | str, dict[str, Any]] = {200: {"content": {"application/zip": {}}}}
_JSON: dict[int | str, dict[str, Any]] = {
    200: {"content": {"application/json": {"schema": {"type": "object"}}}}
}


@router.post("", status_code=201, responses=_FULL | refusals({409: "The key belongs to a different study."}))
def post_study(
    spec: StudySpec, backend: CurrentBackend, idempotency_key: IdempotencyKey = None
) -> StudyStatus:
    """Start a study. Upload its files first."""
    _checked_cost(spec)
    placed = (each.model_copy(update={"job": backend.scheduler.placed(each.job)}) for each in spec.scenarios)
    return backend.studies.submit(spec.model_copy(update={"scenarios": tuple(placed)}), idempotency_key)


@router.post("/cost")
def get_study_cost(spec: StudySpec) -> StudyCost:
    """What the study may cost. Nothing is started."""
    return _checked_cost(spec)


@router.get("")
def list_studies(backend: CurrentBackend) -> StudyList:
    return StudyList(studies=tuple(backend.studies.statuses()))


@router.get("/{study}", responses=_UNKNOWN)
def get_study(study: StudyId, backend: CurrentBackend) -> StudyStatus:
    return backend.studies.status(study)


@router.post("/{study}/cancel", responses=_UNKNOWN)
def cancel_study(study: StudyId, backend: CurrentBackend) -> StudyStatus:
    return backend.studies.cancel(study)


@router.post("/{study}/resume", responses=_UNKNOWN | _FULL)
def resume_study(study: StudyId, backend: CurrentBackend) -> StudyStatus:
    """Take up a study that was cancelled or has failed."""
    return backend.studies.resume(study)


@router.delete("/{study}", status_code=204, responses=_UNKNOWN)
def delete_study(study: StudyId, backend: CurrentBackend) -> None:
    """Stop the study, and remove it with all its jobs."""
    backend.studies.delete(study)


@router.get("/{study}/findings", response_class=Response, responses=_JSON | _NO_REPORT)
def get_findings(study: StudyId, backend: CurrentBackend) -> Response:
    """What `tunery study --json` prints."""
    return Response(member(backend.studies.archive(study), FINDINGS_FILE), media_type="application/json")


@router.get("/{study}/report", response_class=HTMLResponse, responses=_NO_REPORT)
def get_study_report(study: StudyId, backend: CurrentBackend) -> HTMLResponse:
    return HTMLResponse(member(backend.studies.archive(study), REPORT_FILE))


@router.get("/{study}/files", response_class=Response, responses=_ZIP | _NO_REPORT)
def get_study_files(study: StudyId, backend: CurrentBackend) -> Response:
    """The page, the findings, and every table and figure."""
    headers = {"Content-Disposition": f'attachment; filename="{study}.zip"'}
    return Response(backend.studies.archive(study), media_type="application/zip", headers=headers)


@job_reports.get("/{job}/report", response_class=HTMLResponse, responses=UNKNOWN)
def get_job_report(job: JobId, backend: CurrentBackend) -> HTMLResponse:
    """The page that `tunery report` writes. It needs an analyzer."""
    return HTMLResponse(backend.studies.analyses.job_page(job))


def _checked_cost(spec: StudySpec) -> StudyCost:
    for number, scenario in enumerate(spec.scenarios):
        try:
            check_posted_job(scenario.job)
        except FieldError as error:
            raise FieldError(
                ("scenarios", number, "job", *error.location), error.cause, error.remedy
            ) from None
    with in_field("contenders"):
        return cost_of(spec)
