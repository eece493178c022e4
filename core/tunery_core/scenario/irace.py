"""irace's scenario.txt."""

import os
import shlex
from pathlib import Path
from typing import Any

from tunery_core.scenario import irace_keys
from tunery_core.scenario.r_assignments import read_assignments
from tunery_core.scenario.reading import absolute
from tunery_core.scenario.translation import Translation, limit, number, truth


def translate_irace(text: str, path: Path, configurator: str | None, workers: int | None) -> Translation:
    file = Translation(path)
    for setting in read_assignments(text, path):
        if not setting.key.startswith("."):  # irace leaves such names to the user
            file.add(setting, irace_keys.USUAL_KEYS)
    file.settings = {key: each for key, each in file.settings.items() if each.value not in ("", None, [])}
    file.refuse(irace_keys.UNSUPPORTED, "Remove it: the target runner must print each run's cost by itself.")
    _target(file)
    file.put("space", _path(file, "parameters.txt"))
    for key, place in [
        ("parameterFile", "space"),
        ("forbiddenFile", "forbidden"),
        ("configurationsFile", "initial"),
    ]:
        file.move(key, place, lambda text: _path(file, text))
    file.move("digits", "digits", number)
    _instances(file)
    _objective(file)
    _budget(file)
    file.put("deterministic", False)
    file.move("deterministic", "deterministic", truth)
    file.move("seed", "seed", number)
    file.move("parallel", "workers", limit)
    file.run_one_at_a_time(workers)
    if configurator:
        racing = configurator in ("irace", "irace-rf")
        if racing:
            file.put("configurator.bound_digits", file.mapping["target"].get("bound_digits"))
        file.choose_configurator(configurator, irace_keys.SEARCH_SETTINGS if racing else {})
    file.pass_over(irace_keys.SEARCH_SETTINGS, "Used only with --configurator irace")
    file.pass_over(list(file.settings), "Not needed here")
    return file


def _path(file: Translation, written: Any) -> Path:
    return Path(absolute(str(written), file.path.absolute().parent))


def _target(file: Translation) -> None:
    directory = _path(file, file.read("execDir") or ".")
    origin = file.settings.get("targetRunner")

    def from_directory(written: str) -> str:
        relative = os.path.relpath(_path(file, written).absolute(), directory.resolve())
        return relative if relative.startswith("../") else f"./{relative}"

    command = [from_directory(file.take("targetRunner") or "target-runner")]
    template = file.settings.get("targetCmdline")
    arguments = file.take("targetCmdline", shlex.split) or []
    if launcher := file.take("targetRunnerLauncher"):
        position = arguments.index("{targetRunner}") if "{targetRunner}" in arguments else -1
        if os.path.isfile(_path(file, launcher)):  # noqa: PTH113
            launcher = from_directory(launcher)
        command = [launcher, *arguments[: max(position, 0)], *command]
        arguments = arguments[position + 1 :]
    file.put("target.wrapper", shlex.join(command), origin)
    file.put("target.protocol", "aclib2" if file.take("aclib", truth) else "irace")
    file.put("target.directory", directory, file.settings.pop("execDir", None))
    words = (word if word.strip("{}").isalpha() else shlex.quote(word) for word in arguments)
    file.put("target.arguments", " ".join(words) or None, template)


def _instances(file: Translation) -> None:
    for part, given in [("train", "instances"), ("test", "testInstances")]:
        origin = next(
            filter(None, map(file.settings.get, [f"{part}InstancesFile", f"{part}InstancesDir"])), None
        )
        folder, listed = (
            file.take(f"{part}Instances{kind}", lambda text: _path(file, text)) for kind in ("Dir", "File")
        )
        source = {"list": listed} | ({"folder": folder} if folder else {}) if listed else folder
        file.put(f"instances.{part}", source, origin)
        file.move(given, f"instances.{part}", lambda names: names if isinstance(names, list) else [names])
    if "train" not in file.mapping.get("instances", {}):
        if not _path(file, "Instances").is_dir():  # the default before irace 4
            raise file.error(None, "there are no instances", "Set trainInstancesDir or trainInstancesFile.")
        file.put("instances.train", _path(file, "Instances"))
    file.put("instances.overlap", "train")


def _objective(file: Translation) -> None:
    """With capping, irace takes a run's cost to be its time. Otherwise the cost is any number."""
    bounded = file.read("boundMax", limit) is not None
    capping = file.read("capping", truth)
    if capping is None:
        capping = bounded and bool(file.read("maxTime", limit)) and file.read("elitist", truth) is not False
    if capping and not bounded:
        raise file.error(
            file.settings["capping"], "capping needs boundMax", "Set it to one run's time limit."
        )
    file.take("capping")
    file.put("objective", "runtime" if capping else "quality")
    file.move("boundMax" if bounded else "targetRunnerTimeout", "cutoff", limit)
    file.take("boundMax")
    if bounded:
        file.put("target.passes_bound", True)
        file.put("target.bound_digits", 0)
        file.move("boundDigits", "target.bound_digits", number)
    if capping:
        file.put("penalty", 1)
        file.move("boundPar", "penalty", number)


def _budget(file: Translation) -> None:
    file.move("minExperiments", "budget.runs", limit)
    file.move("maxExperiments", "budget.runs", limit)
    file.move("maxTime", "budget.solver_time", limit)
    if "budget" not in file.mapping:
        raise file.error(None, "there is no budget", "Set maxExperiments or maxTime.")
