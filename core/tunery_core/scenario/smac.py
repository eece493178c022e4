"""The `key = value` scenarios of SMAC2, SMAC3 1.x, ParamILS, GPS and AClib."""

# Unlike pathlib, os.path takes a name that is too long, or forbidden, for one that is absent.
# ruff: noqa: PTH110, PTH112

import glob
import os
import re
import shlex
from pathlib import Path
from typing import Any

from tunery_core.errors import InputError
from tunery_core.scenario import smac_keys
from tunery_core.scenario.instance_lists import content_lines
from tunery_core.scenario.reading import absolute
from tunery_core.scenario.translation import Setting, Translation, limit, number, truth

_LINE = re.compile(r"-{0,2}([A-Za-z][\w.-]*)\s*(?:[=:]|\s|$)\s*(.*)")


def translate_smac(text: str, path: Path, configurator: str | None, workers: int | None) -> Translation:
    file = Translation(path)
    for setting in read_settings(text, path):
        file.add(setting, smac_keys.USUAL_KEYS)
    file.settings = {key: each for key, each in file.settings.items() if each.value not in ("", "None")}
    for key in ("algo", "paramfile"):
        if key not in file.settings:
            raise file.error(None, f"the key '{key}' is missing", f"Add a line: {key} = ...")
    root = _root(file)
    _target(file, root)
    _instances(file, root)
    _determinism(file, configurator)
    _objective(file)
    _budget(file)
    file.move("seed", "seed", number)
    file.move("cores", "workers", number)
    file.run_one_at_a_time(workers)
    file.refuse(smac_keys.UNSUPPORTED)
    if configurator:
        file.choose_configurator(configurator, smac_keys.SEARCH_SETTINGS.get(configurator, {}))
    file.pass_over(smac_keys.SEARCH_KEYS, f"Not used by the configurator {configurator or 'auto'}")
    file.pass_over(list(file.settings), "Not needed here")
    return file


def read_settings(text: str, path: Path) -> list[Setting]:
    settings = []
    for line, content in content_lines(text):
        if re.fullmatch(r"\[.*\]", content):
            continue
        if not (match := _LINE.fullmatch(content)):
            raise InputError("expected key = value", "Start a comment with #.", file=path, line=line)
        settings.append(Setting(match[1], match[2], line))
    return settings


def _root(file: Translation) -> Path:
    """SMAC's paths start where it is started: usually beside the file, but in AClib some folders above."""
    folder = Path(absolute(file.path, Path.cwd())).parent
    inside = file.take("experiment_dir") or "."
    roots = [Path(absolute(inside, start)) for start in (folder, Path.cwd(), *folder.parents)]
    named = [file.read(key) for key in ("paramfile", "instance_file") if key in file.settings]
    return max(roots, key=lambda root: sum(os.path.exists(_path(name, root)) for name in named))


def _path(written: str, root: Path) -> Path:
    return Path(absolute(re.sub(r"""^(["'])(.*)\1$""", r"\2", written), root))


def _target(file: Translation, root: Path) -> None:
    file.move("algo", "target.wrapper", lambda text: text[1:-1] if _is_quoted_line(text) else text)
    if (caller := (file.read("tae") or "cli").lower()) not in ("cli", "old", "aclib"):
        file.refuse(["tae"], "Use a wrapper that is called on the command line.")
    file.take("tae")
    file.put("target.protocol", "aclib2" if caller == "aclib" else "classic")
    file.put("target.directory", root)
    file.move("execdir", "target.directory", lambda text: _path(text, root))
    file.move("paramfile", "space", lambda text: _path(text, root))
    if (file.read("initial_incumbent") or "").startswith("-"):
        file.move("initial_incumbent", "initial", _configurations)
    file.move(
        "initial_challengers", "initial", lambda text: file.mapping.get("initial", []) + _configurations(text)
    )


def _is_quoted_line(text: str) -> bool:
    return bool(re.fullmatch(r'"[^"\s/]+ [^"]*"', text))


def _configurations(text: str) -> list[dict[str, str]]:
    words = shlex.split(text.strip('"'))
    if len(words) % 2:
        raise ValueError("expected pairs of -name 'value'")
    return [{name.removeprefix("-"): value for name, value in zip(words[::2], words[1::2], strict=True)}]


def _instances(file: Translation, root: Path) -> None:
    if file.take("use_instances", truth) is False:
        return
    for part, key, suffix_key in [
        ("train", "instance_file", "instance_suffix"),
        ("test", "test_instance_file", "test_instance_suffix"),
    ]:
        origin, suffix = file.settings.get(key), file.take(suffix_key)
        if written := file.take(key):
            path = _path(written, root)
            folder = Path(glob.escape(str(path)), "**", f"*{suffix}") if suffix else path
            file.put(f"instances.{part}", folder if os.path.isdir(path) else {"list": path}, origin)
    if "instances" in file.mapping:
        file.put("instances.overlap", "train")
        if not file.take("skip_features", truth):
            file.move("feature_file", "instances.features", lambda text: _path(text, root))


def _determinism(file: Translation, configurator: str | None) -> None:
    if "deterministic" not in file.settings:
        # SMAC assumes that the seed changes nothing; ParamILS and GPS assume that it does.
        for_smac = "run_obj" in file.settings and not any(map(file.settings.get, smac_keys.NOT_SMAC))
        assumed = for_smac and configurator not in ("paramils", "gps")
        file.put("deterministic", assumed)
        file.notices.append(f"'deterministic' is not set, and is taken as {str(assumed).lower()}.")
    file.move("deterministic", "deterministic", truth)


def _objective(file: Translation) -> None:
    if (objective := (file.read("run_obj") or "runtime").lower()) not in ("runtime", "quality"):
        file.refuse(["run_obj"], "Use runtime or quality.")
    file.move("run_obj", "objective", str.lower)
    file.move("cutoff_time", "cutoff", limit)
    file.move("memory_limit", "memory", lambda text: f"{size}MiB" if (size := limit(text)) else None)
    if file.read("cutoff_length", limit):
        file.refuse(["cutoff_length"], "Set it to max, and limit runs by cutoff_time.")
    if objective == "quality" and file.read("cost_for_crash", limit):
        file.refuse(["cost_for_crash"], "Remove it: a crash ranks behind every result.")
    if (file.take("inter_obj", _penalty) or 1) != 1:
        raise file.error(None, "inter_obj must be mean", "Put the penalty into overall_obj.")
    if objective == "runtime":
        file.move("par_factor", "penalty", number)
        file.move("overall_obj", "penalty", _penalty)
    file.take("overall_obj", _penalty)


def _penalty(text: Any) -> int:
    if not (match := re.fullmatch(r"(?:mean|par)(\d{0,9})", text, re.IGNORECASE)):
        raise ValueError(f"'{text}' is not supported; use mean, mean10 or mean1000")
    return int(match[1] or 1)


def _budget(file: Translation) -> None:
    file.move("tunerTimeout", "budget.solver_time", limit)
    file.move("wallclock_limit", "budget.wall_time", limit)
    file.move("runcount_limit", "budget.runs", limit)
    if "budget" not in file.mapping:
        raise file.error(None, "there is no budget", "Set tunerTimeout, wallclock_limit or runcount_limit.")
