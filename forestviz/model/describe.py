"""A tree's splits and leaves in words."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from forestviz.kernels.structs import CUT, EACH, SPREAD, Array
from forestviz.model.nodes import Nodes
from forestviz.model.split import Split
from forestviz.table.value_text import cut_text
from forestviz.text.figures import count_text, number_text
from forestviz.text.phrases import list_text


def branch_texts(
    tree: Nodes, node: int, known: Array | None = None, here: Array | None = None, most: int = 10**9
) -> list[str]:
    return split_texts(tree.split(node), known, here, most, tree.weight(tree.children(node)))


def split_texts(
    split: Split, known: Array | None, here: Array | None, most: int, weights: Array | None = None
) -> list[str]:
    """What a row's value must be to take each branch, such as "≤ 4.5" or "red, blue or missing".

    `known` is the column's sorted values, which decide the digits of a cut. `here` is the values of the rows
    at the node: given those, only the cases that occur are mentioned. Lists stop after `most` categories.
    `weights` tells which branches are empty, and so get no share of the missing values.
    """
    column, missing, n_children = split.column, split.missing, split.n_children
    any_missing = here is not None and bool(np.isnan(here).any())
    shared = " or some missing" * (missing == SPREAD and any_missing)
    if split.kind == EACH:
        texts = [*column.categories, "missing"][:n_children]
        return [text + shared * bool(weights is None or weights[i]) for i, text in enumerate(texts)]
    if split.cut == math.inf:
        return ["known", "missing"]
    joins_a_side = n_children == 2 and missing >= 0 and (here is None or any_missing)
    if split.cut is not None:
        cut = cut_text(column, split.cut, known)
        texts = [f"≤ {cut}", f"> {cut}"]
    else:
        texts = _subset_texts(split, here, most, joins_a_side)
    if joins_a_side:
        texts[missing] = f"{texts[missing]} or missing" if texts[missing] else "missing"
    return [texts[0] + shared, texts[1] + shared, "missing"][:n_children]


def _subset_texts(split: Split, here: Array | None, most: int, rest_has_missing: bool) -> list[str]:
    categories = split.column.categories
    is_listed = np.zeros(len(categories), np.bool_)
    is_listed[list(split.listed)] = True
    counts = np.bincount(
        np.empty(0, int) if here is None else here[here >= 0].astype(int), minlength=len(categories)
    )
    commonest = np.argsort(-counts, kind="stable")  # These are named first, in case the list is cut short.

    def names(among: Array) -> str:
        codes = commonest[among[commonest]]
        return list_text([categories[code] for code in (*sorted(codes[:most]), *codes[most:])], most)

    named = names(is_listed & (counts > 0)) or names(is_listed) or "none"
    rest = "any other"
    if here is not None:
        cases = [names(~is_listed & (counts > 0)), "unseen" * bool((here < 0).any())]
        rest = " or ".join(filter(None, cases)) or ("" if rest_has_missing else rest)
    return [named, rest] if split.missing & 1 else [rest, named]


def condition_text(name: str, branch_text: str, is_cut: bool) -> str:
    return f"{name} {branch_text}" if is_cut and branch_text[0] in "≤>" else f"{name} is {branch_text}"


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
    weight, wrong = count_text(tree.weight(node)), wrong_weight(tree, node)
    return f"{weight}, {count_text(wrong)} wrong" if wrong else weight


def tree_text(
    tree: Nodes,
    paths: bool = False,
    branches_of: Callable[[int], list[str]] | None = None,
    size_of: Callable[[int], str] | None = None,
) -> str:
    """Whoever has the rows can say more about a node's branches and size than the tree alone can."""
    branches_of = branches_of or partial(branch_texts, tree)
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
            name, is_cut = tree.schema[tree.feature(node)].name, tree.kind(node) == CUT
            for child, text in zip(tree.children(node), branches_of(node), strict=True):
                conditions[child] = condition_text(name, text, is_cut)
        elif node:
            lines[-1] += f": {leaf(node)}"
        if node and paths:
            lines[-1] += f"  # node {node}, path {tree.path_along(structure.lineage(node))}"
    return "\n".join(lines) or leaf(0)
