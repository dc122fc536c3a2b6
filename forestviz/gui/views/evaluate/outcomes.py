"""The four cells of the confusion matrix of two classes."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from forestviz.gui.look import theme
from forestviz.gui.look.colours import ink_on, tint
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import CENTRE, draw_text, text_width, wrapped
from forestviz.text.language import tr

_LEAST_FOR_TWO_LINES = 34


class Outcome(NamedTuple):
    name: str
    term: str
    is_wrong: bool


def outcome_of(true: int, predicted: int, label: int) -> Outcome:
    """`label` is the class to be found."""
    return {
        (True, True): Outcome(tr("found"), tr("True positives"), False),
        (True, False): Outcome(tr("missed"), tr("False negatives"), True),
        (False, True): Outcome(tr("false alarms"), tr("False positives"), True),
        (False, False): Outcome(tr("right"), tr("True negatives"), False),
    }[true == label, predicted == label]


def draw_outcome(painter: QPainter, box: QRectF, outcome: Outcome, count: str, colour: QColor) -> None:
    """`colour` is that of the true class."""
    box = box.adjusted(1.5, 1.5, -1.5, -1.5)
    fill = tint(theme.DANGER, 0.1) if outcome.is_wrong else tint(colour, 0.35)
    draw_box(painter, box, fill)
    fits = box.height() > 50 and text_width(count, theme.font(18, True)) < box.width() - 6
    size = 18 if fits else 13
    if box.height() >= _LEAST_FOR_TWO_LINES:
        below = box.translated(0, size * 0.7)
        font = theme.font(11)
        for place, line in enumerate(wrapped(outcome.name, font, box.width() - 4)):
            draw_text(painter, below.translated(0, 12 * place), line, font, ink_on(fill, theme.MUTED), CENTRE)
        box.translate(0, -7)
    draw_text(painter, box, count, theme.font(size, outcome.is_wrong), ink_on(fill), CENTRE)
