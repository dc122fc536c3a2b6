"""Is it real? The gain on rows that had no part in choosing the split."""

import math
from collections.abc import Iterator

import numpy as np

from forestviz.analysis.audit.node_audit import Audit
from forestviz.analysis.audit.replay import NodeRows, Replay
from forestviz.analysis.audit.verdicts import Reality
from forestviz.analysis.throttle import Throttle
from forestviz.kernels.structs import TIE, Array
from forestviz.learn.node_context import BestSplits
from forestviz.model.split import Split
from forestviz.workers import Cancel, give_way

_LEAST_ROWS, _LEAST_HELD_ROWS = 20, 5
_STANDARD_ERRORS = 2.0  # By which a held-out gain must fall short of the training gain to count as noise.
WEAK_SHARE = 1 / 3
_LEAST_REAL_SHARE = 0.01


def held_out_gains(rows: NodeRows, audit: Audit, cancel: Cancel) -> Array:
    """In the order of the candidates. NaN for a constant column. No figure depends on which was chosen."""
    splits = [each.split for each in audit.candidates if each.split is not None]
    gains = np.full(len(audit.candidates), np.nan)
    gains[[each.split is not None for each in audit.candidates]] = _judge(rows, splits, cancel)
    return gains


def has_enough_rows(rows: NodeRows) -> bool:
    return len(rows.rows) >= _LEAST_ROWS and not 0 < len(rows.held_rows) < _LEAST_HELD_ROWS


def real_share(rows: NodeRows, split: Split, cancel: Cancel) -> float:
    """The held-out gain of the node's own split over its training gain. NaN if the rows cannot tell.

    They cannot if they are few, or if a low share could be only the chance in which rows were held out.
    """
    context = rows.context
    branches = np.maximum(split.branches(context.values(split.feature)) + 1, 0)
    tallies = context.tally(branches, split.n_children + 1)[1:]
    gain = float(context.score_of(split.feature).drop(tallies)) / context.weight
    if gain <= TIE * context.impurity or not has_enough_rows(rows):
        return math.nan
    held_out = _judge_choice(rows, split, cancel) / context.gain_unit
    margin = _STANDARD_ERRORS * _standard_error(rows, gain)
    if held_out < WEAK_SHARE * gain and gain - held_out < margin:
        return math.nan
    # Noise loses about as much as it seemed to gain. A split that loses clearly less is real, but overstated.
    is_overstated = held_out + gain > 2 * margin
    return max(held_out / gain, _LEAST_REAL_SHARE) if is_overstated else held_out / gain


def reality_of(rows: NodeRows, share: float) -> Reality:
    """From the node's `real_share`."""
    if not has_enough_rows(rows):
        return Reality.TOO_FEW_ROWS
    if math.isnan(share):
        return Reality.UNCLEAR
    return Reality.NOISE if share <= 0 else Reality.WEAK if share < WEAK_SHARE else Reality.REAL


def real_shares(replay: Replay, cancel: Cancel) -> Iterator[Array]:
    """By node, its `real_share`, or NaN for a leaf. Each array has more filled in, from the top down."""
    shares, throttle = np.full(replay.tree.n_ids, np.nan), Throttle()
    for rows in replay.splits(_LEAST_ROWS):
        cancel.check()
        shares[rows.node] = real_share(rows, replay.grown.split(replay.origin(rows.node)), cancel)
        if throttle.is_due():
            yield shares.copy()
    yield shares


def _standard_error(rows: NodeRows, gain: float) -> float:
    """Of the held-out gain, if the split were wholly real. It is a mean of each row's fall in loss."""
    context, weights = rows.context, rows.folds.judging_weights
    if context.score.by_entropy:
        variance = 2 * gain / math.log(2)
    elif context.score.n_classes:  # Along no direction do the classes vary more than this.
        shares = np.bincount(context.targets.astype(np.intp), context.samples.weights) / context.weight
        variance = 4 * gain * 2 * float((shares * (1 - shares)).max())
    else:
        variance = 4 * gain * context.impurity
    return math.sqrt(variance * np.square(weights / weights.sum()).sum())


def _judge(rows: NodeRows, splits: list[Split], cancel: Cancel) -> Array:
    if not rows.folds.is_crossed:
        return np.array([_gain_in(rows, split, slice(None), cancel) for split in splits])
    gains = np.zeros(len(splits))
    for fold, candidate_splits in _candidates_by_column(rows, cancel):
        gains += [
            _gain_in(rows, _without_fold(rows, split, candidate_splits), fold, cancel) for split in splits
        ]
    return gains


def _judge_choice(rows: NodeRows, split: Split, cancel: Cancel) -> float:
    """As `_judge`, but the best of many noise columns must not pass for real."""
    if not rows.folds.is_crossed or rows.replay.is_forced(rows.node):
        return float(_judge(rows, [split], cancel)[0])
    total = 0.0
    contenders = rows.context.contenders(split.feature, cancel)
    for fold, candidate_splits in _candidates_by_column(rows, cancel, contenders):
        gain = _gain_in(rows, _without_fold(rows, split, candidate_splits), fold, cancel)
        if candidate_splits.winner != split.feature or rows.replay.is_placed(rows.node):
            # It may have won thanks to this fold, so it gets no more credit than the winner without the fold.
            rival = (
                None if candidate_splits.winner is None else candidate_splits.split(candidate_splits.winner)
            )
            gain = min(gain, max(_gain_in(rows, rival, fold, cancel), 0))
        total += gain
    return total


def _candidates_by_column(
    rows: NodeRows, cancel: Cancel, features: Array | None = None
) -> Iterator[tuple[int, BestSplits]]:
    """Cross-validation repeats the search without each fold, since the fold has helped to place the split."""
    for fold in np.unique(rows.folds.numbers).tolist():
        yield fold, rows.context.search(cancel, features, rows.folds.numbers != fold)


def _without_fold(rows: NodeRows, split: Split, candidate_splits: BestSplits) -> Split | None:
    """A split that was placed, and not searched for, stays where it is."""
    is_placed = rows.replay.is_placed(rows.node) and split != rows.context.split(split.feature)
    return split if is_placed else candidate_splits.split(split.feature)


def _gain_in(rows: NodeRows, split: Split | None, fold: int | slice, cancel: Cancel) -> float:
    cancel.check()
    give_way()
    return 0.0 if split is None else float(rows.folds.judge(split)[fold].sum())
