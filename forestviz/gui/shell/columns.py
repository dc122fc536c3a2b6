"""The window's three columns. A lesson's panel is wider than the settings, and grows with the window."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.parts.divider import Divider
from forestviz.gui.shell.base_window import PANEL_WIDTHS
from forestviz.gui.widgets.boxes import ACROSS

_LESSON_WIDTHS, _LESSON_SHARE = (310, 440), 0.28
_NARROW_INSPECTOR = 290


class Columns(Divider):
    def __init__(self, controller: Controller, width: int, side: QWidget, *others: QWidget) -> None:
        super().__init__(controller, ACROSS, side, *others)
        self.setObjectName("columns")
        self.setHandleWidth(1)
        self.setStretchFactor(1, 1)
        self._side = side
        self.resize(width, self.height())

    def follow_lesson(self) -> None:
        layout, width = self._store.state.layout, self.width()
        if not self._watch("lesson", layout.lesson and (width, layout.show_inspector)):
            return
        least, most = _LESSON_WIDTHS
        self._side.setMinimumWidth(least if layout.lesson else PANEL_WIDTHS[0])
        if layout.lesson is None:
            self.share_out("panels", [PANEL_WIDTHS[0], width - sum(PANEL_WIDTHS), PANEL_WIDTHS[1]])
            return
        side = min(max(round(_LESSON_SHARE * width), least), most)
        inspector = PANEL_WIDTHS[1] if side > least else _NARROW_INSPECTOR
        self.share_out("lesson", [side, width - side - inspector * layout.show_inspector - 2, inspector])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.follow_lesson()
