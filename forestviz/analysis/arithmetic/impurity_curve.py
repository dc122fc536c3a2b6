"""Entropy or the Gini index against one class's share, with a node and its branches as points."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forestviz.analysis.arithmetic.catalogue import OF_SPLITS, formulas_for, impurity_of
from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.gains import branch_labels
from forestviz.analysis.arithmetic.impurities import class_weights, gini_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.view import FormulaName
from forestviz.kernels.structs import Array
from forestviz.learn.split_scores import entropy
from forestviz.text.messages import worked as messages
from forestviz.text.messages.branches import branch_label

SHARES = (1 - np.cos(np.linspace(0, np.pi, 121))) / 2  # Closer together where the curve is steep.


class Point(NamedTuple):
    label: str
    share: float
    impurity: float


@dataclass(frozen=True, eq=False)
class ImpurityCurve:
    """With more than two classes, one share does not settle the impurity, which lies between two curves."""

    label: str  # Of the class whose share is meant.
    n_classes: int  # At the node, but at least 2.
    lowest: Array  # By `SHARES`, if the other rows all have one class.
    highest: Array  # The same, if they are spread evenly over the other classes.
    node: Point | None  # None if it has no rows.
    branches: tuple[Point, ...] = ()
    after: float | None = None  # The branches' weighted mean, if the gain is just the drop to that.

    @property
    def points(self) -> tuple[Point, ...]:
        return () if self.node is None else (self.node, *self.branches)


def measure_for(run: Run, formula: FormulaName | None) -> str:
    """Either "entropy" or "gini"."""
    if formula in ("entropy", "gain", "gain_ratio"):
        return "entropy"
    return "gini" if formula in ("gini", "gini_gain") or impurity_of(run) == "gini" else "entropy"


def impurity_curve(formula: FormulaName | None, focus: Focus) -> ImpurityCurve | str:
    """Or a sentence that says why there is none."""
    if not focus.routed.tree.classes:
        return messages.curve_needs_classes()
    if not focus.routed.can_replay:
        return messages.rows_are_not_known()
    measure = entropy if measure_for(focus.run, formula) == "entropy" else gini_of
    weights = class_weights(focus)
    n_classes = max(int(np.count_nonzero(weights)), 2)
    shown = 1 if len(weights) == 2 else int(weights.argmax())

    def curve(n_others: int) -> Array:
        return measure(np.column_stack([SHARES, *[(1 - SHARES) / n_others] * n_others]))

    def point(label: str, weights: Array) -> Point:
        shares = weights / weights.sum()
        return Point(label, float(shares[shown]), float(measure(shares)))

    name = (
        branch_label(focus.routed.condition(focus.node), 2, brief=True)
        if focus.node
        else messages.root_label()
    )
    node = point(name, weights) if weights.any() else None
    curves = focus.run.model.classes[shown], n_classes, curve(1), curve(n_classes - 1), node
    has_split = formula in OF_SPLITS and formula in formulas_for(focus.run)
    if node is None or not has_split or (trial := focus.trial) is None or trial.split is None:
        return ImpurityCurve(*curves)
    filled = [each for each in trial.branches if each.weight > 0]
    branches = tuple(map(point, branch_labels(trial), (each.class_weights for each in filled)))
    after = float(np.average([each.impurity for each in branches], weights=[each.weight for each in filled]))
    is_plain = math.isclose(node.impurity - after, trial.gain, abs_tol=1e-9)
    return ImpurityCurve(*curves, branches, after if is_plain else None)
