"""The decorators that turn Python into kernels."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from forestviz.kernels.cache import cache_folder
from forestviz.kernels.compiler import KernelCompiler, PartCompiler
from forestviz.text.messages.training import compiling_builder

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, passing an array costs no atomic reference count, which would dominate small nodes.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _KernelCache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first load all that its compiler needs, which is a quarter of the program's launch."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def has_code(self) -> bool:
        return Path(self.cache_path, self._cache_file._data_name(1)).exists()


def announce_compiling(name: str, is_cached: Callable[[], bool]) -> None:
    """Only the builder takes long enough to need a word."""
    if "." in name:
        logging.getLogger("forestviz").warning(compiling_builder())


# The last of these is called before this process compiles a kernel. It may wait for another process to do so.
BEFORE_COMPILING: list[Callable[[str, Callable[[], bool]], None]] = [announce_compiling]


def after_each_compile(action: Callable[[], object]) -> AbstractContextManager[object]:
    class Listener(event.Listener):
        def on_start(self, _: event.Event) -> None:
            pass

        def on_end(self, _: event.Event) -> None:
            action()

    return cast(AbstractContextManager[object], event.install_listener("numba:compile", Listener()))


def kernel(function: Function) -> Function:
    """An entry point, called from Python and cached on disk. It must get one set of argument types."""
    compiled = numba.njit(pipeline_class=KernelCompiler, forceinline=False, **_OPTIONS)(function)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        cache = compiled._cache = _KernelCache(function)
    except RuntimeError:  # Nowhere is writable, so each process compiles for itself.
        return cast(Function, compiled)
    finally:
        numba.config.CACHE_DIR = users_folder
    load_or_compile = compiled._compile_for_args

    def on_first_call(*arguments: Any) -> Any:
        if not cache.has_code():
            BEFORE_COMPILING[-1](function.__qualname__, cache.has_code)
        return load_or_compile(*arguments)

    compiled._compile_for_args = on_first_call
    return cast(Function, compiled)


def specialised_kernel(function: Function, kind: type) -> Function:
    """A kernel of its own for one class of an argument. It is named `function.Class`."""
    copy = FunctionType(function.__code__, function.__globals__)
    copy.__qualname__ = f"{function.__name__}.{kind.__name__}"
    return kernel(cast(Function, copy))


def inner(function: Function) -> Function:
    """A part of a kernel. Called from Python it runs uncompiled, unless it needs `intrinsics`."""
    register = numba.extending.register_jitable(pipeline_class=PartCompiler, forceinline=True, **_OPTIONS)
    return cast(Function, register(function))


def subroutine(function: Function) -> Function:
    """A long part that is called from several places, and so is not copied into each."""
    register = numba.extending.register_jitable(pipeline_class=PartCompiler, forceinline=False, **_OPTIONS)
    return cast(Function, register(function))
