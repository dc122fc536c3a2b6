"""Would more trees, fewer rounds or pruning help? Only the training rows are asked."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from forestviz.analysis.evaluation.evaluation_set import evaluation_set_of
from forestviz.analysis.evaluation.folds import folds_of
from forestviz.analysis.evaluation.standard_errors import standard_error
from forestviz.analysis.fit.curves import OUT_OF_BAG, tree_outputs
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run, fit_model
from forestviz.analysis.overview.checks import Check, Fix
from forestviz.errors import DataError, SettingError
from forestviz.kernels.structs import Array
from forestviz.learn.settings import MAX_TREES, Settings
from forestviz.text.facts import Fact
from forestviz.text.messages import checks as messages
from forestviz.workers import Cancel

_LEAST_ROWS = 100
_MOST_TREES, _MOST_ROWS = 30, 2000  # That show how much the trees differ.
_SLOW_SECONDS = 3.0  # A slower fit is not repeated unasked.
_WORTHWHILE = 0.05  # Of the squared error, and so 2.5% of an RMSE.
_NEGLIGIBLE = 0.01  # Of the squared error of guessing. A model with less has nothing left to gain.
_STANDARD_ERRORS = 2.0


def size_check(run: Run, cancel: Cancel) -> Check | None:
    """None where it cannot be told, or not quickly."""
    recipe = run.as_made
    if recipe is None or run.dataset.n_training < _LEAST_ROWS or run.is_partly_split:
        return None
    settings = replace(recipe.settings, edits=())
    if OUT_OF_BAG in run.curves.roles:
        return _forest_check(run, cancel)
    if run.seconds > _SLOW_SECONDS or not (run.is_boosted or run.model.is_single_tree):
        return None
    try:
        inner = folds_of(run.dataset).folds[-1].within(run.dataset)
        return (_boosting_check if run.is_boosted else _pruning_check)(inner, settings, cancel)
    except (DataError, SettingError):  # The rows cannot be divided, or a fold cannot be fitted.
        return None


def _forest_check(run: Run, cancel: Cancel) -> Check:
    """A mean of n trees has the squared error of an endless forest, plus the trees' variance over n."""
    dataset, n_trees, outputs = run.dataset, len(run.model.trees), run.out_of_bag(cancel)
    assert outputs is not None
    rows = np.flatnonzero(~np.isnan(outputs[:, 0]))
    if dataset.classes and not _squared_errors(dataset, rows, outputs[rows], by_votes=True).any():
        return Check(messages.enough_trees())
    error = np.average(_squared_errors(dataset, rows, outputs[rows]), weights=dataset.weights[rows])
    mean_output = np.average(outputs[rows], 0, dataset.weights[rows])
    by_guessing = _squared_errors(dataset, rows, np.tile(mean_output, (len(rows), 1))).mean()
    if _variance_of_trees(run, cancel) / n_trees <= _WORTHWHILE * max(error, _NEGLIGIBLE * by_guessing):
        return Check(messages.enough_trees())
    return Check(
        messages.more_trees_would_help(), False, _count_fix(messages.use_trees, max(4 * n_trees, 100))
    )


def _variance_of_trees(run: Run, cancel: Cancel) -> float:
    """Between the trees' outputs for one row, among those that did not draw it. Infinite if it is unknown."""
    model = run.model.first(_MOST_TREES)
    unseen = evaluation_set_of(replace(run, model=model), OUT_OF_BAG, _MOST_ROWS, cancel)
    totals, counts = unseen.totals(cancel)
    squares = 0.0
    for index, is_counted in enumerate(unseen.counted):
        gaps = tree_outputs(model, index, unseen.values) - totals / counts
        squares += float(np.square(gaps[is_counted]).sum())
    freedom = float((counts - 1).sum())
    return squares / freedom if freedom else np.inf


def _boosting_check(inner: Dataset, settings: Settings, cancel: Cancel) -> Check:
    """One fold is fitted with twice the rounds, and scored along the way."""
    n_rounds = settings.n_estimators
    model = fit_model(inner.training, replace(settings, n_estimators=min(2 * n_rounds, MAX_TREES)), cancel)
    rows = np.arange(inner.n_training, len(inner.targets))
    running, errors = model.running(inner.values[rows]), {}
    for count in sorted({max(n_rounds // 4, 1), max(n_rounds // 2, 1), n_rounds, 2 * n_rounds}):
        running.catch_up(model, min(count, model.n_rounds) * model.trees_per_round)
        errors[count] = _squared_errors(inner, rows, running.prediction(), by_votes=model.combiner.votes)
    best = min(errors, key=lambda count: errors[count].mean())
    if not _is_clearly_lower(errors[best], errors[n_rounds], inner.weights[rows]):
        return Check(messages.enough_rounds())
    finding = messages.more_rounds_would_help() if best > n_rounds else messages.fewer_rounds_would_help()
    return Check(finding, False, _count_fix(messages.use_rounds, best))


def _pruning_check(inner: Dataset, settings: Settings, cancel: Cancel) -> Check | None:
    if settings.ccp_alpha == "auto":
        return None
    rows = np.arange(inner.n_training, len(inner.targets))
    as_set, pruned = (
        _squared_errors(inner, rows, fit_model(inner.training, each, cancel).predict(inner.values[rows]))
        for each in (settings, replace(settings, ccp_alpha="auto"))
    )
    if not _is_clearly_lower(pruned, as_set, inner.weights[rows]):
        return Check(messages.pruning_would_not_help())
    return Check(
        messages.pruning_would_help(), False, Fix(messages.prune_it(), "settings", (("ccp_alpha", "auto"),))
    )


def _count_fix(label: Callable[[int], Fact], count: int) -> Fix:
    count = min(count, MAX_TREES)
    return Fix(label(count), "settings", (("n_estimators", count),))


def _squared_errors(dataset: Dataset, rows: Array, outputs: Array, by_votes: bool = False) -> Array:
    """For classes, the Brier score. AdaBoost's probabilities mean little, so there it counts mistakes."""
    if by_votes:
        return np.asarray(outputs.argmax(axis=1) != dataset.targets[rows], np.float64)
    if not dataset.classes:
        return np.asarray(np.square(outputs[:, 0] - dataset.targets[rows]))
    is_true = np.arange(len(dataset.classes)) == dataset.targets[rows, None]
    return np.asarray(np.square(outputs - is_true).sum(axis=1))


def _is_clearly_lower(errors: Array, others: Array, weights: Array) -> bool:
    shares = weights / weights.sum()
    gain = float(shares @ (others - errors))
    return gain > max(
        _WORTHWHILE * float(shares @ others), _STANDARD_ERRORS * standard_error(others - errors, shares)
    )
