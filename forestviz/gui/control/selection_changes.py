"""Intents that select a tree, a node or rows."""

from dataclasses import replace
from typing import Any

from forestviz.analysis.rows.what_if import Case
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.selection import Focus, Selection
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.view import Expansion
from forestviz.gui.store import Store


class SelectionChanges:
    def __init__(self, store: Store) -> None:
        self._store = store

    def select(self, **changes: Any) -> None:
        view = self._store.state.view
        self._store.update(view=view.selecting(replace(view.selection, **changes)))

    def select_tree(self, index: int) -> None:
        state = self._store.state
        run = state.results.full_run
        if run is not None and 0 <= index < len(run.model.trees) and index != state.tree_index:
            own_round = index // run.model.trees_per_round + 1
            n_rounds = state.view.n_rounds
            self.turn_to_tree(index, None if n_rounds is None else max(n_rounds, own_round))

    def turn_to_tree(self, index: int, n_rounds: int | None) -> None:
        """Select its root, with the timeline at that many rounds."""
        view = self._store.state.view
        selection = replace(view.selection, tree=index, path=())
        expansion = Expansion(view.expansion.levels)
        self._store.update(
            view=replace(view.selecting(selection), expansion=expansion, n_rounds=n_rounds, n_splits=None)
        )

    def select_node(self, node: int, routed: RoutedTree | None = None) -> None:
        """A list that may still show an earlier tree gives that tree, whose node ids are other ones."""
        if (routed := routed or self._store.state.shown.routed) is not None:
            self.select(path=routed.path_to(node), focus="node")

    def select_row(self, table_row: int | None) -> None:
        self.select_row_among(table_row, self._store.state.request.selected_rows)

    def select_row_among(self, table_row: int | None, rows: RowSet | None) -> None:
        """Follow one row, with `rows` as the selected set."""
        focus: Focus = "node" if table_row is None else "row"
        self._set(rows, self._store.state.view.selection.following(focus, table_row))

    def select_case(self, case: Case) -> None:
        """Only the inspector shows a case, so it opens."""
        state = self._store.state
        self._store.update(
            view=replace(state.view, selection=state.view.selection.following("row", case=case)),
            layout=replace(state.layout, show_inspector=True),
        )

    def start_new_case(self) -> None:
        if (run := self._store.state.shown.run) is not None:
            self.select_case(Case.typical(run.dataset))

    def change_value(self, name: str, text: str | None) -> None:
        """Of the followed row, and not in the table. None gives it its own value back."""
        what_if = dict(self._store.state.view.selection.what_if) | {name: text}
        self.select(what_if=tuple((each, typed) for each, typed in what_if.items() if typed is not None))

    def select_rows(self, rows: RowSet | None) -> None:
        """A set of one is a row to follow."""
        if rows is not None and len(rows.rows) > 1:
            self._set(rows, self._store.state.view.selection.following("rows"))
        else:
            self.select_row_among(int(rows.rows[0]) if rows is not None and len(rows.rows) else None, None)

    def clear(self) -> None:
        self._set(None, Selection(self._store.state.view.selection.tree))

    def _set(self, rows: RowSet | None, selection: Selection) -> None:
        state = self._store.state
        self._store.update(
            request=replace(state.request, selected_rows=rows), view=state.view.selecting(selection)
        )
