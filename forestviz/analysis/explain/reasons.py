"""Why the model predicts what it does for one row: the steps from its average to that prediction."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from forestviz.analysis.explain.contributions import Contributions
from forestviz.analysis.explain.one_row import row_contributions
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.what_if import (
    Case,
    WhatIf,
    changed_features,
    overruled_formulas,
    typed_text,
    what_if_values,
)
from forestviz.kernels.structs import Array
from forestviz.table.kinds import cell_text
from forestviz.text.facts import Fact
from forestviz.text.messages.formulas import formulas_overruled
from forestviz.workers import Cancel

_MOST_LISTED = 8
_LEAST_SHARE = 0.25  # Of the first reason's size, for another to be named beside it.


class Step(NamedTuple):
    """One bar of a waterfall."""

    kind: Literal["column", "other columns", "remainder"]
    features: tuple[int, ...]
    start: float
    amount: float


@dataclass(frozen=True, eq=False)
class Reasons:
    run: Run
    row: int | Case  # In the dataset, if it is a number.
    own: Array  # (1, columns)
    values: Array  # Likewise, with any that were typed over them.
    as_it_is: Array  # The prediction for the row's own values.
    prediction: Array  # The model's class probabilities, or its one number.
    contributions: Contributions
    notes: tuple[Fact, ...] = ()  # On the values that were typed.

    @property
    def amounts(self) -> Array:
        """By column."""
        return np.asarray(self.contributions.values[0])

    @property
    def explained(self) -> float:
        """Where the waterfall ends: the number, or the explained class's probability."""
        return float(self.prediction[self.contributions.label or 0])

    @property
    def changed(self) -> list[int]:
        return changed_features(self.own, self.values)

    def text_of(self, feature: int) -> str:
        """The value as it would be typed. A category that the model never saw keeps its name."""
        dataset, value = self.run.dataset, float(self.values[0, feature])
        column = dataset.schema[feature]
        if not (column.is_category and value < 0) or self.own[0, feature] != value:
            return typed_text(column, value)
        if isinstance(self.row, Case):
            return dict(self.row.values).get(column.name) or typed_text(column, value)
        return cell_text(dataset.source.frame[column.name].iloc[dataset.table_rows[self.row]])

    def worth_listing(self) -> list[int]:
        """The columns that moved the prediction most, and any that were changed. The largest come first."""
        return largest_amounts(self.amounts, _MOST_LISTED, self.changed)

    def main_reasons(self, most: int) -> list[int]:
        """The columns that did most to move the prediction the way that it went."""
        pushes = self.amounts * np.sign(self.explained - self.contributions.average)
        order = np.argsort(-pushes, kind="stable")[:most].tolist()
        return [each for each in order if pushes[each] > max(_LEAST_SHARE * pushes[order[0]], 0)]

    def steps(self, listed: Sequence[int]) -> list[Step]:
        """They always end at the prediction."""
        steps = steps_through(self.amounts, self.contributions.average, listed)
        if self.contributions.is_nearest_sum:
            reached = steps[-1].start + steps[-1].amount
            steps.append(Step("remainder", (), reached, self.explained - reached))
        return steps


def largest_amounts(amounts: Array, most: int, also: Collection[int] = ()) -> list[int]:
    """The columns with the largest contributions, and `also` some others, the largest first."""
    order = np.argsort(-np.abs(amounts), kind="stable").tolist()
    if len(order) <= most + 1:  # A line for one other column would save nothing.
        return order
    return order[:most] + [each for each in order[most:] if each in also]


def steps_through(amounts: Array, average: float, listed: Sequence[int]) -> list[Step]:
    """A step for each listed column, and then one for all the others."""
    steps, reached = [], average
    for feature in listed:
        steps.append(Step("column", (feature,), reached, float(amounts[feature])))
        reached += steps[-1].amount
    if others := sorted({*range(len(amounts))} - {*listed}):
        steps.append(Step("other columns", tuple(others), reached, float(amounts[others].sum())))
    return steps


def reasons_for(
    run: Run, row: int | Case, what_if: WhatIf, explained_class: str | None, cancel: Cancel
) -> Reasons:
    """Without a class of that name, the predicted one is explained."""
    model = run.model
    own, values = what_if_values(run.dataset, row, ()), what_if_values(run.dataset, row, what_if)
    as_it_is, prediction = model.predict(np.concatenate([own, values]))
    label = None
    if explained_class is not None and explained_class in model.classes:
        label = model.classes.index(explained_class)
    elif model.classes:
        label = int(model.answers_of(prediction))
    contributions = row_contributions(run, values, label, cancel)
    overruled = overruled_formulas(run.dataset, row, what_if)
    notes = (formulas_overruled(overruled),) if overruled else ()
    return Reasons(run, row, own, values, as_it_is, prediction, contributions, notes)
