"""What the rendered chart promises."""

import json
import re

import pytest
from fastapi.routing import APIRouter

from deploy.chart import RefusedValuesError, by_identity
from tests.support.commands import PROJECT
from tests.support.kubernetes import may_connect, pods_of, selects, values
from tunery_core.service.settings import ServiceSettings
from tunery_runner.serve import RunnerServiceSettings
from tunery_scheduler.pages import routes as pages
from tunery_scheduler.settings import SchedulerSettings


def variables(pod):
    return {each["name"]: each.get("value") for each in pod["spec"]["containers"][0]["env"]}


def test_a_pool_has_whole_cores_and_counts_its_ram_disk(render):
    objects = by_identity(render(values("pools")))
    pod = pods_of(objects.values())["tunery-runner-cadical"]
    (copy,), (runner,) = pod["spec"]["initContainers"], pod["spec"]["containers"]
    size = {"cpu": "8", "memory": f"{16 * 1024 + 1536 + 256}Mi"}
    assert copy["resources"] == runner["resources"] == {"requests": size, "limits": size}
    assert (copy["image"], runner["image"]) == (
        "registry.example.org/team/tunery-runner:1.2",
        "example.org/cadical:2",
    )
    assert {"name": "ram", "emptyDir": {"medium": "Memory", "sizeLimit": "1536Mi"}} in pod["spec"]["volumes"]
    assert {"name": "instances", "mountPath": "/data/library", "readOnly": True} in runner["volumeMounts"]
    assert (variables(pod)["TUNERY_MEMORY"], variables(pod)["TUNERY_CACHE_SIZE"]) == ("16384MiB", "768MiB")
    assert pod["spec"]["nodeSelector"] == {"tunery/timing": "exact"} and pod["spec"]["tolerations"]
    assert objects["Deployment", "tunery-runner-default"]["spec"]["replicas"] == 0
    assert "replicas" not in objects["Deployment", "tunery-runner-cadical"]["spec"]


def test_a_pool_can_turn_off_what_the_defaults_turn_on(render):
    settings = values("external") | {"pools": {"fixed": {"autoscaling": {"enabled": False}}}}
    assert [name for kind, name in by_identity(render(settings)) if kind == "ScaledObject"] == [
        "tunery-default"
    ]


@pytest.mark.parametrize("name", ["default", "pools", "external"])
def test_runners_hold_no_credential_but_the_brokers(render, name):
    runners = [pod for key, pod in pods_of(render(values(name))).items() if "-runner-" in key]
    assert runners
    for pod in runners:
        assert pod["spec"]["automountServiceAccountToken"] is False
        kinds = {kind for volume in pod["spec"]["volumes"] for kind in volume}
        assert kinds <= {"name", "emptyDir", "configMap", "persistentVolumeClaim"}
        assert [key for key, value in variables(pod).items() if value is None] == ["TUNERY_BROKER_URL"]
        assert '"exec"' not in json.dumps(pod)


@pytest.mark.parametrize("name", ["pools", "external"])
def test_each_variable_is_a_setting_of_its_service(render, name):
    """A service ignores one that is misspelt."""
    own = {"scheduler": SchedulerSettings, "runner": RunnerServiceSettings}
    own |= dict.fromkeys(["surrogate", "analyzer"], ServiceSettings)
    for pod in pods_of(render(values(name))).values():
        if settings := own.get(pod["metadata"]["labels"]["app.kubernetes.io/component"]):
            given = {
                key.removeprefix("TUNERY_").lower() for key in variables(pod) if key.startswith("TUNERY_")
            }
            assert given <= {*settings.model_fields, "url"}


