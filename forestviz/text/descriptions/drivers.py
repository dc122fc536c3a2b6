"""The words of the Drivers, Effect and Interactions panes."""

import math

from forestviz.analysis.ensemble import Cuts, Dependence
from forestviz.analysis.explain.drivers import Drivers
from forestviz.analysis.explain.effect import Effect, Trend
from forestviz.analysis.explain.interactions import Pairs
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.table.schema import Column, Kind
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.numbers import extra_digits
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_rows
from forestviz.text.phrases import quoted, quoted_in_full


def unit_scale(label: int | None) -> int:
    """A change in probability is shown in percentage points."""
    return 1 if label is None else 100


def amount_text(value: float, largest: float, signed: bool = False) -> str:
    """With as many decimals as give `largest` three digits, so that a list of amounts lines up."""
    if largest and not 1e-4 <= largest < 1e15:
        text = f"{value:+z.3g}"
    else:
        decimals = max(0, 2 - math.floor(math.log10(largest or 1)))
        text = f"{value:+z,.{decimals}f}"
    return (text if signed and text.strip("+0.") else text.removeprefix("+")).replace("-", "−", value < 0)


def tick_text(value: float, signed: bool) -> str:
    text = f"{value:+z,.12g}"
    return (text if signed and value else text.removeprefix("+")).replace("-", "−", value < 0)


def drivers_caption(drivers: Drivers) -> str:
    dataset, rows = drivers.run.dataset, role_rows(drivers.role, len(drivers.rows))
    if drivers.label is None:
        meaning = tr(
            "Each dot shows how far a column moved the predicted {target} for one of {rows}. The numbers are "
            "the average distance.",
            target=dataset.task.target,
            rows=rows,
        )
    else:
        meaning = tr(
            "Each dot shows how far a column moved the probability of {label} for one of {rows}, in "
            "percentage points. The numbers are the average distance.",
            label=dataset.classes[drivers.label],
            rows=rows,
        )
    return joined(meaning, *drivers.notes)


def class_note(dataset: Dataset, label: int | None) -> str:
    """Under a figure's title."""
    if label is None:
        return ""
    return tr("For the probability of {label}.", label=quoted_in_full(dataset.classes[label]))


def importance_text(drivers: Drivers) -> str:
    """What `drivers.sizes` are, for a table."""
    rows = role_rows(drivers.role, len(drivers.rows))
    if drivers.label is None:
        return tr("Importance is how far a column moves the prediction on average, on {rows}.", rows=rows)
    return tr(
        "Importance is how far a column moves the probability of {label} on average, in percentage points, "
        "on {rows}.",
        label=quoted(drivers.run.dataset.classes[drivers.label]),
        rows=rows,
    )


def contribution_title(drivers: Drivers) -> str:
    if drivers.label is None:
        return tr("contribution to {target}", target=drivers.run.dataset.task.target)
    return tr("contribution to {label}, % points", label=drivers.run.dataset.classes[drivers.label])


def effect_caption(effect: Effect, trend: Trend | None) -> str:
    """There is no trend for categories."""
    rows = role_rows(effect.drivers.role, len(effect.drivers.rows))
    notes = []
    if trend is None:
        meaning = tr("The dots are {rows}, and the marks are their means.", rows=rows)
    else:
        meaning = tr("The dots are {rows}, and the line is their mean.", rows=rows)
        if trend.n_beyond and len(shown := effect.places[trend.is_shown]):
            notes.append(_axis_note(effect.bands.shown, shown.min(), shown.max(), trend.n_beyond))
        if trend.n_blank:
            mean = trend.blank_mean * unit_scale(effect.drivers.label)
            notes.append(
                trn(
                    "{count} row with a missing value is not shown. Its mean contribution is {mean}.",
                    "{count} rows with a missing value are not shown. Their mean contribution is {mean}.",
                    trend.n_blank,
                    mean=amount_text(mean, abs(mean), signed=True),
                )
            )
    if effect.partner is not None:
        partner = effect.run.dataset.schema[effect.partner].name
        meaning = joined(
            meaning, tr("The colour shows {column}, which interacts with it most.", column=partner)
        )
    return joined(meaning, *notes, *effect.bands.notes)


def dependence_caption(dependence: Dependence, role: str, cuts: Cuts | None) -> str:
    column = dependence.bands.shown
    rows = role_rows(role, len(dependence.rows))
    if column.is_category:
        lines = tr("The marks are the mean of {rows}, and the dots are single rows.", rows=rows)
    else:
        lines = tr("The thick line is the mean of {rows}, and the thin lines are single rows.", rows=rows)
    axis = _axis_note(column, *dependence.ends, dependence.n_beyond) if dependence.n_beyond else ""
    return joined(lines, axis, "" if cuts is None else _cuts_note(cuts), *dependence.bands.notes)


def _axis_note(column: Column, low: float, high: float, n_beyond: int) -> str:
    digits = min(4 + extra_digits((low, high)), 12) if low < high else 4
    return trn(
        "The axis stops at {low} and {high}, which leaves out {count} row.",
        "The axis stops at {low} and {high}, which leaves out {count} rows.",
        n_beyond,
        low=_end_text(column, low, digits),
        high=_end_text(column, high, digits),
    )


def _end_text(column: Column, value: float, digits: int) -> str:
    """A number with four digits may be a year, so it is not grouped."""
    text = value_text(column, value, digits)
    return tick_text(float(text), False) if column.kind is Kind.NUMBER and abs(value) >= 10_000 else text


def _cuts_note(cuts: Cuts) -> str:
    if len(cuts.trees) < cuts.n_cuts:
        return trn(
            "Below are the {n_shown:,} strongest of {count} cut. A larger mark has more gain.",
            "Below are the {n_shown:,} strongest of {count} cuts. A larger mark has more gain.",
            cuts.n_cuts,
            n_shown=len(cuts.trees),
        )
    return trn(
        "Below is {count} cut. A larger mark has more gain.",
        "Below are {count} cuts. A larger mark has more gain.",
        cuts.n_cuts,
    )


def pairs_caption(run: Run, label: int | None, role: str, pairs: Pairs) -> str:
    rows = role_rows(role, pairs.n_rows)
    if not len(pairs.strengths):
        return tr("No two columns act together on {rows}.", rows=rows) if pairs.progress == 1 else ""
    if label is None and pairs.on_raw_scores:
        return tr(
            "How much two columns together change the sum of the trees, beyond their separate effects "
            "({rows}).",
            rows=rows,
        )
    if label is None:
        return tr(
            "How much two columns together change {target}, beyond their separate effects ({rows}).",
            target=run.dataset.task.target,
            rows=rows,
        )
    name = run.dataset.classes[label]
    if pairs.on_raw_scores:
        return tr(
            "How much two columns together change the raw score of {label}, beyond their separate effects "
            "({rows}).",
            label=name,
            rows=rows,
        )
    return tr(
        "How much two columns together change the probability of {label}, beyond their separate effects "
        "(percentage points, {rows}).",
        label=name,
        rows=rows,
    )
