"""How long a scenario takes to load, by its number of instances.

python -m benchmarks.scenario_loading
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tunery_core.scenario import load_scenario

COMMON = "space: {x: [a, b]}\ncutoff: 1s\nbudget: {runs: 1}\n"
FORMS = {
    "glob": "target: echo {params} {instance}\ninstances: data/*.cnf\n",
    "list file": "target: echo {params} {instance}\ninstances: list.txt\n",
    "list file for a wrapper": "target: {wrapper: echo}\ninstances: list.txt\n",
}


def cpu_seconds(count: int) -> dict[str, float]:
    seconds = {}
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "data").mkdir()
        names = [f"data/{number}.cnf" for number in range(count)]
        for name in names:
            (folder / name).touch()
        (folder / "list.txt").write_text("\n".join(names))
        for form, text in FORMS.items():
            (folder / "scenario.yaml").write_text(COMMON + text)
            start = time.process_time()
            assert len(load_scenario(folder / "scenario.yaml").spec.train) == count
            seconds[form] = time.process_time() - start
    return seconds


if __name__ == "__main__":
    cpu_seconds(1)  # builds the models
    print(f"| instances | {' | '.join(FORMS)} |\n" + "|---" * (len(FORMS) + 1) + "|")
    for count in (1000, 10_000, 100_000):
        print(f"| {count:,} | {' | '.join(f'{each:.2f} s' for each in cpu_seconds(count).values())} |")
