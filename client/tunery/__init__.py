"""Tunery finds the settings that make a solver fastest: `tunery.run("scenario.yaml")`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tunery.api import Result, resume, run
    from tunery.remote import Client
    from tunery_core.errors import InputError, TuneryError

__all__ = ["Client", "InputError", "Result", "TuneryError", "resume", "run"]

# Loaded on first use, because the command line lives in this package and must start at once.
_HOMES = {
    "Client": "tunery.remote",
    "InputError": "tunery_core.errors",
    "TuneryError": "tunery_core.errors",
    "Result": "tunery.api",
    "resume": "tunery.api",
    "run": "tunery.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tunery' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
