"""What the window makes of orders, codes, spellings, targets and dates."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt

import forestviz as fv
from forestviz.analysis.surface.scenes import Scene, SurfaceChoice
from forestviz.analysis.surface.sketch import Sketch
from forestviz.gui.views.columns import KIND
from forestviz.gui.widgets.ordering import OrderDialog
from tests.gui.test_data_page import change
from tests.gui.test_debugger import debugger, drag_cut_to
from tests.tables import run_on

pytestmark = pytest.mark.usefixtures("few_trees")

METALS = ["tin", "copper", "silver", "gold"]


def take(app, label):
    app.click(next(button for button in app.window.data.notices.buttons if button.text() == label))


def undo(app):
    app.choose(app.window.menus.edit, "&Undo")


@pytest.fixture
def medals():
    random = np.random.default_rng(0)
    metal, size = random.choice(METALS, 200), random.choice(["small", "medium", "large"], 200)
    return pd.DataFrame({"metal": metal, "size": size, "y": np.isin(metal, METALS[2:])})


def test_a_code_is_named_and_one_click_treats_it_as_missing(open_window):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.integers(600, 1400, 300), "y": random.random(300)})
    table[::9] = -200
    app = open_window(table, model=fv.DecisionTreeRegressor(max_depth=2))
    notes = app.window.data.notices
    assert notes.text().startswith("-200 lies far from the other values of “x”, “y”.")
    assert not app.state.results.dataset.leaks
    take(app, "Treat as missing")
    assert app.state.shown.run.dataset.targets.min() > 0
    assert app.state.results.dataset.source.frame.isna().sum().tolist() == [34, 34]
    undo(app)
    assert app.state.shown.run.dataset.targets.min() == -200
    take(app, "Treat as missing")
    take(app, "Use the numbers again")
    pd.testing.assert_frame_equal(app.state.shown.run.dataset.source.frame, table)


def test_spellings_of_a_class_are_one_class_with_a_way_back(open_window):
    answers = ["yes", "yes", "Yes", "YES", "no", "no"] * 10
    app = open_window(pd.DataFrame({"x": np.arange(60) % 6, "other": answers, "y": answers}))
    data = app.window.data
    assert app.state.shown.run.model.classes == ("no", "yes")
    assert "“yes”, “YES”, “Yes” are treated as one class" in data.notices.text()
    take(app, "Keep them apart")
    assert app.state.shown.run.model.classes == ("YES", "Yes", "no", "yes")
    app.pick(data.target, "other")
    assert app.state.shown.run.model.classes == ("no", "yes")
    app.pick(data.target, "y")
    assert len(app.state.shown.run.model.classes) == 4
    take(app, "Merge them")
    assert app.state.shown.run.model.classes == ("no", "yes")


def test_spellings_in_a_feature_are_merged_on_request(open_window):
    homes = ["rent", "rent", "RENT", "owner", "owner"] * 12
    app = open_window(pd.DataFrame({"home": homes, "y": np.arange(60) % 2}))
    notes = app.window.data.notices
    assert "In “home”, some values differ only in spelling, such as “rent” and “RENT”." in notes.text()
    take(app, "Merge them")
    assert set(app.state.shown.run.dataset.source.frame["home"]) == {"rent", "owner"}
    assert "“rent”, “RENT” are treated as one value" in notes.text()
    take(app, "Keep them apart")
    assert set(app.state.shown.run.dataset.source.frame["home"]) == set(homes)


def test_a_guessed_target_is_pointed_out_until_it_is_changed(open_window):
    app = open_window(
        pd.DataFrame({"Survived": [0, 1, 1] * 5, "age": range(20, 35), "port": list("SCQQS") * 3})
    )
    assert app.window.data.target.currentText() == "Survived"
    assert "“Survived” seems to be the column to predict" in app.window.data.notices.text()
    app.pick(app.window.data.target, "port")
    assert "seems to be" not in app.window.data.notices.text()


def test_the_date_that_holds_rows_out_is_not_a_feature(open_window):
    days = pd.date_range("2024-01-01", periods=80)
    app = open_window(pd.DataFrame({"day": days, "n": np.arange(80) % 7, "y": np.arange(80) % 2}))
    data = app.window.data
    app.choose(data.held_by.menu(), "The latest by day")
    assert app.state.shown.run.model.schema.names == ["n"]
    assert "“day” is not used" in data.notices.text()
    app.choose(data.held_by.menu(), "Whole groups of n")
    assert app.state.shown.run.model.schema.names == ["day", "n"]
    undo(app)
    app.click(data.columns.viewport(), QPoint(40, 10))
    assert app.state.request.task.held_by == "day"
    assert app.state.shown.run.model.schema.names == ["day", "n"]


def test_the_user_puts_levels_in_order_and_they_are_cut(open_window, medals):
    app = open_window(medals, model=fv.DecisionTreeClassifier())
    app.turn_to("data")
    change(app, "size", KIND, "Ordered")
    assert app.shown(OrderDialog) is None
    change(app, "metal", KIND, "Ordered")
    dialog = app.shown(OrderDialog)
    app.press(dialog.levels, Qt.Key.Key_Down)
    app.click(dialog.down)
    app.press(dialog.levels, Qt.Key.Key_End)
    for _ in range(4):
        app.click(dialog.up)
    app.click(dialog.down)
    app.click(dialog.use)
    assert app.state.shown.run.model.schema[0].categories == ("copper", "tin", "silver", "gold")
    change(app, "metal", KIND, "Change the order")
    dialog = app.shown(OrderDialog)
    app.click(dialog.down)
    app.click(dialog.use)
    assert app.state.shown.run.model.schema[0].categories == tuple(METALS)
    app.turn_to("model")
    assert app.inspector.node_page.title.text == "metal ≤ copper"


@pytest.mark.parametrize("algorithm", ["cart", "c45"])
def test_a_cut_is_dragged_along_the_levels(open_window, medals, algorithm):
    medals["metal"] = fv.as_kind(medals["metal"], "ordered", METALS)
    app = open_window(medals, model=fv.DecisionTreeClassifier(algorithm=algorithm))
    split_editor = debugger(app).split_editor
    assert split_editor.threshold_plot.to_x(app.state.shown.routed.tree.split(0).cut) == pytest.approx(
        split_editor.threshold_plot.width() / 2
    )
    drag_cut_to(app, 2.5)
    app.click(debugger(app).use)
    assert app.inspector.node_page.title.text == "metal ≤ silver"


def test_painting_keeps_a_column_ordered(medals):
    medals["metal"] = fv.as_kind(medals["metal"], "ordered", METALS)
    run = run_on(medals, fv.DecisionTreeClassifier())
    scene = Scene.of(run, SurfaceChoice(axes=("metal", "size")), None)
    painted = Sketch.over(scene, *run.recipe[:2]).add(np.array([[2.8, 0.2]]), "False").source.frame
    assert painted.iloc[-1].tolist() == ["gold", "small", "False"]
    assert painted["metal"].dtype == medals["metal"].dtype


@pytest.mark.parametrize("algorithm", ["cart", "c45"])
def test_every_page_shows_ordered_columns(open_window, medals, algorithm):
    medals["metal"] = fv.as_kind(medals["metal"], "ordered", METALS)
    medals["y"] = fv.as_kind(medals["y"], "ordered", [True, False])
    app = open_window(medals, model=fv.RandomForestClassifier(5, algorithm=algorithm, max_features=None))
    assert app.state.shown.run.model.classes == ("True", "False")
    assert app.state.shown.routed.region(1, 0) == [(-0.5, 1.5)]
    assert sorted(app.surface.surface_grid.values.shape[:2]) == [3, 4]
    for page in ("forest", "evaluate", "data"):
        app.turn_to(page)
    page = app.window.pages["data"]
    assert page.columns.grid.profiles.pictures["metal"].labels == ("tin", "gold")
    app.click_cell(page.rows.grid, 0, 1)
    app.type_into(app.inspector.row_page.waterfall.line_of("metal"), "gold")
    assert app.state.followed_values(app.state.results.dataset)[0, 0] == 3
    assert not app.state.status.error
