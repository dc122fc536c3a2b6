"""A figure must stand alone, so it gets the key to its colours and says what model it shows."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from forestviz.analysis.fit.run import Run
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import SCALE_NAMES
from forestviz.gui.store.state import State
from forestviz.gui.widgets.figure import MARGIN, Figure
from forestviz.gui.widgets.legend import class_keys, draw_keys, draw_scale, key_boxes
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.text import draw_text, text_width
from forestviz.text.descriptions.models import model_title
from forestviz.text.language import tr

_LINE = 18


def captioned(pane: Pane, state: State) -> Figure:
    run = state.results.pinned if pane.is_pinned else state.shown.run
    assert run is not None
    return with_model_caption(pane.figure(), pane.key(), run, run.dataset.source.name)


def with_model_caption(figure: Figure, palette: Palette | None, run: Run, table: str = "") -> Figure:
    model = model_title(run)
    target = run.dataset.task.target
    lines = [tr("{model} predicting {target} in {table}", model=model, target=target, table=table)]
    if not table:
        lines = [tr("{model} predicting {target}", model=model, target=target)]
    elif text_width(lines[0], theme.font(11)) > figure.size.width() - 2 * MARGIN:
        lines = [model, tr("predicting {target} in {table}", target=target, table=table)]
    return with_key(figure, palette, target, lines)


def with_key(figure: Figure, palette: Palette | None, quantity: str, lines: list[str]) -> Figure:
    """The key to the colours, and then those lines. `quantity` names a scale of the target's colours."""
    width = figure.size.width() - 2 * MARGIN
    keys = [] if palette is None else class_keys(palette)
    key_height = (
        0 if palette is None else int(key_boxes(keys, theme.font(11), width)[-1].bottom()) if keys else _LINE
    )

    def draw(painter: QPainter) -> None:
        painter.translate(MARGIN, 2)
        if keys:
            draw_keys(painter, keys, theme.font(11), theme.INK, width)
        elif palette is not None:
            name = tr(SCALE_NAMES[palette.meaning]) if palette.meaning in SCALE_NAMES else quantity
            draw_scale(painter, palette, name[:30], min(width, 300))
        for at, line in enumerate(lines):
            draw_text(
                painter, QRectF(0, key_height + at * _LINE, width, _LINE), line, theme.font(11), theme.MUTED
            )

    return figure.above(key_height + len(lines) * _LINE + 10, draw)
