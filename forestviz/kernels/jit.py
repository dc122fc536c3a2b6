"""The two decorators that turn Python into kernels."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from forestviz.kernels.cache import cache_folder
from forestviz.kernels.compiler import KernelCompiler, PartCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, passing an array costs no atomic reference count, which would dominate small nodes.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _KernelCache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first load all that its compiler needs, which is a quarter of the program's launch."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Function) -> Function:
    """An entry point, called from Python and cached on disk."""
    compiled = numba.njit(pipeline_class=KernelCompiler, **_OPTIONS)(function)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    with suppress(RuntimeError):  # Nowhere is writable, so each process compiles for itself.
        compiled._cache = _KernelCache(function)
    numba.config.CACHE_DIR = users_folder
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """A part of a kernel. Called from Python it runs uncompiled, unless it needs `intrinsics`."""
    register = numba.extending.register_jitable(pipeline_class=PartCompiler, forceinline=True, **_OPTIONS)
    return cast(Function, register(function))
