"""Slices of contiguous arrays, without the checks for negative and overlong bounds that slow small nodes."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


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
