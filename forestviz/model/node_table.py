"""A tree as a plain table with a line for each node. Trees are built, edited and saved in this form."""

from typing import NamedTuple

from forestviz.kernels.structs import Array


class NodeTable(NamedTuple):
    """The root is node 0, siblings are adjacent, and a child comes after its parent.

    A node's output is the range `value_start` to `value_start + value_count` of the next two arrays. Splits
    may all have a `value_count` of 0. Their outputs are then the weighted means of their leaves'.
    """

    nodes: Array  # NODE
    output_indices: Array  # uint16: a class, or which of a row's totals a number is added to
    values: Array  # float64: a class's share, or the number
    listed: Array  # int32: the categories of long subsets, as `kernels.structs` describes
