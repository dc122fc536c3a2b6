"""What numba has no quick way to say. Slices skip the checks of their bounds, which slow small nodes."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable


def _view(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    whole, start, *stop = arguments
    view = context.make_array(signature.return_type)(context, builder, whole)
    length = builder.sub(stop[0] if stop else view.nitems, start)
    view.data, view.nitems = builder.gep(view.data, [start]), length
    view.shape = cgutils.pack_array(builder, [length])
    return view._getvalue()


@intrinsic
def part(typing_context: Any, array: Any, start: Any, stop: Any) -> Any:
    """`part(array, start, stop)` is `array[start:stop]`."""
    return array(array, types.intp, types.intp), _view


@intrinsic
def tail(typing_context: Any, array: Any, start: Any) -> Any:
    """`tail(array, start)` is `array[start:]`."""
    return array(array, types.intp), _view


def _add_terms(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    whole, index, *terms = arguments
    vector = ir.Constant(ir.VectorType(ir.DoubleType(), len(terms)), None)
    for lane, term in enumerate(terms):
        vector = builder.insert_element(vector, term, ir.IntType(32)(lane))
    cell = builder.gep(context.make_array(signature.args[0])(context, builder, whole).data, [index])
    cell = builder.bitcast(cell, vector.type.as_pointer())
    builder.store(builder.fadd(builder.load(cell, align=8), vector), cell, align=8)


@intrinsic
def add_pair(typing_context: Any, array: Any, start: Any, first: Any, second: Any) -> Any:
    """`array[start : start + 2] += first, second` as one instruction, which numba would not find."""
    return types.none(array, types.intp, *[types.float64] * 2), _add_terms


@intrinsic
def add_four(
    typing_context: Any, array: Any, start: Any, first: Any, second: Any, third: Any, last: Any
) -> Any:
    return types.none(array, types.intp, *[types.float64] * 4), _add_terms


def pick(condition: Any, yes: Any, no: Any) -> Any:
    """Compiled, this has the type of `yes`, and is never a jump that could be mispredicted."""
    return yes if condition else no


@type_callable(pick)
def _type_pick(context: Any) -> Any:
    return lambda condition, yes, no: (kind := types.unliteral(yes))(types.boolean, kind, kind)


@lower_builtin(pick, types.boolean, types.Number, types.Number)
def _lower_pick(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    picked = builder.select(*arguments)
    picked.set_metadata("unpredictable", builder.module.add_metadata([]))
    return picked


@intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Start bringing `array[index]` into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cell = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        to_read_data = [cgutils.int32_t(flag) for flag in (0, 3, 1)]
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(cell, cgutils.voidptr_t), *to_read_data])

    return types.none(array, types.intp), generate
