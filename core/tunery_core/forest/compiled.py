"""Compiling the forest's inner loops, once per installation.

Numba's own cache ignores a folder that it cannot write to, such as the one baked into a read-only image, and
misses changes to a function that a kernel calls in another file. This one does neither.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import caching
from numba.extending import intrinsic

SOURCES = Path(__file__).parent
# Kernels allocate nothing, so they need no reference counts, which would cost more than a small node does.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
STEP_OPTIONS: dict[str, Any] = OPTIONS | {"no_cpython_wrapper": True}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls."""
    dispatcher: Any = numba.njit(**OPTIONS)(function)
    dispatcher._cache = _SearchedCache(function)
    return cast(Function, dispatcher)


def step[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(**STEP_OPTIONS)(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A step that becomes part of its caller. Passing a tuple of arrays costs more than a short loop."""
    return cast(Function, numba.njit(forceinline=True, **STEP_OPTIONS)(function))


def _bit_instruction(emit: Callable[[Any, Any], Any]) -> Callable[[Any], int]:
    def typed(_typing: Any, word: Any) -> Any:
        return numba.int64(numba.uint64), lambda _context, builder, _types, words: emit(builder, words[0])

    return cast(Callable[[Any], int], cast(Any, intrinsic)(typed))


count_bits = _bit_instruction(lambda builder, word: builder.ctpop(word))
lowest_bit = _bit_instruction(lambda builder, word: builder.cttz(word, numba.core.cgutils.true_bit))


def _cache_folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen) / "tunery"
    yield SOURCES / "__pycache__"
    with suppress(RuntimeError):
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tunery" / "compiled"
    if sys.platform != "win32":
        with suppress(OSError):
            scratch = Path(tempfile.gettempdir()) / f"tunery-compiled-{os.getuid()}"
            scratch.mkdir(mode=0o700, exist_ok=True)
            # What is found there gets executed, so nobody else may have put it there.
            if (status := scratch.lstat()).st_uid == os.getuid() and not status.st_mode & 0o077:
                yield scratch


@cache
def _source_stamp() -> bytes:
    sources = (path.read_bytes() for path in sorted(SOURCES.glob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if b"forest.compiled import" in text)).digest()


def _cache_in(folder: Path, function: Callable[..., Any]) -> Any:
    class Locator(caching.InTreeCacheLocator):
        @classmethod
        def from_function(cls, py_func: Any, py_file: str) -> Any:
            return cast(Any, cls)(py_func, py_file)

        def get_cache_path(self) -> str:
            return str(folder)

        def get_source_stamp(self) -> bytes:
            return _source_stamp()

    class Implementation(caching.CompileResultCacheImpl):
        _locator_classes = [Locator]

    class Cache(caching.FunctionCache):
        _impl_class = Implementation

    return cast(Any, Cache)(function)


class _SearchedCache(caching.NullCache):
    """Loads from the first folder that has the code, and saves to the first that takes it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        for folder in _cache_folders():
            with suppress(OSError):
                if compiled := _cache_in(folder, self._function).load_overload(sig, target_context):
                    return compiled
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        for folder in _cache_folders():
            with suppress(OSError):
                _cache_in(folder, self._function).save_overload(sig, cres)
                return
