"""An explanation as a figure: all its rows as swarms, or one row as a waterfall."""

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QWidget

from forestviz.analysis.explain.explained_rows import ExplainedRows
from forestviz.analysis.explain.reasons import Step, largest_amounts, steps_through
from forestviz.analysis.ranges import some_rows
from forestviz.gui.look import theme
from forestviz.gui.views.explain.contribution_swarms import RowDots, show_contributions
from forestviz.gui.views.explain.swarms import Swarms
from forestviz.gui.widgets.figure import MARGIN, Figure
from forestviz.gui.widgets.pane import MOST_LINES
from forestviz.gui.widgets.steps import LINE_HEIGHT, TEXT_HEIGHT, StepMark
from forestviz.gui.widgets.text import RIGHT, Caption, caption, draw_text, text_width
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.explained_rows import explained_amount, overview_caption, quantity_name
from forestviz.text.descriptions.reasons import step_name
from forestviz.text.language import tr

_MOST_DOTS = 1000  # For each column.
_WATERFALL_WIDTHS = 440, 1000
_AMOUNT_ROOM, _GAP = 110, 6
_OVERVIEW_WIDTH = 560


def overview_figure(rows: ExplainedRows, most_columns: int, holder: QWidget) -> Figure:
    scale, n_columns = 100 if rows.is_probability else 1, len(rows.schema)
    sizes = np.abs(rows.contributions).mean(axis=0) * scale
    ranking = np.argsort(-sizes, kind="stable")[: min(most_columns, MOST_LINES)]
    drawn = some_rows(len(rows.values), _MOST_DOTS)
    dots = RowDots(drawn, rows.values[drawn], rows.contributions[drawn] * scale, np.zeros(len(drawn), bool))
    swarms = Swarms("", lambda place, row: "")
    for part in (swarms, swarms.ruler):
        part.setParent(holder)
    show_contributions(swarms, rows.schema, dots, ranking, sizes, np.full(n_columns, np.nan))
    text = overview_caption(rows, len(drawn), len(ranking))
    swarms.resize(_OVERVIEW_WIDTH, 80 + 28 * len(ranking))
    figure = swarms.figure(_caption(text, holder), swarms.size(), range(len(ranking)))
    return _with_foot(figure.titled(tr("Drivers"), quantity_name(rows)))


def waterfall_figure(rows: ExplainedRows, row: int, most_columns: int, holder: QWidget) -> Figure:
    amounts = rows.contributions[row]
    steps = steps_through(amounts, rows.average, largest_amounts(amounts, most_columns))
    end, largest = rows.average + float(amounts.sum()), max(abs(step.amount) for step in steps)
    stops = [*(step.start for step in steps), end]
    span = (min(stops), max(stops)) if min(stops) < max(stops) else (end - 1, end + 1)
    largest = largest or abs(end)

    def mark_of(step: Step) -> StepMark:
        amount = explained_amount(rows, step.amount, largest, signed=True)
        is_nothing = amount == explained_amount(rows, 0, largest)
        return StepMark.of(step, span, _name(rows, row, step), amount, is_nothing)

    marks = [mark_of(step) for step in steps]
    end_name = tr("Sum") if rows.note else quantity_name(rows)
    names = [end_name, *(mark.name for mark in marks)]
    widest = max(text_width(name, theme.font(13, bold=True)) for name in names)
    width = int(np.clip(widest + _AMOUNT_ROOM, *_WATERFALL_WIDTHS))
    note = _caption(rows.note or "", holder)
    note_height = note.heightForWidth(width) if rows.note else 0

    def draw_total(painter: QPainter, name: str, total: float, font: QFont, ink: QColor) -> None:
        box = QRectF(0, 0, width, TEXT_HEIGHT)
        draw_text(painter, box.adjusted(0, 0, -_AMOUNT_ROOM, 0), name, font, ink)
        draw_text(painter, box, explained_amount(rows, total, largest), font, ink, RIGHT)
        painter.translate(0, TEXT_HEIGHT)

    def draw(painter: QPainter) -> None:
        draw_total(painter, tr("Average"), rows.average, theme.font(12), theme.MUTED)
        for mark in marks:
            mark.draw(painter, width, width - _AMOUNT_ROOM)
            painter.translate(0, LINE_HEIGHT)
        painter.fillRect(QRectF(0, _GAP / 2, width, 1), theme.LINE)
        painter.translate(0, _GAP)
        draw_total(painter, end_name, end, theme.font(13, bold=True), theme.INK)
        note.draw_in(painter, QRectF(0, 0, width, note_height))

    size = QSize(width, 2 * TEXT_HEIGHT + len(marks) * LINE_HEIGHT + _GAP + note_height)
    details = tr("The row at position {position}", position=row)
    return _with_foot(Figure(size, draw, reads_widgets=True).titled(quantity_name(rows), details))


def _name(rows: ExplainedRows, row: int, step: Step) -> str:
    name = step_name(rows.schema, step)
    if step.kind != "column":
        return name
    (feature,) = step.features
    return f"{name} = {value_text(rows.schema[feature], rows.values[row, feature], 6)}"


def _caption(text: str, holder: QWidget) -> Caption:
    made = caption()
    made.setParent(holder)
    made.set_text(text)
    return made


def _with_foot(figure: Figure) -> Figure:
    return figure.above(MARGIN, lambda painter: None)
