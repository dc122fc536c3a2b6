"""The reasons for one prediction, in words."""

import math
from collections.abc import Sequence

from forestviz.analysis.explain.reasons import Reasons, Step
from forestviz.analysis.fit.dataset import TABLE, Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.what_if import Case
from forestviz.kernels.structs import Array
from forestviz.table.schema import Kind, Schema
from forestviz.text.figures import number_text
from forestviz.text.language import tr, translatable, trn
from forestviz.text.messages.columns import missing_value
from forestviz.text.phrases import labelled

_MOST_DECIMALS, _LARGEST_PLAIN = 6, 1e15
_LONGEST_NAME = 32
# By the number of reasons.
_ABOVE = (
    translatable("The prediction is above the average of {average}."),
    translatable(
        "The prediction is above the average of {average}, mostly because {first} is {first_value}."
    ),
    translatable(
        "The prediction is above the average of {average}, mostly because {first} is {first_value} and "
        "{second} is {second_value}."
    ),
)
_BELOW = (
    translatable("The prediction is below the average of {average}."),
    translatable(
        "The prediction is below the average of {average}, mostly because {first} is {first_value}."
    ),
    translatable(
        "The prediction is below the average of {average}, mostly because {first} is {first_value} and "
        "{second} is {second_value}."
    ),
)
_MORE_LIKELY = (
    translatable("“{label}” is more likely than its average of {average}."),
    translatable(
        "“{label}” is more likely than its average of {average}, mostly because {first} is {first_value}."
    ),
    translatable(
        "“{label}” is more likely than its average of {average}, "
        "mostly because {first} is {first_value} and {second} is {second_value}."
    ),
)
_LESS_LIKELY = (
    translatable("“{label}” is less likely than its average of {average}."),
    translatable(
        "“{label}” is less likely than its average of {average}, mostly because {first} is {first_value}."
    ),
    translatable(
        "“{label}” is less likely than its average of {average}, "
        "mostly because {first} is {first_value} and {second} is {second_value}."
    ),
)


def amount_text(dataset: Dataset, amount: float) -> str:
    """A probability, or a number with the decimals that the target's spread calls for."""
    if dataset.classes:
        return f"{abs(amount):.1%}"
    low, high = dataset.target_range
    decimals = max(2 - math.floor(math.log10(min(high - low, _LARGEST_PLAIN))), 0)
    if decimals > _MOST_DECIMALS or abs(amount) >= _LARGEST_PLAIN:
        return f"{amount:.4g}".replace("-", "−")
    return f"{round(amount, decimals) + 0.0:,.{decimals}f}".replace("-", "−")


def is_nothing(dataset: Dataset, amount: float) -> bool:
    """Whether it is too small to show."""
    return amount_text(dataset, abs(amount)) == amount_text(dataset, 0)


def change_text(dataset: Dataset, amount: float) -> str:
    sign = "" if is_nothing(dataset, amount) else "+" if amount > 0 else "−"
    return sign + amount_text(dataset, abs(amount))


def answer_text(run: Run, prediction: Array) -> str:
    if run.model.classes:
        return run.model.classes[int(run.model.answers_of(prediction))]
    return amount_text(run.dataset, prediction[0])


def _answer_probability(run: Run, prediction: Array) -> float:
    return float(prediction[run.model.answers_of(prediction)])


def row_place(dataset: Dataset, row: int | Case) -> str:
    if isinstance(row, Case):
        if not row.table:
            return tr("New case")
        return tr("Row {number:,} · {table}", number=row.number, table=row.table)
    number = dataset.table_rows[row] + 1
    if row >= dataset.n_training:
        return tr("Row {number:,} · test", number=number)
    if dataset.role == TABLE:
        return tr("Row {number:,}", number=number)
    return tr("Row {number:,} · training", number=number)


def truth_of(dataset: Dataset, row: int | Case) -> str:
    """Empty if it is not known."""
    if not isinstance(row, Case):
        target = dataset.targets[row]
        return dataset.classes[int(target)] if dataset.classes else amount_text(dataset, target)
    try:
        return row.truth if dataset.classes else amount_text(dataset, float(row.truth))
    except ValueError:
        return row.truth


