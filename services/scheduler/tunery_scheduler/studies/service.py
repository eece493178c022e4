"""The studies of a cluster. Each has a folder, and goes on when the scheduler starts again."""

import logging
import secrets
import shutil
import threading
from hashlib import sha256
from pathlib import Path

from tunery_core.errors import InputError
from tunery_proto.studies import ID_PREFIX, StudySpec, StudyState, StudyStatus
from tunery_scheduler.blob_store import BlobStore
from tunery_scheduler.refusals import ConflictError, TooManyJobsError
from tunery_scheduler.service import Scheduler
from tunery_scheduler.studies.analyses import Analyses
from tunery_scheduler.studies.folder import StudyFolder
from tunery_scheduler.studies.plan import job_keys
from tunery_scheduler.studies.study import Study, first_status

log = logging.getLogger(__name__)

MOST_OPEN = 50


class UnknownStudyError(InputError):
    pass


class Studies:
    def __init__(self, folder: Path, scheduler: Scheduler, blobs: BlobStore) -> None:
        """Make it before the scheduler starts, and start it afterwards."""
        self.analyses = Analyses(scheduler, blobs)
        self._root = folder
        self._scheduler = scheduler
        self._blobs = blobs
        self._open: dict[str, Study] = {}
        self._lock = threading.RLock()

    def start(self) -> None:
        for status in self.statuses():
            if not status.state.ended:
                try:
                    self._open_study(status.study)
                except InputError as error:
                    log.error("a study cannot go on", extra={"study": status.study, "reason": str(error)})

    def stop(self) -> None:
        for study in list(self._open.values()):
            study.stop()

    def submit(self, spec: StudySpec, idempotency_key: str | None = None) -> StudyStatus:
        study = ID_PREFIX + sha256((idempotency_key or secrets.token_hex()).encode()).hexdigest()[:12]
        folder, status = StudyFolder(self._root / study), first_status(study, spec)
        with self._lock:
            if folder.holds_a_study:
                if folder.read(StudySpec).model_dump_json() != self._blobs.with_sizes(spec).model_dump_json():
                    raise ConflictError("this key belongs to a different study", "Use a new key.")
                return self.status(study)
            self._refuse_if_full()
            folder.write(self._blobs.keep(study, spec))
            folder.write(status)
            return self._open_study(study)

    def status(self, study: str) -> StudyStatus:
        running = self._open.get(study)
        return running.status if running else self._folder(study).read(StudyStatus)

    def statuses(self) -> list[StudyStatus]:
        """The newest first."""
        found = []
        for folder in self._root.glob(f"{ID_PREFIX}*"):
            try:
                found.append(self.status(folder.name))
            except InputError as error:
                log.warning("a study cannot be read", extra={"study": folder.name, "reason": str(error)})
        return sorted(found, key=lambda status: status.created, reverse=True)

    def archive(self, study: str) -> bytes:
        if (state := self.status(study).state) is not StudyState.DONE:
            raise ConflictError(f"the study has no report, as its state is '{state}'")
        return self._folder(study).archive.read_bytes()

    def cancel(self, study: str) -> StudyStatus:
        with self._lock:
            if running := self._open.pop(study, None):
                running.stop(cancel=True)
            return self.status(study)

    def resume(self, study: str) -> StudyStatus:
        with self._lock:
            status = self.status(study)
            if status.state not in (StudyState.CANCELLED, StudyState.FAILED):
                return status
            self._refuse_if_full()
            return self._open_study(study)

    def delete(self, study: str) -> None:
        with self._lock:
            self.cancel(study)
            folder = self._folder(study)
            for key in job_keys(study, folder.read(StudySpec)):
                if stored := self._scheduler.journal.job_with_key(key):
                    self._scheduler.delete(stored.status.job)
            self._blobs.release(study)
            shutil.rmtree(folder.path)

    def _open_study(self, study: str) -> StudyStatus:
        running = Study(self._folder(study), self._scheduler, self.analyses, patient=True)
        running.start()
        self._open[study] = running
        return running.status

    def _refuse_if_full(self) -> None:
        self._open = {name: study for name, study in self._open.items() if not study.status.state.ended}
        if len(self._open) >= MOST_OPEN:
            raise TooManyJobsError(f"{MOST_OPEN} studies are open; wait for one to end")

    def _folder(self, study: str) -> StudyFolder:
        folder = StudyFolder(self._root / study)
        if not folder.holds_a_study:
            raise UnknownStudyError(f"there is no study '{study}'")
        return folder
