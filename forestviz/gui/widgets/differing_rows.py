"""A link to the rows on which two models differ."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QToolButton

from forestviz.analysis.fit.comparison import Change
from forestviz.analysis.rowset import RowSet
from forestviz.gui.widgets.text import tip
from forestviz.text.descriptions.changes import flips_text


class DifferingRowsLink(QToolButton):
    chosen = Signal(object)  # A RowSet.

    def __init__(self) -> None:
        super().__init__()
        self._rows: RowSet | None = None
        self.setObjectName("link")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: self.chosen.emit(self._rows))

    def show_change(self, change: Change | None) -> None:
        self.setVisible(change is not None)
        if change is not None:
            (short, whole), self._rows = flips_text(change), change.flipped
            self.setText(short)
            self.setToolTip(tip(whole))
            self.setEnabled(bool(len(change.flipped.rows)))
