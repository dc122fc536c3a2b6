"""The report's findings, in sentences for a reader who has never seen the window."""

import numpy as np

from forestviz.analysis.explain.direction import Direction, Level
from forestviz.analysis.explain.intervals_check import IntervalCheck
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, TRAINING, VALIDATION
from forestviz.analysis.fit.dataset import TABLE, Dataset
from forestviz.analysis.overview.findings import Findings, MainDrivers
from forestviz.analysis.ranges import Range
from forestviz.analysis.scoring.rarity import class_weights
from forestviz.analysis.scoring.scores import COST, ERROR_RATE
from forestviz.analysis.scoring.text import amount_text as three_digits
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.weak_spots.spots import Spot, Spots
from forestviz.table.schema import Column, Kind
from forestviz.table.times import DAY
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.drivers import amount_text, tick_text, unit_scale
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.numbers import extra_digits
from forestviz.text.descriptions.overview import achievement
from forestviz.text.descriptions.rules import share_text
from forestviz.text.descriptions.weak_spots import MOST_CATEGORIES_IN_FULL, loss_score
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_rows
from forestviz.text.messages.rules import rule_text
from forestviz.text.phrases import list_text, quoted_in_full

_MOST_CLASSES, _MOST_NAMED = 5, 3
_YEARS = (1500, 2200)


def task_text(dataset: Dataset) -> str:
    task = trn(
        "The model predicts {target} from {count} other column.",
        "The model predicts {target} from {count} other columns.",
        len(dataset.schema),
        target=quoted_in_full(dataset.task.target),
    )
    weight = dataset.task.weight
    weights = (
        "" if weight is None else tr("Each row is weighted by its {column}.", column=quoted_in_full(weight))
    )
    return joined(task, _classes_text(dataset) if dataset.classes else _numbers_text(dataset), weights)


def _classes_text(dataset: Dataset) -> str:
    weights, rows = class_weights(dataset), role_rows(dataset.role, dataset.n_training)
    commonest = np.argsort(-weights, kind="stable")[:_MOST_CLASSES].tolist()
    shares = [
        tr(
            "{label} ({share})",
            share=share_text(weights[at] / weights.sum()),
            label=quoted_in_full(dataset.classes[at]),
        )
        for at in commonest
    ]
    listed = list_text(shares, len(shares))
    if len(dataset.classes) <= _MOST_CLASSES:
        return tr("Its values in the {rows} are: {shares}.", rows=rows, shares=listed)
    return tr(
        "It has {count:,} classes. These are the most common among the {rows}: {shares}.",
        count=len(dataset.classes),
        rows=rows,
        shares=listed,
    )


def _numbers_text(dataset: Dataset) -> str:
    training = dataset.training
    ends = np.quantile(training.targets, [0.05, 0.95]).tolist()
    mean = float(np.average(training.targets, weights=training.weights))
    low, high, mean_text = (_rounded(value, dataset.target_range, 3) for value in (*ends, mean))
    return tr(
        "In the {rows}, its mean is {mean}, and nine in ten values lie between {low} and {high}.",
        rows=role_rows(dataset.role, dataset.n_training),
        mean=mean_text,
        low=low,
        high=high,
    )


def quality_text(findings: Findings) -> str:
    return joined(achievement(findings.overview, findings.score), _guess_text(findings))


def _guess_text(findings: Findings) -> str:
    run = findings.run
    if not run.model.classes:
        return ""
    if findings.score.sees_probabilities:
        return tr("Guessing means giving every row the same probabilities.")
    label = run.model.classes[int(run.decision.for_guess.classes_of(run.guess))]
    return tr("Guessing means always predicting {label}.", label=quoted_in_full(label))


def warning_text(findings: Findings) -> str:
    """A reader who stops at the scores must still learn that a check failed."""
    count = sum(not check.is_passed for check in findings.checks)
    if not count:
        return ""
    return trn(
        "{count} check failed. Read “Checks” below before you rely on these scores.",
        "{count} checks failed. Read “Checks” below before you rely on these scores.",
        count,
    )


def judged_rows_text(role: str) -> str:
    """How far scores on those rows can be trusted."""
    return {
        TEST: tr(
            "The model did not learn from the test rows, so they show what to expect on similar new rows."
        ),
        OUT_OF_BAG: tr(
            "Out of bag rows are training rows, each predicted only by the trees that did not learn from it."
        ),
        VALIDATION: tr(
            "The validation rows helped to choose the model's size, so their scores are a little too "
            "optimistic."
        ),
        TRAINING: tr("The model learned from these rows, so these scores are too optimistic."),
        TABLE: tr("If the model learned from some of these rows, these scores are too optimistic."),
    }[role]


def ranges_text(check: IntervalCheck) -> str:
    return joined(
        tr(
            "Each prediction comes with a range that should contain the true value nine times in ten. On "
            "{rows}, the ranges contained it {share} of the time, and were {width} wide on average.",
            rows=role_rows(TEST, check.n_rows),
            share=f"{check.share_held:.1%}",
            width=three_digits(check.mean_width),
        ),
        check.intervals.note,
    )


def drivers_text(found: MainDrivers) -> str:
    dataset, label = found.drivers.run.dataset, found.drivers.label
    if not found.main:
        return tr("No column moves the prediction.")
    columns = list_text([quoted_in_full(each.column.name) for each in found.main[:_MOST_NAMED]], _MOST_NAMED)
    if label is None:
        return tr("The prediction depends most on these columns: {columns}.", columns=columns)
    name = quoted_in_full(dataset.classes[label])
    return tr(
        "The probability of {label} depends most on these columns: {columns}.", label=name, columns=columns
    )


