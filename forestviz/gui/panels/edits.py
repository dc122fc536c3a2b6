"""A bar above the page that says what the edits have done."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from forestviz.analysis.fit.comparison import Change, compare
from forestviz.analysis.fit.curve_completion import complete_curves
from forestviz.analysis.fit.decided_run import decided
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.analysis.scoring.scores import Score
from forestviz.gui.control.controller import Controller
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.differing_rows import DifferingRowsLink
from forestviz.gui.widgets.text import Line, Paragraph, literal
from forestviz.learn.edits import Edit
from forestviz.text.descriptions.changes import change_text, own_change_text
from forestviz.text.descriptions.models import edit_text
from forestviz.text.language import tr, trn
from forestviz.workers import Cancel

_MOST_DORMANT = 3  # Any more are only counted.


class EditsBar(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner("detail")
        self.change: Change | None = None
        self.setObjectName("offer")
        self.edits = flat_button("", tr("Go to an edit, or remove it"))
        self.scores = Line(size=12)
        self.edits.setObjectName("link")
        self.edits.setMenu(QMenu(self))
        self.edits.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.flips = DifferingRowsLink()
        self.own = Line(size=12)
        self.dormant = Paragraph("notice", 11)
        self.compare = flat_button(tr("Compare"), tr("Show the model without the edits beside this one"))
        self.undo = flat_button(tr("Undo"), tr("Undo the last edit"))
        top = row(
            self.edits,
            column(row(self.scores, self.flips, None), self.own, spacing=0),
            self.compare,
            self.undo,
            spacing=4,
        )
        top.setStretch(1, 1)
        self.setLayout(column(top, self.dormant, spacing=3, margins=(6, 0, 6, 2)))
        self.hide()
        self.edits.menu().aboutToShow.connect(self._list_edits)
        self.flips.chosen.connect(controller.selection.select_rows)
        self.compare.clicked.connect(
            lambda: self.change and controller.pinning.compare_with(self.change.before)
        )
        self.undo.clicked.connect(
            lambda: controller.settings.remove_edits(self._store.state.request.settings.edits[-1:])
        )
        self._store.changed.connect(self._refresh)

    def _list_edits(self) -> None:
        menu, state, controller = self.edits.menu(), self._store.state, self._controller
        menu.clear()
        for edit in state.request.settings.edits:
            assert state.shown.run is not None
            own = menu.addMenu(literal(edit_text(state.shown.run.model, edit)))
            own.addAction(tr("Go to it"), partial(self._go_to, edit))
            own.addAction(tr("Remove it"), partial(controller.settings.remove_edits, [edit]))
        menu.addSeparator()
        menu.addAction(
            tr("Remove all"), partial(controller.settings.remove_edits, state.request.settings.edits)
        )

    def _go_to(self, edit: Edit) -> None:
        self._controller.view.show_page("model")
        self._controller.selection.select(tree=edit.tree, path=edit.path, focus="node")

    def _refresh(self) -> None:
        state = self._store.state
        run, edits = state.results.full_run, state.request.settings.edits
        recipe = None if run is None else run.recipe
        self.setVisible(bool(edits) and recipe is not None and state.layout.shows("edits"))
        if self.isHidden() or run is None or recipe is None:
            self.change = None
            return
        self.edits.setText(trn("{count} edit", "{count} edits", len(edits)) + " ▾")
        unedited = _unedited(recipe)
        is_ready = run.finished and not state.is_stale
        score = state.score_for(run)
        if is_ready and self._watch("run", run, score):
            before = self._controller.runs.find(unedited)
            self._runner.submit(partial(_compare_with_unedited, run, unedited, before, score), self._take)
        self.dormant.set_text(_dormant_text(run) if is_ready else "")
        change = self.change if self.change is not None and self.change.after is run and is_ready else None
        edited = state.tree_index if any(each.tree == state.tree_index for each in edits) else edits[-1].tree
        self.own.set_text("" if change is None else own_change_text(change, score, edited))
        self.own.setVisible(bool(run.curves.own))
        self.scores.set_text("" if change is None else change_text(change, score))
        # Beside the unedited model, the bar above says the rest.
        is_compared = state.results.pinned is not None and state.results.pinned.recipe == unedited
        self.scores.setVisible(not is_compared)
        self.flips.show_change(None if is_compared else change)
        self.compare.setVisible(change is not None and not is_compared)

    def _take(self, change: Change) -> None:
        self.change = change
        self._controller.runs.add(change.before)
        self._refresh()


def _dormant_text(run: Run) -> str:
    dormant = run.dormant_edits
    lines = [
        tr(
            "{edit} has no effect now. {reason}",
            edit=edit_text(run.model, each.edit),
            reason=each.explanation,
        )
        for each in dormant[:_MOST_DORMANT]
    ]
    if len(dormant) > _MOST_DORMANT:
        lines.append(trn("And {count} more.", "And {count} more.", len(dormant) - _MOST_DORMANT))
    return "\n".join(lines)


def _unedited(recipe: Recipe) -> Recipe:
    return recipe._replace(settings=replace(recipe.settings, edits=()))


def _compare_with_unedited(
    run: Run, unedited: Recipe, before: Run | None, score: Score, cancel: Cancel
) -> Change:
    if before is None:
        *_, before = run_fit(run.dataset, unedited.settings, cancel, run)
    before = decided(before, run.decision, cancel)
    complete_curves(before, score, cancel)
    return compare(before, run, cancel)
