"""The audit for scripts: `forestviz.audit`."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import pandas as pd

from forestviz.analysis.audit.held_out import reality_of
from forestviz.analysis.audit.imported.replay import ImportedTreeReplay
from forestviz.analysis.audit.node_report import NodeReport, begin_report, complete_report
from forestviz.analysis.audit.replay import Replay, TreeReplay
from forestviz.errors import DataError, SettingError
from forestviz.importers.recovery import recover_history
from forestviz.learn.training import Training
from forestviz.text.messages.audit import gain_name, not_a_node, reality_sentence, tree_out_of_range
from forestviz.text.messages.branches import split_text
from forestviz.text.messages.imported_audit import not_the_training_rows
from forestviz.workers import Cancel


def audit(
    model: Any, X: Any, y: Any, tree: int = 0, node: int | Sequence[int] = 0, sample_weight: Any = None
) -> pd.DataFrame:
    """Every column's best split at one node of a fitted model, the best first.

    `X`, `y` and `sample_weight` are those that it was fitted on. `node` is an id, or the path of branches
    from the root; `to_text(paths=True)` shows both. `attrs` holds the `sentence` and the `score`'s name, and
    for a split its `noise` verdict and the `noise_sentence`.
    """
    trees = model.trees_
    if not isinstance(tree, Integral) or not 0 <= tree < len(trees):
        raise SettingError(tree_out_of_range(len(trees) - 1, tree))
    if isinstance(node, tuple | list) and all(isinstance(branch, Integral) for branch in node):
        node = trees[tree].lineage(node)[-1]
    if not isinstance(node, Integral):
        raise SettingError(not_a_node(node))

    cancel = Cancel()
    report = begin_report(
        _replay(model, model.training_rows(X, y, sample_weight), int(tree)), int(node), cancel
    )
    *_, report = report, *complete_report(report, cancel)
    return _as_frame(report)


def _replay(model: Any, training: Training, tree: int) -> Replay:
    if not hasattr(model, "imported_"):
        return TreeReplay(training, model.model_, model.history_, tree, Cancel())
    recovered = recover_history(model.model_, model.imported_.provenance, training, Cancel())
    if recovered is None:
        raise DataError(not_the_training_rows())
    return ImportedTreeReplay(training, model.model_, recovered, tree, Cancel())


def _as_frame(report: NodeReport) -> pd.DataFrame:
    found, candidates = report.audit, report.audit.candidates
    features = [each.feature for each in candidates]
    frame = pd.DataFrame(
        {
            "feature": [each.column for each in candidates],
            "split": [each.split and split_text(each.column, each.condition) for each in candidates],
            "gain": [each.gain for each in candidates],
            "gain_ratio": [each.gain_ratio for each in candidates],
            "verdict": [each.verdict.value for each in candidates],
            "held_out_gain": math.nan if report.held_out_gains is None else report.held_out_gains,
            "wins": math.nan if report.resamples is None else report.resamples.wins[features],
        }
    )
    noise = None if report.real_share is None else reality_of(found.rows, report.real_share).value
    frame.attrs = {
        "sentence": found.sentence,
        "score": gain_name(found.rows.replay.impurity),
        "noise": noise,
        "noise_sentence": None if noise is None else reality_sentence(noise),
    }
    return frame