def drivers_note(findings: Findings) -> str:
    drivers = findings.drivers[0].drivers
    rows, n_classes = role_rows(drivers.role, len(drivers.rows)), len(findings.run.model.classes)
    if drivers.label is None:
        amounts = tr(
            "The amounts say how far a column moves the predicted {target} from its average, on {rows} "
            "(SHAP values).",
            target=quoted_in_full(findings.run.dataset.task.target),
            rows=rows,
        )
    else:
        amounts = tr(
            "The amounts say how far a column moves the probability from its average, in percentage points, "
            "on {rows} (SHAP values).",
            rows=rows,
        )
    part = ""
    if n_classes > max(len(findings.drivers), 2):
        part = tr(
            "{n_shown} of the {count:,} classes are shown.", n_shown=len(findings.drivers), count=n_classes
        )
    return joined(part, amounts, tr("They describe the model, and do not prove that a column is a cause."))


def driver_titles(found: MainDrivers) -> list[str]:
    size = tr("Mean effect") if found.drivers.label is None else tr("Mean effect, points")
    return [tr("Column"), size, tr("Direction"), tr("Lowest"), tr("Highest")]


def driver_cells(found: MainDrivers, direction: Direction) -> list[str]:
    scale = unit_scale(found.drivers.label)
    largest = scale * max(max(-each.lowest.mean, each.highest.mean, each.size) for each in found.main)

    def amount(mean: float, signed: bool = True) -> str:
        return amount_text(float(f"{scale * mean:.3g}") if largest > 1000 else scale * mean, largest, signed)

    def end_text(level: Level, value: str) -> str:
        if direction.shape == "unclear":
            return "–"
        if direction.column.has_levels:
            return tr("{amount} for {value}", amount=amount(level.mean), value=value)
        return tr("{amount} at about {value}", amount=amount(level.mean), value=value)

    blank = (
        ""
        if direction.blank is None
        else tr("A missing value gives {amount}.", amount=amount(direction.blank.mean))
    )
    ends = map(end_text, (direction.lowest, direction.highest), _value_texts(direction))
    return [
        direction.column.name,
        amount(direction.size, False),
        joined(_shape_text(direction), blank),
        *ends,
    ]


def _shape_text(direction: Direction) -> str:
    if direction.shape == "unclear":
        return tr("It has no clear direction.")
    if direction.column.is_category:
        return tr("It differs by category.")
    if direction.shape == "uneven":
        return tr("It rises and falls.")
    if direction.column.kind.is_temporal:
        return tr("Later values raise it.") if direction.shape == "rises" else tr("Later values lower it.")
    return tr("Higher values raise it.") if direction.shape == "rises" else tr("Higher values lower it.")


def _value_texts(direction: Direction) -> list[str]:
    low, high = sorted(values := (direction.lowest.value, direction.highest.value))
    return [_rough_value(direction.column, value, (low, high)) for value in values]


def _rough_value(column: Column, value: float, span: Range) -> str:
    """A mean of several rows, with only the digits that tell the two ends of the span apart."""
    if np.isnan(value):
        return value_text(column, value)
    if column.has_levels:
        return quoted_in_full(value_text(column, round(value)))
    if column.kind is Kind.DATE and span[1] - span[0] > 2 * DAY:
        return value_text(column, value // DAY * DAY)
    if column.kind is not Kind.NUMBER:
        return value_text(column, round(value))
    return _rounded(value, span, 2)


def _rounded(value: float, span: Range, digits: int) -> str:
    """With that many digits besides those that the whole span shares. What may be a year is not grouped."""
    if _YEARS[0] <= span[0] and span[1] <= _YEARS[1] and span[1] - span[0] >= 1:
        return f"{value:.0f}"
    shared = extra_digits(span) if span[0] < span[1] else 0
    return tick_text(float(f"{value:.{min(digits + shared, 12)}g}"), signed=False)


def spots_text(findings: Findings) -> str:
    if (spots := findings.spots) is None:
        return tr("Weak spots were not searched for, because there are no rows that the model has not seen.")
    if not spots.spots:
        return tr("No group of rows was found that does clearly worse than the others.")
    rows, score = role_rows(spots.measured.role, len(spots.measured.rows)), loss_score(spots.measured)
    if not findings.clear_spots:
        return tr("Some groups seemed to do worse, but the {rows} do not clearly confirm it.", rows=rows)
    names = {"rows": rows, "loss": score_text(score, spots.loss)}
    if score is COST:
        return tr("On all {rows}, mistakes cost {loss} per row. These groups cost more:", **names)
    if score is ERROR_RATE:
        return tr(
            "On all {rows}, the model is wrong {loss} of the time. It does worse in these groups:", **names
        )
    return tr("On all {rows}, the model's average error is {loss}. It does worse in these groups:", **names)


def spot_cells(spots: Spots, spot: Spot) -> list[str]:
    loss = score_text(loss_score(spots.measured), spot.loss)
    return [
        rule_text(spot.terms, MOST_CATEGORIES_IN_FULL),
        role_rows(spots.measured.role, len(spot.rows)),
        loss,
    ]


def spot_titles(spots: Spots) -> list[str]:
    return [tr("Group"), tr("Size"), loss_score(spots.measured).name]
