from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog
from sklearn.base import is_classifier

import forestviz as fv
from forestviz.gui.panels.data.columns import ROW_HEIGHT
from forestviz.learn.settings import DECLARED, Settings
from forestviz.resources import DATA
from forestviz.table.samples import SAMPLES
from tests.tables import LEARNERS, mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")


def endless_fit(open_window):
    """A fit that is still going when the test is over."""
    table = pd.DataFrame(np.random.default_rng(0).random((20_000, 3)), columns=["a", "b", "y"])
    app = open_window(table, model=fv.RandomForestRegressor(50_000, max_depth=6), wait=False)
    app.qtbot.waitUntil(lambda: app.canvas.projection is not None, timeout=60_000)
    return app


@pytest.mark.default_trees
def test_the_window_opens_on_trained_penguins(penguins):
    assert penguins.window.data.file_name.text == "penguins.csv"
    assert penguins.tree.title.text == "Tree 1 of 100"
    assert penguins.window.status.text.text.endswith("258 training rows, 86 test rows")
    assert (penguins.window.score.guess_name.text, penguins.window.score.guess.text) == (
        "Always “Adelie”",
        "55.8%",
    )


@pytest.mark.parametrize("name", LEARNERS)
def test_explore_trains_what_the_estimator_would_and_every_view_shows_it(open_window, name):
    table, estimator = mixed_table(0, is_classifier(LEARNERS[name])), LEARNERS[name]
    app = open_window(table, "y", estimator)
    dataset, X = app.state.results.dataset, table.drop(columns="y")
    training, test = dataset.table_rows[: dataset.n_training], dataset.table_rows[dataset.n_training :]
    twin = type(estimator)(**estimator.get_params()).fit(X.iloc[training], table["y"].iloc[training])
    assert [tree.to_text() for tree in app.state.shown.run.model.trees] == [
        tree.to_text() for tree in twin.trees_
    ]
    if is_classifier(twin):
        assert app.window.score.error.text == f"{1 - twin.score(X.iloc[test], table['y'].iloc[test]):.1%}"
    assert app.canvas.projection.layout.routed.tree is app.state.shown.run.model.trees[0]
    assert app.surface.surface_grid.scene.dataset is dataset
    assert len(app.error.lines["test"].getData()[0]) == len(app.state.shown.run.curves.steps)
    assert app.strip.isVisible() == (len(twin.trees_) > 1)


@pytest.mark.default_trees
def test_every_sample_opens_from_its_menu_with_a_credit(penguins):
    assert {sample.path for sample in SAMPLES} == set(DATA.glob("*.csv"))
    for sample, action in zip(SAMPLES, penguins.window.menus.samples.actions()[: len(SAMPLES)], strict=True):
        penguins.choose(penguins.window.menus.samples, sample.title)
        assert penguins.state.shown.run.dataset.source.name == sample.path.name
        assert sample.credit.split()[0] in action.toolTip()


def test_a_file_opens_from_the_dialog_and_by_dropping(penguins):
    window = penguins.window
    penguins.choose(window.menus.file, "&Open")
    dialog = window.findChild(QFileDialog)
    penguins.qtbot.keyClicks(dialog.focusWidget(), str(DATA / "wine.csv"))
    penguins.press(dialog.focusWidget(), Qt.Key.Key_Return)
    assert penguins.state.shown.run.dataset.task.target == "cultivar"

    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(DATA / "concrete.csv")])
    details = (Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    for target in (penguins.surface.plot.viewport(), penguins.canvas):
        assert not target.acceptDrops()  # So that the drop reaches the window.
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(600, 200), *details))
    QApplication.sendEvent(window, QDropEvent(QPointF(600, 200), *details))
    assert penguins.settle().state.shown.run.dataset.source.name == "concrete.csv"
    assert not penguins.state.request.settings.classify


