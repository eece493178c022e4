"""Keeping credentials from solvers that run as the same user."""

import ctypes
import os
import sys

_CREDENTIALS = ("TUNERY_TOKEN", "TUNERY_BROKER_URL", "TUNERY_DATABASE_URL")
_PR_SET_DUMPABLE = 4


def hide_credentials() -> None:
    """Call once they are read: children no longer inherit them, and /proc no longer shows them."""
    for name in _CREDENTIALS:
        os.environ.pop(name, None)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, *[ctypes.c_ulong(0)] * 4)
