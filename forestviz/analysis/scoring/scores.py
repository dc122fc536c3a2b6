"""Each score, declared once.

A *score table* is an array whose last axis has `N_COLUMNS` places, and NaN for what is not known. Projects
keep such tables, so a score's `column` must never change.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from forestviz.analysis.scoring.predictions import Predictions
from forestviz.kernels.structs import Array
from forestviz.learn import metrics
from forestviz.model.decision import NO_DECISION, Decision
from forestviz.text.language import tr, translatable

N_COLUMNS = 10


@dataclass(frozen=True, eq=False)
class Score:
    key: str
    name_message: str
    noun_message: str
    meaning_message: str
    classify: bool
    column: int
    compute: Callable[[Predictions], float]  # What goes into the column.
    form: Literal["percent", "decimals", "amount"]
    higher_is_better: bool = False
    sees_probabilities: bool = False

    @property
    def name(self) -> str:
        return tr(self.name_message)

    @property
    def noun(self) -> str:
        """The name, as it is written within a sentence."""
        return tr(self.noun_message)

    @property
    def meaning(self) -> str:
        return tr(self.meaning_message)

    def measure(self, predictions: Predictions) -> float:
        return float(self.compute(predictions))

    def of(self, table: Array) -> Array:
        return table.take(self.column, axis=-1)

    def as_loss(self, values: Array) -> Array:
        """With the sign that makes lower better."""
        return -values if self.higher_is_better else values


ERROR_RATE = Score(
    key="error",
    name_message=translatable("Error rate"),
    noun_message=translatable("error"),
    meaning_message=translatable("The share of rows that get the wrong class."),
    classify=True,
    column=metrics.ERROR,
    compute=lambda rows: rows.losses[metrics.ERROR],
    form="percent",
)
BALANCED_ERROR = Score(
    key="balanced_error",
    name_message=translatable("Balanced error"),
    noun_message=translatable("balanced error"),
    meaning_message=translatable(
        "The mean of the classes' error rates. A rare class counts as much as a common one."
    ),
    classify=True,
    column=metrics.BALANCED_ERROR,
    compute=lambda rows: rows.losses[metrics.BALANCED_ERROR],
    form="percent",
)
COST = Score(
    key="cost",
    name_message=translatable("Cost per row"),
    noun_message=translatable("cost per row"),
    meaning_message=translatable("The costs of all the mistakes, divided by the number of rows."),
    classify=True,
    column=9,
    compute=lambda rows: rows.mean(rows.costs),
    form="amount",
)
AUC = Score(
    key="auc",
    name_message=translatable("AUC"),
    noun_message=translatable("AUC"),
    meaning_message=translatable(
        "The area under the ROC curve: how often a row of a class gets a higher probability of that class "
        "than a row of another class does. Guessing gives 0.5. With more than two classes, it is the mean "
        "over the classes."
    ),
    classify=True,
    column=3,
    compute=lambda rows: rows.areas[0],
    form="decimals",
    higher_is_better=True,
    sees_probabilities=True,
)
AVERAGE_PRECISION = Score(
    key="average_precision",
    name_message=translatable("Average precision"),
    noun_message=translatable("average precision"),
    meaning_message=translatable(
        "The area under the curve of precision and recall, for the rarer class. Guessing gives the share of"
        " that class. With more than two classes, it is the mean over the classes."
    ),
    classify=True,
    column=4,
    compute=lambda rows: rows.areas[1],
    form="decimals",
    higher_is_better=True,
    sees_probabilities=True,
)
BRIER = Score(
    key="brier",
    name_message=translatable("Brier score"),
    noun_message=translatable("Brier score"),
    meaning_message=translatable(
        "The mean squared error of the probability. With more than two classes, it is the sum over the "
        "classes."
    ),
    classify=True,
    column=5,
    compute=lambda rows: rows.mean(rows.brier_losses),
    form="amount",
    sees_probabilities=True,
)
LOG_LOSS = Score(
    key="log_loss",
    name_message=translatable("Log loss"),
    noun_message=translatable("log loss"),
    meaning_message=translatable("The mean of −ln(the probability given to the true class)."),
    classify=True,
    column=metrics.LOG_LOSS,
    compute=lambda rows: rows.losses[metrics.LOG_LOSS],
    form="amount",
    sees_probabilities=True,
)
RMSE = Score(
    key="rmse",
    name_message=translatable("RMSE"),
    noun_message=translatable("RMSE"),
    meaning_message=translatable(
        "The root mean squared error: the size of a typical error, in the target's units."
    ),
    classify=False,
    column=8,
    compute=lambda rows: rows.rmse,
    form="amount",
)
MAE = Score(
    key="mae",
    name_message=translatable("MAE"),
    noun_message=translatable("MAE"),
    meaning_message=translatable(
        "The mean absolute error, in the target's units. Large errors count less than in RMSE."
    ),
    classify=False,
    column=6,
    compute=lambda rows: rows.mean(np.abs(rows.residuals)),
    form="amount",
)
R2 = Score(
    key="r2",
    name_message=translatable("R²"),
    noun_message=translatable("R²"),
    meaning_message=translatable(
        "The share of the target's variance that the model explains. Below 0, the model is worse than always "
        "predicting the mean."
    ),
    classify=False,
    column=7,
    compute=lambda rows: rows.r2,
    form="decimals",
    higher_is_better=True,
)
MSE = Score(
    key="mse",
    name_message=translatable("MSE"),
    noun_message=translatable("MSE"),
    meaning_message=translatable("The mean squared error, in the target's units squared."),
    classify=False,
    column=metrics.ERROR,
    compute=lambda rows: rows.losses[metrics.ERROR],
    form="amount",
)
SCORES = (ERROR_RATE, BALANCED_ERROR, AUC, AVERAGE_PRECISION, BRIER, LOG_LOSS, RMSE, MAE, R2, MSE)


def scores_for(classify: bool, decision: Decision = NO_DECISION) -> list[Score]:
    """The cost is among them only where there are costs."""
    usual = [score for score in SCORES if score.classify == classify]
    return [COST, *usual] if decision.costs else usual


def score_table(predictions: Predictions) -> Array:
    table = np.full(N_COLUMNS, np.nan)
    for score in scores_for(predictions.classify, predictions.decision):
        table[score.column] = score.compute(predictions)
    return table


def fill_blanks(table: Array, values: Array) -> None:
    np.copyto(table, values, where=np.isnan(table))


def widened(first_columns: Array) -> Array:
    """A score table, of which only the first columns are known."""
    table = np.full((*first_columns.shape[:-1], N_COLUMNS), np.nan)
    table[..., : first_columns.shape[-1]] = first_columns
    # For classes this is never read. An MSE that is too large for a float leaves the RMSE to be worked out.
    roots = np.sqrt(table[..., MSE.column])
    fill_blanks(table[..., RMSE.column], np.where(np.isinf(roots), np.nan, roots))
    return table
