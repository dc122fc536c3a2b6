"""The Model page: the tree, the strip of trees with the timeline, and the panes around them."""

from collections.abc import Collection
from functools import cached_property
from operator import attrgetter

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.model_arrangement import (
    Arrangement,
    Row,
    Sizes,
    arrangement_of,
    has_strip,
    has_timeline,
    pane_names,
)
from forestviz.gui.pages.page import Page
from forestviz.gui.pages.pinned import PinnedSide
from forestviz.gui.parts.divider import Divider
from forestviz.gui.parts.repaint_batcher import RepaintBatcher
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.arithmetic.curve import ImpurityCurveView
from forestviz.gui.views.arithmetic.formula import FormulaView
from forestviz.gui.views.dots.table import TableView
from forestviz.gui.views.dots.view import DotsView
from forestviz.gui.views.error import ErrorView
from forestviz.gui.views.strip import Strip
from forestviz.gui.views.surface.view import SurfaceView
from forestviz.gui.views.timeline import Timeline
from forestviz.gui.views.tree.view import TreeView
from forestviz.gui.widgets.boxes import ACROSS, DOWN, GAP, boxed, column
from forestviz.gui.widgets.pane import Pane
from forestviz.text.language import tr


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
        self._bar = boxed(column(self.strip, self.timeline, spacing=1, margins=(12, 4, 8, 2)), "pane")
        self._bar.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._top = Divider(controller, ACROSS, self.tree)
        self._bottom = Divider(controller, ACROSS, self.surface, self.error)
        self._upper = column(self._top, self._bar, spacing=GAP)
        self._upper.setStretch(0, 1)
        self._rows = Divider(controller, DOWN, upper := boxed(self._upper), self._bottom)
        upper.installEventFilter(self)
        self.arrange(self._rows, self._store)
        self.main = self.tree.canvas
        self._store.follow(self, self._refresh)
        RepaintBatcher(self, self._store)

    # These are made when first wanted.

    @cached_property
    def one_tree(self) -> SurfaceView:
        return SurfaceView(self._controller, tr("Tree"), of_tree=True)

    @cached_property
    def pinned(self) -> PinnedSide:
        return PinnedSide(self._store, self)

    @cached_property
    def dots(self) -> DotsView:
        return DotsView(self._controller)

    @cached_property
    def table(self) -> TableView:
        table = TableView(self._controller)
        table.reshaped.connect(self._refresh)
        table.grid.row_hovered.connect(self.dots.canvas.mark_hovered)
        self.dots.canvas.row_hovered.connect(table.hover)
        self._adopt(self.dots)
        return table

    @cached_property
    def formula(self) -> FormulaView:
        formula = FormulaView(self._controller)
        self._adopt(formula)
        self._upper.insertWidget(1, formula)
        return formula

    @cached_property
    def curve(self) -> ImpurityCurveView:
        return ImpurityCurveView(self._controller)

    def _adopt(self, pane: Pane) -> None:
        if pane not in self.panes:
            self.add_pane(pane)
            pane.setParent(self)

    def _pane(self, name: str) -> Pane:
        pane: Pane = attrgetter(name)(self)
        self._adopt(pane)
        return pane

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible():
            self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():  # The formula has a new height.
            self._refresh()
        return False

    def _refresh(self) -> None:
        state = self._store.state
        names = pane_names(state)
        if self._watch("bar", has_strip(state), has_timeline(state)):
            self.strip.setVisible(has_strip(state))
            self.timeline.setVisible(has_timeline(state))
            self._bar.setVisible(has_strip(state) or has_timeline(state))
        wanted = arrangement_of(state, self._sizes(names))
        if self._watch("panes", [*dict(wanted.top)], [*dict(wanted.bottom)], "formula" in names):
            self._show_panes(wanted, "formula" in names)
        if self._watch("shares", wanted):
            self._share_out(wanted)

    def _sizes(self, names: Collection[str]) -> Sizes:
        under_tree: list[QWidget] = [] if self._bar.isHidden() else [self._bar]
        if "formula" in names:
            under_tree.append(self.formula)
        table = self.table.whole_size() if "table" in names else QSize()
        return Sizes(self.size(), table, sum(each.sizeHint().height() + GAP for each in under_tree))

    def _show_panes(self, wanted: Arrangement, has_formula: bool) -> None:
        self.stop_filling()
        had_focus = self.main.hasFocus()
        shown = self._fill_row(self._top, wanted.top) + self._fill_row(self._bottom, wanted.bottom)
        if has_formula:
            shown.append(self.formula)
        for pane in self.panes:
            pane.setVisible(pane in shown)
        self._top.setVisible(bool(wanted.top))
        self._bottom.setVisible(bool(wanted.bottom))
        self.main = self._main_of(wanted)
        if had_focus:
            self.main.setFocus()

    def _main_of(self, wanted: Arrangement) -> QWidget:
        names = dict(wanted.top + wanted.bottom)
        if "tree" in names:
            return self.tree.canvas
        if "dots" in names:
            return self.dots.canvas
        if "table" in names:
            return self.table.grid
        return self if self.timeline.isHidden() else self.timeline.track

    def _fill_row(self, holder: QSplitter, row: Row) -> list[Pane]:
        panes = [self._pane(name) for name, _ in row]
        for place, pane in enumerate(panes):
            if holder.indexOf(pane) != place:
                holder.insertWidget(place, pane)
        return panes

    def _share_out(self, wanted: Arrangement) -> None:
        share = wanted.share
        self._rows.share_out(f"model {share} {bool(wanted.bottom)}", [100 * share, 100 * (100 - share)])
        for holder, row in ((self._top, wanted.top), (self._bottom, wanted.bottom)):
            name = " ".join(f"{type(self._pane(each)).__name__} {share}" for each, share in row)
            holder.share_out(name, [100 * share for _, share in row])
