"""Would other rows like these choose the same column, and the same threshold?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forestviz.analysis.audit.replay import NodeRows, Replay
from forestviz.kernels.structs import TIED, WINNER, Array
from forestviz.learn.sampling import bootstrap, key_for
from forestviz.text.facts import Fact
from forestviz.text.messages.audit import resamples_limit_columns, resamples_limit_rows
from forestviz.workers import Cancel

N_RESAMPLES = 100
_REPORT_EVERY = 10
_MOST_COLUMNS = 50
_MOST_CELLS = 400_000  # Rows × columns in one resample.


@dataclass(frozen=True, eq=False)
class Resamples:
    n_done: int
    wins: Array  # By column, its share of the resamples; NaN if it took no part. A tie is shared.
    cuts: dict[int, Array]  # By column, its best threshold in each resample that gave it one.
    limits: tuple[Fact, ...]  # Empty unless only some of the rows or columns were used.


def resample(replay: Replay, rows: NodeRows, cancel: Cancel) -> Iterator[Resamples]:
    """Growing tallies over bootstrap samples of the node's rows. Columns compete whether drawn or not."""
    context, n_rows, n_columns = rows.context, len(rows.rows), len(replay.training.schema)
    if n_rows < 2:
        return
    features = np.arange(n_columns)
    limits = []
    if n_columns > _MOST_COLUMNS:
        whole = context.search(cancel)
        order = np.lexsort((-whole.gains, ~whole.is_allowed, whole.standings != WINNER))
        features = np.sort(order[:_MOST_COLUMNS])
        limits.append(resamples_limit_columns(_MOST_COLUMNS, n_columns))
    n_draws = min(n_rows, _MOST_CELLS // len(features))
    if n_draws < n_rows:
        limits.append(resamples_limit_rows(n_draws, n_rows))

    wins, everyone = np.full(n_columns, np.nan), np.ones(n_rows, np.bool_)
    wins[features] = 0
    cuts: dict[int, list[float]] = {}
    for n_done in range(1, N_RESAMPLES + 1):
        cancel.check()
        # As with the folds, the model's seed must not change the figures for the same rows.
        counts = bootstrap(key_for(0, "resample", n_done), everyone, n_draws)
        candidate_splits = context.search(cancel, features, counts)
        is_best = (candidate_splits.standings == WINNER) | (candidate_splits.standings == TIED)
        wins += is_best / max(is_best.sum(), 1)
        for feature in np.flatnonzero(candidate_splits.is_allowed).tolist():
            if (cut := candidate_splits.cut(feature)) is not None and math.isfinite(cut):
                cuts.setdefault(feature, []).append(cut)
        if n_done % _REPORT_EVERY == 0:
            so_far = {feature: np.array(theirs) for feature, theirs in cuts.items()}
            yield Resamples(n_done, wins / n_done, so_far, tuple(limits))
