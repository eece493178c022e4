"""Making a job that was written for this machine's disk work on runners that do not see it."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from tunery_core.errors import InputError
from tunery_core.scenario.reading import absolute, describe
from tunery_proto.files import File, Instance
from tunery_proto.jobs import JobSpec
from tunery_proto.target import CommandTarget, WrapperTarget

_Stems = defaultdict[str, list[Path]]

# Every run gets all of them.
MOST_FILES, MOST_BYTES = 2000, 2**30
_EVERYWHERE = tuple(map(Path, ("/bin", "/dev", "/etc", "/proc", "/tmp", "/usr")))
_OTHERWISE = (
    "If the runners see it under the same path, pass --shared {}. Or list what it needs in target.files."
)


def is_under(path: Path | str, folders: Iterable[Path]) -> bool:
    return any(Path(path).resolve().is_relative_to(folder.expanduser().resolve()) for folder in folders)


def prepare_for_travel(spec: JobSpec, base: Path, shared: list[Path]) -> tuple[JobSpec, list[str]]:
    """`base` is the scenario's folder. The second result is what the user should be told."""
    notices, target = [], spec.target
    if isinstance(target, WrapperTarget) and target.directory and not is_under(target.directory, shared):
        if Path(target.directory).is_dir():
            spec = _with_folder_shipped(spec, target, Path(target.directory), base, shared)
            notices.append(
                f"The wrapper runs in a copy of {target.directory}. What lies elsewhere does not travel."
            )
        else:
            notices.append(f"{target.directory} is not on this machine; the runners must have it.")
    if isinstance(spec.target, CommandTarget | WrapperTarget):
        words = (*spec.target.command, *spec.target.env.values())
        paths = dict.fromkeys(word.rpartition("=")[2] for word in words)
        notices += [
            f"{path} does not travel; the runners must have it."
            for path in paths
            if path.startswith("/") and os.path.lexists(path) and not is_under(path, (*_EVERYWHERE, *shared))
        ]
    return spec, notices


def _with_folder_shipped(
    spec: JobSpec, target: WrapperTarget, folder: Path, base: Path, shared: list[Path]
) -> JobSpec:
    by_stem = cache(_by_stem)
    train, test = (
        tuple(_with_files(each, folder, shared, by_stem) for each in part) for part in (spec.train, spec.test)
    )
    travelling_alone = {file.path for instance in (*train, *test) for file in instance.files[:1]}
    files = {file.name: file for file in target.files}
    size = 0
    for path in _contents(folder):
        if str(path) not in travelling_alone:
            file, _ = describe(str(path), str(path.relative_to(folder)))
            files[file.name], size = file, size + file.size
        if len(files) > MOST_FILES or size > MOST_BYTES:
            cause = f"the wrapper's folder holds more than {MOST_FILES} files or 1 GiB, too much for each run"
            raise InputError(cause, _OTHERWISE.format(folder), file=folder)
    command = tuple(_word_in_copy(word, folder, base, files) for word in target.command)
    shipped = target.model_copy(
        update={"directory": None, "command": command, "files": tuple(files.values())}
    )
    return spec.model_copy(update={"target": shipped, "train": train, "test": test})


def _by_stem(folder: Path) -> _Stems:
    stems: _Stems = defaultdict(list)
    for path in folder.iterdir():
        stems[path.stem].append(path)
    return stems


def _with_files(
    instance: Instance, folder: Path, shared: list[Path], by_stem: Callable[[Path], _Stems]
) -> Instance:
    """Files named like the instance, such as its known solution, go with it."""
    path = Path(absolute(instance.name, folder))
    if instance.files or not os.path.lexists(path):
        return instance
    if is_under(path, shared):
        return instance.model_copy(update={"name": str(path)})
    if path.is_dir():
        raise InputError(
            "an instance that is a folder cannot travel", _OTHERWISE.format(path.parent), file=path
        )
    beside = by_stem(path.parent)
    others = (*beside[path.stem], *beside[path.name])
    paths = dict.fromkeys([path, *sorted(other for other in others if other.is_file())])
    return instance.model_copy(update={"files": tuple(describe(str(each), each.name)[0] for each in paths)})


def _contents(folder: Path) -> Iterator[Path]:
    """Without hidden files, caches, virtual environments and job folders."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        if {"journal.sqlite", "pyvenv.cfg"} & set(names) and Path(parent) != folder:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__pycache__")
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _word_in_copy(word: str, folder: Path, base: Path, files: dict[str, File]) -> str:
    """A script beside the scenario but outside the folder, as irace's often is, is added to `files`."""
    path = Path(absolute(word, folder))
    if not os.path.lexists(path) or not word:
        return word
    if path.is_relative_to(folder):
        name = str(path.relative_to(folder))
        return f"./{name}" if word.startswith("/") and name in files else word
    if path.is_file() and path.is_relative_to(base) and path.name not in files:
        files[path.name] = describe(str(path), path.name)[0]
        return f"./{path.name}"
    if not word.startswith("/"):
        raise InputError(
            f"'{word}' lies outside the wrapper's folder, and cannot travel", _OTHERWISE.format(folder)
        )
    return word
