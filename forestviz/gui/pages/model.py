"""The Model page: the tree, the strip of trees, the surface and the error curves."""

from PySide6.QtCore import Qt

from forestviz.gui.controller import Controller
from forestviz.gui.pages.page import Page
from forestviz.gui.views.error import ErrorView
from forestviz.gui.views.strip import Strip
from forestviz.gui.views.surface.view import SurfaceView
from forestviz.gui.views.tree.view import TreeView
from forestviz.gui.widgets.boxes import GAP, boxed, column, splitter


class ModelPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self.tree, self.strip = TreeView(controller), Strip(controller)
        self.surface, self.error = SurfaceView(controller), ErrorView(controller)
        top = boxed(column(self.tree, self.strip, spacing=GAP))
        bottom = splitter(Qt.Orientation.Horizontal, {self.surface: 540, self.error: 460})
        self.arrange(splitter(Qt.Orientation.Vertical, {top: 620, bottom: 380}), self._store)
        self.setFocusProxy(self.tree.canvas)
        self._store.follow(self, self._refresh)

    def _refresh(self) -> None:
        run = self._store.state.run
        self.strip.setVisible(run is not None and run.model.settings.learner != "tree")
