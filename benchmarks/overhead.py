"""What a job costs beyond its solver: per run, against a bare spawn, and to start at all.

python -m benchmarks.overhead
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import tunery

SPACE = {f"x{number}": {"type": "real", "range": [0, 1], "default": 0.5} for number in range(10)}


def bare_seconds(runs: int = 2000) -> float:
    started = time.perf_counter()
    for _ in range(runs):
        os.wait4(os.posix_spawn("/bin/true", ["true"], {}), 0)
    return (time.perf_counter() - started) / runs


def seconds_per_run(configurator: str, runs: int) -> float:
    with TemporaryDirectory() as scratch:
        instances = [Path(scratch, f"{number}.txt") for number in range(10)]
        for instance in instances:
            instance.write_text("-")
        started = time.perf_counter()
        tunery.run(
            target={"command": "/bin/true {params} {seed} {instance}"},
            space=SPACE,
            instances={"train": list(map(str, instances))},
            cutoff=1,
            budget={"runs": runs},
            configurator=configurator,
            workers=1,
            out=Path(scratch, "job"),
        )
        return (time.perf_counter() - started) / runs


def help_seconds() -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "tunery", "--help"], check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    print("| configurator | runs | per run | against a bare spawn |\n" + "|---" * 4 + "|")
    for name in ("roar", "auto"):
        seconds_per_run(name, 50)
        for count in (2000, 20_000):
            bare, ours = bare_seconds(), seconds_per_run(name, count)
            print(f"| {name} | {count:,} | {ours * 1000:.2f} ms | {ours / bare:.1f}× |", flush=True)
    print(f"\n`tunery --help`: {sorted(help_seconds() for _ in range(9))[4]:.2f} s")