def test_runners_reach_only_the_broker_the_scheduler_and_what_their_pool_names(render):
    manifests = render(values("pools"))
    pods = pods_of(manifests)
    ports = {name: pod["spec"]["containers"][0].get("ports", []) for name, pod in pods.items()}

    def reached_from(source):
        return {
            name.removeprefix("tunery-")
            for name, pod in pods.items()
            if pod is not source
            if any(may_connect(manifests, source, pod, each["containerPort"]) for each in ports[name])
        }

    assert reached_from(pods["tunery-runner-cadical"]) == {"rabbitmq", "scheduler"}
    assert reached_from({"metadata": {"namespace": "tunery", "labels": {}}}) == {"scheduler"}
    assert may_connect(manifests, pods["tunery-runner-cadical"], None, 41954)
    assert not may_connect(manifests, pods["tunery-runner-cadical"], None, 443)
    assert not may_connect(manifests, pods["tunery-runner-default"], None, 41954)


def test_an_existing_stack_can_scrape_all_four_services(render):
    manifests = render(values("external"))
    monitor = by_identity(manifests)["ServiceMonitor", "tunery-metrics"]
    assert monitor["metadata"]["labels"]["release"] == "stack"
    assert (
        by_identity(manifests)["ConfigMap", "tunery-dashboards"]["metadata"]["labels"]["grafana_dashboard"]
        == "1"
    )
    prometheus = {"metadata": {"namespace": "monitoring", "labels": {"app.kubernetes.io/name": "prometheus"}}}
    scraped = [
        pod
        for service in manifests
        if service["kind"] == "Service"
        and selects(monitor["spec"]["selector"], service["metadata"]["labels"])
        if service["spec"]["ports"][0]["name"] == monitor["spec"]["endpoints"][0]["port"]
        for pod in pods_of(manifests).values()
        if selects({"matchLabels": service["spec"]["selector"]}, pod["metadata"]["labels"])
    ]
    assert len(scraped) == 4
    for pod in scraped:
        assert may_connect(manifests, prometheus, pod, 8470) and may_connect(manifests, pod, None, 5671)


def test_the_ingress_routes_the_api_and_the_pages_but_nothing_that_needs_no_token(render):
    ingress = by_identity(render(values("pools")))["Ingress", "tunery-scheduler"]["spec"]
    assert ingress["tls"]

    def is_routed(path):
        return any(
            path == rule["path"] or (rule["pathType"] == "Prefix" and path.startswith(f"{rule['path']}/"))
            for rule in ingress["rules"][0]["http"]["paths"]
        )

    api = json.loads((PROJECT / "proto/openapi.json").read_text())["paths"]
    page_routes = [
        route for each in vars(pages).values() if isinstance(each, APIRouter) for route in each.routes
    ]
    assert {path.split("/")[1] for path in api if not is_routed(path)} == {
        "healthz",
        "readyz",
        "metrics",
        "blobs",
    }
    assert page_routes and all(is_routed(route.path) for route in page_routes)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"pools": {"a": {"cpus": 1.5}}}, "/pools/a/cpus"),
        ({"pools": {"a": {"cores": 2}}}, "'cores' not allowed"),
        ({"pools": {"a": {"memory": "4GB"}}}, "/pools/a/memory"),
        ({"pools": {"a": {"user": 0}}}, "/pools/a/user"),
        ({"pools": {"Big_Pool": {}}}, "Big_Pool"),
        ({"pools": {"a": {"autoscaling": {"enabled": True, "minReplicas": 11}}}}, "above maxReplicas"),
        ({"pools": {"default": None, "a": {}}, "test": {"pool": "b"}}, "the pools are: a"),
        ({"ingress": {"enabled": True}}, "needs ingress.host"),
        ({"prometheus": {"enabled": False}}, "set prometheus.url"),
        ({"replicas": 3}, "'replicas' not allowed"),
    ],
)
def test_bad_values_are_refused_by_name(render, settings, message):
    with pytest.raises(RefusedValuesError, match=re.escape(message)):
        render(settings)


def test_the_longest_names_fit(render):
    manifests = render({"pools": {"p" * 20: {"autoscaling": {"enabled": True}}}}, release="r" * 25)
    assert max(len(name) for kind, name in by_identity(manifests) if kind != "NetworkPolicy") <= 63
    assert all(
        len(f"keda-hpa-{name}") <= 63 for kind, name in by_identity(manifests) if kind == "ScaledObject"
    )
    with pytest.raises(RefusedValuesError, match="shorter release name"):
        render({}, release="r" * 26)
