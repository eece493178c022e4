"""What any release has written opens whole, and goes on. `store.py` adds a release."""

import csv
import io
import json
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.commands import tunery_json
from tests.support.servers import SHARES_SERVERS, conda_programs, empty_database_url
from tunery.embedded import follow, runner_for, services
from tunery.folder import JobFolder
from tunery.local_cluster.programs import SERVERS
from tunery_proto.jobs import Budget
from tunery_scheduler.journal.records import JobReader
from tunery_scheduler.journal.store import Journal

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/job"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def assert_has_the_runs(reader, stored, added=0):
    """A later release may add columns."""
    then = list(csv.DictReader(stored.with_suffix(".csv").read_text().splitlines()))
    reader.write_csv(table := io.StringIO())
    now = list(csv.DictReader(table.getvalue().splitlines()))
    assert (len(then), len(now)) == (40, 40 + added)
    assert [{column: row[column] for column in then[0]} for row in now[:40]] == then


def assert_is_whole(reader, stored):
    then, now = json.loads(stored.with_suffix(".json").read_text()), reader.status.model_dump(mode="json")
    assert {field: now[field] for field in then} == then
    assert len(reader.record().runs) == then["runs"] + then["test_runs"]
    assert_has_the_runs(reader, stored)


@each_release
def test_a_stored_folder_opens_whole_and_resumes(release, tmp_path):
    folder = JobFolder(shutil.copytree(release / "job", tmp_path / "job"))
    with folder.reading() as reader:
        assert_is_whole(reader, release / "job")

    status = tunery_json("resume", folder.path, "--add-runs", 5)

    assert (status["state"], status["runs"]) == ("done", 45)
    assert (folder.path / "report.html").is_file()
    with folder.reading() as reader:
        assert_has_the_runs(reader, release / "job", added=5)


@SHARES_SERVERS
@each_release
def test_a_stored_database_opens_whole_and_its_job_goes_on(release):
    url, dump = empty_database_url(), release / "database.sql"
    psql = conda_programs(*SERVERS) / "psql"
    subprocess.run(
        [psql, "--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1", f"--file={dump}", url], check=True
    )
    with closing(Journal(url)) as journal:
        (job,) = (stored.status.job for stored in journal.jobs(limit=2))
        reader = JobReader(journal, job)
        assert_is_whole(reader, dump)

        with services(journal, runner_for(reader.spec)) as scheduler:
            scheduler.extend(job, Budget(runs=5))
            assert follow(scheduler, job).state == "done"

        assert_has_the_runs(JobReader(journal, job), dump, added=5)
