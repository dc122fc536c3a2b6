"""The status bar, and the banner for errors."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar

from forestviz.analysis.fit.run import Run
from forestviz.gui.control.controller import Controller
from forestviz.gui.widgets.boxes import boxed, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import Paragraph, aside
from forestviz.text.figures import number_text
from forestviz.text.phrases import plural

_BLINK_MS = 150


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__(sizeGripEnabled=False)
        self._store = controller.store
        self.text = aside()
        self.cancel = flat_button("Cancel", "Stop, and keep the trees grown so far (Esc)")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(160)
        self.addWidget(
            boxed(row(self.text, self.progress, self.cancel, None, spacing=12, margins=(12, 0, 0, 0))), 1
        )
        self.setFixedHeight(28)
        self._timer = QTimer(self, singleShot=True, interval=_BLINK_MS)
        self._is_overdue = False
        self._timer.timeout.connect(self._own_up)
        self.cancel.clicked.connect(controller.cancel)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _own_up(self) -> None:
        self._is_overdue = True
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        doing = state.status.io_activity or state.status.activity
        if (
            doing
            and self.progress.isHidden()
            and state.results.full_run is not None
            and state.results.full_run.seconds < _BLINK_MS / 1000
            and not self._is_overdue
        ):
            if not self._timer.isActive():  # Work that ends at once needs no mention.
                self._timer.start()
            return
        self._timer.stop()
        self._is_overdue = False
        self.progress.setVisible(bool(doing))
        self.cancel.setVisible(bool(doing))
        self.progress.setMaximum(0 if state.status.progress is None else 100)
        self.progress.setValue(int((state.status.progress or 0) * 100))
        self.text.set_text(
            doing or state.status.news or (_outcome(state.results.full_run) if state.results.full_run else "")
        )


def _outcome(run: Run) -> str:
    trees = plural(len(run.model.trees), "tree")
    made = (
        f"Trained {trees} in {number_text(run.seconds, 2)} s" if run.finished else f"Cancelled after {trees}"
    )
    return (
        f"{made} · {plural(run.dataset.n_training, 'training row')}, {plural(run.dataset.n_test, 'test row')}"
    )


class Banner(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.hide()
        self._store = controller.store
        self.message = Paragraph(size=13)
        self.dismiss = flat_button("Dismiss")
        box = row(self.message, self.dismiss, margins=(12, 8, 8, 8))
        box.setStretch(0, 1)
        self.setLayout(box)
        self.dismiss.clicked.connect(controller.status.dismiss_error)
        self._store.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.message.set_text(self._store.state.status.error)
        self.setVisible(bool(self._store.state.status.error))
