"""The nodes that encoded rows reach, in the forms of scikit-learn."""

import numpy as np
from scipy import sparse

from forestviz.kernels.structs import Array
from forestviz.model.tree import Tree


def end_nodes(tree: Tree, values: Array) -> Array:
    """Where each row ends. Of the nodes that share a row, the first of those that get the most."""
    rows, nodes, shares = tree.route(values)
    if len(shares):
        order = np.lexsort((nodes, -shares, rows))
        nodes = nodes[order[np.unique(rows[order], return_index=True)[1]]]
    return nodes.astype(np.intp)


def path_indicator(tree: Tree, values: Array) -> sparse.csr_matrix:
    rows, nodes, _ = tree.route(values)
    parents, steps = tree.structure().parents, []
    while len(rows):
        steps.append((rows, nodes))
        rows, nodes = rows[nodes > 0], parents[nodes[nodes > 0]]
    rows, nodes = map(np.concatenate, zip(*steps, strict=True))
    # Booleans, so that a node which several shares of a row pass counts once.
    is_reached = sparse.csr_matrix((np.ones(len(rows), np.bool_), (rows, nodes)), (len(values), tree.n_ids))
    return is_reached.astype(np.intp)
