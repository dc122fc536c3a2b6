"""Buttons and choices. Each tells only of what the user does, and is set from the state in silence."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from forestviz.gui.look import theme
from forestviz.gui.widgets.searching import SearchMenu
from forestviz.gui.widgets.text import RIGHT, draw_text, elide, literal, tip
from forestviz.text.language import tr

_MOST_IN_SIGHT = 20  # Of a dropdown's choices.


def flat_button(text: str, explanation: str = "") -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip(explanation))
    button.setAccessibleName(explanation or text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def toggle_button(text: str, explanation: str = "") -> QToolButton:
    """A flat button that is tinted while it is on."""
    button = flat_button(text, explanation)
    button.setCheckable(True)
    button.setObjectName("toggle")
    return button


def dialog_buttons(
    dialog: QDialog, label: str, accept: Callable[[], None]
) -> tuple[QDialogButtonBox, QPushButton]:
    """A row of Cancel and the dialog's main button, and that button."""
    buttons = QDialogButtonBox()
    main = buttons.addButton(label, QDialogButtonBox.ButtonRole.AcceptRole)
    main.setObjectName("primary")
    buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    return buttons, main


def _either(first: str, second: str) -> str:
    return tr("{first} or {second}", first=first, second=second)


class Segments(QFrame):
    """A few choices side by side."""

    chosen = Signal(object)

    def __init__(self, options: Mapping[Any, str]) -> None:
        super().__init__()
        self.setObjectName("segments")
        self.buttons: dict[Any, QToolButton] = {}
        self._group = QButtonGroup(self)
        self._box = QHBoxLayout(self)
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
        self.chooser = MenuButton(reduce(_either, options.values()))
        self.chooser.chosen.connect(lambda value: self.buttons[value].click())
        self._box.addWidget(self.chooser)
        self.chooser.hide()

    def fold(self, folded: bool) -> None:
        """Into a menu, where room is short."""
        if folded == self.chooser.isHidden():
            self.chooser.setVisible(folded)
            self._box.setContentsMargins(2, 2 * (not folded), 2, 2 * (not folded))
            for button in self.buttons.values():
                button.setVisible(not folded)

    def width_when(self, folded: bool) -> int:
        return 4 + sum(
            each.sizeHint().width() for each in ([self.chooser] if folded else self.buttons.values())
        )

    def _choose(self, place: int) -> None:
        self.show_value(value := list(self.buttons)[place])
        self.chosen.emit(value)

    def draw(self, painter: QPainter) -> None:
        """In a figure, only the choice is shown."""
        if self.chooser.isHidden():
            draw_text(painter, QRectF(self.rect()), self.chooser.caption, theme.font(12), theme.MUTED, RIGHT)

    def show_value(self, value: Any) -> None:
        for each, button in self.buttons.items():
            button.setChecked(each == value)
        offered = {each: button.text() for each, button in self.buttons.items() if button.isEnabled()}
        if value in offered:
            self.chooser.show_options(offered, value)


class Dropdown(QComboBox):
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setMaxVisibleItems(_MOST_IN_SIGHT)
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

    def showPopup(self) -> None:
        """A list too long to see at once can be searched."""
        if self.count() <= _MOST_IN_SIGHT:
            super().showPopup()
            return
        menu = SearchMenu(self.model(), self.currentIndex(), self)
        menu.chosen.connect(self.setCurrentIndex)
        menu.chosen.connect(self.activated)
        menu.aboutToHide.connect(self.hidePopup)  # It lets go of the pressed look.
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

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


class MenuButton(QToolButton):
    """Quiet text that opens a menu."""

    chosen = Signal(object)

    def __init__(self, explanation: str, most_width: int = 300) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self.caption = ""
        self.most_width = most_width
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
        self.caption = text or options[value]
        self.setText(literal(elide(self.caption, theme.font(12), self.most_width)) + " ▾")

    def draw(self, painter: QPainter) -> None:
        """In a figure it is a caption."""
        draw_text(
            painter, QRectF(self.rect()).adjusted(6, 0, 0, 0), self.caption, theme.font(12), theme.MUTED
        )


def temporary_menu(parent: QWidget) -> QMenu:
    """One that is made for a click, and deleted once it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu
