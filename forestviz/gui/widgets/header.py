"""The top line of a pane. Short of room, segments fold into menus, and then controls go behind one more."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from forestviz.gui.look import theme
from forestviz.gui.widgets.boxes import boxed, row
from forestviz.gui.widgets.controls import MenuButton, Segments, flat_button
from forestviz.gui.widgets.text import literal
from forestviz.text.language import tr

_SPACING = 3


class Header(QWidget):
    def __init__(self, parts: Sequence[QWidget | None], last: Sequence[QToolButton]) -> None:
        """None is a stretch. The `last` buttons stay, except while presenting."""
        super().__init__()
        # A view shows and hides its own controls, so the header does that to a box around each.
        self._boxes: dict[Any, QWidget] = {
            part: boxed(row(part)) for part in parts if isinstance(part, QToolButton | Segments)
        }
        self._others = [part for part in (*parts, *last) if part is not None and part not in self._boxes]
        self._last = last
        self._last_box = boxed(row(*last, spacing=0))
        self.tools: Sequence[QToolButton | Segments] = ()  # A class has no need to see these.
        self._folds_tools = False
        self.more = flat_button("…", tr("More controls"))
        self.more.setMenu(QMenu(self))
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.menu().aboutToShow.connect(self._list_spare)
        for button in (self.more, *last):
            button.setObjectName("icon")
            button.setFixedWidth(24)
        self._spare: list[QToolButton | Segments] = []
        placed = (self._boxes.get(part, part) for part in parts)
        self.setLayout(row(*placed, row(self.more, self._last_box, spacing=0), spacing=_SPACING))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for control in self._boxes:
            control.installEventFilter(self)

    def fold_tools(self, wanted: bool) -> None:
        """Put them behind `more`, as presenting does. One that is switched on stays."""
        if wanted != self._folds_tools:
            self._folds_tools = wanted
            self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._fit()
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.StyleChange):
            self._fit()
        return super().event(event)

    def _fit(self) -> None:
        def needed(controls: Sequence[QToolButton | Segments], folded: bool) -> int:
            return sum(
                _SPACING
                + (each.width_when(folded) if isinstance(each, Segments) else each.sizeHint().width())
                for each in controls
            )

        self._last_box.setVisible(not theme.is_presenting())
        room = self.width() - sum(
            _SPACING + (each.minimumWidth() or each.minimumSizeHint().width())
            for each in self._others
            if each.isVisibleTo(self)
        )
        kept = [control for control, box in self._boxes.items() if control.isVisibleTo(box)]
        self._spare = []
        if theme.is_presenting() or self._folds_tools:
            self._spare = [each for each in self.tools if each in kept and not each.property("checked")]
            kept = [each for each in kept if each not in self._spare]
        if theme.is_presenting():
            self._spare += [each for each in self._last if each.isVisibleTo(self._last_box)]
        folded = needed([*kept, self.more] if self._spare else kept, False) > room
        while kept and needed([*kept, self.more] if self._spare else kept, folded) > room:
            self._spare.insert(0, kept.pop())
        for control, box in self._boxes.items():
            box.setVisible(control in kept)
            if isinstance(control, Segments):
                control.fold(folded)
        self.more.setVisible(bool(self._spare))

    def _list_spare(self) -> None:
        (menu := self.more.menu()).clear()
        for control in self._spare:
            button = control.chooser if isinstance(control, Segments) else control
            if isinstance(button, MenuButton):
                button.menu().setTitle(literal(button.caption))
                menu.addMenu(button.menu())
            else:
                action = menu.addAction(
                    button.accessibleName() if button in self._last else button.text(), button.click
                )
                action.setCheckable(button.isCheckable())
                action.setChecked(button.isChecked())
