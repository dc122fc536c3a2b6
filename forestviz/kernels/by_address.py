"""Pass a large named tuple through the kernels as one address.

numba would copy every field at every call. `Scratch` alone has some 40 arrays of 7 numbers each.
"""

from typing import Any, TypeVar

from llvmlite.binding import create_target_data
from numba import types
from numba.core import cgutils
from numba.core.datamodel.models import PrimitiveModel
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    register_model,
    typeof_impl,
    unbox,
)

Kind = TypeVar("Kind", bound=type)


class Address(types.Type):
    """numba's type for it."""

    def __init__(self, whole: types.NamedTuple) -> None:
        self.whole = whole
        super().__init__(whole.instance_class.__name__)

    @property
    def key(self) -> Any:
        return self.whole

    @property
    def constants(self) -> dict[str, Any]:
        """The fields that have one value in all instances of the class."""
        return getattr(self.whole.instance_class, "fixed_fields", dict)()


def by_address(kind: Kind) -> Kind:
    """Decorates a NamedTuple. A kernel can then only read its fields by name, and cannot make one."""
    as_tuple = typeof_impl.dispatch(tuple)
    typeof_impl.register(kind, lambda value, context: Address(as_tuple(value, context)))
    return kind


@register_model(Address)
class _Model(PrimitiveModel):
    def __init__(self, manager: Any, kind: Address) -> None:
        super().__init__(manager, kind, manager.lookup(kind.whole).get_value_type().as_pointer())

    def from_argument(self, builder: Any, address: Any) -> Any:
        """Nothing writes to the tuple, so a loop need not read its fields again."""
        if "alwaysinline" not in builder.function.attributes:
            address.add_attribute("noalias")
            address.attributes.dereferenceable = address.type.pointee.get_abi_size(create_target_data(""))
        return address


@unbox(Address)
def _unbox(kind: Address, value: Any, c: Any) -> Any:
    whole = c.unbox(kind.whole, value)
    return NativeValue(cgutils.alloca_once_value(c.builder, whole.value), whole.is_error, whole.cleanup)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Address

    def generic_resolve(self, kind: Address, name: str) -> Any:
        return kind.whole[kind.whole.fields.index(name)]


@lower_getattr_generic(Address)
def _read_field(context: Any, builder: Any, kind: Address, address: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, address, 0, kind.whole.fields.index(name)))
