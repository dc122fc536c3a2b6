"""The status bar, and the banner for errors."""

from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar

from forestviz.analysis.run import Run
from forestviz.gui.controller import Controller
from forestviz.gui.store import Store
from forestviz.gui.widgets.boxes import boxed, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import Paragraph, aside
from forestviz.table.wording import number_text, plural


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__(sizeGripEnabled=False)
        self._store = controller.store
        self.text, self.cancel = aside(), flat_button("Cancel", "Stop, and keep the trees grown so far (Esc)")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(160)
        self.addWidget(
            boxed(row(self.text, self.progress, self.cancel, None, spacing=12, margins=(12, 0, 0, 0))), 1
        )
        self.setFixedHeight(28)
        self.cancel.clicked.connect(controller.cancel)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        self.progress.setVisible(bool(state.activity or state.errand))
        self.cancel.setVisible(bool(state.activity or state.errand))
        self.progress.setMaximum(0 if state.progress is None else 100)
        self.progress.setValue(int((state.progress or 0) * 100))
        self.text.set_text(
            state.errand or state.activity or state.news or (_outcome(state.whole) if state.whole else "")
        )


def _outcome(run: Run) -> str:
    trees = plural(len(run.model.trees), "tree")
    made = (
        f"Trained {trees} in {number_text(run.seconds, 2)} s" if run.finished else f"Cancelled after {trees}"
    )
    return (
        f"{made} · {plural(run.problem.n_training, 'training row')}, {plural(run.problem.n_test, 'test row')}"
    )


class Banner(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.hide()
        self._store = store
        self.message, self.dismiss = Paragraph(size=13), flat_button("Dismiss")
        box = row(self.message, self.dismiss, margins=(12, 8, 8, 8))
        box.setStretch(0, 1)
        self.setLayout(box)
        self.dismiss.clicked.connect(self._dismiss)
        store.changed.connect(self._refresh)

    def _dismiss(self) -> None:
        self._store.update(error="")

    def _refresh(self) -> None:
        self.message.set_text(self._store.state.error)
        self.setVisible(bool(self._store.state.error))
