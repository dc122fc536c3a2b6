"""Choose what a surface shows: its two columns and their ranges."""

import numpy as np

from forestviz.analysis.problem import Problem
from forestviz.kernels.records import Array
from forestviz.learn.model import Model
from forestviz.table.schema import Column

AXIS_TREES = 20  # Only the first trees have a say, so that the axes do not change late in a fit.
_TOP_LEVELS = 5  # Deeper splits favour noisy columns with many values.
_SOME_ROWS = 2000
_CANDIDATES = 30
_FEW_LEVELS = 30


def telling_axes(problem: Problem, model: Model) -> tuple[str, str | None]:
    """Two columns that matter, that spread the rows out, and that do not repeat one another."""
    schema = problem.schema
    if len(schema) == 1:
        return schema[0].name, None
    first_trees = model.first(-(-AXIS_TREES // model.trees_per_round))
    importances = first_trees.importances(_TOP_LEVELS) + 1e-6
    candidates = np.argsort(-importances, kind="stable")[:_CANDIDATES]
    ranks, merits, n_levels = [], [], []
    for feature in candidates:
        some = problem.training.values[:: 1 + problem.n_training // _SOME_ROWS, feature]
        _, rank, counts = np.unique(some, return_inverse=True, return_counts=True)
        ranks.append((rank - rank.mean()) / (rank.std() or 1))
        n_levels.append(len(counts))
        spread = 1 - np.square(counts / len(some)).sum()
        merits.append(
            importances[feature] * (spread + 0.01) ** 2 * (0.3 if schema[feature].is_category else 1)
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


def usual_range(problem: Problem, feature: int) -> tuple[float, float]:
    column = problem.schema[feature]
    return range_of(column, np.empty(0) if column.is_category else problem.known(feature))


def range_of(column: Column, known: Array) -> tuple[float, float]:
    """The sorted values' whole range with a margin, unless a few far outliers would squeeze the rest."""
    if column.is_category:
        return -0.5, max(len(column.categories), 1) - 0.5
    if not len(known) or known[0] == known[-1]:
        middle = float(known[0]) if len(known) else 0.0
        return middle - max(1, abs(middle) / 100), middle + max(1, abs(middle) / 100)
    low, high = known[len(known) // 500], known[-1 - len(known) // 500]
    reach = (high - low) / 4 or np.inf
    low, high = known[0] if low - known[0] <= reach else low, known[-1] if known[-1] - high <= reach else high
    margin = max((high - low) * 0.04, 512 * np.spacing(abs(high)))
    return float(low - margin), float(high + margin)


def some_rows(n_rows: int, most: int) -> Array:
    """All the row numbers, or a fixed random sample of them."""
    return (
        np.arange(n_rows)
        if n_rows <= most
        else np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))
    )
