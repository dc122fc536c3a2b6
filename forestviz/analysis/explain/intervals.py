"""A range around every predicted number, by normalised conformal prediction.

A small forest learns how large the model's errors are on rows that it did not learn from. A range is the
prediction, plus and minus the multiple of that expected error which covered enough of those rows.
"""

import math
from dataclasses import dataclass, field, replace
from numbers import Real
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from forestviz.analysis.evaluation.folds import Fold, folds_of
from forestviz.analysis.explain.intervals_errors import HeldErrors, held_errors, spread_of
from forestviz.analysis.fit.run import Run, fit_model
from forestviz.errors import SettingError
from forestviz.kernels.structs import Array
from forestviz.learn.fit import Fitted
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.model.combiners import Mean
from forestviz.model.ensemble import Ensemble
from forestviz.model.impurity_importance import impurity_importance
from forestviz.table.schema import Column, Kind, Schema
from forestviz.text.facts import Fact
from forestviz.text.messages import intervals as messages
from forestviz.workers import Cancel

USUAL_COVERAGE = 0.9
_LEAST_ROWS = 20
_MOST_COLUMNS = 50
_TREES_PER_PART = 12
_LEAST_LEAF, _MOST_LEAVES = 15, 150
_FLOOR = 0.05  # Of the mean error. It is added to every expected error, so that none is zero.
_WAIT = 0.05  # Seconds between looks at the cancel flag.


@dataclass(frozen=True, eq=False)
class Calibration:
    """What the ranges of any coverage are made from."""

    model: Ensemble
    features: Array  # The model's columns that the error forest reads.
    error_forest: Ensemble | None  # None if every range has one width.
    ratios: Array  # Each row's error over its expected error, in rising order.
    weights: Array  # Of those rows.
    lowest: float  # 0 if no training target is negative, and otherwise -inf.
    note: Fact  # Which rows those are.
    n_jobs: int | None

    def at(self, coverage: float) -> "Intervals":
        n_rows = len(self.ratios)
        # A new row is one more among these, and may have the largest ratio of all.
        share = coverage * (n_rows + 1) / n_rows * (1 - 1e-12)
        if share > 1:
            needed = math.ceil(coverage / (1 - coverage) - 1e-9)
            raise SettingError(messages.too_few_rows_for_range(needed, n_rows))
        reached = np.cumsum(self.weights)
        return Intervals(self, coverage, float(self.ratios[np.searchsorted(reached, share * reached[-1])]))


@dataclass(frozen=True, eq=False)
class Intervals:
    calibration: Calibration
    coverage: float
    multiple: float  # Of the expected error.

    @property
    def note(self) -> Fact:
        return self.calibration.note

    def around(self, values: Array) -> Array:
        """For encoded rows: the low and the high end, of shape (rows, 2)."""
        if not len(values):
            return np.empty((0, 2))
        known = self.calibration
        predictions = known.model.predict(values, known.n_jobs)[:, 0]
        reach = np.full(len(values), self.multiple)
        if known.error_forest is not None:
            inputs = _inputs(values, known.features, predictions, spread_of(known.model, values, predictions))
            reach *= known.error_forest.predict(inputs, known.n_jobs)[:, 0] + _FLOOR
        lows = np.maximum(predictions - reach, np.minimum(predictions, known.lowest))
        return np.column_stack([lows, predictions + reach])


@dataclass
class _Kept:
    lock: Lock = field(default_factory=Lock)
    calibration: Calibration | None = None


_KEPT: WeakKeyDictionary[Run, _Kept] = WeakKeyDictionary()


def intervals_of(run: Run, cancel: Cancel, coverage: float = USUAL_COVERAGE) -> Intervals:
    """The first call for a run may train the model again several times. Other threads wait for it.

    Raises `SettingError` with the reason if the run can have no ranges.
    """
    check_coverage(coverage)
    kept = _KEPT.setdefault(run, _Kept())
    while not kept.lock.acquire(timeout=_WAIT):
        cancel.check()
    try:
        kept.calibration = kept.calibration or _calibrate_run(run, cancel)
    finally:
        kept.lock.release()
    return kept.calibration.at(coverage)


