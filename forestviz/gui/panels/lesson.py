"""The open lesson's step: its text with live figures, and the way on."""

import html
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from forestviz.analysis.lessons.figures import Subject, fill_in
from forestviz.analysis.lessons.format import Step
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import after_rounds
from forestviz.gui.control.controller import Controller
from forestviz.gui.look.colours import Palette
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import flat_button, toggle_button
from forestviz.gui.widgets.legend import Legend, class_keys
from forestviz.gui.widgets.text import Paragraph, aside
from forestviz.resources import shipped_lessons
from forestviz.text.language import tr
from forestviz.workers import Cancel

_Pieces = list[tuple[str, bool]]


class LessonPanel(QWidget):
    """`footer` is for the window to keep in sight. `before_turning` may ask about unsaved work."""

    def __init__(self, controller: Controller, before_turning: Callable[[Callable[[], None]], None]) -> None:
        super().__init__()
        self._before_turning = before_turning
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner()
        self.place = aside()
        self.close_button = flat_button(tr("Close"), tr("Leave the lesson, and keep its model"))
        self.title = Paragraph(size=16, bold=True)
        self.text = Paragraph(size=14)
        self.action = Paragraph("callout", 13)
        self.legend = Legend(12)
        self.everything = toggle_button(tr("All settings"))
        self.back = QPushButton(tr("Back"))
        self.next = QPushButton(tr("Next"))
        self.next.setObjectName("primary")
        self.footer = boxed(row(self.back, self.next, margins=(15, 10, 15, 12)))
        for label in (self.text, self.action):
            label.setTextFormat(Qt.TextFormat.RichText)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
        top = row(self.place, None, self.everything, self.close_button, spacing=0)
        self.setLayout(column(top, self.title, self.text, self.action, self.legend, margins=(15, 9, 15, 8)))
        self.back.clicked.connect(partial(self.turn, -1))
        self.next.clicked.connect(partial(self.turn, 1))
        self.close_button.clicked.connect(controller.layout.close_lesson)
        self.everything.clicked.connect(self._show_everything)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def turn(self, steps: int) -> None:
        if (step_setup := self._store.state.layout.lesson) is None:
            return
        if 0 <= step_setup.number + steps < len(step_setup.lesson.steps):
            self._before_turning(
                partial(self._controller.opening.open_lesson, step_setup.lesson, step_setup.number + steps)
            )
        elif (other := self._lesson_beside(steps)) is not None:
            self._before_turning(partial(self._controller.opening.open_lesson, other, min(steps, 0)))
        elif steps > 0:
            self._controller.layout.close_lesson()

    def _lesson_beside(self, steps: int) -> Path | None:
        """The next or the last. While presenting there is no menu to choose it from."""
        state, lessons = self._store.state, shipped_lessons()[::steps]
        return (
            dict(pairwise(lessons)).get(state.layout.lesson.lesson.path)
            if state.layout.lesson and state.layout.presenting
            else None
        )

    def _show_everything(self) -> None:
        self._controller.layout.show_all_controls(self.everything.isChecked())

    def _refresh(self) -> None:
        state = self._store.state
        for part in (self, self.footer):
            part.setVisible(state.layout.lesson is not None)
        if (
            (step_setup := state.layout.lesson) is None
            or state.shown.run is None
            or state.shown.routed is None
        ):
            return
        self.everything.setChecked(state.layout.controls is None)
        shows_legend = state.layout.controls is not None
        self.legend.show_keys(class_keys(Palette.of(state.shown.run.dataset)) if shows_legend else [])
        is_ready = (
            state.shown.routed.dataset is state.shown.run.dataset
            and state.shown.routed.settings == state.shown.run.settings
        )
        if is_ready and self._watch(
            "text",
            step_setup,
            state.shown.run,
            state.shown.routed,
            state.node,
            state.results.pinned,
            state.layout.presenting,
        ):
            self._runner.submit(
                partial(_fill_in, step_setup.setup, state),
                partial(self._show, step_setup.lesson.title, step_setup.number, len(step_setup.lesson.steps)),
            )

    def _show(self, title: str, number: int, n_steps: int, texts: tuple[_Pieces, _Pieces]) -> None:
        self.place.set_text(tr("Step {number} of {n_steps}", number=number + 1, n_steps=n_steps))
        self.title.set_text(title)
        self.back.setEnabled(number > 0 or self._lesson_beside(-1) is not None)
        is_new = self._watch("step", title, number, self.width())
        if number + 1 < n_steps:
            self.next.setText(tr("Next"))
        else:
            self.next.setText(tr("Next lesson") if self._lesson_beside(1) else tr("Finish"))
        for label, pieces in zip((self.text, self.action), texts, strict=True):
            marked = "".join(
                f"<b>{html.escape(text)}</b>" if is_figure else html.escape(text)
                for text, is_figure in pieces
            )
            label.setText(marked.strip().replace("\n\n", "<br><br>"))
            label.setVisible(bool(marked.strip()))
            # As its figures change it may grow, but not shrink again, or a slider below would jump about.
            least = 0 if is_new else label.minimumHeight()
            label.setMinimumHeight(0)
            label.setMinimumHeight(max(least, label.heightForWidth(self.width() - 30)))


def _fill_in(step: Step, state: State, cancel: Cancel) -> tuple[_Pieces, _Pieces]:
    assert state.shown.run is not None and state.shown.routed is not None
    subject, pinned = Subject(state.shown.run, state.shown.routed, state.node, cancel), None
    if state.results.pinned is not None:
        run = after_rounds(state.results.pinned, state.view.n_rounds)
        routed = RoutedTree(run, min(state.tree_index, len(run.model.trees) - 1), False, cancel)
        pinned = Subject(run, routed, routed.node_at(state.view.selection.path), cancel)
    return fill_in(step.text, subject, pinned), fill_in(step.action, subject, pinned)
