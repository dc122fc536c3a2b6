"""The branches of the map of first splits, in words."""

import math
from decimal import Decimal

import numpy as np

from forestviz.analysis.ensemble.split_map import NO_SPLIT, OTHER, Branch, Side, SplitMap
from forestviz.model.conditions import cut_conditions
from forestviz.table.schema import Kind
from forestviz.text.language import tr, trn
from forestviz.text.messages.branches import Condition, branch_label, no_split
from forestviz.text.phrases import labelled, list_text

_MOST_LISTED = 8
_MOST_VALUES = 5000


def side_title(side: Side) -> str:
    titles = {Side.LEFT: tr("Next, on the left"), Side.RIGHT: tr("Next, on the right")}
    return titles.get(side, tr("First split"))


def column_name(split_map: SplitMap, feature: int) -> str:
    if feature == OTHER:
        return tr("other")
    return no_split() if feature == NO_SPLIT else split_map.run.model.schema[feature].name


def branch_name(split_map: SplitMap, branch: Branch) -> str:
    if branch.feature != OTHER:
        return column_name(split_map, branch.feature)
    return trn("{count} column", "{count} columns", len(_merged_columns(split_map, branch)))


def _merged_columns(split_map: SplitMap, branch: Branch) -> list[str]:
    """The commonest first."""
    return [column_name(split_map, each) for each, _ in split_map.columns_in(branch) if each != NO_SPLIT]


def usual_split(split_map: SplitMap, branch: Branch, most: int = 2) -> str:
    """What goes left, such as "≤ 4.5". A list stops after `most` categories."""
    if branch.feature == OTHER:
        return list_text(_merged_columns(split_map, branch), _MOST_LISTED)
    if branch.feature == NO_SPLIT:
        return ""
    column = split_map.run.model.schema[branch.feature]
    if split_map.splits_categories(branch):
        codes, _ = split_map.usual_subset(branch)
        if codes is None:
            return tr("a branch per value")
        names = list_text([column.categories[code] for code in codes], most)
        is_complete = len(split_map.categories[branch.feature]) == len(column.categories)
        return names if is_complete else tr("with {category}", category=column.categories[codes[0]])
    cuts = split_map.cuts_in(branch)
    median = float(cuts[(len(cuts) - 1) // 2])
    return tr("known") if median == math.inf else branch_label(_first_side(split_map, branch.feature, median))


def _first_side(split_map: SplitMap, feature: int, cut: float) -> Condition:
    """A sample of the rows decides its digits, since sorting them all would make the window wait."""
    column, values = split_map.run.model.schema[feature], split_map.run.dataset.values[:, feature]
    sample = values[:: 1 + len(values) // _MOST_VALUES]
    side = cut_conditions(column, cut, np.sort(sample[~np.isnan(sample)]))[0]
    is_long = column.kind is Kind.NUMBER and 10_000 <= abs(cut) < 1e15
    return side._replace(cut=f"{Decimal(side.cut):,}") if is_long else side


def branch_tip(split_map: SplitMap, branch: Branch) -> str:
    name, root = column_name(split_map, branch.feature), column_name(split_map, branch.root)
    titles = {
        Side.ROOT: tr("First split: {column}", column=name),
        Side.LEFT: tr("Next, on the left of {first}: {column}", first=root, column=name),
        Side.RIGHT: tr("Next, on the right of {first}: {column}", first=root, column=name),
    }
    count = trn(
        "{count} tree ({share:.0%})", "{count} trees ({share:.0%})", len(branch.trees), share=branch.share
    )
    return "\n".join([titles[branch.side], count, *_details(split_map, branch)])


def _details(split_map: SplitMap, branch: Branch) -> list[str]:
    if branch.feature == NO_SPLIT:
        return []
    if branch.feature == OTHER:
        columns = split_map.columns_in(branch)
        lines = [
            "  " + labelled(column_name(split_map, each), f"{count:,}")
            for each, count in columns[:_MOST_LISTED]
        ]
        n_more = len(columns) - _MOST_LISTED
        return [*lines, "  " + trn("{count} more", "{count} more", n_more)] if n_more > 0 else lines
    usual = usual_split(split_map, branch, _MOST_LISTED)
    if split_map.splits_categories(branch):
        codes, n_trees = split_map.usual_subset(branch)
        if codes is None:
            return [
                tr(
                    "There is a branch for each value. The left side shows the most common value, and the "
                    "right side shows the largest other branch."
                )
            ]
        return [
            trn("Left in {count} tree: {values}", "Left in {count} trees: {values}", n_trees, values=usual)
        ]
    lines = [tr("Left at the median cut: {values}", values=usual)]
    cuts = split_map.cuts_in(branch)
    cuts = cuts[cuts < math.inf]
    if len(cuts) and cuts[0] < cuts[-1]:
        low, high = (_first_side(split_map, branch.feature, float(cut)).cut for cut in cuts[[0, -1]])
        lines.append(tr("Cuts from {low} to {high}", low=low, high=high))
    return lines
