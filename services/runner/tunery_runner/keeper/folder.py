"""A keeper's private folder, which each run finds empty but for its own files."""

import os
import stat
from contextlib import suppress

from tunery_runner.keeper.protocol import INSTANCE, OUTPUT, STORED, WORK, write_all

_SMALLEST_FILE_BYTES = 4096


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

    def store(self, name: str, mode: int, chunk: bytes) -> None:
        """Add to a file that arrives in pieces, for a keeper that cannot see the runner's cache."""
        descriptor = os.open(f"{self._stored}/{name}", os.O_WRONLY | os.O_CREAT | os.O_APPEND, mode)
        try:
            write_all(descriptor, chunk)
        finally:
            os.close(descriptor)

    def keep(self, names: list[str]) -> None:
        """Drop all other stored files."""
        os.makedirs(self._stored, exist_ok=True)
        for old in set(os.listdir(self._stored)) - set(names):
            os.unlink(f"{self._stored}/{old}")

    def written_bytes(self) -> int:
        """The size of the files that the run made. They are counted again only if the volume has changed."""
        with suppress(OSError):
            free_blocks = os.statvfs(self.path).f_bfree
            if free_blocks != self._free_blocks:
                self._free_blocks = free_blocks
                self._written_bytes = self._count()
        return self._written_bytes

    def is_full(self) -> bool:
        """Whether the volume has no room for one more byte, or one more file."""
        with suppress(OSError):
            volume = os.statvfs(self.path)
            return bool(volume.f_blocks and not volume.f_bavail) or bool(
                volume.f_files and not volume.f_favail
            )
        return False

    def _count(self) -> int:
        total = 0
        pending = list(self._parts)
        while pending:
            with suppress(OSError), os.scandir(pending.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    elif entry.inode() not in self._placed:
                        total += max(entry.stat(follow_symlinks=False).st_blocks * 512, _SMALLEST_FILE_BYTES)
        return total

    def _place(self, source: str, path: str) -> None:
        if (parent := path.rpartition("/")[0]) not in self._parts:
            if os.path.realpath(parent) != os.path.normpath(parent):
                raise OSError(f"{path} lies in a linked folder, outside the run's own")
            os.makedirs(parent, exist_ok=True)
        if source.startswith(self._stored):
            _copy(source, path)  # nothing here would notice if a run changed a linked file
        elif source.startswith(self.path.rpartition("/")[0] + "/"):
            os.link(source, path)  # from the cache, which is beside this folder
        else:
            os.symlink(source, path)
        self._placed.add(os.lstat(path).st_ino)


def remove(path: str) -> None:
    """Remove a file or a folder, whatever permissions and depth a run has left in it."""
    while os.path.lexists(path):
        with suppress(FileNotFoundError):  # another process may be removing a part of it
            if stat.S_ISDIR(os.lstat(path).st_mode):
                os.chmod(path, 0o700)
                _empty(path)
                os.rmdir(path)
            else:
                os.unlink(path)


def _copy(source: str, path: str) -> None:
    with open(source, "rb") as reader, open(path, "xb") as writer:
        while os.sendfile(writer.fileno(), reader.fileno(), None, 2**30):
            pass
    os.chmod(path, os.stat(source).st_mode)


def _empty(path: str) -> None:
    """Inner folders are moved to the top in turn, because a run can nest them deeper than a path can say."""
    pending = [path]
    while pending:
        folder = pending.pop()
        # O_NOFOLLOW: a run may have put a link to somewhere else in the folder's place.
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            for entry in list(os.scandir(descriptor)):
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{path}/{os.urandom(8).hex()}")
                    os.chmod(entry.name, 0o700, dir_fd=descriptor)
                    os.rename(entry.name, pending[-1], src_dir_fd=descriptor)
                else:
                    os.unlink(entry.name, dir_fd=descriptor)
        finally:
            os.close(descriptor)
        if folder != path:
            os.rmdir(folder)