def test_the_left_panel_sets_target_task_columns_weights_and_test_share(penguins):
    data = penguins.window.data
    penguins.click(data.columns.viewport(), QPoint(60, ROW_HEIGHT // 2))
    assert "island" not in penguins.state.shown.run.model.schema.names
    penguins.pick(data.target, "year")
    assert penguins.state.shown.run.model.classes == ("2007", "2008", "2009")
    penguins.click(data.target_kind.buttons[False])
    assert penguins.window.score.chooser.caption == "Test RMSE"
    penguins.type_into(data.held_out, "0%")
    assert penguins.window.score.chooser.caption == "Out of bag RMSE"
    penguins.pick(data.target, "body_mass_g")
    penguins.click(penguins.window.model.more)
    penguins.pick(penguins.window.model.weight, "year")
    assert set(penguins.state.shown.run.dataset.weights) == {2007, 2008, 2009}
    assert "2 rows" in data.notices.text()


@pytest.mark.parametrize("sample", ["iris", "auto_mpg"])
@pytest.mark.default_trees
def test_each_learner_shows_just_its_settings_and_each_control_retrains(open_window, sample):
    app = open_window(DATA / f"{sample}.csv")
    app.window.controller.layout.show_inspector(False)  # Drawing it 80 times would double the test's time.
    panel = app.window.model
    app.click(panel.more)
    for label in ("Single tree", "Bagging", "Random forest", "AdaBoost", "Gradient boosting"):
        log_target = app.state.request.settings.log_target  # It goes with the target, not the learner.
        app.pick(panel.learner, label)
        settings = app.state.request.settings
        assert settings == replace(
            Settings.defaults(settings.learner, sample == "iris"), log_target=log_target
        )
        visible = {name for name, control in panel.controls.items() if control.isVisible()}
        assert visible == {name for name, each in settings.offered().items() if each.matters(settings)}
        assert ("learning_rate" in visible) == ("oost" in label)
        if "n_estimators" in visible:
            app.set("n_estimators", "3")
        for name in sorted(visible - {"n_jobs"}):
            control, before = panel.controls[name], getattr(app.state.request.settings, name)
            if hasattr(control, "track"):
                app.press(control.track, Qt.Key.Key_Left if control.track.value() else Qt.Key.Key_Right)
            elif hasattr(control, "buttons"):
                app.click(next(button for button in control.buttons.values() if not button.isChecked()))
            else:
                app.press(control, Qt.Key.Key_Space)
            assert getattr(app.state.shown.run.settings, name) != before, name
    assert all(setting.meaning and setting.term for setting in DECLARED.values())


@pytest.mark.parametrize(
    ("text", "value"), [("log2", "log2"), ("all", None), ("3", 3), ("50%", 0.5), ("0.3", 0.3)]
)
def test_columns_per_split_can_be_typed_in_any_form(penguins, text, value):
    penguins.set("max_features", text)
    assert penguins.state.shown.run.settings.max_features == value


def test_one_column_is_not_taken_for_all_of_them(penguins):
    field = penguins.window.model.controls["max_features"].field
    penguins.set("max_features", "1")
    penguins.set("max_features", "100%")
    assert field.text() == "7 (100%)"


@pytest.mark.parametrize(
    ("text", "shown", "draws"), [("50", "50%", 129), ("0.5", "50%", 129), ("1,000 rows", "1,000 rows", 1000)]
)
def test_rows_drawn_are_typed_as_they_are_shown(penguins, text, shown, draws):
    penguins.set("max_samples", text)
    assert penguins.window.model.controls["max_samples"].field.text() == shown
    assert penguins.state.shown.routed.summary(0).draws == draws


def test_escape_takes_back_the_nearest_thing_first(penguins):
    field, escape = penguins.window.model.controls["max_depth"].field, Qt.Key.Key_Escape
    penguins.click(penguins.canvas, penguins.card((1,)).center())
    penguins.qtbot.keyClicks(field, "3")
    penguins.press(field, escape)
    assert field.text() == "No limit"
    penguins.click(penguins.tree.fill_button)
    penguins.press(penguins.window, escape)
    assert penguins.surface.isVisible()
    assert penguins.state.view.selection.path == (1,)


def test_a_crowded_header_does_not_widen_the_window(open_window):
    app = open_window(model=fv.GradientBoostingClassifier(3))
    app.window.resize(1280, 720)
    app.click(app.tree.find_button)
    assert app.window.width() == 1280


def test_a_slider_follows_the_mouse(penguins):
    track = penguins.window.model.controls["max_depth"].track
    penguins.drag(track, track.rect().center(), QPoint(3, 8))
    assert {tree.depth for tree in penguins.state.shown.run.model.trees} == {1}


def test_without_training_on_change_the_old_picture_stays_marked_until_train_is_pressed(penguins):
    run, stale_overlay = penguins.state.shown.run, penguins.page.stale_overlay
    penguins.press(penguins.window.score.on_change, Qt.Key.Key_Space)
    penguins.set("max_depth", "2")
    assert penguins.state.shown.run is run
    assert stale_overlay.isVisible()
    assert penguins.window.score.stale_overlay.isVisible()
    penguins.click(penguins.window.score.train)
    assert penguins.state.shown.routed.tree.depth == 2
    assert not stale_overlay.isVisible()


def test_a_slow_fit_turns_training_on_change_off(open_window, monkeypatch):
    monkeypatch.setattr("forestviz.gui.control.training._QUICK_SECONDS", 0)
    assert not open_window().window.score.on_change.isChecked()


def test_trees_and_curves_appear_as_they_are_made_and_cancel_keeps_them(open_window):
    app = endless_fit(open_window)
    first = app.state.shown.run
    app.qtbot.waitUntil(lambda: app.state.shown.run is not first, timeout=60_000)
    assert len(app.error.lines["test"].getData()[0]) == app.state.shown.run.n_rounds > first.n_rounds
    assert app.window.status.progress.isVisible()
    app.click(app.window.status.cancel)
    assert app.window.status.text.text.startswith(f"Cancelled after {app.state.shown.run.n_rounds:,} tree")


def test_a_newer_request_replaces_an_older_one(open_window):
    app = endless_fit(open_window)
    app.set("n_estimators", "40000", wait=False)
    app.set("n_estimators", "4")
    assert (app.state.shown.run.finished, app.state.shown.run.n_rounds) == (True, 4)


def test_closing_in_mid_fit_leaves_no_thread(open_window):
    app = endless_fit(open_window)
    assert not app.window.idle
    app.window.close()
    assert app.window.idle


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "absent.csv"),
        (b"", "empty"),
        (b"\x00\x01\x02" * 50, "CSV"),
        (b"x,y\n1,a\n1,b\n", "No usable column"),
    ],
)
def test_a_bad_file_is_explained_and_the_open_model_stays(penguins, tmp_path, content, cause):
    path, run = tmp_path / "absent.csv", penguins.state.shown.run
    if content is not None:
        path.write_bytes(content)
    penguins.window.controller.opening.open(path)
    banner = penguins.settle().window.banner
    assert cause in banner.message.text()
    assert (penguins.state.shown.run, penguins.state.is_stale) == (run, False)
    penguins.click(banner.dismiss)
    assert not banner.isVisible()


