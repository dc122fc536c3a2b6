"""Costs and the threshold, set with real clicks and keys, and followed through the window."""

import html

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication
from sklearn.base import clone
from sklearn.ensemble import GradientBoostingClassifier

import forestviz as fv
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.scoring.text import amount_text
from forestviz.gui.files.applying import AppliedDialog
from forestviz.model.decision import NO_DECISION
from forestviz.text.descriptions.nodes import node_gist
from tests.gui.driver import Driver
from tests.tables import loans_table, mixed_table

COLUMNS = ["debt", "income", "home"]


def type_cost(app, field, text):
    app.click(field)
    field.selectAll()
    app.qtbot.keyClicks(field, text)
    app.press(field, Qt.Key.Key_Return)


def drag_to(app, chart, threshold):
    app.drag(chart, *(QPoint(round(chart.x_of(each)), 50) for each in (chart.threshold, threshold)))


def costs_of(is_refused, truth):
    return np.where(truth == "default", 5 * ~is_refused, is_refused)


def decision(app):
    return app.state.shown.run.decision


@pytest.fixture
def loans(tmp_path):
    loans_table(0, 600).to_csv(path := tmp_path / "loans.csv", index=False)
    return path


@pytest.fixture
def app(open_window, loans):
    return open_window(loans, "loan", fv.RandomForestClassifier(8, min_samples_leaf=5, random_state=0))


@pytest.mark.default_trees
def test_the_loans_job_takes_few_clicks(open_window, loans, tmp_path, monkeypatch):
    loans_table(1).to_csv(tmp_path / "new.csv", index=False)
    app, clicks, click = open_window(loans, "loan"), [], Driver.click
    monkeypatch.setattr(Driver, "click", lambda *arguments: clicks.append(click(*arguments)))
    type_cost(app, app.turn_to("evaluate").decision.costs.miss, "5")
    app.choose(app.window.menus.model, "&Apply")
    app.name_file(tmp_path / "new.csv")
    app.click(app.shown(AppliedDialog).save)
    app.name_file(tmp_path / "decisions.csv")

    rows = fv.read_table(tmp_path / "decisions.csv")
    ours, usual, refusing = (
        costs_of(is_refused, rows["loan"]).sum()
        for is_refused in (rows["prediction"] == "default", rows["p(default)"] >= 0.5, np.True_)
    )
    assert ours < min(usual, refusing)
    assert len(clicks) <= 6


