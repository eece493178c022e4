"""Job folders that are damaged, or may only be read."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

import tunery as package
from tests.support.commands import PROJECT
from tunery.folder import JobFolder

STORED = PROJECT / "tests/stored/0.1.0/job"
DAMAGE = {
    "cut short": lambda content: content[: len(content) // 2],
    "overwritten": lambda content: b"text" * 5000,
    "spec": lambda content: content.replace(b'"cutoff"', b'"cut\0ff"'),
    "status": lambda content: content.replace(b'"verdict"', b'"ver\0ict"'),
}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "a job? 100% #1")


@pytest.mark.parametrize("use", [lambda folder: package.Result(folder).runs, package.resume])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_journal_is_named_and_left_as_it_is(folder, damage, use):
    journal = folder / "journal.sqlite"
    journal.write_bytes(damaged := DAMAGE[damage](journal.read_bytes()))
    with pytest.raises(package.InputError, match=r"journal\.sqlite: the journal is damaged"):
        use(folder)
    assert journal.read_bytes() == damaged


@pytest.mark.parametrize("change", ["parameters = '{x'", "status = 'sol#ed'", "instance = 99"])
def test_a_run_that_makes_no_sense_is_damage_too(folder, change):
    with closing(sqlite3.connect(folder / "journal.sqlite")) as database, database:
        database.execute(f"UPDATE runs SET {change}")
    with pytest.raises(package.InputError, match="the journal is damaged"):
        package.Result(folder).report()


def test_a_job_in_a_read_only_folder_can_be_read(folder, monkeypatch):
    folder.chmod(0o555)
    if os.geteuid() == 0:  # root may write anywhere
        monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    with JobFolder(folder).reading() as reader:
        assert len(list(reader.rows())) == 40
        assert [path.name for path in folder.iterdir()] == ["journal.sqlite"]
    folder.chmod(0o755)
