"""Working with a cluster through its scheduler's API."""

from tunery.remote.client import Client
from tunery.remote.session import RefusedError, UnreachableError

__all__ = ["Client", "RefusedError", "UnreachableError"]
