"""Judges one set of settings on some folds, within an allowance of time. It may run on another machine."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forestviz.analysis.evaluation.folds import Fold
from forestviz.analysis.evaluation.standard_errors import left_out_scores
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.scoring.predictions import Predictions
from forestviz.analysis.scoring.rarity import predictions_at
from forestviz.analysis.scoring.scores import Score
from forestviz.kernels.structs import Array
from forestviz.learn.fit import fit_in_steps
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel

Clock = Callable[[], float]

_N_GROUPS = 20  # Of rows, for the standard error of a difference.
_LEAST_STEP = 5  # Rounds between two looks at the score.
_LEAST_PATH = 2  # Rounds times the learning rate. Fewer may rank rows well, but keep near the average.
_PATIENCE = 1.3  # Boosting goes on to this many times its best round, and a little further.


class TrialRows(NamedTuple):
    """The folds as plain arrays, without the table or its test rows."""

    learned: tuple[Training, ...]
    held: tuple[Array, ...]
    truth: Predictions  # Of the held rows of all folds in turn. It has no outputs yet.

    @classmethod
    def of(cls, dataset: Dataset, folds: Sequence[Fold]) -> "TrialRows":
        rows = np.concatenate([fold.held for fold in folds])
        return cls(
            tuple(fold.within(dataset).training for fold in folds),
            tuple(dataset.values[fold.held] for fold in folds),
            predictions_at(dataset, rows, np.empty(0)),
        )

    @property
    def n_learned(self) -> int:
        return sum(len(training.targets) for training in self.learned)


@dataclass(frozen=True, eq=False)
class Trial:
    settings: Settings  # With the number of rounds that was judged.
    value: float  # The score of the folds' pooled predictions.
    loss: float  # The same, where lower is better. Infinite if the rows cannot give the score.
    left_out_losses: Array  # Without each group of rows in turn.
    n_leaves: float  # Of a fold's model.
    seconds: float  # To fit that many rounds on all the folds.
    is_cut_short: bool  # Whether time ran out first.


class _Stage(NamedTuple):
    models: list[Ensemble]  # By fold.
    predictions: Predictions
    loss: float
    seconds: float
    is_cut_short: bool

    @property
    def n_rounds(self) -> int:
        return max(model.n_rounds for model in self.models)


def run_trial(
    rows: TrialRows,
    settings: Settings,
    score: Score,
    seconds: float,
    stops_early: bool,
    clock: Clock,
    cancel: Cancel,
) -> Trial:
    """If it `stops_early`, one fit scores many round counts, and the best of them is kept."""
    with closing(_stages(rows, settings, score, seconds, stops_early, clock, cancel)) as stages:
        best = last = next(stages)
        for last in stages:
            if last.loss < best.loss:
                best = last
            elif last.n_rounds > _PATIENCE * best.n_rounds + _LEAST_PATH / settings.learning_rate:
                break
    if stops_early or last.is_cut_short:
        settings = replace(settings, n_estimators=best.n_rounds)
    return Trial(
        settings=settings,
        value=score.measure(best.predictions),
        loss=best.loss,
        left_out_losses=score.as_loss(left_out_scores(best.predictions, [score], _N_GROUPS)[:, 0]),
        n_leaves=sum(tree.n_leaves for model in best.models for tree in model.trees) / len(best.models),
        seconds=best.seconds,
        is_cut_short=last.is_cut_short,
    )


def _stages(
    rows: TrialRows,
    settings: Settings,
    score: Score,
    seconds: float,
    scores_often: bool,
    clock: Clock,
    cancel: Cancel,
) -> Generator[_Stage, None, None]:
    """The folds grow in step, so that they have the same rounds whenever they stop."""
    started = clock()
    with ExitStack() as stack:
        fits = [stack.enter_context(closing(fit_in_steps(each, settings, cancel))) for each in rows.learned]
        fitted = [next(fit) for fit in fits]
        running = [each.model.running(values) for each, values in zip(fitted, rows.held, strict=True)]
        due = (
            _LEAST_STEP * math.ceil(_LEAST_PATH / settings.learning_rate / _LEAST_STEP)
            if scores_often
            else math.inf
        )
        has_grown = True
        while True:
            n_rounds = max(each.model.n_rounds for each in fitted)
            is_whole = not has_grown or settings.traits.is_single or n_rounds >= settings.n_estimators
            is_late = not is_whole and clock() - started >= seconds
            if is_whole or is_late or n_rounds >= due:
                models = [each.model for each in fitted]
                outputs = [
                    each.catch_up(model).prediction() for each, model in zip(running, models, strict=True)
                ]
                predictions = replace(rows.truth, outputs=np.concatenate(outputs))
                yield _Stage(models, predictions, _loss(score, predictions), clock() - started, is_late)
                due += _LEAST_STEP * (1 + n_rounds // 60)
            if is_whole or is_late:
                return
            cancel.check()
            following = [next(fit, each) for fit, each in zip(fits, fitted, strict=True)]
            has_grown = any(new is not old for new, old in zip(following, fitted, strict=True))
            fitted = following


def _loss(score: Score, predictions: Predictions) -> float:
    loss = float(score.as_loss(np.array(score.measure(predictions))))
    return math.inf if math.isnan(loss) else loss
