"""What stays in sight below a lesson's step: the colour key, and the way back and on."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.legend import Legend, ScaleBar, target_keys
from forestviz.resources import shipped_lessons
from forestviz.text.language import tr


class LessonFooter(QWidget):
    def __init__(self, controller: Controller, exercise: QWidget, close: Callable[[], None]) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._close = close
        self._watch = Watch()
        self.legend = Legend(13, theme.INK)
        self.scale = ScaleBar()
        self.again = flat_button(tr("Start again"), tr("Clear your answers and changes in this step"))
        self.again.setObjectName("link")
        policy = self.again.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # So that nothing moves when the link appears.
        self.again.setSizePolicy(policy)
        self.back = QPushButton(tr("Back"))
        self.next = QPushButton(tr("Next"))
        self._key = row(self.legend, self.scale, self.again, spacing=4)
        self._key.setStretch(0, 1)
        self._key.setStretch(1, 1)
        self._key.setAlignment(self.legend, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(
            column(exercise, self._key, row(self.back, self.next), spacing=5, margins=(16, 5, 16, 12))
        )
        self.again.clicked.connect(controller.lesson.start_again)
        self.back.clicked.connect(partial(self.turn, -1))
        self.next.clicked.connect(partial(self.turn, 1))
        self._store.changed.connect(self._refresh)
        self._refresh()

    def turn(self, steps: int) -> None:
        if (setup := self._store.state.layout.lesson) is None:
            return
        if 0 <= setup.number + steps < len(setup.lesson.steps):
            self._controller.lesson.turn_to(setup.lesson, setup.number + steps)
        elif (other := self._lesson_beside(steps)) is not None:
            self._controller.lesson.turn_to(other, min(steps, 0))
        elif steps > 0:
            self._close()

    def _lesson_beside(self, steps: int) -> Path | None:
        """The next or the last. While presenting there is no menu to choose it from."""
        layout = self._store.state.layout
        if layout.lesson is None or not layout.presenting:
            return None
        return dict(pairwise(shipped_lessons()[::steps])).get(layout.lesson.lesson.path)

    def _refresh(self) -> None:
        state = self._store.state
        setup, dataset = state.layout.lesson, state.results.dataset
        self.setVisible(setup is not None)
        if setup is None or dataset is None:
            return
        self.again.setVisible(self._controller.lesson.has_work)
        if self._watch("key", dataset, state.layout.is_dark, state.layout.panes):
            palette, target = Palette.of(dataset), dataset.task.target
            # The dots and the table have a key of their own, which may be to residuals.
            panes = {*state.layout.panes}
            is_needed = panes.isdisjoint({"dots", "table"}) or not panes.isdisjoint({"tree", "surface"})
            self.legend.show_keys(target_keys(target, palette) if is_needed else [])
            self.scale.show_palette(palette if is_needed else None, target)
        if self._watch("way", setup, state.layout.presenting):
            self.back.setEnabled(setup.number > 0 or self._lesson_beside(-1) is not None)
            at_end = tr("Next lesson") if self._lesson_beside(1) else tr("Finish")
            self.next.setText(tr("Next") if setup.number + 1 < len(setup.lesson.steps) else at_end)
            # While a tree is built, the next split is the main thing to do.
            self.next.setObjectName("" if state.layout.builds else "primary")
            self.next.style().unpolish(self.next)
            self.next.style().polish(self.next)
