"""The services as local processes, each with its own folder and only the credentials that it needs."""

import json
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import httpx

from tunery.local_cluster.daemon import LOOPBACK, Daemon
from tunery_core.service.settings import PREFIX

ROLES = ("scheduler", "runner", "surrogate", "analyzer")


@dataclass(frozen=True)
class Endpoints:
    port: int
    token: str
    broker_url: str
    database_url: str

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    def for_clients(self) -> dict[str, str]:
        return {"TUNERY_URL": self.url, "TUNERY_TOKEN": self.token}

    def for_service(self, role: str) -> dict[str, str]:
        common = {"TUNERY_URL": self.url, "TUNERY_BROKER_URL": self.broker_url}
        if role == "scheduler":
            return common | {"TUNERY_TOKEN": self.token, "TUNERY_DATABASE_URL": self.database_url}
        return common


def environment_without_settings() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}


class Service(Daemon):
    def __init__(self, folder: Path, role: str, name: str | None = None) -> None:
        super().__init__(folder, name or role)
        self.role = role
        self.data = folder / self.name
        self._http = httpx.Client(trust_env=False)

    def launch(self, endpoints: Endpoints, *options: str, settings: Mapping[str, str] | None = None) -> None:
        """Returns at once; see `wait`."""
        if self.pid:
            return
        self.data.mkdir(exist_ok=True)
        if self.log.exists():
            self.log.replace(self.log.with_suffix(".previous.log"))
        own = {**endpoints.for_service(self.role), "TUNERY_DATA_DIR": str(self.data), **(settings or {})}
        command = [sys.executable, "-m", "tunery", "serve", self.role, *options]
        self.start(command, environment_without_settings() | own, cwd=self.data)

    @property
    def url(self) -> str | None:
        """Where its probes are, once it has logged that."""
        with self.log.open(errors="replace") as lines:
            for line in lines:
                if '"message": "listening"' in line and line.endswith("\n"):
                    return f"http://{LOOPBACK}:{json.loads(line)['port']}"
        return None

    def answers(self, probe: str) -> bool:
        try:
            url = self.url
            return bool(url) and self._http.get(f"{url}/{probe}").is_success
        except httpx.TransportError:
            return False

    def wait(self) -> None:
        self.wait_until(lambda: self.answers("readyz"))
