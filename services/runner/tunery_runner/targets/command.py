"""A solver that is called directly."""

from typing import Any

from tunery_core.command_line import PARAMS_FILE, fill, render, seconds_text, shell_line
from tunery_proto.runs import RunRequest, RunStatus
from tunery_proto.target import CommandTarget
from tunery_runner.keeper.protocol import MAX_SAVED_OUTPUT, OUTPUT, WORK, Order, Outcome
from tunery_runner.targets.call import Call, Verdict, crash, describe_exit, judge_stop, time_limits

_CHECKER_SECONDS = 600.0
_LONGEST_ANSWER = 10_000


class CommandCall(Call):
    def __init__(self, request: RunRequest, target: CommandTarget) -> None:
        super().__init__(request)
        self.target = target

    def order(self, instance: str, folder: str) -> dict[str, Any]:
        arguments, options = self._render(instance, f"{folder}/{WORK}/{PARAMS_FILE}")
        return {
            "arguments": arguments,
            "texts": None if options is None else {f"{WORK}/{PARAMS_FILE}": options},
            "patterns": (self.target.answer, self.target.cost),
            "save_output": self.target.checker is not None,
            **self.limits(),
        }

    def judge(self, outcome: Outcome) -> Verdict:
        target = self.target
        answer, cost = outcome.matches or (None, None)
        verdict = self.measured(outcome, target.success_exit_codes)
        if verdict.status is RunStatus.CRASHED and outcome.exit_code > 0 and not outcome.stop:
            return crash(
                verdict, f"{verdict.reason}, and success_exit_codes is {list(target.success_exit_codes)}"
            )
        if verdict.status is RunStatus.SOLVED and target.answer:
            if answer is None:
                return crash(verdict, f"nothing that it printed matches the answer pattern {target.answer}")
            verdict = verdict._replace(answer=answer.strip()[:_LONGEST_ANSWER])
        return self.with_quality(
            verdict, cost, f"nothing that it printed matches the cost pattern {target.cost}"
        )

    def repetition(self, instance: str) -> str:
        return shell_line(*self._render(instance, PARAMS_FILE))

    def checker_order(self, run: Order, verdict: Verdict, instance: str, folder: str) -> Order | None:
        """The check of a run that claims an answer or a quality, in the folder that the run left."""
        if not self.target.checker or (verdict.status is not RunStatus.SOLVED and verdict.quality is None):
            return None
        return Order(
            fill(self.target.checker, {"instance": instance, "output": f"{folder}/{OUTPUT}"}),
            run.environment,
            cpus=run.cpus,
            files_limit=run.files_limit,
            **time_limits(max(_CHECKER_SECONDS, 10 * (self.request.cutoff or 0)), "cpu"),
        )

    def judge_check(self, verdict: Verdict, run: Outcome, check: Outcome) -> Verdict:
        """A check that could not be made accuses no one: the run does not count, but is not `wrong`."""
        if stopped := judge_stop(check, verdict.seconds):
            return stopped._replace(reason=stopped.reason and f"the checker failed: {stopped.reason}")
        if check.stop:
            return crash(verdict, "the checker did not finish in time")
        if check.exit_code == 0:
            return verdict
        if verdict.status is not RunStatus.SOLVED:  # it was stopped, perhaps before it printed its solution
            return verdict._replace(quality=None)
        if run.stdout_bytes > MAX_SAVED_OUTPUT:
            return crash(
                verdict, f"it printed more than the {MAX_SAVED_OUTPUT >> 20} MiB that a checker is given"
            )
        said = (check.stdout + check.stderr).strip()[-500:]
        reason = f"the checker refused the result: {said or describe_exit(check.exit_code)}"
        return Verdict(RunStatus.WRONG, verdict.seconds, answer=verdict.answer, reason=reason)

    def _render(self, instance: str, params_file: str) -> tuple[list[str], str | None]:
        request = self.request
        # Not the cap: a solver that gave up by itself just before a small cap would look fast.
        cutoff = request.cutoff or request.cap or 2**31 - 1
        fields: dict[str, str | list[str]] = {
            "instance": self.instance_field(instance),
            "seed": str(request.seed),
            "cutoff": seconds_text(cutoff),
            "params_file": params_file,
        }
        return render(self.target, request.parameters, fields)
