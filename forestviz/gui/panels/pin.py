"""A bar above the page that says how the model differs from the pinned one."""

from functools import partial

from PySide6.QtWidgets import QFrame

from forestviz.analysis.fit.comparison import Change, Parting, compare, first_parting
from forestviz.analysis.fit.run import Run
from forestviz.analysis.tree.timeline import after_rounds
from forestviz.gui.control.controller import Controller
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import flat_button, toggle_button
from forestviz.gui.widgets.differing_rows import DifferingRowsLink
from forestviz.gui.widgets.keys import with_keys
from forestviz.gui.widgets.text import Line
from forestviz.text.descriptions.changes import change_text, run_changes
from forestviz.text.language import tr
from forestviz.workers import Cancel


class PinBar(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner()
        self.change: Change | None = None
        self.parting: Parting | None = None
        self.setObjectName("offer")
        self.what = Line(size=12, bold=True)
        self.scores = Line(size=12)
        self.where = Line(size=12)
        self.flips = DifferingRowsLink()
        self.show_node = flat_button(tr("Show"), tr("Select that node in both trees"))
        self.swap = flat_button(tr("Swap"), tr("Go back to the pinned model, and pin this one"))
        self.unpin = flat_button(tr("Unpin"))
        self.show_node.setObjectName("link")
        self.inspector = toggle_button(
            tr("Inspector"), with_keys(tr("Show why the selected node split"), "Ctrl+2")
        )
        self.inspector.clicked.connect(lambda: controller.layout.show_inspector(self.inspector.isChecked()))
        self.what.least_width = 220
        first = row(self.what, self.scores, self.flips, None, self.swap, self.unpin)
        self._second = boxed(row(self.where, self.show_node, None, self.inspector))
        self.setLayout(column(first, self._second, spacing=0, margins=(12, 2, 6, 2)))
        self.hide()
        self.flips.chosen.connect(controller.selection.select_rows)
        self.show_node.clicked.connect(
            lambda: self.parting and controller.selection.select(path=self.parting.path, focus="node")
        )
        self.swap.clicked.connect(controller.pinning.swap)
        self.unpin.clicked.connect(controller.pinning.unpin)
        self._store.changed.connect(self._refresh)

    def _refresh(self) -> None:
        state = self._store.state
        pinned, run = state.results.pinned, state.shown.run
        setup = state.layout.lesson
        is_lessons_own = setup is not None and (setup.pinned is not None or state.layout.builds)
        self.setVisible(pinned is not None and (state.layout.shows("comparison") or not is_lessons_own))
        self._second.setVisible(not state.layout.panes or "tree" in state.layout.panes)
        self.inspector.setChecked(state.layout.show_inspector)
        if (
            pinned is None
            or run is None
            or not run.finished
            or pinned.dataset.source is not run.dataset.source
        ):
            return
        if pinned.model.classes == run.model.classes and self._watch(
            "runs", pinned, run, state.view.selection.tree
        ):
            self._runner.submit(
                partial(
                    _differences, after_rounds(pinned, state.view.n_rounds), run, state.view.selection.tree
                ),
                self._take,
            )
        if self._watch("scores", state.scoring):
            self._show_scores()

    def _show_scores(self) -> None:
        change = self.change
        if change is None or not run_changes(change.before, change.after):
            self.scores.set_text("")
        else:
            self.scores.set_text(change_text(change, self._store.state.score_for(change.after)))

    def _take(self, result: tuple[Change, Parting | None]) -> None:
        change, parting = result
        self.change, self.parting = change, parting
        changes = run_changes(change.before, change.after)
        self.what.set_text(changes or tr("Pinned. Now change the learner or a setting."))
        self._show_scores()
        self.flips.show_change(change if changes else None)
        self.show_node.setVisible(parting is not None)
        self.where.set_text(_parting_text(parting))


def _parting_text(parting: Parting | None) -> str:
    if parting is None:
        return tr("The two selected trees have the same splits.")
    splits = {"pinned": parting.before, "current": parting.after}
    if not parting.path:
        return tr(
            "The trees first differ at the root: the pinned tree has {pinned}, and this tree has {current}.",
            **splits,
        )
    return tr(
        "The trees first differ at depth {depth}: the pinned tree has {pinned}, and this tree has {current}.",
        depth=len(parting.path),
        **splits,
    )


def _differences(before: Run, after: Run, index: int, cancel: Cancel) -> tuple[Change, Parting | None]:
    return compare(before, after, cancel), first_parting(before, after, index, cancel)
