"""What one split, any split, would do to a node's rows."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from forestviz.analysis.audit.replay import NodeRows
from forestviz.kernels.structs import C45, EACH, SUBSET, TIE, Array
from forestviz.learn.monotonic import UNBOUNDED
from forestviz.learn.newton_score import HESSIAN, RESIDUAL, NewtonScore
from forestviz.learn.split_context import SplitContext
from forestviz.learn.split_scores import COUNT, WEIGHT, entropy, ratio
from forestviz.model.split import Split
from forestviz.text.facts import Fact
from forestviz.text.messages.arithmetic import (
    Clipping,
    CutPenalty,
    Drop,
    GainRatio,
    KnownShare,
    NewtonGain,
    NewtonTerm,
    Smoothing,
    Step,
    written_out,
)
from forestviz.text.messages.audit import trial_column_is_constant
from forestviz.text.messages.branches import Condition
from forestviz.text.messages.constraints import edit_goes_wrong_way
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
    impurity: float  # On the scale of the gain.


@dataclass(frozen=True, eq=False)
class Trial:
    split: Split | None  # None if the column is constant.
    flaw: Fact | None  # Why no edit can make this split.
    is_allowed: bool = False  # By the leaf minimum, which an edit overrides.
    branches: tuple[Branch, ...] = ()
    gain: float = math.nan
    gain_ratio: float = math.nan
    split_information: float = math.nan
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
    context, n = rows.context, split.n_children
    groups = split.branches(context.values(split.feature))
    is_spread = groups < 0
    groups[is_spread] = n
    tallies, impurities = context.tally(groups, n + 1), context.impurities(groups, n + 1)
    known, spread = tallies[:n], tallies[n]

    before = context.impurities(is_spread.astype(np.intp), 2)[0] if spread[COUNT] else context.impurity
    if isinstance(score := context.score_of(split.feature), NewtonScore):
        steps: list[Step] = [_newton_step(score, known)]
    else:
        steps = _drop_steps(rows, float(before), known, impurities[:n], bool(spread[COUNT]))
    if score.bounds != UNBOUNDED:
        kept = min(max(float(score.drop(known)) / context.weight * context.gain_unit, 0.0), steps[-1].result)
        steps.append(Clipping(steps[-1].result - kept, kept))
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
    scaled = (impurities[:n] * context.gain_unit).tolist()
    flaw = edit_goes_wrong_way(split.column.name) if context.breaks_constraint(split) else None
    return Trial(
        split=split,
        flaw=flaw if split.kind == EACH or all(counts) else edit_leaves_empty_side(),
        is_allowed=context.allows_split(split, known),
        branches=tuple(
            map(Branch, conditions, counts, weights.tolist(), class_weights, centres.tolist(), scaled)
        ),
        gain=gain,
        gain_ratio=gain_ratio,
        split_information=split_info,
        penalty=penalty,
        held_out_gain=float(rows.folds.judge(split).sum()),
        steps=tuple(steps),
    )


def _newton_step(score: NewtonScore, branches: Array) -> NewtonGain:
    sides = [(score.of_branches, tally) for tally in branches if tally[COUNT]]
    if score.of_node is not None:
        sides.append((score.of_node, branches.sum(axis=0)))
    terms = tuple(
        NewtonTerm(
            -float(each.shrunk(tally[RESIDUAL])), float(tally[HESSIAN]), each.l2, float(each.term(tally))
        )
        for each, tally in sides
    )
    used = score.of_branches
    is_limited = any(abs(each.steps(tally)) >= used.max_step for each, tally in sides)
    is_plain = not is_limited and (used.charges_l1 or not used.l1)
    return NewtonGain(
        terms=terms,
        has_node_term=score.of_node is not None,
        l1=used.l1,
        charges_l1=used.charges_l1,
        max_step=None if is_plain else used.max_step,
        result=float(score.drop(branches)),
    )


def _drop_steps(
    rows: NodeRows, before: float, known: Array, impurities: Array, any_spread: bool
) -> list[Step]:
    """`known` tallies each branch's rows that have a value. The arguments are in the context's units."""
    context = rows.context
    gain = float(replace(context.score, bounds=UNBOUNDED).drop(known)) / float(known[:, WEIGHT].sum())
    gain = gain * context.gain_unit if gain > TIE * before else 0.0  # Less is only rounding.
    is_used = known[:, WEIGHT] > 0
    weights = known[is_used, WEIGHT] * context.weight_unit
    drop = Drop(
        impurity=rows.replay.impurity,
        before=before * context.gain_unit,
        weights=tuple(weights.tolist()),
        impurities=tuple((impurities[is_used] * context.gain_unit).tolist()),
        leaves_out_missing=any_spread,
        result=gain,
    )
    if not any_spread:
        return [drop]
    known_weight = float(weights.sum())
    weight = float(context.weight * context.weight_unit)
    return [drop, KnownShare(known_weight, weight, gain * known_weight / weight)]


def _penalty(rows: NodeRows, split: Split, groups: Array, gain: float) -> tuple[float, Step | None]:
    """What C4.5 takes off for the cuts that it tried, or CART for a column's many values."""
    context, feature = rows.context, split.feature
    if not isinstance(context, SplitContext):
        return 0.0, None
    if context.algorithm == C45 and split.cut is not None:
        if penalty := float(context.candidates_of(feature).penalties[feature]):
            weight = float(context.weight * context.weight_unit)
            return penalty, CutPenalty(round(2 ** (penalty * weight)), weight, gain - penalty)
    elif split.kind == SUBSET and (n_added := float(context.candidates_of(feature).smoothings[feature])):
        penalty = float(gain - context.smoothed_drop(feature, groups) / context.weight * context.gain_unit)
        if penalty > _ROUNDING * gain:
            n_values = len(np.unique(context.codes(feature)))
            return penalty, Smoothing(n_added, n_values, penalty, gain - penalty)
    return 0.0, None
