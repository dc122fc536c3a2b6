"""A figure must stand alone, so it gets a title and the key to its colours, and says what model it shows."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QFont, QPainter

from forestviz.analysis.fit.run import Run
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import SCALE_NAMES
from forestviz.gui.widgets.figure import MARGIN, Figure
from forestviz.gui.widgets.legend import class_keys, draw_keys, draw_scale, key_boxes
from forestviz.gui.widgets.pane import FigureTitle
from forestviz.gui.widgets.text import draw_text, text_width, wrapped
from forestviz.text.descriptions.models import model_caption
from forestviz.text.language import tr

_LINE, _SCALE_WIDTH = 18, 260


def with_title(figure: Figure, title: FigureTitle) -> Figure:
    width = figure.size.width() - 2 * MARGIN
    parts = [(title.text, theme.font(16, bold=True), theme.INK), (title.details, theme.font(12), theme.MUTED)]
    height = 10 + sum(_text_height(text, font, width) for text, font, _ in parts)

    def draw(painter: QPainter) -> None:
        painter.save()
        painter.translate(MARGIN, 10)
        for text, font, colour in parts:
            _draw_wrapped(painter, text, font, colour, width)
        painter.restore()
        painter.translate(0, height)
        figure.draw(painter)

    return replace(figure, size=figure.size + QSize(0, height), draw=draw)


def with_model_caption(figure: Figure, palette: Palette | None, run: Run, table: str = "") -> Figure:
    return with_key(figure, palette, run.dataset.task.target, [model_caption(run, table)])


def with_key(figure: Figure, palette: Palette | None, quantity: str, lines: list[str]) -> Figure:
    """The key to the colours, and then those lines. `quantity` names a scale of the target's colours."""
    width, font = figure.size.width() - 2 * MARGIN, theme.font(11)
    keys = [] if palette is None else class_keys(palette)
    key_height = 0 if palette is None else int(key_boxes(keys, font, width)[-1].bottom()) if keys else _LINE

    def draw(painter: QPainter) -> None:
        painter.translate(MARGIN, 2)
        if keys:
            draw_keys(painter, keys, font, theme.INK, width)
        elif palette is not None:
            name = tr(SCALE_NAMES[palette.meaning]) if palette.meaning in SCALE_NAMES else quantity
            draw_scale(painter, palette, name, min(width, _SCALE_WIDTH + text_width(name, font)))
        painter.translate(0, key_height)
        for line in lines:
            _draw_wrapped(painter, line, font, theme.MUTED, width)

    return figure.above(key_height + sum(_text_height(line, font, width) for line in lines) + 10, draw)


def _line_height(font: QFont) -> int:
    return font.pixelSize() + 6


def _text_height(text: str, font: QFont, width: int) -> int:
    return len(wrapped(text, font, width)) * _line_height(font) if text else 0


def _draw_wrapped(painter: QPainter, text: str, font: QFont, colour: QColor, width: int) -> None:
    """It leaves the painter under the text."""
    for line in wrapped(text, font, width) if text else ():
        draw_text(painter, QRectF(0, 0, width, _line_height(font)), line, font, colour)
        painter.translate(0, _line_height(font))
