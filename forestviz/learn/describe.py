"""A tree's splits and leaves in words."""

import math
from typing import TYPE_CHECKING

import numpy as np

from forestviz.kernels.records import CUT, EACH, LAST, SPREAD, Array
from forestviz.table.wording import count_text, cut_text, list_text, number_text

if TYPE_CHECKING:
    from forestviz.learn.tree import Tree


def branch_texts(
    tree: "Tree", node: int, known: Array | None = None, here: Array | None = None, most: int = 10**9
) -> list[str]:
    """What a row's value must be to take each branch, such as "≤ 4.5" or "red, blue or missing".

    `known` is the column's sorted values, which decide the digits of a cut. `here` is the values of the rows
    at the node: given those, only the cases that occur are mentioned. Lists stop after `most` categories.
    """
    split = tree.nodes[node]
    column = tree.schema[split["feature"]]
    missing, n_children = int(split["missing"]), int(split["n_children"])
    shared = " or some missing" * bool(missing == SPREAD and here is not None and np.isnan(here).any())
    if split["kind"] == EACH:
        texts = [*column.categories, "missing"][:n_children]
        weights = tree.nodes["weight"][tree.children(node)]
        return [text + shared * bool(weight) for text, weight in zip(texts, weights, strict=True)]
    if split["kind"] == CUT:
        if math.isinf(split["threshold"]):
            return ["known", "missing"]
        cut = cut_text(column, float(split["threshold"]), known)
        texts = [f"≤ {cut}{shared}", f"> {cut}{shared}", "missing"][:n_children]
        if n_children == 2 and missing >= 0 and (here is None or np.isnan(here).any()):
            texts[missing] += " or missing"
        return texts

    is_listed = tree.branches(node, np.arange(len(column.categories))) != missing
    counts = np.bincount(
        np.empty(0, int) if here is None else here[here >= 0].astype(int), minlength=len(is_listed)
    )
    commonest = np.argsort(-counts, kind="stable")  # These are named first, in case the list is cut short.
    named = list_text([column.categories[code] for code in commonest[is_listed[commonest]]], most)
    rest = "any other or missing"
    if here is not None:
        others = [column.categories[code] for code in commonest[(~is_listed & (counts > 0))[commonest]]]
        cases = [
            (list_text(others, most), others),
            ("unseen", (here < 0).any()),
            ("missing", np.isnan(here).any()),
        ]
        rest = " or ".join(text for text, occurs in cases if occurs)
    return [named, rest or "any other"] if missing == LAST else [rest or "any other", named]


def condition_text(name: str, branch_text: str, is_cut: bool) -> str:
    return f"{name} {branch_text}" if is_cut and branch_text[0] in "≤>" else f"{name} is {branch_text}"


def prediction_text(tree: "Tree", node: int) -> str:
    return tree.classes[tree.nodes["label"][node]] if tree.classes else number_text(tree.output(node)[0])


def tree_text(tree: "Tree") -> str:
    def leaf(node: int) -> str:
        weight = tree.nodes["weight"][node]
        wrong = weight * (1 - tree.output(node).max()) if tree.classes else 0
        misses = f", {count_text(wrong)} wrong" if wrong > 1e-9 else ""
        return f"{prediction_text(tree, node)} ({count_text(weight)}{misses})"

    order, _, depths, _ = tree.structure()
    conditions: dict[int, str] = {}
    lines = []
    for node in order.tolist():
        if node:
            lines.append("|   " * (depths[node] - 1) + conditions.pop(node))
        if not tree.is_leaf(node):
            name, is_cut = tree.schema[tree.nodes["feature"][node]].name, tree.nodes["kind"][node] == CUT
            for child, text in zip(tree.children(node), branch_texts(tree, node), strict=True):
                conditions[child] = condition_text(name, text, is_cut)
        elif node:
            lines[-1] += f": {leaf(node)}"
    return "\n".join(lines) or leaf(0)
