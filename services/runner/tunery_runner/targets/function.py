"""A Python function `f(config, instance, seed)`."""

import sys
from pathlib import Path
from typing import Any

from tunery_proto.runs import RunRequest, RunStatus
from tunery_proto.target import FunctionTarget
from tunery_runner.keeper.protocol import RETURNED, FunctionCall, Outcome
from tunery_runner.targets.call import Call, Verdict, crash

_RETURNED_VALUE = "^" + RETURNED.replace("[", r"\[") + "(.*)"


class PythonCall(Call):
    def __init__(self, request: RunRequest, target: FunctionTarget) -> None:
        super().__init__(request)
        self.target = target

    def order(self, instance: str, folder: str) -> dict[str, Any]:
        search_path = [str(Path(entry).absolute()) for entry in sys.path]
        arguments = (self.request.parameters, instance, self.request.seed)
        call = FunctionCall(self.target.function, self.target.pickled, search_path, arguments)
        return {
            "arguments": [],
            "function": tuple(call),
            "patterns": (_RETURNED_VALUE,),
            **self.limits(),
            "grace": 0,
        }

    def judge(self, outcome: Outcome) -> Verdict:
        verdict = self.measured(outcome)
        returned = outcome.matches[0] if outcome.matches else None
        if verdict.status is RunStatus.CRASHED and outcome.exit_code == 1 and outcome.stderr.strip():
            return crash(verdict, f"the function raised {outcome.stderr.strip().splitlines()[-1]}")
        if verdict.status is RunStatus.SOLVED and returned is None:
            return crash(verdict, "the function ended its process and did not return")
        return self.with_quality(verdict, returned, "")

    def repetition(self, instance: str) -> str:
        name = (self.target.function or "function").rpartition(":")[2]
        return f"{name}({self.request.parameters!r}, {instance!r}, {self.request.seed})"
