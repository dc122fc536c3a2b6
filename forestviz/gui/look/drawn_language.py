"""The language of the windows and of Qt's own dialogs. It needs only Qt."""

from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication

from forestviz.gui.look.application import NAME
from forestviz.gui.look.chinese_font import lacks_font_for
from forestviz.text.catalogue import ENGLISH, LANGUAGES, current_language, set_language

_refused = False


def can_draw(language: str) -> bool:
    return not lacks_font_for([LANGUAGES[language].own_name])


def was_refused() -> bool:
    """Whether the windows are in English only for want of a font."""
    return _refused


def adopt_language(language: str) -> None:
    global _refused
    _refused = not can_draw(language)
    set_language(ENGLISH if _refused else language)
    if QApplication.applicationName() == NAME:  # Another program's dialogs are its own affair.
        for code in LANGUAGES.keys() - {ENGLISH}:
            if code == current_language():
                QApplication.installTranslator(_qt_translator(code))
            else:
                QApplication.removeTranslator(_qt_translator(code))


@cache
def _qt_translator(language: str) -> QTranslator:
    translator = QTranslator(QApplication.instance())
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    translator.load(QLocale(LANGUAGES[language].tag), "qtbase", "_", folder)
    return translator
