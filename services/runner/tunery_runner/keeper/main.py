"""The keeper's life: take orders on standard input until the runner retires it or is gone."""

import errno
import fcntl
import os
import resource
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from tunery_runner.keeper import protocol
from tunery_runner.keeper.folder import Folder, remove
from tunery_runner.keeper.output import Output, SlowPatternError
from tunery_runner.keeper.protocol import FunctionCall, Order, Outcome, Stop
from tunery_runner.keeper.tree import ProcessTree, become_subreaper, own_peak_bytes
from tunery_runner.keeper.watch import Watch

_OFTEN_IGNORED_SIGNALS = (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP)
_TERMINATED = (-signal.SIGTERM, 128 + signal.SIGTERM)
_SIGNAL_LAG_SECONDS = 0.25
"""How much later than the solver the keeper may get a SIGTERM that is sent to every process."""
_CLEARING_SECONDS = 0.5
"""Enough for another keeper to end a run that has filled the volume."""
_PROGRAM_ERRORS = (errno.ENOENT, errno.EACCES, errno.ENOEXEC, errno.ENOTDIR, errno.E2BIG, errno.ELOOP)


class _NotStartedError(Exception):
    """Holds the Outcome."""


class Keeper:
    def __init__(self, folder: str) -> None:
        self._folder = Folder(folder)
        self._orders, self._replies = _take_standard_streams()
        self._read_orders = partial(os.read, self._orders)
        self._signals, self._signal_writer = _signal_pipe()
        self._lifeline, self._lifeline_writer = _lifeline()
        self._all_cpus = tuple(os.sched_getaffinity(0))
        self._cpus: tuple[int, ...] = ()
        self._own_environment = dict(os.environ)
        self._own_peak_bytes = 0
        self._function: Callable[..., Any] | None = None

    def serve(self) -> None:
        self._folder.clean()
        while True:
            kind, *content = protocol.receive(self._read_orders)
            if kind == protocol.RUN:
                order = Order(*content)
                protocol.write_all(self._replies, protocol.encode(tuple(self._run(order))))
                if not order.save_output:
                    self._folder.clean()
            elif kind == protocol.KEEP:
                self._folder.keep(*content)
            elif kind == protocol.STORE:
                self._folder.store(*content)
            elif kind == protocol.RETIRE:
                return

    def _run(self, order: Order) -> Outcome:
        try:
            self._prepare(order)
            stdout = Output(order.patterns, self._folder.output if order.save_output else None)
            stderr = Output(order.patterns)
            try:
                return self._measure(order, stdout, stderr)
            finally:
                stdout.close()
                stderr.close()
        except _NotStartedError as refusal:
            outcome: Outcome = refusal.args[0]
            return outcome
        except SlowPatternError as error:
            return Outcome(Stop.UNSTARTABLE, error=str(error))
        except OSError as error:
            return (
                self._without_room()
                if error.errno == errno.ENOSPC
                else Outcome(Stop.DISTURBED, error=str(error))
            )

    def _prepare(self, order: Order) -> None:
        if order.cpus != self._cpus:
            os.sched_setaffinity(0, order.cpus or self._all_cpus)
            self._cpus = order.cpus
        if order.files is not None:
            self._folder.prepare(order.files, order.texts or {})
        try:
            os.chdir(order.directory or self._folder.work)
        except OSError as error:
            raise _refusal(f"cannot enter the folder {error.filename}: {error.strerror}") from None
        if order.function and not self._function:
            self._load(order)

    def _load(self, order: Order) -> None:
        from tunery_runner.keeper import function

        os.environ.update(order.environment)
        try:
            self._function = function.load(FunctionCall(*order.function or ()))
        except function.LoadError as error:
            raise _refusal(*error.args) from None
        finally:
            ProcessTree().kill()  # what the imports started is no part of a run

    def _measure(self, order: Order, stdout: Output, stderr: Output) -> Outcome:
        started = time.monotonic()
        tree = ProcessTree(self._start(order, stdout.writer, stderr.writer))
        try:
            with suppress(ProcessLookupError):
                fcntl.fcntl(self._lifeline, fcntl.F_SETOWN, -tree.leader)
            watch = Watch(order, tree, self._folder, (stdout, stderr), started)
            watch.follow({self._signals: self._on_signal, self._orders: self._on_cancel})
            wall_seconds = time.monotonic() - started
        finally:
            tree.kill()
        if not watch.stop and tree.exit_code in _TERMINATED:
            time.sleep(_SIGNAL_LAG_SECONDS)
            with suppress(BlockingIOError):
                watch.stop = self._on_signal()
        cut_short = watch.stop != Stop.NONE and (tree.exit_code or 0) < 0
        ends = stdout.finish(cut_short), stderr.finish(cut_short)
        matches = tuple(
            a if a is not None else b for a, b in zip(stdout.matches, stderr.matches, strict=True)
        )
        memory = max(watch.peak_bytes, self._reaped_peak_bytes(tree))
        stop = watch.stop or (Stop.MEMORY if memory > order.memory_limit else Stop.NONE)
        if (
            not stop and not order.directory and self._folder.is_full()
        ):  # a write has probably failed, between two looks
            if self._folder.written_bytes() <= order.files_limit:
                return self._without_room()
            stop = Stop.FILES
        return Outcome(
            stop, tree.exit_code or 0, tree.cpu_seconds, wall_seconds, memory, *ends, stdout.size, matches
        )

    def _without_room(self) -> Outcome:
        time.sleep(_CLEARING_SECONDS)
        return Outcome(
            Stop.NO_ROOM if self._folder.is_full() else Stop.DISTURBED, error="the RAM volume was full"
        )

    def _start(self, order: Order, stdout: int, stderr: int) -> int:
        if order.function and self._function:
            from tunery_runner.keeper.function import fork

            closed = [self._orders, self._replies, self._lifeline_writer]
            return fork(self._function, FunctionCall(*order.function), stdout, stderr, closed)
        try:
            # Not os.posix_spawn, which cannot start a session in a Python built for an old glibc, such as conda's.
            process = subprocess.Popen(
                order.arguments,
                env=self._own_environment | order.environment,
                stdout=stdout,
                stderr=stderr,
                close_fds=False,
                start_new_session=True,
            )
        except ValueError as error:
            raise _refusal(f"cannot start {order.arguments[0]!r}: {error}") from None
        except OSError as error:
            if error.errno in _PROGRAM_ERRORS:
                raise _refusal(f"cannot start {order.arguments[0]!r}: {error.strerror}") from None
            raise
        process.returncode = 0  # or Popen would reap it, and its CPU time would be lost
        return process.pid

    def _reaped_peak_bytes(self, tree: ProcessTree) -> int:
        """A child's ru_maxrss starts at the size of its launcher, so up to there it says nothing."""
        if tree.largest_reaped_bytes > self._own_peak_bytes:
            self._own_peak_bytes = own_peak_bytes() + 2**20
        return tree.largest_reaped_bytes if tree.largest_reaped_bytes > self._own_peak_bytes else 0

    def _on_signal(self) -> str:
        # Batch systems send SIGTERM to every process. The solver's death is then no crash of its own.
        return Stop.DISTURBED if signal.SIGTERM in os.read(self._signals, 4096) else Stop.NONE

    def _on_cancel(self) -> str:
        protocol.receive(self._read_orders)
        return Stop.CANCELLED


