"""The Model page: the tree, the strip of trees with the timeline, the surface and the error curves."""

from collections.abc import Sequence

from PySide6.QtWidgets import QSizePolicy, QSplitter

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.page import Page
from forestviz.gui.pages.pinned import PinnedSide
from forestviz.gui.parts.divider import Divider
from forestviz.gui.parts.repaint_batcher import RepaintBatcher
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.error import ErrorView
from forestviz.gui.views.strip import Strip
from forestviz.gui.views.surface.view import SurfaceView
from forestviz.gui.views.timeline import Timeline
from forestviz.gui.views.tree.view import TreeView
from forestviz.gui.widgets.boxes import ACROSS, DOWN, GAP, boxed, column
from forestviz.gui.widgets.pane import Pane
from forestviz.text.language import tr

_Row = list[tuple[Pane, int]]  # Panes, each with its share of the width.


class ModelPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.tree = TreeView(controller)
        self.surface = SurfaceView(controller)
        self.error = ErrorView(controller)
        self.strip = Strip(controller)
        self.timeline = Timeline(controller)
        self.one_tree: SurfaceView | None = None  # These two are made when first wanted.
        self.pinned: PinnedSide | None = None
        self._bar = boxed(column(self.strip, self.timeline, spacing=1, margins=(12, 4, 8, 2)), "pane")
        self._bar.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._top = Divider(controller, ACROSS, self.tree)
        self._bottom = Divider(controller, ACROSS, self.surface, self.error)
        self._rows = Divider(controller, DOWN, boxed(column(self._top, self._bar, spacing=GAP)), self._bottom)
        self.arrange(self._rows, self._store)
        self.main = self.tree.canvas
        self._store.follow(self, self._refresh)
        RepaintBatcher(self, self._store)

    def _refresh(self) -> None:
        state = self._store.state
        is_ensemble = state.results.full_run is not None and not state.results.full_run.model.is_single_tree
        top, bottom = self._wanted(state, is_ensemble)
        has_strip = is_ensemble and (
            "strip" in state.layout.panes
            if state.layout.panes
            else state.results.pinned is None and not state.layout.brush_on
        )
        if not self._watch("layout", top, bottom, has_strip):
            return
        self.stop_filling()
        if self.tree.canvas.hasFocus() and self.tree not in dict(top):
            self.timeline.track.setFocus()
        self.strip.setVisible(has_strip)
        panes = top + bottom
        if len(panes) <= 2 or not top:  # A lesson has left some out.
            top, bottom = [(pane, 50) for pane, _ in panes[:2]], panes[2:]
        for holder, own in ((self._top, top), (self._bottom, bottom)):
            self._fill_row(holder, own)
        for pane in self.panes:
            pane.setVisible(pane in dict(panes))
        self._bottom.setVisible(bool(bottom))
        self.main = self.tree.canvas if self.tree in dict(panes) else self.timeline.track
        # Entering the timeline must not move its buttons from under the mouse.
        share = 68 if state.layout.brush_on else 63 if has_strip else 54
        self._rows.share_out(f"model {share} {bool(bottom)}", [100 * share, 100 * (100 - share)])
        for holder, own in ((self._top, top), (self._bottom, bottom)):
            name = " ".join(f"{type(pane).__name__} {share}" for pane, share in own)
            holder.share_out(name, [100 * share for _, share in own])

    def _wanted(self, state: State, is_ensemble: bool) -> tuple[_Row, _Row]:
        """Beside the model stands the pinned one or, on the timeline, the newest tree."""

        def kept(name: str, panes: Sequence[Pane], share: int) -> _Row:
            return [(pane, share) for pane in panes if not state.layout.panes or name in state.layout.panes]

        trees, surfaces, has_newest = [self.tree], [self.surface], False
        if state.results.pinned is not None:
            self.pinned = self.pinned or PinnedSide(self._store, self)
            trees, surfaces = [self.pinned.tree, self.tree], [self.pinned.surface, self.surface]
        elif has_newest := is_ensemble and state.is_on_timeline:
            self.one_tree = self.one_tree or SurfaceView(self._controller, tr("Tree"), of_tree=True)
            surfaces = [self.one_tree, self.surface]
        graphs, planes, error = (
            kept("tree", trees, 70),
            kept("surface", surfaces, 54),
            kept("error", [self.error], 46),
        )
        if state.layout.brush_on:  # The brush needs room.
            return planes, graphs + error
        return (graphs + error, planes) if has_newest and graphs else (graphs, planes + error)

    def _fill_row(self, holder: QSplitter, panes: _Row) -> None:
        for place, (pane, _) in enumerate(panes):
            if pane not in self.panes:
                self.add_pane(pane)
            if holder.indexOf(pane) != place:
                holder.insertWidget(place, pane)
