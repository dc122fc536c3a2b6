"""The pane of the selected tree with its rows as dots."""

from functools import partial

from forestviz.analysis.tree.dot_tree import DotTree, dot_tree, impurity_for, is_small
from forestviz.gui.control.controller import Controller
from forestviz.gui.views.dots.canvas import DotsCanvas
from forestviz.gui.views.dots.key import Entry, tree_entries
from forestviz.gui.views.dots.pane import KeyedPane
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.model.nodes import Path
from forestviz.text.descriptions.dots import too_many_rows, why_untried
from forestviz.text.descriptions.models import tree_title
from forestviz.text.language import tr


class DotsView(KeyedPane):
    def __init__(self, controller: Controller, is_pinned: bool = False) -> None:
        canvas = DotsCanvas()
        super().__init__(controller, tr("Tree"), canvas)
        self.canvas = canvas
        self.is_pinned = is_pinned
        self._tree: DotTree | None = None
        self.canvas.node_chosen.connect(self._choose)
        self.canvas.row_chosen.connect(controller.selection.select_row)
        self._store.follow(self, self._refresh)

    def _choose(self, path: Path) -> None:
        self._controller.selection.select(path=path, focus="node")

    def _refresh(self) -> None:
        state = self._store.state
        if (routed := state.shown.routed) is None:
            return
        self.title.set_text(tree_title(self.name_of(routed), self.is_pinned, state.layout.builds))
        impurity = impurity_for(state.view.formula, routed)
        column, cut = state.view.candidate, state.view.candidate_cut
        trial = (state.node, column) if column and column in routed.dataset.schema.names else None
        if self._watch("tree", routed, impurity, trial, cut):
            if is_small(routed.dataset):
                self._runner.submit(partial(dot_tree, routed, impurity, trial, cut=cut), self._take)
            else:
                self._runner.cancel()
                self.canvas.hint = too_many_rows(routed)
                self._take(None)
        elif not self._runner.busy:
            self._take(self._tree)

    def _take(self, tree: DotTree | None) -> None:
        self._tree, state = tree, self._store.state
        if self._watch("key", tree, state.layout, state.results.pinned, self.title.text):
            is_one_of_many = tree is not None and not tree.routed.model.is_single_tree
            self.show_key(_entries(tree), is_titled=is_one_of_many or state.results.pinned is not None)
        selection = state.view.selection
        if self._watch("selection", tree, selection):
            selected = () if tree is None else tree.nearest_node(selection.path)
            values = None if tree is None else state.followed_values(tree.routed.dataset)
            way = frozenset(() if tree is None or values is None else tree.way_of(values, selection.row))
            self.canvas.mark_row(selection.row)
            self.canvas.show_tree(tree, selected, way)

    def copy(self, controller: Controller) -> Pane:
        return DotsView(controller, self.is_pinned)

    def has_picture(self) -> bool:
        return self._tree is not None

    def figure_title(self, target: str) -> FigureTitle:
        return FigureTitle(tr("{tree}, predicting {target}", tree=self.title.text, target=target))


def _entries(tree: DotTree | None) -> list[Entry]:
    if tree is None:
        return []
    return tree_entries(tree) + ([] if tree.untried is None else [Entry(why_untried(tree), is_bold=True)])
