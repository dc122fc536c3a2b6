import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt

import forestviz as fv
from forestviz.analysis.tree.layout import Layout
from forestviz.gui.views.tree.cards import card_texts
from forestviz.gui.views.tree.projection import CARD
from forestviz.resources import DATA
from forestviz.text.messages.branches import branch_label

pytestmark = pytest.mark.usefixtures("few_trees")


def big_tree(open_window):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((4000, 4)), columns=["north", "south", "east", "y"])
    return open_window(table, "y", fv.RandomForestRegressor(2, random_state=0))


def test_a_big_tree_opens_on_readable_top_levels_and_one_click_shows_it_whole(open_window):
    app = big_tree(open_window)
    frame, tree = app.canvas.projection, app.state.shown.routed.tree
    boxes = [box for detail, box in frame.detailed.values() if detail == CARD]
    assert len(boxes) == len(frame.layout.nodes) >= 7
    assert all(app.canvas.rect().contains(box.toRect()) for box in boxes)
    assert not any(one.intersects(other) for place, one in enumerate(boxes) for other in boxes[:place])
    hidden = app.state.shown.routed.sizes[frame.layout.nodes[frame.layout.is_collapsed]] - 1
    assert len(boxes) + hidden.sum() == tree.n_nodes

    app.choose(app.tree.levels.menu(), "All")
    assert len(app.canvas.projection.seen(np.arange(tree.n_nodes))) == tree.n_nodes


def test_zooming_keeps_the_point_under_the_mouse_and_dragging_pans(open_window):
    app = big_tree(open_window)
    app.choose(app.tree.levels.menu(), "All")
    assert not app.canvas.minimap.isVisible()
    assert not app.tree.fit_button.isVisible()
    point = app.canvas.rect().center().toPointF()
    before = app.canvas.projection.camera.to_layout(point)
    app.scroll(app.canvas, point, 30)
    camera = app.canvas.projection.camera
    assert (camera.to_layout(point) - before).manhattanLength() < 1e-6
    assert camera.zoom == 1

    app.drag(app.canvas, QPoint(300, 200), QPoint(132, 200))
    assert np.isclose(app.canvas.projection.camera.x, camera.x + 168 / camera.slot)
    assert app.state.view.selection.path == ()
    app.click(app.canvas.minimap, QPoint(20, 30))
    assert app.canvas.projection.camera.x < camera.tree_width / 5
    assert app.tree.fit_button.isVisible()
    app.click(app.tree.fit_button)
    assert not app.tree.fit_button.isVisible()
    everything = np.arange(app.state.shown.routed.tree.n_nodes)
    assert len(app.canvas.projection.seen(everything)) == len(everything)


def test_nodes_fold_and_unfold_and_the_levels_can_be_limited(open_window):
    app = big_tree(open_window)
    app.choose(app.tree.levels.menu(), "2")
    assert len(app.canvas.projection.layout.nodes) == 3
    app.click(app.canvas, app.canvas.projection.handle(1).center())
    assert len(app.canvas.projection.layout.nodes) == 5
    app.click(app.canvas, app.card((0, 1)).center())
    app.click(app.canvas, app.card((0,)).center(), double=True)
    assert len(app.canvas.projection.layout.nodes) == 3
    assert app.state.view.selection.path == (0,)


def test_arrow_keys_walk_the_tree_and_unfold_it_on_the_way(open_window):
    app = big_tree(open_window)
    app.press(app.canvas, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Right)
    assert app.state.view.selection.path == (1, 0)
    app.press(app.canvas, Qt.Key.Key_Up, Qt.Key.Key_Left, *[Qt.Key.Key_Down] * 4)
    path = app.state.view.selection.path
    assert path == (0,) * app.state.shown.routed.depths[app.state.node]
    assert len(path) >= 4
    assert app.canvas.rect().contains(app.card(path).center().toPoint())


def test_find_visits_each_split_on_a_column(open_window):
    app = big_tree(open_window)
    app.click(app.tree.find_button)
    app.qtbot.keyClicks(app.tree.finder, "SOU")
    routed, visited = app.state.shown.routed, set()
    n_splits = sum(
        not routed.tree.is_leaf(node) and routed.column_name(node) == "south" for node in routed.order
    )
    assert app.tree.details.text.startswith(f"{n_splits:,} splits on south")
    for _ in range(12):
        app.press(app.tree.finder, Qt.Key.Key_Return)
        assert routed.column_name(app.state.node) == "south"
        assert app.canvas.rect().contains(app.card(app.state.view.selection.path).center().toPoint())
        visited.add(app.state.node)
    assert len(visited) == 12


