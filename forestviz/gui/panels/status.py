"""The status bar, and the banner for errors."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar

from forestviz.analysis.fit.run import Run
from forestviz.gui.control.controller import Controller
from forestviz.gui.widgets.boxes import boxed, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import Paragraph, aside
from forestviz.model.decision import PENDING
from forestviz.text.descriptions.decision import basis_text
from forestviz.text.figures import number_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_rows
from forestviz.text.messages.training import compiling_builder, compiling_the_rest
from forestviz.text.phrases import list_text

_BLINK_MS = 150


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__(sizeGripEnabled=False)
        self._store = controller.store
        self.text = aside()
        self.cancel = flat_button(tr("Cancel"), tr("Stop, and keep the trees grown so far (Esc)"))
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(160)
        self.addWidget(
            boxed(row(self.text, self.progress, self.cancel, None, spacing=12, margins=(12, 0, 0, 0))), 1
        )
        self.setFixedHeight(28)
        self._timer = QTimer(self, singleShot=True, interval=_BLINK_MS)
        self._is_overdue = False
        self._timer.timeout.connect(self._show_overdue_work)
        self.cancel.clicked.connect(controller.cancel)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _show_overdue_work(self) -> None:
        self._is_overdue = True
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        doing, progress = state.status.io_activity or state.status.activity, state.status.progress
        if state.status.compiled_share is not None:
            doing = compiling_builder() if state.results.full_run is None else compiling_the_rest()
            progress = state.status.compiled_share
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
        self.progress.setMaximum(0 if progress is None else 100)
        self.progress.setValue(int((progress or 0) * 100))
        self.text.set_text(
            doing
            or state.status.announcement
            or (_outcome(state.results.full_run) if state.results.full_run else "")
        )


def _outcome(run: Run) -> str:
    if run.decision.basis == PENDING:
        return basis_text(run.decision)
    n_trees = len(run.model.trees)
    if run.provenance is not None:
        name = run.provenance.name
        made = trn(
            "Showing {count} tree from {name}", "Showing {count} trees from {name}", n_trees, name=name
        )
    elif run.finished:
        seconds = number_text(run.seconds, 2)
        made = trn(
            "Trained {count} tree in {seconds} s",
            "Trained {count} trees in {seconds} s",
            n_trees,
            seconds=seconds,
        )
    else:
        made = trn("Cancelled after {count} tree", "Cancelled after {count} trees", n_trees)
    rows = [role_rows(run.dataset.role, run.dataset.n_training)]
    if run.dataset.n_test or run.provenance is None:
        rows.append(role_rows("test", run.dataset.n_test))
    return f"{made} · {list_text(rows, len(rows))}"


class Banner(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.hide()
        self._store = controller.store
        self.message = Paragraph(size=13)
        self.dismiss = flat_button(tr("Dismiss"))
        box = row(self.message, self.dismiss, margins=(12, 8, 8, 8))
        box.setStretch(0, 1)
        self.setLayout(box)
        self.dismiss.clicked.connect(controller.status.dismiss_error)
        self._store.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.message.set_text(self._store.state.status.error)
        self.setVisible(bool(self._store.state.status.error))
