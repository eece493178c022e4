"""Jobs, studies, their progress and their reports, for a browser."""

import re
from collections.abc import Callable, Coroutine
from importlib.resources import files
from typing import Annotated, Any
from urllib.parse import parse_qs

from fastapi import APIRouter, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from sqlalchemy.exc import OperationalError

from tunery_core.command_line import value_text
from tunery_core.errors import TuneryError
from tunery_core.pages import templates
from tunery_core.quantities import format_duration
from tunery_scheduler.api.backend import CurrentBackend
from tunery_scheduler.api.jobs import JobId
from tunery_scheduler.journal.store import UnknownJobError
from tunery_scheduler.pages.access import COOKIE, Access
from tunery_scheduler.refusals import ConflictError, UnavailableError
from tunery_scheduler.studies.routes import StudyId, get_job_report, get_study_files, get_study_report
from tunery_scheduler.studies.service import UnknownStudyError

JOBS_PER_PAGE = 50
MOST_FORM_BYTES = 8192
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'self'; connect-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_templates = templates("tunery_scheduler.pages")
_templates.filters |= {"duration": format_duration, "value": value_text}


def _page(name: str, status_code: int = 200, /, live: bool = False, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(name).render(live=live, **values), status_code, _HEADERS)


def _sign_in_page(target: str, refused: bool = False) -> HTMLResponse:
    page = _page("sign_in.html", 401, target=target, refused=refused)
    page.headers["WWW-Authenticate"] = "Bearer"
    return page


class _GuardedRoute(APIRoute):
    """Checks access before anything else, and shows errors as pages."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            if not request.app.state.access.allows(request):
                return _sign_in_page(request.url.path)
            try:
                response = await handle(request)
            except RequestValidationError, UnknownJobError, UnknownStudyError:
                return _page("problem.html", 404, problem="there is no such job or study")
            except OperationalError:
                return _page("problem.html", 503, problem="the scheduler cannot reach its database")
            except TuneryError as error:
                code = (
                    503
                    if isinstance(error, UnavailableError)
                    else 409
                    if isinstance(error, ConflictError)
                    else 500
                )
                return _page("problem.html", code, problem=str(error))
            response.headers.update(_HEADERS)
            return response

        return guarded


_guarded = APIRouter(route_class=_GuardedRoute, include_in_schema=False)
_guarded.get("/jobs/{job}/report")(get_job_report)
_guarded.get("/studies/{study}/report")(get_study_report)
_guarded.get("/studies/{study}/files")(get_study_files)
_open = APIRouter(include_in_schema=False)


def add_pages(app: FastAPI, token: str) -> None:
    app.state.access = Access(token)
    app.include_router(_guarded)
    app.include_router(_open)


@_guarded.get("/")
def overview_page(
    backend: CurrentBackend, before: Annotated[int | None, Query(ge=0, lt=2**31)] = None
) -> Response:
    jobs = backend.scheduler.journal.jobs(JOBS_PER_PAGE + 1, before)
    return _page(
        "overview.html",
        live=True,
        jobs=[job.status for job in jobs[:JOBS_PER_PAGE]],
        older=jobs[JOBS_PER_PAGE - 1].number if jobs[JOBS_PER_PAGE:] else None,
        studies=backend.studies.statuses() if before is None else [],
    )


@_guarded.get("/jobs/{job}")
def job_page(job: JobId, backend: CurrentBackend) -> Response:
    status = backend.scheduler.status(job)
    return _page("job.html", live=not status.state.ended, job=status)


@_guarded.get("/studies/{study}")
def study_page(study: StudyId, backend: CurrentBackend) -> Response:
    status = backend.studies.status(study)
    return _page("study.html", live=not status.state.ended, study=status)


@_open.get("/live.js")
def live_script() -> Response:
    return Response(
        files("tunery_scheduler.pages").joinpath("live.js").read_bytes(), media_type="text/javascript"
    )


@_open.post("/sign-in")
async def sign_in(request: Request) -> Response:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MOST_FORM_BYTES:
            return _page("problem.html", 413, problem="that is too long to be the token")
    form = {name: values[0] for name, values in parse_qs(body.decode(errors="replace")).items()}
    target = form["target"] if re.fullmatch(r"(/[\w-]+)+", form.get("target", ""), re.ASCII) else "/"
    if not request.app.state.access.is_token(form.get("token", "")):
        return _sign_in_page(target, refused=True)
    response = RedirectResponse(target, 303)
    request.app.state.access.admit(request, response)
    return response


@_open.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(COOKIE)
    return response