def test_a_decision_holds_everywhere(app, loans, tmp_path):
    window, controller, plain = app.window, app.window.controller, app.state.shown.run
    page = app.turn_to("evaluate")
    type_cost(app, page.decision.costs.miss, "5")
    drag_to(app, page.decision.chart, 0.21)
    run, table = app.state.shown.run, fv.read_table(loans)
    assert run.model.trees is plain.model.trees
    dataset = run.dataset
    probabilities = plain.model.predict(dataset.schema.encode(table))[:, 0]
    is_refused = probabilities >= 0.21
    expected = np.where(is_refused, "default", "repaid")
    tested = dataset.table_rows[dataset.n_training :]
    costs = costs_of(is_refused, table["loan"])
    cost = amount_text(costs[tested].mean())
    is_case = (table["loan"] == "default").to_numpy()
    flipped = tested[is_refused[tested] & (probabilities[tested] < 0.5)]

    # The headline, Scores and Confusion.
    refusing = amount_text((~is_case[tested]).mean())
    assert (window.score.error.text, window.score.guess.text) == (cost, refusing)
    shown = {stat.name: stat.value for stat in page.scores.stats.stats}
    assert (shown["Cost per row"], shown["Always “default”"]) == (cost, refusing)
    assert shown["Recall of “default”"] == f"{is_refused[tested][is_case[tested]].mean():.1%}"
    assert shown["Precision"] == f"{is_case[tested][is_refused[tested]].mean():.1%}"
    assert page.confusion.confusion.matrix[0, 1] == (is_case & ~is_refused)[tested].sum()
    matrix = page.confusion.matrix
    assert "False negatives" in matrix.tip_at(matrix.box(0, 1).center().toPoint())
    app.choose(page.decision.kind.chooser.menu(), "Gains")
    assert page.decision.curve.mark.xs == pytest.approx([is_refused[tested].mean()])

    # Cohorts and the row inspector.
    controller.selection.select_rows(RowSet(flipped))
    assert app.settle().inspector.rows_page.errors.items[0].value.endswith(amount_text(costs[flipped].mean()))
    controller.selection.select_row(int(flipped[0]))
    row_page = app.settle().inspector.row_page
    assert (row_page.answer.text, row_page.sureness.text) == (
        "default",
        f"Probability {probabilities[flipped[0]]:.1%}",
    )
    assert "when its probability is at least 21%" in row_page.notes.text()

    # The error curve, the surface and the timeline.
    app.turn_to("model")
    staged = [each[:, 0] >= 0.21 for each in plain.model.staged(dataset.values[dataset.n_training :])]
    by_round = [costs_of(each, table["loan"][tested]).mean() for each in staged]
    np.testing.assert_allclose(app.error.lines["test"].getData()[1], by_round)
    pixels = app.surface.image.image
    is_orange = pixels[..., 0] > pixels[..., 2]
    np.testing.assert_array_equal(is_orange, app.surface.surface_grid.values[..., 0] >= 0.21)
    controller.timeline.go_to_step(3)
    assert app.settle().window.score.error.text == amount_text(by_round[2])
    controller.timeline.go_to_step(8)

    # Rules, the Data page and the exported rows.
    rules = app.turn_to("explain").rules.found.rules
    called = np.concatenate([rule.rows for rule in rules.rules if rule.answer == 0])
    assert len(called) == pytest.approx(is_refused.sum(), rel=0.2)
    assert len(called) > 1.5 * (probabilities >= 0.5).sum()
    listed = app.turn_to("data").rows.grid.scored_table
    np.testing.assert_array_equal(listed.result("prediction")[tested], expected[tested])
    np.testing.assert_array_equal(listed.result("error")[tested] == "wrong", costs[tested] > 0)
    window.exports.save_rows()
    app.name_file(tmp_path / "rows.csv")
    rows = fv.read_table(tmp_path / "rows.csv")
    np.testing.assert_array_equal(rows["prediction"] == "default", rows["p(default)"] >= 0.21)

    # An applied table, the script, the estimator and the report.
    app.choose(window.menus.model, "&Apply")
    app.name_file(loans)
    assert app.shown(AppliedDialog).error.text == amount_text(costs.mean())
    app.shown(AppliedDialog).reject()
    app.choose(window.menus.export, "Copy as &Python")
    exec(QApplication.clipboard().text(), found := {})
    np.testing.assert_array_equal(found["predictions"], expected)
    np.testing.assert_array_equal(window.estimator.predict(table), expected)
    app.choose(window.menus.export, "&Report")
    app.name_file(tmp_path / "report.html")
    report = html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "predicts “default” when its probability is at least 21%" in report and f">{cost}<" in report

    # A pinned model.
    controller.pinning.pin()
    app.set("min_samples_leaf", "30")
    is_now_refused = app.state.shown.run.model.predict(dataset.schema.encode(table))[:, 0] >= 0.21
    assert window.pin_bar.scores.text.startswith(f"Test cost per row {cost} → ")
    np.testing.assert_array_equal(
        window.pin_bar.change.flipped.rows, np.flatnonzero(is_now_refused != is_refused)
    )
    controller.pinning.swap()

    # A saved project.
    app.settle().window.document.save_to(path := tmp_path / "loans.forestviz")
    app.settle()
    project = fv.open_project(path)
    np.testing.assert_array_equal(project.predict(table)["prediction"], expected)
    np.testing.assert_array_equal(project.estimator.predict(table), expected)
    training = table.drop(tested)
    refitted = clone(project.estimator).fit(training[COLUMNS], training["loan"])
    np.testing.assert_array_equal(refitted.predict(table), expected)
    controller.deciding.clear()
    controller.opening.open(path)
    assert app.settle().window.score.error.text == cost
    assert not window.document.is_unsaved


