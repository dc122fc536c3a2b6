"""Growth up to a limit of leaves, in which the split that gains most is made first.

A node is split as soon as it is searched, but only on trial: its children wait in a heap, which is the first
`used[HEAPED]` pending nodes. Whenever the stack above the heap runs out, the best split is accepted and its
children go on the stack, or it is undone if its branches would take `used[LEAVES]` over the limit.
"""

from forestviz.kernels.jit import inner
from forestviz.kernels.structs import DROPPED, HEAPED, LEAVES, PENDING, Array, Struct, TreeBuffers
from forestviz.kernels.tree_writer import make_leaf


@inner
def defer_children(tree: TreeBuffers, first: int, parent: int, gain: float) -> None:
    """Move the pending nodes from `first` on into the heap. Their order on the stack does not matter."""
    pending, used = tree.pending, tree.used
    spare = used[PENDING]
    for place in range(first, spare):
        child = pending[place]
        child.parent, child.parent_gain = parent, gain
        child.n_constant = 0  # The stack of constant columns holds only for one line of nodes.
        pending[spare] = child
        pending[place] = pending[used[HEAPED]]
        _sift_up(pending, used[HEAPED], pending[spare])
        used[HEAPED] += 1


@inner
def accept_best(tree: TreeBuffers, max_leaves: int) -> None:
    pending, used = tree.pending, tree.used
    parent, spare = pending[0].parent, used[PENDING]
    while used[HEAPED] and pending[0].parent == parent:
        used[HEAPED] -= 1
        pending[spare] = pending[used[HEAPED]]
        pending[used[HEAPED]] = pending[0]
        if used[HEAPED]:
            _sift_down(pending, used[HEAPED], pending[spare])
    node = tree.nodes[parent]
    if used[LEAVES] + node.n_children - 1 <= max_leaves:
        used[LEAVES] += node.n_children - 1
        return
    for child in range(node.first_child, node.first_child + node.n_children):
        tree.nodes[child].kind = DROPPED
    make_leaf(node)
    used[PENDING] = used[HEAPED]


@inner
def _is_before(one: Struct, other: Struct) -> bool:
    """Siblings are equal, so they leave the heap together."""
    is_tied = one.parent_gain == other.parent_gain
    return bool(one.parent < other.parent if is_tied else one.parent_gain > other.parent_gain)


@inner
def _sift_up(heap: Array, hole: int, entry: Struct) -> None:
    while hole and _is_before(entry, heap[(hole - 1) >> 1]):
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = entry


@inner
def _sift_down(heap: Array, size: int, entry: Struct) -> None:
    hole, child = 0, 1
    while child < size:
        child += child + 1 < size and _is_before(heap[child + 1], heap[child])
        if not _is_before(heap[child], entry):
            break
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    heap[hole] = entry
