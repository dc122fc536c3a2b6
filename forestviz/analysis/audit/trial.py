"""What one split, any split, would do to a node's rows."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from forestviz.analysis.audit.replay import NodeRows
from forestviz.kernels.structs import C45, EACH, SUBSET, TIE, Array
from forestviz.learn.split_scores import COUNT, WEIGHT, entropy, ratio
from forestviz.model.split import Split
from forestviz.text.facts import Fact
from forestviz.text.messages.arithmetic import (
    CutPenalty,
    Drop,
    GainRatio,
    KnownShare,
    Smoothing,
    Step,
    written_out,
)
from forestviz.text.messages.audit import trial_column_is_constant
from forestviz.text.messages.branches import Condition
from forestviz.text.messages.edits import edit_leaves_empty_side

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Branch:
    """A child as the tree would have it, with its share of any rows that C4.5 spreads."""

    condition: Condition
    n_rows: int
    weight: float
    class_weights: Array  # Empty for numbers.
    mean: float  # NaN for classes, and for an empty branch.
    impurity: float


@dataclass(frozen=True, eq=False)
class Trial:
    split: Split | None  # None if the column is constant.
    flaw: Fact | None  # Why no edit can make this split.
    is_allowed: bool = False  # By the leaf minimum, which an edit overrides.
    branches: tuple[Branch, ...] = ()
    gain: float = math.nan
    gain_ratio: float = math.nan
    penalty: float = 0.0
    held_out_gain: float = math.nan
    steps: tuple[Step, ...] = ()  # From the node's impurity to the split's score.

    @property
    def formula(self) -> str:
        """Each of its lines has a line of `arithmetic`."""
        return "\n".join(line.formula for line in written_out(self.steps))

    @property
    def arithmetic(self) -> str:
        return "\n".join(line.arithmetic for line in written_out(self.steps))


def try_split(
    rows: NodeRows, feature: int, cut: float | None = None, categories: Collection[str] | None = None
) -> Trial:
    """With neither a cut nor the categories that go left, the column's best split."""
    split = rows.context.split(feature, cut, categories) if rows.context.codes(feature).any() else None
    if split is None:
        name = rows.replay.training.schema[feature].name
        return Trial(None, trial_column_is_constant(name))
    return weigh_split(rows, split)


def weigh_split(rows: NodeRows, split: Split) -> Trial:
    context, plan, n = rows.context, rows.context.plan, split.n_children
    groups = split.branches(context.values(split.feature))
    is_spread = groups < 0
    groups[is_spread] = n
    tallies, impurities = context.tally(groups, n + 1), context.impurities(groups, n + 1)
    known, spread = tallies[:n], tallies[n]

    before = context.impurities(is_spread.astype(np.intp), 2)[0] if spread[COUNT] else context.impurity
    steps = _drop_steps(rows, float(before), known, impurities[:n], bool(spread[COUNT]))
    penalty, penalty_step = _penalty(rows, split, groups, steps[-1].result)
    if penalty_step is not None:
        steps.append(penalty_step)
    gain = steps[-1].result
    gain_ratio = math.nan
    split_info = float(entropy(tallies[:, WEIGHT] / tallies[:, WEIGHT].sum()))
    if rows.replay.has_ratio and split_info > 0:
        gain_ratio = gain / split_info
        steps.append(GainRatio(split_info, gain_ratio))

    children = known.copy()
    if spread[COUNT]:
        children += ratio(known[:, WEIGHT, None], known[:, WEIGHT].sum()) * spread
        children[:, COUNT] = known[:, COUNT] + spread[COUNT] * (known[:, COUNT] > 0)
        impurities = context.score.class_impurities(children)
    conditions = rows.conditions(split, children[:, WEIGHT])
    counts = children[:, COUNT].astype(int).tolist()
    weights, class_weights, centres = rows.contents(children)
    scaled = (impurities[:n] * plan.impurity_unit).tolist()
    return Trial(
        split=split,
        flaw=None if split.kind == EACH or all(counts) else edit_leaves_empty_side(),
        is_allowed=bool(context.allows(known, split.cut is not None)),
        branches=tuple(
            map(Branch, conditions, counts, weights.tolist(), class_weights, centres.tolist(), scaled)
        ),
        gain=gain,
        gain_ratio=gain_ratio,
        penalty=penalty,
        held_out_gain=float(rows.folds.judge(split).sum()),
        steps=tuple(steps),
    )


def _drop_steps(
    rows: NodeRows, before: float, known: Array, impurities: Array, any_spread: bool
) -> list[Step]:
    """`known` tallies each branch's rows that have a value. The arguments are in the plan's units."""
    context, plan = rows.context, rows.context.plan
    gain = float(context.score.drop(known)) / float(known[:, WEIGHT].sum())
    gain = gain * plan.impurity_unit if gain > TIE * before else 0.0  # Less is only rounding.
    is_used = known[:, WEIGHT] > 0
    weights = known[is_used, WEIGHT] * plan.weight_unit
    drop = Drop(
        impurity=rows.replay.impurity,
        before=before * plan.impurity_unit,
        weights=tuple(weights.tolist()),
        impurities=tuple((impurities[is_used] * plan.impurity_unit).tolist()),
        leaves_out_missing=any_spread,
        result=gain,
    )
    if not any_spread:
        return [drop]
    known_weight = float(weights.sum())
    weight = float(context.weight * plan.weight_unit)
    return [drop, KnownShare(known_weight, weight, gain * known_weight / weight)]


def _penalty(rows: NodeRows, split: Split, groups: Array, gain: float) -> tuple[float, Step | None]:
    """What C4.5 takes off for the cuts that it tried, or CART for a column's many values."""
    context, plan, feature = rows.context, rows.context.plan, split.feature
    if plan.params.algorithm == C45 and split.cut is not None:
        if penalty := float(context.candidates_of(feature).penalties[feature]):
            weight = float(context.weight * plan.weight_unit)
            return penalty, CutPenalty(round(2 ** (penalty * weight)), weight, gain - penalty)
    elif split.kind == SUBSET and (n_added := float(context.candidates_of(feature).smoothings[feature])):
        penalty = float(gain - context.smoothed_drop(feature, groups) / context.weight * plan.impurity_unit)
        if penalty > _ROUNDING * gain:
            n_values = len(np.unique(context.codes(feature)))
            return penalty, Smoothing(n_added, n_values, penalty, gain - penalty)
    return 0.0, None
