"""The Forest page: all the trees, the columns that matter, one column's effect, and who gets what wrong."""

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.page import Page
from forestviz.gui.parts.divider import halves
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.forest.column import ColumnView
from forestviz.gui.views.forest.gallery import GalleryView
from forestviz.gui.views.forest.importance import ImportanceView
from forestviz.gui.views.forest.mistakes import MistakesView
from forestviz.gui.widgets.boxes import ACROSS, DOWN


class ForestPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self._watch = Watch()
        self.importance = ImportanceView(controller)
        self.column = ColumnView(controller)
        self.gallery = GalleryView(controller)
        self.mistakes = MistakesView(controller)
        self._trees = halves(controller, "forest bottom", ACROSS, self.gallery, self.mistakes)
        columns = halves(controller, "forest top", ACROSS, self.importance, self.column)
        self.arrange(halves(controller, "forest", DOWN, columns, self._trees, first=52), self._store)
        self.main = self.importance.bars
        self._store.follow(self, self._refresh)

    def _refresh(self) -> None:
        run = self._store.state.shown.run
        if self._watch("trees", is_ensemble := run is None or not run.model.is_single_tree):
            self.stop_filling()
            self._trees.setVisible(is_ensemble)
