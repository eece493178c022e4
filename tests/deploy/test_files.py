"""Generated files are current, and the others pass their own tools' checks."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

from deploy import dashboards, kustomize, values_schema
from deploy.chart import CHART, HELM, parse
from tests.support.commands import PROJECT, program
from tests.support.servers import conda_programs

STALE = "run `make manifests`"


def check(*command, **options):
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_schema_and_the_dashboards_are_current():
    assert json.loads((CHART / "values.schema.json").read_text()) == values_schema.schema(), STALE
    assert {path: path.read_text() for path in CHART.glob("files/dashboards/*")} == dashboards.files(), STALE


def test_the_kustomize_folders_are_current_and_hold_no_secret(render):
    stored = {path: path.read_text() for path in kustomize.ROOT.rglob("*.yaml") if path.name != "values.yaml"}
    assert stored == kustomize.files(), STALE
    assert all(manifest["kind"] != "Secret" for text in stored.values() for manifest in parse(text))


def test_helm_lint(render):
    check(conda_programs(HELM) / "helm", "lint", "--strict", CHART)
    assert render(yaml.safe_load((PROJECT / ".github/kind-values.yaml").read_text()))


def test_hadolint():
    check(Path(sys.executable).with_name("hadolint"), "docker/Dockerfile")


def test_actionlint():
    check(conda_programs("actionlint") / "actionlint", *PROJECT.glob(".github/workflows/*"))


def test_promtool_passes_the_alerts_tests_and_each_alert_has_one():
    tests = PROJECT / "tests/deploy/alerts.yaml"
    check(program("promtool"), "test", "rules", tests)
    rules = yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"][0]["rules"]
    assert [rule["alert"] for rule in rules if f'alertname="{rule["alert"]}"' not in tests.read_text()] == []


def test_composes_prometheus_settings():
    check(program("promtool"), "check", "config", "--syntax-only", "docker/prometheus.yaml")


def test_compose_needs_credentials_binds_to_loopback_and_matches_the_chart(tmp_path):
    (credentials := tmp_path / "env").touch()
    command = [conda_programs("docker-compose") / "docker-compose", "-f", "docker/compose.yaml"]
    command += ["--env-file", credentials, "config", "--format=json"]
    bare = {"PATH": os.defpath, "HOME": str(tmp_path)}
    assert (
        "required variable"
        in subprocess.run(command, cwd=PROJECT, env=bare, capture_output=True, text=True).stderr
    )

    credentials.write_text(check("deploy/new-credentials.sh"))
    services = json.loads(check(*command, env=bare))["services"]
    assert {port["host_ip"] for each in services.values() for port in each.get("ports", [])} == {"127.0.0.1"}
    assert [name for name, each in services.items() if "TUNERY_TOKEN" in each.get("environment", {})] == [
        "scheduler"
    ]
    mounts = [
        mount for each in services.values() for mount in each.get("volumes", []) if mount["type"] == "bind"
    ]
    assert all(Path(mount["source"]).exists() for mount in mounts)

    version = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version
    chart = yaml.safe_load((CHART / "values.yaml").read_text())
    for name, service in services.items():
        assert service["image"] == chart.get(name, {}).get("image", f"tunery:{version}")
