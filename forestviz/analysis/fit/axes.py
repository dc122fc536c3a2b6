"""Choose the two columns that a surface shows at first."""

import numpy as np

from forestviz.analysis.bands import Bands
from forestviz.analysis.fit.dataset import Dataset
from forestviz.model.ensemble import Ensemble
from forestviz.model.impurity_importance import impurity_importance
from forestviz.workers import Cancel

AXIS_TREES = 20  # Only the first trees count, so that the axes do not change late in a fit.
_TOP_LEVELS = 5  # Deeper splits favour noisy columns with many values.
_SOME_ROWS = 2000
_CANDIDATES = 30
_FEW_LEVELS = 30


def telling_axes(dataset: Dataset, model: Ensemble) -> tuple[str, str | None]:
    """Two columns that matter, that spread the rows out, and that do not repeat one another."""
    schema = dataset.schema
    if len(schema) == 1:
        return schema[0].name, None
    first_trees = model.first(-(-AXIS_TREES // model.trees_per_round))
    importances = impurity_importance(first_trees, Cancel(), _TOP_LEVELS).shares + 1e-6
    candidates = np.argsort(-importances, kind="stable")[:_CANDIDATES]
    ranks, merits, n_levels = [], [], []
    for feature in candidates:
        some = dataset.training.values[:: 1 + dataset.n_training // _SOME_ROWS, feature]
        some = Bands.of(schema[feature], some).place(some)
        _, rank, counts = np.unique(some, return_inverse=True, return_counts=True)
        ranks.append((rank - rank.mean()) / (rank.std() or 1))
        n_levels.append(len(counts))
        spread = 1 - np.square(counts / len(some)).sum()
        merits.append(
            importances[feature] * (spread + 0.01) ** 2 * (0.3 if schema[feature].has_levels else 1)
        )
    first = int(np.argmax(merits))
    repeats = np.square(np.array(ranks) @ ranks[first] / len(ranks[first]))
    merits_beside = np.array(merits) * np.where(repeats > 0.75, 1e-3, 1 - repeats / 2)
    merits_beside[first] = -1
    second = int(merits_beside.argmax())
    x, y = candidates[first], candidates[second]
    if n_levels[first] < min(n_levels[second], _FEW_LEVELS):  # Bands lie better along the plot's longer side.
        x, y = y, x
    return schema[x].name, schema[y].name