def main(folder: str) -> None:
    become_subreaper()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")  # inherited: a kernel that ends one process for memory then picks a solver
    try:
        Keeper(folder).serve()
    except EOFError, ConnectionError:
        folder = os.path.dirname(folder)  # the runner is gone, so its cache goes too
    with suppress(OSError):  # another keeper's run is still writing, and that keeper will come here later
        remove(folder)
    os._exit(0)  # a function's imports may have left threads


def _refusal(reason: str, output: str = "") -> _NotStartedError:
    return _NotStartedError(Outcome(Stop.UNSTARTABLE, stderr=output, error=reason))


def _take_standard_streams() -> tuple[int, int]:
    """Move them where no run inherits them, and no import prints to them."""
    taken = os.dup(0), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    os.close(null)
    return taken


def _signal_pipe() -> tuple[int, int]:
    reader, writer = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    # A run would inherit that a signal is ignored, but not a handler.
    ignored = [number for number in _OFTEN_IGNORED_SIGNALS if signal.getsignal(number) == signal.SIG_IGN]
    for number in (signal.SIGCHLD, signal.SIGTERM, *ignored):
        signal.signal(number, lambda *_: None)
    return reader, writer


def _lifeline() -> tuple[int, int]:
    """A pipe that runs inherit. If the keeper is killed, the kernel kills the group that owns the pipe."""
    reader, writer = os.pipe()
    os.set_inheritable(reader, True)
    fcntl.fcntl(reader, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(reader, fcntl.F_SETFL, os.O_ASYNC)
    return reader, writer
