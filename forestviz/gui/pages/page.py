"""What every page does: let one of its panes fill it, and dim while the model is out of date."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from forestviz.gui.parts.stale_overlay import StaleOverlay
from forestviz.gui.store import Store
from forestviz.gui.widgets.boxes import column
from forestviz.gui.widgets.pane import Pane


class Page(QFrame):
    export_asked = Signal(object)  # A Pane.
    main: QWidget  # It gets the focus. As a focus proxy, it would make Tab skip all that comes before it.

    def arrange(self, body: QWidget, store: Store, dims_when_stale: bool = True) -> None:
        self.setLayout(column(body))
        self._body, self._hidden = body, list[QWidget]()
        self.panes: list[Pane] = []
        for pane in sorted(body.findChildren(Pane), key=lambda pane: pane.number):
            self.add_pane(pane)
        if dims_when_stale:
            self.stale_overlay = StaleOverlay(self, store, explains=True)

    def add_pane(self, pane: Pane) -> None:
        self.panes.append(pane)
        pane.fill_toggled.connect(self._fill)
        pane.export_asked.connect(self.export_asked)

    def _fill(self, pane: Pane, fills: bool) -> None:
        while self._hidden:
            self._hidden.pop().show()
        if fills:  # Otherwise the focus would fall from a hidden pane on whatever control comes next.
            pane.fill_button.setFocus()
        part: QWidget = pane
        while fills and part is not self._body and (holder := part.parentWidget()) is not None:
            for other in holder.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
                holds_panes = isinstance(other, Pane) or other.findChild(Pane) is not None
                if holds_panes and other is not part and not other.isHidden():
                    self._hidden.append(other)
                    other.hide()
            part = holder

    def stop_filling(self) -> bool:
        """Whether a pane was filling the page."""
        filling = [pane for pane in self.panes if pane.fill_button.isChecked()]
        for pane in filling:
            pane.fill_button.setChecked(False)
        return bool(filling)
