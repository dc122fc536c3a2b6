"""A dialog in which the user puts a column's levels in order."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QListWidget, QPushButton, QWidget

from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import dialog_buttons
from forestviz.gui.widgets.text import Paragraph
from forestviz.text.language import tr


class OrderDialog(QDialog):
    chosen = Signal(object)  # The levels, from the lowest up.

    def __init__(self, name: str, levels: list[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Order of {name}", name=name))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(380, 340)
        self.levels = QListWidget()
        self.levels.setObjectName("levels")
        self.levels.setAccessibleName(tr("The values, from the lowest to the highest"))
        self.levels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.levels.addItems(levels)
        self.levels.setCurrentRow(0)
        self.up = self._mover(tr("Move up"), "Ctrl+Up", -1)
        self.down = self._mover(tr("Move down"), "Ctrl+Down", 1)
        buttons, self.use = dialog_buttons(self, tr("Use this order"), self._use)
        advice = Paragraph()
        body = row(self.levels, column(self.up, self.down, None))
        self.setLayout(column(advice, body, buttons, spacing=12, margins=(16, 14, 16, 14)))
        advice.set_text(
            tr(
                "Put the values of “{name}” in order, with the lowest at the top. You can drag them.",
                name=name,
            )
        )

    def _mover(self, label: str, keys: str, step: int) -> QPushButton:
        button = QPushButton(label, autoDefault=False)
        button.setShortcut(QKeySequence(keys))
        button.setToolTip(button.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
        button.clicked.connect(lambda: self._move(step))
        return button

    def _move(self, step: int) -> None:
        place = self.levels.currentRow()
        if 0 <= place + step < self.levels.count():
            self.levels.insertItem(place + step, self.levels.takeItem(place))
            self.levels.setCurrentRow(place + step)

    def _use(self) -> None:
        self.chosen.emit([self.levels.item(place).text() for place in range(self.levels.count())])
        self.accept()
