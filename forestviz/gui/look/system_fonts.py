"""The system's fonts, for when Qt has not found them itself."""

import sys
from functools import cache
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QFontDatabase, QGuiApplication

_SUFFIXES = (".otf", ".ttc", ".ttf")


@cache
def ensure_system_fonts() -> None:
    """Off the screen on Windows, Qt looks for none. QT_QPA_FONTDIR would skip the Chinese ones, in .ttc."""
    if sys.platform != "win32" or QGuiApplication.platformName() != "offscreen":
        return
    for folder in QStandardPaths.standardLocations(QStandardPaths.StandardLocation.FontsLocation):
        for path in sorted(Path(folder).glob("*")):
            if path.suffix.lower() in _SUFFIXES:
                QFontDatabase.addApplicationFont(str(path))
