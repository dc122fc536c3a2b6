"""Requests that change only what is looked at."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from forestviz.analysis.fit.run import Run
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.tree.timeline import END, split_order
from forestviz.analysis.view import Expansion, Focus, Selection
from forestviz.gui.control.stage import Stage
from forestviz.gui.store import Store


class Selecting(QObject):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.store = store
        Stage(store)

    def select(self, **changes: Any) -> None:
        self.store.update(selection=replace(self.store.state.selection, **changes))

    def select_tree(self, index: int) -> None:
        state = self.store.state
        if (
            state.whole is not None
            and 0 <= index < len(state.whole.model.trees)
            and index != state.tree_index
        ):
            reach = index // state.whole.model.trees_per_round + 1
            self._turn_to_tree(index, None if state.n_rounds is None else max(state.n_rounds, reach))

    def _turn_to_tree(self, index: int, n_rounds: int | None) -> None:
        state = self.store.state
        selection, expansion = (
            replace(state.selection, tree=index, path=()),
            Expansion(state.expansion.levels),
        )
        self.store.update(selection=selection, expansion=expansion, n_rounds=n_rounds, n_splits=None)

    def select_node(self, node: int) -> None:
        if (routed := self.store.state.routed) is not None:
            self.select(path=routed.path_to(node), focus="node")

    def select_row(self, table_row: int | None) -> None:
        self.select(row=table_row, what_if=(), focus="node" if table_row is None else "row")

    def select_rows(self, rows: RowSet | None) -> None:
        """A set of one is a row to follow."""
        selection = self.store.state.selection
        if rows is not None and len(rows.rows) > 1:
            self.store.update(rows=rows, selection=replace(selection, row=None, focus="rows"))
        else:
            row = int(rows.rows[0]) if rows is not None and len(rows.rows) else None
            focus: Focus = "node" if row is None else "row"
            self.store.update(rows=None, selection=replace(selection, row=row, what_if=(), focus=focus))

    def clear_selection(self) -> None:
        self.store.update(rows=None, selection=Selection(self.store.state.selection.tree))

    def list_rows(self, **changes: Any) -> None:
        self.store.update(page="data", listing=replace(self.store.state.listing, **changes))

    def plot_column(self, name: str) -> None:
        """Put it across the scatter plot, against the column that was there."""
        state = self.store.state
        shown = state.scatter or state.surface.axes or ()
        self.store.update(scatter=(name, next((each for each in shown if each and each != name), name)))

    def choose_surface(self, **changes: Any) -> None:
        self.store.update(surface=replace(self.store.state.surface, **changes))

    def go_to_step(self, step: int) -> None:
        """Along the timeline. The newest tree is selected, or the node that splits next."""
        state = self.store.state
        if state.whole is None or state.routed is None or (steps := state.steps) is None:
            return
        step = min(max(step, steps.first), steps.last)
        if state.steps_by_split:
            routed = state.routed.whole
            waiting = split_order(routed)[step:]
            path = routed.path_to(int(waiting[0])) if len(waiting) else ()
            selection = replace(state.selection, path=path, focus="node")
            self.store.update(selection=selection, n_splits=step if len(waiting) else END)
        else:
            width = state.whole.model.trees_per_round
            self._turn_to_tree(
                (step - 1) * width + state.tree_index % width, step if step < steps.last else END
            )

    def leave_timeline(self) -> None:
        self.store.update(n_rounds=None, n_splits=None, playing=False)

    def pin(self) -> None:
        if (run := self.store.state.whole) is not None and run.finished:
            self.compare_with(run)

    def compare_with(self, run: Run) -> None:
        """Two models side by side need the inspector's room."""
        self.store.update(pinned=run, page="model", show_inspector=False, panes=())

    def unpin(self) -> None:
        self.store.update(pinned=None, show_inspector=True)
