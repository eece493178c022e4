"""Keeping credentials from solvers that run as the same user."""

import os
import sys
lazy import ctypes

_CREDENTIALS = ("TUNERY_TOKEN", "TUNERY_BROKER_URL", "TUNERY_DATABASE_URL")
_PR_SET_DUMPABLE = 4


def seal_if_holding_credentials() -> None:
    """Close this process's environment and memory in /proc to all but root."""
    if sys.platform == "linux" and any(name.upper() in _CREDENTIALS for name in os.environ):
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, *[ctypes.c_ulong(0)] * 4)


def hide_credentials() -> None:
    """Call once they are read: children then no longer inherit them either."""
    seal_if_holding_credentials()
    for name in [name for name in os.environ if name.upper() in _CREDENTIALS]:
        del os.environ[name]
