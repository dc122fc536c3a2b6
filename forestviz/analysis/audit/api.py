"""The audit for scripts: `forestviz.audit`."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import pandas as pd

from forestviz.analysis.audit.candidates import audit_node
from forestviz.analysis.audit.replay import TreeReplay
from forestviz.errors import SettingError
from forestviz.text.messages.audit import gain_name, not_a_node, tree_out_of_range
from forestviz.text.messages.branches import split_text
from forestviz.workers import Cancel


def audit(
    model: Any, X: Any, y: Any, tree: int = 0, node: int | Sequence[int] = 0, sample_weight: Any = None
) -> pd.DataFrame:
    """Every column's best split at one node of a fitted model, the best first.

    `X`, `y` and `sample_weight` are those that it was fitted on. `node` is an id, or the path of branches
    from the root; `to_text(paths=True)` shows both. `attrs` holds the `sentence` and the `score`'s name.
    """
    trees = model.trees_
    if not isinstance(tree, Integral) or not 0 <= tree < len(trees):
        raise SettingError(tree_out_of_range(len(trees) - 1, tree))
    if isinstance(node, tuple | list) and all(isinstance(branch, Integral) for branch in node):
        node = trees[tree].lineage(node)[-1]
    if not isinstance(node, Integral):
        raise SettingError(not_a_node(node))

    training, cancel = model.training_rows(X, y, sample_weight), Cancel()
    found = audit_node(
        TreeReplay(training, model.model_, model.history_, int(tree), cancel), int(node), cancel
    )
    rows = [
        (
            each.column,
            each.split and split_text(each.column, each.condition),
            each.gain,
            each.gain_ratio,
            each.verdict.value,
        )
        for each in found.candidates
    ]
    frame = pd.DataFrame(rows, columns=["feature", "split", "gain", "gain_ratio", "verdict"])
    frame.attrs = {"sentence": found.sentence, "score": gain_name(found.rows.replay.impurity)}
    return frame
