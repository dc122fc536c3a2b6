"""Which panes the Model page shows, and where."""

from collections.abc import Collection
from typing import NamedTuple

from PySide6.QtCore import QSize

from forestviz.analysis.tree.dot_tree import formula_impurity, is_small
from forestviz.gui.store.state import State
from forestviz.gui.widgets.boxes import GAP

Row = list[tuple[str, int]]  # Panes by their names in `ModelPage`, each with its share of the width.
_USUAL = ("tree", "strip", "surface", "error")
_LEAF, _LEVEL, _AROUND = 52, 72, QSize(24, 50)  # Pixels that a tree of dots needs, at the least.
_VALUES = 16  # The line of numbers under the dots of one level.
_HEADER, _EASE = 28, 10  # The ordinary window has room for a header, and for more on each level.
_WIDE_LEAF = 120  # On a tree without dots.
_MOST_IN_ROW = 3
_MOST_MEASURED = 100  # Of an ensemble's trees.
_MOST_SQUEEZED = 0.2  # The share of its height that a formula can do without.
_LEAST_BELOW, _USUAL_BELOW, _MOST_BELOW = 0.27, 0.36, 0.74  # Shares of the page's height.
_BESIDE = {"table": 0.42, "curve": 0.33}  # Least shares of its width, beside a tree.


class Sizes(NamedTuple):
    page: QSize
    table: QSize  # In which that pane would show all its rows and columns.
    under_tree: int  # The height of the formula, the strip and the timeline together.


class Arrangement(NamedTuple):
    top: Row
    bottom: Row
    share: int  # Of the height, for the top row and all that stands right under it.


def pane_names(state: State) -> Collection[str]:
    """Those that a lesson names, or else those that the view's choices come to."""
    if state.layout.panes:
        return state.layout.panes
    view = state.view
    names = {"dots", "table", "strip"} if view.show_dots else set(_USUAL)
    if state.layout.brush_on:
        names.add("surface")
    if state.layout.brush_on or state.results.pinned is not None:
        names.remove("strip")
    if view.formula is not None:
        names.add("formula")
    if view.show_dots and formula_impurity(view.formula) in ("entropy", "gini"):
        names.add("curve")
    return names


def has_strip(state: State) -> bool:
    return _is_ensemble(state) and "strip" in pane_names(state)


def has_timeline(state: State) -> bool:
    """In a lesson, only if the step has a use for it. It would give away a tree that is built by hand."""
    if state.layout.is_film:
        return False
    if state.layout.lesson is None:
        return True
    step = state.layout.lesson.setup
    if step.build:
        return False
    if step.trees is not None or state.layout.shows("timeline"):
        return True
    return step.splits is None and state.is_on_timeline


def _is_ensemble(state: State) -> bool:
    return state.results.full_run is not None and not state.results.full_run.model.is_single_tree


