"""Which panes the Model page shows, and where."""

from collections.abc import Collection
from typing import NamedTuple

from PySide6.QtCore import QSize

from forestviz.analysis.tree.dot_tree import formula_impurity
from forestviz.gui.store.state import State

Row = list[tuple[str, int]]  # Panes by their names in `ModelPage`, each with its share of the width.
_USUAL = ("tree", "strip", "surface", "error")
_WIDEST_BESIDE, _TALLEST_BELOW = 0.47, 0.56  # The shares of the page that the whole table may take.
_LEAST_BESIDE = 0.36


class Arrangement(NamedTuple):
    top: Row
    bottom: Row
    share: int  # Of the height, for the top row and all that stands right under it.
    has_formula: bool
    has_strip: bool
    has_timeline: bool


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


def arrangement_of(state: State, page: QSize, table: QSize) -> Arrangement:
    """`table` is the size in which the pane of that name would show all its rows and columns."""
    run, names = state.results.full_run, pane_names(state)
    is_ensemble = run is not None and not run.model.is_single_tree
    has_strip = is_ensemble and "strip" in names
    # Entering the timeline must not move its buttons from under the mouse.
    share = 68 if state.layout.brush_on else 63 if has_strip else 54
    trees, surfaces, others = _rows_of(state, names, is_ensemble)
    if state.layout.brush_on and surfaces:  # The brush needs room.
        top, bottom = surfaces, trees + others
    elif {"dots", "table", "curve"} & {*names}:
        top, bottom = _with_table(trees, others + surfaces, table.width() / max(page.width(), 1))
        share = _share_above(state, bottom, table.height() / max(page.height(), 1))
        return Arrangement(top, bottom, share, "formula" in names, has_strip, _has_timeline(state))
    elif "one_tree" in dict(surfaces) and trees:
        top, bottom = trees + others, surfaces
    else:
        top, bottom = trees, surfaces + others
    if len(panes := top + bottom) <= 2 or not top:  # A lesson has left some out.
        top, bottom = [(name, 50) for name, _ in panes[:2]], panes[2:]
    return Arrangement(top, bottom, share, "formula" in names, has_strip, _has_timeline(state))


def _rows_of(state: State, names: Collection[str], is_ensemble: bool) -> tuple[Row, Row, Row]:
    """Beside the model stands the pinned one or, on the timeline, the newest tree."""
    sides = ("",) if state.results.pinned is None else ("pinned.", "")
    trees = [(side + name, 70) for name in ("tree", "dots") if name in names for side in sides]
    surfaces = [(side + "surface", 54) for side in sides if "surface" in names]
    if len(surfaces) == 1 and is_ensemble and state.is_on_timeline:
        surfaces.insert(0, ("one_tree", 54))
    shares = {"table": 70, "curve": 40, "error": 46}
    return trees, surfaces, [(name, share) for name, share in shares.items() if name in names]


def _with_table(trees: Row, others: Row, table_width: float) -> tuple[Row, Row]:
    """A tree needs width, so a pane stands beside it only if that one is narrow."""
    if not trees:
        return others[:2], others[2:]
    if not others:
        return trees[-1:], trees[:-1]
    if len(trees + others) > 2:
        return trees, others
    if "table" not in dict(others):
        return trees + others, []
    if table_width > _WIDEST_BESIDE:
        return trees, others
    share = round(100 * max(table_width, _LEAST_BESIDE)) + 2
    return [(trees[0][0], 100 - share), ("table", share)], []


def _share_above(state: State, bottom: Row, table_height: float) -> int:
    """A stump leaves room for a short table's every row."""
    names = pane_names(state)
    if "formula" in names or "strip" in names:
        return 66
    is_stump = state.request.settings.max_depth == 1
    if "table" in dict(bottom) and table_height <= (_TALLEST_BELOW if is_stump else 0.4):
        return 98 - round(100 * table_height)
    return 50 if "pinned.dots" in dict(bottom) else 60


def _has_timeline(state: State) -> bool:
    """In a lesson, only if the step has a use for it. It would give away a tree that is built by hand."""
    if state.layout.lesson is None:
        return True
    step, names = state.layout.lesson.setup, state.layout.panes
    is_set = step.trees is not None or step.splits is not None or state.is_on_timeline
    return not step.build and (is_set or "strip" in names or {*names} <= {*_USUAL})
