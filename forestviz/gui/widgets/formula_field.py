"""The field in which a formula is typed. It can underline a piece of it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from forestviz.gui.look import theme
from forestviz.table.formulas.tree import Span
from forestviz.text.descriptions.formulas import CURSOR
from forestviz.text.language import tr


class FormulaField(QPlainTextEdit):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.setObjectName("formula")
        self.setAccessibleName(tr("Formula"))
        self.setTabChangesFocus(True)
        self.setFixedHeight(62)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()  # It is for the dialog's main button.
        else:
            super().keyPressEvent(event)

    def insert_name(self, written: str) -> None:
        self.insertPlainText(written)
        self.setFocus()

    def insert_function(self, template: str) -> None:
        """A selection becomes the first argument."""
        before, _, after = template.partition(CURSOR)
        cursor = self.textCursor()
        cursor.insertText(before + cursor.selectedText() + after)
        cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter, n=len(after))
        self.setTextCursor(cursor)
        self.setFocus()

    def select(self, span: Span) -> None:
        self.setTextCursor(self._cursor_over(span))

    def underline(self, span: Span) -> None:
        mark = QTextEdit.ExtraSelection()
        mark.cursor = self._cursor_over(span)
        mark.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        mark.format.setUnderlineColor(theme.DANGER)
        mark.format.setBackground(theme.faded(theme.DANGER, 40))
        self.setExtraSelections([mark])

    def _cursor_over(self, span: Span) -> QTextCursor:
        """Qt counts in UTF-16, where an emoji takes two places."""
        text, cursor = self.toPlainText(), self.textCursor()
        start, end = (len(text[:place].encode("utf-16-le", "replace")) // 2 for place in span)
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor
