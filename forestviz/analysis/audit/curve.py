"""One column at one node: the gain at every threshold, or what each category holds."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.audit.replay import NodeRows
from forestviz.kernels.structs import C45, CART, Array
from forestviz.learn.node_context import join_missing
from forestviz.learn.split_scores import COUNT
from forestviz.model.split import Split
from forestviz.text.messages.columns import missing_value

_MOST_POINTS = 1000


@dataclass(frozen=True, eq=False)
class CategoryGains:
    """The categories present in the column's order, and then the missing values if there are any."""

    names: tuple[str, ...]
    codes: Array  # Encoded values: NaN for missing.
    weights: Array
    class_weights: Array  # (categories, classes), with no columns for numbers.
    means: Array  # NaN for classes.


@dataclass(frozen=True, eq=False)
class GainCurve:
    """The arrays are by threshold, and empty for a category column."""

    best: Split | None
    cuts: Array
    gains: Array
    is_allowed: Array  # By the leaf minimum.
    held_out_gains: Array
    is_wrong_way: Array  # For the column's constraint.
    categories: CategoryGains | None = None


def gain_curve(rows: NodeRows, feature: int) -> GainCurve:
    context, candidate_splits = rows.context, rows.context.candidates_of(feature)
    best, values, nothing = candidate_splits.split(feature), context.values(feature), np.empty(0)
    is_category = context.training.schema[feature].is_category
    cuts = nothing if is_category else thresholds(rows, feature, best)
    if not len(cuts):
        categories = _categories(rows, feature) if is_category else None
        return GainCurve(best, nothing, nothing, nothing > 0, nothing, nothing > 0, categories)

    def stretches(values: Array) -> Array:
        return np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values))

    tallies = _sides(context.tally(stretches(values), len(cuts) + 2))
    fitted, judged = map(_sides, rows.folds.tally(stretches(rows.folds.values(feature)), len(cuts) + 2))
    if context.algorithm == CART:
        sides = context.missing_sides(tallies, feature)
        tallies, fitted, judged = (join_missing(each, sides) for each in (tallies, fitted, judged))
    elif context.algorithm == C45:
        tallies, fitted, judged = (each[..., :2, :] for each in (tallies, fitted, judged))
    drops = context.score_of(feature).drop(tallies)
    gains = (drops if context.score.can_lose else np.maximum(drops, 0)) / context.weight * context.gain_unit
    held_out = rows.folds.gains(fitted, judged, feature).sum(axis=0)
    return GainCurve(
        best,
        cuts,
        gains - candidate_splits.penalties[feature],
        context.allows(tallies, True),
        held_out,
        context.goes_wrong_way(tallies, feature),
    )


def thresholds(rows: NodeRows, feature: int, best: Split | None) -> Array:
    """Those that the search can choose from, evenly thinned."""
    codes = (np.flatnonzero(np.bincount(rows.context.codes(feature))[1:]) + 1).tolist()
    n_cuts = max(len(codes) - 1, 0)
    places = np.linspace(0, n_cuts - 1, min(n_cuts, _MOST_POINTS)).round().astype(int).tolist()
    cuts = [rows.context.cut_between(feature, codes[place], codes[place + 1]) for place in places]
    if best is not None and best.cut is not None and best.cut < np.inf:
        cuts.append(best.cut)
    return np.unique(cuts)


def _sides(stretches: Array) -> Array:
    """From tallies of each stretch between cuts, then of missing rows, to each cut's three branches."""
    known = stretches[..., :-1, :]
    left = np.cumsum(known, axis=-2)[..., :-1, :]
    right = np.cumsum(known[..., ::-1, :], axis=-2)[..., -2::-1, :]
    return np.stack([left, right, np.broadcast_to(stretches[..., -1:, :], left.shape)], axis=-2)


def _categories(rows: NodeRows, feature: int) -> CategoryGains:
    names = (*rows.context.training.schema[feature].categories, missing_value())
    tallies = rows.context.tally((rows.context.codes(feature).astype(np.intp) - 1) % len(names), len(names))
    present = np.flatnonzero(tallies[:, COUNT])
    codes = np.where(present < len(names) - 1, present, np.nan)
    return CategoryGains(tuple(names[each] for each in present), codes, *rows.contents(tallies[present]))
