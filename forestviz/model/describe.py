"""A tree as indented rules."""

from collections.abc import Callable
from functools import partial

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.model.conditions import node_conditions
from forestviz.model.nodes import Nodes
from forestviz.text.figures import number_text
from forestviz.text.messages.branches import condition_text
from forestviz.text.messages.tree_rows import weight_and_wrong


def prediction_text(tree: Nodes, node: int) -> str:
    return tree.classes[tree.label(node)] if tree.classes else number_text(tree.output(node)[0])


def _telling_texts(numbers: Array) -> list[str]:
    """Four digits each, or as many more as show how it differs from the nearest other number."""
    distinct, places = np.unique(numbers, return_inverse=True)
    sizes, gaps = np.abs(distinct), np.diff(distinct, prepend=-np.inf, append=np.inf)
    shared = np.log10(np.maximum(sizes / np.minimum(gaps[:-1], gaps[1:]), 1)).astype(int)
    digits = np.where(shared < 3, 4, np.minimum(shared + 3, 16))
    return [number_text(distinct[place], int(digits[place])) for place in places]


def wrong_weight(tree: Nodes, node: int) -> float:
    wrong = tree.weight(node) * (1 - tree.output(node).max()) if tree.classes else 0.0
    return float(wrong) if wrong > 1e-9 else 0.0


def _weight_text(tree: Nodes, node: int) -> str:
    return weight_and_wrong(tree.weight(node), wrong_weight(tree, node))


def _condition_texts(tree: Nodes, node: int) -> list[str]:
    return [condition_text(condition) for condition in node_conditions(tree, node)]


def tree_text(
    tree: Nodes,
    paths: bool = False,
    conditions_of: Callable[[int], list[str]] | None = None,
    size_of: Callable[[int], str] | None = None,
) -> str:
    """Whoever has the rows can say more about a node's branches and size than the tree alone can."""
    conditions_of = conditions_of or partial(_condition_texts, tree)
    size_of = size_of or partial(_weight_text, tree)
    structure = order, _, depths, sizes = tree.structure()
    leaves = np.flatnonzero(sizes == 1).tolist()
    if tree.classes:
        texts = [prediction_text(tree, node) for node in leaves]
    else:
        texts = _telling_texts(tree.value(leaves))
    predictions = dict(zip(leaves, texts, strict=True))

    def leaf(node: int) -> str:
        return f"{predictions[node]} ({size_of(node)})"

    conditions: dict[int, str] = {}
    lines = []
    for node in order.tolist():
        if node:
            lines.append("|   " * (depths[node] - 1) + conditions.pop(node))
        if not tree.is_leaf(node):
            conditions.update(zip(tree.children(node), conditions_of(node), strict=True))
        elif node:
            lines[-1] += f": {leaf(node)}"
        if node and paths:
            lines[-1] += f"  # node {node}, path {tree.path_along(structure.lineage(node))}"
    return "\n".join(lines) or leaf(0)
