"""Every row of the table, with the model's answer beside it."""

from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit

from forestviz.analysis.fit.dataset import TABLE, Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.listing import list_rows, narrowed
from forestviz.analysis.rows.scored_table import ScoredTable, own_scored_table
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.view import Listing
from forestviz.errors import DataError
from forestviz.gui.control.controller import Controller
from forestviz.gui.look.colours import Palette
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column
from forestviz.gui.widgets.controls import MenuButton, flat_button, temporary_menu
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.scored_table import ScoredTableGrid
from forestviz.gui.widgets.text import CENTRE, aside, literal, tip
from forestviz.kernels.structs import Array
from forestviz.table.kinds import cell_text
from forestviz.text.language import tr, trn, trn_as
from forestviz.text.messages import selections
from forestviz.workers import Cancel

# The words of a filter are the same in every language, since a project saves it as it was typed.
FILTER_EXAMPLES = (
    "age >= 30 and sex = male\ntown contains berg\nweight is missing\nprobability > 80%\nday < 2024-03-25"
)


class RowsView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Rows"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._answering = self._store.new_runner()
        self._listing = self._store.new_runner()
        self._scored_table: tuple[Dataset, ScoredTable] | None = None
        self._is_choosing = False  # Whether the selection that is arriving was made here.
        self._chosen_here: RowSet | None = None
        self.grid = ScoredTableGrid()
        self.count = aside()
        self.hint = aside(align=CENTRE)
        self.grid.viewport().setLayout(column(self.hint))
        self.showing = MenuButton(tr("Which rows to list"))
        self.select = flat_button(
            tr("Select these"), tr("Highlight the listed rows in the tree and the plots")
        )
        self.filter = QLineEdit(placeholderText=tr("Filter, such as  age > 30"), clearButtonEnabled=True)
        self.filter.setObjectName("slim")
        self.filter.setAccessibleName(tr("Filter"))
        # Translators: keep “and” and “or” in English, since the filter reads them.
        syntax = tr("Text to look for, or conditions joined by “and” or “or”:")
        advice = tr("Right-click a cell to filter by its value.")
        self.filter.setToolTip(tip(f"{syntax}\n\n{FILTER_EXAMPLES}\n\n{advice}"))
        self.filter.setMaximumWidth(300)
        self.filter.setMinimumWidth(150)
        self.filter.setAcceptDrops(False)
        self.arrange((self.count, None, self.select, self.showing, self.filter), self.grid)
        self.header.layout().setStretchFactor(self.filter, 3)  # type: ignore[union-attr]

        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._offer_filters)
        self.grid.horizontalHeader().sectionClicked.connect(self._sort)
        self.grid.selectionModel().selectionChanged.connect(self._choose)
        self.grid.doubleClicked.connect(self._follow)
        self.showing.chosen.connect(self._choose_showing)
        self.filter.textEdited.connect(lambda text: controller.view.list_rows(filter=text))
        self.select.clicked.connect(self._select_listed)
        self._store.follow(self, self._refresh)

    def listed(self) -> RowSet:
        listing = self._store.state.view.listing
        classify = self._store.state.request.settings.classify
        return RowSet(
            self.grid.rows, selections.listed_rows(listing.showing, listing.filter.strip(), classify)
        )

    # Intents

    def _sort(self, section: int) -> None:
        self._controller.view.sort_rows(self.grid.sorted_at(section, self._store.state.view.listing))

    def _choose_showing(self, showing: str) -> None:
        error = self.grid.scored_table.added.get("error") if self.grid.scored_table else None
        worst_first = {"sort_by": error, "descending": True} if showing == "wrong" and error else {}
        self._controller.view.list_rows(showing=showing, **worst_first)

    def _choose(self) -> None:
        chosen = self.grid.selectionModel().selection()
        spans = [
            self.grid.rows[each.top() : each.bottom() + 1] for each in map(chosen.at, range(chosen.count()))
        ]
        rows = np.unique(np.concatenate(spans)) if len(spans) > 1 else spans[0] if spans else None
        state = self._store.state
        self._is_choosing = True
        # Following one row must not cost the list on show, nor a selection that was made elsewhere.
        is_listed = state.view.listing.showing == "selected"
        kept = state.highlighted_rows if is_listed else state.request.selected_rows
        if rows is not None and len(rows) == 1 and kept and (is_listed or kept is not self._chosen_here):
            self._controller.selection.select_row_among(int(rows[0]), kept)
        else:
            self._chosen_here = None if rows is None else RowSet(rows, selections.chosen_in_table())
            self._controller.selection.select_rows(self._chosen_here)
        self._is_choosing = False

    def _select_listed(self) -> None:
        self._controller.selection.select_rows(self.listed())

    def _follow(self) -> None:
        self._controller.view.show_page("model")

    def _offer_filters(self, point: QPoint) -> None:
        index = self.grid.indexAt(point)
        if (
            not index.isValid()
            or self.grid.scored_table is None
            or (name := self.grid.name_at(index.column())) is None
        ):
            return
        cell, menu = self.grid.value(int(self.grid.rows[index.row()]), index.column()), temporary_menu(self)
        signs = (
            ("is", "is not") if pd.isna(cell) else ("=", "≠") if isinstance(cell, str) else ("=", "≤", "≥")
        )
        for sign in signs:
            condition = f"{name} {sign} {'missing' if pd.isna(cell) else cell_text(cell)}"
            text = narrowed(self.grid.scored_table.frame, self._store.state.view.listing.filter, condition)
            menu.addAction(
                literal(tr("Only {condition}", condition=condition[:75])),
                partial(self._controller.view.list_rows, filter=text),
            )
        menu.popup(self.grid.viewport().mapToGlobal(point))

    # Drawing

    def _options(self) -> dict[str, str]:
        classify = self._store.state.request.settings.classify
        wrong = tr("Wrongly predicted") if classify else tr("Worst 10% of predictions")
        options = {
            "all": tr("All rows"),
            "training": tr("Training rows"),
            "test": tr("Test rows"),
            "wrong": wrong,
            "selected": tr("Selected rows"),
        }
        if (dataset := self._store.state.results.dataset) is not None and dataset.role == TABLE:
            del options["training"]
            if not dataset.n_test:
                del options["test"]
        return options

    def _refresh(self) -> None:
        state = self._store.state
        self.showing.show_options(self._options(), state.view.listing.showing)
        if self.filter.text() != state.view.listing.filter:
            self.filter.setText(state.view.listing.filter)
        if (dataset := state.results.dataset) is None:
            return
        run = (
            state.fresh_run
            if state.fresh_run and (state.fresh_run.finished or not state.status.activity)
            else None
        )
        # While a quick fit is on its way, the old answers stay rather than blink.
        awaits = (
            run is None
            and bool(state.status.activity)
            and state.view.train_on_change
            and self._scored_table is not None
        )
        awaits = awaits and self._scored_table is not None and self._scored_table[0].source is dataset.source
        if not awaits and self._watch("table", dataset, run):
            self._answering.submit(partial(_scored_table, dataset, run), self._take_table)
        if self._scored_table is None:
            return
        selected = state.highlighted_rows if state.view.listing.showing == "selected" else None
        if self._watch("list", self._scored_table[1], state.view.listing, selected):
            work = partial(_list, self._scored_table[1], state.view.listing, selected)
            self._listing.submit(work, partial(self._show, *self._scored_table, state.view.listing))
        self._show_selection()

    def _take_table(self, scored_table: tuple[Dataset, ScoredTable]) -> None:
        self._scored_table = scored_table
        self._refresh()

    def _show(
        self, dataset: Dataset, scored_table: ScoredTable, listing: Listing, rows: Array | DataError
    ) -> None:
        trouble = str(rows) if isinstance(rows, DataError) else ""
        rows = np.empty(0, np.intp) if isinstance(rows, DataError) else rows
        self.grid.highlighted = None
        with QSignalBlocker(self.grid.selectionModel()):
            self.grid.clearSelection()
            self.grid.show_table(scored_table, Palette.of(dataset), rows, listing)
        if self._watch("top", listing):
            self.grid.scrollToTop()
        self.count.set_text(_count_text(len(rows), len(scored_table.frame)))
        self.hint.set_text("" if len(rows) else trouble or tr("No row matches the filter."))
        self.select.setVisible(0 < len(rows) < len(scored_table.frame) and listing.showing != "selected")
        self._watch("highlighted", None, None, None)
        self._show_selection()

    def _show_selection(self) -> None:
        state, grid = self._store.state, self.grid
        highlighted, followed = state.highlighted_rows, state.view.selection.row
        if grid.scored_table is None or not self._watch(
            "highlighted", highlighted, followed, grid.scored_table
        ):
            return
        is_whole_list = state.view.listing.showing == "selected"
        grid.highlighted, grid.followed = (
            None if highlighted is None or is_whole_list else highlighted.mask(len(grid.scored_table.frame)),
            followed,
        )
        if not self._is_choosing:
            with QSignalBlocker(grid.selectionModel()):
                grid.clearSelection()
            if self._watch("followed", followed) and len(found := np.flatnonzero(grid.rows == followed)):
                grid.scrollTo(grid.model().index(int(found[0]), max(grid.columnAt(0), 0)))
        grid.viewport().update()


def _count_text(n_listed: int, n_rows: int) -> str:
    if n_listed == n_rows:
        return trn_as("of a table", "{count} row", "{count} rows", n_rows)
    return trn("{listed:,} of {count} row", "{listed:,} of {count} rows", n_rows, listed=n_listed)


def _scored_table(dataset: Dataset, run: Run | None, cancel: Cancel) -> tuple[Dataset, ScoredTable]:
    return dataset, own_scored_table(dataset, run, cancel)


def _list(
    scored_table: ScoredTable, listing: Listing, selected: RowSet | None, cancel: Cancel
) -> Array | DataError:
    try:
        return list_rows(scored_table, listing, selected, cancel)
    except DataError as error:
        return error
