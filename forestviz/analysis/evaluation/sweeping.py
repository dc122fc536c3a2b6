"""Every score against the value of one setting. Only the training rows are ever read."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from forestviz.analysis.evaluation.cross_validation import edits_notes, fit_progress
from forestviz.analysis.evaluation.evaluated_rows import CROSS_VALIDATED, evaluate_afresh
from forestviz.analysis.evaluation.folds import Fold, Folds, folds_of, rows_to_refit
from forestviz.analysis.evaluation.standard_errors import jackknife, standard_error
from forestviz.analysis.evaluation.sweep_values import current_value, sweepable
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, TRAINING
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import bags_of
from forestviz.analysis.scoring.rarity import predictions_for
from forestviz.analysis.scoring.scores import Score, scores_for
from forestviz.analysis.throttle import Throttle
from forestviz.errors import SettingError
from forestviz.kernels.structs import TIE, Array
from forestviz.learn.fit import Fitted, fit_in_steps
from forestviz.learn.out_of_bag import Sampler
from forestviz.learn.settings import Settings
from forestviz.model.ensemble import Ensemble
from forestviz.text.facts import Fact
from forestviz.text.messages import evaluation as messages
from forestviz.workers import Cancel


class SweepCurve(NamedTuple):
    """One score. The arrays are by value, and NaN where there is no result yet."""

    training: Array
    validation: Array
    spread: Array  # The standard error of `validation`: over folds, or over the out-of-bag rows.
    best: int | None  # A position among the values.


@dataclass(frozen=True, eq=False)
class Sweep:
    dataset: Dataset
    settings: Settings
    name: str
    values: tuple[Any, ...]
    curves: dict[Score, SweepCurve]
    faults: tuple[str, ...]  # Why a value could not be fitted; otherwise empty.
    role: str  # Of the validation scores.
    notes: tuple[Fact, ...]
    progress: float


class _Fit(NamedTuple):
    """One value on one fold."""

    training: dict[Score, float]
    validation: dict[Score, float]
    spread: dict[Score, float]  # Over the rows. It is needed only where there is one fold.
    weight: float
    n_leaves: int
    is_sampled: bool


def sweep(
    dataset: Dataset,
    settings: Settings,
    name: str,
    cancel: Cancel,
    values: Sequence[Any] | None = None,
    n_folds: int = 5,
) -> Iterator[Sweep]:
    choices = sweepable(settings, len(dataset.schema))
    if name not in choices:
        raise SettingError(messages.cannot_be_swept(name))
    tried = choices[name] if values is None else tuple(values)
    role, folds = _plan(dataset, settings, name, n_folds)
    fits: list[list[_Fit]] = [[] for _ in tried]
    faults = [""] * len(tried)
    n_planned = len(tried) * len(folds.folds)
    # Whole settings are compared, because a count of 1 is not a share of 1.0.
    now, *variants = (
        replace(settings, edits=(), **{name: value}) for value in (current_value(settings, name), *tried)
    )
    current = variants.index(now) if now in variants else None
    throttle = Throttle()

    def report(n_fits: float) -> Sweep:
        notes = folds.notes
        if any(fit.is_sampled for by_fold in fits for fit in by_fold):
            notes += (messages.large_models_sampled(),)
        notes += edits_notes(settings)
        curves = {score: _curve(fits, score, current) for score in scores_for(settings.classify)}
        return Sweep(dataset, settings, name, tried, curves, tuple(faults), role, notes, n_fits / n_planned)

    # One value is done on every fold before the next, so that a sweep which is stopped has whole points.
    inners = [fold.within(dataset) for fold in folds.folds]
    earlier: list[Fitted | None] = [None] * len(inners)
    for place, variant in enumerate(variants):
        by_fold = []
        try:
            for turn, inner in enumerate(inners):
                with closing(fit_in_steps(inner.training, variant, cancel, earlier[turn])) as steps:
                    for fitted in steps:
                        if throttle.is_due():
                            yield report(place * len(inners) + turn + fit_progress(fitted))
                by_fold.append(_measure(dataset, inner, fitted, role, len(inners) == 1, cancel))
                if name == "n_estimators":  # Each fit goes on from the one before.
                    earlier[turn] = fitted
        except SettingError as error:
            faults[place] = str(error)
        else:
            fits[place] = by_fold
        yield report((place + 1) * len(inners))


def _plan(dataset: Dataset, settings: Settings, name: str, n_folds: int) -> tuple[str, Folds]:
    has_bags = settings.has_out_of_bag and name != "bootstrap"
    # A tree that did not draw a row has still seen the row's group and its future.
    if not has_bags or dataset.task.held_by is not None:
        return CROSS_VALIDATED, folds_of(dataset, n_folds)
    rows, notes = rows_to_refit(dataset)
    return OUT_OF_BAG, Folds((Fold(rows, rows[:0]),), notes)


class _Unscored(NamedTuple):
    dataset: Dataset
    model: Ensemble
    settings: Settings

    def bags(self) -> Sampler | None:
        return bags_of(self.dataset, self.settings)


def _measure(
    dataset: Dataset, inner: Dataset, fitted: Fitted, role: str, is_alone: bool, cancel: Cancel
) -> _Fit:
    unscored = _Unscored(inner, fitted.model, fitted.history.settings)
    held = evaluate_afresh(unscored, OUT_OF_BAG if role == OUT_OF_BAG else TEST, cancel)
    learned = evaluate_afresh(unscored, TRAINING, cancel)
    # The whole dataset names the rarer class, so that it is the same in every fold.
    training, validation = (
        predictions_for(dataset, each.predictions, inner.targets[each.rows], each.weights)
        for each in (learned, held)
    )
    scores = scores_for(fitted.history.settings.classify)
    return _Fit(
        training={score: score.measure(training) for score in scores},
        validation={score: score.measure(validation) for score in scores},
        spread=dict(zip(scores, jackknife(validation, scores), strict=True)) if is_alone else {},
        weight=held.weights.sum(),
        n_leaves=sum(tree.n_leaves for tree in fitted.model.trees),
        is_sampled=bool(learned.notes or held.notes),
    )


def _curve(fits: list[list[_Fit]], score: Score, current: int | None) -> SweepCurve:
    training, validation, spread, leaves = np.array([_over_folds(each, score) for each in fits]).T
    return SweepCurve(training, validation, spread, _best(score.as_loss(validation), leaves, current))


def _over_folds(fits: list[_Fit], score: Score) -> tuple[float, ...]:
    """The training score, the validation score, its standard error, and leaves.

    A fold that cannot give the score, such as an AUC without the rare class, is passed over.
    """
    fits = [fit for fit in fits if not np.isnan(fit.validation[score])]
    if not fits:
        return (np.nan,) * 4
    training, validation, weights, leaves = np.array(
        [(fit.training[score], fit.validation[score], fit.weight, fit.n_leaves) for fit in fits]
    ).T
    shares = weights / weights.sum()
    spread = fits[0].spread.get(score, standard_error(validation, shares))
    return training.mean(), shares @ validation, spread, leaves.mean()


def _best(losses: Array, leaves: Array, current: int | None) -> int | None:
    """The least loss; among ties the fewest leaves, then the current value, then the first."""
    if np.isnan(losses).all():
        return None
    least = np.nanmin(losses)
    tied = np.flatnonzero(losses <= least + abs(least) * TIE)
    return int(min(tied, key=lambda place: (leaves[place], place != current)))
