"""Adds this release's job folder and database dump: `python -m tests.stored.store`.

Run it when the journal's format or a message changes, and never replace an earlier release's files.
"""

import shutil
import subprocess
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.servers import conda_programs, empty_database_url
from tunery.embedded import follow, runner_for, services
from tunery.folder import JobFolder
from tunery.local_cluster.programs import SERVERS
from tunery.local_jobs import run_job
from tunery_core.scenario import scenario_from_mapping
from tunery_scheduler.journal.records import JobReader
from tunery_scheduler.journal.store import Journal

# It names no file, so that it goes on in any folder of any machine.
SCENARIO = {
    "name": "stored",
    "target": {"command": "echo cost {x} {params} {seed} {instance}", "cost": r"^cost (\S+)"},
    "space": {
        "x": {"type": "real", "range": [0, 1], "default": 0.9},
        "restart": {"values": ["luby", "never"], "default": "luby"},
        "unit": {"type": "integer", "range": [1, 100], "default": 10, "log": True, "when": "restart == luby"},
        "forbidden": ["restart == never and x > 0.95"],
    },
    "instances": {"train": ["a", "b", "c"], "test": list("stuvwxyz")},
    "cutoff": 10,
    "budget": {"runs": 40},
    "test_budget": {"runs": 16},
    "workers": 1,
    "mix_cpu_models": True,
}


def keep_beside(path, reader):
    path.with_name(f"{path.stem}.json").write_text(reader.status.model_dump_json(indent=2) + "\n")
    with path.with_name(f"{path.stem}.csv").open("w") as table:
        reader.write_csv(table)


def store_folder(spec, path):
    with TemporaryDirectory() as scratch:
        folder = JobFolder(scratch)
        run_job(spec, folder)
        path.mkdir()
        shutil.copy(folder.journal_file, path)
        with folder.reading() as reader:
            keep_beside(path, reader)


def store_database(spec, path):
    url = empty_database_url()
    with closing(Journal(url)) as journal:
        with services(journal, runner_for(spec)) as scheduler:
            job = follow(scheduler, scheduler.submit(spec).job).job
        keep_beside(path, JobReader(journal, job))
    subprocess.run([conda_programs(*SERVERS) / "pg_dump", "--no-owner", f"--file={path}", url], check=True)


if __name__ == "__main__":
    release = Path(__file__).with_name(version("tunery"))
    release.mkdir()
    job = scenario_from_mapping(SCENARIO, release).spec
    store_folder(job, release / "job")
    store_database(job, release / "database.sql")
