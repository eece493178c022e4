"""From a request to its reply."""

import logging
from importlib import import_module

import numpy as np

from tunery_core.errors import InputError, TuneryError
from tunery_proto.surrogate import Answer, Held, Payload, PayloadBlob, SurrogateReply, SurrogateRequest
from tunery_surrogate.cache import Cache
from tunery_surrogate.evidence import Evidence
from tunery_surrogate.metrics import CACHE_BYTES, REQUESTS, SECONDS
from tunery_surrogate.run_log import RunLog
lazy from tunery_core.blobs import read_blob
lazy from tunery_core.forest.model import PerformanceModel

log = logging.getLogger(__name__)

BLOB_PATIENCE_SECONDS = 10
"""Other jobs' questions wait meanwhile."""


class Answerer:
    """Holds only caches: any other one would give the same answers."""

    def __init__(self, cache_bytes: int, threads: int = 1) -> None:
        self._logs: Cache[RunLog] = Cache(cache_bytes // 2)
        self._models: Cache[PerformanceModel] = Cache(cache_bytes // 2)
        self._threads = threads

    def reply(self, request: SurrogateRequest) -> SurrogateReply:
        job, number = request.job, request.number
        try:
            if held := self._shortfall(request):
                reply = SurrogateReply(job=job, number=number, held=held)
            else:
                reply = SurrogateReply(job=job, number=number, answer=self._answer(request))
        except TuneryError as error:
            reply = SurrogateReply(job=job, number=number, error=str(error))
        except Exception as error:
            log.exception("could not answer", extra={"job": job})
            reply = SurrogateReply(job=job, number=number, error=repr(error)[:2000])
        REQUESTS.labels("answered" if reply.answer else "behind" if reply.held else "failed").inc()
        CACHE_BYTES.set(self._logs.bytes + self._models.bytes)
        return reply

    def _shortfall(self, request: SurrogateRequest) -> Held | None:
        known = self._logs.get((request.job, request.epoch))
        held = known.held if known else Held(runs=0, configurations=0)
        return (
            held
            if held.runs < request.first_run or held.configurations < request.first_configuration
            else None
        )

    def _answer(self, request: SurrogateRequest) -> Answer:
        payload = _fetched(request.payload)
        rng = np.random.default_rng(request.seed)
        evidence = Evidence(
            self._log(request, payload), request.disqualified, rng, self._models, self._threads
        )
        question = payload.question
        with SECONDS.labels(question.kind).time():
            answer: Answer = import_module(f"tunery_surrogate.questions.{question.kind}").answer(
                question, evidence
            )
        return answer

    def _log(self, request: SurrogateRequest, payload: Payload) -> RunLog:
        key = request.job, request.epoch
        known = self._logs.get(key)
        if payload.problem and not (known and known.problem == payload.problem):
            known = RunLog.start(payload.problem)
        if known is None:
            raise InputError("the first request of a job must describe its problem")
        runs = known.continued(request.first_run, request.first_configuration, payload.batch)
        # A late request about fewer runs must not make this replica forget the others.
        if len(runs.costs) >= len(known.costs):
            self._logs.put(key, runs, runs.bytes)
        return runs


def _fetched(payload: Payload | PayloadBlob) -> Payload:
    if isinstance(payload, Payload):
        return payload
    return Payload.model_validate_json(
        read_blob(payload.access, payload.sha256, patience=BLOB_PATIENCE_SECONDS)
    )
