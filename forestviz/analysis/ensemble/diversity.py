"""Why an ensemble beats its trees: they are wrong in different places."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.ensemble.mistakes import misses_in
from forestviz.analysis.evaluation.evaluation_set import fairest_evaluation_set
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import some_rows
from forestviz.kernels.structs import TIE, Array
from forestviz.text.facts import Fact
from forestviz.text.messages import evaluation as messages
from forestviz.workers import Cancel

_PAIRED_TREES = 300


@dataclass(frozen=True, eq=False)
class Diversity:
    tree_error: float  # For each row the mean over its trees, and then the weighted mean over rows.
    ensemble_error: float
    correlation: float  # Of two trees' misses, on average. NaN if no pair has one.
    spread: float | None  # For a regression forest, the trees' variance: `tree_error - ensemble_error`.
    role: str
    notes: tuple[Fact, ...]


def diversity_of(run: Run, cancel: Cancel) -> Diversity | None:
    """None for a single tree, and for gradient boosting, whose trees are not predictors."""
    model = run.model
    if not model.trees_are_rivals:
        return None
    evaluation_set = fairest_evaluation_set(run, cancel)
    misses, ensemble = misses_in(evaluation_set, cancel)
    shares = evaluation_set.weights / evaluation_set.weights.sum()
    paired = some_rows(len(misses), _PAIRED_TREES)
    notes = evaluation_set.notes
    if len(paired) < len(misses):
        notes += (messages.correlation_among_sample(len(paired)),)
    with np.errstate(over="ignore"):  # Squares of a huge target are infinite, and are not shown.
        return Diversity(
            tree_error=float(shares @ np.nanmean(misses**2, axis=0)),
            ensemble_error=float(shares @ ensemble**2),
            correlation=_mean_correlation(misses[paired], shares),
            spread=float(shares @ np.nanvar(misses, axis=0))
            if model.combiner.is_mean and not model.classes
            else None,
            role=evaluation_set.role,
            notes=notes,
        )


def _mean_correlation(misses: Array, shares: Array) -> float:
    """Weighted Pearson, for each pair of trees on the rows that count for both, where both vary."""
    weights, misses = ~np.isnan(misses) * shares, np.nan_to_num(misses) / (np.nanmax(np.abs(misses)) or 1)
    common = weights @ (weights > 0).T
    sums, squares = misses @ weights.T, misses**2 @ weights.T  # [i, j]: of tree i, on the rows of tree j.
    variances = squares * common - sums**2
    covariances = (misses * shares) @ misses.T * common - sums * sums.T
    varies = variances > TIE * squares * common
    pairs = np.triu(varies & varies.T, 1)
    if not pairs.any():
        return np.nan
    return float(np.mean(covariances[pairs] / np.sqrt(variances[pairs] * variances.T[pairs])))
