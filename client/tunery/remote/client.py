"""The Python client of a cluster."""

import logging
import os
import re
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

import httpx

from tunery.remote.session import PATIENCE_SECONDS, Session, UnreachableError
from tunery.remote.studies import RemoteStudies
from tunery_core.errors import InputError
from tunery_proto.api import JobPage, LogEntry, LogPage
from tunery_proto.jobs import Budget, JobSpec, JobStatus
lazy from tunery.remote.pulling import pull
lazy from tunery.remote.travel import prepare_for_travel
lazy from tunery.remote.uploads import upload_files
lazy from tunery_core.scenario import Scenario, load_scenario
lazy from tunery_core.scenario.reading import absolute

log = logging.getLogger(__name__)
StrPath = str | os.PathLike[str]

# A status comes every second, so a longer silence is a connection that has died unnoticed.
_STREAM_TIMEOUT = httpx.Timeout(30, connect=10)


class Client:
    """
    ```python
    with Client() as cluster:
        status = cluster.wait(cluster.submit("scenario.yaml").job)
    ```
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, patience: float = PATIENCE_SECONDS
    ) -> None:
        """By default, TUNERY_URL and TUNERY_TOKEN. A scheduler that goes away is awaited for `patience` seconds."""
        self.session = Session(url, token, patience)
        self.studies = RemoteStudies(self.session)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.session.http.close()

    def submit(
        self,
        scenario: StrPath | JobSpec,
        *,
        configurator: str | None = None,
        seed: int | None = None,
        workers: int | None = None,
        pool: str | None = None,
        shared: Iterable[StrPath] = (),
        key: str | None = None,
    ) -> JobStatus:
        """Upload the files, but for those under the `shared` folders, and start the job.

        The first four keywords replace what a scenario file says. The same `key` gives the same job again.
        """
        if isinstance(scenario, JobSpec):
            if (configurator, seed, workers) != (None, None, None):
                raise TypeError("a JobSpec holds its own configurator, seed and workers")
            loaded, base = Scenario(scenario, []), Path.cwd()
        else:
            path = Path(scenario)
            loaded = load_scenario(path, configurator=configurator, seed=seed, workers=workers, remote=True)
            base = Path(absolute(path.parent, Path.cwd()))
        folders = [Path(folder) for folder in shared]
        spec, notices = prepare_for_travel(loaded.spec, base, folders)
        for notice in (*loaded.notices, *notices):
            log.warning("note: %s", notice)
        spec = upload_files(self.session, spec.model_copy(update={"pool": pool or spec.pool}), folders)
        headers = {"Idempotency-Key": (key or uuid.uuid4().hex).encode()}
        return self.session.ask(JobStatus, "POST", "/jobs", spec, headers=headers)

    def status(self, job: str) -> JobStatus:
        return self.session.ask(JobStatus, "GET", job_path(job))

    def jobs(self) -> Iterator[JobStatus]:
        """The newest first."""
        page = self.session.ask(JobPage, "GET", "/jobs")
        yield from page.jobs
        while page.next is not None:
            page = self.session.ask(JobPage, "GET", "/jobs", params={"before": page.next})
            yield from page.jobs

    def log(self, job: str) -> Iterator[LogEntry]:
        after = 0
        while (
            page := self.session.ask(LogPage, "GET", f"{job_path(job)}/log", params={"after": after})
        ).entries:
            yield from page.entries
            after = page.next

    def follow(self, job: str) -> Iterator[JobStatus | LogEntry]:
        """Each log entry once, and the status about every second. The last item is the final status."""
        after = 0
        while True:
            self.status(job)  # waits for a scheduler that is away
            with suppress(UnreachableError):
                for event in self._events(job, after):
                    yield event
                    if isinstance(event, LogEntry):
                        after = event.sequence
                    elif event.state.ended:
                        return
            time.sleep(0.2)

    def wait(self, job: str, watch: Callable[[JobStatus], None] = lambda _: None) -> JobStatus:
        """The final status. `watch` gets those before it."""
        statuses = (event for event in self.follow(job) if isinstance(event, JobStatus))
        while not (status := next(statuses)).state.ended:
            watch(status)
        return status

    def cancel(self, job: str) -> JobStatus:
        """The state follows once the runs in flight are stopped; see `wait`."""
        return self.session.ask(JobStatus, "POST", f"{job_path(job)}/cancel")

    def extend(self, job: str, more: Budget | None = None) -> JobStatus:
        """Add to the budget, or take up a cancelled job. Never repeated, since that would add twice."""
        return self.session.parse(JobStatus, self.session.once("POST", f"{job_path(job)}/extend", more))

    def delete(self, job: str) -> None:
        self.session.once("DELETE", job_path(job))

    def export(self, job: str, destination: StrPath, phase: Literal["search", "test"] = "search") -> None:
        """Write the run table as CSV."""
        self.session.download(f"{job_path(job)}/runs", Path(destination), params={"phase": phase})

    def pull(self, job: str, folder: StrPath) -> JobStatus:
        """Write the job as an ordinary job folder."""
        return pull(self.session, job_path(job), Path(folder))

    def _events(self, job: str, after: int) -> Iterator[JobStatus | LogEntry]:
        path, headers = f"{job_path(job)}/events", {"Last-Event-ID": str(after)}
        with self.session.stream("GET", path, headers=headers, timeout=_STREAM_TIMEOUT) as response:
            kind, rest = b"", b""
            for chunk in response.iter_bytes():
                # Not iter_lines, which also breaks at characters that JSON leaves unescaped.
                *lines, rest = (rest + chunk).split(b"\n")
                for field, _, value in (line.partition(b": ") for line in lines):
                    if field == b"event":
                        kind = value
                    elif field == b"data" and kind == b"log":
                        yield self.session.parse(LogEntry, value)
                    elif field == b"data" and kind == b"status":
                        yield self.session.parse(JobStatus, value)


def job_path(job: str) -> str:
    if not re.fullmatch(r"[0-9A-Za-z_-]{1,64}", job):
        raise InputError(f"'{job}' is not a job's id", "`tunery status` lists them.")
    return f"/jobs/{job}"
