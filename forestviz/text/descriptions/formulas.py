"""The functions that a formula can use, and what it gave."""

from forestviz.analysis.rows.formula_preview import Preview
from forestviz.text.descriptions.column_labels import kind_title
from forestviz.text.language import tr, trn

CURSOR = "‸"  # Where the typing goes on after an insertion.


def insertions() -> dict[str, str]:
    """From what is inserted to what it does."""
    return {
        "if(‸, , )": tr("A condition, the value if yes, and the value if no"),
        " and ‸": tr("Both are true"),
        " or ‸": tr("At least one is true"),
        "not ‸": tr("The opposite"),
        ' in ("‸", "")': tr("Whether it is one of these values"),
        "is_missing(‸)": tr("Whether it has no value"),
        "if_missing(‸, 0)": tr("The second value where the first is missing"),
        "bins(‸, 10, 20)": tr("Ranges between these edges"),
        "log(‸)": tr("Natural logarithm"),
        "log10(‸)": tr("Logarithm to base 10"),
        "log2(‸)": tr("Logarithm to base 2"),
        "exp(‸)": tr("Exponential"),
        "sqrt(‸)": tr("Square root"),
        "abs(‸)": tr("Absolute value"),
        "round(‸, 0)": tr("Rounded to that many decimals"),
        "floor(‸)": tr("Rounded down"),
        "ceil(‸)": tr("Rounded up"),
        "min(‸, )": tr("The lowest of these"),
        "max(‸, )": tr("The highest of these"),
        "sin(‸)": tr("Sine"),
        "cos(‸)": tr("Cosine"),
        "year(‸)": tr("The year of a date"),
        "quarter(‸)": tr("The quarter, from 1 to 4"),
        "month(‸)": tr("The month, from 1 to 12"),
        "week(‸)": tr("The week of the year"),
        "day(‸)": tr("The day of the month"),
        "weekday(‸)": tr("The day of the week, with Monday as 1"),
        "day_of_year(‸)": tr("The day of the year"),
        "hour(‸)": tr("The hour, from 0 to 23"),
        "minute(‸)": tr("The minute, from 0 to 59"),
        "date(‸, , )": tr("A date from its year, month and day"),
        "add_days(‸, 7)": tr("A date that many days later"),
        "years_between(‸, )": tr("Whole years from the first date to the second"),
        "days_between(‸, )": tr("Days from the first date to the second"),
        "hours_between(‸, )": tr("Hours from the first date or time to the second"),
        "minutes_between(‸, )": tr("Minutes from the first date or time to the second"),
    }


def preview_facts(preview: Preview) -> str:
    trait = preview.trait
    values = trn("{count} different value", "{count} different values", trait.n_distinct)
    missing = trn(
        "missing in {n_missing:,} of {count} row",
        "missing in {n_missing:,} of {count} rows",
        preview.n_rows,
        n_missing=trait.n_missing,
    )
    return " · ".join([kind_title(trait.kind), values, missing if trait.n_missing else tr("none missing")])
