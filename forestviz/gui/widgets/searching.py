"""A field that narrows a list of names, and a menu made of the two."""

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QSortFilterProxyModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListView, QMenu, QWidget, QWidgetAction

from forestviz.gui.widgets.boxes import boxed, column
from forestviz.gui.widgets.text import aside
from forestviz.text.language import tr, trn

_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_LIST_WIDTH, _LIST_HEIGHT = 280, 340


class SearchField(QLineEdit):
    """The up and down keys move in the list, so that typing can go on."""

    def __init__(self, listed: QListView) -> None:
        super().__init__()
        self._listed = listed
        self.setAcceptDrops(False)

    def show_purpose(self, text: str) -> None:
        self.setPlaceholderText(text)
        self.setAccessibleName(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES:
            QApplication.sendEvent(self._listed, event)
        else:
            super().keyPressEvent(event)
        if event.key() in (*_MOVES, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # Otherwise a menu around it would act on the key too.


class SearchMenu(QMenu):
    """It is made for one click, and deleted once it closes."""

    chosen = Signal(int)  # The row among all the options.

    def __init__(self, options: QAbstractItemModel, current: int, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._matches = QSortFilterProxyModel(self)
        self._matches.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._matches.setSourceModel(options)
        self.list = QListView()
        self.list.setObjectName("matches")
        self.list.setAccessibleName(parent.accessibleName())
        self.list.setModel(self._matches)
        self.list.setUniformItemSizes(True)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedSize(_LIST_WIDTH, _LIST_HEIGHT)
        self.search = SearchField(self.list)
        self.search.show_purpose(tr("Type a part of the name"))
        self.count = aside()
        action = QWidgetAction(self)
        action.setDefaultWidget(
            boxed(column(self.search, self.list, self.count, spacing=4, margins=(4, 4, 4, 2)))
        )
        self.addAction(action)
        self._narrow("")
        self.list.setCurrentIndex(self._matches.index(current, 0))
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(lambda: self._choose(self.list.currentIndex()))
        self.list.clicked.connect(self._choose)
        self.search.setFocus()

    def _narrow(self, text: str) -> None:
        self._matches.setFilterFixedString(text.strip())
        n_matches = self._matches.rowCount()
        self.count.set_text(trn("{count} choice", "{count} choices", n_matches))
        exact = self._matches.match(
            self._matches.index(0, 0),
            Qt.ItemDataRole.DisplayRole,
            text.strip(),
            1,
            Qt.MatchFlag.MatchFixedString,
        )
        self.list.setCurrentIndex(exact[0] if exact else self._matches.index(0, 0))

    def _choose(self, match: QModelIndex) -> None:
        if match.isValid():
            place = self._matches.mapToSource(match).row()
            self.close()
            self.chosen.emit(place)
