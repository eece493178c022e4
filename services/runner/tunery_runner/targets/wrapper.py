"""A script written for SMAC, ParamILS, AClib or irace. The time that it reports counts."""

import math
import shlex
from decimal import Decimal
from typing import Any

from tunery_core.command_line import fill, value_text
from tunery_proto.base import Value
from tunery_proto.runs import RunRequest, RunStatus
from tunery_proto.target import WrapperTarget
from tunery_runner.keeper.protocol import NO_LIMIT, Outcome
from tunery_runner.targets.call import Call, Verdict, describe_exit, judge_stop, split_words
from tunery_runner.targets.wrapper_reports import (
    RESULT_PATTERNS,
    Report,
    ReportError,
    read_irace,
    read_result,
)

_IRACE_ARGUMENTS = "{configurationID} {instanceID} {seed} {instance} {bound} {targetRunnerArgs}"
_UNLIMITED = 2**31 - 1
_GUARD_MARGIN_SECONDS = 5


class WrapperCall(Call):
    unpacks = False

    def __init__(self, request: RunRequest, target: WrapperTarget) -> None:
        super().__init__(request)
        self.target = target
        # A wrapper may look beside its instance, or recognise it by its path.
        self.stages_instance = bool(target.image) or any(file.sha256 for file in request.instance.files)

    def order(self, instance: str, folder: str) -> dict[str, Any]:
        cap = self.request.cap
        guard = NO_LIMIT if cap is None else 2 * math.ceil(cap) + _GUARD_MARGIN_SECONDS
        return {
            "arguments": self._arguments(instance),
            "directory": self.target.directory,
            "patterns": () if self.target.protocol == "irace" else RESULT_PATTERNS,
            "cpu_limit": guard * self.target.cores,
            "sleep_limit": guard,
        }

    def judge(self, outcome: Outcome) -> Verdict:
        measured = outcome.wall_seconds if self.request.clock == "wall" else outcome.cpu_seconds
        if verdict := judge_stop(outcome, measured):
            return verdict
        if outcome.stop:
            reason = "the wrapper ran far past its cutoff, and was stopped"
            return Verdict(self.unsolved(), max(measured, self.request.cap or 0), reason=reason)
        try:
            return self._judge_report(self._report(outcome), measured)
        except ReportError as error:
            exit_note = f"; {describe_exit(outcome.exit_code)}" if outcome.exit_code else ""
            return Verdict(RunStatus.CRASHED, measured, reason=f"{error}{exit_note}")

    def repetition(self, instance: str) -> str:
        return shlex.join(self._arguments(instance))

    def _report(self, outcome: Outcome) -> Report:
        if self.target.protocol != "irace":
            return read_result(*outcome.matches)  # its exit status may be the solver's, and means nothing
        if outcome.exit_code:
            raise ReportError("the target runner failed")
        return read_irace(outcome.stdout)

    def _judge_report(self, report: Report, measured: float) -> Verdict:
        request = self.request
        is_runtime = request.objective == "runtime"
        seconds = report.seconds
        if self.target.protocol == "irace" and is_runtime and seconds is None:
            seconds = report.cost
        if report.status in ("crashed", "abort"):
            reason = f"the wrapper reported {report.status.upper()} {report.note}".strip()
            charged = measured if seconds is None else max(seconds, 0)
            return Verdict(RunStatus.CRASHED, charged, reason=reason, fatal=report.status == "abort")
        if seconds is None and is_runtime and report.status == "solved":
            raise ReportError("the wrapper reported no running time")
        seconds = measured if seconds is None else seconds
        if seconds < 0:
            raise ReportError(f"the wrapper reported the negative time {seconds}")
        if report.status == "memout":
            return Verdict(RunStatus.MEMOUT, seconds, reason="the wrapper reported MEMOUT")
        quality = None if is_runtime else report.cost
        if report.status == "timeout" or self._is_past_its_cap(report, seconds):
            return self._unfinished(seconds, quality)
        if quality is None and not is_runtime:
            raise ReportError("the wrapper reported no finite cost")
        return Verdict(RunStatus.SOLVED, seconds, quality, report.answer)

    def _is_past_its_cap(self, report: Report, seconds: float) -> bool:
        """Wrappers round their cutoff up. An irace runner has no status, so its numbers must tell."""
        cap, cutoff = self.request.cap, self.request.cutoff
        if self.target.protocol != "irace" or self.request.objective != "runtime":
            return cap is not None and seconds > cap
        return seconds >= (cap or math.inf) or (report.cost or 0) >= (cutoff or math.inf)

    def _unfinished(self, seconds: float, quality: float | None) -> Verdict:
        cap, cutoff = self.request.cap or 0, self.request.cutoff
        if cutoff is not None and seconds >= cutoff:
            # Some report the penalty as their time, which the budget must not be charged.
            return Verdict(RunStatus.TIMEOUT, min(seconds, math.ceil(cutoff) + 1), quality)
        return Verdict(self.unsolved(), max(seconds, cap), quality)

    def _arguments(self, instance: str) -> list[str]:
        request, target = self.request, self.target
        cap, seed = _as_in_r(self._bound()), str(request.seed)
        if target.protocol == "irace":
            return [*target.command, *self._irace_arguments(instance, cap)]
        specifics = request.instance.arguments
        if target.protocol == "classic":
            return [
                *target.command,
                instance,
                specifics or "0",
                cap,
                str(_UNLIMITED),
                seed,
                *self._parameters(),
            ]
        call = ["--instance", instance, "--cutoff", cap, "--seed", seed, "--config"]
        return [*target.command, *call, *self._parameters()]

    def _bound(self) -> float:
        cap, digits = self.request.cap, self.target.bound_digits
        if not cap or digits is None:
            return cap or _UNLIMITED
        scale = 10.0**digits
        return min(max(math.ceil(round(cap * scale, 6)), 1) / scale, self.request.cutoff or math.inf)

    def _irace_arguments(self, instance: str, cap: str) -> list[str]:
        request = self.request
        fields: dict[str, str | list[str]] = {
            "configurationID": str(request.configuration_id),
            "instanceID": str(request.instance_id),
            "seed": str(request.seed),
            "instance": self.instance_field(instance),
            "bound": cap if self.target.passes_bound else [],
            "targetRunnerArgs": self._parameters(),
        }
        return fill(split_words(self.target.arguments or _IRACE_ARGUMENTS), fields)

    def _parameters(self) -> list[str]:
        values, switches = self.request.parameters, self.target.switches
        is_irace = self.target.protocol == "irace"
        if not is_irace and not switches:
            return [word for name, value in values.items() for word in (f"-{name}", value_text(value))]
        form = "{}{}" if is_irace else "-{} {}"  # the second is irace's with aclib = 1
        options = (
            form.format(switches.get(name, f"--{name} " if is_irace else name), _as_in_r(value))
            for name, value in values.items()
        )
        # irace hands its line to a shell, so a value such as "--a 1 --b 2" is several arguments.
        return split_words(" ".join(options))


def _as_in_r(value: Value) -> str:
    """Numbers have up to 15 digits, and never an exponent."""
    return format(Decimal(f"{value:.15g}"), "f") if isinstance(value, float) else value_text(value)
