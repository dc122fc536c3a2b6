"""A range around every predicted number, by normalised conformal prediction.

A small forest learns how large the model's errors are on rows that it did not learn from. A range is the
prediction, plus and minus the multiple of that expected error which covered enough of those rows.
"""

import math
from dataclasses import dataclass, field, replace
from functools import reduce
from numbers import Real
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from forestviz.analysis.evaluation.folds import Fold, folds_of
from forestviz.analysis.explain.intervals_errors import HeldErrors, can_use_bags, held_errors, spread_of
from forestviz.analysis.fit.run import Run, fit_model, predict_in_stretches
from forestviz.errors import DataError, SettingError
from forestviz.kernels.structs import Array
from forestviz.learn.fit import Fitted
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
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
    ratios: Array  # Each row's error over its expected error.
    own_ratios: Array  # The same for the model's own errors on those rows, which it learned from.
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
        held_out, own = (
            float(np.quantile(ratios, share, weights=self.weights, method="inverted_cdf"))
            for ratios in (self.ratios, self.own_ratios)
        )
        # AdaBoost can err in other places than its refits do. A range that fails its own rows is too narrow.
        return Intervals(self, coverage, max(held_out, own))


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
            reach *= _expected_errors(known.error_forest, inputs, known.n_jobs)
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


def needs_refits(run: Run) -> bool:
    """Whether `intervals_of` would train the model again."""
    if (fitted := run.fitted) is None or is_calibrated(run):
        return False
    return run.dataset.task.held_by is not None or not can_use_bags(fitted, run.dataset.training)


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
    try:
        folds = None if dataset.task.held_by is None else folds_of(dataset).folds
    except DataError as error:
        raise SettingError(messages.range_needs_folds(str(dataset.task.held_by))) from error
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
    values, weights = training.values[held.rows], training.weights[held.rows]
    forests = _fit_errors(held, training, features, n_jobs, cancel)

    def ratios_of(predictions: Array, spreads: Array) -> Array:
        inputs = _inputs(values, features, predictions, spreads)
        ratios = np.abs(training.targets[held.rows] - predictions)
        for part, forest in forests.items():
            is_in_part = held.parts == part
            ratios[is_in_part] /= _expected_errors(forest, inputs[is_in_part], n_jobs)
        return np.asarray(ratios)

    own = predict_in_stretches(fitted.model, values, cancel, n_jobs)[:, 0]
    return Calibration(
        model=fitted.model,
        features=features,
        error_forest=reduce(lambda a, b: a.adding(*b.trees), forests.values()) if forests else None,
        ratios=ratios_of(held.predictions, held.spreads),
        own_ratios=ratios_of(own, spread_of(fitted.model, values, own)),
        weights=weights,
        lowest=0.0 if training.targets.min() >= 0 else -math.inf,
        note=held.note,
        n_jobs=n_jobs,
    )


def _expected_errors(forest: Ensemble, inputs: Array, n_jobs: int | None) -> Array:
    return forest.predict(inputs, n_jobs)[:, 0] + _FLOOR


def _telling_features(model: Ensemble, cancel: Cancel) -> Array:
    if len(model.schema) <= _MOST_COLUMNS:
        return np.arange(len(model.schema))
    return np.argsort(-impurity_importance(model, cancel).shares, kind="stable")[:_MOST_COLUMNS]


def _inputs(values: Array, features: Array, predictions: Array, spreads: Array) -> Array:
    return np.ascontiguousarray(np.column_stack([values[:, features], predictions, spreads]))


def _fit_errors(
    held: HeldErrors, training: Training, features: Array, n_jobs: int | None, cancel: Cancel
) -> dict[int, Ensemble]:
    """For each part of the rows, a forest of the errors in all the other parts."""
    parts = np.unique(held.parts)
    if len(parts) < 2 or not held.errors.any():
        return {}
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
    forests = {}
    for part in parts.tolist():
        is_other = held.parts != part
        weights = training.weights[held.rows[is_other]]
        others = Training(schema, inputs[is_other], errors[is_other], weights, ())
        forests[part] = fit_model(others, replace(settings, random_state=part), cancel)
    return forests
