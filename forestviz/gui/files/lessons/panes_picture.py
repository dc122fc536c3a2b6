"""A step's panes, inspector and colour key as one picture without buttons."""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QComboBox, QFrame, QScrollBar, QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.pages.stack import Pages
from forestviz.gui.panels.edits import EditsBar
from forestviz.gui.panels.inspector.panel import Inspector
from forestviz.gui.panels.pin import PinBar
from forestviz.gui.panels.score import ScorePanel
from forestviz.gui.parts.pane_job import PaneJob
from forestviz.gui.views.evaluate.improve import ImproveView
from forestviz.gui.widgets.boxes import GAP, boxed, column, row
from forestviz.gui.widgets.controls import Segments
from forestviz.gui.widgets.legend import Legend, ScaleBar, target_keys
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.text import Caption

SIZE = QSize(720, 585)  # About what presenting leaves for them, so that lessons look as they do there.
_SHARPNESS, _INSPECTOR_WIDTH, _SCORE_WIDTH = 2.5, 290, 300
_CONTROLS = (QAbstractButton, QScrollBar, QComboBox, Segments)
_ROOMS = (1.12, 1.25, 1.38, 1.5)  # Times `SIZE`. With any more, small print could not be read.


class PanesPicture(QFrame):
    """Of the step that the controller has open."""

    def __init__(self, controller: Controller, holder: QWidget) -> None:
        super().__init__(holder)
        state = controller.store.state
        assert state.results.dataset is not None
        self.setObjectName("page")
        key, scale = Legend(13, theme.INK), ScaleBar()
        bottom = row(key, scale, None, margins=(4, 0, 0, 0))
        bars = PinBar(controller), EditsBar(controller)
        middle = column(*bars, pages := Pages(controller), bottom, spacing=GAP, margins=(10, 10, 10, 8))
        middle.setStretchFactor(pages, 1)
        self.setLayout(whole := row(boxed(middle), spacing=0))
        if state.layout.shows("score"):
            bottom.addWidget(score := ScorePanel(controller))
            score.setFixedWidth(_SCORE_WIDTH)
        if state.layout.show_inspector:
            whole.addWidget(inspector := Inspector(controller))
            inspector.setFixedWidth(_INSPECTOR_WIDTH)
        palette, target = Palette.of(state.results.dataset), state.results.dataset.task.target
        key.show_keys(target_keys(target, palette))
        scale.show_palette(palette, target)
        controller.store.changed.emit()  # The bars show nothing until they hear of a change.
        self._start_slow_work()
        self.resize(SIZE)
        self.show()

    def _start_slow_work(self) -> None:
        """Nobody is there to click Run. Tuning is left alone, since it can take many minutes."""
        tuning = [job for pane in self.findChildren(ImproveView) for job in pane.findChildren(PaneJob)]
        for job in set(self.findChildren(PaneJob)) - set(tuning):
            job.never_wait()

    def lay_out(self) -> Iterator[None]:
        """A step of a renderer's script. A still picture cannot be scrolled, so its content may shrink."""
        yield
        for caption in self.findChildren(Caption):
            caption.leave_out_advice()
        least, n_hidden = self._least_room(), {}
        for room in (least, *(each for each in _ROOMS if each > least)):
            yield from self._take_room(room)
            n_hidden[room] = self._count_scrolling()
            if not n_hidden[room]:
                break
        yield from self._take_room(min(n_hidden, key=n_hidden.__getitem__))
        for _ in range(2):  # Wider labels on one axis leave less room for those on the other.
            for plot in self.findChildren(Plot):
                plot.measure_axes()
            yield

    def _least_room(self) -> float:
        n_panes = sum(pane.isVisible() for pane in self.findChildren(Pane))
        has_inspector = self.findChild(Inspector) is not None
        usual = _ROOMS[-1] if n_panes > 2 and has_inspector else _ROOMS[1] if n_panes > 3 else 1.0
        needed = self.minimumSizeHint()
        return max(usual, needed.width() / SIZE.width(), needed.height() / SIZE.height())

    def _take_room(self, room: float) -> Iterator[None]:
        if self.size() != SIZE * room:
            self.resize(SIZE * room)
            yield

    def _count_scrolling(self) -> int:
        """The parts of which some is out of sight."""
        areas = (each for each in self.findChildren(QAbstractScrollArea) if each.isVisible())
        bars = (bar for each in areas for bar in (each.verticalScrollBar(), each.horizontalScrollBar()))
        return sum(bar.isVisible() and bar.maximum() > 0 for bar in bars)

    def image(self) -> QImage:
        """A control that has a `draw` method says what was chosen, as it does in a figure."""
        parts = [each for each in self.findChildren(QWidget) if each.isVisible()]
        controls = [each for each in parts if isinstance(each, _CONTROLS) or each.property("is_hint")]
        for control in controls:
            control.setMask(QRegion(-1, -1, 1, 1))  # Hiding it would move the rest.
        image = QImage(SIZE * _SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(image.width() / self.width())
        image.fill(theme.BACKDROP)
        self.render(image)
        with QPainter(image) as painter:
            for control in controls:
                if hasattr(control, "draw") and not control.property("is_hint"):
                    painter.save()
                    painter.translate(control.mapTo(self, QPoint()))
                    control.draw(painter)
                    painter.restore()
        return image
