"""One column: how the prediction depends on it, and where the trees cut it."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from forestviz.analysis.ensemble import Cuts, Dependence, cuts_of, dependence_on
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import range_of
from forestviz.analysis.scoring.rarity import shown_class
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.parts.pane_job import Inputs, PaneJob, settled_run
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import MenuButton
from forestviz.gui.widgets.dots import Dots, DotStyle
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.picker import AxisPicker, AxisTitle
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.points import jitter
from forestviz.gui.widgets.text import caption
from forestviz.kernels.structs import Array
from forestviz.table.value_text import cut_text, value_text
from forestviz.text.descriptions.models import tree_name
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.numbers import target_number
from forestviz.text.descriptions.rows import row_name
from forestviz.text.language import tr, trn
from forestviz.workers import Cancel

_CUT_SIZES = (2.5, 3.5, 5, 6.5, 8)


class _Effect(NamedTuple):
    run: Run
    dependence: Dependence
    cuts: Cuts

    @property
    def is_category(self) -> bool:
        return self.run.dataset.schema[self.dependence.feature].is_category


class EffectView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Effect"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.result: _Effect | None = None
        self._label = 0
        self.plot = Plot(tr("Partial dependence"), self._describe_curve)
        self.cuts = Plot(tr("Cuts"), self._describe_cut)
        self.label = MenuButton(tr("The class whose probability is drawn"), 150)
        self.picker = AxisPicker(tr("Column"), False)
        self.caption = caption()
        self.quantity = AxisTitle(upright=True)
        self.job = PaneJob(self._store, self, _inputs, _effect_of, self._take)
        self.tree_title = AxisTitle(tr("the trees that split on it"))
        self._plots = column(
            row(self.quantity, self.plot, spacing=0),
            row(AxisTitle(tr("depth"), True), self.cuts, spacing=0),
            spacing=0,
        )
        self._plots.setStretch(0, 3)
        self._plots.setStretch(1, 2)
        for title in (self.tree_title, self.picker):
            self._plots.addWidget(title)
        self.arrange((None, self.job, self.label), self._plots, self.caption)
        self.each, self.mean, self.own = (PlotLine() for _ in range(3))
        self.each.setPen(line_pen(theme.faded(theme.MUTED, 45), 0))  # A hairline is far quicker to draw.
        self.own.setPen(line_pen(theme.INK, 1.6))
        self.dots = Dots()
        self.marker = Dots(DotStyle(11, 0, theme.ACCENT.rgba(), 2))
        for item in (self.each, self.mean, self.own):
            self.plot.addItem(item)
        for item in (self.dots, self.marker):
            self.cuts.addItem(item)
        for plot in (self.plot, self.cuts):
            plot.box.setMouseEnabled(y=False)
            plot.y_axis.least_width = 40
            plot.double_clicked.connect(self._frame)
        self.cuts.box.invertY()
        self.cuts.y_axis.show_as(whole=True, from_one=False)
        self.label.chosen.connect(controller.view.choose_class)
        self.picker.chosen.connect(controller.view.choose_column)
        self.plot.clicked.connect(self._follow_row)
        self.cuts.clicked.connect(self._open_cut)
        self._store.follow(self, self._refresh)

    def _take(self, effect: _Effect | None) -> None:
        self.result = effect
        self._refresh()

    def _refresh(self) -> None:
        state, effect = self._store.state, self.result
        for plot in (self.plot, self.cuts):
            plot.getPlotItem().setVisible(effect is not None)
        self.label.setVisible(effect is not None and bool(effect.run.model.classes))
        if effect is None:
            return
        if self._watch("effect", effect, state.view.label):
            self._draw_curves(effect, state)
            self._draw_cuts(effect)
            self._frame()
        if self._watch("selection", effect, self._label, state.view.selection, state.shown.routed):
            self._draw_selection(effect, state)

    def _draw_curves(self, effect: _Effect, state: State) -> None:
        (run, dependence, cuts), classes = effect, effect.run.model.classes
        schema, grid = run.dataset.schema, dependence.grid
        label = self._label = shown_class(run.dataset, state.view.label)
        if classes:
            self.label.show_options({name: name for name in classes}, classes[label])
        self.picker.show_options({name: name for name in schema.names}, schema[dependence.feature].name)
        self.quantity.set_text(tr("probability") if classes else run.dataset.task.target)
        self.plot.x_axis.show_as(dependence.bands.shown)
        self.plot.y_axis.show_as(percent=bool(classes))
        curves = dependence.curves[:, :, label]
        self.each.setData(*_along(grid, curves, effect.is_category))
        colour = Palette.of(run.dataset).shade(label) if classes else theme.ACCENT
        self.mean.setData(*_along(grid, dependence.mean[None, :, label], effect.is_category))
        self.mean.setPen(line_pen(colour, 3))
        self.caption.set_text(_caption(dependence, cuts))

    def _draw_cuts(self, effect: _Effect) -> None:
        """A split of categories has no place along the column, so those stand by their trees."""
        cuts, each = effect.cuts, effect.run.dataset.schema[effect.cuts.feature]
        xs = (
            cuts.trees // effect.run.model.trees_per_round + 1
            if each.is_category
            else each.cut_place(cuts.thresholds)
        )
        sizes = np.sqrt(cuts.gains / (cuts.gains.max(initial=0) or 1)) * (len(_CUT_SIZES) - 1)
        self.dots.place(
            xs,
            cuts.depths + (jitter(np.arange(len(xs)), 0) - 0.5) * 0.5,
            sizes.round().astype(np.intp),
            [DotStyle(size, theme.faded(theme.INK, 95).rgba()) for size in _CUT_SIZES],
        )
        self.cuts.x_axis.show_as(None if each.is_category else each, whole=each.is_category)
        self.cuts.box.setXLink(None if each.is_category else self.plot.box)
        self.plot.getPlotItem().showAxis("bottom", each.is_category)
        self.tree_title.setVisible(each.is_category)
        self._plots.removeWidget(self.picker)
        self._plots.insertWidget(1 if each.is_category else -1, self.picker)

    def _frame(self) -> None:
        if (effect := self.result) is None:
            return
        run, dependence, cuts = effect
        heights = dependence.curves[:, :, self._label]
        low, high = (0, 1) if run.model.classes or not heights.size else (heights.min(), heights.max())
        margin = (high - low) * 0.04 or 1
        each = dependence.bands.shown
        across = range_of(each, dependence.grid[[0, -1]] if heights.size else dependence.grid)
        self.cuts.frame(
            (0, run.n_rounds + 1) if each.is_category else across,
            (-0.6, max(cuts.depths.max(initial=0), 2) + 0.6),
        )
        self.plot.frame(across, (low - margin, high + margin))

    def _draw_selection(self, effect: _Effect, state: State) -> None:
        (run, dependence, cuts), followed_values = effect, state.followed_values(effect.run.dataset)
        grid = heights = np.empty(0)
        if followed_values is not None and len(dependence.grid):
            grid, bands = dependence.grid, dependence.bands
            tried = bands.values_to_predict(grid)
            rows = np.repeat(followed_values, len(tried), axis=0)
            rows[:, dependence.feature] = tried
            heights = bands.pool(run.model.predict(rows)[:, self._label], grid, axis=0)
        self.own.setData(*_along(grid, heights[None], effect.is_category))
        is_selected = (cuts.trees == state.tree_index) & (cuts.nodes == state.node)
        self.marker.place(self.dots.xs[is_selected], self.dots.ys[is_selected])

    def _curve_at(self, point: QPointF) -> int | None:
        """The row whose curve passes there."""
        if self.result is None or not len(grid := self.result.dependence.grid):
            return None
        x = round(point.x()) if self.result.is_category else point.x()
        heights = np.array(
            [np.interp(x, grid, each) for each in self.result.dependence.curves[:, :, self._label]]
        )
        at = self.plot.nearest(point, np.full(len(heights), point.x()), heights)
        return None if at is None else int(self.result.dependence.curve_rows[at])

    def _follow_row(self, point: QPointF) -> None:
        if self.result is not None:
            at = self._curve_at(point)
            self._controller.selection.select_row(
                None if at is None else int(self.result.run.dataset.table_rows[at])
            )

    def _describe_curve(self, point: QPointF) -> str:
        if self.result is None or not len((dependence := self.result.dependence).grid):
            return ""
        dataset, at = self.result.run.dataset, int(np.abs(dependence.grid - point.x()).argmin())
        each = dependence.bands.shown
        mean = dependence.mean[at, self._label]
        near = self._curve_at(point)
        lines = [
            f"{each.name}: {value_text(each, dependence.grid[at], 5)}",
            tr("Mean: {value}", value=f"{mean:.1%}" if dataset.classes else target_number(dataset, mean)),
        ]
        return "\n".join(lines + ([] if near is None else [row_name(dataset, near)]))

    def _cut_at(self, point: QPointF) -> tuple[int, int] | None:
        at = self.cuts.nearest(point, self.dots.xs, self.dots.ys)
        return (
            None
            if self.result is None or at is None
            else (int(self.result.cuts.trees[at]), int(self.result.cuts.nodes[at]))
        )

    def _open_cut(self, point: QPointF) -> None:
        if self.result is not None and (found := self._cut_at(point)) is not None:
            tree = self.result.run.model.trees[found[0]]
            self._controller.selection.select_tree(found[0])
            self._controller.selection.select(
                path=tree.path_along(tree.structure().lineage(found[1])), focus="node"
            )
            self._controller.view.show_page("model")

    def _describe_cut(self, point: QPointF) -> str:
        if self.result is None or (found := self._cut_at(point)) is None:
            return ""
        run = self.result.run
        split = run.model.trees[found[0]].split(found[1])
        cut = (
            ""
            if split.cut is None
            else f" ≤ {cut_text(split.column, split.cut, run.dataset.known(split.feature))}"
        )
        return "\n".join(
            [tree_name(run.model, found[0]), split.column.name + cut, tr("Click to open this node")]
        )


def _caption(dependence: Dependence, cuts: Cuts) -> str:
    lines = trn(
        "Bold: the mean of {count} training row. Thin: single rows.",
        "Bold: the mean of {count} training rows. Thin: single rows.",
        len(dependence.rows),
    )
    if len(cuts.trees) < cuts.n_cuts:
        dots = trn(
            "Dots: the {n_shown:,} strongest of {count} cut, sized by gain.",
            "Dots: the {n_shown:,} strongest of {count} cuts, sized by gain.",
            cuts.n_cuts,
            n_shown=len(cuts.trees),
        )
    else:
        dots = trn("Dots: {count} cut, sized by gain.", "Dots: {count} cuts, sized by gain.", cuts.n_cuts)
    return joined(lines, dots, *dependence.bands.notes)


def _along(grid: Array, curves: Array, is_category: bool) -> tuple[Array, Array]:
    """Several curves as one line with breaks. Categories have no order, so each gets a level dash."""
    if is_category:
        return np.tile((grid[:, None] + [-0.3, 0.3, np.nan]).ravel(), len(curves)), np.repeat(curves, 3)
    return np.tile(np.append(grid, np.nan), len(curves)), np.pad(curves, ((0, 0), (0, 1))).ravel()


def _inputs(state: State) -> Inputs | None:
    """Until the ranking names a column, which it cannot while it is hidden, the surface's first will do."""
    if settled_run(state) is None or (run := state.shown.run) is None:
        return None
    return run, state.view.column if state.view.column in run.dataset.schema.names else run.axes[0]


def _effect_of(run: Run, name: str, cancel: Cancel) -> _Effect:
    feature = run.dataset.schema.position(name)
    if not run.dataset.schema[feature].is_category:
        run.dataset.known(feature)  # Sorting it now spares the window's thread.
    return _Effect(run, dependence_on(run, feature, cancel), cuts_of(run, feature, cancel))
