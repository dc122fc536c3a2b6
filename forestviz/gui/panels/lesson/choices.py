"""Large buttons, one under another: a question's choices, or the columns to try."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from forestviz.analysis.lessons.markup import Text, plain
from forestviz.gui.look import theme
from forestviz.gui.widgets.boxes import column
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.rich_text import TextLayout
from forestviz.gui.widgets.text import RIGHT, draw_text, text_width

_SIDE = 12  # Pixels beside the text.


class Choice(NamedTuple):
    text: Text
    note: str = ""  # At the right.
    mark: Literal["", "chosen", "right", "wrong"] = ""


class ChoiceButton(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.choice = Choice(())
        self._size = 14
        self._folder: Path | None = None
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_choice(self, choice: Choice, size: int, folder: Path | None) -> None:
        if (choice, size, folder) != (self.choice, self._size, self._folder):
            self.choice, self._size, self._folder = choice, size, folder
            self.setAccessibleName(f"{plain(choice.text)} {choice.note}".strip())
            self.updateGeometry()
            self.update()

    def _laid_out(self, width: int) -> TextLayout:
        beside = max(text_width(self.choice.note, theme.font(self._size)), self._size) + 6
        return TextLayout(self.choice.text, width - 2 * _SIDE - beside, self._size, self._folder)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._laid_out(width).height) + 3 * self._size - 28

    def sizeHint(self) -> QSize:
        return QSize(80, 2 * self._size)

    def paintEvent(self, event: QPaintEvent) -> None:
        mark, box = self.choice.mark, QRectF(self.rect())
        colour = {"chosen": theme.ACCENT, "right": theme.SUCCESS, "wrong": theme.DANGER}.get(mark)
        is_pointed_at = self.underMouse() or self.hasFocus()
        edge = theme.ACCENT if is_pointed_at and not mark else colour or theme.BORDER
        fill = theme.PAPER if colour is None else theme.faded(colour, 22)
        layout = self._laid_out(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            width = 2 if self.hasFocus() else 1.5 if mark else 1
            draw_box(painter, box.adjusted(1, 1, -1, -1), fill, edge, width, 7)
            layout.draw(painter, QPointF(_SIDE, (box.height() - layout.height) / 2))
            font = theme.font(self._size)
            draw_text(
                painter, box.adjusted(0, 0, -_SIDE, 0), self.choice.note, font, colour or theme.MUTED, RIGHT
            )


class Choices(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[ChoiceButton] = []
        self._column = column(spacing=4)
        self.setLayout(self._column)
        self._add_button()  # It keeps the place of all of them in the order of Tab.

    def _add_button(self) -> None:
        button, place = ChoiceButton(), len(self.buttons)
        button.clicked.connect(lambda: self.chosen.emit(place))
        self._column.addWidget(button)
        if self.buttons:
            QWidget.setTabOrder(self.buttons[-1], button)
        self.buttons.append(button)

    def show_choices(self, choices: Sequence[Choice], size: int, folder: Path | None = None) -> None:
        while len(self.buttons) < len(choices):
            self._add_button()
        for place, button in enumerate(self.buttons):
            button.setVisible(place < len(choices))
        for button, choice in zip(self.buttons, choices, strict=False):
            button.show_choice(choice, size, folder)
        self.setVisible(bool(choices))
