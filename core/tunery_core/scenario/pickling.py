"""A Python function as text that a runner can load."""

import base64
import inspect
import io
import operator
import os
import site
import sysconfig
from annotationlib import Format, get_annotations
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType, LazyImportType
from typing import Any

import cloudpickle

from tunery_core.errors import InputError


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also takes lazy imports, and annotations that name what only a type checker imports."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, LazyImportType):
            return operator.getitem, ([value.resolve()], 0)
        if isinstance(value, FunctionType):
            try:
                get_annotations(value)
            except NameError:
                value.__annotations__ = get_annotations(value, format=Format.STRING)
        return super().reducer_override(value)


def _is_installed(path: str) -> bool:
    libraries = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    return path.startswith(libraries)


def pickled(function: Callable[..., Any]) -> str:
    """The caller's own module goes by value, since a runner may have no way to import it."""
    with suppress(ValueError):  # some built-in functions have no signature
        try:
            inspect.signature(function, annotation_format=Format.STRING).bind(None, None, None)
        except TypeError:
            raise InputError(
                "the function must take three arguments", "Write f(config, instance, seed)."
            ) from None
    module = inspect.getmodule(function)
    by_value = module is not None and not _is_installed(getattr(module, "__file__", None) or os.__file__)
    by_value = by_value and getattr(module, "__name__", "") not in cloudpickle.list_registry_pickle_by_value()
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        _Pickler(buffer := io.BytesIO()).dump(function)
        return base64.b64encode(buffer.getvalue()).decode()
    except Exception as error:
        remedy = "Let it open files and connections itself, or name it as 'file.py:name'."
        raise InputError(f"the function cannot be sent to a run: {error}", remedy) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
