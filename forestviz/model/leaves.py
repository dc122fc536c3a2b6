"""Read and write the outputs of many nodes at once. `kernels.routes` describes their form."""

from collections.abc import Iterable

import numpy as np

from forestviz.kernels.routes import FLAG, INDEX_SHIFT, ROUTE, Outputs, index_of
from forestviz.kernels.structs import Array
from forestviz.model.arrays import likeliest, ranges


def read_outputs(outputs: Outputs, nodes: Array) -> tuple[Array, Array, Array]:
    """How many outputs each of the nodes has, and then the index and the value of them all, node by node."""
    leaves = outputs.leaves[nodes]
    is_mixed = leaves["first"] > 0
    counts = np.where(is_mixed, leaves["number"], 1).astype(np.intp)
    indices = np.repeat(index_of(leaves), counts).astype(np.uint16)
    values = np.repeat(leaves["number"], counts)
    places = ranges(leaves["first"][is_mixed].astype(np.intp) - 1, counts[is_mixed])
    of_mixed = np.repeat(is_mixed, counts)
    indices[of_mixed] = outputs.classes[places]
    values[of_mixed] = outputs.shares[places]
    return counts, indices, values


def as_ranges(outputs: Outputs, nodes: Array) -> tuple[Array, Array, Array, Array]:
    """As in a `NodeTable`: the start and the count of each node's outputs, and their indices and values."""
    leaves = outputs.leaves[nodes]
    has_one = leaves["first"] == 0
    starts = np.where(has_one, len(outputs.shares) + np.cumsum(has_one), leaves["first"]) - 1
    indices = np.concatenate([outputs.classes, index_of(leaves[has_one]).astype(np.uint16)])
    values = np.concatenate([outputs.shares, leaves["number"][has_one]])
    return starts, np.where(has_one, 1, leaves["number"]).astype(np.intp), indices, values


def of_shares(shares: Array, votes: bool) -> Outputs:
    """A leaf for each line of an array of shape (leaves, classes)."""
    n_leaves, n_classes = shares.shape
    leaves = _mixed(np.full(n_leaves, n_classes), likeliest(shares), 0)
    classes = np.tile(np.arange(n_classes, dtype=np.uint16), 0 if votes else n_leaves)
    return Outputs(leaves, classes, shares.ravel(), votes)


def with_means(
    outputs: Outputs, groups: Iterable[tuple[Array, Array]], weights: Array, labels: Array
) -> Outputs:
    """Give some nodes the weighted mean of the class shares of others.

    A group has some nodes, and for each the parent that it counts towards. Its nodes may be
    the parents of an earlier group.
    """
    leaves, n_shares = outputs.leaves.copy(), len(outputs.shares)
    outputs = outputs._replace(leaves=leaves)
    for nodes, parents in groups:
        counts, classes, shares = read_outputs(outputs, nodes)
        cells, places = np.unique(np.repeat(np.int64(parents), counts) << 16 | classes, return_inverse=True)
        sums = np.bincount(places, shares * np.repeat(weights[nodes], counts))
        owners, owner_places, sizes = np.unique(cells >> 16, return_inverse=True, return_counts=True)
        leaves[owners] = _mixed(sizes, labels[owners], n_shares)

        new = slice(n_shares, n_shares + len(cells))
        if new.stop > len(outputs.shares):  # Twice the room, so that a deep tree is not copied at each level.
            room = 2 * new.stop
            outputs = Outputs(
                leaves, np.resize(outputs.classes, room), np.resize(outputs.shares, room), False
            )
        outputs.classes[new] = cells & 0xFFFF
        outputs.shares[new] = sums / np.bincount(owner_places, sums)[owner_places]
        n_shares = new.stop
    return Outputs(leaves, outputs.classes[:n_shares].copy(), outputs.shares[:n_shares].copy(), False)


def _mixed(counts: Array, labels: Array, start: int) -> Array:
    """Leaves whose classes follow one another from `start` on."""
    leaves = np.empty(len(counts), ROUTE)
    leaves["number"] = counts
    leaves["first"] = 1 + start + np.cumsum(counts) - counts
    leaves["bits"] = labels << INDEX_SHIFT | FLAG
    return leaves
