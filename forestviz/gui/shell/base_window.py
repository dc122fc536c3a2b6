"""A window with the program's look, size and icon. It needs only Qt, so it can be up while the rest loads."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLabel, QMainWindow, QWidget

from forestviz.gui.display import check_display
from forestviz.gui.files.locations import remembered
from forestviz.gui.look import theme
from forestviz.gui.look.application import NAME, start_application
from forestviz.gui.look.drawn_language import adopt_language
from forestviz.resources import ASSETS
from forestviz.text.catalogue import current_language
from forestviz.text.language import tr

PANEL_WIDTHS = (262, 316)
_SIZE = (1440, 900)


def ensure_application() -> None:
    check_display()
    if QApplication.instance() is None:
        start_application()
    if not _frames():
        adopt_language(current_language())
        follow_look()


def follow_look() -> None:
    """Light or dark, as the user has chosen or else as the system is."""
    look, is_dark = remembered().value("look"), QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    was_dark = theme.is_dark()
    theme.adopt(dark=look == "dark" or (look != "light" and is_dark))
    if QApplication.applicationName() == NAME:  # For the system's dialogs, where Qt draws them.
        QApplication.setPalette(theme.palette())
    for frame in _frames() if theme.is_dark() != was_dark else ():
        frame.apply_theme()


def change_language(language: str) -> None:
    adopt_language(language)
    for frame in _frames():
        frame.apply_language()


def recall_geometry(window: QWidget) -> None:
    if isinstance(geometry := remembered().value("layout/geometry"), QByteArray):
        window.restoreGeometry(geometry)


def _frames() -> list["BaseWindow"]:
    return [
        each for each in QApplication.topLevelWidgets() if isinstance(each, BaseWindow) and each.isVisible()
    ]


class BaseWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        theme.apply_theme(self)
        self.setWindowTitle(NAME)
        self.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
        screen = self.screen().availableSize()
        is_real = self.screen().name() != ""
        self.resize(
            *((min(_SIZE[0], screen.width()), min(_SIZE[1], screen.height() - 30)) if is_real else _SIZE)
        )
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def _follow_system(self) -> None:
        follow_look()

    def apply_theme(self) -> None:
        theme.apply_theme(self)

    def apply_language(self) -> None:
        """For a window that stays long enough to need it."""


class LoadingWindow(BaseWindow):
    """The window's outline, which holds its place for the first second or two."""

    def __init__(self) -> None:
        super().__init__()
        self.setCentralWidget(centre := QWidget())
        columns = QHBoxLayout(centre)
        columns.setContentsMargins(0, 0, 0, 0)
        columns.setSpacing(0)
        for text, width in (("", PANEL_WIDTHS[0]), (tr("Starting forestviz…"), 0), ("", PANEL_WIDTHS[1])):
            label = QLabel(text, alignment=Qt.AlignmentFlag.AlignCenter)
            label.setObjectName("panel" if width else "page")
            label.setMinimumWidth(width)
            columns.addWidget(label, stretch=not width)
