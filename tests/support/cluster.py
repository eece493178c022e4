"""Tunery's services as real processes beside the real servers, each with its own data folder."""

import csv
import io
import os
import secrets

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.servers import empty_broker, empty_database_url, eventually
from tunery.local_cluster.daemon import free_port
from tunery.local_cluster.services import Endpoints, Service, environment_without_settings
from tunery.remote import Client
from tunery_proto.jobs import JobSpec


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.broker = empty_broker()
        self.endpoints = Endpoints(free_port(), secrets.token_hex(), self.broker.url, empty_database_url())
        self.client = Client(self.endpoints.url, self.endpoints.token, patience=120)
        self.environment = environment_without_settings() | self.endpoints.for_clients()
        """For `tunery(..., env=cluster.environment)`."""
        authorised = {"Authorization": f"Bearer {self.endpoints.token}"}
        self.http = httpx.Client(
            base_url=self.endpoints.url, headers=authorised, timeout=120, trust_env=False
        )
        self.services = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
        for service in self.services.values():
            print(f"--- {service.name}\n{service.log.read_text()[-5000:]}")

    def close(self):
        for service in self.services.values():
            service.stop(seconds=10 if service.role == "runner" else 0)
        self.http.close()

    def launch(self, role, *options, name=None, **settings):
        """Start a service, or start it again, without waiting. `settings` are TUNERY_* variables."""
        service = self.services.setdefault(name or role, Service(self.folder, role, name))
        variables = {f"TUNERY_{key.upper()}": str(value) for key, value in settings.items()}
        service.launch(self.endpoints, *map(os.fspath, options), settings=variables)
        return service

    def wait(self):
        """Until every service is ready and the scheduler knows its runners."""
        for service in self.services.values():
            service.wait()
        self.wait_for_runners(sum(service.role == "runner" for service in self.services.values()))

    def wait_for_runners(self, count):
        eventually(
            lambda: sum(pool["runners"] for pool in self.http.get("/v1/pools").json().values()) >= count
        )

    def wait_for_runs(self, job, count):
        eventually(lambda: self.client.status(job).runs >= count)

    def run_table(self, job):
        return list(csv.DictReader(io.StringIO(self.http.get(f"/v1/jobs/{job}/runs").text)))

    def metric(self, name, service="scheduler", **labels):
        page = self.http.get(f"{self.services[service].url}/metrics").text
        samples = (sample for family in text_string_to_metric_families(page) for sample in family.samples)
        return sum(
            each.value for each in samples if each.name == name and labels.items() <= each.labels.items()
        )


@pytest.fixture
def cluster(tmp_path):
    """With no service started yet."""
    with Cluster(tmp_path) as started:
        yield started


def job_document(script="exit 0", **changes):
    """A job whose solver is a line of shell, which gets the instance, the seed and --x=VALUE."""
    return {
        "name": "test",
        "target": {
            "kind": "command",
            "command": ["sh", "-c", script, "solver", "{instance}", "{seed}", "{params}"],
        },
        "space": {"parameters": [{"name": "x", "kind": "real", "lower": 0, "upper": 1, "default": 0.9}]},
        "train": [{"name": f"instance-{number}"} for number in range(10)],
        "cutoff": 60,
        "budget": {"runs": 20},
        "configurator": {"name": "roar"},
        **changes,
    }


def job_spec(script="exit 0", **changes):
    return JobSpec.model_validate(job_document(script, **changes))
