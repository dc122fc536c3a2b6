"""The Help menu's dialogs."""

from collections.abc import Iterable
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QMenu, QMessageBox, QWidget

from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.text import Line, aside, heading

_GESTURES = {
    "In a tree": {
        "Select a node": "Click, or arrows",
        "Fold or unfold": "Double-click, or Space",
        "Zoom": "Wheel, or + − 0",
        "Find a column": "Ctrl+F",
    },
    "Among the candidates": {"Try one": "↑ ↓", "Use it": "Enter"},
    "In a plot": {
        "Follow a row": "Click its point",
        "Select rows": "Drag (Shift on the surface)",
        "Show everything": "Double-click",
    },
    "In the list of runs": {"Overlay, or restore": "Space, or Enter"},
    "In a lesson": {"Turn the page": "Page Up, Page Down"},
    "While presenting": {"Step": "← →", "Leave": "Esc"},
}


def show_keys(window: QWidget, menus: Iterable[QMenu]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = {
        action.iconText().removesuffix("…"): action.shortcut().toString(native)
        for menu in menus
        for action in menu.actions()
        if not action.shortcut().isEmpty()
    }
    dialog = QDialog(window)
    dialog.setWindowTitle("Keys and mouse")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    anywhere = {"Anywhere": keys | {"Cancel, or clear the selection": "Esc"}}
    dialog.setLayout(
        row(
            column(_table(anywhere), None),
            column(_table(_GESTURES), None),
            spacing=36,
            margins=(20, 6, 20, 18),
        )
    )
    dialog.resize(dialog.sizeHint())
    dialog.show()


def _table(groups: dict[str, dict[str, str]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(18)
    grid.setVerticalSpacing(3)
    for title, entries in groups.items():
        grid.setRowMinimumHeight(grid.rowCount(), 8)
        grid.addWidget(heading(title), grid.rowCount(), 0)
        for what, how in entries.items():
            grid.addWidget(Line(what, 12), line := grid.rowCount(), 0)
            grid.addWidget(aside(how), line, 1)
    return grid


def show_about(window: QWidget) -> None:
    box = QMessageBox(window)
    box.setWindowTitle("About forestviz")
    box.setIconPixmap(window.windowIcon().pixmap(56))
    box.setText(f"forestviz {version('forestviz')}")
    box.setInformativeText(
        "See how decision trees and their ensembles learn.\n\n"
        "Built on Qt (LGPL), pyqtgraph, numpy, pandas and numba. "
        "The typeface is Inter (SIL Open Font License). Point at a sample in its menu for its credit."
    )
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
