"""Sliders. Each tells only of what the user does, and is set from the state in silence."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QSlider,
    QStyle,
    QVBoxLayout,
    QWidget,
)

from forestviz.gui.widgets.text import RIGHT, Line


class JumpSlider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The handle jumps to a click, and can be dragged on from there."""
        self.setSliderDown(True)
        along, length = int(event.position().x()) - 7, self.width() - 14
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), along, length))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QWidget):
    """A label, a value that can be typed, and a slider over the usual values."""

    slid = Signal(object)
    typed = Signal(str)

    def __init__(self, label: str, in_its_place: QWidget | None = None) -> None:
        super().__init__()
        self._stops: Sequence[Any] = ()
        self._text = ""
        self.track = JumpSlider(Qt.Orientation.Horizontal)
        self.field = QLineEdit()
        self.label = Line(label)
        self.track.setPageStep(1)
        self.track.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.track.setAccessibleName(label)
        self.field.setAccessibleName(label)
        self.field.setObjectName("value")
        self.field.setAlignment(RIGHT)
        self.field.setFixedWidth(66)
        self.field.setAcceptDrops(False)
        top = QHBoxLayout()
        box = QVBoxLayout(self)
        top.addWidget(
            in_its_place or self.label, 1, Qt.AlignmentFlag.AlignLeft if in_its_place else Qt.AlignmentFlag(0)
        )
        top.addWidget(self.field)
        box.addLayout(top)
        box.addWidget(self.track)
        box.setSpacing(0)
        box.setContentsMargins(0, 0, 0, 0)
        self.track.valueChanged.connect(self._slide)
        self.field.editingFinished.connect(self._type)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.field.text() != self._text:
            self.field.setText(self._text)
        else:
            super().keyPressEvent(event)

    def _slide(self, place: int) -> None:
        self.slid.emit(self._stops[place])

    def _type(self) -> None:
        text = self.field.text()
        self.field.setText(self._text)  # It stands unless the new value is accepted.
        if text != self._text:
            self.typed.emit(text)

    def show_value(self, stops: Sequence[Any], place: int, text: str) -> None:
        self._stops = stops
        with QSignalBlocker(self.track):
            self.track.setMaximum(len(stops) - 1)
            self.track.setValue(place)
        if text != self._text:
            self._text = text
            self.field.setText(text)
