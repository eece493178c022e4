"""The guide's backup and restore commands, with a local scheduler in place of `kubectl exec`."""

import os
import re
import subprocess
from urllib.parse import urlsplit

from tests.support.cluster import Cluster, job_document
from tests.support.commands import PROJECT
from tests.support.servers import SHARES_SERVERS, conda_programs
from tunery.local_cluster.programs import SERVERS
from tunery_proto.jobs import Budget, JobSpec

pytestmark = SHARES_SERVERS


def follow_guide(start, cluster, folder):
    (command,) = re.findall(f" -- ({start} .+)", (PROJECT / "docs/kubernetes.md").read_text())
    database = urlsplit(cluster.endpoints.database_url)
    command = re.sub(r"(-Fc|-d) tunery", rf"\1 {database.path[1:]}", command)
    command = command.replace("/var/lib/tunery", str(cluster.services["scheduler"].data))
    server = {"PGHOST": database.hostname, "PGPORT": str(database.port), "PGPASSWORD": database.password}
    path = f"{conda_programs(*SERVERS)}{os.pathsep}{os.defpath}"
    subprocess.run(["sh", "-c", command], cwd=folder, env=server | {"PATH": path}, check=True)


def started(folder):
    folder.mkdir()
    cluster = Cluster(folder)
    cluster.launch("scheduler")
    cluster.launch("runner", cores=1)
    return cluster


def test_a_restored_job_goes_on_with_its_files(tmp_path):
    (instance := tmp_path / "instance").write_text("precious\n")
    train = [{"name": "only", "files": [{"name": "only", "path": str(instance)}]}]
    spec = JobSpec.model_validate(job_document('grep precious "$1"', train=train, budget={"runs": 4}))
    with started(tmp_path / "old") as old:
        old.wait()
        job = old.client.wait(old.client.submit(spec).job).job
        follow_guide("pg_dump", old, tmp_path)
        follow_guide("tar -cC", old, tmp_path)
    instance.unlink()

    with started(tmp_path / "new") as new:
        new.wait()
        follow_guide("tar -xmC", new, tmp_path)
        new.services["scheduler"].stop()
        follow_guide("pg_restore", new, tmp_path)
        new.launch("scheduler").wait()
        new.client.extend(job, Budget(runs=4))
        status = new.client.wait(job)
    assert (status.state, status.runs) == ("done", 8)
    assert "crashed" not in status.statuses
