"""A bar above the page that says what the edits have done."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from forestviz.analysis.fit.comparison import Change, compare
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.gui.control.controller import Controller
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import Line, Paragraph, literal, tip
from forestviz.gui.wording.changes import change_text, flips_text
from forestviz.gui.wording.metrics import metric_of
from forestviz.gui.wording.models import edit_text
from forestviz.learn.edits import Edit
from forestviz.learn.workers import Cancel
from forestviz.table.wording import plural


class EditsBar(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._store, self._watch = controller, controller.store, Watch()
        self._lane = self._store.new_lane("detail")
        self.change: Change | None = None
        self.setObjectName("offer")
        self.edits, self.scores = flat_button("", "Go to an edit, or remove it"), Line(size=12)
        self.edits.setObjectName("link")
        self.edits.setMenu(QMenu(self))
        self.edits.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.flips, self.undo = flat_button(""), flat_button("Undo", "Take back the last change (Ctrl+Z)")
        self.flips.setObjectName("link")
        self.dormant = Paragraph("notice", 11)
        top = row(self.edits, self.scores, self.flips, self.undo)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.dormant, spacing=3, margins=(6, 3, 6, 3)))
        self.hide()
        self.edits.menu().aboutToShow.connect(self._list_edits)
        self.flips.clicked.connect(lambda: self.change and controller.select_rows(self.change.flipped))
        self.undo.clicked.connect(lambda: controller.travel(-1))
        self._store.changed.connect(self._refresh)

    def _list_edits(self) -> None:
        menu, state, controller = self.edits.menu(), self._store.state, self._controller
        menu.clear()
        for edit in state.settings.edits:
            assert state.run is not None
            own = menu.addMenu(literal(edit_text(state.run.model, edit)))
            own.addAction("Go to it", partial(self._go_to, edit))
            own.addAction("Remove it", partial(controller.remove_edits, [edit]))
        menu.addSeparator()
        menu.addAction("Remove all", partial(controller.remove_edits, state.settings.edits))

    def _go_to(self, edit: Edit) -> None:
        self._store.update(page="model")
        self._controller.select(tree=edit.tree, path=edit.path, focus="node")

    def _refresh(self) -> None:
        state = self._store.state
        run, edits = state.whole, state.settings.edits
        self.setVisible(bool(edits) and run is not None)
        if not edits or run is None:
            self.change = None
            return
        self.edits.setText(f"{plural(len(edits), 'edit')} ▾")
        self.undo.setEnabled(self._controller.history.can_step(-1))
        is_ready = run.finished and not state.is_stale
        if is_ready and self._watch("run", run):
            self._lane.submit(partial(_weigh, run, self._controller.runs.find(_unedited(run))), self._take)
        dormant = [
            f"{edit_text(run.model, edit)} has no effect now. {why}" for edit, why in run.model.dormant
        ]
        self.dormant.set_text(
            "\n".join(dormant[:3] + [f"And {len(dormant) - 3} more."] * (len(dormant) > 3)) * is_ready
        )
        change = self.change if self.change is not None and self.change.after is run and is_ready else None
        self.scores.set_text(
            "" if change is None else change_text(change, metric_of(state), state.tree_index)
        )
        self.flips.setVisible(change is not None)
        if change is not None:
            short, whole = flips_text(change)
            self.flips.setText(short)
            self.flips.setToolTip(tip(whole))
            self.flips.setEnabled(bool(len(change.flipped.rows)))

    def _take(self, change: Change) -> None:
        self.change = change
        self._controller.runs.add(change.before)
        self._refresh()


def _unedited(run: Run) -> Recipe:
    return run.recipe._replace(settings=replace(run.model.settings, edits=()))


def _weigh(run: Run, before: Run | None, cancel: Cancel) -> Change:
    if before is None:
        *_, before = run_fit(run.problem, _unedited(run).settings, cancel, run.model)
    return compare(before, run, cancel)
