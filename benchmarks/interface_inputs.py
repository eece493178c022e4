"""The files that `benchmarks.interfaces` works on, at any size. Each is made when it is first named."""

import random
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

MAKERS: dict[str, Callable[[Inputs, Path], object]] = {}


@dataclass(frozen=True)
class Inputs:
    folder: Path
    parameters: int
    instances: int
    instance_bytes: int
    runs: int
    searches: int

    def __getitem__(self, name: str) -> str:
        """For `str.format_map`."""
        if name not in MAKERS:
            return str(getattr(self, name))
        if not (path := self.folder / name).exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            MAKERS[name](self, path)
        return str(path)


def maker(make: Callable[[Inputs, Path], object]) -> None:
    MAKERS[make.__name__] = make


def text(lines: Callable[[Inputs], Iterable[str]]) -> None:
    """Line by line, and never whole in memory: a child's peak starts at the size of this process."""

    def write(inputs: Inputs, path: Path) -> None:
        with (draft := path.with_suffix(".draft")).open("w") as file:
            file.writelines(f"{line}\n" for line in lines(inputs))
        draft.replace(path)

    MAKERS[lines.__name__] = write


def tunery(*arguments: object) -> None:
    for _ in output_of(*arguments):
        pass


def output_of(*arguments: object) -> Iterator[str]:
    call = [sys.executable, "-m", "tunery", *map(str, arguments)]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        yield from (line.rstrip("\n") for line in process.stdout)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, call)


def scenario(space: str, instances: str, runs: int = 200) -> list[str]:
    return [
        "target: /bin/true {params} {seed} {instance}",
        f"space: {space}",
        f"instances: {instances}",
        "cutoff: 10s",
        f"budget: {{runs: {runs}}}",
    ]


@text
def pcs(inputs: Inputs) -> Iterator[str]:
    """A third of each kind. A quarter have a condition, and there is a clause for every 50."""
    rng = random.Random(1)
    kinds = ("categorical {a, b, c, d} [a]", "integer [1, 5000] [40] log", "real [0, 1] [0.3]")
    for number in range(inputs.parameters):
        yield f"p{number} {kinds[number % 3]}"
        if number % 4 == 3:
            yield f"p{number} | p{rng.randrange(0, number, 3)} in {{a, c}}"
        if number % 50 == 9:
            yield "{{p{}=b, p{}=d}}".format(*rng.sample(range(0, number, 3), 2))


@text
def irace_space(inputs: Inputs) -> Iterator[str]:
    return output_of("space", inputs["pcs"], "--to", "irace")


@text
def configspace(inputs: Inputs) -> Iterator[str]:
    return output_of("space", inputs["pcs"], "--to", "configspace-json")


@maker
def formulas(inputs: Inputs, path: Path) -> None:
    for number in range(inputs.instances):
        folder = path / ("train", "test")[number % 2] / f"family{number % 7}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.cnf").touch()


@text
def features(inputs: Inputs) -> Iterator[str]:
    rng = random.Random(1)
    yield "instance," + ",".join(f"f{column}" for column in range(20))
    for number in range(inputs.instances):
        yield f"{number}.cnf," + ",".join(f"{rng.random():.4f}" for _ in range(20))


@maker
def huge_formula(inputs: Inputs, path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(inputs.instance_bytes)


@text
def wide(inputs: Inputs) -> list[str]:
    return scenario(inputs["pcs"], "[a, b, c, d, e]")


@text
def many(inputs: Inputs) -> list[str]:
    folder = inputs["formulas"]
    instances = f"{{train: {folder}/train, test: {folder}/test, features: {inputs['features']}}}"
    return scenario("{x: {values: [a, b, c], default: a}, y: {range: [1, 99], default: 5}}", instances)


@text
def heavy(inputs: Inputs) -> list[str]:
    return scenario("{y: {range: [1, 99], default: 5}}", f"[{inputs['huge_formula']}]", runs=20)


@text
def irace_scenario(inputs: Inputs) -> list[str]:
    return [
        f'parameterFile = "{inputs["irace_space"]}"',
        f'trainInstancesDir = "{inputs["formulas"]}/train"',
        'targetRunner = "/bin/true"',
        "maxExperiments = 1000",
    ]


@text
def simulated(inputs: Inputs) -> list[str]:
    return ["target: {simulate: {seed: 77, parameters: 30}}", f"budget: {{runs: {inputs.runs}}}"]


@maker
def job(inputs: Inputs, path: Path) -> None:
    tunery("run", inputs["simulated"], "--configurator", "roar", "--out", path)


@maker
def wide_job(inputs: Inputs, path: Path) -> None:
    tunery("run", inputs["wide"], "--configurator", "roar", "--out", path)


@maker
def recording(inputs: Inputs, path: Path) -> None:
    tunery("simulate", inputs["job"], "--out", path)


@text
def run_table(inputs: Inputs) -> Iterator[str]:
    return output_of("export", inputs["job"])


@text
def candidates(inputs: Inputs) -> Iterator[str]:
    return output_of("space", f"{inputs['recording']}/space.yaml", "--sample", inputs.runs // 20)


@text
def results(inputs: Inputs) -> Iterator[str]:
    rng = random.Random(1)
    yield "scenario,configurator,cost"
    for number in range(inputs.runs):
        yield f"s{number // 80},c{number % 8},{rng.lognormvariate(number % 8 / 9, 1):.4f}"


@text
def study(inputs: Inputs) -> list[str]:
    return [
        f"scenarios: [{inputs['simulated']}]",
        "configurators: [roar, irace]",
        "budget: {runs: 100}",
        f"repetitions: {inputs.searches // 2}",
    ]


@text
def too_many_parameters(inputs: Inputs) -> Iterator[str]:
    return (f"p{number} real [0, 1] [0.5]" for number in range(500_000))


@text
def nested_yaml(inputs: Inputs) -> list[str]:
    return ["target: " + "[" * 1_000_000]


@text
def alias_bomb(inputs: Inputs) -> list[str]:
    return ["target: &a0 x", *(f"k{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30))]


@maker
def too_large(inputs: Inputs, path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(8 * 2**30)


@text
def endless_list(inputs: Inputs) -> list[str]:
    return scenario("{x: [a, b, c]}", f"{{train: {{list: {inputs['too_large']}}}}}")
