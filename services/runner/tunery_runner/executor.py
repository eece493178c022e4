"""The runner's end of a keeper, and the keeper as a local process."""

import itertools
import socket
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any

from tunery_core.errors import TuneryError
from tunery_core.service.credentials import seal_if_holding_credentials
from tunery_runner.environment import allowed_environment
from tunery_runner.keeper import protocol
from tunery_runner.keeper.protocol import Order, Outcome, Stop

PACKAGE_ROOT = str(Path(__file__).parents[1])
KEEPER_PROGRAM = (
    "import sys; sys.path.append(sys.argv[1]); from tunery_runner.keeper.main import main; main(sys.argv[2])"
)
_GUARDED_PROGRAM = KEEPER_PROGRAM.replace("keeper.main", "keeper.guardian")
_RETIRING_SECONDS = 5
_numbers = itertools.count()


class ExecutorError(TuneryError):
    """The keeper could not be started, or was lost."""


class RefusedError(TuneryError):
    """No run of this target can be started, here or elsewhere."""


class UnfitError(TuneryError):
    """This runner cannot get the run's files or image. Another may, or this one later."""


class Cancellation:
    """Lets any thread stop a run, whether it waits, is being staged, or runs."""

    def __init__(self) -> None:
        self.requested = False
        self.lock = threading.Lock()
        self.executor: Executor | None = None

    def request(self) -> None:
        with self.lock:
            self.requested = True
            if self.executor:
                with suppress(OSError):
                    self.executor.send(protocol.CANCEL)


class Executor(ABC):
    """Runs one order at a time, for one thread."""

    folder: str
    """The keeper's private folder, as its runs see it."""
    _channel: socket.socket

    def run(self, order: Order, cancellation: Cancellation) -> Outcome:
        try:
            with cancellation.lock:
                if cancellation.requested:
                    return Outcome(Stop.CANCELLED)
                self.send(protocol.RUN, *order)
                cancellation.executor = self
            return Outcome(*protocol.receive(self._read))
        except EOFError, OSError:
            raise ExecutorError("the process that measured the run was killed") from None
        finally:
            with cancellation.lock:
                cancellation.executor = None

    def send(self, *message: Any) -> None:
        self._channel.sendall(protocol.encode(message))

    def deliver(self, files: dict[str, str]) -> dict[str, str]:
        """The same files, with sources that the keeper can reach."""
        return files

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def kill(self) -> None:
        """From any thread, when the keeper does not answer."""

    @abstractmethod
    def _read(self, size: int) -> bytes: ...


class ProcessExecutor(Executor):
    def __init__(self, workspace: str, *, for_function: bool = False) -> None:
        seal_if_holding_credentials()  # this process is about to become an ancestor of solvers
        self.folder = f"{workspace}/slot-{next(_numbers)}"
        self._channel, theirs = socket.socketpair()
        self._replies = self._channel.makefile("rb")
        isolation = ["-P"] if for_function else ["-I", "-S"]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, *isolation, "-c", _GUARDED_PROGRAM, PACKAGE_ROOT, self.folder],
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                env=allowed_environment(),
                start_new_session=True,  # what ends the runner's process group must leave it to clear up
            )

    def close(self) -> None:
        with suppress(OSError):
            self.send(protocol.CANCEL)
            self.send(protocol.RETIRE)
        try:
            self._process.wait(_RETIRING_SECONDS)
        except subprocess.TimeoutExpired:
            self.kill()
        self._replies.close()
        self._channel.close()

    def kill(self) -> None:
        self._process.send_signal(protocol.END_SIGNAL)
        self._process.wait()

    def _read(self, size: int) -> bytes:
        return self._replies.read(size)
