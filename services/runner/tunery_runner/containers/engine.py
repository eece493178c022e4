"""A keeper in a warm container. It measures from inside, so the container's start is never counted."""

import logging
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import docker
from docker.errors import DockerException, ImageNotFound, NotFound
from docker.types import LogConfig

from tunery_runner.containers import bundle
from tunery_runner.executor import Executor, ExecutorError, RefusedError, UnfitError
from tunery_runner.keeper import protocol
from tunery_runner.keeper.protocol import MAX_PROCESSES, STORED

log = logging.getLogger(__name__)

LABEL = "tunery.runner"
_RAM = "/tunery"
_CHUNK_BYTES = 2**20
_STDOUT = 1
_NEVER_STARTED_SECONDS = 600


class Engine:
    def __init__(self, runner: str) -> None:
        """Raises DockerException or OSError if no engine answers."""
        self._runner = runner
        self._client = docker.from_env()
        self._can = self._client.info()
        # A started container removes itself. These are of runners that died just before the start.
        for container in self._client.api.containers(all=True, filters={"label": LABEL, "status": "created"}):
            if container["Created"] < time.time() - _NEVER_STARTED_SECONDS:
                _remove(self._client.api, container["Id"])

    def start(self, image: str, cores: int, memory_bytes: int) -> ContainerExecutor:
        try:
            try:
                container = self._create(image, cores, memory_bytes)
            except ImageNotFound:
                self._pull(image)
                container = self._create(image, cores, memory_bytes)
        except NotFound as error:
            raise RefusedError(f"cannot find the image {image}: {error.explanation}") from None
        except (DockerException, OSError) as error:
            raise UnfitError(f"cannot make a container of {image}: {error}") from None
        try:
            return ContainerExecutor(self._client.api, container)
        except (DockerException, OSError) as error:
            _remove(self._client.api, container)
            raise UnfitError(f"cannot start a container of {image}: {error}") from None

    def close(self) -> None:
        self._client.close()

    def _pull(self, image: str) -> None:
        """What fails after the download has begun, such as a full disk, is reported within a reply of 200."""
        for progress in self._client.api.pull(image, stream=True, decode=True):
            if "errorDetail" in progress:
                raise UnfitError(f"cannot pull the image {image}: {progress['errorDetail'].get('message')}")

    def _create(self, image: str, cores: int, memory_bytes: int) -> str:
        # The keeper enforces the run's own limits. These stand behind them, where the engine has them.
        limits: dict[str, Any] = {}
        if self._can.get("MemoryLimit"):
            limits |= {"mem_limit": memory_bytes, "memswap_limit": memory_bytes}
        if self._can.get("CpuCfsQuota"):
            limits["nano_cpus"] = min(cores, self._can["NCPU"]) * 10**9
        if self._can.get("PidsLimit"):
            limits["pids_limit"] = 4 * MAX_PROCESSES
        api = self._client.api
        host = api.create_host_config(
            auto_remove=True,
            network_mode="none",
            read_only=True,
            tmpfs=dict.fromkeys((_RAM, "/tmp"), f"rw,exec,mode=1777,size={memory_bytes}"),
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            log_config=LogConfig(type="none"),
            **limits,
        )
        created = api.create_container(
            image,
            entrypoint=bundle.command(ContainerExecutor.folder),
            stdin_open=True,  # with StdinOnce: when the runner is gone, the keeper reads the end and exits
            volumes=[bundle.HOME],  # an archive can be put into a volume, but not into a read-only root
            labels={LABEL: self._runner},
            healthcheck={"test": ["NONE"]},
            host_config=host,
        )
        return str(created["Id"])


class ContainerExecutor(Executor):
    folder = f"{_RAM}/slot"

    def __init__(self, api: docker.APIClient, container: str) -> None:
        self._api = api
        self._container = container
        self._stored: set[str] = set()
        self._frame_bytes = 0
        api.put_archive(container, bundle.HOME, bundle.archive())
        streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1, "detachKeys": ""}
        self._attachment = api.attach_socket(container, streams)
        self._channel = getattr(self._attachment, "_sock", self._attachment)  # wrapped, unless it is TLS
        self._channel.settimeout(None)
        api.start(container)

    def deliver(self, files: dict[str, str]) -> dict[str, str]:
        """The container keeps the files of one run, so only those that the last run lacked are sent."""
        names = {source: _stored_name(source) for source in files.values()}
        try:
            self.send(protocol.KEEP, list(names.values()))
            for source, name in names.items():
                if name not in self._stored:
                    self._store(source, name)
        except OSError as error:
            raise ExecutorError(f"cannot copy a file into the container: {error}") from None
        self._stored = set(names.values())
        return {name: f"{self.folder}/{STORED}/{names[source]}" for name, source in files.items()}

    def close(self) -> None:
        self.kill()
        self._attachment._response.close()  # before its socket, or it complains when it is collected
        self._channel.close()

    def kill(self) -> None:
        _remove(self._api, self._container)

    def _store(self, source: str, name: str) -> None:
        with Path(source).open("rb") as file:
            mode = os.fstat(file.fileno()).st_mode & 0o100 | 0o600
            self.send(protocol.STORE, name, mode, b"")
            while chunk := file.read(_CHUNK_BYTES):
                self.send(protocol.STORE, name, mode, chunk)

    def _read(self, size: int) -> bytes:
        """The engine sends both output streams in frames, each behind its stream's number and its length."""
        while not self._frame_bytes:
            header = protocol.read_exactly(self._channel.recv, 8)
            length = int.from_bytes(header[4:])
            if header[0] == _STDOUT:
                self._frame_bytes = length
            else:
                text = protocol.read_exactly(self._channel.recv, length).decode(errors="replace")
                log.warning("a container said: %s", text)
        chunk = self._channel.recv(min(size, self._frame_bytes))
        self._frame_bytes -= len(chunk)
        return chunk


def connect(runner: str) -> Engine | None:
    try:
        return Engine(runner)
    except (DockerException, OSError) as error:
        log.warning("no Docker engine answers, so target.image cannot be served: %s", error)
        return None


def _stored_name(source: str) -> str:
    status = Path(source).stat()
    return f"{Path(source).name[:100]}-{status.st_ino}-{status.st_mtime_ns}"


def _remove(api: docker.APIClient, container: str) -> None:
    with suppress(DockerException, OSError):  # it may be removing itself
        api.remove_container(container, v=True, force=True)
