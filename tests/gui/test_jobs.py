"""Whole pieces of work, from start to end."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import forestviz as fv
from forestviz.gui.views.evaluate.past_runs import RESTORE
from forestviz.resources import shipped_lessons
from tests.gui.driver import answer


def test_an_engineer_replaces_a_split_on_noise_compares_and_comes_back(open_window, tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(600, 4)), columns=["signal", "noise1", "noise2", "noise3"])
    table["y"] = table["signal"] + random.normal(0, 0.3, 600) > 0
    app = open_window(table, model=fv.RandomForestClassifier(20, max_features=1, max_depth=3, random_state=0))
    debugger, bar = app.inspector.node_page.debugger, app.window.edits
    app.click(app.tree.noise)
    app.click(app.tree.corner.next_noise)
    assert app.state.shown.routed.column_name(app.state.node).startswith("noise")
    assert debugger.reality.text.startswith("Likely noise")
    assert debugger.report.real_share == pytest.approx(app.canvas.overlay.shares[app.state.node])

    app.click(debugger.candidates, debugger.candidates.box(0).center())
    app.click(debugger.use)
    assert app.state.shown.routed.column_name(app.state.node) == "signal"
    assert debugger.report.real_share > 0.5
    before, after = (
        f"{run.curves.own['test'][0, 0]:.1%}" for run in (bar.change.before, app.state.shown.run)
    )
    assert bar.own.text.startswith(f"Tree 1 alone: test error {before} → {after}")

    app.click(bar.compare)
    assert (
        app.page.pinned.tree.canvas.projection.layout.routed.column_name(app.page.pinned.tree.canvas.selected)
        != "signal"
    )
    app.window.document.save_to(path := tmp_path / "work.forestviz")
    saved, again = app.settle().state, open_window(path)
    assert (
        again.state.results.pinned.model.trees[0].to_text() == saved.results.pinned.model.trees[0].to_text()
    )
    assert again.window.pin_bar.where.text == app.window.pin_bar.where.text
    assert [each.recipe[1:] for each in again.state.results.past_runs] == [
        each.recipe[1:] for each in saved.results.past_runs
    ]
    runs = again.improve("runs")
    again.click_cell(runs.table, 1, RESTORE)
    assert not again.state.request.settings.edits


def test_an_analyst_finds_typing_errors_and_leaves_them_out(open_window, tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"area": random.random(500) * 100, "age": random.random(500)})
    table["cost"] = table["area"] * 20 + random.normal(0, 100, 500)
    table.loc[typos := [7, 80, 300], "cost"] = 90_000
    app = open_window(table, model=fv.RandomForestRegressor(20, max_features=None, random_state=0))
    assert "such as 90000" in app.window.data.notices.text()
    rows = app.turn_to("data").rows
    before = rows.grid.scored_table.result("role")
    app.qtbot.keyClicks(rows.filter, "cost > 50000")
    app.settle().click(rows.select)
    app.click(app.inspector.rows_page.leave_out)
    assert app.window.data.notices.text() == "You left out 3 rows."
    assert np.flatnonzero(rows.grid.scored_table.result("role") != before).tolist() == typos
    assert app.state.shown.run.curves.score["test"][0] < 200**2

    app.choose(app.window.menus.export, "Copy as")
    answer(app, "rows inside")
    exec(QApplication.clipboard().text(), script := {})
    by_all_trees = rows.grid.scored_table.result("predicted by") == "all trees"
    np.testing.assert_allclose(
        script["predictions"][by_all_trees], rows.grid.scored_table.result("prediction")[by_all_trees]
    )
    app.window.document.save_to(path := tmp_path / "work.forestviz")
    app.settle()
    again = open_window(path)
    assert again.state.request.task.left_out == tuple(typos)
    again.choose(again.window.menus.edit, "&Put all")
    assert len(again.state.shown.run.dataset.targets) == 500


def test_a_split_is_replaced_by_keyboard_alone(open_window):
    app = open_window(model=fv.DecisionTreeClassifier(max_depth=2))
    app.choose(app.window.menus.edit, "Try another")
    second = app.inspector.node_page.debugger.report.audit.candidates[1].feature
    app.press(app.window.focusWidget(), Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert app.state.shown.routed.tree.split(0).feature == second


def test_a_teacher_sees_two_surfaces_alike_and_can_go_back_a_lesson(open_window):
    sixth, seventh = shipped_lessons()[6:8]
    app = open_window(seventh)
    app.choose(app.window.menus.view, "&Present")
    app.click(app.window.lesson.back)
    assert (app.state.layout.lesson.lesson.path, app.state.layout.lesson.number) == (sixth, 7)
    assert app.page.pinned.surface.width() == pytest.approx(app.surface.width(), abs=2)
