"""The one decorator that every kernel passes through."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise; NaN and infinity keep their meaning.
FAST_MATH = {"reassoc", "contract", "nsz"}
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": FAST_MATH}
_PACKAGE = Path(__file__).parents[1]


def kernel(function: Function) -> Function:
    """Compile on first call, and keep the result on disk."""
    dispatcher = numba.njit(**_OPTIONS, no_cfunc_wrapper=True)(function)  # noqa: TID251
    dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """A part of other kernels, which Python never calls."""
    options = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**_OPTIONS, **options)(function))  # noqa: TID251


@cache
def _digest(path: Path) -> str:
    """Of a module and all that it imports from the package, since Numba misses a change to a callee elsewhere."""
    source = path.read_text(encoding="utf-8")
    imports = re.findall(r"^from subtyper\.([\w.]+) import (\w*)", source, re.MULTILINE)
    modules = [_PACKAGE / f"{name.replace('.', '/')}.py" for each in imports for name in (each[0], ".".join(each))]
    return hashlib.sha256("".join([source, *map(_digest, filter(Path.is_file, modules))]).encode()).hexdigest()[:16]


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], path: str) -> None:
        self._py_file, self._module = path, function.__module__

    @classmethod
    def from_function(cls, function: Callable[..., Any], path: str) -> "_Locator":
        return cls(function, path)

    def get_cache_path(self) -> str:
        root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("subtyper"))
        return str(root / f"{self._module}-{self.get_source_stamp()}")

    def get_source_stamp(self) -> str:
        return _digest(Path(self._py_file))

    def get_disambiguator(self) -> str:
        return "kernel"


class _Storage(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A cache only saves time: a damaged one is started afresh, and one that cannot be written is done without."""

    _impl_class = _Storage

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Numba's own method first imports its whole compiler, which a cached kernel does not need.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)
