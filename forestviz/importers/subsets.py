"""The sets of categories by which one tree splits. They are handled together, since a model has many."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from forestviz.importers.damage import require
from forestviz.kernels.structs import MASK_BITS, Array
from forestviz.model.arrays import ranges
from forestviz.text.messages import model_files as messages


class Subsets(NamedTuple):
    nodes: Array
    sizes: Array  # By node.
    codes: Array  # The sets, end to end.

    @classmethod
    def of(cls, by_node: Mapping[int, Array]) -> "Subsets":
        sizes = np.array([len(codes) for codes in by_node.values()], np.int64)
        codes = np.concatenate([np.empty(0, np.int64), *by_node.values()])
        return cls(np.array(list(by_node), np.int64), sizes, codes)

    def only(self, chosen: Array) -> "Subsets":
        """`chosen` is a mask, or positions in `nodes`."""
        starts, sizes = (np.cumsum(self.sizes) - self.sizes)[chosen], self.sizes[chosen]
        return Subsets(self.nodes[chosen], sizes, self.codes[ranges(starts, sizes)])

    def complemented(self, is_chosen: Array, n_categories: Array) -> "Subsets":
        """Both arrays are by set. The codes of every set come out in rising order."""
        width, places = int(n_categories.max()), np.arange(len(self.nodes))
        require(n_categories > 0, messages.unknown_column)
        require((self.codes >= 0) & (self.codes < n_categories.repeat(self.sizes)), messages.unknown_column)
        # A set and a code make one key. A key that occurs twice cancels out.
        inside = np.sort((places * width).repeat(self.sizes) + self.codes)
        require(np.diff(inside) > 0, messages.unknown_column)
        every = ranges(places[is_chosen] * width, n_categories[is_chosen])
        owners, codes = np.divmod(np.setxor1d(inside, every, assume_unique=True), width)
        return Subsets(self.nodes, np.bincount(owners, minlength=len(places)), codes)

    def written(self) -> tuple[Array, Array]:
        """Each set's threshold, and the tree's `listed`, as `kernels.structs` describes them."""
        owners = np.arange(len(self.nodes)).repeat(self.sizes)
        bits = np.left_shift(1, np.minimum(self.codes, MASK_BITS))
        thresholds = np.bincount(owners, bits, len(self.nodes)).astype(np.float64)
        is_long = thresholds >= 2.0**MASK_BITS
        sizes = self.sizes[is_long]
        starts = np.cumsum(sizes) - sizes
        thresholds[is_long] = -1 - starts - np.arange(len(sizes))
        return thresholds, np.insert(self.codes[is_long[owners]], starts, sizes).astype(np.int32)


NO_SUBSETS = Subsets.of({})


def set_bits(words: Any) -> Array:
    """The members of a set that is held in 32-bit words."""
    return np.flatnonzero(np.unpackbits(np.array(words, "<u4").view(np.uint8), bitorder="little"))
