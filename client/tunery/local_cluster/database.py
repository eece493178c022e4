"""A PostgreSQL server on loopback."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tunery.local_cluster.daemon import LOOPBACK, Daemon
from tunery_core.errors import TuneryError

_ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C"}


def _as_ordinary_user() -> dict[str, Any]:
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Database:
    def __init__(self, programs: Path, folder: Path, port: int, password: str) -> None:
        self.port = port
        self.server = Daemon(folder, "postgresql")
        self._programs = programs
        self._password = password
        self._home = folder / "postgresql"

    def url(self, name: str = "postgres") -> str:
        return f"postgresql://tunery:{self._password}@{LOOPBACK}:{self.port}/{name}"

    def start(self) -> None:
        """Returns once the server is starting; see `wait`."""
        if not self._home.exists():
            self._make_home()
        data = self._home.resolve() / "data"
        if not data.exists():
            self._initialise(data)
        command = [str(self._programs / "postgres"), f"-D{data}", f"-h{LOOPBACK}", f"-p{self.port}", "-k", ""]
        self.server.start(command, _ENVIRONMENT, cwd="/", **_as_ordinary_user())

    def wait(self) -> None:
        command = [str(self._programs / "pg_isready"), "-q", "-Utunery", f"-h{LOOPBACK}", f"-p{self.port}"]
        self.server.wait_until(lambda: subprocess.run(command, env=_ENVIRONMENT).returncode == 0)

    def stop(self) -> None:
        self.server.stop(signal.SIGINT)  # SIGTERM would wait for the clients

    def erase(self) -> None:
        if self._home.exists():
            shutil.rmtree(self._home.resolve())
        self._home.unlink(missing_ok=True)

    def _make_home(self) -> None:
        if user := _as_ordinary_user():
            # That user may be unable to enter root's folders.
            home = tempfile.mkdtemp(prefix="tunery-postgresql-", dir="/var/lib")
            os.chown(home, user["user"], user["group"])
            self._home.unlink(missing_ok=True)
            self._home.symlink_to(home)
        else:
            self._home.mkdir(mode=0o700)

    def _initialise(self, data: Path) -> None:
        options = ["--username=tunery", "--auth=scram-sha-256", "--encoding=UTF8", "--no-sync"]
        with tempfile.NamedTemporaryFile("w", dir=data.parent) as password:
            print(self._password, file=password, flush=True)
            os.chown(password.name, data.parent.stat().st_uid, -1)
            done = subprocess.run(
                [self._programs / "initdb", *options, f"--pwfile={password.name}", data],
                env=_ENVIRONMENT,
                cwd="/",
                capture_output=True,
                text=True,
                **_as_ordinary_user(),
            )
        if done.returncode:
            raise TuneryError(f"PostgreSQL could not create its folder:\n{done.stderr}")
