"""The tree pane: which levels are shown, what is folded, and what is being looked for."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from forestviz.analysis.audit import real_shares
from forestviz.analysis.tree.flow import Flow
from forestviz.analysis.tree.layout import Layout, lay_out, readable_levels
from forestviz.analysis.view import Unfolding
from forestviz.gui.control.controller import Controller
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import flow_palette
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.tree.camera import readable_extent
from forestviz.gui.views.tree.canvas import Canvas
from forestviz.gui.views.tree.figure import tree_figure
from forestviz.gui.views.tree.finding import Finder, noise_splits, splits_on
from forestviz.gui.views.tree.key import CornerKey
from forestviz.gui.views.tree.overlay import REALITY
from forestviz.gui.widgets.controls import Chooser, flat_button, toggle_button
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.text import aside
from forestviz.gui.wording.models import tree_facts, tree_name
from forestviz.kernels.records import Array
from forestviz.learn.edits import Path
from forestviz.learn.workers import Cancel
from forestviz.table.wording import plural

AUTO, ALL = 0, 10**9
_LEVEL_CHOICES = (2, 3, 4, 5, 6, 8, 10, 15, 20)
_MOST_TRACED = 32  # Of the leaves that C4.5 shares a row among, those with the largest shares.


class TreeView(Pane):
    def __init__(self, controller: Controller, prefix: str = "") -> None:
        super().__init__("Tree")
        self._prefix = prefix
        self._controller, self._store, self._watch = controller, controller.store, Watch()
        self._lane, self._judging = self._store.new_lane(), self._store.new_lane("detail")
        self.canvas, self.details = Canvas(), aside()
        self.corner = CornerKey(self.canvas)
        self.corner.next_noise.clicked.connect(lambda: self._go_to_next(self._noise_splits()))
        self.levels = Chooser("How many levels of the tree to show")
        self.whole = flat_button("Show all", "Show every node of the tree, or go back to its top")
        self.pruned = flat_button("Show pruned", "Show the branches that pruning removed, in grey")
        self.noise = toggle_button(
            "Mark noise", "Colour each split by how much of its gain holds on rows that it did not learn from"
        )
        self.noise.clicked.connect(lambda: self._store.update(show_noise=self.noise.isChecked()))
        self.find_button = flat_button("Find", "Find a column (Ctrl+F)")
        self.fit_button = flat_button("Fit", "Zoom to fit (0)")
        self.finder = Finder()
        buttons = (
            self.levels,
            self.noise,
            self.pruned,
            self.whole,
            self.finder,
            self.find_button,
            self.fit_button,
        )
        self.arrange((self.details, None, *buttons), self.canvas)

        self.canvas.node_chosen.connect(self._choose)
        self.canvas.fold_toggled.connect(self._toggle_fold)
        self.canvas.resized.connect(self._lay_out_for_size)
        self.canvas.resized.connect(self._show_key)
        self.levels.chosen.connect(self.show_levels)
        self.whole.clicked.connect(self._toggle_whole)
        self.pruned.clicked.connect(self._toggle_pruned)
        self.fit_button.clicked.connect(self.canvas.fit)
        self.find_button.clicked.connect(self._toggle_finder)
        self.finder.textChanged.connect(self._show_details)
        self.finder.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self._toggle_finder)
        escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), self.finder, self._toggle_finder)
        escape.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._store.follow(self, self._refresh)
        self._show_details()

    @property
    def _shown(self) -> Layout | None:
        return None if self.canvas.frame is None else self.canvas.frame.layout

    @property
    def _levels(self) -> int:
        return self._store.state.unfolding.levels

    @property
    def _folds(self) -> dict[Path, bool]:
        return dict(self._store.state.unfolding.folds)

    def _unfold(self, levels: int, folds: dict[Path, bool], **how: Any) -> None:
        unfolding = Unfolding(levels, tuple(folds.items()))
        self._watch("unfolding", unfolding)
        self._store.update(unfolding=unfolding)
        self._lay_out(**how)

    def _refresh(self) -> None:
        state = self._store.state
        self.canvas.hint = state.activity or "Open a table, or drop one here."
        if state.flow is None:
            self.canvas.update()
            return
        is_other_tree = self._watch(
            "which", state.flow.problem.source.family, state.flow.index, state.flow.settings.learner
        )
        # A path can be chosen before its tree has arrived, and leads less far until then.
        has_moved = self._watch("selection", state.flow.index, state.flow.path_to(state.node))
        if self._watch("flow", state.flow) | self._watch("unfolding", state.unfolding):
            if has_moved and state.node:
                self._reveal(state.flow, state.node)
            else:
                self._lay_out(then=self.canvas.fit if is_other_tree else None)
        elif has_moved:
            self._reveal(state.flow, state.node)
        self._show_marks()
        if self._watch("run", state.run):
            self._show_details()

    # Layout

    def _lay_out(self, keep: int | None = None, then: Callable[[], None] | None = None) -> None:
        if (flow := self._store.state.flow) is not None:
            room = readable_extent(self.canvas.width(), self.canvas.height())
            work = partial(_layout, flow, self._levels, self._folds, self._marked(flow), room)
            self._lane.submit(work, partial(self._show, keep, then))

    def _traced(self, flow: Flow) -> set[int]:
        """The nodes that the selected row passes."""
        probe = self._store.state.probe(flow.problem)
        ends = [] if probe is None else flow.ends_of(probe)[:_MOST_TRACED]
        return {node for end, _ in ends for node in flow.lineage(end)}

    def _marked(self, flow: Flow) -> list[int]:
        return [*self._traced(flow), *flow.lineage(flow.node_at(self._store.state.selection.path))]

    def _lay_out_for_size(self) -> None:
        if self._levels == AUTO and not self._folds:
            self._lay_out()

    def _show(self, keep: int | None, then: Callable[[], None] | None, layout: Layout) -> None:
        is_same_tree = self._shown is not None and self._shown.flow is layout.flow
        self.canvas.show_layout(layout, keep if is_same_tree else None)
        self._show_marks()
        if then is not None:
            then()
        self._show_details()

    def show_levels(self, levels: int) -> None:
        self._unfold(levels, {}, then=self.canvas.fit)

    def _toggle_whole(self) -> None:
        self.show_levels(ALL if self._shown is not None and self._shown.is_folded.any() else AUTO)

    def _toggle_pruned(self) -> None:
        self._store.update(show_pruned=not self._store.state.show_pruned)

    def _toggle_fold(self, node: int) -> None:
        layout = self._shown
        if layout is None or layout.flow.tree.is_leaf(node) or layout.positions[node] < 0:
            return
        path, folds = layout.flow.path_to(node), not layout.is_folded[layout.positions[node]]
        if folds and self._store.state.selection.path[: len(path)] == path:
            self._choose(node)
        self._unfold(self._levels, self._folds | {path: folds}, keep=node)

    def _choose(self, node: int) -> None:
        if self._shown is not None:
            self._controller.select(path=self._shown.flow.path_to(node), focus="node")

    def _reveal(self, flow: Flow, node: int) -> None:
        """Unfold and scroll as far as it takes to see a node."""
        if self._shown is not None and self._shown.flow is flow and self._shown.positions[node] >= 0:
            self.canvas.bring_into_view(node, readably=False)
            return
        path, shown = flow.path_to(node), self._shown
        if (
            shown is not None
            and shown.flow.whole is flow.whole
            and len(path) < shown.levels - 1
            and not self._folds
        ):
            self._lay_out()
            return
        # On the timeline the node is about to split, so its children need room too.
        folds = self._folds | {path[:depth]: False for depth in range(len(path) + (flow.whole is not flow))}
        self._unfold(self._levels, folds, then=partial(self.canvas.bring_into_view, node, readably=True))

    # What is written and marked

    def _show_marks(self) -> None:
        if self._shown is None:
            return
        flow, selection = self._shown.flow, self._store.state.selection
        if self._watch("rows", flow, rows := self._store.state.rows):
            self.canvas.overlay = self.canvas.overlay._replace(
                counts=None if rows is None else flow.count(rows)
            )
            self.canvas.update()
        if self._watch("noise", flow.whole, show_noise := self._store.state.show_noise):
            self._judging.cancel()
            self._show_shares(np.full(len(flow.sizes), np.nan) if show_noise else None)
            if show_noise:
                self._judging.submit(lambda cancel: real_shares(flow.replay(), cancel), self._show_shares)
        if self._watch("marks", flow, selection):
            self.canvas.selected = flow.node_at(selection.path)
            self.canvas.traced = self._traced(flow)
            self.canvas.update()
            if self._shown.is_left_out[self._marked(flow)].any() and not self._lane.busy:
                self._lay_out()

    def _show_shares(self, shares: Array | None) -> None:
        self.canvas.overlay = self.canvas.overlay._replace(shares=shares)
        self._show_details()

    def _noise_splits(self) -> Array:
        return (
            np.empty(0) if self._shown is None else noise_splits(self._shown.flow, self.canvas.overlay.shares)
        )

    def _show_details(self) -> None:
        layout, run = self._shown, self._store.state.whole
        is_plain = layout is not None and self.finder.isHidden()
        for control in (self.noise, self.levels, self.fit_button):
            control.setVisible(is_plain)
        self.find_button.setVisible(layout is not None)
        self.noise.setChecked(self._store.state.show_noise)
        self.whole.setVisible(
            layout is not None and is_plain and (self._levels == ALL or bool(layout.is_folded.any()))
        )
        self.pruned.setVisible(layout is not None and is_plain and layout.flow.n_pruned > 0)
        self._show_key()
        if layout is None or run is None:
            return
        flow, n_levels = layout.flow, int(layout.flow.whole.depths.max()) + 1
        if flow.index < len(run.model.trees):
            self.title.set_text(self._prefix + tree_name(run.model, flow.index, of_total=True))
        options = {
            AUTO: "As many as can be read",
            **{count: str(count) for count in _LEVEL_CHOICES if count < n_levels},
            ALL: "All",
        }
        shown = f"{layout.depth + 1} of {n_levels:,}" if layout.is_folded.any() else "all"
        self.levels.show_options(options, self._levels, f"Levels: {shown}")
        self.whole.setText("Show all" if layout.is_folded.any() else "Show top")
        self.pruned.setText("Hide pruned" if flow.tree is not flow.kept else "Show pruned")
        self.canvas.found_feature = feature = self.finder.sought_among(flow.problem.schema.names)
        if feature is not None:
            splits = plural(len(splits_on(flow, feature)), "split")
            self.details.set_text(f"{splits} on {flow.problem.schema[feature].name}. Enter goes to the next.")
        else:
            self.details.set_text("No column has that name." if self.finder.text() else tree_facts(flow))
        self.canvas.update()

    def _show_key(self) -> None:
        self.corner.show_key(self.canvas.frame, self.key(), len(self._noise_splits()))

    def key(self) -> Palette | None:
        if self._shown is None:
            return None
        return REALITY if self._store.state.show_noise else flow_palette(self._shown.flow)

    def figure(self) -> Figure:
        layout = self._shown
        assert layout is not None
        return tree_figure(layout, self.canvas.overlay, self.title.text, tree_facts(layout.flow))

    # Finding

    def _toggle_finder(self) -> None:
        self.finder.clear()
        self.finder.setVisible(self.finder.isHidden())
        self.find_button.setText("Find" if self.finder.isHidden() else "Done")
        self._show_details()
        (self.canvas if self.finder.isHidden() else self.finder).setFocus()

    def _find_next(self) -> None:
        if self._shown is not None and self.canvas.found_feature is not None:
            self._go_to_next(splits_on(self._shown.flow, self.canvas.found_feature))

    def _go_to_next(self, nodes: Array) -> None:
        if self._shown is None or not (found := nodes.tolist()):
            return
        at = self.canvas.selected
        self._choose(node := found[(found.index(at) + 1) % len(found) if at in found else 0])
        # In a whole large tree a node's neighbours are far off screen, so show only the way to it.
        path = self._shown.flow.path_to(node)
        folds = {path[:depth]: False for depth in range(len(path) + 1)}
        self._unfold(AUTO, folds, then=partial(self.canvas.bring_into_view, node, readably=True))


def _layout(
    flow: Flow,
    levels: int,
    folds: dict[Path, bool],
    wanted: list[int],
    room: tuple[float, int],
    cancel: Cancel,
) -> Layout:
    return lay_out(flow, levels or readable_levels(flow, *room), folds, wanted)
