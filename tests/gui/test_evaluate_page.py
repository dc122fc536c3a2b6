import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from sklearn import metrics

import forestviz as fv
from forestviz.analysis.scoring.scores import BRIER
from forestviz.gui.parts.hold_out_menu import HoldOutMenu
from forestviz.gui.views.evaluate import scores
from forestviz.gui.views.evaluate.past_runs import RESTORE, TICK
from forestviz.gui.widgets.items import ROW
from forestviz.resources import DATA
from tests.tables import mixed_table, run_on

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.fixture
def page(penguins):
    return penguins.turn_to("evaluate")


def held_out(state):
    dataset = state.results.dataset
    rows = np.arange(dataset.n_training, len(dataset.targets))
    return rows, dataset.targets[rows], state.shown.run.model.predict(dataset.values[rows])


def shown_scores(page):
    return {stat.name: stat.value for stat in page.scores.stats.stats}


def test_five_clicks_lead_from_a_file_to_a_missed_test_row_in_tree_7(open_window):
    app = open_window(DATA / "penguins.csv")
    confusion = app.turn_to("evaluate").confusion
    wrong = confusion.confusion.matrix * (1 - np.eye(3))
    true, said = np.unravel_index(wrong.argmax(), wrong.shape)
    app.click(confusion.matrix, confusion.matrix.box(true, said).center())
    worst = app.inspector.rows_page.worst
    app.click(worst, QPoint(20, ROW + 5))
    votes = app.inspector.row_page.details.votes
    app.click(votes, votes.box(6).center())
    app.turn_to("model")
    state = app.state
    at = state.results.dataset.row_of(state.view.selection.row)
    assert at >= state.results.dataset.n_training
    assert (
        state.results.dataset.targets[at],
        state.shown.run.model.predict(state.results.dataset.values[[at]]).argmax(),
    ) == (
        true,
        said,
    )
    assert state.tree_index == 6
    assert state.shown.routed.tree is state.shown.run.model.trees[6]
    assert app.inspector.row_page.isVisible()


def test_the_scores_and_the_curve_are_scikit_learn_s(penguins, page):
    _, truth, said = held_out(penguins.state)
    assert shown_scores(page)["Accuracy"] == f"{metrics.accuracy_score(truth, said.argmax(1)):.1%}"
    penguins.choose(page.decision.kind.chooser.menu(), "ROC")
    penguins.choose(page.decision.label.menu(), "Adelie")
    assert f"{metrics.roc_auc_score(truth == 0, said[:, 0]):.3f}" in page.decision.caption.text()
    penguins.choose(page.decision.kind.chooser.menu(), "Precision")
    assert f"{metrics.average_precision_score(truth == 0, said[:, 0]):.3f}" in page.decision.caption.text()


@pytest.mark.default_trees
def test_a_lasso_selects_the_rows_predicted_too_low(open_window):
    app = open_window(mixed_table(1, False, 400))
    page = app.turn_to("evaluate")
    rows, truth, said = held_out(app.state)
    assert shown_scores(page)["R²"] == f"{metrics.r2_score(truth, said[:, 0]):.3f}"
    (left, right), (_, top) = page.residuals.scatter.ranges
    misses = np.sort(truth - said[:, 0])[-20:]
    floor = misses[np.diff(misses).argmax() :][:2].mean()
    left, right, top = left + (right - left) / 50, right - (right - left) / 50, top * 0.98
    app.trace(page.residuals.plot, [(left, floor), (right, floor), (right, top), (left, top)])
    assert set(app.state.request.selected_rows.rows) == set(
        app.state.results.dataset.table_rows[rows[truth - said[:, 0] > floor]]
    )


def test_cross_validation_judges_each_training_row_and_no_test_row(penguins, page):
    penguins.choose(page.scores.rows.menu(), "Cross-validation")
    evaluated, dataset = penguins.state.results.evaluated, penguins.state.results.dataset
    assert sorted(evaluated.rows) == list(range(dataset.n_training))
    assert page.confusion.confusion.matrix.sum() == len(evaluated.rows)
    penguins.click(page.confusion.matrix, page.confusion.matrix.box(0, 0).center())
    assert "learned from these rows" in penguins.inspector.caveat.text()


def test_cancel_stops_the_work_and_offers_it_again(penguins, page, monkeypatch, qtbot):
    stopped, real = threading.Event(), scores.cross_validate

    def endless(dataset, settings, cancel, n_folds):
        try:
            while True:
                cancel.check()
                stopped.wait(0.005)
        finally:
            stopped.set()

    monkeypatch.setattr(scores, "cross_validate", endless)
    penguins.window.controller.view.judge_on("5 folds")
    qtbot.waitUntil(page.scores.job.cancel.isVisible)
    penguins.click(page.scores.job.cancel)
    assert stopped.is_set()
    assert (penguins.state.results.evaluated, page.confusion.confusion) == (None, None)
    monkeypatch.setattr(scores, "cross_validate", real)
    penguins.click(page.scores.job.run)
    assert page.confusion.confusion.matrix.sum() == 258


