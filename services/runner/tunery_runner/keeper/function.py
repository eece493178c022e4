"""A Python function as the target: loaded once by the keeper, then called in a forked child for each run."""

import base64
import dis
import gc
import os
import pickle
import pkgutil
import random
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module, util
from types import CodeType
from typing import Any, NoReturn

from tunery_runner.keeper.protocol import RETURNED, FunctionCall

_LOADING_SECONDS = 600


class LoadError(Exception):
    """The reason, and the traceback."""


def load(call: FunctionCall) -> Callable[..., Any]:
    own_path = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))  # perhaps from target.env
    sys.path[:] = dict.fromkeys([os.getcwd(), *own_path, *sys.path, *call.search_path])
    signal.alarm(_LOADING_SECONDS)
    try:
        function = _find(call)
        if not callable(function):
            raise TypeError(f"a {type(function).__name__} cannot be called")
        if code := getattr(function, "__code__", None):
            _import_ahead(code)
    except (Exception, SystemExit) as error:
        raise LoadError(f"cannot load the function: {error!r}", traceback.format_exc()) from None
    finally:
        signal.alarm(0)
    sys.stdout.flush()
    gc.freeze()  # or each child's first collection would copy all the imported modules' pages, on the clock
    return function


def fork(
    function: Callable[..., Any], call: FunctionCall, stdout: int, stderr: int, closed: list[int]
) -> int:
    if pid := os.fork():
        return pid
    try:
        os.setsid()
        os.dup2(stdout, 1)
        os.dup2(stderr, 2)
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGCHLD, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        for descriptor in closed:
            os.close(descriptor)
        _call(function, call.arguments)
    finally:
        os._exit(1)


def _call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> NoReturn:
    _seed_global_generators(arguments[-1])
    status = 1
    try:
        value = function(*arguments)
        with suppress(TypeError, ValueError):
            value = float(value)
        sys.stdout.flush()
        os.write(1, f"\n{RETURNED}{value!r:.200}\n".encode())
        status = 0
    except BaseException as error:
        traceback.print_exception(error.with_traceback(error.__traceback__ and error.__traceback__.tb_next))
        sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def _seed_global_generators(seed: int) -> None:
    """Without this, every child would draw the same numbers from numpy, whatever its seed."""
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed % 2**32)


def _find(call: FunctionCall) -> object:
    if call.reference is None:
        return pickle.loads(base64.b64decode(call.pickled or ""))
    place, _, name = call.reference.rpartition(":")
    if not place.endswith(".py"):
        return pkgutil.resolve_name(call.reference)
    folder, file = os.path.split(os.path.abspath(place))
    sys.path.insert(0, folder)
    stem = file.removesuffix(".py")
    spec = util.spec_from_file_location(stem, f"{folder}/{file}")
    assert spec and spec.loader
    module = util.module_from_spec(spec)
    sys.modules.setdefault(stem, module)
    spec.loader.exec_module(module)
    return getattr(module, name)


def _import_ahead(code: CodeType) -> None:
    """Imports in the function's own body are not to be counted either."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "IMPORT_NAME":
            with suppress(Exception):  # the function meets the same error, and may expect it
                import_module(instruction.argval)