def comparison(reasons: Reasons) -> str:
    """The truth. Once values are changed it no longer applies, and the earlier prediction is given."""
    dataset = reasons.run.dataset
    if not reasons.changed:
        truth = truth_of(dataset, reasons.row)
        return tr("Actual: {truth}", truth=truth) if truth else ""
    answer = answer_text(reasons.run, reasons.as_it_is)
    if dataset.classes:
        return tr(
            "Was {answer}, {share}",
            answer=answer,
            share=f"{_answer_probability(reasons.run, reasons.as_it_is):.0%}",
        )
    return tr("Was {answer}", answer=answer)


def sureness(reasons: Reasons) -> str:
    """Of the predicted class."""
    combiner = reasons.run.model.combiner
    share = f"{_answer_probability(reasons.run, reasons.prediction):.1%}"
    if combiner.votes and combiner.is_mean:
        return tr("{share} of the votes", share=share)
    return tr("Probability {share}", share=share)


def range_text(dataset: Dataset, coverage: float, low: float, high: float) -> str:
    return tr(
        "{share} range {low} to {high}",
        share=f"{coverage:.0%}",
        low=amount_text(dataset, low),
        high=amount_text(dataset, high),
    )


def why_sentence(reasons: Reasons, most: int = 2) -> str:
    dataset, label = reasons.run.dataset, reasons.contributions.label
    gap = reasons.explained - reasons.contributions.average
    places = {"average": amount_text(dataset, reasons.contributions.average)}
    if label is not None:
        places["label"] = _short(dataset.classes[label])
    if is_nothing(dataset, gap):
        if label is None:
            return tr("The prediction is the same as the average of {average}.", **places)
        return tr("“{label}” is as likely as its average of {average}.", **places)
    features = reasons.main_reasons(most)
    for place, feature in zip(("first", "second"), features, strict=False):
        places[place] = _short(dataset.schema[feature].name)
        places[f"{place}_value"] = _short(_value_text(reasons, feature))
    higher, lower = (_ABOVE, _BELOW) if label is None else (_MORE_LIKELY, _LESS_LIKELY)
    return tr((higher if gap > 0 else lower)[len(features)], **places)


def step_name(schema: Schema, step: Step) -> str:
    if step.kind == "column":
        return schema[step.features[0]].name
    if step.kind == "remainder":
        return tr("Remainder")
    return trn("{count} other column", "{count} other columns", len(step.features))


def end_name(reasons: Reasons) -> str:
    if (label := reasons.contributions.label) is None:
        return tr("Prediction")
    return tr("Prediction for {label}", label=reasons.run.dataset.classes[label])


def reasons_text(reasons: Reasons, listed: Sequence[int], range_line: str) -> str:
    """All of it, for the clipboard."""
    dataset, contributions = reasons.run.dataset, reasons.contributions
    beside = sureness(reasons) if dataset.classes else range_line
    answer = labelled(dataset.task.target, answer_text(reasons.run, reasons.prediction))
    lines = [
        row_place(dataset, reasons.row),
        " · ".join(filter(None, [answer, beside, comparison(reasons)])),
        why_sentence(reasons),
        "",
        labelled(tr("Average"), amount_text(dataset, contributions.average)),
    ]
    for step in reasons.steps(listed):
        name = step_name(dataset.schema, step)
        if step.kind == "column":
            (feature,) = step.features
            value = _value_text(reasons, feature)
            value = tr("{value} (changed)", value=value) if feature in reasons.changed else value
            name = f"{name} = {value}"
        lines.append(labelled(name, change_text(dataset, step.amount)))
    lines.append(labelled(end_name(reasons), amount_text(dataset, reasons.explained)))
    return "\n".join([*lines, *map(str, contributions.notes)])


def _value_text(reasons: Reasons, feature: int) -> str:
    text = reasons.text_of(feature)
    if text and reasons.run.dataset.schema[feature].kind is Kind.NUMBER:
        return number_text(reasons.values[0, feature], 6)
    return text or missing_value()


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"
