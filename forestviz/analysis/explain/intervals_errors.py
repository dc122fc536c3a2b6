"""A model's errors on training rows that it did not learn from: out of bag, or by cross-validation."""

from typing import NamedTuple

import numpy as np

from forestviz.analysis.evaluation.folds import Fold, random_folds
from forestviz.analysis.fit.run import fit_model, predict_in_stretches
from forestviz.analysis.ranges import some_rows
from forestviz.kernels.structs import Array
from forestviz.learn.fit import Fitted
from forestviz.learn.out_of_bag import out_of_bag_masks
from forestviz.learn.sampling import deal_folds, key_for
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.text.facts import Fact
from forestviz.text.messages import intervals as messages
from forestviz.workers import Cancel

_ENOUGH_ROWS = 6000  # With these, chance moves the coverage by less than one point.
_LEAST_TREES = 30  # With fewer, the trees that are out of bag predict much worse than all of them.
_SPREAD_TREES = 100
_N_PARTS = 5
_SMALL_TABLE = 2000  # A model of so few rows would miss a fifth of them, so it gets twice the folds.


class HeldErrors(NamedTuple):
    rows: Array  # Among the training rows.
    predictions: Array
    spreads: Array
    errors: Array  # Absolute.
    parts: Array  # Rows that belong together, such as a group or copies, have one part.
    note: Fact


def spread_of(model: Ensemble, values: Array, predictions: Array, counted: Array | None = None) -> Array:
    """The mean distance of the trees' answers from the prediction, or 0 where the trees are no rivals.

    `counted`, of shape (trees, rows), tells which trees may answer for each row.
    """
    distances, counts = np.zeros((2, len(values)))
    for index, tree in enumerate(model.trees[:_SPREAD_TREES] if model.trees_are_rivals else ()):
        counts_here = True if counted is None else counted[index]
        distances += np.where(counts_here, np.abs(model.as_answers(tree.answers(values)) - predictions), 0)
        counts += counts_here
    return np.asarray(distances / np.maximum(counts, 1))


def held_errors(
    fitted: Fitted, training: Training, folds: tuple[Fold, ...] | None, cancel: Cancel
) -> HeldErrors:
    """`folds` is None where rows can be held out at random."""
    if folds is not None:
        return _refitted(fitted, training, folds, cancel)
    if can_use_bags(fitted, training):
        held = _out_of_bag(fitted, training, cancel)
    else:
        folds = random_folds(training, 10 if len(training.targets) <= _SMALL_TABLE else 5)
        n_needed = 1 + int(np.searchsorted(np.cumsum([len(fold.held) for fold in folds]), _ENOUGH_ROWS))
        held = _refitted(fitted, training, folds[:n_needed], cancel)
    copies = training.copies.among(held.rows)
    return held._replace(parts=deal_folds(key_for(0, "parts"), np.zeros(len(held.rows)), copies, _N_PARTS))


def can_use_bags(fitted: Fitted, training: Training) -> bool:
    settings = fitted.history.settings
    parts_copies = not settings.group_copies and training.copies.n_repeats > 0
    return settings.has_out_of_bag and len(fitted.model.trees) >= _LEAST_TREES and not parts_copies


def _out_of_bag(fitted: Fitted, training: Training, cancel: Cancel) -> HeldErrors:
    model, history = fitted
    rows = some_rows(len(training.targets), _ENOUGH_ROWS)
    counted = np.empty((len(model.trees), len(rows)), np.bool_)
    for index, mask in enumerate(out_of_bag_masks(model, history.replay(training))):
        cancel.check()
        counted[index] = mask[rows]
    is_answered = counted.any(axis=0)
    rows, counted = rows[is_answered], counted[:, is_answered]
    values = training.values[rows]
    predictions = model.combiner.link(*model.partial_totals(values, counted, cancel))[:, 0]
    spreads = spread_of(model, values, predictions, counted)
    errors = np.abs(training.targets[rows] - predictions)
    note = messages.calibrated_out_of_bag(len(rows))
    return HeldErrors(rows, predictions, spreads, errors, np.zeros(len(rows), np.intp), note)


def _refitted(fitted: Fitted, training: Training, folds: tuple[Fold, ...], cancel: Cancel) -> HeldErrors:
    """The edits stay, since they can change the errors greatly."""
    settings = fitted.history.settings
    found = []
    for part, (learned, held) in enumerate(folds):
        targets, weights = training.targets[learned], training.weights[learned]
        inner = Training(training.schema, training.values[learned], targets, weights, ())
        model = fit_model(inner, settings, cancel)
        rows = held[some_rows(len(held), _ENOUGH_ROWS)]
        values = training.values[rows]
        predictions = predict_in_stretches(model, values, cancel, settings.n_jobs)[:, 0]
        found.append((rows, predictions, spread_of(model, values, predictions), np.full(len(rows), part)))
    rows, predictions, spreads, parts = map(np.concatenate, zip(*found, strict=True))
    errors = np.abs(training.targets[rows] - predictions)
    return HeldErrors(rows, predictions, spreads, errors, parts, messages.calibrated_on_folds(len(rows)))
