"""Small scenario folders, as users of Tunery, irace and SMAC have them."""

import pytest

from tunery_core.errors import InputError
from tunery_core.scenario import load_scenario

SPACE = "restart {luby, never} [luby]\nunit [1, 100] [10]i\nunit | restart in {luby}\n"
INSTANCES = {f"{part}/{name}.cnf": f"{part} {name}" for part in ("train", "test") for name in "abc"}

NATIVE = {
    "scenario.yaml": """\
target:
  command: echo {params} --seed={seed} {instance}
  answer: ^s (\\w+)
space: params.pcs
instances:
  train: train/*.cnf
  test: test/*.cnf
cutoff: 10s
budget: {runs: 20}
""",
    "params.pcs": SPACE,
    **INSTANCES,
}

_LOG_THE_CALL = (
    """#!/bin/sh\nline=$PWD; for word; do line="$line|$word"; done; echo "$line" >> ../calls.log\n"""
)

IRACE = {
    "scenario.txt": """\
## A comment
parameterFile = "./parameters.txt"
execDir <- "./arena"
trainInstancesDir = "./train"
trainInstancesFile = "list.txt"
configurationsFile = 'default.txt'
maxExperiments = 2 * 50L
firstTest = 2
""",
    "parameters.txt": """\
restart "--restart " c (luby, never)
unit    "--unit="    i (1, 100) | restart == "luby"
noise   "-n"         r (0.00001, 0.001)
[global]
digits = 6
""",
    "default.txt": "restart unit noise\nluby 10 0.00002\n",
    "list.txt": "a.cnf --time 1\nb.cnf --time 2\n\nc.cnf --time 3 # hard\n",
    "target-runner": _LOG_THE_CALL + 'case "$*" in *never*) echo "0.3 0.3";; *) echo "0.7 0.7";; esac\n',
    "arena/.keep": "",
    **INSTANCES,
}

SMAC = {
    "scenario.txt": """\
algo = ./wrapper.sh --fixed
execdir = arena
deterministic = 0
run_obj = runtime
overall_obj = mean10
cutoff_time = 5
runcount-limit = 30
paramfile = params.pcs
instance_file = list.txt
outdir = smac-output
""",
    "params.pcs": SPACE,
    "list.txt": "../train/a.cnf SAT\n../train/b.cnf SAT\n../train/c.cnf SAT\n",
    "arena/wrapper.sh": _LOG_THE_CALL
    + 'case "$*" in *never*) time=0.3;; *) time=0.7;; esac\necho "Result for SMAC: SAT, $time, 0, 0, $6"\n',
    **INSTANCES,
}


def write(folder, files, *edits):
    """Returns the scenario's path. Each edit is (old, new) in its text; an empty `old` appends a line."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.startswith("scenario."):
            scenario = path
            for old, new in edits:
                assert old in text
                text = text.replace(old, new) if old else f"{text}{new}\n"
        path.write_text(text)
        if text.startswith("#!"):
            path.chmod(0o755)
    return scenario


def load(folder, files, *edits, **options):
    return load_scenario(write(folder, files, *edits), **options)


def refusal(folder, files, *edits, **options):
    with pytest.raises(InputError) as caught:
        load(folder, files, *edits, **options)
    return caught.value


def logged_calls(folder):
    """Each call's working folder and arguments since the last look."""
    log = folder / "calls.log"
    calls = [line.split("|") for line in log.read_text().splitlines()]
    log.unlink()
    return calls
