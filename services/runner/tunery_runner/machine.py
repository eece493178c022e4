"""What this machine, or this container on it, lets the runner use."""

import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tunery_core.errors import TuneryError

_CGROUPS = Path("/sys/fs/cgroup")
_FIRST_PID_NAMESPACE = 0xEFFFFFFC  # PROC_PID_INIT_INO in the kernel


def require_linux() -> None:
    if sys.platform != "linux":
        raise TuneryError(
            f"running solvers needs Linux, and this is {platform.system()}\n"
            "Use WSL 2 or a Linux container, or send the job to a Linux machine with `tunery submit`."
        )
    if not Path("/proc/thread-self/children").exists():
        raise TuneryError(
            "this kernel does not list a process's children in /proc, so runs cannot be measured\n"
            "Use a kernel that is built with CONFIG_PROC_CHILDREN, as those of the common distributions are."
        )


def cpu_model() -> str:
    found = re.findall(
        r"^(?:model name|CPU implementer|CPU part)\s*: (.+)", _read(Path("/proc/cpuinfo")), re.M
    )
    return " ".join(dict.fromkeys(found)) or platform.machine()


def physical_cores() -> list[tuple[int, ...]]:
    """The hyperthreads of each core in the affinity mask."""
    allowed = os.sched_getaffinity(0)
    cores: dict[str, list[int]] = {}
    for cpu in sorted(allowed):
        siblings = _read(Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list"))
        cores.setdefault(siblings or str(cpu), []).append(cpu)
    return [tuple(cpus) for cpus in cores.values()]


def cpu_quota() -> float:
    """In CPUs; infinite without one."""
    quotas = [float("inf")]
    for group in _cgroups("cpu"):
        fields = _read(group / "cpu.max").split() or [
            _read(group / "cpu.cfs_quota_us"),
            _read(group / "cpu.cfs_period_us"),
        ]
        if fields[0].isdigit():
            quotas.append(int(fields[0]) / int(fields[1]))
    return min(quotas)


def usable_cores() -> int:
    return max(1, int(min(len(physical_cores()), cpu_quota())))


def owns_its_cpus() -> bool:
    """A container often sees every core of its node, and cannot know which of them its neighbours chose."""
    allowed = len(os.sched_getaffinity(0))
    if Path("/proc/self/ns/pid").stat().st_ino == _FIRST_PID_NAMESPACE:
        return cpu_quota() >= allowed
    return cpu_quota() == allowed < (os.cpu_count() or 0)


def memory_bytes() -> int:
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for group in _cgroups("memory"):
        if (limit := _read(group / "memory.max") or _read(group / "memory.limit_in_bytes")).isdigit():
            limits.append(int(limit))
    return min(limits)


def _cgroups(controller: str) -> Iterator[Path]:
    """The folders of this process's cgroup and of those above it, in versions 1 and 2."""
    for line in _read(Path("/proc/self/cgroup")).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            group = Path(path.lstrip("/"))
            yield from (_CGROUPS / controllers / folder for folder in (group, *group.parents))


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text().strip()
    return ""