def test_rows_are_held_out_by_group_or_by_date(open_window):
    random = np.random.default_rng(0)
    days = pd.Series(pd.date_range("2024-01-01", periods=200)).sample(frac=1, random_state=0).to_numpy()
    table = pd.DataFrame({"shop": random.choice(list("abcdefgh"), 200), "day": days, "y": random.random(200)})
    app = open_window(table)
    chooser = app.turn_to("evaluate").scores.findChild(HoldOutMenu)
    app.choose(chooser.menu(), "Whole groups of shop")
    is_test = table.index.isin(app.state.results.dataset.table_rows[held_out(app.state)[0]])
    assert is_test.any()
    assert not set(table.shop[is_test]) & set(table.shop[~is_test])
    app.choose(chooser.menu(), "The latest by day")
    is_test = table.index.isin(app.state.results.dataset.table_rows[held_out(app.state)[0]])
    assert table.day[is_test].min() > table.day[~is_test].max()


def test_an_earlier_run_is_overlaid_and_restored(penguins, page):
    first, said = penguins.state.shown.run, held_out(penguins.state)[2]
    penguins.window.controller.settings.choose_learner("gradient")
    penguins.settle()
    runs = penguins.improve("runs")
    table = runs.table
    assert len(runs.lines) == len(table.past_runs) == 2
    penguins.click_cell(table, 0, TICK)
    assert [past_run.recipe.settings.learner for past_run in runs.lines] == ["forest"]
    penguins.click_cell(table, 1, RESTORE)
    assert penguins.state.request.settings == first.settings
    np.testing.assert_array_equal(held_out(penguins.state)[2], said)


def test_one_click_compares_the_learners_on_the_same_folds(penguins, page):
    runs = penguins.improve("runs")
    penguins.choose(runs.showing.menu(), "Learners")
    entries = runs.comparison.entries
    learners = [entry.settings.learner for entry in entries.comparison.entries]
    assert learners == ["tree", "forest", "adaboost", "gradient"]
    assert len({entry.evaluated.rows.tobytes() for entry in entries.comparison.entries}) == 1
    penguins.click(entries.viewport(), entries.box(2).center())
    assert penguins.state.shown.run.settings.learner == "adaboost"


def test_a_click_on_a_sweep_adopts_the_value(open_window):
    app = open_window(model=fv.RandomForestClassifier(30))
    view = app.improve("sweep")
    app.choose(view.setting.menu(), "Maximum depth")
    sweep = view.sweep
    assert sweep.values[:3] == (1, 2, 3)
    brier = sweep.curves[BRIER].validation[1]
    app.click_plot(view.plot, 1, brier)
    run = app.state.shown.run
    assert run.settings.max_depth == 2
    assert view.sweep is sweep
    app.choose(app.window.score.chooser.menu(), "Brier")
    assert BRIER.of(run.curves.score["out of bag"]) == pytest.approx(brier)


def test_a_first_tree_that_drew_every_row_is_judged_on_them(open_window):
    table = pd.DataFrame({"x": [1.0, 2.0, 2.5], "y": ["a", "a", "b"]})
    forests = (fv.RandomForestClassifier(9, random_state=seed) for seed in range(50))
    unlucky = next(each for each in forests if np.isnan(run_on(table, each).curves.whole["out of bag"][0, 0]))
    app = open_window(table, model=unlucky)
    app.window.controller.timeline.go_to_step(1)
    assert app.turn_to("forest").mistakes.result.mistakes.role == "training"
    assert app.turn_to("evaluate").confusion.confusion.evaluated.role == "training"


def test_the_ranges_are_checked_on_test_rows_and_wait_for_a_click_if_fits_are_slow(open_window, monkeypatch):
    monkeypatch.setattr(scores, "fits_slowly", lambda state: True)
    table, model = mixed_table(0, False), fv.GradientBoostingRegressor(10, random_state=0)
    app = open_window(table, "y", model=model)
    page = app.turn_to("evaluate")
    assert "Within 90% range" not in shown_scores(page)
    app.click(page.scores.range_job.run)
    dataset = app.state.results.dataset
    training, test = (table.iloc[rows] for rows in np.split(dataset.table_rows, [dataset.n_training]))
    X, y = training.drop(columns="y"), training["y"]
    lows, highs = fv.predict_interval(model.fit(X, y), X, y, test).T
    assert shown_scores(page)["Within 90% range"] == f"{test['y'].between(lows, highs).mean():.1%}"
    assert float(shown_scores(page)["Range width"]) == pytest.approx((highs - lows).mean(), rel=0.005)


def test_too_few_rows_give_a_reason_in_place_of_the_ranges(open_window):
    app = open_window(mixed_table(0, False, 20), "y", model=fv.RandomForestRegressor(30))
    app.window.controller.table.change_task(held_out=0.25)
    page = app.settle().turn_to("evaluate")
    assert "Within 90% range" not in shown_scores(page)
    assert "at least 20 different training rows" in page.scores.note.text()
