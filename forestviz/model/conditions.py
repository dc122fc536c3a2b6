"""What a row's value must be to take each branch of a split."""

import math

import numpy as np

from forestviz.kernels.structs import EACH, SPREAD, Array
from forestviz.model.nodes import Nodes
from forestviz.model.split import Split
from forestviz.table.schema import Column
from forestviz.table.value_text import written_cut
from forestviz.text.messages.branches import Condition, Missing, Values


def node_conditions(
    tree: Nodes, node: int, known: Array | None = None, here: Array | None = None
) -> list[Condition]:
    return split_conditions(tree.split(node), known, here, tree.weight(tree.children(node)))


def split_conditions(
    split: Split, known: Array | None, here: Array | None, weights: Array | None = None
) -> list[Condition]:
    """`known` is the column's sorted values, which decide the digits of a cut.

    `here` is the values of the rows at the node: given those, only the cases that occur are included.
    `weights` tells which branches are empty, and so get no share of the missing values.
    """
    name = split.column.name
    only_missing = Condition(name, Values.MISSING)
    if split.cut == math.inf:
        return [Condition(name, Values.KNOWN), only_missing]
    any_missing = here is not None and bool(np.isnan(here).any())
    parts_two_levels = split.cut is not None and len(split.column.categories) == 2 and 0 <= split.cut < 1
    if split.kind == EACH or parts_two_levels:
        conditions = [
            Condition(name, Values.CATEGORIES, categories=(category,), codes=(code,))
            for code, category in enumerate(split.column.categories)
        ]
    elif split.cut is not None:
        conditions = cut_conditions(split.column, split.cut, known)
    else:
        conditions = _subset_conditions(split, here)
    conditions = [*conditions, only_missing][: split.n_children]

    if split.missing == SPREAD and any_missing:
        for branch, condition in enumerate(conditions):
            if split.kind != EACH or weights is None or weights[branch]:
                conditions[branch] = condition._replace(missing=Missing.SOME)
    elif split.kind != EACH and split.n_children == 2 and split.missing >= 0:
        joined = conditions[split.missing]
        if any_missing and joined.values is Values.ANY_OTHER:  # No other category occurs here.
            conditions[split.missing] = only_missing
        elif any_missing or here is None:
            conditions[split.missing] = joined._replace(missing=Missing.ALL)
    return conditions


def cut_conditions(column: Column, cut: float, known: Array | None) -> list[Condition]:
    text, is_strict = written_cut(column, cut, known)
    sides = (Values.BELOW_CUT, Values.FROM_CUT) if is_strict else (Values.UP_TO_CUT, Values.ABOVE_CUT)
    return [Condition(column.name, side, text) for side in sides]


def default_branch(split: Split) -> int:
    """Of a split into two subsets, the branch that takes every category that is not listed."""
    return split.missing & 1


def _subset_conditions(split: Split, here: Array | None) -> list[Condition]:
    name, categories = split.column.name, split.column.categories
    is_listed = np.zeros(len(categories), np.bool_)
    is_listed[list(split.listed)] = True
    seen = np.empty(0, int) if here is None else here[here >= 0].astype(int)
    counts = np.bincount(seen, minlength=len(categories))
    commonest = np.argsort(-counts, kind="stable")

    def among(is_included: Array) -> Condition:
        codes = tuple(commonest[is_included[commonest]].tolist())
        names = tuple(categories[code] for code in codes)
        return Condition(name, Values.CATEGORIES, categories=names, codes=codes)

    occurs = counts > 0
    listed = among(is_listed & occurs if (is_listed & occurs).any() else is_listed)
    any_unseen = here is not None and bool((here < 0).any())
    rest = among(~is_listed & occurs)._replace(takes_unseen=any_unseen)
    if not rest.categories and not any_unseen:
        rest = Condition(name, Values.ANY_OTHER)
    return [listed, rest] if default_branch(split) else [rest, listed]
