"""Measures of error, and their names."""

import math

import numpy as np

from forestviz.analysis.evaluation import Scores
from forestviz.analysis.fit.run import Run
from forestviz.gui.store.state import WEIGHTED, State
from forestviz.gui.wording.numbers import short_number
from forestviz.kernels.records import Array
from forestviz.learn.metrics import ERROR, LOG_LOSS

METRIC_NAMES = {True: ("Error rate", "Log loss"), False: ("MSE", "RMSE")}

_MEANINGS = {
    "Error rate": "The share of rows that get the wrong class",
    "Log loss": "The mean of −ln(the probability given to the true class)",
    "MSE": "Mean squared error, in the target's units squared. The Error plot's menu has its root, RMSE",
    "RMSE": "The root of the mean squared error: a typical miss, in the target's units",
}


class Metric:
    """The measure of error on show."""

    def __init__(self, classify: bool, other: bool) -> None:
        self.name, self.is_rate = METRIC_NAMES[classify][other], classify and not other
        self._column, self._is_root = LOG_LOSS if classify and other else ERROR, other and not classify
        self.meaning = _MEANINGS[self.name]
        self.noun = "error" if self.is_rate else self.name.lower() if classify else self.name

    def of(self, losses: Array) -> Array:
        return np.sqrt(losses[..., ERROR]) if self._is_root else losses[..., self._column]

    def text(self, value: float | Array) -> str:
        value = float(value)
        return "–" if math.isnan(value) else f"{value:.1%}" if self.is_rate else short_number(value)


def metric_of(state: State) -> Metric:
    return Metric(
        state.settings.classify if state.run is None else bool(state.run.problem.classes), state.other_metric
    )


def tree_scores(state: State, run: Run) -> tuple[Array, Metric, str]:
    """A score for each tree, how to print it, and what it is."""
    metric, measure = metric_of(state), state.shown_measure
    if measure == WEIGHTED:
        noun = "weighted error" if run.problem.classes else "weighted loss"
        return np.array(getattr(run.model, "errors", ())), Metric(True, False), f"{noun} on training rows"
    if measure:
        return metric.of(run.curves.own[measure]), metric, f"{measure} {metric.noun}"
    role = run.curves.fairest_role
    if run.model.settings.learner == "tree":
        return metric.of(run.curves.score[role][None]), metric, f"{role} {metric.noun}"
    scores = np.repeat(metric.of(run.curves.whole[role]), run.model.trees_per_round)
    return scores, metric, f"{role} {metric.noun} of the model after this round"


def guess_name(run: Run, metric: Metric) -> str:
    """What the model is compared with."""
    classes = run.problem.classes
    if classes and not metric.is_rate:
        return "Class shares"
    return f"Always “{classes[run.guess.argmax()]}”" if classes else "Always the mean"


def score_texts(scores: Scores) -> list[tuple[str, str, str]]:
    """Each score's name, value and interval."""

    def text(name: str, value: float) -> str:
        if math.isnan(value):
            return "–"
        spelled = f"{value:.3f}" if name == "R²" and abs(value) < 100 else short_number(value)
        return f"{value:.1%}" if name == "Accuracy" else spelled.replace("-", "−", value < 0)

    return [
        (
            name,
            text(name, each.value),
            f"{text(name, each.low)} to {text(name, each.high)}" * (each.low == each.low),
        )
        for name, each in scores.estimates.items()
    ]
