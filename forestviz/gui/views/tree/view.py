"""The tree pane: which levels are shown, what is folded, and what is being looked for."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from forestviz.analysis.audit import real_shares
from forestviz.analysis.ranges import Range
from forestviz.analysis.tree.layout import Layout, lay_out, readable_levels
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.view import Expansion
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import SCALE_NAMES, tree_palette
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.tree.camera import FULL_SLOT, LEAST_SLOT, readable_extent
from forestviz.gui.views.tree.canvas import Canvas
from forestviz.gui.views.tree.cards import NAME_MARGIN, widest_name
from forestviz.gui.views.tree.figure import top_levels, tree_figure
from forestviz.gui.views.tree.finding import Finder, noise_splits, split_in_next_tree, splits_on
from forestviz.gui.views.tree.key import CornerKey
from forestviz.gui.views.tree.overlay import REALITY
from forestviz.gui.views.tree.projection import SMALLEST_TYPE
from forestviz.gui.widgets.controls import MenuButton, flat_button, toggle_button
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.keys import with_keys
from forestviz.gui.widgets.legend import ScaleBar
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.text import aside
from forestviz.kernels.structs import Array
from forestviz.model.nodes import Nodes, Path
from forestviz.text.descriptions.models import tree_facts, tree_name, tree_title
from forestviz.text.language import tr, trn
from forestviz.workers import Cancel

AUTO, ALL = 0, 10**9
_LEVEL_CHOICES = (2, 3, 4, 5, 6, 8, 10, 15, 20)
_LEAST_READABLE = 0.75  # How far a figure's cards may shrink to make room for another level.
_MOST_MAGNIFIED = 2.0
_MOST_TRACED = 32  # Of the leaves that C4.5 shares a row among, those with the largest shares.


class TreeView(Pane):
    def __init__(self, controller: Controller, is_pinned: bool = False) -> None:
        super().__init__(tr("Tree"))
        self._is_pinned = is_pinned
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner()
        self._judging = self._store.new_runner("detail")
        self.canvas = Canvas()
        self.details = aside()
        self.scale = ScaleBar()
        self.corner = CornerKey(self.canvas)
        self.corner.next_noise.clicked.connect(lambda: self._go_to_next(self._noise_splits()))
        self.levels = MenuButton(tr("How many levels of the tree to show"))
        self.pruned = flat_button(tr("Show pruned"), tr("Show the branches that pruning removed, in grey"))
        self.noise = toggle_button(
            tr("Mark noise"),
            tr("Colour each split by how much of its gain remains on rows that it did not learn from"),
        )
        self.noise.clicked.connect(lambda: controller.view.show_noise(self.noise.isChecked()))
        self.find_button = flat_button(tr("Find"), with_keys(tr("Find a column"), "Ctrl+F"))
        self.fit_button = flat_button(tr("Fit"), tr("Zoom to fit (0)"))
        self.finder = Finder()
        tools = (self.fit_button, self.levels, self.noise, self.pruned)  # Fit comes and goes, so it is first.
        self.arrange((self.details, None, self.scale, *tools, self.finder, self.find_button), self.canvas)
        self.header.tools = [*tools, self.find_button]

        self.canvas.moved.connect(self._offer_fit)
        self.canvas.node_chosen.connect(self._choose)
        self.canvas.collapse_toggled.connect(self._toggle_collapsed)
        self.canvas.resized.connect(self._lay_out_for_size)
        self.canvas.resized.connect(self._show_key)
        self.levels.chosen.connect(self.show_levels)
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
        return None if self.canvas.projection is None else self.canvas.projection.layout

    @property
    def _levels(self) -> int:
        return self._store.state.view.expansion.levels

    @property
    def _collapsed_paths(self) -> dict[Path, bool]:
        return dict(self._store.state.view.expansion.collapsed_paths)

    def _expand(self, levels: int, collapsed_paths: dict[Path, bool], **how: Any) -> None:
        expansion = Expansion(levels, tuple(collapsed_paths.items()))
        self._watch("expansion", expansion)
        self._controller.view.expand_tree(expansion)
        self._lay_out(**how)

    def _refresh(self) -> None:
        state = self._store.state
        self.canvas.hint = state.status.activity or tr("Open a table, or drop one here.")
        if (limits := _magnifications(state)) != self.canvas.limits:
            self.canvas.limits = limits
            self._lay_out()
        if state.shown.routed is None:
            self.canvas.update()
            return
        is_other_tree = self._watch(
            "which",
            state.shown.routed.dataset.source.family,
            state.shown.routed.index,
            state.shown.routed.settings and state.shown.routed.settings.traits,
        )
        # A path can be chosen before its tree has arrived, and leads less far until then.
        has_moved = self._watch("selection", state.shown.routed.index, state.shown.routed.path_to(state.node))
        if self._watch("routed", state.shown.routed) | self._watch("expansion", state.view.expansion):
            if has_moved and state.node:
                self._reveal(state.shown.routed, state.node)
            else:
                self._lay_out(then=self.canvas.fit if is_other_tree else None)
        elif has_moved:
            self._reveal(state.shown.routed, state.node)
        self._show_marks()
        if self._watch("run", state.shown.run, state.layout.has_audience, state.layout.is_plain):
            self.header.fold_tools(state.layout.is_plain)
            self._show_details()

    # Layout

    def _lay_out(self, keep: int | None = None, then: Callable[[], None] | None = None) -> None:
        if (routed := self._store.state.shown.routed) is not None:
            least = self.canvas.limits[0]
            room = readable_extent(self.canvas.width() / least, self.canvas.height() / least)
            has_audience = self._store.state.layout.has_audience
            work = partial(
                _layout, routed, self._levels, self._collapsed_paths, self._marked(routed), room, has_audience
            )
            self._runner.submit(work, partial(self._show, keep, then))

    def _traced(self, routed: RoutedTree) -> set[int]:
        """The nodes that the selected row passes."""
        followed_values = self._store.state.followed_values(routed.dataset)
        ends = [] if followed_values is None else routed.ends_of(followed_values)[:_MOST_TRACED]
        return {node for end, _ in ends for node in routed.lineage(end)}

    def _marked(self, routed: RoutedTree) -> list[int]:
        return [*self._traced(routed), *routed.lineage(routed.node_at(self._store.state.view.selection.path))]

    def _lay_out_for_size(self) -> None:
        if self._levels == AUTO and not self._collapsed_paths:
            self._lay_out()

    def _show(self, keep: int | None, then: Callable[[], None] | None, layout: Layout) -> None:
        is_same_tree = self._shown is not None and self._shown.routed is layout.routed
        self.canvas.show_layout(layout, keep if is_same_tree else None)
        self._show_marks()
        if then is not None:
            then()
        self._show_details()

    def show_levels(self, levels: int) -> None:
        self._expand(levels, {}, then=self.canvas.fit)

    def _toggle_pruned(self) -> None:
        self._controller.view.show_pruned(not self._store.state.view.show_pruned)

    def _toggle_collapsed(self, node: int) -> None:
        layout = self._shown
        if layout is None or layout.routed.tree.is_leaf(node) or layout.positions[node] < 0:
            return
        path, collapsed_paths = layout.routed.path_to(node), not layout.is_collapsed[layout.positions[node]]
        if collapsed_paths and self._store.state.view.selection.path[: len(path)] == path:
            self._choose(node)
        self._expand(self._levels, self._collapsed_paths | {path: collapsed_paths}, keep=node)

    def _choose(self, node: int) -> None:
        if self._shown is not None:
            self._controller.selection.select(path=self._shown.routed.path_to(node), focus="node")

    def _reveal(self, routed: RoutedTree, node: int) -> None:
        """Unfold and scroll as far as it takes to see a node."""
        if self._shown is not None and self._shown.routed is routed and self._shown.positions[node] >= 0:
            self.canvas.bring_into_view(node, readably=False)
            return
        path, shown = routed.path_to(node), self._shown
        if (
            shown is not None
            and shown.routed.whole is routed.whole
            and len(path) < shown.levels - 1
            and not self._collapsed_paths
        ):
            self._lay_out()
            return
        # On the timeline the node is about to split, so its children need room too.
        collapsed_paths = self._collapsed_paths | {
            path[:depth]: False for depth in range(len(path) + (routed.whole is not routed))
        }
        self._expand(
            self._levels, collapsed_paths, then=partial(self.canvas.bring_into_view, node, readably=True)
        )

    # What is written and marked

    def _show_marks(self) -> None:
        if self._shown is None:
            return
        routed, selection = self._shown.routed, self._store.state.view.selection
        rows, is_by_hand = self._store.state.request.selected_rows, self._store.state.layout.builds
        if self._watch("rows", routed, rows, is_by_hand):
            self.canvas.overlay = self.canvas.overlay._replace(
                counts=None if rows is None else routed.count(rows), marks_edits=not is_by_hand
            )
            self.canvas.update()
        if self._watch("noise", routed.whole, show_noise := self._store.state.view.show_noise):
            self._judging.cancel()
            self._show_shares(np.full(len(routed.sizes), np.nan) if show_noise else None)
            if show_noise and routed.can_replay:
                self._judging.submit(lambda cancel: real_shares(routed.replay(), cancel), self._show_shares)
        if self._watch("marks", routed, selection):
            self.canvas.selected = routed.node_at(selection.path)
            self.canvas.traced = self._traced(routed)
            self.canvas.update()
            if self._shown.is_left_out[self._marked(routed)].any() and not self._runner.busy:
                self._lay_out()

    def _show_shares(self, shares: Array | None) -> None:
        self.canvas.overlay = self.canvas.overlay._replace(shares=shares)
        self._show_details()

    def _noise_splits(self) -> Array:
        return (
            np.empty(0)
            if self._shown is None
            else noise_splits(self._shown.routed, self.canvas.overlay.shares)
        )

    def _offer_fit(self) -> None:
        is_zoomed = self.canvas.projection is not None and self.canvas.projection.camera.zoom > 0
        self.fit_button.setVisible(is_zoomed and self.finder.isHidden())

    def _show_details(self) -> None:
        layout, run = self._shown, self._store.state.results.full_run
        is_plain = layout is not None and self.finder.isHidden()
        for control in (self.noise, self.levels):
            control.setVisible(is_plain)
        self._offer_fit()
        self.find_button.setVisible(layout is not None)
        if layout is not None and not layout.routed.can_replay:
            self.noise.hide()
        self.noise.setChecked(self._store.state.view.show_noise)
        self.pruned.setVisible(layout is not None and is_plain and layout.routed.n_pruned > 0)
        self._show_key()
        if layout is None or run is None:
            return
        routed, n_levels = layout.routed, int(layout.routed.whole.depths.max()) + 1
        if routed.index < len(run.model.trees):
            name = tree_name(run.model, routed.index, of_total=True)
            self.title.set_text(tree_title(name, self._is_pinned, self._store.state.layout.builds))
        options = {
            AUTO: tr("As many as can be read"),
            **{count: str(count) for count in _LEVEL_CHOICES if count < n_levels},
            ALL: tr("All"),
        }
        if layout.is_collapsed.any():
            shown = tr("Levels: {shown} of {total}", shown=layout.depth + 1, total=f"{n_levels:,}")
        else:
            shown = tr("Levels: all")
        self.levels.show_options(options, self._levels, shown)
        self.pruned.setText(tr("Hide pruned") if routed.tree is not routed.kept else tr("Show pruned"))
        self.canvas.found_feature = feature = self.finder.sought_among(routed.dataset.schema.names)
        if feature is not None:
            self.details.set_text(_found_text(routed, feature, run.model.trees))
        else:
            facts = "" if self._store.state.layout.is_plain else tree_facts(routed)
            self.details.set_text(tr("No column has that name.") if self.finder.text() else facts)
        self.canvas.update()

    def _show_key(self) -> None:
        """An audience has it in the header, since an enlarged tree may leave no corner free."""
        palette, has_audience = self.key(), self._store.state.layout.has_audience
        self.corner.show_key(self.canvas.projection, palette, len(self._noise_splits()), not has_audience)
        if has_audience and palette is not None and palette.meaning in SCALE_NAMES:
            self.scale.show_palette(palette, tr(SCALE_NAMES[palette.meaning]))
        else:
            self.scale.hide()

    def key(self) -> Palette | None:
        if self._shown is None:
            return None
        return REALITY if self._store.state.view.show_noise else tree_palette(self._shown.routed)

    def copy(self, controller: Controller) -> Pane:
        return TreeView(controller, self._is_pinned)

    def figure_title(self, target: str) -> FigureTitle:
        assert self._shown is not None
        title = tr("{tree}, predicting {target}", tree=self.title.text, target=target)
        return FigureTitle(title, tree_facts(self._shown.routed))

    def has_picture(self) -> bool:
        return self._shown is not None

    def figure(self) -> Figure:
        """All that is unfolded. If the user has not chosen that, the size may decide it."""
        assert self._shown is not None
        routed, room = self._shown.routed, self.size() if self.fits_its_size else None
        draw = partial(tree_figure, palette=tree_palette(routed), overlay=self.canvas.overlay, room=room)
        if room is None or self._levels != AUTO or self._collapsed_paths:
            return draw(self._shown)
        return top_levels(
            lambda levels: lay_out(routed, levels, {}, self._marked(routed)),
            draw,
            lambda _, figure: figure.share_that_fits(room) >= _LEAST_READABLE,
        )

    # Finding

    def _toggle_finder(self) -> None:
        self.finder.clear()
        self.finder.setVisible(self.finder.isHidden())
        self.find_button.setText(tr("Find") if self.finder.isHidden() else tr("Done"))
        self._show_details()
        (self.canvas if self.finder.isHidden() else self.finder).setFocus()

    def _find_next(self) -> None:
        """After this tree's last split on the column, go on to the next tree that has one."""
        run, feature = self._store.state.results.full_run, self.canvas.found_feature
        if self._shown is None or run is None or feature is None:
            return
        nodes = splits_on(self._shown.routed, feature)
        is_at_end = not len(nodes) or nodes[-1] == self.canvas.selected
        if is_at_end and (found := split_in_next_tree(run.model.trees, self._shown.routed.index, feature)):
            index, path = found
            self._controller.selection.select_tree(index)
            self._controller.selection.select(path=path, focus="node")
        else:
            self._go_to_next(nodes)

    def _go_to_next(self, nodes: Array) -> None:
        if self._shown is None or not (found := nodes.tolist()):
            return
        at = self.canvas.selected
        self._choose(node := found[(found.index(at) + 1) % len(found) if at in found else 0])
        # In a whole large tree a node's neighbours are far off screen, so show only the way to it.
        path = self._shown.routed.path_to(node)
        collapsed_paths = {path[:depth]: False for depth in range(len(path) + 1)}
        self._expand(AUTO, collapsed_paths, then=partial(self.canvas.bring_into_view, node, readably=True))


