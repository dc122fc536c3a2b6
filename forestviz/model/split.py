"""One split as a value, apart from any tree."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from forestviz.kernels.branch import pick_branches
from forestviz.kernels.routes import ROUTE, write_route
from forestviz.kernels.structs import MASK_BITS, NODE, SUBSET, Array
from forestviz.table.schema import Column

SPLIT_FIELDS = ["kind", "feature", "threshold", "missing", "n_children"]


def branches_at(routes: Array, listed: Array, node: int, values: Array) -> Array:
    branches = np.empty(len(values), np.intp)
    pick_branches(routes, listed, int(node), np.array(values, np.float64), branches)
    return branches


@dataclass(frozen=True)
class Split:
    """`kind` and `missing` are as in `kernels.structs`."""

    feature: int
    column: Column
    kind: int
    missing: int
    n_children: int
    cut: float | None = None  # Infinite if the split is between known and missing.
    listed: tuple[int, ...] = ()  # A subset's listed categories, in order.

    @staticmethod
    def read_listed(threshold: float, listed: Array) -> tuple[int, ...]:
        """A subset's categories, from the mask or the place in `listed` that its threshold holds."""
        if threshold >= 0:
            return tuple(bit for bit in range(MASK_BITS) if int(threshold) >> bit & 1)
        start = int(-threshold)
        return tuple(listed[start : start + listed[start - 1]].tolist())

    def written(self) -> tuple[Array, Array]:
        """An array of one node that splits this way, and the `listed` array that goes with it."""
        is_long = bool(self.listed) and self.listed[-1] >= MASK_BITS
        mask = -1 if is_long else sum(1 << each for each in self.listed)
        threshold = mask if self.cut is None else self.cut
        node = np.zeros(1, NODE)
        node[SPLIT_FIELDS] = (self.kind, self.feature, threshold, self.missing, self.n_children)
        return node, np.array([len(self.listed), *self.listed] if is_long else [], np.int32)

    def branches(self, values: Array) -> Array:
        """The branch that each encoded value takes, or SPREAD or STOP."""
        (node,), listed = self.written()
        routes = np.zeros(1, ROUTE)
        write_route(node, routes[0])
        return branches_at(routes, listed, 0, values)

    @property
    def categories(self) -> tuple[str, ...] | None:
        """Those that go left, if this is a split into two subsets."""
        if self.kind != SUBSET:
            return None
        names = self.column.categories
        return tuple(compress(names, self.branches(np.arange(len(names))) == 0))
