"""Where, and how deep, the trees cut one column."""

import numpy as np
from PySide6.QtCore import QPointF

from forestviz.analysis.ensemble import Cuts
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.widgets.dots import Dots, DotStyle
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.points import jitter
from forestviz.model.conditions import cut_conditions
from forestviz.text.descriptions.models import tree_name
from forestviz.text.language import tr
from forestviz.text.messages.branches import condition_text

_SIZES = (2.5, 3.5, 5, 6.5, 8)


class CutsPlot(Plot):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Cuts"), self._describe_cut)
        self._controller = controller
        self._shown: tuple[Run, Cuts] | None = None
        self.dots = Dots()
        self.marker = Dots(DotStyle(11, 0, theme.ACCENT.rgba(), 2))
        for item in (self.dots, self.marker):
            self.addItem(item)
        self.box.invertY()
        self.y_axis.show_as(whole=True, from_one=False)
        self.clicked.connect(self._open_cut)

    def show_cuts(self, run: Run, cuts: Cuts, across: Range) -> None:
        """A split of categories has no place along the column, so those stand by their trees."""
        self._shown, each = (run, cuts), run.dataset.schema[cuts.feature]
        rounds = cuts.trees // run.model.trees_per_round + 1
        xs = rounds if each.is_category else each.cut_place(cuts.thresholds)
        sizes = np.sqrt(cuts.gains / (cuts.gains.max(initial=0) or 1)) * (len(_SIZES) - 1)
        self.dots.place(
            xs,
            cuts.depths + (jitter(np.arange(len(xs)), 0) - 0.5) * 0.5,
            sizes.round().astype(np.intp),
            [DotStyle(size, theme.faded(theme.INK, 95).rgba()) for size in _SIZES],
        )
        self.x_axis.show_as(None if each.is_category else each, whole=each.is_category)
        self.frame(
            (0, run.n_rounds + 1) if each.is_category else across,
            (-0.6, max(cuts.depths.max(initial=0), 2) + 0.6),
        )

    def mark(self, tree: int, node: int) -> None:
        if self._shown is not None:
            is_selected = (self._shown[1].trees == tree) & (self._shown[1].nodes == node)
            self.marker.place(self.dots.xs[is_selected], self.dots.ys[is_selected])

    def _cut_at(self, point: QPointF) -> tuple[Run, int, int] | None:
        if self._shown is None or (at := self.nearest(point, self.dots.xs, self.dots.ys)) is None:
            return None
        run, cuts = self._shown
        return run, int(cuts.trees[at]), int(cuts.nodes[at])

    def _open_cut(self, point: QPointF) -> None:
        if (found := self._cut_at(point)) is not None:
            run, index, node = found
            tree = run.model.trees[index]
            self._controller.selection.select_tree(index)
            self._controller.selection.select(
                path=tree.path_along(tree.structure().lineage(node)), focus="node"
            )
            self._controller.view.show_page("model")

    def _describe_cut(self, point: QPointF) -> str:
        if (found := self._cut_at(point)) is None:
            return ""
        run, index, node = found
        split = run.model.trees[index].split(node)
        test = split.column.name
        if split.cut is not None:
            test = condition_text(
                cut_conditions(split.column, split.cut, run.dataset.known(split.feature))[0]
            )
        return "\n".join([tree_name(run.model, index), test, tr("Click to open this node")])
