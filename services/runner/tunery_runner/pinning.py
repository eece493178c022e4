"""Cores for runs to be pinned to, claimed against every other runner on the machine."""

import socket

from tunery_runner import machine


class Pins:
    """A core is claimed when it is first needed, and kept. Not thread-safe."""

    def __init__(self, cores: int) -> None:
        physical = machine.physical_cores()
        may_pin = cores <= len(physical) and machine.owns_its_cpus()
        self._unclaimed = [cpus[0] for cpus in physical] if may_pin else []
        self._claims: list[socket.socket] = []
        self._free: list[int] = []

    def take(self, count: int, preferred: tuple[int, ...] = ()) -> tuple[int, ...]:
        """That many CPUs, or none if other runners hold too many."""
        while len(self._free) < count:
            if not self._claim():
                return ()
        if len(preferred) != count or not set(preferred).issubset(self._free):
            preferred = tuple(self._free[:count])
        for cpu in preferred:
            self._free.remove(cpu)
        return preferred

    def give_back(self, cpus: tuple[int, ...]) -> None:
        self._free += cpus

    def close(self) -> None:
        for claim in self._claims:
            claim.close()

    def _claim(self) -> bool:
        # An abstract socket's name is a lock that all users share, that needs no file, and that ends with us.
        for cpu in reversed(self._unclaimed):
            claim = socket.socket(socket.AF_UNIX)
            try:
                claim.bind(f"\0tunery-cpu-{cpu}")
            except OSError:
                claim.close()
                continue
            self._claims.append(claim)
            self._unclaimed.remove(cpu)
            self._free.append(cpu)
            return True
        return False
