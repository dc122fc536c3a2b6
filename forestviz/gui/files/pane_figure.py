"""Lay a pane out again, out of sight, as a figure of a given size."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from forestviz.gui.control.controller import Controller
from forestviz.gui.control.export_views import show_pinned
from forestviz.gui.files.figure_size import ON_SCREEN, FigureSize
from forestviz.gui.files.figures import with_key, with_model_caption, with_title
from forestviz.gui.files.offscreen import OffscreenRenderer
from forestviz.gui.parts.pane_job import PaneJob
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.text import Caption
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr
from forestviz.text.phrases import quoted_in_full

EDGE = 9  # Beside a list or a tree. Any other pane has margins of its own.
_LEAST_HEIGHT = 150
_LEAST_SHRUNK = 0.5  # Any smaller, and text could not be read.


class Frame(NamedTuple):
    """What a figure is laid out in."""

    room: QSize
    most_lines: int
    is_fixed: bool = False  # Otherwise a list or a tree takes the room that it needs.
    names_model: bool = True


class PaneFigure(NamedTuple):
    figure: Figure
    title: str
    n_lines: int  # Of the whole list, if it shows one.
    is_outsize: bool  # Whether it could not be read in the size that was asked for, and so has its own.


def size_remark(made: PaneFigure) -> str:
    if not made.is_outsize:
        return ""
    return tr("The figure would not be readable in the chosen size, so it was made larger.")


def nothing_to_draw() -> str:
    return tr("This pane has no picture yet.")


def export_figure(
    controller: Controller, pane: Pane, size: FigureSize, then: Callable[[PaneFigure | None], None]
) -> OffscreenRenderer:
    """`then` must draw the figure at once, or through `Figure.later`. It gets None for an empty pane."""

    def script(renderer: OffscreenRenderer) -> Iterator[None]:
        if pane.is_pinned:
            show_pinned(renderer.store)
        is_fixed = size.preset != ON_SCREEN
        frame = Frame(size.room if is_fixed else pane.size(), size.most_lines, is_fixed)
        zooms = [plot.box.viewRect() if plot.is_zoomed else None for plot in pane.findChildren(Plot)]
        made = yield from draw_pane(renderer, copy_of(pane, renderer.controller), frame, zooms)
        if made is not None and is_fixed and not made.is_outsize:
            made = made._replace(figure=replace(made.figure, scale=size.scale, pixels=QSize(*size.pixels)))
        then(made)

    return OffscreenRenderer(controller, script)


def copy_of(pane: Pane, controller: Controller) -> Pane:
    """With the results that it has already."""
    made = pane.copy(controller)
    for job, original in zip(made.findChildren(PaneJob), pane.findChildren(PaneJob), strict=True):
        job.repeat(original)
    return made


def draw_pane(
    renderer: OffscreenRenderer, pane: Pane, frame: Frame, zooms: list[QRectF | None] | None = None
) -> Generator[None, None, PaneFigure | None]:
    """A step of the renderer's script. `zooms` are by plot."""
    pane.most_lines = frame.most_lines
    pane.fits_its_size |= frame.is_fixed
    pane.setParent(renderer.holder)
    pane.setUpdatesEnabled(False)  # Painting would measure its labels as the window does.
    pane.header.hide()
    pane.resize(frame.room)
    plots = pane.findChildren(Plot)
    for plot in plots:
        plot.y_axis.widest_name = frame.room.width() // 3
    pane.show()
    yield
    if not pane.has_picture():
        return None
    for plot, zoom in zip(plots, zooms or (), strict=False):
        if zoom is not None:
            plot.zoom_to(zoom)
    for caption in pane.findChildren(Caption):
        caption.leave_out_advice()
    if frame.is_fixed:
        pane.resize(_room_for_body(renderer, pane, frame))
    for _ in range(2 if plots else 1):  # Wider labels on one axis leave less room for those on the other.
        for plot in plots:
            plot.measure_axes()
        yield
    return _framed(renderer, pane, frame)


def _room_for_body(renderer: OffscreenRenderer, pane: Pane, frame: Frame) -> QSize:
    nothing = Figure(QSize(frame.room.width(), 0), lambda painter: None, reads_widgets=False)
    height = frame.room.height() - _with_text(renderer, pane, frame, nothing).size.height()
    return QSize(frame.room.width() - 2 * EDGE, max(height, _LEAST_HEIGHT))


def _framed(renderer: OffscreenRenderer, pane: Pane, frame: Frame) -> PaneFigure:
    body = pane.figure()
    is_outsize = frame.is_fixed and body.share_that_fits(pane.size()) < _LEAST_SHRUNK
    keeps_size = frame.is_fixed and not is_outsize
    if keeps_size:
        body = body.within(pane.size())
    figure = _with_text(renderer, pane, frame, _with_edges(body))
    title = _title(renderer, pane).text
    return PaneFigure(
        figure.within(frame.room) if keeps_size else figure, title, pane.count_lines(), is_outsize
    )


def _with_edges(body: Figure) -> Figure:
    def draw(painter: QPainter) -> None:
        painter.translate(EDGE, 0)
        body.draw(painter)

    return replace(body, size=body.size + QSize(2 * EDGE, 0), draw=draw)


def _title(renderer: OffscreenRenderer, pane: Pane) -> FigureTitle:
    run = renderer.store.state.shown.run
    assert run is not None
    title = pane.figure_title(quoted_in_full(run.dataset.task.target))
    if pane.count_lines() <= pane.most_lines:
        return title
    part = tr("{n_shown} of {count:,} are shown.", n_shown=pane.most_lines, count=pane.count_lines())
    return title._replace(details=joined(title.details, part))


def _with_text(renderer: OffscreenRenderer, pane: Pane, frame: Frame, body: Figure) -> Figure:
    run = renderer.store.state.shown.run
    assert run is not None
    titled = with_title(body, _title(renderer, pane))
    if frame.names_model:
        return with_model_caption(titled, pane.key(), run, run.dataset.source.name)
    return with_key(titled, pane.key(), run.dataset.task.target, [])
