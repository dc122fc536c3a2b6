"""The pinned model, shown through the same views as the current one but from a store of its own."""

from functools import cached_property

from PySide6.QtCore import QObject

from forestviz.gui.control.controller import Controller
from forestviz.gui.control.pinned_mirror import PinnedMirror
from forestviz.gui.store import Store
from forestviz.gui.views.dots.view import DotsView
from forestviz.gui.views.surface.view import SurfaceView
from forestviz.gui.views.tree.view import TreeView
from forestviz.text.language import tr


class PinnedSide(QObject):
    def __init__(self, outer: Store, page: QObject) -> None:
        super().__init__(page)
        inner = outer.new_inner()
        controller = self._controller = Controller(inner)
        self.tree = TreeView(controller, is_pinned=True)
        self.surface = SurfaceView(controller, tr("Pinned"))
        self.tree.is_pinned = self.surface.is_pinned = True
        self.destroyed.connect(inner.deleteLater)
        PinnedMirror(outer, inner, self)

    @cached_property
    def dots(self) -> DotsView:
        return DotsView(self._controller, is_pinned=True)
