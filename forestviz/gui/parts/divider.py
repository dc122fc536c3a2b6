"""A splitter whose handles stay where the user puts them."""

from collections.abc import Sequence
from typing import Self

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import GAP


class Divider(QSplitter):
    def __init__(self, controller: Controller, direction: Qt.Orientation, *parts: QWidget) -> None:
        super().__init__(direction, handleWidth=GAP, childrenCollapsible=False)
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._name = ""
        self._usual = list[int]()
        for part in parts:
            self.addWidget(part)
        self.splitterMoved.connect(self._note)
        self._store.changed.connect(self._refresh)

    def share_out(self, name: str, sizes: Sequence[int]) -> Self:
        """Those sizes, or whatever the user has made of the arrangement with that name."""
        self._name, self._usual = name, list(sizes)
        self._watch("sizes", name, self._wanted)
        self._apply()
        return self

    def _note(self) -> None:
        sizes = [size or usual for size, usual in zip(self.sizes(), self._usual, strict=False)]
        self._watch("sizes", self._name, sizes)
        self._controller.layout.move_dividers({self._name: sizes})

    @property
    def _wanted(self) -> list[int]:
        return self._store.state.layout.dividers.get(self._name, self._usual)

    def _refresh(self) -> None:
        if self._watch("sizes", self._name, self._wanted):
            self._apply()

    def _apply(self) -> None:
        self.setSizes(self._wanted + [0] * (self.count() - len(self._wanted)))


def halves(
    controller: Controller, name: str, direction: Qt.Orientation, *parts: QWidget, first: int = 50
) -> Divider:
    """The first part has that percentage. The sizes are large, so that no part's least size bends them."""
    return Divider(controller, direction, *parts).share_out(name, [100 * first, 100 * (100 - first)])
