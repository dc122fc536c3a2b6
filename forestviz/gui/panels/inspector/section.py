"""A part of the inspector that is folded away until it is wanted."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from forestviz.gui.look import theme
from forestviz.gui.widgets.boxes import Part, boxed, column, row, rule
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import elide, literal

_TITLE_WIDTH = 200


class Section(QWidget):
    """It remembers for each page whether it is open."""

    toggled = Signal()

    def __init__(self, open_on: tuple[str, ...], *parts: Part) -> None:
        super().__init__()
        self.title = ""
        self._open_on = set(open_on)
        self._page = ""
        self._is_asked_for: bool | None = None
        self.button = flat_button("")
        self.button.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.button.setStyleSheet("padding-left: 0")
        self.body = boxed(column(*parts, spacing=7, margins=(0, 0, 0, 6)))
        self.setLayout(column(rule(), row(self.button, None), self.body, spacing=5))
        self.button.clicked.connect(self._toggle)

    @property
    def is_open(self) -> bool:
        return self._page in self._open_on if self._is_asked_for is None else self._is_asked_for

    def follow_lesson(self, is_asked_for: bool | None) -> None:
        """A step that names the inspector's parts has it open or not at all. None leaves it to the user."""
        self._is_asked_for = is_asked_for
        self.setVisible(is_asked_for is not False)
        self.button.setVisible(is_asked_for is None)

    def show_on(self, page: str, title: str) -> None:
        self._page, self.title = page, title
        mark = "▾" if self.is_open else "›"
        self.button.setText(f"{mark}  {literal(elide(title, theme.font(12), _TITLE_WIDTH))}")
        self.button.setAccessibleName(title)
        self.body.setVisible(self.is_open)

    def _toggle(self) -> None:
        self._open_on ^= {self._page}
        self.show_on(self._page, self.title)
        self.toggled.emit()