def test_find_goes_on_to_the_trees_that_split_on_the_column(open_window):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((200, 4)), columns=["north", "south", "east", "y"])
    app = open_window(table, "y", fv.RandomForestRegressor(8, max_depth=1, max_features=1, random_state=0))
    roots = [tree.schema[tree.feature(0)].name for tree in app.state.shown.run.model.trees]
    column = max(sorted(set(roots) - {roots[0]}), key=roots.count)
    wanted = [index for index, root in enumerate(roots) if root == column]
    app.click(app.tree.find_button)
    app.qtbot.keyClicks(app.tree.finder, column)
    assert app.tree.details.text == f"Enter goes to a tree that splits on {column}."
    for index in [*wanted, wanted[0]]:
        app.press(app.tree.finder, Qt.Key.Key_Return)
        assert app.state.shown.routed.index == index
        assert app.tree.details.text.startswith(f"1 split on {column}")


def test_id3_draws_the_textbook_tree_with_a_branch_per_value(open_window):
    app = open_window(DATA / "weather_nominal.csv", model=fv.DecisionTreeClassifier(algorithm="id3"))
    routed = app.state.shown.routed
    assert list(map(branch_label, routed.summary(0).conditions)) == ["overcast", "rainy", "sunny"]
    assert [card_texts(routed, node) for node in app.canvas.projection.layout.nodes[:4]] == [
        ("outlook", "14"), ("yes", "4 of 4"), ("windy", "5"), ("humidity", "5"),
    ]  # fmt: skip


def test_pruned_branches_can_be_shown_and_inspected(open_window):
    app = open_window(model=fv.DecisionTreeClassifier(algorithm="c45"))
    kept = len(app.canvas.projection.layout.nodes)
    app.click(app.tree.pruned)
    layout = app.canvas.projection.layout
    grey = layout.nodes[layout.routed.is_pruned[layout.nodes]]
    assert len(layout.nodes) - len(grey) == kept
    app.click(app.canvas, app.card(layout.routed.path_to(grey[0])).center())
    assert app.inspector.node_page.gist.text().startswith("Pruned away")


def test_leaves_keep_their_digits_beside_a_large_offset(open_window):
    table = pd.DataFrame({"x": np.arange(8) / 2, "y": 1e9 + np.repeat([0.25, 0.5, 0.75, 1], 2)})
    routed = open_window(table, model=fv.DecisionTreeRegressor(max_depth=1)).state.shown.routed
    assert [card_texts(routed, leaf)[0] for leaf in (1, 2)] == ["1,000,000,000.375", "1,000,000,000.875"]


def test_a_tree_1499_deep_is_drawn_and_its_last_row_traced(open_window):
    table = pd.DataFrame({"x": np.arange(1500), "y": np.arange(1500) % 2})
    app = open_window(table, model=fv.DecisionTreeClassifier())
    app.type_into(app.window.data.held_out, "0")
    app.choose(app.tree.levels.menu(), "All")
    assert app.canvas.projection.layout.depth == 1499
    app.window.controller.selection.select_row(1499)
    app.settle()
    assert len(app.canvas.traced) == 1500
    assert not app.picture(app.window).isNull()


def test_leaving_out_branches_that_coincide_hardly_changes_the_picture(open_window, monkeypatch):
    noise = np.random.default_rng(0).random((12_000, 3))
    app = open_window(pd.DataFrame(noise).round({2: 0}), model=fv.DecisionTreeClassifier())
    app.choose(app.tree.levels.menu(), "All")
    thinned, n_drawn = app.picture(app.canvas), len(app.canvas.projection.in_view)
    monkeypatch.setattr(Layout, "thinned", lambda layout, _: np.arange(len(layout.nodes)))
    app.canvas.fit()
    assert n_drawn < len(app.canvas.projection.in_view)
    one, other = (np.array(each.constBits(), np.int16) for each in (thinned, app.picture(app.canvas)))
    assert np.mean(abs(one - other) > 40) < 0.01
