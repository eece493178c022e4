"""A scenario around a shell script that stands in for a solver and starts in a millisecond."""

import csv
import io

import yaml

from tests.support.commands import tunery

# Arguments: mode, x, instance, seed. `slow` spins some 30 times as long as `fast`.
SOLVER = """
[ "$1" = slow ] && spins=15000 || spins=300
while [ $spins -gt 0 ]; do spins=$((spins - 1)); done
read -r answer < "$3"
echo "answer $answer"
echo "cost $2"
"""
SPACE = {
    "mode": {"values": ["slow", "fast"], "default": "slow"},
    "x": {"type": "real", "range": [0, 1], "default": 0.5},
}


def write_scenario(folder, script=SOLVER, target=None, **keys):
    (folder / "solver.sh").write_text(script)
    for part in ("train", "test"):
        (folder / part).mkdir(exist_ok=True)
        for number in range(12):
            (folder / part / f"{number}.txt").write_text(f"{number + 1}\n")
    scenario = {
        "target": {"command": "sh solver.sh {mode} {x} {instance} {seed}", "answer": r"^answer (\S+)"}
        | (target or {}),
        "space": SPACE,
        "instances": {"train": "train", "test": "test"},
        "cutoff": 5,
        "budget": {"runs": 80},
        "configurator": "roar",
    } | keys
    (folder / "scenario.yaml").write_text(yaml.safe_dump(scenario))
    return folder / "scenario.yaml"


def exported(folder, *options):
    return list(csv.DictReader(io.StringIO(tunery("export", folder, *options).stdout)))
