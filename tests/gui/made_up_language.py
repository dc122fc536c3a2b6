"""A language that writes every letter of every message in full width, and a way to find what it missed."""

import re
from gettext import NullTranslations

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter, QTextDocumentFragment
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QLabel, QLineEdit, QWidget

_FULL_WIDTH = {
    code: code + 0xFEE0 for code in (*range(ord("A"), ord("Z") + 1), *range(ord("a"), ord("z") + 1))
}
_PLACE = re.compile(r"(\{[^{}]*\}|</?\w+>)")


def rewritten(message):
    pieces = _PLACE.split(message)
    return "".join(piece if place % 2 else piece.translate(_FULL_WIDTH) for place, piece in enumerate(pieces))


class FullWidth(NullTranslations):
    def gettext(self, message):
        return rewritten(message)

    def ngettext(self, singular, plural, n):
        return rewritten(singular if n == 1 else plural)


class ShownText:
    """All the text that is painted, and that a window's widgets hold whenever `read` is called."""

    def __init__(self, monkeypatch):
        self.texts = set()
        draw_text = QPainter.drawText

        def recording(painter, *arguments):
            self.texts.update(each for each in arguments if isinstance(each, str))
            return draw_text(painter, *arguments)

        monkeypatch.setattr(QPainter, "drawText", recording)

    def read(self, window):
        of_qt = [each for dialog in window.findChildren(QFileDialog) for each in dialog.findChildren(object)]
        for widget in {window, *window.findChildren(QWidget)}.difference(of_qt):
            texts = [widget.toolTip(), widget.accessibleName(), widget.windowTitle()]
            if isinstance(widget, QLabel | QAbstractButton):
                texts.append(widget.text())
            elif isinstance(widget, QComboBox):
                texts += map(widget.itemText, range(widget.count()))
            elif isinstance(widget, QLineEdit):
                texts += widget.text(), widget.placeholderText()
            self.add(*texts)
        self.add(*(action.text() for action in set(window.findChildren(QAction)).difference(of_qt)))

    def add(self, *texts):
        for text in texts:
            self.texts.add(
                QTextDocumentFragment.fromHtml(text).toPlainText() if Qt.mightBeRichText(text) else text
            )

    def untranslated(self, allowed):
        """The texts that have a word of plain letters, other than those allowed or the start of one."""
        starts = {word[:stop] for word in allowed for stop in range(len(word) + 1)}
        return sorted(text for text in self.texts if set(re.findall("[A-Za-z]{2,}", text)) - starts)
