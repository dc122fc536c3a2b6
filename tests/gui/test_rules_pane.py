"""The rules that imitate the model, through clicks and keys."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

import forestviz as fv
from tests.tables import mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")


def open_rules(open_window, classify):
    model = (fv.RandomForestClassifier if classify else fv.RandomForestRegressor)(8, random_state=0)
    app = open_window(mixed_table(0, classify), "y", model=model)
    return app, app.turn_to("explain").rules


def test_a_click_or_a_key_selects_a_rule_s_rows_and_fewer_and_more_change_the_count(open_window):
    app, pane = open_rules(open_window, classify=True)
    assert len(pane.list.lines) == 6
    assert pane.caption.text().startswith("6 rules agree with the model on ")
    assert pane.caption.text().endswith("% of 60 test rows.")
    table_rows = app.state.results.dataset.table_rows
    app.click(pane.list.viewport(), pane.list.box(1).center())
    assert set(app.state.request.selected_rows.rows) == set(table_rows[pane.found.rules.rules[1].rows])
    app.press(pane.list, Qt.Key.Key_Down)
    assert set(app.state.request.selected_rows.rows) == set(table_rows[pane.found.rules.rules[2].rows])
    assert pane.list.current == 2
    app.window.controller.selection.clear()
    app.settle()
    assert pane.list.current == -1

    app.click(pane.more)
    assert len(pane.list.lines) == app.state.view.n_rules == 7
    for _ in range(6):
        app.click(pane.fewer)
    assert [line.terms for line in pane.list.lines] == [["All rows"]]
    assert not pane.fewer.isEnabled()
    assert not pane.open_button.isEnabled()
    assert b"All rows" in pane.figure().encoded(".svg")


def test_the_rules_open_as_a_tree_with_the_same_leaves_and_undo_goes_back(open_window):
    app, pane = open_rules(open_window, classify=False)
    before, rules = app.state.request.settings, pane.found.rules.rules
    assert "of the variance of the model's predictions on 60 test rows" in pane.caption.text()
    app.click(pane.open_button)
    run = app.state.shown.run
    assert app.state.view.page == "model"
    assert run.model.is_single_tree
    assert not run.dormant_edits
    leaves = run.model.trees[0].route(run.dataset.values).nodes
    by_leaf = {tuple(np.flatnonzero(leaves == leaf)) for leaf in set(leaves)}
    assert by_leaf == {tuple(rule.rows) for rule in rules}
    app.choose(app.window.menus.edit, "&Undo")
    assert app.state.shown.run.settings == before
