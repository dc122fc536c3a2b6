"""The Model page: the tree, the strip of trees, the surface and the error curves."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from forestviz.gui.controller import Controller
from forestviz.gui.panels.status import Banner
from forestviz.gui.stale import Veil
from forestviz.gui.views.error import ErrorView
from forestviz.gui.views.strip import Strip
from forestviz.gui.views.surface.view import SurfaceView
from forestviz.gui.views.tree.view import TreeView
from forestviz.gui.widgets.boxes import Pane, boxed, column

_GAP = 9


class ModelPage(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("page")
        self._store = controller.store
        self._filling: Pane | None = None
        self.banner = Banner(self._store)
        self.tree, self.strip = TreeView(controller), Strip(controller)
        self.surface, self.error = SurfaceView(controller), ErrorView(controller)
        self._top = boxed(column(self.tree, self.strip, spacing=_GAP))
        self._bottom = _splitter(Qt.Orientation.Horizontal, {self.surface: 540, self.error: 460})
        panes = _splitter(Qt.Orientation.Vertical, {self._top: 620, self._bottom: 380})
        boxed_panes = boxed(column(panes))
        box = column(self.banner, boxed_panes, spacing=_GAP, margins=(10, 10, 10, 10))
        box.setStretch(1, 1)
        self.setLayout(box)
        self.veil = Veil(boxed_panes, self._store, explains=True)
        for pane in (self.tree, self.surface, self.error):
            pane.fill_toggled.connect(self._fill)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _fill(self, pane: Pane, fills: bool) -> None:
        self._filling = pane if fills else None
        self._refresh()

    def stop_filling(self) -> bool:
        """Whether a pane was filling the page."""
        pane = self._filling
        if pane is not None:
            pane.fill_button.setChecked(False)
        return pane is not None

    def _refresh(self) -> None:
        state, filling = self._store.state, self._filling
        self._top.setVisible(filling in (None, self.tree))
        self._bottom.setVisible(filling is not self.tree)
        self.surface.setVisible(filling in (None, self.surface))
        self.error.setVisible(filling in (None, self.error))
        self.strip.setVisible(state.run is not None and state.run.model.settings.learner != "tree")


def _splitter(direction: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction, handleWidth=_GAP, childrenCollapsible=False)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setSizes([10 * size for size in sizes.values()])
    return splitter
