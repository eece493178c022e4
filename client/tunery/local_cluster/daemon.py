"""A background process that a later command can find again."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tunery_core.errors import TuneryError

LOOPBACK = "127.0.0.1"


def free_port(preferred: int = 0) -> int:
    try:
        with socket.create_server((LOOPBACK, preferred)) as listener:
            return int(listener.getsockname()[1])
    except OSError:
        if not preferred:
            raise
        return free_port()


def _status(pid: int) -> list[str]:
    """The fields of /proc/PID/stat after the name; none if the process has ended."""
    with suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        # The first thread of a dying process is a zombie while the others still hold its ports.
        if fields[0] != "Z" or int(fields[17]) > 1:
            return fields
    return []


def _identity(pid: int) -> str | None:
    """Tells a process from a later one with the same number."""
    fields = _status(pid)
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return f"{pid} {fields[19]} {boot}" if fields else None


class Daemon:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.log = folder / f"{name}.log"
        self._pid_file = folder / f"{name}.pid"
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        if self._child:
            self._child.poll()
        recorded = self._pid_file.read_text() if self._pid_file.exists() else ""
        pid = int(recorded.split()[0]) if recorded else None
        return pid if pid and _identity(pid) == recorded else None

    def start(self, command: Sequence[str | Path], environment: Mapping[str, str], **options: Any) -> None:
        if self.pid:
            return
        with self.log.open("ab") as log:
            self._child = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )
        self._pid_file.write_text(_identity(self._child.pid) or "")

    def wait_until(self, ready: Callable[[], bool], seconds: float = 180) -> None:
        deadline = time.monotonic() + seconds
        while not ready():
            if not self.pid or time.monotonic() > deadline:
                tail = self.log.read_text(errors="replace")[-2000:]
                raise TuneryError(f"{self.name} did not start. The end of {self.log}:\n{tail}")
            time.sleep(0.1)

    def stop(self, how: signal.Signals = signal.SIGTERM, seconds: float = 30) -> int | None:
        """Returns its exit status, if this process started it."""
        if pid := self.pid:
            os.kill(pid, how)
            deadline = time.monotonic() + seconds
            while self.pid and time.monotonic() < deadline:
                time.sleep(0.02)
        self.kill()
        return self._child.wait() if self._child else None

    def kill(self) -> None:
        """SIGKILL for the process and its children."""
        if pid := self.pid:
            numbers = (int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit())
            family = [pid, *(number for number in numbers if _status(number)[1:2] == [str(pid)])]
            for member in family:
                with suppress(ProcessLookupError):
                    os.kill(member, signal.SIGKILL)
            while self.pid or any(map(_status, family)):
                time.sleep(0.01)
        self._pid_file.unlink(missing_ok=True)
