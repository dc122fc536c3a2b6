import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt

import forestviz as fv
from forestviz.analysis.explain import drivers as sampling
from forestviz.analysis.explain.contributions import contributions_of
from forestviz.analysis.rowset import RowSet
from forestviz.workers import Cancel
from tests.gui.exported import exported_svg
from tests.tables import LEARNERS, mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.fixture
def penguins(open_window):
    return open_window(page="explain")


@pytest.fixture
def page(penguins):
    return penguins.turn_to("explain")


@pytest.fixture
def planted(open_window):
    """Only `a` and `b` act together. The towns' effects have no order, and `a` has outliers and blanks."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform(-1, 1, (800, 3)), columns=list("abc"))
    towns = random.integers(5, size=800)
    table["town"] = [f"The town with number {town}" for town in towns]
    table["y"] = 6 * (table["a"] > 0) * (table["b"] > 0) + table["c"] + np.array([1, 3, 0, 4, 2])[towns]
    table.loc[:2, "a"], table.loc[3:9, "a"] = 1e6, np.nan
    app = open_window(table, "y", model=fv.GradientBoostingRegressor(30, learning_rate=0.3, max_depth=3))
    app.window.controller.table.change_task(held_out=0)
    return app.settle()


def choose(app, segments, value):
    if segments.chooser.isVisible():
        app.choose(segments.chooser.menu(), segments.buttons[value].text())
    else:
        app.click(segments.buttons[value])


def test_the_shuffled_ranking_puts_a_noise_column_with_many_values_last(open_window):
    random = np.random.default_rng(0)
    table = pd.DataFrame({name: random.integers(2, size=1500) for name in "abc"})
    table["y"] = np.where((table.sum(axis=1) >= 2) ^ (random.random(1500) < 0.15), "yes", "no")
    table["noise"] = random.random(1500)
    app = open_window(table, "y", model=fv.RandomForestClassifier(20, random_state=0), page="explain")
    drivers = app.turn_to("explain").drivers
    assert drivers.swarms.names[-1] == "noise"
    choose(app, drivers.method, "permutation")
    assert drivers.bars.bars[-1].name == "noise"
    choose(app, drivers.method, "impurity")
    assert drivers.bars.bars[0].name == "noise"
    assert (drivers.bars.isVisible(), drivers.swarms.isVisible()) == (True, False)


def test_the_dots_of_a_test_row_sum_to_its_probability_of_the_chosen_class(penguins, page):
    penguins.choose(page.drivers.label.menu(), "Gentoo")
    swarms, run = page.drivers.swarms, penguins.state.shown.run
    lines = [swarms.swarm_at(place) for place in range(len(swarms.names))]
    rows = lines[0].rows
    assert sorted(rows) == list(range(run.dataset.n_training, len(run.dataset.targets)))
    percentages = 100 * run.model.predict(run.dataset.values[rows])[:, run.model.classes.index("Gentoo")]
    assert np.ptp(percentages - sum(line.xs for line in lines)) < 1e-7
    sizes = [np.abs(line.xs).mean() for line in lines]
    assert sizes == sorted(sizes, reverse=True)
    assert [float(text) for text in swarms.texts] == pytest.approx(sizes, abs=0.051)
    assert "Gentoo" in page.drivers.caption.text() and f"{len(rows)} test rows" in page.drivers.caption.text()


def test_a_dot_selects_its_row_by_mouse_or_keys(penguins, page):
    swarms, dataset = page.drivers.swarms, penguins.state.results.dataset
    (xs, ys), line = swarms.pixels(1), swarms.swarm_at(1)
    *_, second, last = np.argsort(line.xs, kind="stable")
    point = QPointF(xs[last], ys[last]).toPoint()
    hit = swarms.row_at(QPointF(point))
    assert line.xs[line.rows == hit] == pytest.approx(line.xs[last], rel=0.05)
    assert swarms.tip_at(point).startswith(f"Row {dataset.table_rows[hit] + 1} (test)")
    penguins.click(swarms.viewport(), point)
    assert penguins.state.view.selection.row == dataset.table_rows[hit]
    assert penguins.state.view.column == swarms.names[1]
    assert swarms.swarm_at(1).ring == pytest.approx(line.xs[line.rows == hit][0])
    penguins.window.controller.selection.clear()
    penguins.press(swarms, Qt.Key.Key_Left, Qt.Key.Key_Left)
    assert penguins.state.view.selection.row == dataset.table_rows[line.rows[second]]
    penguins.press(swarms, Qt.Key.Key_Down)
    assert penguins.state.view.column == page.effect.picker.currentText() == swarms.names[2]


def test_selected_rows_stand_out_and_a_training_row_is_ringed(penguins, page):
    run, swarms = penguins.state.shown.run, page.drivers.swarms
    rows = swarms.swarm_at(0).rows
    penguins.window.controller.selection.select_rows(RowSet(run.dataset.table_rows[rows[:5]]))
    penguins.settle()
    assert np.flatnonzero(~swarms.swarm_at(0).is_faint).tolist() == [0, 1, 2, 3, 4]
    penguins.window.controller.selection.select_row(int(run.dataset.table_rows[0]))
    penguins.settle()
    own = contributions_of(run.model, run.dataset.values[:1], page.drivers.result.label, Cancel())
    feature = run.dataset.schema.position(swarms.names[0])
    assert swarms.swarm_at(0).ring == pytest.approx(100 * own.values[0, feature])
    assert page.effect.marks.rings[0].ys == pytest.approx([100 * own.values[0, feature]])


def test_the_panes_share_contributions_that_grow_by_blocks(open_window, monkeypatch):
    penguins, sizes = open_window(), []

    def counted(model, values, *others):
        sizes.append(len(values))
        return contributions_of(model, values, *others)

    monkeypatch.setattr(sampling, "contributions_of", counted)
    monkeypatch.setattr(sampling, "_FIRST_WORK", 0)
    page = penguins.turn_to("explain")
    penguins.press(page.drivers.swarms, Qt.Key.Key_Down)
    n_test = penguins.state.results.dataset.n_test
    assert sizes[0] == 16 and sizes.count(16) == 1 and set(sizes) == {16, n_test - 16}
    n_calls = len(sizes)
    penguins.press(page.drivers.swarms, Qt.Key.Key_Down)
    assert len(sizes) == n_calls
    assert len(page.effect.result.drivers.rows) == n_test


def test_a_click_on_a_column_draws_its_effect(penguins, page):
    choose(penguins, page.drivers.method, "permutation")
    choose(penguins, page.effect.method, "dependence")
    bars = page.drivers.bars
    assert penguins.state.view.column == page.drivers.swarms.names[0]
    penguins.click(bars.viewport(), bars.box(1).center())
    run, dependence = page.effect.result.run, page.effect.result.dependence
    assert run.dataset.schema[dependence.feature].name == bars.bars[1].name
    rows = run.dataset.values[dependence.rows].copy()
    rows[:, dependence.feature] = dependence.grid[3]
    drawn = page.effect.marks.mean.getData()[1][3]
    label = run.model.classes.index(page.effect.label.text().split()[0])
    assert drawn == pytest.approx(run.model.predict(rows)[:, label].mean())


def test_the_effect_follows_another_table_while_it_fills_the_page(penguins, page):
    penguins.click(page.effect.fill_button)
    penguins.choose(penguins.window.menus.samples, "Wine")
    assert page.effect.result.run is penguins.state.shown.run


def test_a_click_on_a_cut_opens_its_node(penguins, page):
    choose(penguins, page.effect.method, "dependence")
    assert not page.effect.cuts.isVisible()
    penguins.click(page.effect.fill_button)
    dots, deepest = page.effect.cuts.dots, page.effect.result.cuts.depths.argmax()
    penguins.click_plot(page.effect.cuts, dots.xs[deepest], dots.ys[deepest])
    state = penguins.state
    split = state.shown.routed.tree.split(state.node)
    assert (state.view.page, split.column.name) == ("model", state.view.column)
    assert split.cut == pytest.approx(dots.xs[deepest])
    assert penguins.canvas.rect().contains(penguins.card(state.view.selection.path).center().toPoint())


def test_the_effect_names_its_partner_and_what_its_axis_leaves_out(planted):
    effect = planted.turn_to("explain").effect
    planted.pick(effect.picker if effect.picker.isVisible() else effect.side_picker, "a")
    text = effect.caption.text()
    assert "800 training rows" in text and "The colour shows b," in text
    assert "leaves out 3 rows" in text and "7 rows with a missing value" in text
    assert effect.plot.box.viewRange()[0][1] < 2
    at = np.nanargmax(effect.marks.dots.xs)
    planted.click_plot(effect.plot, effect.marks.dots.xs[at], effect.marks.dots.ys[at])
    assert planted.state.results.dataset.source.frame["a"][planted.state.view.selection.row] > 0.95
    choose(planted, effect.method, "dependence")
    assert "The axis stops at" in effect.caption.text()


def test_categories_are_sorted_by_effect_with_whole_names_in_a_figure(planted):
    effect = planted.turn_to("explain").effect
    planted.window.controller.view.choose_column("town")
    for kind in ("dependence", "contribution"):
        choose(planted.settle(), effect.method, kind)
        assert effect.swarms.isVisible() and not effect.plot.isVisible()
        assert effect.swarms.names == [f"The town with number {town}" for town in (3, 1, 4, 0, 2)]
        drawing = exported_svg(planted, effect).decode()
        assert all(name in drawing for name in effect.swarms.names)


def test_a_planted_pair_ranks_first_and_a_click_opens_its_surface(planted):
    lines = planted.turn_to("explain").interactions.lines
    assert set(lines.pairs[0][:2]) == {"a", "b"}
    planted.click(lines.viewport(), lines.box(0).center())
    assert planted.state.view.page == "model"
    assert set(planted.surface.surface_grid.scene.axes) == {"a", "b"}
    planted.turn_to("explain")
    planted.press(lines, Qt.Key.Key_Down)
    assert planted.state.view.page == "explain"
    planted.press(lines, Qt.Key.Key_Return)
    assert planted.surface.surface_grid.scene.axes == lines.pairs[1][:2]


def test_stumps_have_no_pairs_and_no_partner(open_window):
    app = open_window(
        mixed_table(0, False), model=fv.GradientBoostingRegressor(8, max_depth=1), page="explain"
    )
    page = app.turn_to("explain")
    assert page.interactions.caption.text().startswith("No two columns act together")
    assert page.effect.result.partner is None


@pytest.mark.parametrize("name", LEARNERS)
def test_the_page_fills_for_every_learner(open_window, name):
    app = open_window(mixed_table(0, "number" not in name), model=LEARNERS[name], page="explain")
    page, run = app.turn_to("explain"), app.state.shown.run
    assert set(page.drivers.swarms.names) == set(run.dataset.schema.names)
    assert page.effect.result.run is page.interactions.result.run is run
    app.window.controller.view.rank_by("permutation")
    app.window.controller.view.show_effect_as("dependence")
    app.settle()
    assert {bar.name for bar in page.drivers.bars.bars} == set(run.dataset.schema.names)
    assert page.effect.result.run is run
