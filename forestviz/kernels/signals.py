"""How the threads that grow one tree hand out jobs. A job takes microseconds, so they spin rather than sleep.

A job has a part for each thread. The leading thread does its own, and then any that no helper has claimed. So
it never waits for a helper that is not running. `signals` is int64 (threads, SIGNALS), with a line for each.
"""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from forestviz.kernels.jit import inner
from forestviz.kernels.structs import Array

SIGNALS = 32  # So many that no two threads' signals share a line of the processor's cache.
_LATEST_JOB = 0  # In the leader's line. Jobs are numbered from 1.
_CLAIMED, _DONE = 0, 1  # In a helper's line: the latest job for each.
_PATIENCE = 50_000  # Looks for a job, which take about a millisecond.
_IS_X86 = binding.get_process_triple().startswith("x86")


def _cell(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


@intrinsic
def _read(typing_context: Any, array: Any, index: Any) -> Any:
    """`array[index]`, and all that its writer wrote before it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_cell(context, builder, signature, arguments), "acquire", 8)

    return types.int64(array, types.intp), generate


@intrinsic
def _exchange_larger(typing_context: Any, array: Any, index: Any, number: Any) -> Any:
    """In one step, raise `array[index]` to the number, and return what it was."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cell = _cell(context, builder, signature, arguments)
        return builder.atomic_rmw("max", cell, arguments[2], "acq_rel")

    return types.int64(array, types.intp, types.int64), generate


@intrinsic
def _write(typing_context: Any, array: Any, index: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store_atomic(arguments[2], _cell(context, builder, signature, arguments), "release", 8)

    return types.none(array, types.intp, types.int64), generate


@intrinsic
def _pause(typing_context: Any) -> Any:
    """Leave the core to any other thread that shares it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        if _IS_X86:
            kind = ir.FunctionType(ir.VoidType(), [])
            builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.sse2.pause"), [])

    return types.none(), generate


@inner
def post_job(signals: Array) -> int:
    """Returns the job's number."""
    job = signals[0, _LATEST_JOB] + 1
    _write(signals[0], _LATEST_JOB, job)
    return job


@inner
def await_job(signals: Array, last_job: int) -> int:
    """The number of a later job, or 0 if none comes soon."""
    for _ in range(_PATIENCE):
        job = _read(signals[0], _LATEST_JOB)
        if job > last_job:
            return job
        _pause()
    return 0


@inner
def claim_part(signals: Array, thread: int, job: int) -> bool:
    own = signals[thread]
    return bool(_read(own, _CLAIMED) < job and _exchange_larger(own, _CLAIMED, job) < job)


@inner
def finish_part(signals: Array, thread: int, job: int) -> None:
    _write(signals[thread], _DONE, job)


@inner
def await_parts(signals: Array, job: int) -> None:
    for thread in range(1, len(signals)):
        while _read(signals[thread], _DONE) < job:
            _pause()
