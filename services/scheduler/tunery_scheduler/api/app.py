"""Puts the routes together."""

import warnings
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from pydantic.warnings import UnsupportedFieldAttributeWarning

from tunery_scheduler.api import blobs, job_records, jobs, operations
from tunery_scheduler.api.backend import Gate, refusals
from tunery_scheduler.api.errors import explain_errors
from tunery_scheduler.api.middleware import PREFIX, Measure, RequireToken
from tunery_scheduler.pages.routes import add_pages
from tunery_scheduler.studies import routes as studies

ROUTERS = (
    jobs.router,
    job_records.router,
    studies.job_reports,
    studies.router,
    blobs.router,
    operations.pools,
)

_COMMON = refusals(
    {
        401: "The token is missing or wrong.",
        422: "The request is invalid; `loc` names the field.",
        503: "The scheduler is starting, waits its turn, or cannot reach its database.",
    }
)
_TOO_LARGE: dict[int | str, dict[str, Any]] = {
    413: {"description": "The body is past the limit.", "content": {"text/plain": {}}}
}


def build_app(gate: Gate, token: str, max_body_bytes: int, max_blob_bytes: int) -> FastAPI:
    # FastAPI silences this only while it declares a body, and documents build their validators later.
    warnings.filterwarnings("ignore", "The 'alias' attribute", UnsupportedFieldAttributeWarning)
    app = FastAPI(
        title="Tunery",
        version=version("tunery"),
        max_body_size=max_body_bytes,
        # The interactive pages would load scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.gate = gate
    explain_errors(app)
    app.add_middleware(RequireToken, token)
    app.add_middleware(Measure)
    documented_token = Depends(HTTPBearer(auto_error=False))
    for router in (*ROUTERS, blobs.upload_router(max_blob_bytes)):
        app.include_router(
            router, prefix=PREFIX, dependencies=[documented_token], responses={**_COMMON, **_TOO_LARGE}
        )
    app.include_router(blobs.signed)
    app.include_router(operations.probes)
    add_pages(app, token)
    return app
