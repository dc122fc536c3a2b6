import threading
from dataclasses import replace
from functools import partial

import pytest

import forestviz as fv
from forestviz.analysis.evaluation import sweeping
from forestviz.analysis.scoring.scores import BRIER
from forestviz.analysis.tuning.search import search
from forestviz.gui.views.evaluate import search as search_view
from forestviz.gui.views.evaluate.past_runs import MODEL
from tests.clocks import ticking
from tests.tables import mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.fixture(autouse=True)
def search_seconds(monkeypatch):
    monkeypatch.setattr(search_view, "SECONDS", 150)
    monkeypatch.setattr(search_view, "search", partial(search, clock=ticking()))


@pytest.fixture
def app(open_window):
    return open_window(mixed_table(0, False), "y", fv.RandomForestRegressor(5, max_depth=1), page="evaluate")


def wait_for_cancel(cancel):
    while True:
        cancel.check()
        threading.Event().wait(0.005)


def test_one_button_finds_a_better_model_and_one_undo_goes_back(app):
    before = app.state.request.settings
    app.improve("runs")
    app.turn_to("model")
    app.window.controller.view.offer_search()
    view = app.settle().window.pages["evaluate"].improve.search
    app.click(view.start)
    assert view.best.isVisible() and float(view.best.value.text) < float(view.current.value.text)
    assert app.state.request.settings == before
    app.click(view.use)
    assert app.state.shown.run.settings == view.found.best.settings != before
    assert not view.use.isEnabled()
    app.choose(app.window.menus.edit, "&Undo")
    assert app.state.shown.run.settings == before and view.use.isEnabled()


def test_cancel_keeps_the_best_so_far_until_the_columns_change(app, monkeypatch, qtbot):
    whole = search_view.search

    def endless(*arguments):
        yield from whole(*arguments)
        wait_for_cancel(arguments[4])

    monkeypatch.setattr(search_view, "search", endless)
    view = app.improve("search")
    view.start.click()
    qtbot.waitUntil(view.use.isVisible, timeout=30_000)
    assert view.best.name.text == "Best so far"
    app.click(view.cancel)
    assert view.best.isVisible() and view.use.isEnabled() and not view.cancel.isVisible()
    recipe = app.state.recipe
    app.window.controller.training.adopt(
        recipe._replace(task=replace(recipe.task, ignored=frozenset({"town"})))
    )
    app.settle()
    assert view.start.isVisible() and not view.use.isVisible()


def test_beside_an_imported_model_the_search_leaves_out_the_new_test_rows(open_window):
    from sklearn.tree import DecisionTreeRegressor

    table = mixed_table(0, False)[["length", "count", "y"]]
    imported = DecisionTreeRegressor(max_depth=2).fit(table[["length", "count"]], table["y"])
    app = open_window(table, "y", imported, page="evaluate")
    before, view = app.state.shown.run, app.improve("search")
    app.click(view.start)
    app.click(view.use)
    own = app.state.shown.run
    assert app.state.results.pinned is before and own.settings == view.found.best.settings
    assert own.dataset.n_test and own.dataset.training.checksum == view.found.dataset.training.checksum
    app.choose(app.window.menus.edit, "&Undo")
    assert app.state.shown.run is before


def test_a_sweep_keeps_its_finished_points(open_window, monkeypatch, qtbot):
    app = open_window(model=fv.DecisionTreeClassifier(), page="evaluate")
    fit_in_steps = sweeping.fit_in_steps

    def stuck_at_the_third(training, settings, cancel, earlier):
        if settings.max_leaf_nodes not in (2, 4):
            wait_for_cancel(cancel)
        return fit_in_steps(training, settings, cancel, earlier)

    def n_points():
        return 0 if view.sweep is None else (view.sweep.curves[BRIER].validation >= 0).sum()

    monkeypatch.setattr(sweeping, "fit_in_steps", stuck_at_the_third)
    view = app.improve("sweep")
    view.setting.chosen.emit("max_leaf_nodes")
    qtbot.waitUntil(lambda: n_points() == 2 and view.job.cancel.isVisible(), timeout=30_000)
    app.click(view.job.cancel)
    app.turn_to("data")
    app.improve("sweep")
    app.click_plot(view.plot, 1, view.sweep.curves[BRIER].validation[1])
    assert app.state.shown.run.settings.max_leaf_nodes == 4
    assert n_points() == 2 and "so far at 4" in view.caption.text()
    axis = view.plot.x_axis
    ((spacing, ticks),) = axis.tickValues(*axis.range, axis.width())
    assert axis.tickStrings(ticks, 1, spacing)[-1] == "∞"


def test_runs_name_the_columns_and_weights_that_differ(open_window):
    table = mixed_table(0, False).assign(size=[1.0, 2.5] * 120)
    app = open_window(table, "y", fv.DecisionTreeRegressor(), page="evaluate")
    first = app.state.recipe
    for changes in ({"ignored": frozenset({"town"})}, {"weight": "size"}, {}):
        app.window.controller.training.adopt(first._replace(task=replace(first.task, **changes)))
        app.settle()
    listed = app.improve("runs").table
    details = {
        listed.cell_text(row, MODEL).split("\n")[1].split(",")[0] for row in range(len(listed.past_runs))
    }
    assert {"Without town", "Weighted by size"} <= details
