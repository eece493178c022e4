"""The runner's folder in RAM, and how memory is shared between its cache and its runs."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
lazy import fcntl  # absent on Windows, where this module must still load far enough to say so

from tunery_core.errors import InputError
from tunery_runner import machine
from tunery_runner.keeper.folder import remove
from tunery_runner.settings import RunnerSettings

_PREFIX = "tunery-runner-"
_SHARED_MEMORY = Path("/dev/shm")
_SMALLEST_VOLUME = 2**30


class Workspace:
    """The keepers remove the folder if the runner is killed; the next runner does, if they were too."""

    def __init__(self, settings: RunnerSettings) -> None:
        volume = (settings.ram_dir or _default_volume()).resolve()
        _sweep(volume)
        try:
            self.path = tempfile.mkdtemp(prefix=_PREFIX, dir=volume)
        except OSError as error:
            raise InputError(
                f"cannot make a folder in {volume}: {error.strerror}", "Check TUNERY_RAM_DIR."
            ) from None
        self._lock = _lock(self.path)
        Path(self.path, "locked").touch()
        memory, room = machine.memory_bytes(), shutil.disk_usage(volume).free
        self.cache_bytes = settings.cache_size or min(room // 2, memory // 4)
        self.memory_bytes = settings.memory or memory
        self.files_bytes = max(room - self.cache_bytes, room // 4) * 3 // 4
        """What the runs may write together. The rest is a margin for what they write between two looks."""

    def close(self) -> None:
        with suppress(OSError):
            remove(self.path)
        os.close(self._lock)


def _default_volume() -> Path:
    """A container's usual /dev/shm, of 64 MiB and closed to programs, cannot hold a solver's files."""
    with suppress(OSError):
        volume = os.statvfs(_SHARED_MEMORY)
        is_roomy = volume.f_bavail * volume.f_frsize >= _SMALLEST_VOLUME
        if is_roomy and not volume.f_flag & os.ST_NOEXEC and os.access(_SHARED_MEMORY, os.W_OK):
            return _SHARED_MEMORY
    return Path(tempfile.gettempdir())


def _sweep(volume: Path) -> None:
    for marker in volume.glob(f"{_PREFIX}*/locked"):
        with suppress(OSError):
            if marker.parent.lstat().st_uid == os.geteuid():
                os.close(_lock(str(marker.parent)))
                remove(str(marker.parent))


def _lock(folder: str) -> int:
    """Raises OSError if a living runner holds the folder."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
