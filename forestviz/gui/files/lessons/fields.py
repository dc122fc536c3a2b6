"""The editor's kinds of field. Each tells only of what the author does, and is set in silence."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QMouseEvent, QTextCursor
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QMenu, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from forestviz.gui.widgets.boxes import column
from forestviz.gui.widgets.text import aside, elide, literal
from forestviz.text.language import tr

_LINE = 19


def labelled(label: str, field: QWidget) -> QBoxLayout:
    field.setAccessibleName(label)
    return column(aside(label), field, spacing=2)


class LineField(QLineEdit):
    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)


class TextField(QPlainTextEdit):
    """With `n_lines`, it is that high. Otherwise it takes the room that is left."""

    edited = Signal(str)
    entered = Signal(object)

    def __init__(self, n_lines: int = 0, placeholder: str = "") -> None:
        super().__init__(tabChangesFocus=True, placeholderText=placeholder)
        self.setObjectName("prose")
        if n_lines:
            self.setFixedHeight(n_lines * _LINE + 18)
        self.textChanged.connect(lambda: self.edited.emit(self.toPlainText()))

    def show_text(self, text: str) -> None:
        with QSignalBlocker(self):
            self.setPlainText(text)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.entered.emit(self)

    def surround(self, before: str, after: str, example: str) -> None:
        """The selected words, or else the example, which is left selected so that typing replaces it."""
        cursor = self.textCursor()
        selected = cursor.selectedText()
        words = selected.strip() or example
        start, _, end = selected.partition(words)  # Marks that touch a space mark nothing.
        cursor.insertText(f"{start}{before}{words}{after}{end}")
        cursor.setPosition(stop := cursor.position() - _length(after + end))
        cursor.setPosition(stop - _length(words), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
        self.setFocus()


def _length(text: str) -> int:
    """As Qt counts."""
    return len(text.encode("utf-16-le", "replace")) // 2


class _TickMenu(QMenu):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """It stays open, since one tick is seldom enough."""
        if (action := self.actionAt(event.position().toPoint())) is not None and action.isCheckable():
            action.trigger()
        else:
            super().mouseReleaseEvent(event)


class Ticks(QPushButton):
    """Any number of choices, in a menu. It says which are ticked."""

    chosen = Signal(object)  # A tuple of their names, in the order of ticking.

    def __init__(self, when_empty: str) -> None:
        super().__init__()
        self._when_empty = when_empty
        self._options: Mapping[str, str] = {}
        self._ticked: tuple[str, ...] = ()
        self.setObjectName("ticks")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMenu(_TickMenu(self))
        self.menu().triggered.connect(lambda action: self._toggle(action.data()))

    def _toggle(self, name: str) -> None:
        others = tuple(each for each in self._ticked if each != name)
        self.chosen.emit(others if name in self._ticked else (*others, name))

    def show_options(self, options: Mapping[str, str], ticked: Collection[str]) -> None:
        if options != self._options:
            self._options = options
            self.menu().clear()
            for name, label in options.items():
                action = self.menu().addAction(literal(label))
                action.setCheckable(True)
                action.setData(name)
        self._ticked = tuple(ticked)
        for action in self.menu().actions():
            action.setChecked(action.data() in ticked)
        text = tr(", ").join(options.get(name, name) for name in ticked) or self._when_empty
        self.setText(literal(elide(text, self.font(), 340)))
