"""Calling Tunery as a user does, and skipping by name what this machine lacks."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
TUNERY = [sys.executable, "-m", "tunery"]


def tunery(*arguments, status=0, **options):
    done = subprocess.run([*TUNERY, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def tunery_json(*arguments, **options):
    return json.loads(tunery(*arguments, "--json", **options).stdout)


def shared(relative):
    path = PROJECT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/{relative}")
    return path


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}")
