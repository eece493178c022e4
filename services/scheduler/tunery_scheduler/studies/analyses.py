"""Asking the analyzer for a report."""

import threading
from base64 import b64decode
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from hashlib import sha256

from tunery_core.errors import TuneryError
from tunery_proto import channels
from tunery_proto.analysis import (
    INLINE_SUBJECT_BYTES,
    REPORT_FILE,
    AnalysisReply,
    AnalysisRequest,
    Subject,
    SubjectBlob,
)
from tunery_proto.base import Message
from tunery_proto.jobs import JobRecord
from tunery_proto.studies import StudyResults
from tunery_scheduler.job_blobs import JobBlobs
from tunery_scheduler.journal.records import JobReader
from tunery_scheduler.refusals import UnavailableError
from tunery_scheduler.service import Scheduler
from tunery_scheduler.studies.folder import member

KEPT_ANSWERS = 8
PAGE_PATIENCE_SECONDS = 20


@dataclass
class _Asked:
    archive: Future[bytes] = field(default_factory=Future)
    parts: dict[int, bytes] = field(default_factory=dict)


class Analyses:
    """Make it before the scheduler starts, which may find replies waiting."""

    def __init__(self, scheduler: Scheduler, blobs: JobBlobs | None = None) -> None:
        self._bus = scheduler.bus
        self._journal = scheduler.journal
        self._blobs = blobs
        self._asked: dict[str, _Asked] = {}
        self._pages: dict[str, Future[bytes]] = {}
        self._lock = threading.Lock()
        scheduler.loop.reply_handlers[AnalysisReply] = self._on_reply

    def ask(self, owner: str, version: str, record: Callable[[], JobRecord | StudyResults]) -> Future[bytes]:
        """The report's files as a ZIP archive. Those who ask for the same version share one answer."""
        analysis = f"{owner}/{sha256(version.encode()).hexdigest()[:16]}"
        with self._lock:
            if analysis in self._asked:
                return self._asked[analysis].archive
            for answered in [key for key, one in self._asked.items() if one.archive.done()][:-KEPT_ANSWERS]:
                del self._asked[answered]
            asked = self._asked[analysis] = _Asked()
        try:
            request = AnalysisRequest(analysis=analysis, subject=self._packed(owner, record()))
            self._bus.publish(channels.ANALYZER, request)
        except Exception as error:
            self._fail(analysis, error)
        return asked.archive

    def job_page(self, job: str) -> bytes:
        """While a report of the job is under way, callers wait for that one, though the job has gone on."""
        reader = JobReader(self._journal, job)
        answer = self._pages.get(job) or self.ask(job, reader.status.model_dump_json(), reader.record)
        self._pages[job] = answer
        if wait([answer], PAGE_PATIENCE_SECONDS).not_done:
            raise UnavailableError(
                "the report is not ready yet; if this lasts, check that an analyzer is running"
            )
        self._pages.pop(job, None)
        return member(answer.result(), REPORT_FILE)

    def _packed(self, owner: str, record: JobRecord | StudyResults) -> Subject | SubjectBlob:
        subject = Subject(record=record)
        if self._blobs and len(content := subject.model_dump_json().encode()) > INLINE_SUBJECT_BYTES:
            return SubjectBlob(sha256=self._blobs.put(owner, content), access=self._blobs.access(owner))
        return subject

    def _on_reply(self, reply: Message) -> None:
        assert isinstance(reply, AnalysisReply)
        asked = self._asked.get(reply.analysis)
        if asked is None or asked.archive.done():
            return
        if reply.error:
            self._fail(reply.analysis, TuneryError(f"the analyzer failed: {reply.error}"))
            return
        asked.parts[reply.part] = b64decode(reply.data)
        if asked.parts.keys() >= set(range(reply.parts)):
            asked.archive.set_result(b"".join(asked.parts.pop(part) for part in range(reply.parts)))

    def _fail(self, analysis: str, error: Exception) -> None:
        with self._lock:
            asked = self._asked.pop(analysis)
        asked.archive.set_exception(error)
