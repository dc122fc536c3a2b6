"""Layouts."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout | int | None  # A number is a gap, and None is a stretch.
Margins = tuple[int, int, int, int]
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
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


def scrolled(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    bar = area.verticalScrollBar()
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
    area.setWidget(boxed(layout, "scrolled"))
    return area


def scroll_to_end_of(area: QScrollArea, part: QWidget) -> None:
    """Its start is shown too, if there is room."""
    if (content := area.widget()) is not None:
        for corner in (part.rect().topLeft(), part.rect().bottomLeft()):
            area.ensureVisible(0, part.mapTo(content, corner).y(), 0, 6)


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
