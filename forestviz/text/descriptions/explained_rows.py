"""The words on the figures of an explanation that a script has made."""

from forestviz.analysis.explain.explained_rows import ExplainedRows
from forestviz.text.descriptions.drivers import amount_text
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr, trn


def quantity_name(rows: ExplainedRows) -> str:
    """What the contributions add up to."""
    if rows.label is None:
        return tr("Raw score") if rows.on_raw_scores else tr("Prediction")
    if rows.on_raw_scores:
        return tr("Raw score of {label}", label=rows.label)
    return tr("Probability of {label}", label=rows.label)


def overview_caption(rows: ExplainedRows, n_drawn: int, n_shown: int) -> str:
    count = len(rows.values)
    if n_drawn < count:
        dots = tr(
            "The dots are the contributions of each column, for {n_drawn:,} of {count:,} rows.",
            n_drawn=n_drawn,
            count=count,
        )
    else:
        dots = trn(
            "The dots are the contributions of each column, for {count} row.",
            "The dots are the contributions of each column, for {count} rows.",
            count,
        )
    unit = tr("Amounts are in percentage points.") if rows.is_probability else ""
    columns = ""
    if n_shown < len(rows.schema):
        columns = tr(
            "The first {n_shown} of {count:,} columns are shown.", n_shown=n_shown, count=len(rows.schema)
        )
    return joined(
        dots, tr("The numbers are the mean absolute contributions."), unit, columns, rows.note or ""
    )


def explained_amount(rows: ExplainedRows, amount: float, largest: float, signed: bool = False) -> str:
    """`largest` decides the decimals of a number."""
    if rows.is_probability:
        return amount_text(100 * amount, 10, signed) + "%"
    return amount_text(amount, largest, signed)
