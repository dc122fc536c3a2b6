"""Cross-validation, of one learner or of several on the same folds."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np

from forestviz.analysis.evaluation.evaluated_rows import CROSS_VALIDATED, EvaluatedRows
from forestviz.analysis.evaluation.folds import Folds, folds_of
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import predict_in_stretches
from forestviz.analysis.scoring.scores import N_COLUMNS, score_table
from forestviz.analysis.throttle import Throttle
from forestviz.errors import SettingError
from forestviz.kernels.structs import Array
from forestviz.learn.fit import Fitted, fit_in_steps
from forestviz.learn.settings import Settings
from forestviz.text.facts import Fact
from forestviz.text.messages import evaluation as messages
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """As far as the folds are done."""

    settings: Settings
    notes: tuple[Fact, ...]
    evaluated: EvaluatedRows | None = None  # The folds' predictions, pooled.
    score: Array = field(default_factory=lambda: np.full(N_COLUMNS, np.nan))  # Their score table.
    fold_scores: Array = field(default_factory=lambda: np.empty((0, N_COLUMNS)))
    fold_seconds: Array = field(default_factory=lambda: np.empty(0))  # To fit.
    fault: str = ""  # In a comparison, why these settings could not be fitted.
    progress: float = 0.0


@dataclass(frozen=True, eq=False)
class LearnerComparison:
    dataset: Dataset
    entries: tuple[CrossValidation, ...]  # One for each of the settings, from the start.
    notes: tuple[Fact, ...]
    progress: float


def cross_validate(
    dataset: Dataset, settings: Settings, cancel: Cancel, n_folds: int = 5
) -> Iterator[CrossValidation]:
    throttle = Throttle()
    for result in _steps(dataset, settings, folds_of(dataset, n_folds), cancel):
        if result.progress == 1 or throttle.is_due():
            yield result


def compare_learners(
    dataset: Dataset, learners: Sequence[Settings], cancel: Cancel, n_folds: int = 5
) -> Iterator[LearnerComparison]:
    folds = folds_of(dataset, n_folds)
    throttle = Throttle()
    notes = folds.notes + edits_notes(*learners)
    entries = [CrossValidation(replace(settings, edits=()), notes) for settings in learners]
    for place, settings in enumerate(learners):
        try:
            for entry in _steps(dataset, settings, folds, cancel):
                entries[place] = entry
                if entry.progress < 1 and throttle.is_due():
                    yield LearnerComparison(
                        dataset, tuple(entries), notes, (place + entry.progress) / len(entries)
                    )
        except SettingError as error:
            entries[place] = CrossValidation(entries[place].settings, notes, fault=str(error), progress=1.0)
    yield LearnerComparison(dataset, tuple(entries), notes, 1.0)


def edits_notes(*settings: Settings) -> tuple[Fact, ...]:
    return (messages.refitted_without_edits(),) if any(each.edits for each in settings) else ()


def fit_progress(fitted: Fitted) -> float:
    """How far a fit has come. It stays below 1, since the model has yet to be judged."""
    return fitted.model.n_rounds / (fitted.history.settings.n_estimators + 1)


def _steps(dataset: Dataset, settings: Settings, folds: Folds, cancel: Cancel) -> Iterator[CrossValidation]:
    result = CrossValidation(replace(settings, edits=()), folds.notes + edits_notes(settings))
    parts: list[EvaluatedRows] = []
    for done, fold in enumerate(folds.folds):
        inner = fold.within(dataset)
        started = time.perf_counter()
        with closing(fit_in_steps(inner.training, result.settings, cancel)) as fits:
            for fitted in fits:
                yield replace(result, progress=(done + fit_progress(fitted)) / len(folds.folds))
        seconds = time.perf_counter() - started
        predictions = predict_in_stretches(
            fitted.model, inner.values[inner.n_training :], cancel, settings.n_jobs
        )
        parts.append(EvaluatedRows(dataset, CROSS_VALIDATED, fold.held, predictions))
        pooled = _pool(parts, result.notes)
        result = replace(
            result,
            evaluated=pooled,
            score=score_table(pooled.scored),
            fold_scores=np.vstack([result.fold_scores, score_table(parts[-1].scored)]),
            fold_seconds=np.append(result.fold_seconds, seconds),
            progress=(done + 1) / len(folds.folds),
        )
        yield result


def _pool(parts: list[EvaluatedRows], notes: tuple[Fact, ...]) -> EvaluatedRows:
    rows = np.concatenate([part.rows for part in parts])
    predictions = np.concatenate([part.predictions for part in parts])
    order = np.argsort(rows)
    return replace(parts[0], rows=rows[order], predictions=predictions[order], notes=notes)
