"""The open lesson's step: its text with live figures, and its exercise."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from forestviz.analysis.lessons.markup import words
from forestviz.analysis.lessons.step_setup import StepSetup
from forestviz.analysis.lessons.step_text import StepText, step_text
from forestviz.analysis.lessons.subject import Subject
from forestviz.analysis.lessons.work import Attempt
from forestviz.errors import DataError
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.panels.lesson.builder import Builder
from forestviz.gui.panels.lesson.footer import LessonFooter
from forestviz.gui.panels.lesson.formulas import check_formulas, typeset_formulas
from forestviz.gui.panels.lesson.keys import ControlKeys
from forestviz.gui.panels.lesson.question import QuestionBox
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import flat_button, toggle_button
from forestviz.gui.widgets.rich_text import RichText
from forestviz.gui.widgets.text import Line, tip
from forestviz.text.language import tr
from forestviz.workers import Cancel

_WIDE = 350  # From this width the type is larger.


class LessonPanel(QWidget):
    """`footer` is for the window to keep in sight. `close` may ask about unsaved work."""

    turned = Signal()
    wants_in_sight = Signal(object)  # A widget.

    def __init__(self, controller: Controller, close: Callable[[], None]) -> None:
        super().__init__()
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner()
        self._checking = self._store.new_runner("detail")
        self._size = 15
        self._shown: tuple[StepSetup, StepText] | None = None
        self.place = Line(size=13, colour=theme.MUTED)
        self.everything = toggle_button(tr("All settings"))
        self.close_button = flat_button(tr("Close"), tr("Leave the lesson, and keep its model"))
        self.title = RichText(bold=True)
        self.text = RichText()
        self.action = RichText()
        self.question = QuestionBox(controller)
        self.builder = Builder(controller)
        self.footer = LessonFooter(controller, self.builder.buttons, close)
        self.back, self.next, self.turn = self.footer.back, self.footer.next, self.footer.turn
        self._callout = boxed(column(self.action, margins=(10, 8, 10, 8)), "offer")
        self._words = boxed(column(self.text, self._callout, None, spacing=9))
        top = column(
            row(self.place, None, self.everything, self.close_button, spacing=0), self.title, spacing=2
        )
        self.setLayout(column(top, self._words, self.question, self.builder, margins=(16, 10, 16, 4)))
        self.close_button.clicked.connect(close)
        self.everything.clicked.connect(
            lambda: controller.layout.show_all_controls(self.everything.isChecked())
        )
        self.question.answered.connect(partial(self._bring_into_sight, self.question))
        self.builder.wants_in_sight.connect(self._bring_into_sight)
        for part in (self, self.footer):
            ControlKeys(part)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        setup, run, routed = state.layout.lesson, state.shown.run, state.shown.routed
        self.setVisible(setup is not None)
        if setup is None or run is None or routed is None:
            self._runner.cancel()
            self._shown, self._watch = None, Watch()
            return
        self.everything.setChecked(state.layout.controls is None)
        if self._watch("lesson", setup.lesson):
            self._checking.submit(partial(check_formulas, setup.lesson), lambda _: None)
        is_ready = routed.dataset is run.dataset and routed.settings == run.settings
        if is_ready and self._watch("text", setup, run, routed, state.view.selection, state.results.pinned):
            self._runner.submit(partial(fill_in, setup, state), partial(self._take, setup))
        if self._watch("attempt", state.layout.attempt):
            if state.layout.attempt == Attempt():
                self.question.clear()
            self._draw()

    def _take(self, setup: StepSetup, text: StepText) -> None:
        self._shown = setup, text
        if self._watch("step", setup):
            self.question.clear()
            self.turned.emit()
        self._draw()

    def _draw(self) -> None:
        layout = self._store.state.layout
        if self._shown is None or self._shown[0] is not layout.lesson:
            return
        (setup, text), size = self._shown, self._size
        lesson, folder = setup.lesson, setup.lesson.path.parent
        lesson_title = lesson.translated(lesson.title)
        self.place.set_text(
            tr("Step {number} of {n_steps}", number=setup.number + 1, n_steps=len(lesson.steps))
        )
        self.place.setToolTip(tip(lesson_title))
        for part, shown, pixels in (
            (self.title, words(text.title or lesson_title), size + 4),
            (self.text, text.text, size),
            (self.action, text.action, size - 1),
        ):
            part.set_size(pixels)
            part.show_text(shown, folder)
        self._callout.setVisible(bool(text.action))
        self.question.show_question(text.question, layout.attempt, size, folder)
        self._hold_height(setup)

    def _hold_height(self, setup: StepSetup) -> None:
        """As its figures change the text may grow but not shrink, or a slider below would jump about."""
        least = 0 if self._watch("height", setup, self.width()) else self._words.minimumHeight()
        self._words.setMinimumHeight(0)
        self._words.setMinimumHeight(max(least, self._words.heightForWidth(self.width() - 32)))

    def _bring_into_sight(self, part: QWidget) -> None:
        # Once the layout has made room for it.
        QTimer.singleShot(30, self, lambda: self.wants_in_sight.emit(part))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The area around the panel would take these keys for scrolling."""
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.turn(1 if event.key() == Qt.Key.Key_PageDown else -1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._size = 16 if self.width() >= _WIDE else 15
            self.builder.set_size(self._size)
            self._draw()


def fill_in(setup: StepSetup, state: State, cancel: Cancel) -> StepText:
    assert state.shown.run is not None and state.shown.routed is not None
    subject = Subject(state.shown.run, state.shown.routed, state.view.selection, cancel)
    with suppress(DataError):  # Drawing them first would hold up the window.
        typeset_formulas(setup.lesson, setup.setup)
    pinned = state.results.pinned
    of_pinned = None if pinned is None else Subject.of(pinned, state.view, cancel)
    return step_text(setup.lesson, setup.setup, subject, of_pinned)
