"""Which columns the trees may use. A few are simply listed, and many get a search and a count."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QToolButton, QWidget

from forestviz.analysis.fit.dataset import Dataset
from forestviz.gui.panels.data.columns import ROW_HEIGHT, ColumnList
from forestviz.gui.store.jobs import JobRunner
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.searching import SearchField
from forestviz.gui.widgets.text import aside
from forestviz.table.roles import Task
from forestviz.text.language import tr, trn

_FEW = 8
_LEAST_ROWS, _MOST_ROWS = 3, 7  # Of many columns, before the list is expanded.
_OTHER_HEIGHT = 648  # What the rest of the window needs, for the model's first settings to be in sight.


class ColumnChooser(QWidget):
    """The list scrolls only while it is expanded. It then has the panel to itself, which need not scroll."""

    expansion_changed = Signal()

    def __init__(self, runner: JobRunner) -> None:
        super().__init__()
        self.is_expanded = False
        self._names: list[str] = []
        self._ignored: frozenset[str] = frozenset()
        self._n_first = _MOST_ROWS
        self.list = ColumnList(runner)
        self.search = SearchField(self.list)
        self.search.setObjectName("slim")
        self.search.show_purpose(tr("Search the columns"))
        self.n_matches = aside()
        self.tick = _link(tr("Tick"), tr("Let the trees use every listed column"))
        self.untick = _link(tr("Untick"), tr("Keep the trees from using any listed column"))
        self.only = _link(tr("Only these"), tr("Let the trees use the listed columns, and no others"))
        self.n_ticked = aside()
        self.expand = _link("")
        self._buttons_row = boxed(row(self.tick, self.untick, self.only, None, spacing=4))
        self._count_row = boxed(row(self.n_ticked, self.expand, spacing=0))
        parts = column(
            row(self.search, self.n_matches), self._buttons_row, self.list, self._count_row, spacing=2
        )
        parts.setStretchFactor(self.list, 1)
        self.setLayout(parts)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self.list.toggle_current)
        for button in (self.tick, self.untick, self.only):
            button.clicked.connect(partial(self._change_ticks, button))
        self.expand.clicked.connect(lambda: self.set_expanded(not self.is_expanded))
        self._refresh()

    def show_task(self, dataset: Dataset, task: Task) -> None:
        is_other_table = self.list.columns.dataset is None or (
            self.list.columns.dataset.source.family is not dataset.source.family
        )
        self._names = [name for name in dataset.source.traits if name not in (task.target, task.weight)]
        self._ignored = task.ignored
        self.list.show_task(dataset, task, self._names)
        if is_other_table or len(self._names) <= _FEW:
            self.set_expanded(False)
        self._refresh()

    def leave_room(self, window_height: int) -> None:
        """For the model's settings below it."""
        n_first = min(max((window_height - _OTHER_HEIGHT) // ROW_HEIGHT, _LEAST_ROWS), _MOST_ROWS)
        if n_first != self._n_first:
            self._n_first = n_first
            self._refresh()

    def set_expanded(self, wanted: bool) -> None:
        if wanted == self.is_expanded:
            return
        self.is_expanded = wanted
        if not wanted:
            self.search.clear()
        self._refresh()
        self.expansion_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.is_expanded:
            self.set_expanded(False)
        else:
            super().keyPressEvent(event)

    def _search(self, text: str) -> None:
        if text:
            self.set_expanded(True)
        self._refresh()

    def _ignored_after(self) -> dict[QToolButton, frozenset[str]]:
        """What each button would leave unticked."""
        listed = frozenset(self.list.columns.names)
        return {
            self.tick: self._ignored - listed,
            self.untick: self._ignored | listed,
            self.only: self._ignored.union(self._names) - listed,
        }

    def _change_ticks(self, button: QToolButton) -> None:
        self.list.ignored_changed.emit(self._ignored_after()[button])

    def _listed(self) -> list[str]:
        if self.is_expanded:
            wanted = self.search.text().strip().casefold()
            return [name for name in self._names if wanted in name.casefold()]
        return self._names if len(self._names) <= _FEW else self._names[: self._n_first]

    def _refresh(self) -> None:
        listed, total = self._listed(), len(self._names)
        self.list.show_names(listed, scrolls=self.is_expanded)
        for part in (self.search, self._count_row):
            part.setVisible(total > _FEW)
        self._buttons_row.setVisible(self.is_expanded)
        self.n_matches.setVisible(bool(self.search.text()))
        self.n_matches.set_text(trn("{count} column", "{count} columns", len(listed)))
        for button, ignored in self._ignored_after().items() if self.is_expanded else ():
            button.setEnabled(ignored != self._ignored and not ignored.issuperset(self._names))
        n_ticked = total - len(self._ignored.intersection(self._names))
        self.n_ticked.set_text(tr("{ticked:,} of {total:,} ticked", ticked=n_ticked, total=total))
        self.expand.setText(tr("‹  Back") if self.is_expanded else tr("List all  ›"))
        self.expand.setAccessibleName(self.expand.text())


def _link(text: str, explanation: str = "") -> QToolButton:
    button = flat_button(text, explanation)
    button.setObjectName("link")
    return button
