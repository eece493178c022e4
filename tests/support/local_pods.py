"""An installed release's pods as local processes, with the commands, variables, files and probes that it names.

Each pod has its own loopback address and its own folder for each volume. Mount paths and Services' addresses are
rewritten to those, so a name or a port that leads nowhere fails here as it would in a cluster.
"""

import base64
import json
import os
import random
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import psycopg
import yaml

from deploy.chart import by_identity, parse
from tests.support.kubernetes import may_connect, pods_of, selects
from tests.support.servers import conda_programs
from tunery.local_cluster.broker import Broker
from tunery.local_cluster.daemon import LOOPBACK, Daemon, free_port
from tunery.local_cluster.database import Database
from tunery.local_cluster.programs import SERVERS

_KINDS = "deployments,statefulsets,services,secrets,configmaps,networkpolicies,scaledobjects"
_SERVER_PORTS = {"rabbitmq": 5672, "postgresql": 5432}


class LocalPods(ExitStack):
    def __init__(self, kubernetes, namespace, release, folder):
        super().__init__()
        self._kubernetes, self._namespace, self._folder = kubernetes, namespace, folder
        self._prometheus = conda_programs("prometheus") / "prometheus"
        hooks = parse(kubernetes.helm("get", "hooks", release, "-n", namespace))
        self.manifests = kubernetes.get(namespace, _KINDS) + hooks
        self.objects = by_identity(self.manifests)
        self.pods = {name.removeprefix(f"{release}-"): pod for name, pod in pods_of(self.manifests).items()}
        network = f"127.{random.SystemRandom().randrange(1, 255)}.{os.getpid() % 256}"
        self.ips = {name: f"{network}.{number}" for number, name in enumerate(self.pods, 1)}
        self._moved = {(name, port): f"{LOOPBACK}:{free_port()}" for name, port in _SERVER_PORTS.items()}
        self._daemons = {}
        self.http = self.enter_context(httpx.Client(trust_env=False, timeout=60))

    def start_servers(self):
        programs = conda_programs(*SERVERS)
        ports = {name: int(address.split(":")[1]) for (name, _), address in self._moved.items()}
        rabbitmq, postgresql = (self.variables(name) for name in _SERVER_PORTS)
        assert rabbitmq["RABBITMQ_DEFAULT_USER"] == postgresql["POSTGRES_USER"] == "tunery"
        mounts = self._mounts("rabbitmq", self.container("rabbitmq"))
        settings = "".join(path.read_text() for mount, path in mounts.items() if "/conf.d/" in mount)
        broker = Broker(
            programs, self._folder, ports["rabbitmq"], rabbitmq["RABBITMQ_DEFAULT_PASS"], settings
        )
        database = Database(programs, self._folder, ports["postgresql"], postgresql["POSTGRES_PASSWORD"])
        for undo in (broker.stop, broker.node.kill, database.erase, database.stop):
            self.callback(undo)
        broker.start()
        database.start()
        database.wait()
        with psycopg.connect(database.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {postgresql['POSTGRES_DB']}")

    def start(self, name):
        pod = self.pods[name]
        for container in pod["spec"].get("initContainers", []):
            command, environment = self._process(name, container, self._runner_image())
            subprocess.run(command, env=environment, check=True)
        daemon = self._daemons[name] = Daemon(self._folder, name)
        daemon.start(*self._process(name, self.container(name)), cwd="/")
        self.callback(lambda: print(f"--- {name}\n{daemon.log.read_text()[-3000:]}"))
        self.callback(daemon.stop, seconds=10 if name.startswith("runner") else 0)
        self._kubernetes.create(pod)
        status = {"phase": "Running", "podIP": self.ips[name], "podIPs": [{"ip": self.ips[name]}]}
        patch = ["--subresource=status", "--type=merge", "-p", json.dumps({"status": status})]
        self._kubernetes.kubectl("patch", "pod", pod["metadata"]["name"], "-n", self._namespace, *patch)

    def wait(self, name):
        for kind, probe in self.container(name).items():
            if kind.endswith("Probe"):
                url = f"http://{self._address(name, probe['httpGet']['port'])}{probe['httpGet']['path']}"
                self._daemons[name].wait_until(lambda url=url: self._answers(url))

    def evict(self, name):
        """The exit status after the grace period."""
        pod = self.pods[name]
        self._kubernetes.kubectl("delete", "pod", pod["metadata"]["name"], "-n", self._namespace)
        return self._daemons[name].stop(seconds=pod["spec"]["terminationGracePeriodSeconds"])

    def run(self, name):
        command, environment = self._process(name, self.container(name))
        return subprocess.run(command, env=environment, cwd="/", capture_output=True, text=True)

    def container(self, name):
        (container,) = self.pods[name]["spec"]["containers"]
        return container

    def variables(self, name, container=None):
        variables = {}
        for variable in (container or self.container(name)).get("env", []):
            if source := variable.get("valueFrom", {}).get("secretKeyRef"):
                value = base64.b64decode(
                    self.objects["Secret", source["name"]]["data"][source["key"]]
                ).decode()
            variables[variable["name"]] = value if source else variable["value"]
        return variables

    def reach(self, text, source):
        """The text with each URL's Service replaced by where it leads, if the policies let that pod through."""

        def resolve(found):
            service = self.objects["Service", found[2].removesuffix(f".{self._namespace}.svc")]["spec"]
            (port,) = (each["targetPort"] for each in service["ports"] if each["port"] == int(found[3]))
            selector = {"matchLabels": service["selector"]}
            (name,) = (
                name for name, pod in self.pods.items() if selects(selector, pod["metadata"]["labels"])
            )
            assert may_connect(self.manifests, source, self.pods[name], self._port(name, port)), found[2]
            return found[1] + self._address(name, port)

        return re.sub(r"(://(?:[^@/\s]+@)?)([\w.-]+):(\d+)", resolve, text)

    def _port(self, name, port):
        return {each["name"]: each["containerPort"] for each in self.container(name)["ports"]}[port]

    def _address(self, name, port):
        number = self._port(name, port)
        return self._moved[name, number] if name in _SERVER_PORTS else f"{self.ips[name]}:{number}"

    def _answers(self, url):
        try:
            return self.http.get(url).is_success
        except httpx.TransportError:
            return False

    def _process(self, name, container, image_files=None):
        mounts = (image_files or {}) | self._mounts(name, container)
        paths = "|".join(map(re.escape, sorted(mounts, key=len, reverse=True)))

        def local(text):
            text = re.sub(rf"(?:^|(?<==))({paths})(?=/|$)", lambda found: str(mounts[found[1]]), text)
            text = re.sub(r"^0\.0\.0\.0$|(?<==)(?=:\d+$)", self.ips[name], text)
            return self.reach(text, self.pods[name])

        variables = self.variables(name, container)
        assert variables.get("TUNERY_LISTEN_HOST", "0.0.0.0") == "0.0.0.0"
        environment = {key: local(value) for key, value in variables.items()}
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"
        if "/tmp" in mounts:
            environment["TMPDIR"] = environment["HOME"] = str(mounts["/tmp"])
        if name == "prometheus":
            self._give_prometheus_its_account(mounts["/etc/prometheus"] / "prometheus.yaml")
            return [self._prometheus, *map(local, container["args"])], environment
        return list(map(local, container["command"])), environment

    def _mounts(self, name, container):
        volumes = {volume["name"]: volume for volume in self.pods[name]["spec"]["volumes"]}
        mounts = {}
        for mount in container["volumeMounts"]:
            folder = self._folder / "pods" / name / mount["name"]
            folder.mkdir(parents=True, exist_ok=True)
            if source := volumes[mount["name"]].get("configMap"):
                for file, text in self.objects["ConfigMap", source["name"]]["data"].items():
                    (folder / file).write_text(text)
            mounts[mount["mountPath"]] = folder / mount.get("subPath", "")
        return mounts

    def _runner_image(self):
        python = self._folder / "runner-image/bin/python"
        python.parent.mkdir(parents=True, exist_ok=True)
        python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
        python.chmod(0o755)
        return {"/opt/tunery-runner": python.parents[1]}

    def _give_prometheus_its_account(self, path):
        """In a pod it would find the token by itself."""
        account = self.pods["prometheus"]["spec"]["serviceAccountName"]
        token = self._kubernetes.kubectl("create", "token", account, "-n", self._namespace).strip()
        settings = yaml.safe_load(path.read_text())
        discovery = settings["scrape_configs"][0]["kubernetes_sd_configs"][0]
        discovery["kubeconfig_file"] = str(self._kubernetes.write_kubeconfig(account, token))
        path.write_text(yaml.safe_dump(settings))