def arrangement_of(state: State, sizes: Sizes) -> Arrangement:
    """Panes beyond the few that have room in the lower row go up."""
    top, bottom, share = _arrangement_for(state, sizes)
    n_below = max(_MOST_IN_ROW, len(top + bottom) // 2)
    return Arrangement(top + bottom[n_below:], bottom[:n_below], share)


def _arrangement_for(state: State, sizes: Sizes) -> Arrangement:
    names = pane_names(state)
    # Entering the timeline must not move its buttons from under the mouse.
    share = 68 if state.layout.brush_on or "formula" in names else 63 if has_strip(state) else 54
    trees, surfaces, others = _rows_of(state, names)
    if state.layout.brush_on and surfaces:  # The brush needs room.
        top, bottom = surfaces, trees + others
    elif not trees and "formula" in names:
        return _under_formula(others + surfaces, sizes)
    elif trees and {"dots", "table", "curve"} & {*names}:
        return _around_tree(trees, others + surfaces, _tree_size(state, trees), sizes)
    elif state.layout.presenting and not state.layout.panes and state.results.pinned is None:
        top, bottom = _side_by_side(state, trees + surfaces + others), []
    elif "one_tree" in dict(surfaces) and trees:
        top, bottom = trees + others, surfaces
    else:
        top, bottom = trees, surfaces + others
    if len(panes := top + bottom) <= 2 or not top:  # A lesson has left some out.
        top, bottom = [(name, 50) for name, _ in panes[:2]], panes[2:]
    return Arrangement(top, bottom, share)


def _rows_of(state: State, names: Collection[str]) -> tuple[Row, Row, Row]:
    """Beside the model stands the pinned one or, on the timeline, the newest tree."""
    sides = ("",) if state.results.pinned is None else ("pinned.", "")
    trees = [(side + name, 70) for name in ("tree", "dots") if name in names for side in sides]
    surfaces = [(side + "surface", 54) for side in sides if "surface" in names]
    if len(surfaces) == 1 and _is_ensemble(state) and state.is_on_timeline:
        surfaces.insert(0, ("one_tree", 54))
    shares = {"table": 70, "curve": 42, "error": 46}
    return trees, surfaces, [(name, share) for name, share in shares.items() if name in names]


def _side_by_side(state: State, panes: Row) -> Row:
    """A presented page is too low for two rows, and has the width for three panes."""
    if "one_tree" in dict(panes):
        left_out = "surface" if state.steps_by_split else "tree"
        panes = [(name, share) for name, share in panes if name != left_out]
    return [(name, 80 if name == "tree" else share) for name, share in panes]


def _under_formula(others: Row, sizes: Sizes) -> Arrangement:
    """The formula takes smaller type if all the table's rows can then be seen. Spare room is shared."""
    height = sizes.page.height() - GAP - sizes.under_tree
    spare = height - sizes.table.height()
    if [*dict(others)] == ["table"] and spare >= -_MOST_SQUEEZED * sizes.under_tree:
        height = sizes.table.height() + 2 * max(spare, 0) // 3
    return Arrangement([], others, _share_above(height, sizes))


def _around_tree(trees: Row, others: Row, tree: QSize, sizes: Sizes) -> Arrangement:
    width, height = max(sizes.page.width() - GAP, 1), sizes.page.height() - GAP - sizes.under_tree
    if len(trees) == 2 and not others and 2 * tree.width() > width:
        return Arrangement(trees[1:], trees[:1], _share_above(height // 2, sizes))
    spare = height - tree.height()
    is_whole_below = "table" in dict(others) and sizes.table.height() <= spare
    if len(trees) == len(others) == 1:
        name = others[0][0]
        usual = _BESIDE.get(name, 0.5) * width
        needed = sizes.table.width() if name == "table" else usual
        # A wide table narrows the tree only if its rows could not all be seen below.
        if needed <= width - tree.width() and (needed <= usual or not is_whole_below):
            share = int(100 * min(max(needed, usual), width - tree.width()) / width) + 1
            return Arrangement([(trees[0][0], 100 - share), (name, share)], [], 100)
    below = sizes.table.height() if is_whole_below else min(spare, round(_USUAL_BELOW * sizes.page.height()))
    return Arrangement(trees, others, _share_above(below, sizes))


def _share_above(height_below: int, sizes: Sizes) -> int:
    below = min(max(height_below / max(sizes.page.height() - GAP, 1), _LEAST_BELOW), _MOST_BELOW)
    return int(100 * (1 - below))


def _tree_size(state: State, trees: Row) -> QSize:
    """A guess at the least that its pane needs. It covers all the user can step to, so no pane jumps."""
    run, routed = state.results.full_run, state.shown.routed
    if run is None or routed is None or not is_small(run.dataset):
        return QSize(10**4, 10**4)
    can_step = has_timeline(state) or has_strip(state)
    measured = run.model.trees[:_MOST_MEASURED] if can_step else [routed.tree]
    n_leaves = max(3, *(tree.n_leaves for tree in measured))
    depth = max(int(tree.structure().depths.max()) for tree in measured)
    n_levels = max(depth + 1 + state.layout.builds, 2)  # A trial adds a level.
    height = n_levels * (_LEVEL + _VALUES * (not routed.tree.classes))
    height += 0 if state.layout.presenting else _HEADER + n_levels * _EASE
    leaf = _WIDE_LEAF if "tree" in dict(trees) else _LEAF
    n_columns = n_leaves + 2 * (routed.unused_role is not None)  # The rows left out have a card too.
    return QSize(n_columns * leaf, height) + _AROUND
