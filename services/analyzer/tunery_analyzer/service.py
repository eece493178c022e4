"""The analyzer on the bus. It keeps nothing, so any replica can answer any request."""

import io
import logging
import zipfile
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

from prometheus_client import Counter, Histogram

from tunery_core.blobs import read_blob
from tunery_core.bus.interface import Bus, Delivery, Subscription
from tunery_proto import channels
from tunery_proto.analysis import PART_BYTES, AnalysisReply, AnalysisRequest, Subject, SubjectBlob
lazy from tunery_analyzer.analyses import analyse  # an idle analyzer does not load matplotlib

log = logging.getLogger(__name__)

REQUESTS = Counter("tunery_analyzer_requests", "Analyses, by how they ended.", ["outcome"])
SECONDS = Histogram(
    "tunery_analyzer_request_seconds",
    "Time for one analysis.",
    buckets=(0.25, 0.5, 1, 2, 5, 15, 60, 300, 1800),
)


class Analyzer:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._worker = ThreadPoolExecutor(1, "analyzer")
        self._subscription: Subscription | None = None

    def start(self) -> None:
        self._subscription = self._bus.consume(channels.ANALYZER, self._receive, prefetch=1)

    def stop(self) -> None:
        """A request that is not yet answered returns to the queue."""
        if self._subscription:
            self._subscription.cancel()
        self._worker.shutdown(cancel_futures=True)

    def _receive(self, delivery: Delivery) -> None:
        if isinstance(delivery.message, AnalysisRequest):
            self._worker.submit(self._answer, delivery.message, delivery)
        else:
            delivery.reject("not a request for the analyzer")

    def _answer(self, request: AnalysisRequest, delivery: Delivery) -> None:
        try:
            with SECONDS.time():
                replies = _replies(request)
        except Exception as error:
            log.exception("an analysis failed", extra={"analysis": request.analysis})
            replies = [AnalysisReply(analysis=request.analysis, error=ascii(error)[:2000])]
        REQUESTS.labels("failed" if replies[0].error else "answered").inc()
        for reply in replies:
            self._bus.publish(channels.REPLIES, reply, delivery.ack if reply is replies[-1] else None)


def _replies(request: AnalysisRequest) -> list[AnalysisReply]:
    subject = request.subject
    if isinstance(subject, SubjectBlob):
        subject = Subject.model_validate_json(read_blob(subject.access, subject.sha256))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in analyse(subject.record).items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    packed = buffer.getvalue()
    parts = [packed[start : start + PART_BYTES] for start in range(0, len(packed), PART_BYTES)]
    return [
        AnalysisReply(analysis=request.analysis, part=number, parts=len(parts), data=b64encode(part).decode())
        for number, part in enumerate(parts)
    ]
