"""The real irace and SMAC2 run a folder, then Tunery does, and the wrapper cannot tell them apart."""

import re
import subprocess

import pytest

from benchmarks.peers.setups import installed
from tests.support.commands import program, tunery
from tests.support.scenarios import IRACE, SMAC, logged_calls, write
from tunery_core.errors import InputError


def peer(relative):
    try:
        return installed(relative)
    except InputError:
        pytest.skip(f"needs {relative} under TUNERY_PEERS")


def calls_of_both(folder, original):
    done = subprocess.run(original, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    theirs = logged_calls(folder)
    tunery("run", "scenario.txt", "--configurator", "roar", cwd=folder)
    return theirs, logged_calls(folder)


def form(words):
    """With every plain decimal number blanked."""
    return tuple(re.sub(r"(?<![\w./])\d+(\.\d+)?$|(?<=^-n)[\d.]+$", "N", word) for word in words)


LAUNCHED = (
    'targetRunnerLauncher = "sh"\ntargetCmdline = "-e {targetRunner} x {seed} {instance} {targetRunnerArgs}"'
)


@pytest.mark.parametrize(
    "edit",
    [("", ""), ("maxExperiments = 2 * 50L", "maxTime = 100\nboundMax = 1\ncapping = 0"), ("", LAUNCHED)],
    ids=["plain", "bound", "launcher"],
)
def test_irace(tmp_path, edit):
    rscript = peer("r/bin/Rscript")
    write(tmp_path, IRACE, edit)
    theirs, ours = calls_of_both(tmp_path, [rscript, "-e", "irace::irace_cmdline('--scenario=scenario.txt')"])
    assert set(map(form, ours)) == set(map(form, theirs))


@pytest.mark.parametrize("deterministic", ["0", "1"])
def test_smac2(tmp_path, deterministic):
    jars = peer("sparkle/sparkle/Components/smac2-*/lib") / "*"
    smac = [
        program("java"),
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-cp",
        jars,
        "ca.ubc.cs.beta.smac.executors.SMACExecutor",
    ]
    write(tmp_path, SMAC, ("deterministic = 0", f"deterministic = {deterministic}"))
    options = [
        "--scenario-file",
        "scenario.txt",
        "--validation",
        "false",
        "--exec-mode",
        "ROAR",
        "--seed",
        "1",
    ]
    theirs, ours = calls_of_both(tmp_path, smac + options)

    def forms(calls):  # the parameters may come in any order
        return {(form(call[:7]), frozenset(zip(call[7::2], form(call[8::2]), strict=True))) for call in calls}

    assert forms(ours) == forms(theirs)
    assert (
        [float(word) for word in ours[0][4:6]] == [float(word) for word in theirs[0][4:6]] == [5, 2**31 - 1]
    )
