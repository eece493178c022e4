"""One run from its request to its result: stage, execute, judge, check."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tunery_core.command_line import with_python
from tunery_core.errors import InputError
from tunery_core.variables import expanded
from tunery_proto.files import File
from tunery_proto.runs import Failure, RunRequest, RunResult, RunStatus
from tunery_proto.target import CommandTarget, FunctionTarget, WrapperTarget
from tunery_runner.cache import Cache
from tunery_runner.environment import thread_counts
from tunery_runner.executor import (
    Cancellation,
    Executor,
    ExecutorError,
    ProcessExecutor,
    RefusedError,
    UnfitError,
)
from tunery_runner.keeper.protocol import INSTANCE, WORK, Order, Outcome, Stop
from tunery_runner.staging import NO_ROOM, Staging, StagingError, staged_name
from tunery_runner.targets.call import Call, Verdict
from tunery_runner.targets.command import CommandCall
from tunery_runner.targets.function import PythonCall
from tunery_runner.targets.wrapper import WrapperCall
from tunery_runner.workspace import Workspace

if TYPE_CHECKING:
    from tunery_runner.containers.engine import Engine

_WARM_EXECUTORS = 4
_SMALLEST_ROOM = 256 * 2**20
_UNSTARTED = Verdict(RunStatus.CAPPED, 0), Outcome(Stop.CANCELLED)


class DisturbedError(Exception):
    """The run was not measured, through no fault of its own."""


@dataclass(frozen=True)
class Site:
    """What a runner's slots share."""

    runner: str
    cpu_model: str
    cores: int
    workspace: Workspace
    cache: Cache
    engine: Engine | None
    image: str | None
    is_embedded: bool

    def own_variables(self, request: RunRequest) -> dict[str, str]:
        if request.target.own_env and not self.is_embedded:
            raise RefusedError("target.own_env would read this runner's environment; give the values in env")
        try:
            return {name: expanded(text) for name, text in request.target.own_env.items()}
        except InputError as error:
            raise RefusedError(f"target.env: {error}") from None

    def container_for(self, request: RunRequest) -> str | None:
        """The run's image, unless the runner lives in it."""
        return None if request.target.image == self.image else request.target.image

    def result(
        self,
        request: RunRequest,
        verdict: Verdict = _UNSTARTED[0],
        outcome: Outcome = _UNSTARTED[1],
        failure: Failure | None = None,
    ) -> RunResult:
        """By default, of a run that was cancelled before it started."""
        return RunResult(
            job=request.job,
            run=request.run,
            status=verdict.status,
            seconds=verdict.seconds,
            cpu_seconds=outcome.cpu_seconds,
            wall_seconds=outcome.wall_seconds,
            memory_bytes=outcome.memory_bytes,
            quality=verdict.quality,
            answer=verdict.answer,
            failure=failure,
            runner=self.runner,
            cpu_model=self.cpu_model,
        )


