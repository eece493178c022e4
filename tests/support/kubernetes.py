"""A real kube-apiserver and etcd on loopback. There is no controller and no kubelet, so no pod starts."""

import json
import os
import secrets
import subprocess

import pytest
import yaml

from deploy.chart import CHART, HELM
from tests.support.commands import PROJECT
from tests.support.servers import conda_programs, make_certificate
from tunery.local_cluster.daemon import LOOPBACK, Daemon, free_port

# Stand-ins that accept any spec.
_CUSTOM_KINDS = {
    "ScaledObject": "keda.sh/v1alpha1",
    "ServiceMonitor": "monitoring.coreos.com/v1",
    "PrometheusRule": "monitoring.coreos.com/v1",
}


class Kubernetes:
    def __init__(self, folder):
        self._folder = folder
        self._programs = conda_programs("kubernetes-server", "kubernetes-client", "etcd")
        self._helm = conda_programs(HELM) / "helm"
        self._certificate = make_certificate(folder / "server.pem")
        self._port, self._token = free_port(), secrets.token_hex()
        self._environment = {
            "HOME": str(folder),
            "KUBECONFIG": str(self.write_kubeconfig("admin", self._token)),
        }
        self._etcd, self._server = Daemon(folder, "etcd"), Daemon(folder, "kube-apiserver")

    def start(self):
        clients, peers = (f"http://{LOOPBACK}:{free_port()}" for _ in range(2))
        etcd = {
            "data-dir": self._folder / "etcd",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
        }
        key, tokens = self._certificate.with_suffix(".key"), self._folder / "tokens.csv"
        tokens.write_text(f"{self._token},admin,admin,system:masters\n")
        server = {
            "etcd-servers": clients,
            "bind-address": LOOPBACK,
            "advertise-address": LOOPBACK,
            "secure-port": self._port,
            "endpoint-reconciler-type": "none",
            "tls-cert-file": self._certificate,
            "tls-private-key-file": key,
            "token-auth-file": tokens,
            "authorization-mode": "RBAC",
            "service-account-issuer": "tunery-tests",
            "service-account-key-file": self._certificate,
            "service-account-signing-key-file": key,
            "service-cluster-ip-range": "10.96.0.0/16",
        }
        for daemon, flags in ((self._etcd, etcd), (self._server, server)):
            daemon.start([self._programs / daemon.name, *(f"--{k}={v}" for k, v in flags.items())], {})
            if daemon is self._etcd:
                daemon.wait_until(lambda: "ready to serve client" in self._etcd.log.read_text())
        self._server.wait_until(lambda: self.attempt("get", "--raw=/readyz").returncode == 0)
        self.create(*(_definition(kind, version) for kind, version in _CUSTOM_KINDS.items()))
        self.kubectl("wait", "--for=condition=Established", "crd", "--all", "--timeout=120s")

    def stop(self):
        self._server.kill()
        self._etcd.kill()

    def write_kubeconfig(self, name, token):
        server = {
            "server": f"https://{LOOPBACK}:{self._port}",
            "certificate-authority": str(self._certificate),
        }
        settings = {
            "clusters": [{"name": name, "cluster": server}],
            "users": [{"name": name, "user": {"token": token}}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
            "current-context": name,
        }
        path = self._folder / f"{name}.kubeconfig"
        path.touch(mode=0o600)
        path.write_text(json.dumps(settings))
        return path

    def attempt(self, *arguments, given=None, program=None):
        return subprocess.run(
            [program or self._programs / "kubectl", *arguments],
            input=json.dumps(given),
            env=self._environment | {"PATH": os.defpath},
            capture_output=True,
            text=True,
        )

    def kubectl(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        # A workload whose pods would be refused is itself admitted, with a warning.
        assert done.returncode == 0 and "would violate" not in done.stderr, done.stderr
        return done.stdout

    def helm(self, *arguments, given=None):
        return self.kubectl(*arguments, given=given, program=self._helm)

    def release(self, action, name, namespace, settings):
        return self.helm(action, name, CHART, "-n", namespace, "-f", "-", given=settings)

    def create(self, *manifests, options=()):
        return self.kubectl(
            "create", "-f", "-", *options, given={"apiVersion": "v1", "kind": "List", "items": manifests}
        )

    def get(self, namespace, kinds):
        return json.loads(self.kubectl("get", kinds, "-n", namespace, "-o", "json"))["items"]

    def restricted_namespace(self, name):
        labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        self.create(
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}},
            {
                "apiVersion": "v1",
                "kind": "ServiceAccount",
                "metadata": {"name": "default", "namespace": name},
            },
        )
        return name


def _definition(kind, api_version):
    (group, version), plural = api_version.split("/"), f"{kind.lower()}s"
    anything = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": version, "served": True, "storage": True, "schema": anything}],
        },
    }


def pods_of(manifests):
    """One pod of each workload, as its controller would make it, by the workload's name."""
    pods = {}
    for manifest in manifests:
        name, namespace = manifest["metadata"]["name"], manifest["metadata"]["namespace"]
        if manifest["kind"] == "Pod":
            pods[name] = manifest
        elif manifest["kind"] in ("Deployment", "StatefulSet"):
            template = manifest["spec"]["template"]
            claims = [each["metadata"]["name"] for each in manifest["spec"].get("volumeClaimTemplates", [])]
            claimed = [
                {"name": each, "persistentVolumeClaim": {"claimName": f"{each}-{name}-0"}} for each in claims
            ]
            pods[name] = {
                "apiVersion": "v1",
                "kind": "Pod",
                "metadata": template["metadata"] | {"name": name, "namespace": namespace},
                "spec": template["spec"] | {"volumes": template["spec"]["volumes"] + claimed},
            }
    return pods


def selects(selector, labels):
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        term["operator"] == "In" and labels.get(term["key"]) in term["values"]
        for term in selector.get("matchExpressions", [])
    )


def may_connect(manifests, source, destination, port):
    """What the NetworkPolicies say of a TCP connection between two pods, or a pod and None for the outside."""

    def matches(peer, pod, namespace):
        if pod is None or "ipBlock" in peer:
            return pod is None and "ipBlock" in peer
        is_in_reach = peer.get("namespaceSelector") == {} or pod["metadata"]["namespace"] == namespace
        return is_in_reach and selects(peer["podSelector"], pod["metadata"]["labels"])

    def allows(direction, peers, pod, other):
        policies = [
            policy
            for policy in manifests
            if policy["kind"] == "NetworkPolicy"
            and direction in policy["spec"]["policyTypes"]
            and matches(policy["spec"], pod, policy["metadata"]["namespace"])
        ]
        return not policies or any(
            port in [each["port"] for each in rule["ports"]]
            and (
                peers not in rule
                or any(matches(peer, other, pod["metadata"]["namespace"]) for peer in rule[peers])
            )
            for policy in policies
            for rule in policy["spec"].get(direction.lower(), [])
        )

    if source is destination:
        return True
    return allows("Egress", "to", source, destination) and allows("Ingress", "from", destination, source)


@pytest.fixture(scope="module")
def kubernetes(tmp_path_factory):
    api = Kubernetes(tmp_path_factory.mktemp("kubernetes"))
    try:
        api.start()
        yield api
    finally:
        api.stop()


def values(name):
    return yaml.safe_load((PROJECT / f"tests/deploy/values/{name}.yaml").read_text())
