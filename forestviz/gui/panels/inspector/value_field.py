"""A field for typing over one of a row's values."""

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from forestviz.gui.look import theme
from forestviz.gui.widgets.text import RIGHT, text_width, tip
from forestviz.table.schema import Column
from forestviz.text.messages.columns import missing_value

_LEAST_LIST_WIDTH = 170


class ValueField(QLineEdit):
    typed = Signal(str)
    restored = Signal()  # What was being typed has been given up.

    def __init__(self) -> None:
        super().__init__()
        self.column: Column | None = None
        self._text = ""
        self._offered: tuple[str, ...] = ()
        self._is_just_entered = False
        self._categories = QStringListModel(self)
        self.completion = QCompleter(self._categories, self)
        self.completion.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completion.setFilterMode(Qt.MatchFlag.MatchContains)
        self.completion.setMaxVisibleItems(12)
        self.completion.activated.connect(self._take_category)
        self.setCompleter(self.completion)
        self.setAlignment(RIGHT)
        self.setFixedHeight(23)
        self.setAcceptDrops(False)
        self.setPlaceholderText(missing_value())
        self.editingFinished.connect(self._finish)
        self.textEdited.connect(self._offer_categories)

    def show_value(self, column: Column, text: str, ink: QColor, is_other_row: bool) -> None:
        """What the user is typing stays, unless it was for another row or column."""
        is_other = is_other_row or self.column is None or column.name != self.column.name
        self.column, self._text = column, text
        if is_other or (text != self.text() and not self.isModified()):
            self._restore()
        self.setAccessibleName(column.name)
        self.setToolTip(tip(text) if text_width(text, theme.font(12)) > self.width() - 14 else "")
        sheet = (
            f"QLineEdit {{ font-size: 12px; padding: 0 4px; min-height: 0; color: {ink.name()} }}"
            f"QLineEdit:!focus {{ border-color: {theme.LINE.name()} }}"
        )
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)

    def _restore(self) -> None:
        self.setText(self._text)
        self.setCursorPosition(0)
        self.restored.emit()

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.typed.emit(self.text())

    def _take_category(self, text: str) -> None:
        self.setText(text)
        self.typed.emit(text)

    def _offer_categories(self) -> None:
        """Only once they are needed, since there may be very many."""
        if self.column is not None and self.column.categories is not self._offered:
            self._offered = self.column.categories
            self._categories.setStringList(list(self._offered))
            if (popup := self.completion.popup()) is not None:
                popup.setFont(theme.font(12))
                popup.setPalette(theme.palette())
                popup.setProperty("uniformItemSizes", True)
                popup.setMinimumWidth(_LEAST_LIST_WIDTH)

    def _list_categories(self) -> None:
        self._offer_categories()
        self.completion.setCompletionPrefix("")
        self.completion.complete()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._is_just_entered = event.reason() == Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The first click selects the value, so that typing replaces it."""
        super().mousePressEvent(event)
        if self._is_just_entered and event.button() == Qt.MouseButton.LeftButton:
            self.selectAll()
            self._list_categories()
        self._is_just_entered = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completion.popup()
        if popup is not None and popup.isVisible():
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Escape and self.text() != self._text:
            self._restore()
        elif event.key() == Qt.Key.Key_Down:
            self._list_categories()
        else:
            super().keyPressEvent(event)
