import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt

import forestviz as fv
from tests.tables import LEARNERS, mixed_table


@pytest.fixture
def page(penguins):
    return penguins.turn_to("forest")


def test_the_default_ranking_puts_a_noise_column_with_many_values_last(open_window):
    random = np.random.default_rng(0)
    table = pd.DataFrame({name: random.integers(2, size=1500) for name in "abc"})
    table["y"] = np.where((table.sum(axis=1) >= 2) ^ (random.random(1500) < 0.15), "yes", "no")
    table["noise"] = random.random(1500)
    app = open_window(table, "y")
    importance = app.turn_to("explain").drivers
    assert importance.bars.bars[-1].name == "noise"
    app.choose(importance.method.menu(), "By impurity")
    assert importance.bars.bars[0].name == "noise"


def test_a_click_on_a_column_draws_its_effect(penguins, page):
    bars = page.importance.bars
    assert penguins.state.view.column == bars.bars[0].name
    penguins.click(bars.viewport(), bars.box(1).center())
    run, dependence, _ = page.column.result
    assert run.dataset.schema[dependence.feature].name == bars.bars[1].name
    rows = run.dataset.values[dependence.rows].copy()
    rows[:, dependence.feature] = dependence.grid[3]
    drawn = page.column.mean.getData()[1][3]
    label = run.model.classes.index(page.column.label.text().split()[0])
    assert drawn == pytest.approx(run.model.predict(rows)[:, label].mean())


def test_the_effect_follows_another_table_while_it_fills_the_page(penguins, page):
    penguins.click(page.column.fill_button)
    penguins.choose(penguins.window.menus.samples, "Wine")
    assert page.column.result.run is penguins.state.shown.run


def test_a_click_on_a_cut_opens_its_node(penguins, page):
    dots, deepest = page.column.dots, page.column.result.cuts.depths.argmax()
    penguins.click_plot(page.column.cuts, dots.xs[deepest], dots.ys[deepest])
    state = penguins.state
    split = state.shown.routed.tree.split(state.node)
    assert (state.view.page, split.column.name) == ("model", state.view.column)
    assert split.cut == pytest.approx(dots.xs[deepest])
    assert penguins.canvas.rect().contains(penguins.card(state.view.selection.path).center().toPoint())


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
    app = open_window(model=fv.RandomForestClassifier(1000))
    tiles = app.turn_to("forest").gallery.tiles
    app.press(tiles, Qt.Key.Key_End)
    assert app.state.tree_index == 999
    assert 999 in tiles.in_view()
    assert len(tiles.in_view()) < 30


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
    app = open_window(mixed_table(0, classify), model=LEARNERS[name])
    page, run = app.turn_to("forest"), app.state.shown.run
    assert {bar.name for bar in page.importance.bars.bars} == set(run.dataset.schema.names)
    assert page.column.result.run is run
    assert page.gallery.isVisible() == (not run.model.is_single_tree)
    assert not page.mistakes.isVisible() or page.mistakes.result.run is run
    page = app.turn_to("evaluate")
    evaluated = page.confusion.confusion.evaluated if classify else page.residuals.scatter.evaluated
    assert evaluated is app.state.results.evaluated
    assert (page.confusion.isVisible(), page.residuals.isVisible()) == (classify, not classify)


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
