"""Starts Qt, in the style that the window's own look builds on."""

from PySide6.QtWidgets import QApplication

from forestviz.gui.display import LACKS_DISPLAY, DisplayError, check_display, check_qt

NAME = "forestviz"


def ensure_drawing() -> None:
    """For figures. Qt starts only once in a process, so it takes the display if there is one, for later."""
    check_qt()
    if QApplication.instance() is not None:
        return
    try:
        check_display()
    except DisplayError:
        start_application("-platform", "offscreen").setProperty(LACKS_DISPLAY, True)
    else:
        start_application()


def start_application(*arguments: str) -> QApplication:
    application = QApplication([NAME, *arguments])
    application.setStyle("Fusion")
    return application
