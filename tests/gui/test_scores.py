"""The score that is chosen beside the headline."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer

import forestviz as fv
from forestviz.analysis.scoring.scores import (
    AUC,
    AVERAGE_PRECISION,
    BALANCED_ERROR,
    MAE,
    R2,
    RMSE,
    scores_for,
)
from forestviz.analysis.scoring.text import score_text
from forestviz.gui.files.applying import AppliedDialog
from forestviz.gui.panels.edits import EditsBar
from forestviz.gui.views.evaluate.past_runs import SCORE
from forestviz.learn.edits import Edit
from tests.analysis.oracles import expected_scores
from tests.tables import mixed_table, rare_event_table

pytestmark = pytest.mark.usefixtures("few_trees")

FIXTURES = Path(__file__).parents[1] / "storage" / "fixtures"


def choose(app, name):
    app.choose(app.window.score.chooser.menu(), name)


def headline(app):
    return app.window.score.chooser.caption, app.window.score.error.text


def expected_on_test_rows(run, positive=1):
    dataset, rows = run.dataset, slice(run.dataset.n_training, None)
    outputs = run.model.predict(dataset.values[rows])
    return expected_scores(outputs, dataset.targets[rows], dataset.weights[rows], positive)


def is_in_view(plot, values):
    low, high = plot.box.viewRange()[1]
    return low < np.min(values) and np.max(values) < high


@pytest.fixture
def rare(open_window):
    return open_window(rare_event_table(0, 2000), "y", model=fv.RandomForestClassifier(30, random_state=0))


@pytest.mark.parametrize("classify", [True, False])
def test_each_score_drives_the_headline_the_plot_and_the_strip(open_window, classify):
    app = open_window(mixed_table(0, classify), "y")
    assert headline(app)[0] == ("Test error" if classify else "Test RMSE")
    run = app.state.shown.run
    expected = expected_on_test_rows(run)
    for score in scores_for(classify):
        choose(app, score.name)
        assert headline(app) == (f"Test {score.noun}", score_text(score, expected[score]))
        line = app.error.lines["test"].getData()[1]
        assert line[-1] == pytest.approx(expected[score])
        assert is_in_view(app.error.plot, [line, app.error.dots.ys])
        assert app.strip.caption.text == f"Under each tree: test {score.noun}"
    assert app.state.shown.run is run


def test_the_keyboard_chooses_a_score_and_gives_the_choice_back(penguins, qtbot):
    chooser = penguins.window.score.chooser

    def pick(n_downs):
        def in_menu():
            for key in [Qt.Key.Key_Down] * n_downs + [Qt.Key.Key_Return]:
                qtbot.keyClick(chooser.menu(), key)

        QTimer.singleShot(0, in_menu)
        penguins.press(chooser, Qt.Key.Key_Space)

    pick(4)
    assert (penguins.state.view.score, chooser.caption) == ("auc", "Test AUC")
    pick(1)
    assert (penguins.state.view.score, chooser.caption) == ("", "Test error")


def test_a_rare_class_changes_the_headline_the_ranking_and_the_plots(rare):
    expected = expected_on_test_rows(rare.state.shown.run, positive=0)
    assert headline(rare) == ("Test balanced error", f"{expected[BALANCED_ERROR]:.1%}")
    assert rare.window.score.guess.text == "50.0%"
    explain = rare.turn_to("explain")
    assert explain.drivers.label.caption == "event"
    rare.window.controller.view.rank_by("permutation")
    rare.settle()
    assert explain.drivers.bars.bars[0].name == "risk"
    assert explain.drivers.caption.text().startswith(f"Fall in test AUC from {expected[AUC]:.3f}")
    page = rare.turn_to("evaluate")
    assert explain.effect.label.caption == page.decision.label.caption == "event"
    runs = rare.improve("runs")
    rare.choose(runs.showing.menu(), "Learners")
    runs.comparison.ask()
    rare.settle()
    assert "Cross-validated AUC" in runs.comparison.caption.text()


def test_accuracy_never_stands_without_the_recall_of_a_rare_class(rare, tmp_path):
    page = rare.turn_to("evaluate")
    for name in ("Error rate", "Automatic"):
        choose(rare, name)
        shown = {stat.name: stat.value for stat in page.scores.stats.stats}
        assert shown.keys() == {"Balanced error", "AUC", "Accuracy", "Recall of “event”"}
        assert shown["Recall of “event”"] == f"{page.confusion.confusion.recall[0]:.1%}"
    rare.choose(rare.window.menus.export, "&Report")
    rare.name_file(report := tmp_path / "report.html")
    text = report.read_text(encoding="utf-8")
    assert text.index("Balanced error") < text.index("Accuracy") < text.index("Recall of “event”")
    rare.state.results.dataset.source.frame.iloc[rare.state.results.dataset.table_rows[1500:]].to_csv(
        tmp_path / "new.csv"
    )
    rare.window.applying.apply(tmp_path / "new.csv")
    dialog = rare.settle().shown(AppliedDialog)
    assert (dialog.error.text, dialog.guess.text) == (headline(rare)[1], "50.0%")


def test_earlier_runs_show_a_score_that_is_chosen_later(rare):
    first = rare.state.shown.run
    rare.set("max_depth", "3")
    expected = [
        expected_on_test_rows(run, positive=0)[AVERAGE_PRECISION] for run in (rare.state.shown.run, first)
    ]
    runs = rare.improve("runs")
    rare.window.controller.runs.clear()  # As when the trees no longer fit in memory.
    choose(rare, "Average precision")
    listed = [runs.table.cell_text(row, SCORE) for row in range(2)]
    assert listed == [f"{value:.3f}\ntest average precision" for value in expected]
    rare.choose(runs.showing.menu(), "Curves")
    latest, earlier = (line.getData()[1] for line in runs.lines.values())
    assert (len(latest), latest[-1]) == (30, pytest.approx(expected[0]))
    assert earlier == pytest.approx([expected[1]] * 2)
    assert "flat line" in runs.caption.text()


def test_the_pin_bar_and_the_timeline_follow_the_score(rare):
    rare.window.controller.pinning.compare_with(pinned := rare.state.shown.run)
    rare.set("max_depth", "3")
    choose(rare, "AUC")
    before, after = (expected_on_test_rows(run, positive=0)[AUC] for run in (pinned, rare.state.shown.run))
    text = rare.window.pin_bar.scores.text
    assert text.startswith(f"Test AUC {before:.3f} → {after:.3f} · out of bag 0.")
    assert "–" not in text
    assert rare.error.pinned.getData()[1][-1] == pytest.approx(before)
    rare.click(rare.page.timeline.back)
    assert rare.state.shown.run.n_rounds == 29
    assert headline(rare)[1] == f"{expected_on_test_rows(rare.state.shown.run, positive=0)[AUC]:.3f}"


def test_a_higher_r2_is_better_and_a_negative_one_is_drawn(open_window):
    table = mixed_table(0, False)
    table["y"] = 10_000 * (table["y"] + np.random.default_rng(1).normal(0, 2, len(table)))
    app = open_window(table, "y", model=fv.RandomForestRegressor(12, random_state=0))
    assert headline(app)[1] == f"{round(expected_on_test_rows(app.state.shown.run)[RMSE], -2):,.0f}"
    choose(app, "R²")
    own = app.error.dots.ys
    assert own.min() < 0
    assert is_in_view(app.error.plot, own)
    gallery = app.turn_to("forest").gallery
    app.choose(gallery.order.menu(), "By score")
    assert gallery.tiles.order.tolist() == np.argsort(-own).tolist()
    view = app.improve("sweep")
    app.choose(view.setting.menu(), "Maximum depth")
    sweep = view.sweep
    assert "Best R² at" in view.caption.text()
    assert f": {score_text(R2, sweep.curves[R2].validation.max())}." in view.caption.text()
    assert is_in_view(view.plot, sweep.curves[R2].validation)
    choose(app, "MAE")
    assert view.sweep is sweep
    assert "Best MAE at" in view.caption.text()


def test_an_old_project_gains_the_new_scores_but_its_other_runs_do_not(open_window):
    app = open_window(FIXTURES / "format-2" / "forest-pinned.forestviz")
    choose(app, "AUC")
    auc = f"{expected_on_test_rows(app.state.shown.run)[AUC]:.3f}"
    assert headline(app) == ("Test AUC", auc)
    table = app.improve("runs").table
    for row, past_run in enumerate(table.past_runs):
        is_in_use = past_run.recipe == app.state.recipe
        assert table.cell_text(row, SCORE) == f"{auc if is_in_use else '–'}\ntest AUC"
    assert len(table.past_runs) > 1


def test_the_edit_bar_follows_the_score(rare):
    unedited = rare.state.shown.run
    rare.window.controller.settings.add_edit(Edit(0, ()))
    rare.settle()
    bar = rare.window.findChild(EditsBar)
    assert bar.scores.text.startswith("Test balanced error")
    choose(rare, "AUC")
    before, after = (expected_on_test_rows(run, positive=0)[AUC] for run in (unedited, rare.state.shown.run))
    assert bar.scores.text.startswith(f"Test AUC {before:.3f} → {after:.3f}")
    assert "→ 0.500" in bar.own.text
    assert "–" not in bar.scores.text + bar.own.text


def test_a_cancelled_fit_gets_its_score_once_it_stops(open_window, qtbot):
    app = open_window(mixed_table(0, False, 20_000), "y", model=fv.GradientBoostingRegressor(2))
    choose(app, "MAE")
    app.set("n_estimators", "5000", wait=False)
    qtbot.waitUntil(lambda: not app.state.shown.run.finished, timeout=60_000)
    assert (headline(app)[1], app.error.score_name.text) == ("–", "MAE is drawn after training")
    app.window.controller.cancel()
    run = app.settle().state.shown.run
    assert not run.finished
    assert headline(app)[1] == score_text(MAE, expected_on_test_rows(run)[MAE])


@pytest.mark.parametrize("learner", ["tree", "forest", "adaboost", "gradient"])
@pytest.mark.default_trees
def test_every_learner_ranks_the_driver_of_a_rare_event_first(open_window, learner):
    app = open_window(rare_event_table(0), "y")
    app.window.controller.settings.choose_learner(learner)
    app.set("max_depth", "2")
    drivers = app.turn_to("explain").drivers
    assert drivers.swarms.names[0] == "risk"
    app.window.controller.view.rank_by("permutation")
    app.settle()
    assert drivers.bars.bars[0].name == "risk"
    app.turn_to("evaluate")
    assert not app.state.status.error


@pytest.mark.parametrize(
    ("name", "label", "tip"),
    [
        ("no", "Always “no”", ""),
        ("an injury that proved fatal", "Most common class", "Always “an injury that proved fatal”"),
    ],
)
def test_a_class_name_too_long_for_the_guess_moves_to_its_tooltip(open_window, name, label, tip):
    app = open_window(pd.DataFrame({"x": np.arange(60) % 7, "y": [name, name, "other"] * 20}), target="y")
    guess_name = app.window.score.guess_name
    assert (guess_name.text, guess_name.tip_at(QPoint())) == (label, tip)
