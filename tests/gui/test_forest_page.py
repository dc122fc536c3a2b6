import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

import forestviz as fv
from forestviz.analysis.ensemble.split_map import OTHER, Side
from tests.analysis.test_proximity import separable_table
from tests.tables import LEARNERS, mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.fixture
def penguins(open_window):
    return open_window(page="forest")


@pytest.fixture
def page(penguins):
    return penguins.turn_to("forest")


def test_the_gallery_sorts_and_selects_trees(penguins, page):
    gallery, run = page.gallery, penguins.state.shown.run
    penguins.choose(gallery.order.menu(), "By size")
    sizes = [run.model.trees[index].n_nodes for index in gallery.tiles.order]
    assert sizes == sorted(sizes)
    assert sizes[0] < sizes[-1]
    penguins.click(gallery.tiles.viewport(), gallery.tiles.box(4).center())
    assert penguins.state.tree_index == gallery.tiles.order[4]
    penguins.choose(gallery.order.menu(), "By disagreement")
    penguins.click(gallery.typical)
    assert penguins.state.tree_index == gallery.tiles.order[0]
    penguins.press(gallery.tiles, Qt.Key.Key_Return)
    assert penguins.state.view.page == "model"


def test_a_thousand_trees_draw_only_those_in_view(open_window):
    app = open_window(model=fv.RandomForestClassifier(1000), page="forest")
    tiles = app.turn_to("forest").gallery.tiles
    app.press(tiles, Qt.Key.Key_End)
    assert app.state.tree_index == 999
    assert 999 in tiles.in_view()
    assert len(tiles.in_view()) < 30


@pytest.mark.default_trees
def test_a_cell_of_the_mistakes_selects_its_tree_and_row(penguins, page):
    mistakes, dataset = page.mistakes.result.mistakes, penguins.state.results.dataset
    penguins.click_plot(page.mistakes.plot, 2, 50)
    state, at = penguins.state, mistakes.rows[1]
    assert abs(state.tree_index - 49) <= 1
    assert state.view.selection.row == dataset.table_rows[at]
    said = state.shown.routed.tree.predict(dataset.values[[at]]).argmax()
    verdict = "right" if said == dataset.targets[at] else "wrong"
    assert page.mistakes._describe(QPointF(2, state.tree_index + 1)).endswith(verdict)


@pytest.mark.parametrize("name", LEARNERS)
def test_both_pages_fill_for_every_learner(open_window, name):
    classify = "number" not in name
    app = open_window(mixed_table(0, classify), model=LEARNERS[name], page="forest")
    page, run = app.turn_to("forest"), app.state.shown.run
    branches = page.map.branches
    assert page.map.result.run is run
    assert all(branches.tip_at(branches.box(each).center().toPoint()) for each in branches.shown)
    assert page.proximity.reason.isVisible() == run.model.is_single_tree
    assert run.model.is_single_tree or page.proximity.result.run is run
    assert page.gallery.isVisible() == (not run.model.is_single_tree)
    assert not page.mistakes.isVisible() or page.mistakes.result.run is run
    page = app.turn_to("evaluate")
    evaluated = page.confusion.confusion.evaluated if classify else page.residuals.scatter.evaluated
    assert evaluated is app.state.results.evaluated
    assert (page.confusion.isVisible(), page.residuals.isVisible()) == (classify, not classify)


@pytest.mark.default_trees
def test_the_gallery_is_walked_past_the_end_of_a_line_and_opened_by_a_double_click(penguins, page):
    tiles = page.gallery.tiles
    first_below = next(place for place in tiles.in_view() if tiles.box(place).top() > 0)
    penguins.press(tiles, Qt.Key.Key_Down)
    assert penguins.state.tree_index == first_below
    penguins.press(tiles, Qt.Key.Key_Left)
    assert penguins.state.tree_index == first_below - 1
    assert tiles.tip_at(tiles.box(1).center().toPoint()).startswith("Tree 2")
    penguins.click(tiles.viewport(), tiles.box(1).center())
    penguins.click(tiles.viewport(), tiles.box(1).center(), double=True)
    assert (penguins.state.tree_index, penguins.state.view.page) == (1, "model")


def first_splits(page):
    return [each for each in page.map.branches.shown if each.side is Side.ROOT]


