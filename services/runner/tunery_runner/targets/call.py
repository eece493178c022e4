"""What all kinds of targets share: their limits, and the status that follows from them."""

import math
import shlex
import signal
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any, NamedTuple

from tunery_proto.runs import Clock, RunRequest, RunStatus
from tunery_runner.executor import RefusedError
from tunery_runner.keeper.protocol import MAX_PROCESSES, NO_LIMIT, Outcome, Stop

_SLEEP_MARGIN_SECONDS = 1.0


class Verdict(NamedTuple):
    status: RunStatus
    seconds: float
    quality: float | None = None
    answer: str | None = None
    reason: str = ""
    """Why the run failed."""
    fatal: bool = False


class Call(ABC):
    """One request, as its kind of target sees it."""

    stages_instance = True
    unpacks = True

    def __init__(self, request: RunRequest) -> None:
        self.request = request

    @abstractmethod
    def order(self, instance: str, folder: str) -> dict[str, Any]:
        """The fields of the keeper's order that say what to run, and for how long."""

    @abstractmethod
    def judge(self, outcome: Outcome) -> Verdict: ...

    @abstractmethod
    def repetition(self, instance: str) -> str:
        """A shell line that repeats the run by hand."""

    def instance_field(self, instance: str) -> str | list[str]:
        """What {instance} stands for: its path, and the arguments that its line in the list adds."""
        extra = self.request.instance.arguments
        return [instance, *split_words(extra)] if extra else instance

    def unsolved(self) -> RunStatus:
        """The status of a run that reached its cap."""
        cap, cutoff = self.request.cap, self.request.cutoff
        is_cut_short = cap is not None and (cutoff is None or cap < cutoff)
        return RunStatus.CAPPED if is_cut_short else RunStatus.TIMEOUT

    def limits(self) -> dict[str, Any]:
        request = self.request
        limits = time_limits(request.cap, request.clock)
        if request.objective == "quality" and request.cap is not None:
            limits["grace"] = min(max(0.1, request.cap / 20), 1)  # to print the best that it has found
        return limits

    def measured(self, outcome: Outcome, success_exit_codes: Collection[int] = (0,)) -> Verdict:
        request = self.request
        verdict = judge_process(outcome, request.cap, request.clock, success_exit_codes)
        return verdict._replace(status=self.unsolved()) if verdict.status is RunStatus.TIMEOUT else verdict

    def with_quality(self, verdict: Verdict, text: str | None, missing: str) -> Verdict:
        """A run that was stopped keeps the quality that it had reached; one that finished must have one."""
        if self.request.objective != "quality" or verdict.status in (RunStatus.CRASHED, RunStatus.MEMOUT):
            return verdict
        quality = finite(text)
        if quality is None and verdict.status is RunStatus.SOLVED:
            return crash(
                verdict, missing if text is None else f"the cost {text[:100]!r} is not a finite number"
            )
        return verdict._replace(quality=quality)


def time_limits(cap: float | None, clock: Clock) -> dict[str, Any]:
    limit = NO_LIMIT if cap is None else cap
    if clock == "wall":
        return {"wall_limit": limit}
    return {"cpu_limit": limit, "sleep_limit": limit + _SLEEP_MARGIN_SECONDS}


def judge_process(
    outcome: Outcome, cap: float | None, clock: Clock, success_exit_codes: Collection[int]
) -> Verdict:
    """What the measurement and the exit status alone say."""
    seconds = outcome.wall_seconds if clock == "wall" else outcome.cpu_seconds
    if verdict := judge_stop(outcome, seconds):
        return verdict
    if cap is not None and (outcome.stop or seconds >= cap):
        return Verdict(RunStatus.TIMEOUT, max(seconds, cap))
    if outcome.exit_code not in success_exit_codes:
        return Verdict(RunStatus.CRASHED, seconds, reason=describe_exit(outcome.exit_code))
    return Verdict(RunStatus.SOLVED, seconds)


def judge_stop(outcome: Outcome, seconds: float) -> Verdict | None:
    """For a run that was stopped by anything but a time limit."""
    match outcome.stop:
        case Stop.CANCELLED:
            return Verdict(RunStatus.CAPPED, seconds)
        case Stop.MEMORY:
            reason = f"it took {outcome.memory_bytes / 2**20:.0f} MiB with its files: over the limit"
            return Verdict(RunStatus.MEMOUT, seconds, reason=reason)
        case Stop.FILES:
            reason = "the files that it wrote outgrew its share of the runner's RAM volume"
            return Verdict(RunStatus.MEMOUT, seconds, reason=reason)
        case Stop.PROCESSES:
            return Verdict(
                RunStatus.CRASHED, seconds, reason=f"it ran more than {MAX_PROCESSES} processes at once"
            )
        case Stop.UNSTARTABLE:
            return Verdict(RunStatus.CRASHED, seconds, reason=outcome.error, fatal=True)
    return None


def split_words(text: str) -> list[str]:
    """As a shell would."""
    try:
        return shlex.split(text) if any(mark in text for mark in "'\"\\") else text.split()
    except ValueError as error:
        raise RefusedError(f"cannot split {text[:200]!r} into arguments: {error}") from None


def crash(verdict: Verdict, reason: str) -> Verdict:
    return Verdict(RunStatus.CRASHED, verdict.seconds, reason=reason)


def describe_exit(code: int) -> str:
    if code >= 0:
        return f"it ended with exit status {code}"
    return f"it was ended by signal {-code} ({signal.strsignal(-code)})"


def finite(value: object) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
