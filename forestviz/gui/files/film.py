"""A frame of a film: the Model page as it is presented, with a caption and the key, and without controls."""

from functools import partial

from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QFrame,
    QGraphicsOpacityEffect,
    QWidget,
)

from forestviz.analysis.lessons.markup import words
from forestviz.analysis.lessons.step_text import StepText
from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.stack import Pages
from forestviz.gui.panels.colour_key import ColourKey
from forestviz.gui.panels.lesson.panel import fill_in
from forestviz.gui.views.timeline import step_text
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import Segments
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.rich_text import RichText
from forestviz.gui.widgets.text import RIGHT, Line
from forestviz.text.descriptions.models import model_caption

PIXELS = QSize(1280, 720)
_ROOM = QSize(896, 504)  # In which it is laid out.
_TEXT_WIDTH, _TEXT_SIZES = 230, range(14, 8, -1)
_CONTROLS = QAbstractButton, QAbstractSlider, QComboBox, Segments


class Film(QFrame):
    """A lesson's step has its text at the side, with the figures of each frame."""

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self._store = controller.store
        self._runner = self._store.new_runner()
        self.setObjectName("page")
        self.title = RichText(15, bold=True)
        self.text = RichText(_TEXT_SIZES[0])
        self.caption = Line(size=14, bold=True, align=RIGHT)
        self.caption.setMinimumWidth(290)
        self.key = ColourKey(self._store, is_always_shown=True)
        self._words = boxed(column(self.text, None, margins=(12, 10, 12, 10)), "pane")
        self._words.setFixedWidth(_TEXT_WIDTH)
        self._words.setVisible(self._store.state.layout.lesson is not None)
        top, middle = (
            row(self.title, self.caption, margins=(12, 0, 12, 0)),
            row(self._words, Pages(controller)),
        )
        top.setStretch(0, 1)
        parts = column(top, middle, self.key, spacing=6, margins=(8, 8, 8, 6))
        parts.setStretch(1, 1)
        self.setLayout(parts)
        self.setFixedSize(_ROOM)
        self.show()

    def write_caption(self) -> None:
        """For the timeline's step, once its model and its tree have arrived."""
        state = self._store.state
        self.key.refresh()
        self.caption.set_text(step_text(state))
        if (setup := state.layout.lesson) is not None:
            self._runner.submit(partial(fill_in, setup, state), self._show_lesson)
        elif (run := state.results.full_run) is not None:
            self.title.show_text(words(model_caption(run, run.dataset.source.name)))

    def _show_lesson(self, text: StepText) -> None:
        setup = self._store.state.layout.lesson
        assert setup is not None
        lesson = setup.lesson
        self.title.show_text(words(text.title or lesson.translated(lesson.title)))
        self.text.show_text(text.text, lesson.path.parent)
        for size in _TEXT_SIZES:  # A film cannot be scrolled.
            self.text.set_size(size)
            if self.text.heightForWidth(_TEXT_WIDTH - 26) <= _ROOM.height() - 90:
                break

    def frame(self) -> QImage:
        return Figure(_ROOM, self._draw, True, PIXELS.width() / _ROOM.width(), PIXELS).image()

    def _draw(self, painter: QPainter) -> None:
        """As in a figure, a control is drawn only if it has a form as a caption."""
        controls = [
            each
            for each in self.findChildren(QWidget)
            if isinstance(each, _CONTROLS) or each.property("is_hint")
        ]
        for control in controls:  # Hiding one would move the rest, and its view would undo that.
            if control.graphicsEffect() is None:
                control.setGraphicsEffect(QGraphicsOpacityEffect(control, opacity=0))
        self.render(painter, QPoint())
        for control in controls:
            if control.isVisible() and hasattr(control, "draw") and not control.property("is_hint"):
                painter.save()
                painter.translate(control.mapTo(self, QPoint()))
                control.draw(painter)
                painter.restore()
