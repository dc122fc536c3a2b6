"""What one split, any split, would do to a node's rows."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from forestviz.analysis.audit.arithmetic import Working
from forestviz.analysis.audit.replay import NodeRows
from forestviz.kernels.structs import C45, EACH, SUBSET, Array
from forestviz.learn.split_context import EMPTY_SIDE
from forestviz.learn.split_scores import COUNT, WEIGHT, entropy, ratio
from forestviz.model.split import Split

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Branch:
    """A child as the tree would have it, with its share of any rows that C4.5 spreads."""

    label: str
    n_rows: int
    weight: float
    class_weights: Array  # Empty for numbers.
    mean: float  # NaN for classes, and for an empty branch.
    impurity: float


@dataclass(frozen=True, eq=False)
class Trial:
    split: Split | None  # None if the column is constant.
    text: str
    flaw: str  # Why no edit can make this split; empty if one can.
    is_allowed: bool = False  # By the leaf minimum, which an edit overrides.
    branches: tuple[Branch, ...] = ()
    gain: float = math.nan
    gain_ratio: float = math.nan
    penalty: float = 0.0
    held_out_gain: float = math.nan
    formula: str = ""  # Each of its lines has a line of `arithmetic`.
    arithmetic: str = ""


def try_split(
    rows: NodeRows, feature: int, cut: float | None = None, categories: Collection[str] | None = None
) -> Trial:
    """With neither a cut nor the categories that go left, the column's best split."""
    split = rows.context.split(feature, cut, categories) if rows.context.codes(feature).any() else None
    if split is None:
        name = rows.replay.training.schema[feature].name
        return Trial(None, name, f"“{name}” does not vary among the node's rows.")
    return weigh_split(rows, split)


def weigh_split(rows: NodeRows, split: Split) -> Trial:
    context, plan, n = rows.context, rows.context.plan, split.n_children
    groups = split.branches(context.values(split.feature))
    is_spread = groups < 0
    groups[is_spread] = n
    tallies, impurities = context.tally(groups, n + 1), context.impurities(groups, n + 1)
    known, spread = tallies[:n], tallies[n]

    working = Working(plan, context.weight)
    before = context.impurities(is_spread.astype(np.intp), 2)[0] if spread[COUNT] else context.impurity
    gain = working.drop(
        before, known[:, WEIGHT], impurities[:n], context.score.drop(known), bool(spread[COUNT])
    )
    penalty = 0.0
    if plan.params.algorithm == C45 and split.cut is not None:
        penalty = float(context.candidates_of(split.feature).penalties[split.feature])
        gain = working.penalise(gain, penalty) if penalty else gain
    elif split.kind == SUBSET and (
        smoothing := context.candidates_of(split.feature).smoothings[split.feature]
    ):
        penalty = gain - context.smoothed_drop(split.feature, groups) / context.weight * plan.impurity_unit
        penalty = penalty if penalty > _ROUNDING * gain else 0.0
        n_values = len(np.unique(context.codes(split.feature)))
        gain = working.smooth(gain, penalty, smoothing, n_values) if penalty else gain
    split_info = float(entropy(tallies[:, WEIGHT] / tallies[:, WEIGHT].sum()))
    gain_ratio = (
        working.split_rows(gain, split_info) if rows.replay.has_ratio and split_info > 0 else math.nan
    )

    children = known.copy()
    if spread[COUNT]:
        children += ratio(known[:, WEIGHT, None], known[:, WEIGHT].sum()) * spread
        children[:, COUNT] = known[:, COUNT] + spread[COUNT] * (known[:, COUNT] > 0)
        impurities = context.score.class_impurities(children)
    labels, counts = rows.branch_texts(split, children[:, WEIGHT]), children[:, COUNT].astype(int).tolist()
    weights, class_weights, centres = rows.contents(children)
    scaled = (impurities[:n] * plan.impurity_unit).tolist()
    return Trial(
        split=split,
        text=rows.text(split),
        flaw="" if split.kind == EACH or all(counts) else EMPTY_SIDE,
        is_allowed=bool(context.allows(known, split.cut is not None)),
        branches=tuple(
            map(Branch, labels, counts, weights.tolist(), class_weights, centres.tolist(), scaled)
        ),
        gain=gain,
        gain_ratio=gain_ratio,
        penalty=penalty,
        held_out_gain=float(rows.folds.judge(split).sum()),
        formula="\n".join(working.formulas),
        arithmetic="\n".join(working.lines),
    )
