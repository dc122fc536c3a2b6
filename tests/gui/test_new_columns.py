"""New columns, yes-or-no and logarithm targets, and holding out in order, by mouse and keyboard."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu
from xgboost import XGBRegressor

import forestviz as fv
from forestviz.analysis.rows import formula_preview
from forestviz.analysis.surface.sketch import Sketch
from forestviz.gui.parts.formula_dialog import FormulaDialog, ask_for_formula
from forestviz.gui.views.columns import ROLE
from forestviz.table.formulas import columns
from forestviz.table.formulas.columns import Formula
from forestviz.text.descriptions.formulas import insertions
from tests.gui.made_up_language import look_at
from tests.tables import flights

ENTER = Qt.Key.Key_Return


@pytest.fixture
def app(open_window):
    return open_window(flights(), "delay", model=fv.RandomForestRegressor(5, max_depth=4))


def click_entry(app, text):
    menu = app.shown(QMenu)
    app.click(
        menu, menu.actionGeometry(next(each for each in menu.actions() if text in each.text())).center()
    )


def test_delayed_over_an_hour_takes_three_clicks(app):
    panel, minutes = app.window.data, flights()["delay"]
    app.click(panel.target_menu)
    click_entry(app, "Predict yes or no: delay > ")
    first = app.state.shown.run.dataset
    assert 0.35 < first.targets.mean() < 0.65
    app.click(panel.target_note.change)
    field = app.shown(FormulaDialog).formula
    app.qtbot.keyClicks(field, "60")
    app.press(field, ENTER)

    dataset = app.state.shown.run.dataset
    assert (dataset.task.target, dataset.classes) == ("delay > 60", ("no", "yes"))
    assert (dataset.targets == (minutes[dataset.table_rows] > 60)).all()
    assert len(dataset.targets) == minutes.count()
    assert dataset.schema.names == ["day", "origin", "distance", "air time", "wind"]
    assert "“delay” is not used" in panel.notices.text()
    assert set(app.window.estimator.predict(flights().drop(columns="delay"))) == {"no", "yes"}

    for target in (first.task.target, "delay"):
        app.choose(app.window.menus.edit, "&Undo")
        assert app.state.shown.run.dataset.task.target == target
    assert not app.state.results.dataset.source.formulas


def test_a_column_is_written_previewed_and_removed_off_the_windows_thread(app, monkeypatch):
    threads, evaluate = set(), columns.evaluate

    def watched(*arguments):
        threads.add(threading.current_thread())
        return evaluate(*arguments)

    for module in (columns, formula_preview):
        monkeypatch.setattr(module, "evaluate", watched)
    app.choose(app.window.menus.edit, "&New column")
    dialog = app.shown(FormulaDialog)
    app.pick(
        dialog.functions,
        next(filter(lambda text: text.startswith("log("), map(dialog.functions.itemText, range(20)))),
    )
    app.pick(dialog.columns, "air time")
    app.qtbot.keyClicks(dialog.formula, " - orgin")
    app.press(dialog.formula, ENTER)
    assert dialog.problem.text() == "There is no column “orgin”. Did you mean origin?"
    assert dialog.formula.extraSelections()[0].cursor.selectedText() == "orgin"
    app.press(dialog.formula, *[Qt.Key.Key_Backspace] * 5, Qt.Key.Key_6, Qt.Key.Key_0)
    times = flights()["air time"]
    assert f"is missing in {(times <= 60).sum()} rows because of the logarithm" in dialog.notes.text()
    assert float(dialog.rows.cell_text(0, 1)) == pytest.approx(np.log(times[0] - 60))
    app.qtbot.keyClicks(dialog.name, "long")
    app.click(dialog.add)
    assert app.state.shown.run.model.schema.names[-1] == "long"
    assert threading.main_thread() not in threads

    grid = app.turn_to("data").columns.grid
    app.window.controller.view.plot_column("long")
    app.click_cell(grid, 6, ROLE)
    click_entry(app, "Remove the column")
    assert "long" not in app.state.shown.run.dataset.source.frame


def test_the_logarithm_takes_two_clicks_and_belongs_to_one_target(app):
    def ask():
        app.click(app.window.data.target_menu)
        click_entry(app, "Learn its logarithm")

    ask()
    assert "it is negative in" in app.state.status.error and not app.state.request.settings.log_target
    app.pick(app.window.data.target, "distance")
    ask()
    app.window.controller.settings.choose_learner("tree")
    assert app.settle().state.shown.run.model.combiner.logarithm is not None
    assert app.window.data.target_note.line.text == "Learned as its logarithm"
    app.pick(app.window.data.target, "delay")
    assert app.state.shown.run.dataset.task.target == "delay" and not app.state.status.error


def test_constraints_edits_and_costs_follow_new_names(app):
    controller = app.window.controller

    def rename(old, new):
        ask_for_formula(controller, app.window, replacing=old)
        dialog = app.shown(FormulaDialog)
        dialog.name.selectAll()
        app.qtbot.keyClicks(dialog.name, new)
        app.click(dialog.add)

    for formula, as_target in ((Formula("gust", "wind * 2"), False), (Formula("late", "delay > 60"), True)):
        controller.table.set_formula(formula, as_target=as_target)
        app.settle()
    controller.settings.constrain("gust", 1)
    controller.settings.add_edit(fv.Edit(0, (), "gust"))
    controller.settings.add_edit(fv.Edit(0, (0,), via=("gust",)))
    app.settle()
    controller.deciding.set_cost("yes", 5)
    before = app.settle().state.shown.run

    rename("gust", "breeze")
    rename("late", "overdue")
    after = app.state.shown.run
    assert (after.dataset.task.target, after.settings.directions) == ("overdue", {"breeze": 1})
    assert after.settings.edits == (fv.Edit(0, (), "breeze"), fv.Edit(0, (0,), via=("breeze",)))
    assert after.decision == before.decision and 5 in after.decision.costs

    for _ in range(2):
        app.choose(app.window.menus.edit, "&Undo")
    back = app.state.shown.run
    assert (back.settings, back.decision) == (before.settings, before.decision)


def test_the_highest_values_are_held_out_from_the_menu(app):
    app.choose(app.window.data.held_by.menu(), "The highest by wind")
    dataset = app.state.shown.run.dataset
    winds = flights()["wind"][dataset.table_rows]
    assert winds.iloc[: dataset.n_training].max() < winds.iloc[dataset.n_training :].min()
    app.choose(app.window.data.held_by.menu(), "At random")
    assert "wind" in app.state.shown.run.model.schema.names


def test_formulas_follow_painting(open_window):
    app = open_window(flights().drop(columns="day"), "origin", model=fv.DecisionTreeClassifier(max_depth=2))
    controller = app.window.controller
    controller.table.set_formula(Formula("speed", "distance / `air time`"))
    app.settle()
    controller.view.choose_surface(axes=("distance", "wind"))
    scene = app.settle().surface.surface_grid.scene
    frame = Sketch.over(scene, *controller.table.latest).add(np.array([[900.0, 3.0]]), "JFK").source.frame
    assert frame["speed"].iloc[-1] == 900 / frame["air time"].iloc[-1]
    controller.view.choose_surface(axes=("speed", "wind"))
    with pytest.raises(fv.DataError, match="cannot be painted"):
        Sketch.over(app.settle().surface.surface_grid.scene, *controller.table.latest)


def test_the_dialog_is_translated(shown_text, app):
    for text in ("", "distance / 0", "origin + 1"):
        ask_for_formula(app.window.controller, app.window, text)
        app.settle().shown(FormulaDialog).grab()
        look_at(app, shown_text)
        app.shown(FormulaDialog).reject()
    assert shown_text.untranslated(flights(), also=" ".join(insertions())) == []


def test_an_imported_model_can_read_a_formula_column(open_window, tmp_path):
    table = flights().dropna()
    X = table[["wind"]].assign(speed=table["distance"] / table["air time"])
    (model := XGBRegressor(n_estimators=3, n_jobs=1).fit(X, table["delay"])).save_model(
        tmp_path / "model.json"
    )
    app = open_window(table, "delay", model=fv.DecisionTreeRegressor(max_depth=1))
    app.window.controller.table.set_formula(Formula("speed", "distance / `air time`"))
    app.settle().window.controller.opening.open(tmp_path / "model.json")
    assert app.settle().state.imported_run is not None
    assert app.window.estimator.predict(table) == pytest.approx(model.predict(X), abs=1e-3)