class Slot:
    """Used by one thread. It has a keeper for plain commands, and one for each recent function or image."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._executors: OrderedDict[Hashable, Executor] = OrderedDict()

    def execute(self, request: RunRequest, cpus: tuple[int, ...], cancellation: Cancellation) -> RunResult:
        """Raises StagingError, ExecutorError or DisturbedError for a run that could not be measured."""
        call = _call_for(request)
        staging = Staging(self._site.cache, request.blobs, cancellation)
        try:
            verdict, outcome = self._run(call, staging, cpus, cancellation)
        except StagingError:
            if not cancellation.requested:
                raise
            return self._site.result(request)
        except RefusedError as error:
            failure: Failure | None = Failure(reason=str(error), fatal=True)
            return self._site.result(request, Verdict(RunStatus.CRASHED, 0), failure=failure)
        except ExecutorError, DisturbedError:
            self.close()
            self.warm_up()
            raise
        finally:
            staging.release()
        failure = _failure(call, verdict, outcome) if verdict.reason else None
        return self._site.result(request, verdict, outcome, failure)

    def warm_up(self) -> None:
        """Start a keeper before it is needed. It is also who clears the workspace if the runner is killed."""
        with suppress(OSError):  # the first run meets the same error, and reports it
            self._warm(None, partial(ProcessExecutor, self._site.workspace.path))

    def close(self) -> None:
        while self._executors:
            self._executors.popitem()[1].close()

    def kill(self) -> None:
        for executor in list(self._executors.values()):
            executor.kill()

    def _run(
        self, call: Call, staging: Staging, cpus: tuple[int, ...], cancellation: Cancellation
    ) -> tuple[Verdict, Outcome]:
        request, site = call.request, self._site
        wanted = _files(call)
        sources = staging.stage(wanted)
        executor = self._executor(request, sources)
        is_staged = call.stages_instance and request.instance.files
        instance = f"{executor.folder}/{next(iter(wanted))}" if is_staged else _own_instance(request)
        order = Order(
            environment=_environment(request, executor.folder) | site.own_variables(request),
            files=executor.deliver(sources),
            cpus=() if site.container_for(request) else cpus,  # the engine's CPUs need not be ours
            memory_limit=request.memory_bytes or site.workspace.memory_bytes,
            files_limit=site.workspace.files_bytes * min(request.target.cores / site.cores, 1),
            **call.order(instance, executor.folder),
        )
        outcome = _undisturbed(executor.run(order, cancellation))
        verdict = call.judge(outcome)
        if isinstance(call, CommandCall) and (
            check := call.checker_order(order, verdict, instance, executor.folder)
        ):
            verdict = call.judge_check(verdict, outcome, _undisturbed(executor.run(check, cancellation)))
        return verdict, outcome

    def _executor(self, request: RunRequest, sources: dict[str, str]) -> Executor:
        site, target = self._site, request.target
        if isinstance(target, FunctionTarget):
            if target.image:
                raise RefusedError("a Python function cannot run in target.image; give a command instead")
            key = (request.job, target.function, target.pickled)
            return self._warm(key, partial(ProcessExecutor, site.workspace.path, for_function=True))
        if not (image := site.container_for(request)):
            return self._warm(None, partial(ProcessExecutor, site.workspace.path))
        if not site.engine:
            raise ExecutorError("this runner has no Docker engine for target.image")
        size = (request.memory_bytes or site.workspace.memory_bytes) + _room_for(sources)
        start = partial(site.engine.start, image, target.cores, size)
        return self._warm((request.job, *start.args), start)

    def _warm(self, key: Hashable, start: Callable[[], Executor]) -> Executor:
        if key not in self._executors:
            if len(self._executors) >= _WARM_EXECUTORS:
                self._executors.pop(next(old for old in self._executors if old is not None)).close()
            self._executors[key] = start()
        self._executors.move_to_end(key)
        return self._executors[key]


def _room_for(sources: dict[str, str]) -> int:
    """A container holds each file twice. The room grows in large steps, so that it serves many runs."""
    needed = 2 * sum(Path(source).stat().st_size for source in sources.values())
    room = _SMALLEST_ROOM
    while room < needed + _SMALLEST_ROOM // 2:
        room *= 4
    return room


def _call_for(request: RunRequest) -> Call:
    match target := with_python(request.target, "python" if request.target.image else sys.executable):
        case CommandTarget():
            return CommandCall(request, target)
        case WrapperTarget():
            return WrapperCall(request, target)
        case FunctionTarget():
            return PythonCall(request, target)


def _files(call: Call) -> dict[str, tuple[File, bool]]:
    """By their names in the keeper's folder, the instance first, each with whether to unpack it."""
    request = call.request
    instance = request.instance.files if call.stages_instance else ()
    files = {f"{INSTANCE}/{staged_name(file, call.unpacks)}": (file, call.unpacks) for file in instance}
    for file in request.target.files:
        files[f"{WORK}/{staged_name(file, False)}"] = (file, False)
    return files


def _environment(request: RunRequest, folder: str) -> dict[str, str]:
    environment = {"TMPDIR": f"{folder}/{WORK}", **thread_counts(request.target.cores)}
    if request.objective == "quality":
        environment["PYTHONUNBUFFERED"] = "1"  # or a script that is stopped at its cap has printed nothing
    return environment | request.target.env


def _undisturbed(outcome: Outcome) -> Outcome:
    if outcome.stop == Stop.NO_ROOM:
        raise UnfitError(NO_ROOM)
    if outcome.stop == Stop.DISTURBED:
        raise DisturbedError(outcome.error or "the run was sent SIGTERM from outside")
    return outcome


def _own_instance(request: RunRequest) -> str:
    """The instance as its user knows it."""
    files = request.instance.files
    return files[0].path if files and files[0].path else request.instance.name


def _failure(call: Call, verdict: Verdict, outcome: Outcome) -> Failure:
    target = call.request.target
    directory = target.directory if isinstance(target, WrapperTarget) else None
    homes = (
        file.path.removesuffix(file.name)
        for file in target.files
        if file.path and file.path.endswith(file.name)
    )
    return Failure(
        reason=verdict.reason,
        command=call.repetition(_own_instance(call.request)),
        directory=directory or next(homes, ""),
        output="\n".join(text.strip("\n") for text in (outcome.stdout, outcome.stderr) if text),
        fatal=verdict.fatal,
    )
