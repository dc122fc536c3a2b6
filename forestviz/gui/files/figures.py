"""A figure must stand alone, so it gets the key to its colours and says what model it shows."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from forestviz.gui.look import theme
from forestviz.gui.look.palettes import SCALE_NAMES
from forestviz.gui.store.state import State
from forestviz.gui.widgets.figure import MARGIN, Figure
from forestviz.gui.widgets.legend import class_keys, draw_keys, draw_scale, key_boxes
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.text import draw_text, text_width
from forestviz.text.descriptions.models import model_title

_LINE = 18


def captioned(pane: Pane, state: State) -> Figure:
    figure, run = pane.figure(), state.results.pinned if pane.is_pinned else state.shown.run
    assert run is not None
    palette, width = pane.key(), figure.size.width() - 2 * MARGIN
    keys = [] if palette is None else class_keys(palette)
    key_height = (
        0 if palette is None else int(key_boxes(keys, theme.font(11), width)[-1].bottom()) if keys else _LINE
    )
    lines = [model_title(run), f"predicting {run.dataset.task.target} in {run.dataset.source.name}"]
    if text_width(caption := " ".join(lines), theme.font(11)) <= width:
        lines = [caption]

    def draw(painter: QPainter) -> None:
        painter.translate(MARGIN, 2)
        if keys:
            draw_keys(painter, keys, theme.font(11), theme.INK, width)
        elif palette is not None:
            name = SCALE_NAMES.get(palette.meaning, run.dataset.task.target)
            draw_scale(painter, palette, name[:30], min(width, 300))
        for at, line in enumerate(lines):
            draw_text(
                painter, QRectF(0, key_height + at * _LINE, width, _LINE), line, theme.font(11), theme.MUTED
            )

    return figure.above(key_height + len(lines) * _LINE + 10, draw)
