"""Inputs. Each tells only of what the user does, and is set from the state in silence."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from forestviz.gui.look import theme
from forestviz.gui.widgets.text import RIGHT, Line, draw_text, elide, literal, tip


def flat_button(text: str, explanation: str = "") -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip(explanation))
    button.setAccessibleName(explanation or text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


class Segments(QFrame):
    """A few choices side by side."""

    chosen = Signal(object)

    def __init__(self, options: Mapping[Any, str]) -> None:
        super().__init__()
        self.setObjectName("segments")
        self.buttons: dict[Any, QToolButton] = {}
        self._group, self._box = QButtonGroup(self), QHBoxLayout(self)
        self._box.setContentsMargins(2, 2, 2, 2)
        self._box.setSpacing(0)
        self._group.setExclusive(False)  # Otherwise Tab would skip choices, and arrows tick them unheard.
        self._group.idClicked.connect(self._choose)
        for place, (value, label) in enumerate(options.items()):
            button = self.buttons[value] = flat_button(label)
            button.setCheckable(True)
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            self._group.addButton(button, place)
            self._box.addWidget(button)

    def _choose(self, place: int) -> None:
        self.show_value(value := list(self.buttons)[place])
        self.chosen.emit(value)

    def draw(self, painter: QPainter) -> None:
        """In a figure, only the choice is shown."""
        text = next((button.text() for button in self.buttons.values() if button.isChecked()), "")
        draw_text(painter, QRectF(self.rect()), text, theme.font(12), theme.MUTED, RIGHT)

    def show_value(self, value: Any) -> None:
        for each, button in self.buttons.items():
            button.setChecked(each == value)


class Dropdown(QComboBox):
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(self._choose)

    def _choose(self, place: int) -> None:
        self.chosen.emit(list(self._options)[place])

    def show_options(self, options: Mapping[Any, str], value: Any) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))
            self.view().setMinimumWidth(min(420, 30 + 8 * max(map(len, options.values()), default=0)))
        self.setCurrentIndex(list(options).index(value) if value in options else -1)
        self.setToolTip(tip(self.currentText()))

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt would, but with a long choice elided rather than cut off."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = elide(
            self.currentText() or self.placeholderText(), self.font(), self.width() - 36
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the panel must not change a setting.


class Chooser(QToolButton):
    """Quiet text that opens a menu."""

    chosen = Signal(object)

    def __init__(self, explanation: str) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self._text = ""
        self.setToolTip(tip(explanation))
        self.setAccessibleName(explanation)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setMenu(QMenu(self))
        self.menu().triggered.connect(self._choose)

    def _choose(self, action: Any) -> None:
        self.chosen.emit(list(self._options)[self.menu().actions().index(action)])

    def show_options(self, options: Mapping[Any, str], value: Any, text: str = "") -> None:
        if options != self._options:
            self._options = dict(options)
            self.menu().clear()
            for label in options.values():
                self.menu().addAction(literal(label)).setCheckable(True)
        for action, each in zip(self.menu().actions(), options, strict=True):
            action.setChecked(each == value)
        self._text = text or options[value]
        self.setText(literal(self._text) + " ▾")

    def draw(self, painter: QPainter) -> None:
        """In a figure it is a caption."""
        draw_text(painter, QRectF(self.rect()).adjusted(6, 0, 0, 0), self._text, theme.font(12), theme.MUTED)


class Track(QSlider):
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
        self.track, self.field = Track(Qt.Orientation.Horizontal), QLineEdit()
        self.label = Line(label)
        self.track.setPageStep(1)
        self.track.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.track.setAccessibleName(label)
        self.field.setAccessibleName(label)
        self.field.setObjectName("value")
        self.field.setAlignment(RIGHT)
        self.field.setFixedWidth(66)
        self.field.setAcceptDrops(False)
        top, box = QHBoxLayout(), QVBoxLayout(self)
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


def passing_menu(parent: QWidget) -> QMenu:
    """One that is made for a click, and deleted once it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu
