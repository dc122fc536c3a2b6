"""Monotonic constraints in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from forestviz.analysis.evaluation.sweep_values import sweepable
from forestviz.gui.views.columns import NAME, ROLE
from forestviz.storage.script import write_script
from forestviz.text.descriptions.changes import recipe_changes
from forestviz.text.descriptions.settings import settings_text

pytestmark = pytest.mark.usefixtures("few_trees")


def houses():
    """Houses of 120 to 150 m² happen to have sold for less than smaller ones."""
    rng = np.random.default_rng(0)
    area, age = rng.integers(40, 240, 400), rng.integers(80, size=400)
    price = 1500 * area - 60_000 * ((area > 120) & (area < 150)) - 500 * age + rng.normal(0, 9000, 400)
    town = rng.choice(["Ash", "Elm", "Oak"], 400)
    return pd.DataFrame({"area": area, "age": age, "town": town, "price": price.round(-2) + 80_000})


def steepest_fall(predict, table):
    grown = table.head(20).drop(columns="area").merge(pd.DataFrame({"area": range(40, 240)}), how="cross")
    return -np.diff(np.reshape(predict(grown[["area", "age", "town"]]), (20, -1))).min()


def list_menu(app, name):
    columns = app.window.data.columns
    point = columns.visualRect(columns.columns.index(columns.columns.names.index(name))).center()
    QApplication.sendEvent(
        columns.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
    )
    return app.shown(QMenu)


def test_a_price_that_falls_as_the_house_grows_is_made_to_only_rise_in_three_clicks(open_window):
    app = open_window(table := houses(), "price")
    assert steepest_fall(app.window.estimator.predict, table) > 10_000
    before = app.state.results.full_run
    effect = app.turn_to("explain").effect
    assert effect.picker.currentText() == "area"
    app.choose(effect.constraint.menu(), "The prediction only rises")  # One click opens it, and one chooses.
    assert steepest_fall(app.window.estimator.predict, table) == 0
    assert app.window.estimator.score(table[["area", "age", "town"]], table["price"]) > 0.85
    assert effect.constraint.caption == "↗ Only rises"

    run = app.state.results.full_run
    assert recipe_changes(before.recipe, run.recipe) == "Constraints None → only rises with area"
    assert "only rises with area" in settings_text(run.settings)
    exec(write_script(run.recipe, None), made := {})
    assert made["model"].monotonic_cst == app.window.estimator.monotonic_cst == {"area": 1}
    assert made["predictions"] == pytest.approx(app.window.estimator.predict(table[made["columns"]]))
    app.choose(app.window.menus.edit, "&Undo")
    assert app.state.results.full_run.settings == before.settings


def test_constraints_follow_the_learner_and_go_when_they_cannot_hold(open_window):
    table = houses()
    table["cost"] = pd.Categorical(np.where(table["price"] > 250_000, "high", "low"), ["low", "high"], True)
    app = open_window(table.drop(columns="price"), "cost", page="data")
    model, grid = app.window.model, app.window.pages["data"].columns.grid
    app.click(model.controls["algorithm"].buttons["c45"])
    menu = list_menu(app, "area")
    assert not menu.actions()[-1].isEnabled()
    menu.close()
    app.pick(model.learner, "Single tree")
    menu = list_menu(app, "town")
    assert "no order" in menu.actions()[-1].toolTip()
    menu.close()
    app.choose(list_menu(app, "area"), "The probability of “low” only falls")
    app.click_cell(grid, grid.names.index("age"), ROLE)
    app.choose(app.shown(QMenu), "The probability of “low” only rises")
    assert grid.cell_text(grid.names.index("area"), NAME) == "↘ area"

    app.pick(model.learner, "Random forest")  # It was left with C4.5.
    run, estimator = app.state.results.full_run, app.window.estimator
    assert (run.settings.learner, run.settings.directions) == ("forest", {"age": 1, "area": -1})
    assert (
        steepest_fall(lambda X: estimator.predict_proba(X)[:, list(estimator.classes_).index("high")], table)
        == 0
    )
    assert not model.controls["algorithm"].buttons["id3"].isEnabled()
    assert not sweepable(run.settings, 3).keys() & {"algorithm", "monotonic_cst"}

    app.window.controller.table.change_role("age", "ignored")
    assert app.settle().state.results.full_run.settings.directions == {"area": -1}
    assert "“age” no longer applies" in app.state.status.announcement
    app.pick(app.window.data.target, "town")
    assert (app.state.status.error, app.state.results.full_run.dataset.task.target) == ("", "town")
    assert not model.constraints.isVisible()
