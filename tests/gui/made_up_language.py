"""A language that writes every letter of every message in full width, and a way to find what it missed."""

import re
from functools import cache
from gettext import NullTranslations

from PySide6.QtGui import QAction, QPainter, QTextDocumentFragment
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QLabel, QLineEdit, QWidget

from forestviz.analysis.lessons.format import read_lesson
from forestviz.gui.views.rows import FILTER_EXAMPLES
from forestviz.learn.settings import DECLARED
from forestviz.resources import shipped_lessons
from forestviz.text.language import LESSON_CONTEXT

_FULL_WIDTH = {
    code: code + 0xFEE0 for code in (*range(ord("A"), ord("Z") + 1), *range(ord("a"), ord("z") + 1))
}
_PLACE = re.compile(r"(\{[^{}]*\}|</?\w+>)")
_NOT_MESSAGES = re.compile(
    "|".join(
        [
            r"forestviz|\btable\b",  # The program, and the name that a DataFrame gets.
            r"^Export\.\.\.$",  # In pyqtgraph's own menu, which is switched off.
            r"^(English|Simplified Chinese)$",  # In the menu of languages.
            r"(Ctrl|Alt)\b(\+\w*)*",
            r"^(big5|cp\d+|euc-kr|gb18030|shift_jis|utf-\d+)$",
            rf"\b({'|'.join(DECLARED)})$",  # A setting's name in Python.
            re.escape(FILTER_EXAMPLES),
            *(re.escape(read_lesson(path).title) for path in shipped_lessons()),
        ]
    )
)


def rewritten(message):
    pieces = _PLACE.split(message)
    return "".join(piece if place % 2 else piece.translate(_FULL_WIDTH) for place, piece in enumerate(pieces))


class FullWidth(NullTranslations):
    def gettext(self, message):
        return rewritten(message)

    def pgettext(self, context, message):
        return message if context == LESSON_CONTEXT else rewritten(message)

    def ngettext(self, singular, plural, n):
        return rewritten(singular if n == 1 else plural)

    def npgettext(self, context, singular, plural, n):
        return self.ngettext(singular, plural, n)


class ShownText:
    """All the text that is painted, and that a window's widgets hold whenever `read` is called."""

    def __init__(self, monkeypatch, only_visible=False):
        self.texts = set()
        self._only_visible = only_visible
        draw_text = QPainter.drawText

        def recording(painter, *arguments):
            self.texts.update(each for each in arguments if isinstance(each, str))
            return draw_text(painter, *arguments)

        monkeypatch.setattr(QPainter, "drawText", recording)

    def read(self, window):
        of_qt = [each for dialog in window.findChildren(QFileDialog) for each in dialog.findChildren(object)]
        for widget in {window, *window.findChildren(QWidget)}.difference(of_qt):
            if self._only_visible and not widget.isVisible():
                continue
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
        self.texts.update(map(_plain, texts))

    def untranslated(self, *tables, also=""):
        """The texts that have a word of plain letters, other than the start of a table's own word."""
        cells = [str(each) for table in tables for each in (*table.columns, *set(table.to_numpy().ravel()))]
        own = {word[:stop] for word in _words(" ".join([*cells, also])) for stop in range(len(word) + 1)}
        assert len(self.texts) > 100
        return sorted(text for text in self.texts if _words(_NOT_MESSAGES.sub("", text)) - own)


@cache
def _plain(text):
    return QTextDocumentFragment.fromHtml(text).toPlainText() if text.startswith("<p") else text


def _words(text):
    return set(re.findall("[A-Za-z]{2,}", text))


def tips_of(widget):
    """What a painted widget says about some places on it."""
    size = widget.size()
    for across, down in ((0.2, 0.2), (0.5, 0.15), (0.5, 0.5), (0.8, 0.7)):
        point = widget.rect().topLeft()
        point.setX(int(size.width() * across))
        point.setY(int(size.height() * down))
        yield widget.tip_at(point)


def look_at(app, shown_text):
    app.settle().window.grab()
    shown_text.read(app.window)
    for widget in app.window.findChildren(QWidget):
        if widget.isVisible() and hasattr(widget, "tip_at"):
            shown_text.add(*tips_of(widget))
