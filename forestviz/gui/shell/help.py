"""The Help menu's dialogs."""

import re
from collections.abc import Iterable
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QGridLayout, QMessageBox, QWidget

from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.keys import control_name, keys_name
from forestviz.gui.widgets.text import Line, aside, heading
from forestviz.text.language import tr

_MENU_MARKS = re.compile(r"(\([A-Z]\))?…?$")  # Chinese menus have their letter in brackets.


def _gestures() -> dict[str, dict[str, str]]:
    return {
        tr("In a tree"): {
            tr("Select a node"): tr("Click, or arrows"),
            tr("Fold or unfold"): tr("Double-click, or Space"),
            tr("Zoom"): tr("Wheel, or + − 0"),
            tr("Find a column"): keys_name("Ctrl+F"),
        },
        tr("Among the dots"): {tr("Follow a row"): tr("Click its dot, or Enter")},
        tr("Among the candidates"): {tr("Try one"): "↑ ↓", tr("Use it"): tr("Enter")},
        tr("In a plot"): {
            tr("Follow a row"): tr("Click its point"),
            tr("Select rows"): tr("Drag (Shift on the surface)"),
            tr("Show everything"): tr("Double-click"),
        },
        tr("In the list of runs"): {tr("Overlay, or restore"): tr("Space, or Enter")},
        tr("In a lesson"): {tr("Turn the page"): tr("Page Up, Page Down")},
        tr("While presenting"): {
            tr("Step"): "← →",
            tr("Text size"): tr("{key} with + − 0", key=control_name()),
            tr("Leave"): tr("Esc"),
        },
    }


def show_keys(window: QWidget, actions: Iterable[QAction]) -> None:
    keys = {_MENU_MARKS.sub("", action.iconText()): keys_name(action.shortcut()) for action in actions}
    dialog = QDialog(window)
    dialog.setWindowTitle(tr("Keys and mouse"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    anywhere = {tr("Anywhere"): keys | {tr("Cancel, or clear the selection"): tr("Esc")}}
    dialog.setLayout(
        row(
            column(_table(anywhere), None),
            column(_table(_gestures()), None),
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
    box.setWindowTitle(tr("About forestviz"))
    box.setIconPixmap(window.windowIcon().pixmap(56))
    box.setText(f"forestviz {version('forestviz')}")
    purpose = tr("See how decision trees and their ensembles learn.")
    credit = tr(
        "Built on Qt (LGPL), pyqtgraph, numpy, pandas and numba. "
        "The typeface is Inter (SIL Open Font License). Point at a sample in its menu for its credit."
    )
    box.setInformativeText(f"{purpose}\n\n{credit}")
    box.addButton(QMessageBox.StandardButton.Ok).setText(tr("OK"))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