def _found_text(routed: RoutedTree, feature: int, trees: Sequence[Nodes]) -> str:
    column = routed.dataset.schema[feature].name
    if count := len(splits_on(routed, feature)):
        return trn(
            "{count} split on {column}. Enter goes to the next.",
            "{count} splits on {column}. Enter goes to the next.",
            count,
            column=column,
        )
    if len(trees) > 1 and split_in_next_tree(trees, routed.index, feature):
        return tr("Enter goes to a tree that splits on {column}.", column=column)
    return tr("There is no split on {column}.", column=column)


def _magnifications(state: State) -> Range:
    """For an audience, a small tree fills its pane. A presented one is never too small to read."""
    if state.layout.presenting:
        return theme.LEAST_PRESENTED / SMALLEST_TYPE, _MOST_MAGNIFIED
    return 1.0, _MOST_MAGNIFIED if state.layout.has_audience else 1.0


def _layout(
    routed: RoutedTree,
    levels: int,
    collapsed_paths: dict[Path, bool],
    wanted: list[int],
    room: tuple[float, int],
    keeps_names_whole: bool,
    cancel: Cancel,
) -> Layout:
    """Short of room, names are elided. For an audience, who cannot point at them, a level gives way first."""
    if levels == AUTO:
        levels = readable_levels(routed, *room)
        if keeps_names_whole:
            slot = min(widest_name(lay_out(routed.whole, levels, {})) + NAME_MARGIN, FULL_SLOT)
            levels = readable_levels(routed, room[0] * min(LEAST_SLOT / slot, 1), room[1])
    return lay_out(routed, levels, collapsed_paths, wanted)