@pytest.mark.default_trees
def test_a_bad_setting_or_question_is_explained_and_the_controls_go_back(penguins):
    run, window = penguins.state.shown.run, penguins.window
    penguins.set("n_estimators", "0")
    assert window.banner.message.text().startswith("Trees must be a whole number from 1")
    assert window.model.controls["n_estimators"].field.text() == "100"
    penguins.click(window.model.more)
    penguins.pick(window.model.weight, "body_mass_g")
    assert "“body_mass_g” is missing or infinite in row 4" in window.banner.message.text()
    assert window.model.weight.currentText() == "Equal"
    assert (penguins.state.shown.run, penguins.state.is_stale) == (run, False)


@pytest.mark.parametrize(
    "broken", ["forestviz.gui.control.training.run_fit", "forestviz.gui.views.tree.canvas.draw_nodes"]
)
def test_an_unexpected_exception_is_shown_and_logged_and_the_window_survives(
    penguins, monkeypatch, log, broken
):
    with monkeypatch.context() as patch:
        patch.setattr(broken, lambda *_: 1 / 0)
        penguins.set("max_depth", "2")
        penguins.qtbot.waitUntil(lambda: "ZeroDivisionError" in penguins.window.banner.message.text())
    assert "Traceback" in log.read_text()
    penguins.set("max_depth", "1")
    assert penguins.state.shown.routed.tree.depth == 1
    log.unlink()


def test_a_table_of_one_class_is_shown_with_a_notice(open_window):
    app = open_window(pd.DataFrame({"x": [1.0, 2.0], "y": ["a", "a"]}), "y")
    assert "nothing to learn" in app.window.data.notices.text()
    assert app.state.shown.routed.tree.n_nodes == 1


def test_boosting_that_stops_early_says_why(open_window):
    app = open_window(
        pd.DataFrame({"x": np.arange(60) / 2, "y": np.arange(60) // 30}), model=fv.AdaBoostClassifier()
    )
    assert "makes no mistakes" in app.window.score.note.text()
    assert len(app.error.lines["training"].getData()[0]) == 1


def test_explore_rejects_a_wrong_target_at_once(qapp):
    with pytest.raises(fv.DataError, match="no column “z”"):
        fv.explore(pd.DataFrame({"x": [1, 2], "y": [0, 1]}), target="z")
