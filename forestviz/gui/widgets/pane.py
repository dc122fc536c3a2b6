"""The card that holds one view."""

from itertools import count

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QFrame,
    QWidget,
)

from forestviz.analysis.rowset import RowSet
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.boxes import Part, column
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.figure import Figure, figure_of
from forestviz.gui.widgets.header import Header
from forestviz.gui.widgets.text import heading
from forestviz.text.language import tr

_numbers = count()


class Pane(QFrame):
    """A card with a title, which can be made to fill the page."""

    fill_toggled = Signal(object, bool)
    export_asked = Signal(object)
    is_pinned = False  # Whether it shows the pinned model.

    def __init__(self, title: str) -> None:
        super().__init__()
        self.number = next(_numbers)  # Panes are listed in the order in which they were made.
        self.setObjectName("pane")
        self.setMinimumWidth(200)  # Stated, so that a crowded header can never widen the window.
        self.title = heading(title)
        self.title.setContentsMargins(0, 0, 7, 0)
        self.title.least_width = 200  # Whatever else is in the header gives way first.
        self.fill_button = flat_button("↗", tr("Fill the page, or go back"))
        self.fill_button.setCheckable(True)
        self.fill_button.toggled.connect(self._toggle)
        self.export_button = flat_button("↓", tr("Save or copy this"))
        self.export_button.clicked.connect(self._ask_export)

    def figure(self) -> Figure:
        return figure_of(self)

    def key(self) -> Palette | None:
        """Colours that a figure must explain, since the window does so elsewhere."""
        return None

    def is_reported(self) -> bool:
        return self.isVisible() and self.export_button.isVisible()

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