def is_calibrated(run: Run) -> bool:
    """Whether `intervals_of` would answer at once."""
    return run in _KEPT and _KEPT[run].calibration is not None


def check_coverage(coverage: object) -> None:
    if not isinstance(coverage, Real) or not 0 < float(coverage) < 1:
        raise SettingError(messages.bad_coverage(repr(coverage)))


def _calibrate_run(run: Run, cancel: Cancel) -> Calibration:
    dataset, recipe = run.dataset, run.as_made
    _check_rows(dataset.training)
    if run.history is None or recipe is None:
        raise SettingError(messages.range_needs_history())
    if run.is_partly_split:
        raise SettingError(messages.range_needs_whole_tree())
    folds = None if dataset.task.held_by is None else folds_of(dataset).folds
    fitted = Fitted(run.model, replace(run.history, settings=recipe.settings))
    return calibrate(fitted, dataset.training, folds, cancel)


def _check_rows(training: Training) -> None:
    if training.classes:
        raise SettingError(messages.range_needs_numbers())
    _check_count(len(training.copies.firsts))


def _check_count(n_rows: int) -> None:
    if n_rows < _LEAST_ROWS:
        raise SettingError(messages.too_few_rows_for_range(_LEAST_ROWS, n_rows))


def calibrate(
    fitted: Fitted, training: Training, folds: tuple[Fold, ...] | None, cancel: Cancel
) -> Calibration:
    """`folds` is None where rows are independent, and so can be held out at random."""
    _check_rows(training)
    held = held_errors(fitted, training, folds, cancel)
    _check_count(len(held.rows))
    n_jobs = fitted.history.settings.n_jobs
    features = _telling_features(fitted.model, cancel)
    forest, expected = _fit_errors(held, training, features, n_jobs, cancel)
    ratios = held.errors / expected
    order = np.argsort(ratios)
    weights = training.weights[held.rows[order]]
    lowest = 0.0 if training.targets.min() >= 0 else -math.inf
    return Calibration(fitted.model, features, forest, ratios[order], weights, lowest, held.note, n_jobs)


def _telling_features(model: Ensemble, cancel: Cancel) -> Array:
    if len(model.schema) <= _MOST_COLUMNS:
        return np.arange(len(model.schema))
    return np.argsort(-impurity_importance(model, cancel).shares, kind="stable")[:_MOST_COLUMNS]


def _inputs(values: Array, features: Array, predictions: Array, spreads: Array) -> Array:
    return np.ascontiguousarray(np.column_stack([values[:, features], predictions, spreads]))


def _fit_errors(
    held: HeldErrors, training: Training, features: Array, n_jobs: int | None, cancel: Cancel
) -> tuple[Ensemble | None, Array]:
    """The error forest, and each row's expected error by those of its trees that never saw the row's part."""
    parts = np.unique(held.parts)
    if len(parts) < 2 or not held.errors.any():
        return None, np.ones(len(held.rows))
    added = Column("prediction", Kind.NUMBER), Column("spread", Kind.NUMBER)
    schema = Schema((*(training.schema[feature] for feature in features), *added))
    inputs = _inputs(training.values[held.rows], features, held.predictions, held.spreads)
    # A few wild errors would otherwise widen the ranges of all their neighbours.
    errors = np.minimum(held.errors, np.quantile(held.errors, 0.99) or np.inf)
    errors /= errors.mean()
    settings = replace(
        Settings.defaults("forest", classify=False),
        n_estimators=_TREES_PER_PART,
        min_samples_leaf=max(_LEAST_LEAF, len(errors) // _MOST_LEAVES),
        n_jobs=n_jobs,
    )
    forest, expected = Ensemble(schema, (), Mean()), np.empty(len(errors))
    for seed, part in enumerate(parts):
        is_own = held.parts == part
        others = Training(schema, inputs[~is_own], errors[~is_own], training.weights[held.rows[~is_own]], ())
        model = fit_model(others, replace(settings, random_state=seed), cancel)
        expected[is_own] = model.predict(inputs[is_own], n_jobs)[:, 0] + _FLOOR
        forest = forest.adding(*model.trees)
    return forest, expected
