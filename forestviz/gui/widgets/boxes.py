"""Layouts and containers."""

from itertools import count, pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from forestviz.analysis.rows import RowSet
from forestviz.gui.colours import Palette
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.figure import Figure, figure_of
from forestviz.gui.widgets.text import heading

Part = QWidget | QLayout | int | None  # A number is a gap, and None is a stretch.
Margins = tuple[int, int, int, int]
_numbers = count()
GAP = 9  # Between panes.


def _fill(box: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: Margins) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for part in parts:
        if isinstance(part, QWidget):
            box.addWidget(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addStretch() if part is None else box.addSpacing(part)
    return box


def row(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margins)


def boxed(layout: QLayout, style: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def rule() -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedHeight(1)
    return line


def splitter(direction: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    made = QSplitter(direction, handleWidth=GAP, childrenCollapsible=False)
    for widget in sizes:
        made.addWidget(widget)
    made.setSizes([10 * size for size in sizes.values()])
    return made


def scrolled(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    bar = area.verticalScrollBar()
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
    area.setWidget(boxed(layout, "scrolled"))
    return area


def tab_through(*parts: QWidget) -> None:
    """Have Tab visit the controls of these parts in this order, rather than as they were added."""
    widgets = [each for part in parts for each in (part, *part.findChildren(QWidget))]
    stops = [
        each
        for each in widgets
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus and each.window() is parts[0].window()
    ]
    for one, following in pairwise(stops):
        QWidget.setTabOrder(one, following)


class Pane(QFrame):
    """A white card with a title, which can be made to fill the page."""

    fill_toggled = Signal(object, bool)
    export_asked = Signal(object)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.number = next(_numbers)  # Panes are listed in the order in which they were made.
        self.setObjectName("pane")
        self.setMinimumWidth(240)  # Stated, so that a crowded header can never widen the window.
        self.title = heading(title)
        self.title.least_width = 200  # Whatever else is in the header gives way first.
        self.fill_button = flat_button("↗", "Fill the page, or go back")
        self.fill_button.setCheckable(True)
        self.fill_button.toggled.connect(self._toggle)
        self.export_button = flat_button("↓", "Save or copy this")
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

    def arrange(self, header: tuple[Part, ...], *body: Part) -> None:
        top = row(self.title, 6, *header, row(self.export_button, self.fill_button, spacing=0), spacing=4)
        self.setLayout(column(top, *body, spacing=4, margins=(14, 7, 8, 6)))

    def _toggle(self, fills: bool) -> None:
        self.fill_button.setText("↙" if fills else "↗")
        self.fill_toggled.emit(self, fills)
