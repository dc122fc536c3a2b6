"""The dots, their table and the page that holds them, worked with the mouse and the keys."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QRect, QRectF, QSizeF, Qt, QVariantAnimation
from sklearn.base import is_classifier

import forestviz as fv
from forestviz.analysis.lessons.format import read_lesson
from forestviz.analysis.tree.dot_tree import dot_tree
from forestviz.gui.views.dots.cards import Cards
from forestviz.gui.views.dots.fitting import fit
from forestviz.resources import shipped_lessons
from forestviz.workers import Cancel
from tests.analysis.test_dot_tree import ID3, WEATHER, routed_on
from tests.gui.exported import exported_svg, texts_in
from tests.tables import LEARNERS, mixed_table

Key = Qt.Key
OVERCAST, RAINY, SUNNY = (0,), (1,), (2,)


def with_dots(open_window, learner=ID3, table=WEATHER):
    app = open_window(table, "y", learner)
    app.window.resize(1366, 768)
    app.window.controller.table.change_task(held_out=0)
    app.click(app.settle().page.timeline.dots)
    return app


def click_dot(app, path, number):
    canvas = app.page.dots.canvas
    dot = next(dot for dot in canvas.placement.cards[path].dots if dot.row == number - 1)
    app.click(canvas, canvas.placement.transform.map(canvas.placement.dot_box(path, dot).center()))


def click_text(app, path):
    placement = app.page.dots.canvas.placement
    point = placement.boxes[path].topLeft() + placement.cards[path].texts[0].box.center()
    app.click(app.page.dots.canvas, placement.transform.map(point))


def texts_on(app, path):
    return [each.text for each in app.page.dots.canvas.placement.cards[path].texts]


def key_of(pane):
    return [entry.text for entry in pane.legend.entries]


def cells_under(grid, title):
    column = [each.text for each in grid.titles].index(title)
    return [grid.cell_text(line, column) for line in range(grid.n_rows)]


def shows_all_rows(grid):
    return grid.n_rows * grid.rowHeight(0) <= grid.viewport().height()


def present(app):
    """In the room that a projector of 1366 by 768 pixels leaves for the page of a lesson."""
    app.window.controller.layout.start_presenting()
    app.window.pages.setFixedSize(655, 534)
    app.settle()


def test_dots_rows_and_nodes_select_one_another(open_window):
    app = with_dots(open_window)
    canvas, grid = app.page.dots.canvas, app.page.table.grid
    assert (app.state.view.selection.row, grid.column) == (None, "outlook")
    assert shows_all_rows(grid)

    click_dot(app, (), 6)
    assert app.state.view.selection.row == grid.followed == grid.currentIndex().row() == 5
    assert canvas.marks.way == {(), RAINY, (*RAINY, 1)}
    app.click_cell(grid, 2, 1)
    assert (canvas.marks.row, canvas.marks.way) == (2, {(), OVERCAST})
    click_dot(app, OVERCAST, 3)
    assert (grid.followed, canvas.marks.way) == (None, set())

    click_text(app, SUNNY)
    assert app.state.view.selection.path == canvas.marks.selected == SUNNY
    assert list(grid.in_node) == list(WEATHER["outlook"] == "sunny")
    assert grid.column == "humidity"


def test_the_keys_reach_every_node_and_row(open_window):
    app = with_dots(open_window)
    canvas, grid = app.page.dots.canvas, app.page.table.grid
    app.press(canvas, Key.Key_Down, Key.Key_Right, Key.Key_Right, Key.Key_Down)
    assert app.state.view.selection.path == (*SUNNY, 0)
    followed = []
    for _ in range(4):
        app.press(canvas, Key.Key_Return)
        followed.append(app.state.view.selection.row)
    assert followed == [0, 1, 7, None]
    app.press(canvas, Key.Key_Home)
    grid.setFocus(Qt.FocusReason.TabFocusReason)
    assert app.settle().state.view.selection.row is None
    app.press(grid, Key.Key_Down, Key.Key_Down)
    assert canvas.marks.row == 1


def test_dots_travel_along_their_branch_at_a_step_and_at_an_edit(open_window):
    app = with_dots(open_window)
    canvas = app.page.dots.canvas
    app.click(app.page.timeline.on)
    assert list(canvas.placement.boxes) == [()]

    def heights_of_row_3(path):
        assert canvas.animation.duration() > 0
        canvas.animation.start()  # A busy machine may have let it finish.
        heights = []
        for time in range(0, canvas.animation.duration(), 20):
            canvas.animation.setCurrentTime(time)
            moving = canvas.frame.travelling.items()
            heights += [box.top() for (to, dot), box in moving if (to, dot.row) == (path, 2) and box]
        canvas.finish_moving()
        assert not canvas.frame.travelling
        return heights

    app.click(app.page.timeline.on)
    heights = heights_of_row_3(OVERCAST)
    assert heights == sorted(heights)
    assert (
        heights[0]
        < canvas.placement.boxes[()].bottom()
        < canvas.placement.boxes[OVERCAST].top() - 9
        < heights[-1]
    )

    click_text(app, SUNNY)
    assert canvas.animation.state() == QVariantAnimation.State.Stopped
    app.window.controller.settings.add_edit(fv.Edit(0, (), "windy"))
    app.settle()
    assert texts_on(app, ()) == ["windy?"]
    assert len(heights_of_row_3((0,))) > 5


def test_a_formula_brings_impurities_and_a_candidate_its_trial(open_window):
    app = with_dots(open_window)
    view, page = app.window.controller.view, app.page
    assert texts_on(app, ()) == ["outlook?"]
    view.show_formula("gain")
    view.choose_candidate("humidity")
    app.settle()
    assert texts_on(app, ()) == ["humidity?", "H = 0.940"]
    assert [texts_on(app, path) for path in ((0,), (1,))] == [["H = 0.985"], ["H = 0.592"]]
    assert key_of(page.dots) == ["y", "no", "yes", "trial split"]
    assert page.table.grid.column == "humidity"
    tops = [pane.mapTo(page, pane.rect().topLeft()).y() for pane in (page.dots, page.formula, page.curve)]
    assert tops == sorted(set(tops))

    click_text(app, (1,))  # It is no node yet.
    assert (app.state.view.selection.path, app.state.view.candidate) == ((), "humidity")
    app.window.controller.selection.select(path=OVERCAST)
    view.choose_candidate("outlook")
    assert key_of(app.settle().page.dots)[-1] == "outlook cannot split these rows."
    assert not shows_all_rows(page.table.grid)
    assert cells_under(page.table.grid, "")[:5] == ["3", "7", "12", "13", "1"]
    app.click_cell(page.table.grid, 1, 1)
    assert app.state.view.selection.row == 6


def test_draws_weights_and_residuals_have_their_columns_and_their_keys(open_window):
    app = with_dots(open_window, fv.RandomForestClassifier(3, random_state=1))
    dots, grid, controller = app.page.dots, app.page.table.grid, app.window.controller
    draws = [int(text) for text in cells_under(grid, "times drawn")]
    tree = dots.canvas.placement.tree
    assert sum(draws) == 14
    assert list(np.bincount([dot.row for dot in tree.groups[()].dots], minlength=14)) == draws
    assert [dot.row for dot in tree.unused] == [row for row, count in enumerate(draws) if not count]
    assert key_of(dots)[3:] == ["out of bag", "drawn more than once"]

    controller.settings.choose_learner("adaboost")
    controller.settings.change("n_estimators", 2)
    after = cells_under(app.settle().page.table.grid, "weight after")
    controller.selection.select_tree(1)
    assert cells_under(app.settle().page.table.grid, "weight before") == after
    areas = {dot.row: box.width() ** 2 for dot, box in dots.canvas.placement.cards[()].dots.items()}
    shares = [areas[row] / sum(areas.values()) for row in range(14)]
    assert shares == pytest.approx([float(text) for text in after], abs=1e-4)
    assert key_of(dots)[3:] == ["larger dot: more weight"]

    controller.settings.choose_learner("gradient")
    controller.settings.change("n_estimators", 2)
    controller.selection.select_tree(0)
    residuals = [
        float(text.replace("−", "-")) for text in cells_under(app.settle().page.table.grid, "residual")
    ]
    assert residuals == pytest.approx(list((WEATHER["y"] == "yes") - 9 / 14), abs=1e-3)


def test_a_project_keeps_the_dots_and_their_figures_hold_every_row(open_window, tmp_path):
    app = with_dots(open_window)
    for pane in (app.page.dots, app.page.table):
        assert {"no", "yes", "overcast", *map(str, range(1, 15))} <= set(texts_in(exported_svg(app, pane)))
    app.window.document.save_as()
    app.settle().name_file(tmp_path / "weather.forestviz")
    app = open_window(tmp_path / "weather.forestviz")
    assert app.page.dots.isVisible()
    app.click(app.page.timeline.dots)
    assert app.tree.isVisible()
    assert not app.page.dots.isVisible()


def test_a_large_table_says_why_it_has_no_dots(open_window):
    app = open_window(mixed_table(0, True), "y", ID3)
    assert not app.page.timeline.dots.isVisible()
    app.choose(app.window.menus.view, "Ro&ws as dots")
    assert app.page.dots.canvas.placement is None
    assert "180 training rows, and at most 40" in app.page.dots.canvas.hint
    assert cells_under(app.page.table.grid, "role").count("test") == 60
    app.click(app.page.timeline.dots)
    assert app.tree.isVisible()


def test_a_deep_tree_opens_towards_the_selection_and_back(open_window):
    table = pd.DataFrame({"x": np.arange(30.0), "y": ["a", "b"] * 15})
    app = with_dots(open_window, fv.DecisionTreeClassifier(), table)
    canvas = app.page.dots.canvas
    deepest = max(canvas.placement.tree.groups, key=len)
    assert deepest not in canvas.placement.boxes
    app.window.controller.selection.select(path=deepest)
    top = app.settle().page.dots.canvas.placement.top
    assert deepest in canvas.placement.boxes
    assert texts_on(app, top)[0] == f"‹ {len(top)} levels above"
    click_text(app, top)
    assert app.state.view.selection.path == top[:-1]


@pytest.mark.parametrize(
    "name", ["tree-id3", "forest-c45", "adaboost-cart", "forest-number", "gradient-classes"]
)
def test_cards_stay_apart_readable_and_in_their_room(qapp, name):
    table = mixed_table(4, is_classifier(LEARNERS[name]), n_rows=30)
    table = table.rename(columns={"length": "一个非常长的列名" * 4, "colour": "a very long name " * 4})
    tree = dot_tree(routed_on(table, LEARNERS[name], index=int("tree" not in name)), None, None, Cancel())
    cards = Cards(tree)
    for room in (QSizeF(420, 460), QSizeF(640, 260), QSizeF(1200, 700)):
        for selected in ((), max(tree.groups, key=len)):
            placement = fit(cards, selected, (), room)
            labels = [branch.label_box for branch in placement.branches.values()]
            boxes = [*placement.boxes.values(), *labels]
            assert selected in placement.boxes
            assert placement.scale >= 1 or len(placement.top) == len(selected)
            assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
            inside = QRectF(-1, -1, room.width() + 2, room.height() + 2)
            assert all(inside.contains(placement.transform.mapRect(box)) for box in boxes)


def test_every_shipped_step_has_room_for_its_dots_and_its_rows(open_window):
    app = open_window(shipped_lessons()[0])
    present(app)
    page = app.page
    for lesson in map(read_lesson, shipped_lessons()):
        for number, step in enumerate(lesson.steps):
            if {"dots", "table"}.isdisjoint(step.panes or ()) or step.inspector:
                continue
            app.window.controller.opening.open_lesson(lesson, number)
            app.settle()
            place = lesson.path.name, number
            panes = [getattr(page, name) for name in step.panes if name != "strip"]
            assert {*panes} == {pane for pane in page.panes if pane.isVisible()}, place
            boxes = [QRect(pane.mapTo(page, pane.rect().topLeft()), pane.size()) for pane in panes]
            assert all(map(page.rect().contains, boxes)), place
            if "dots" in step.panes:
                placement = page.dots.canvas.placement
                assert placement.scale >= 1, place
                assert all(
                    placement.is_open(path) for path in placement.tree.groups if placement.tree.children(path)
                ), place
            if "table" in step.panes and "curve" not in step.panes:
                assert shows_all_rows(page.table.grid), place
                assert not page.table.grid.horizontalScrollBar().maximum(), place
