"""Rows, columns and classes in words."""

from forestviz.analysis.fit.dataset import TABLE, Dataset
from forestviz.kernels.structs import Array
from forestviz.model.arrays import largest
from forestviz.table.schema import Column
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.column_labels import kind_title
from forestviz.text.descriptions.numbers import target_number
from forestviz.text.figures import count_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.columns import left_out_for_flaw
from forestviz.text.phrases import labelled
from forestviz.text.spacing import run_together


def class_lines(classes: tuple[str, ...], weights: Array) -> list[str]:
    """For a tooltip."""
    return ["  " + labelled(classes[label], count_text(weights[label])) for label in largest(weights, 8)]


def row_name(dataset: Dataset, row: int) -> str:
    number = dataset.table_rows[row] + 1
    if row >= dataset.n_training:
        return tr("Row {number:,} (test)", number=number)
    if dataset.role == TABLE:
        return tr("Row {number:,}", number=number)
    return tr("Row {number:,} (training)", number=number)


def describe_row(dataset: Dataset, row: int, values: dict[Column, float]) -> str:
    """For a tooltip."""
    lines = {each.name: value_text(each, value, 7) for each, value in values.items()}
    lines[dataset.task.target] = target_text(dataset, dataset.targets[row])
    return "\n".join([row_name(dataset, row), *(labelled(name, text) for name, text in lines.items())])


def points_note(n_rows: int, most: int, n_blank: int) -> tuple[str, str]:
    """Which rows have no point: in short, and in full."""
    short = ""
    reasons = []
    if n_rows > most:
        short = trn("{count} shown", "{count} shown", most)
        reasons.append(
            trn(
                "The points are a sample of {count} row. Dragging around points also selects the rows that "
                "are not shown.",
                "The points are a sample of {count} rows. Dragging around points also selects the rows that "
                "are not shown.",
                most,
            )
        )
    if n_blank:
        short = short or trn("{count} not shown", "{count} not shown", n_blank)
        reasons.append(
            trn(
                "{count} row is not shown, because a value is missing.",
                "{count} rows are not shown, because a value is missing.",
                n_blank,
            )
        )
    return short, run_together(reasons)


def column_tip(dataset: Dataset, name: str) -> str:
    trait = dataset.source.traits[name]
    kind = kind_title(trait.kind)
    lines = [
        name,
        trn(
            "{kind}, {count} different value", "{kind}, {count} different values", trait.n_distinct, kind=kind
        ),
    ]
    if name in dataset.source.formulas:
        lines.append(f"= {dataset.source.formulas[name].formula.text}")
    if trait.n_missing:
        lines.append(trn("Missing in {count} row", "Missing in {count} rows", trait.n_missing))
    if trait.flaw:
        lines.append(left_out_for_flaw(trait.flaw))
    if name in dataset.leaks:
        lines.append(
            tr(
                "This column alone predicts the target almost perfectly (a possible leak). Is its value "
                "known only after the outcome?"
            )
        )
    return "\n".join(lines)


def target_text(dataset: Dataset, target: float) -> str:
    return dataset.classes[int(target)] if dataset.classes else target_number(dataset, target, 6)
