"""Is it real? The gain on rows that had no part in choosing the split."""

from collections.abc import Iterator

import numpy as np

from forestviz.analysis.audit.candidates import Audit
from forestviz.analysis.audit.folds import N_FOLDS
from forestviz.analysis.audit.replay import NodeRows, TreeReplay
from forestviz.analysis.pace import Pace
from forestviz.kernels.records import TIE, Array
from forestviz.learn.split import Split
from forestviz.learn.survey import Survey
from forestviz.learn.workers import Cancel

_LEAST_ROWS, _LEAST_HELD_ROWS = 10, 5


def held_out_gains(rows: NodeRows, audit: Audit, cancel: Cancel) -> Array:
    """In the order of the candidates. NaN for a constant column."""
    splits = [each.split for each in audit.candidates if each.split is not None]
    gains = np.full(len(audit.candidates), np.nan)
    used = audit.used.split if audit.used else None
    gains[[each.split is not None for each in audit.candidates]] = _judge(rows, splits, used, cancel)
    return gains


def can_be_judged(rows: NodeRows) -> bool:
    return len(rows.rows) >= _LEAST_ROWS and not 0 < len(rows.held_rows) < _LEAST_HELD_ROWS


def real_shares(replay: TreeReplay, cancel: Cancel) -> Iterator[Array]:
    """By node, the held-out gain over the training gain. Each array has more filled in, from the top down.

    NaN for a leaf, a split of no gain, and a node with too few rows to say.
    """
    shares, pace = np.full(len(replay.tree.nodes), np.nan), Pace()
    for rows in replay.splits(_LEAST_ROWS):
        cancel.check()
        site, split = rows.site, replay.grown.split(replay.origin(rows.node))
        branches = np.maximum(split.branches(site.values(split.feature)) + 1, 0)
        gain = float(site.score.drop(site.tally(branches, split.n_children + 1)[1:])) / site.weight
        if gain > TIE * site.impurity and can_be_judged(rows):
            shares[rows.node] = _judge(rows, [split], split, cancel)[0] / (gain * site.plan.impurity_unit)
        if pace.is_due():
            yield shares.copy()
    yield shares


def _judge(rows: NodeRows, splits: list[Split], used: Split | None, cancel: Cancel) -> Array:
    """Cross-validation repeats the search without each fold, since the fold has helped to place the split."""
    folds, is_forced = rows.folds, rows.replay.is_forced(rows.node)

    def judge(split: Split | None, fold: int | slice) -> float:
        cancel.check()
        return 0.0 if split is None else float(folds.judge(split)[fold].sum())

    if not folds.is_crossed:
        return np.array([judge(split, slice(None)) for split in splits])
    gains = np.zeros(len(splits))
    for fold in range(min(N_FOLDS, len(rows.rows))):
        survey = Survey(*rows.site.resampled(folds.numbers != fold), cancel)
        again = {
            each.feature: each if is_forced and each is used else survey.split(each.feature)
            for each in splits
        }
        by_column = {feature: judge(split, fold) for feature, split in again.items()}
        if used is not None and not is_forced and survey.winner != used.feature:
            # The column won thanks to this fold, so it gets no more credit than the winner without the fold.
            rival = None if survey.winner is None else survey.split(survey.winner)
            by_column[used.feature] = min(by_column[used.feature], max(judge(rival, fold), 0))
        gains += list(by_column.values())
    return gains
