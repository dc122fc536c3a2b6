"""Lets a lesson's buttons and slider be worked by keys, even while those keys drive a presentation."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QSlider, QWidget

_Key = Qt.Key


class ControlKeys(QObject):
    def __init__(self, holder: QWidget) -> None:
        super().__init__(holder)
        self._holder = holder
        holder.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        control, key = self._holder.focusWidget(), event.key()
        if event.type() == QEvent.Type.ShortcutOverride and _needs(control, key):
            event.accept()
            return True
        is_enter = event.type() == QEvent.Type.KeyPress and key in (_Key.Key_Return, _Key.Key_Enter)
        if is_enter and isinstance(control, QAbstractButton):
            control.click()
            return True
        return False


def _needs(control: QWidget | None, key: int) -> bool:
    """Next has the focus after a mere click on it, and Space must then still play the timeline."""
    if isinstance(control, QAbstractButton):
        return key == _Key.Key_Space and control.focusPolicy() == Qt.FocusPolicy.TabFocus
    return isinstance(control, QSlider) and key in (_Key.Key_Left, _Key.Key_Right)