def test_a_click_on_the_map_marks_its_trees_until_there_is_another_model(penguins, page):
    branches, tiles, second = page.map.branches, page.gallery.tiles, first_splits(page)[1]
    model = penguins.state.shown.run.model
    expected = tuple(index for index, tree in enumerate(model.trees) if tree.feature(0) == second.feature)
    penguins.click(branches, branches.box(second).center())
    assert (penguins.state.view.marked_trees, penguins.state.tree_index) == (expected, expected[0])
    assert tuple(tiles.order[: len(expected)]) == expected
    assert branches.box(second).height() / branches.box(branches.shown[0]).height() == pytest.approx(
        len(expected) / len(branches.shown[0].trees)
    )
    penguins.turn_to("model")
    marked = penguins.picture(penguins.strip.tiles)
    penguins.window.controller.view.mark_trees(())
    assert penguins.picture(penguins.strip.tiles) != marked
    penguins.window.controller.view.mark_trees(expected)
    penguins.set("max_depth", "3")
    assert penguins.state.view.marked_trees == ()


@pytest.mark.default_trees
def test_the_map_is_walked_enlarged_and_cleared_by_keys(penguins, page):
    branches, second = page.map.branches, first_splits(page)[1]
    penguins.press(branches, Qt.Key.Key_Down, Qt.Key.Key_Down)
    assert penguins.state.view.marked_trees == tuple(second.trees)
    penguins.press(branches, Qt.Key.Key_Right)
    assert (branches.current.side, branches.current.root) == (Side.RIGHT, second.feature)
    penguins.press(branches, Qt.Key.Key_Left, Qt.Key.Key_Return)
    assert [each.feature for each in first_splits(page)] == [second.feature]
    assert OTHER not in [each.feature for each in branches.shown if len(each.trees) > 3]
    penguins.press(branches, Qt.Key.Key_Escape)
    assert penguins.state.view.marked_trees == ()
    penguins.click(page.map.whole)
    assert len(branches.trees) == 100
    assert not page.map.whole.isVisible()


def test_the_map_of_boosting_shows_one_class_at_a_time(open_window):
    app = open_window(model=fv.GradientBoostingClassifier(6), page="forest")
    view = app.turn_to("forest").map
    app.choose(view.label.menu(), "Gentoo")
    model = app.state.shown.run.model
    assert [model.classes[model.class_of(index)] for index in view.branches.trees] == ["Gentoo"] * 6


@pytest.mark.default_trees
@pytest.mark.parametrize("n_embedding_steps", ["all"])  # In place of the fixture.
def test_proximity_shares_the_selection_and_its_key_selects_wrong_labels(open_window):
    table = separable_table(0, 240)
    table.loc[:7, "y"] = table.loc[:7, "y"].map({"a": "b", "b": "c", "c": "a"})
    app = open_window(table, "y", page="forest")
    view, dataset = app.turn_to("forest").proximity, app.state.results.dataset
    planted = [row for row in range(8) if dataset.row_of(row) < dataset.n_training]
    assert view.wrong.text() == f"{len(planted)} likely wrong labels"
    app.click(view.wrong)
    selected = app.state.request.selected_rows
    assert (selected.rows.tolist(), str(selected.name)) == (planted, "likely wrong labels")
    assert len(view.points.highlighted_rows) == len(view.wrong.rings.xs) == len(planted)

    places = view.result.places
    app.click_plot(view.plot, *places[0])
    chosen = dataset.row_of(app.state.view.selection.row)
    assert np.hypot(*(places[chosen] - places[0])) < 0.02 * np.ptp(places)
    (left, right), (low, high) = np.multiply(view.plot.box.viewRange(), 0.98)
    middle = (left + right) / 2
    app.trace(view.plot, [(left, low), (middle, low), (middle, high), (left, high)])
    inside = dataset.rows_of(app.state.request.selected_rows.rows)
    assert set(np.flatnonzero(places[:, 0] < middle - 0.01 * (right - left))) <= set(inside)
    assert len(inside) < len(places)


def test_the_map_and_proximity_export_their_words(penguins, page):
    assert b"flipper_length_mm" in page.map.figure().encoded(".svg")
    assert b"likely wrong label" in page.proximity.figure().encoded(".svg")
