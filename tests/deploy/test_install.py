"""Helm and Kustomize against a real API server, in namespaces that enforce the restricted profile."""

import subprocess

import pytest

from deploy import kustomize
from deploy.chart import by_identity, parse
from tests.support.commands import PROJECT
from tests.support.kubernetes import pods_of, values

pytestmark = pytest.mark.xdist_group("kubernetes")

KINDS = (
    "deployments,statefulsets,services,secrets,configmaps,persistentvolumeclaims,networkpolicies,ingresses,"
    "roles,rolebindings,scaledobjects,servicemonitors,prometheusrules"
)


def credentials(kubernetes, namespace):
    return by_identity(kubernetes.get(namespace, "secrets"))["Secret", "prod-tunery"]["data"]


@pytest.mark.parametrize("name", ["default", "pools", "external"])
def test_install_upgrade_uninstall_and_install_again(kubernetes, name):
    namespace = kubernetes.restricted_namespace(f"with-{name}")
    notes = kubernetes.release("install", "prod", namespace, values(name))
    assert f"kubectl -n {namespace} get secret prod-tunery " in notes
    first = credentials(kubernetes, namespace)
    assert len(set(first.values())) == 6

    hooks = parse(kubernetes.helm("get", "hooks", "prod", "-n", namespace))
    pods = pods_of(kubernetes.get(namespace, "deployments,statefulsets") + hooks)
    assert len(pods) == {"default": 9, "pools": 10, "external": 5}[name]
    kubernetes.create(*pods.values(), options=["--dry-run=server"])

    kubernetes.release("upgrade", "prod", namespace, values(name) | {"images": {"tag": "next"}})
    assert credentials(kubernetes, namespace) == first

    kubernetes.helm("uninstall", "prod", "-n", namespace)
    kept = {("Secret", "prod-tunery"), ("PersistentVolumeClaim", "prod-tunery-scheduler")}
    assert set(by_identity(kubernetes.get(namespace, KINDS))) == kept
    kubernetes.release("install", "prod", namespace, values(name))
    assert credentials(kubernetes, namespace) == first


def test_the_namespaces_refuse_what_is_not_restricted(kubernetes, render):
    pod = pods_of(render({}, namespace=kubernetes.restricted_namespace("strict")))["tunery-scheduler"]
    del pod["spec"]["containers"][0]["securityContext"]["capabilities"]
    assert "violates PodSecurity" in kubernetes.attempt("create", "-f", "-", given=pod).stderr


def test_the_kustomize_folders_apply_and_the_script_makes_their_secret(kubernetes, tmp_path):
    namespace = kubernetes.restricted_namespace("tunery")
    (tmp_path / "env").write_bytes(subprocess.check_output([PROJECT / "deploy/new-credentials.sh"]))
    kubernetes.kubectl(
        "create", "secret", "generic", "tunery", "-n", namespace, f"--from-env-file={tmp_path}/env"
    )
    for folder in kustomize.PARENTS:
        built = parse(kubernetes.kubectl("kustomize", kustomize.ROOT / folder))
        assert by_identity(built) == kustomize.manifests(folder)
        kubernetes.kubectl("apply", "-k", kustomize.ROOT / folder)
    needed = {
        variable["valueFrom"]["secretKeyRef"]["key"]
        for pod in pods_of(kubernetes.get(namespace, "deployments,statefulsets")).values()
        for variable in pod["spec"]["containers"][0].get("env", [])
        if "valueFrom" in variable
    }
    assert needed == set(kubernetes.get(namespace, "secrets")[0]["data"])
