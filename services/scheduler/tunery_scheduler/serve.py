"""The scheduler as a process of its own."""

import logging
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

import uvicorn
from fastapi import FastAPI
from prometheus_client import REGISTRY
from sqlalchemy.exc import OperationalError

from tunery_core.errors import TuneryError
from tunery_core.service.frame import Frame, service_without_probes
from tunery_core.service.probes import listen_on
from tunery_scheduler.api.app import build_app
from tunery_scheduler.api.backend import Backend, Gate
from tunery_scheduler.blob_store import BlobStore
from tunery_scheduler.journal.blob_uses import BlobUses
from tunery_scheduler.journal.store import Journal
from tunery_scheduler.journal.turn import Turn
from tunery_scheduler.loop import Patience
from tunery_scheduler.metrics import SchedulerCollector
from tunery_scheduler.refusals import UnavailableError
from tunery_scheduler.service import Scheduler
from tunery_scheduler.settings import SchedulerSettings
from tunery_scheduler.studies.service import Studies

log = logging.getLogger(__name__)

PATIENCE = Patience(runners_seconds=5.0, surrogate_seconds=10.0, database=True)
RECOVERY_SECONDS = 10
SWEEP_SECONDS = 3600


def serve(port: int | None = None) -> None:
    settings = SchedulerSettings.load(listen_port=port)
    token = settings.token.get_secret_value()
    with (
        closing(Turn(settings.database_url.get_secret_value())) as turn,
        listen_on(settings.listen_host, settings.port) as listener,
        service_without_probes("scheduler", settings) as frame,
    ):
        gate = Gate(frame.ready, frame.stopping)
        REGISTRY.register(SchedulerCollector(gate))
        host, port = listener.getsockname()[:2]
        url = str(settings.url or f"http://{_reachable(host)}:{port}")
        with _answering(build_app(gate, token, settings.max_body_bytes, settings.max_blob_bytes), listener):
            log.info("listening", extra={"host": host, "port": port})
            if backend := _await_turn(frame, gate, turn, settings, url):
                _work(frame, gate, backend)


def _reachable(host: str) -> str:
    if host in ("0.0.0.0", "::"):
        return socket.getfqdn()
    return f"[{host}]" if ":" in host else host


@contextmanager
def _answering(app: FastAPI, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="warning",
        access_log=False,
        lifespan="off",
        timeout_graceful_shutdown=2,
        timeout_keep_alive=75,  # longer than clients keep a connection, or closing it races their next request
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="http", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(5)


def _await_turn(
    frame: Frame, gate: Gate, turn: Turn, settings: SchedulerSettings, url: str
) -> Backend | None:
    while not frame.stopping.is_set():
        try:
            turn.connection()
            gate.reason = "the scheduler is taking up its jobs"
            journal = Journal(settings.database_url.get_secret_value(), turn)
            blobs = BlobStore(
                settings.data_dir, BlobUses(journal.engine), url, settings.token.get_secret_value()
            )
            scheduler = Scheduler(
                frame.bus, journal, PATIENCE, blobs, settings.max_open_jobs, settings.image_pools
            )
            with ExitStack() as undo:
                undo.callback(scheduler.stop)
                studies = Studies(settings.data_dir / "studies", scheduler, blobs)
                scheduler.start()
                studies.start()
                undo.pop_all()
            return Backend(scheduler, blobs, studies)
        except UnavailableError as error:
            reason, cause = str(error), ""
        except OperationalError as error:
            reason, cause = "the scheduler is waiting for its database", str(error.orig)
        if reason != gate.reason:
            gate.reason = reason
            log.warning(reason, extra={"reason": cause})
        frame.stopping.wait(0.5)
    return None


def _work(frame: Frame, gate: Gate, backend: Backend) -> None:
    scheduler = backend.scheduler
    gate.backend = backend
    log.info("scheduling", extra={"open_jobs": len(scheduler.loop.jobs)})
    chores = {scheduler.recover: RECOVERY_SECONDS, backend.blobs.sweep: SWEEP_SECONDS}
    done = dict.fromkeys(chores, time.monotonic())
    while not frame.stopping.wait(0.2) and not scheduler.loop.error:
        for chore, period in chores.items():
            if time.monotonic() - done[chore] > period:
                with suppress(TuneryError, OperationalError):  # the loop reports a database that fails
                    chore()
                done[chore] = time.monotonic()
    frame.stopping.set()
    gate.backend, gate.reason = None, "the scheduler is stopping"
    backend.studies.stop()
    scheduler.stop()
    scheduler.journal.close()
    if scheduler.loop.error:
        raise scheduler.loop.error
