"""Error against the value of one setting. Only the training rows are ever read."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from forestviz.analysis.evaluation.choices import current_value, sweepable
from forestviz.analysis.evaluation.crossing import share_grown, with_edits_note
from forestviz.analysis.evaluation.folds import Fold, Folds, folds_of, rows_to_refit
from forestviz.analysis.evaluation.judged import CROSS_VALIDATED, judge_afresh
from forestviz.analysis.evaluation.scores import standard_error
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, TRAINING
from forestviz.analysis.fit.problem import Problem
from forestviz.analysis.pace import Pace
from forestviz.errors import SettingError
from forestviz.kernels.records import TIE, Array
from forestviz.learn.fit import fit_in_steps, model_class
from forestviz.learn.forest import Forest
from forestviz.learn.metrics import ERROR
from forestviz.learn.model import Model
from forestviz.learn.settings import Settings
from forestviz.learn.workers import Cancel

_SAMPLED = "Large models are judged on a sample of the rows."
_MEASURES = np.dtype(
    [(name, "f8") for name in ("training", "validation", "spread", "weight", "leaves", "sampled")]
)


@dataclass(frozen=True, eq=False)
class Sweep:
    """The arrays are by value, over the folds done so far, and NaN where there is no result."""

    settings: Settings
    name: str
    values: tuple[Any, ...]
    best: int | None  # A position in `values`.
    training: Array
    validation: Array
    spread: Array  # The standard error of `validation`: over folds, or over the out-of-bag rows.
    faults: tuple[str, ...]  # Why a value could not be fitted; otherwise empty.
    role: str  # Of `validation`.
    note: str
    progress: float


def sweep(
    problem: Problem,
    settings: Settings,
    name: str,
    cancel: Cancel,
    values: Sequence[Any] | None = None,
    n_folds: int = 5,
) -> Iterator[Sweep]:
    choices = sweepable(settings, len(problem.schema))
    if name not in choices:
        raise SettingError(f"{name} cannot be swept with these settings.")
    tried = choices[name] if values is None else tuple(values)
    role, folds = _plan(problem, settings, name, n_folds)
    measures, faults = np.full((len(tried), len(folds.folds)), np.nan, _MEASURES), [""] * len(tried)
    # Whole settings are compared, because a count of 1 is not a share of 1.0.
    now, *variants = (
        replace(settings, edits=(), **{name: value}) for value in (current_value(settings, name), *tried)
    )
    current, pace = variants.index(now) if now in variants else None, Pace()

    def report(n_fits: float) -> Sweep:
        training, validation, spread, leaves = np.array([_over_folds(each) for each in measures]).T
        note = f"{folds.note} {_SAMPLED}".strip() if (measures["sampled"] == 1).any() else folds.note
        best, note = _best(validation, leaves, current), with_edits_note(note, settings)
        errors, progress = (training, validation, spread), n_fits / measures.size
        return Sweep(settings, name, tried, best, *errors, tuple(faults), role, note, progress)

    for turn, fold in enumerate(folds.folds):
        inner, earlier = fold.within(problem), None
        for place, variant in enumerate(variants):
            if faults[place]:
                continue
            try:
                # Where only the number of trees differs, each fit goes on from the one before.
                with closing(fit_in_steps(inner.training, variant, cancel, earlier)) as models:
                    for model in models:
                        if pace.is_due():
                            yield report(turn * len(tried) + place + share_grown(model))
            except SettingError as error:
                measures[place], faults[place] = np.nan, str(error)
            else:
                measures[place, turn], earlier = _measure(inner, model, role, cancel), model
    yield report(measures.size)


def _plan(problem: Problem, settings: Settings, name: str, n_folds: int) -> tuple[str, Folds]:
    has_bags = model_class(settings) is Forest and settings.bootstrap and name != "bootstrap"
    # A tree that did not draw a row has still seen the row's group and its future.
    if not has_bags or problem.question.held_by is not None:
        return CROSS_VALIDATED, folds_of(problem, n_folds)
    rows, note = rows_to_refit(problem)
    return OUT_OF_BAG, Folds((Fold(rows, rows[:0]),), note)


def _measure(inner: Problem, model: Model, role: str, cancel: Cancel) -> tuple[float, ...]:
    held = judge_afresh(inner, model, OUT_OF_BAG if role == OUT_OF_BAG else TEST, cancel)
    training, weight = judge_afresh(inner, model, TRAINING, cancel), held.weights.sum()
    spread = standard_error(held.misses**2, held.weights / weight)
    leaves, sampled = sum(tree.n_leaves for tree in model.trees), bool(training.note or held.note)
    return training.score[ERROR], held.score[ERROR], spread, weight, leaves, sampled


def _over_folds(measures: Array) -> tuple[float, ...]:
    """Training error, validation error, its standard error, and leaves."""
    done = measures[measures["weight"] > 0]
    if not len(done):
        return (np.nan,) * 4
    shares = done["weight"] / done["weight"].sum()
    spread = standard_error(done["validation"], shares) if len(done) > 1 else done["spread"][0]
    return done["training"].mean(), shares @ done["validation"], spread, done["leaves"].mean()


def _best(errors: Array, leaves: Array, current: int | None) -> int | None:
    """The least error; among ties the fewest leaves, then the current value, then the first."""
    if np.isnan(errors).all():
        return None
    tied = np.flatnonzero(errors <= np.nanmin(errors) * (1 + TIE))
    return int(min(tied, key=lambda place: (leaves[place], place != current)))
