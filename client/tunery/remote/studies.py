"""Studies on a cluster."""

import logging
import os
import re
import time
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tunery.remote.session import Session
from tunery.studies import StudyWatcher, unpack_report
from tunery_core.errors import InputError
from tunery_proto.studies import ID_PATTERN, StudyList, StudyStatus
lazy from tunery.remote.travel import prepare_for_travel
lazy from tunery.remote.uploads import upload_files
lazy from tunery.study_file import load_study

log = logging.getLogger(__name__)


class RemoteStudies:
    def __init__(self, session: Session) -> None:
        self._session = session

    def submit(
        self,
        file: str | os.PathLike[str],
        *,
        pool: str | None = None,
        shared: Iterable[Path] = (),
        key: str | None = None,
    ) -> StudyStatus:
        """As `Client.submit` does for a job."""
        loaded, folders, scenarios = load_study(Path(file), remote=True), list(shared), []
        for scenario, base in zip(loaded.spec.scenarios, loaded.folders, strict=True):
            job, notices = prepare_for_travel(scenario.job, base, folders)
            loaded.notices.extend(notices)
            scenarios.append(
                scenario.model_copy(update={"job": job.model_copy(update={"pool": pool or job.pool})})
            )
        for notice in dict.fromkeys(loaded.notices):
            log.warning("note: %s", notice)
        spec = upload_files(
            self._session, loaded.spec.model_copy(update={"scenarios": tuple(scenarios)}), folders
        )
        headers = {"Idempotency-Key": (key or uuid.uuid4().hex).encode()}
        return self._session.ask(StudyStatus, "POST", "/studies", spec, headers=headers)

    def all(self) -> tuple[StudyStatus, ...]:
        return self._session.ask(StudyList, "GET", "/studies").studies

    def status(self, study: str) -> StudyStatus:
        return self._session.ask(StudyStatus, "GET", _path(study))

    def wait(self, study: str, watch: StudyWatcher | None = None) -> StudyStatus:
        pause = 0.1
        while not (status := self.status(study)).state.ended:
            if watch:
                watch(status)
            time.sleep(pause := min(1.3 * pause, 2))
        return status

    def cancel(self, study: str) -> StudyStatus:
        return self._session.ask(StudyStatus, "POST", f"{_path(study)}/cancel")

    def resume(self, study: str) -> StudyStatus:
        return self._session.ask(StudyStatus, "POST", f"{_path(study)}/resume")

    def delete(self, study: str) -> None:
        self._session.once("DELETE", _path(study))

    def pull(self, study: str, out: Path | None = None) -> dict[str, Any]:
        """The findings; with `out`, also the page, the tables and the figures."""
        archive = self._session.patiently(lambda: self._session.once("GET", f"{_path(study)}/files"))
        return unpack_report(archive, out)


def _path(study: str) -> str:
    if not re.fullmatch(ID_PATTERN, study):
        raise InputError(f"'{study}' is not a study's id", "`tunery status` lists them.")
    return f"/studies/{study}"
