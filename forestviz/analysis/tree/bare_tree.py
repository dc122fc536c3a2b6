"""A tree without rows, to be drawn from the statistics that it stores."""

import math
from dataclasses import replace
from decimal import ROUND_FLOOR, Context

import numpy as np

from forestviz.analysis.ranges import colour_range
from forestviz.analysis.tree.routed_tree import RoutedTree, WeightUnit
from forestviz.analysis.tree.summary import Summary
from forestviz.kernels.structs import SUBSET
from forestviz.model.conditions import split_conditions
from forestviz.model.tree import Tree
from forestviz.table.schema import Comparison, Kind
from forestviz.text.messages.branches import Condition

_CUT_DIGITS = 6


class BareTree(RoutedTree):
    """It has what a layout and its cards read, and nothing that needs a dataset."""

    def __init__(self, tree: Tree) -> None:
        self._take_tree(tree, show_pruned=False)
        self.fits_residuals = False
        self.logarithm = None
        self.weight_unit = WeightUnit.UNKNOWN
        self.means = self._node_means()
        self.value_range = colour_range(self.means[self.sizes == 1])

    def summary(self, node: int) -> Summary:
        tree, weight = self.tree, float(self.tree.weight(node))
        return Summary(
            weight=weight,
            class_weights=tree.output(node) * weight if tree.classes else np.empty(0),
            mean=float(self.means[node]),
            deviation=np.nan,
            draws=0,
            n_rows=0,
            n_unused=0,
            n_test=0,
            n_missing=0,
            test_error=np.nan,
            histogram=None,
            conditions=() if tree.is_leaf(node) else self._conditions(node),
        )

    def _conditions(self, node: int) -> tuple[Condition, ...]:
        split = self.tree.split(node)
        has_many_digits = split.column.kind is Kind.NUMBER and split.column.comparison is Comparison.DOUBLE
        if split.cut is not None and math.isfinite(split.cut) and has_many_digits:
            split = replace(split, cut=_rounded_down(split.cut))
        every_value = np.append(np.arange(len(split.column.categories)), np.nan)
        return tuple(split_conditions(split, None, every_value if split.kind == SUBSET else None))


def _rounded_down(cut: float) -> float:
    """A cut just below 3 must not read as "≤ 3". No rows tell how many digits matter, so a few are kept."""
    digits = max(_CUT_DIGITS, len(str(int(abs(cut)))) + 2)
    return float(Context(digits, ROUND_FLOOR).create_decimal(repr(cut)))
