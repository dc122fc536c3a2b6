"""The Forest page: how the trees begin, which rows they keep together, each tree, and who gets what wrong."""

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.page import Page
from forestviz.gui.parts.divider import halves
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.forest.gallery import GalleryView
from forestviz.gui.views.forest.mistakes import MistakesView
from forestviz.gui.views.forest.proximity import ProximityView
from forestviz.gui.views.forest.split_map import MapView
from forestviz.gui.widgets.boxes import ACROSS, DOWN


class ForestPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self._watch = Watch()
        self.map = MapView(controller)
        self.proximity = ProximityView(controller)
        self.gallery = GalleryView(controller)
        self.mistakes = MistakesView(controller)
        top = halves(controller, "forest top", ACROSS, self.map, self.proximity, first=54)
        self._trees = halves(controller, "forest bottom", ACROSS, self.gallery, self.mistakes, first=54)
        self.arrange(halves(controller, "forest", DOWN, top, self._trees, first=56), self._store)
        self.main = self.map.branches
        self._store.follow(self, self._refresh)

    def _refresh(self) -> None:
        run = self._store.state.shown.run
        if self._watch("trees", is_ensemble := run is None or not run.model.is_single_tree):
            self.stop_filling()
            self._trees.setVisible(is_ensemble)
