"""What a formula would give, before its column is made."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.histogram import Histogram, profile_of
from forestviz.analysis.ranges import some_rows
from forestviz.table.formulas.columns import Formula, name_after
from forestviz.table.formulas.evaluation import evaluate
from forestviz.table.formulas.parsing import parse
from forestviz.table.formulas.tokens import written_name
from forestviz.table.formulas.tree import Call, FormulaError, Node, Reference, Value, columns_of, nodes_of
from forestviz.table.roles import Trait
from forestviz.table.schema import levels_of, spell
from forestviz.text.messages import formulas as messages
from forestviz.workers import Cancel

SHOWN_ROWS = 6
_SAMPLE = 20_000
_LEAST_SIDE = 0.7  # Of the smaller side of the median, which a rounder cut must keep.


@dataclass(frozen=True, eq=False)
class Preview:
    ingredients: pd.DataFrame  # The first rows.
    cells: pd.Series  # Likewise.
    trait: Trait
    n_rows: int
    histogram: Histogram
    notes: tuple[str, ...]


def preview_of(dataset: Dataset, text: str, replacing: str | None, cancel: Cancel) -> Preview | FormulaError:
    frame = usable_columns(dataset, replacing)
    try:
        tree = parse(text, frame)
    except FormulaError as error:
        return error
    series, failures = evaluate(tree, frame, "", cancel)
    notes = [messages.blanks_text(*failure) for failure in failures.items()] + list(_text_notes(tree, frame))
    first = frame[columns_of(tree)].head(SHOWN_ROWS)
    return Preview(
        first,
        series.head(SHOWN_ROWS),
        Trait.of(series),
        len(frame),
        profile_of(dataset, series),
        tuple(notes),
    )


def usable_columns(dataset: Dataset, replacing: str | None) -> pd.DataFrame:
    """A formula that is being changed can use only the columns before its own."""
    frame, names = dataset.source.frame, list(dataset.source.traits)
    return frame.iloc[:, : names.index(replacing)] if replacing in names else frame


def _text_notes(tree: Node, frame: pd.DataFrame) -> Iterator[str]:
    """On likely slips: text that its column never holds, or that is a column's name."""
    for node in nodes_of(tree):
        match node:
            case Call(function="=" | "!=" | "in", arguments=(Reference(column=name), *others)):
                texts = [
                    each.value for each in others if isinstance(each, Value) and isinstance(each.value, str)
                ]
                levels = set(levels_of(frame[name])) if texts else set()
                yield from (messages.text_never_occurs(text, name) for text in texts if text not in levels)
            case Value(value=str(text)) if text in frame:
                yield messages.text_is_a_name(text, written_name(text))


def yes_or_no(dataset: Dataset, name: str) -> Formula | None:
    """Whether a number is above a round value near its training median. None if it has one value."""
    rows = dataset.table_rows[some_rows(dataset.n_training, _SAMPLE)]
    numbers = dataset.source.frame[name].take(rows).to_numpy(np.float64)
    numbers = numbers[np.isfinite(numbers)]
    if not len(below_top := numbers[numbers < numbers.max(initial=-np.inf)]):
        return None

    def smaller_side(cut: float) -> int:
        return int(min((numbers > cut).sum(), (numbers <= cut).sum()))

    median = float(min(np.quantile(numbers, 0.5, method="lower"), below_top.max()))
    cuts = (float(f"{median:.{digits}g}") for digits in range(1, 18))
    cut = spell(next(each for each in cuts if smaller_side(each) >= _LEAST_SIDE * smaller_side(median)))
    text = f"{written_name(name)} > {cut}"
    return Formula(name_after(text), text)
