"""The card that holds one view."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QFrame,
    QWidget,
)

from forestviz.analysis.rowset import RowSet
from forestviz.gui.control.controller import Controller
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.boxes import Part, column
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.figure import Figure, figure_of
from forestviz.gui.widgets.header import Header
from forestviz.gui.widgets.text import heading
from forestviz.text.language import tr

MOST_LINES = 60
_numbers = count()


class FigureTitle(NamedTuple):
    text: str
    details: str = ""


class Pane(QFrame):
    """A card with a title, which can be made to fill the page."""

    fill_toggled = Signal(object, bool)
    export_asked = Signal(object)
    is_pinned = False  # Whether it shows the pinned model.
    # An export sets these two on its copy.
    most_lines = MOST_LINES
    fits_its_size = False  # Whether a tree shows only as many levels as its figure has room for.

    def __init__(self, title: str) -> None:
        super().__init__()
        self.number = next(_numbers)  # Panes are listed in the order in which they were made.
        self.setObjectName("pane")
        self.setMinimumWidth(200)  # Stated, so that a crowded header can never widen the window.
        self.title = heading(title)
        self.title.setContentsMargins(0, 0, 7, 0)
        self.title.least_width = 200  # Whatever else is in the header gives way first.
        self.fill_button = flat_button("↗", tr("Enlarge this pane to fill the page, or restore its size"))
        self.fill_button.setCheckable(True)
        self.fill_button.toggled.connect(self._toggle)
        self.export_button = flat_button("↓", tr("Save or copy this pane"))
        self.export_button.clicked.connect(self._ask_export)

    def copy(self, controller: Controller) -> "Pane":
        """A pane that shows the same from another store. An export draws one, in a size of its own."""
        make: Callable[..., Pane] = type(self)
        return make(controller)

    def figure(self) -> Figure:
        return figure_of(self)

    def figure_title(self, target: str) -> FigureTitle:
        """A figure stands alone, so its title says more than the pane's. `target` is in quotes."""
        return FigureTitle(self.title.text)

    def count_lines(self) -> int:
        """Of a list whose figure stops after `most_lines`. It is 0 for any other picture."""
        return 0

    def key(self) -> Palette | None:
        """Colours that a figure must explain, since the window does so elsewhere."""
        return None

    def has_picture(self) -> bool:
        return True

    def listed(self) -> RowSet | None:
        """The rows of a pane that exports those rather than a figure."""
        return None

    def _ask_export(self) -> None:
        self.export_asked.emit(self)

    def arrange(self, header: tuple[QWidget | None, ...], *body: Part) -> None:
        self.header = Header((self.title, *header), (self.export_button, self.fill_button))
        self.setLayout(column(self.header, *body, spacing=4, margins=(14, 7, 8, 6)))

    def _toggle(self, fills: bool) -> None:
        self.fill_button.setText("↙" if fills else "↗")
        self.fill_toggled.emit(self, fills)
