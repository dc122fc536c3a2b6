"""The Forest page: all the trees, the columns that matter, one column's effect, and who gets what wrong."""

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.page import Page
from forestviz.gui.parts.divider import halves
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.forest.gallery import GalleryView
from forestviz.gui.views.forest.mistakes import MistakesView
from forestviz.gui.widgets.boxes import ACROSS


class ForestPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self._watch = Watch()
        self.gallery = GalleryView(controller)
        self.mistakes = MistakesView(controller)
        self._trees = halves(controller, "forest bottom", ACROSS, self.gallery, self.mistakes)
        self.arrange(self._trees, self._store)
        self.main = self.gallery
        self._store.follow(self, self._refresh)

    def _refresh(self) -> None:
        run = self._store.state.shown.run
        if self._watch("trees", is_ensemble := run is None or not run.model.is_single_tree):
            self.stop_filling()
            self._trees.setVisible(is_ensemble)
