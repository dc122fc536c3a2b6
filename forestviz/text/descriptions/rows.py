"""Rows, columns and classes in words."""

from forestviz.analysis.fit.dataset import Dataset
from forestviz.kernels.structs import Array
from forestviz.model.arrays import largest
from forestviz.table.schema import Column
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.numbers import target_number
from forestviz.text.figures import count_text
from forestviz.text.messages.columns import left_out_for_flaw
from forestviz.text.phrases import plural


def class_lines(classes: tuple[str, ...], weights: Array) -> list[str]:
    """For a tooltip."""
    return [f"  {classes[label]}: {count_text(weights[label])}" for label in largest(weights, 8)]


def row_name(dataset: Dataset, row: int) -> str:
    return f"Row {dataset.table_rows[row] + 1:,} ({'training' if row < dataset.n_training else 'test'})"


def describe_row(dataset: Dataset, row: int, values: dict[Column, float]) -> str:
    """For a tooltip."""
    lines = {each.name: value_text(each, value, 7) for each, value in values.items()}
    lines[dataset.task.target] = target_text(dataset, dataset.targets[row])
    return "\n".join([row_name(dataset, row), *(f"{name}: {text}" for name, text in lines.items())])


def points_note(n_rows: int, most: int, n_blank: int) -> tuple[str, str]:
    """Which rows have no point: in short, and in full."""
    reasons = [f"The points are a sample of {most:,} rows. A lasso takes the others too."] * (n_rows > most)
    reasons += [f"Not drawn for lack of a value: {plural(n_blank, 'row')}."] * bool(n_blank)
    short = f"{n_blank:,} with blanks" if n_rows <= most else f"{most:,} sampled"
    return (short if n_blank else f"{most:,} sampled") * bool(reasons), " ".join(reasons)


def column_tip(dataset: Dataset, name: str) -> str:
    trait = dataset.source.traits[name]
    lines = [name, f"{trait.kind.capitalize()}, {plural(trait.n_distinct, 'different value')}"]
    lines += [f"Missing in {plural(trait.n_missing, 'row')}"] * bool(trait.n_missing)
    if trait.flaw:
        lines.append(left_out_for_flaw(trait.flaw))
    lines += ["It alone gives away the target. Is it known only afterwards?"] * (name in dataset.leaks)
    return "\n".join(lines)


def target_text(dataset: Dataset, target: float) -> str:
    return dataset.classes[int(target)] if dataset.classes else target_number(dataset, target, 6)
