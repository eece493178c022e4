"""Builds the images with buildah on a base from debootstrap, and runs them. `make test-images` does it."""

import json
import os
import platform
import shutil
import ssl
import subprocess
from pathlib import Path

import pytest

from tests.support.cluster import cluster, job_document  # noqa: F401
from tests.support.commands import PROJECT, program
from tests.support.servers import SHARES_SERVERS
from tunery.local_cluster.daemon import LOOPBACK, Daemon, free_port
from tunery.local_cluster.programs import install
from tunery_proto.jobs import JobSpec

pytestmark = [SHARES_SERVERS, pytest.mark.timeout(3600)]

BASE, SOLVER = "localhost/base:1", "localhost/solver:1"
ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}


class Buildah:
    def __init__(self, folder):
        self.command = [
            *(program("buildah"), "--storage-driver=vfs"),
            *(f"--root={folder}/images", f"--runroot={folder}/run"),
        ]

    def __call__(self, *arguments):
        done = subprocess.run([*self.command, *arguments], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
        return done.stdout.strip()

    def image_from(self, name, source, destination, *settings):
        container = self("from", "scratch")
        self("add", container, source, destination)
        self("config", *settings, container)
        self("commit", "--rm", container, name)

    def build(self, target):
        """A container of the target, and the image's settings."""
        arguments = {"BASE": BASE, "SOLVER": SOLVER, "TARGETARCH": ARCHITECTURE[platform.machine()]}
        self(
            *("build", "--isolation=chroot", "--pull-never", f"--file={PROJECT}/docker/Dockerfile"),
            *(f"--target={target}", f"--tag=localhost/{target}"),
            *(f"--build-arg={name}={value}" for name, value in arguments.items()),
            PROJECT,
        )
        settings = json.loads(self("inspect", "--type=image", f"localhost/{target}"))["OCIv1"]["config"]
        return self("from", "--pull-never", f"localhost/{target}"), settings

    def run(self, container, *command):
        return self("run", "--isolation=chroot", container, *command)


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    if not (root := os.environ.get("TUNERY_TEST_ROOTFS")):
        pytest.skip("takes minutes and needs root: make test-images")
    if not Path(root).exists():
        packages = "--include=ca-certificates,busybox-static"
        subprocess.run([program("debootstrap"), "--variant=minbase", packages, "bookworm", root], check=True)
        # Debian's Python is too old.
        shutil.copytree(install("python 3.15.*").parent, f"{root}/opt/python", symlinks=True)
    # The build trusts what this machine does, in case packages come through a proxy.
    shutil.copy(ssl.get_default_verify_paths().cafile, f"{root}/etc/trusted.pem")
    folder = tmp_path_factory.mktemp("buildah")
    tool = Buildah(folder)
    trust = (f"--env={name}=/etc/trusted.pem" for name in ("SSL_CERT_FILE", "PIP_CERT"))
    tool.image_from(BASE, root, "/", "--env=PATH=/opt/python/bin:/usr/sbin:/usr/bin", *trust)
    tool.image_from(SOLVER, f"{root}/bin/busybox", "/bin/sh", "--env=PATH=/bin", "--env=PYTHONHOME=/nowhere")
    yield tool
    shutil.rmtree(folder)


def test_the_runner_serves_a_solver_image_that_has_neither_python_nor_a_c_library(buildah, cluster, tmp_path):  # noqa: F811
    container, settings = buildah.build("runner")
    assert settings["User"] == "10001:10001"
    cluster.launch("scheduler")
    (ram := tmp_path / "ram").mkdir()
    ram.chmod(0o777)
    variables = {
        "TUNERY_BROKER_URL": cluster.broker.url.replace(LOOPBACK, "localhost"),
        "TUNERY_LISTEN_HOST": LOOPBACK,
        "TUNERY_LISTEN_PORT": free_port(),
    }
    options = [
        "--isolation=chroot",
        f"--volume={ram}:/tmp",
        *(f"--env={k}={v}" for k, v in variables.items()),
    ]
    runner = Daemon(tmp_path, "image")
    runner.start([*buildah.command, "run", *options, container, *settings["Entrypoint"]], os.environ)
    try:
        cluster.services["scheduler"].wait()
        runner.wait_until(lambda: cluster.http.get("/v1/pools").json()["default"]["runners"])
        job = job_document("test ! -e /usr")
        job["target"]["image"] = SOLVER
        status = cluster.client.wait(cluster.client.submit(JobSpec.model_validate(job)).job)
    finally:
        runner.stop()
    assert status.state == "done"
    assert status.statuses["solved"] >= 1 and "crashed" not in status.statuses


def test_the_main_image_tunes_a_job_and_compiles_nothing(buildah):
    container, settings = buildah.build("tunery")
    assert settings["User"] == "10001:10001"
    cache = buildah.run(container, "env", "NUMBA_DEBUG_CACHE=1", "python", "-m", "tunery_core.forest.warm_up")
    assert "data loaded" in cache and "data saved" not in cache
    buildah.run(container, "python", "-c", "import highspy, pyscipopt")
    buildah("copy", container, f"{PROJECT}/charts/tunery/files/test", "/job")
    arguments = ["run", "/job/scenario.yaml", "--out=/var/lib/tunery/job", "--json"]
    status = json.loads(buildah.run(container, *settings["Entrypoint"], *arguments))
    assert status["state"] == "done" and status["search_best"] != status["default"]
    buildah.run(container, "test", "-s", "/var/lib/tunery/job/report.html")
