"""A field for typing over one of a row's values."""

from PySide6.QtCore import QRectF, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionFrame

from forestviz.gui.look import theme
from forestviz.gui.widgets.text import RIGHT, draw_text, text_width, tip
from forestviz.table.schema import Column
from forestviz.text.messages.columns import missing_value

_LEAST_LIST_WIDTH = 170
_MARGIN = 7
# The list is a window of its own, which the window's style sheet does not reach.
_LIST_STYLE = """
QListView {{ background: {paper}; color: {ink}; border: 1px solid {border}; outline: none }}
QListView::item {{ padding: 3px 6px }}
QListView::item:selected, QListView::item:hover {{ background: {accent_wash}; color: {ink} }}
QScrollBar {{ background: {paper}; width: 7px }}
QScrollBar::handle {{ background: {border}; border-radius: 3px; min-height: 20px }}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0 }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none }}
"""


class ValueField(QLineEdit):
    typed = Signal(str)
    restored = Signal()  # What was being typed has been given up.

    def __init__(self) -> None:
        super().__init__()
        self.column: Column | None = None
        self._text = ""
        self._ink = theme.INK
        self._offered: tuple[str, ...] = ()
        self._is_just_entered = False
        self._categories = QStringListModel(self)
        self.completion = QCompleter(self._categories, self)
        self.completion.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completion.setFilterMode(Qt.MatchFlag.MatchContains)
        self.completion.setMaxVisibleItems(12)
        self.completion.activated.connect(self._take_category)
        self.setCompleter(self.completion)
        self.setObjectName("whatIf")
        self.setAlignment(RIGHT)
        self.setFixedHeight(23)
        self.setAcceptDrops(False)
        self.setPlaceholderText(missing_value())
        self.editingFinished.connect(self._finish)
        self.textEdited.connect(self._offer_categories)

    def show_value(self, column: Column, text: str, ink: QColor, is_other_row: bool) -> None:
        """What the user is typing stays, unless it was for another row or column."""
        is_other = is_other_row or self.column is None or column.name != self.column.name
        self.column, self._text, self._ink = column, text, ink
        if is_other or (text != self.text() and not self.isModified()):
            self._restore()
        self.setAccessibleName(column.name)
        self.setToolTip(tip(text) if self._is_too_long else "")
        sheet = (
            f"QLineEdit {{ padding: 0 4px; min-height: 0; color: {ink.name()} }}"
            f"QLineEdit {{ placeholder-text-color: {(theme.MUTED if ink is theme.INK else ink).name()} }}"
            f"QLineEdit:!focus {{ border-color: {theme.LINE.name()} }}"
        )
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)

    @property
    def _is_too_long(self) -> bool:
        return text_width(self.text(), theme.font(12)) > self.width() - 2 * _MARGIN

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt would, but with a long value elided rather than cut off."""
        if self.hasFocus() or not self._is_too_long:
            super().paintEvent(event)
            return
        frame = QStyleOptionFrame()
        self.initStyleOption(frame)
        with QPainter(self) as painter:
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelLineEdit, frame, painter, self)
            box = QRectF(self.rect()).adjusted(_MARGIN, 0, -_MARGIN, 0)
            draw_text(painter, box, self.text(), theme.font(12), self._ink, RIGHT)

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
        style = _LIST_STYLE.format(**theme.codes())
        if self._offered and (popup := self.completion.popup()) is not None and popup.styleSheet() != style:
            popup.setStyleSheet(style)
            popup.setFont(theme.font(12))
            popup.setItemDelegate(QStyledItemDelegate(popup))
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
