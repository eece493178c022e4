"""Programs from conda-forge, installed once into a cache folder."""

import asyncio
import fcntl
import hashlib
import os
from pathlib import Path

from tunery_core.errors import TuneryError

SERVERS = ("rabbitmq-server >=4.1,<5", "postgresql 18.*")


def install(*packages: str) -> Path:
    """The folder with the packages' programs."""
    name = hashlib.sha256(" ".join(packages).encode()).hexdigest()[:12]
    prefix = _cache_folder() / name
    complete = prefix / ".complete"
    if not complete.exists():
        mask = os.umask(0o022)
        try:
            prefix.mkdir(parents=True, exist_ok=True)
            with prefix.with_suffix(".lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not complete.exists():
                    asyncio.run(_fetch(packages, prefix))
                    complete.touch()
        except Exception as error:  # rattler's errors have no common base
            raise TuneryError(f"cannot install {', '.join(packages)} from conda-forge: {error}") from error
        finally:
            os.umask(mask)
    return prefix / "bin"


def _cache_folder() -> Path:
    if os.geteuid() == 0:
        # PostgreSQL refuses to run as root, and no other user can enter root's home.
        return Path("/var/cache/tunery/programs")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tunery" / "programs"


async def _fetch(packages: tuple[str, ...], prefix: Path) -> None:
    try:
        import rattler
    except ImportError:
        raise TuneryError("py-rattler is missing; pip install '.[local-cluster]'") from None
    virtual = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], list(packages), virtual_packages=virtual)
    await rattler.install(records, prefix, show_progress=False)