def test_costs_choose_again_after_a_fit_but_a_dragged_threshold_stays(app):
    pane, travel = app.turn_to("evaluate").decision, app.window.controller.travel
    plain = app.state.shown.run
    type_cost(app, pane.costs.miss, "none")
    assert "A cost must be a number" in app.state.status.error
    assert decision(app) == NO_DECISION
    type_cost(app, pane.costs.miss, "5")
    first = decision(app)
    assert pane.caption.text().startswith("It was chosen on out of bag rows.")
    assert app.window.document.is_unsaved
    app.window.controller.settings.choose_learner("adaboost")
    boosted = decision(app.settle())
    assert pane.caption.text().startswith("It was chosen on cross-validated rows.")
    assert boosted.thresholds[0] > first.thresholds[0] + 0.1  # AdaBoost is never very sure.

    drag_to(app, pane.chart, 0.3)
    app.press(pane.chart, Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left)
    app.window.controller.settings.choose_learner("tree")
    assert decision(app.settle()).thresholds[0] == 0.31
    assert "own vote" in node_gist(
        app.state.shown.routed, app.state.shown.run.model, int(app.state.shown.routed.order[-1])
    )
    travel(-1)
    app.settle().click(pane.cheapest)
    assert decision(app) == boosted
    app.click(pane.clear)
    assert (decision(app), pane.costs.miss.text()) == (NO_DECISION, "")
    travel(-1)
    assert (decision(app.settle()), pane.costs.miss.text()) == (boosted, "5")

    app.window.controller.table.change_target("home")
    assert decision(app.settle()) == NO_DECISION
    travel(-1)
    assert decision(app.settle()) == boosted
    while app.window.controller.history.can_step(-1):
        travel(-1)
    assert app.settle().state.shown.run is plain
    travel(1)
    assert decision(app.settle()) == first


def test_each_of_many_classes_has_a_cost(open_window):
    app = open_window(mixed_table(0, True), "y")
    page = app.turn_to("evaluate")
    before = page.confusion.confusion
    type_cost(app, page.decision.class_costs.fields["b"], "8")
    assert decision(app).costs == (1, 8, 1)
    assert page.confusion.confusion.recall[1] > before.recall[1]
    missed = (page.confusion.confusion.matrix * (1 - np.eye(3))).sum(axis=1)
    assert app.window.score.error.text == amount_text(missed @ [1, 8, 1] / before.matrix.sum())
    assert "A miss costs" in page.decision.figure().encoded(".svg").decode()


def test_an_imported_model_without_unseen_rows_gets_the_implied_threshold(open_window):
    table = loans_table(0, 300).drop(columns="home")
    X = table.drop(columns="loan")
    model = GradientBoostingClassifier(n_estimators=8, random_state=0).fit(X, table["loan"])
    app = open_window(table, "loan", model)
    pane = app.turn_to("evaluate").decision
    type_cost(app, pane.costs.miss, "3")
    assert "from the costs alone" in pane.caption.text()
    assert "Predict “default” at 25% or more" in pane.figure().encoded(".svg").decode()
    estimator = app.window.estimator
    np.testing.assert_array_equal(estimator.predict(X) == "default", model.predict_proba(X)[:, 0] >= 0.25)
    app.click(app.window.score.train)
    assert app.state.results.pinned.decision.thresholds == (0.25, 0.75)
    assert decision(app).basis == "cross-validated"


@pytest.mark.parametrize("is_fitted", [True, False])
def test_an_estimator_brings_its_threshold(open_window, is_fitted):
    table = loans_table(0, 200)
    model = fv.DecisionTreeClassifier(max_depth=3, threshold={"default": 0.2})
    app = open_window(table, "loan", model.fit(table[COLUMNS], table["loan"]) if is_fitted else model)
    assert app.window.estimator.threshold == {"default": 0.2}
