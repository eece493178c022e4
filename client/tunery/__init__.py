"""Tunery finds the settings that make a solver fastest: `tunery.run("scenario.yaml")`."""

# Lazy, because the command line lives in this package and must start at once.
lazy from tunery.api import Result, resume, run
lazy from tunery.remote import Client
lazy from tunery_core.errors import InputError, TuneryError

__all__ = ["Client", "InputError", "Result", "TuneryError", "resume", "run"]
