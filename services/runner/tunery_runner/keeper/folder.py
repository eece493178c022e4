"""A keeper's private folder, which each run finds empty but for its own files."""

import os
import stat
from contextlib import suppress

from tunery_runner.keeper.protocol import INSTANCE, OUTPUT, STORED, WORK, write_all


class Folder:
    def __init__(self, path: str) -> None:
        self.path = path
        self.work = f"{path}/{WORK}"
        self.output = f"{path}/{OUTPUT}"
        self._stored = f"{path}/{STORED}"
        self._parts = (self.work, f"{path}/{INSTANCE}")
        self._is_clean = False
        self._placed: set[int] = set()
        self._free_blocks = -1
        self._written_bytes = 0

    def prepare(self, files: dict[str, str], texts: dict[str, str]) -> None:
        self.clean()
        self._is_clean = False
        for name, source in files.items():
            self._place(source, f"{self.path}/{name}")
        for name, text in texts.items():
            with open(f"{self.path}/{name}", "x", encoding="utf-8") as file:
                file.write(text)

    def clean(self) -> None:
        if self._is_clean:
            return
        for part in self._parts:
            try:
                _empty(part)
            except OSError:  # the run removed the folder, or locked it
                remove(part)
                os.makedirs(part, 0o700)
        if os.access(self.output, os.F_OK):
            os.unlink(self.output)
        self._placed.clear()
        self._free_blocks = -1
        self._is_clean = True

    def store(self, name: str, mode: int, chunk: bytes, keep: list[str]) -> None:
        """Add to a file that arrives in pieces, for a keeper that cannot see the runner's cache."""
        os.makedirs(self._stored, exist_ok=True)
        for old in set(os.listdir(self._stored)) - set(keep):
            os.unlink(f"{self._stored}/{old}")
        path = f"{self._stored}/{name}"
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        try:
            write_all(descriptor, chunk)
            if not chunk:
                os.fchmod(descriptor, mode)
        finally:
            os.close(descriptor)

    def written_bytes(self) -> int:
        """The size of the files that the run made. They are counted again only if the volume has changed."""
        with suppress(OSError):
            free_blocks = os.statvfs(self.path).f_bfree
            if free_blocks != self._free_blocks:
                self._free_blocks = free_blocks
                self._written_bytes = self._count()
        return self._written_bytes

    def _count(self) -> int:
        total = 0
        pending = list(self._parts)
        while pending:
            with suppress(OSError), os.scandir(pending.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    elif entry.inode() not in self._placed:
                        total += entry.stat(follow_symlinks=False).st_blocks * 512
        return total

    def _place(self, source: str, path: str) -> None:
        if (parent := path.rpartition("/")[0]) not in self._parts:
            os.makedirs(parent, exist_ok=True)
        # The cache is beside this folder. Anything else is the user's own, and is used where it is.
        if source.startswith(self.path.rpartition("/")[0] + "/"):
            os.link(source, path)
            self._placed.add(os.stat(path).st_ino)
        else:
            os.symlink(source, path)


def remove(path: str) -> None:
    """Remove a file or a folder, whatever permissions a run has left in it."""
    with suppress(FileNotFoundError):
        if stat.S_ISDIR(os.lstat(path).st_mode):
            os.chmod(path, 0o700)
            _empty(path)
            os.rmdir(path)
        else:
            os.unlink(path)


def _empty(path: str) -> None:
    # O_NOFOLLOW: a run may have put a link to somewhere else in the folder's place.
    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        names = os.listdir(descriptor)
    finally:
        os.close(descriptor)
    for name in names:
        remove(f"{path}/{name}")
