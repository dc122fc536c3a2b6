"""Other libraries' models, and our own fitted estimators, in the window."""

import pickle
import re

import lightgbm
import numpy as np
import pytest
import xgboost
from sklearn import ensemble, tree

import forestviz as fv
from forestviz.analysis.rowset import RowSet
from forestviz.cli import main
from forestviz.gui.widgets.pane import Pane
from forestviz.resources import DATA
from forestviz.text.messages.selections import chosen_with_lasso
from forestviz.workers import Cancel
from tests.gui.exported import report_lines
from tests.gui.made_up_language import ShownText, look_at

NUMBERS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
PAGES = ("data", "forest", "explain", "evaluate", "model")
QUIET = {"n_estimators": 4, "verbose": -1, "n_jobs": 1}
# The model, its target, and any columns besides the numbers.
MODELS = {
    "tree": (tree.DecisionTreeRegressor(max_depth=3), "body_mass_g", []),
    "forest": (ensemble.RandomForestClassifier(6, max_depth=3, random_state=0), "species", []),
    "adaboost": (ensemble.AdaBoostClassifier(n_estimators=4, random_state=0), "species", []),
    "lightgbm": (lightgbm.LGBMClassifier(min_data_per_group=5, **QUIET), "species", ["island"]),
    "poisson": (
        xgboost.XGBRegressor(n_estimators=4, objective="count:poisson", enable_categorical=True, n_jobs=1),
        "body_mass_g",
        ["sex"],
    ),
}


@pytest.fixture(scope="module")
def rows():
    table = fv.read_table(DATA / "penguins.csv").dropna(subset=NUMBERS)
    return table.iloc[::2], table.iloc[1::2]


def fitted(name, training):
    model, target, others = MODELS[name]
    return model.fit(training[NUMBERS + others], training[target]), target, NUMBERS + others


def outputs(model, X):
    return model.predict_proba(X) if hasattr(model, "predict_proba") else model.predict(X)[:, None]


@pytest.fixture
def sex_file(rows, tmp_path):
    """XGBoost's own file, of a model that knows the two sexes only as 0 and 1."""
    known = rows[0].dropna(subset="sex")
    model = xgboost.XGBClassifier(n_estimators=3, max_depth=2, n_jobs=1)
    model.fit(known[NUMBERS], known["sex"] == "female").save_model(tmp_path / "sex.ubj")
    return tmp_path / "sex.ubj", model


@pytest.mark.parametrize("name", MODELS)
def test_every_page_shows_it_as_it_is_and_a_project_keeps_it(open_window, rows, tmp_path, name):
    training, test = rows
    model, target, columns = fitted(name, training)
    app = open_window(training, target, model=model, test=test)
    run = app.state.shown.run
    expected = np.concatenate([outputs(model, each[columns]) for each in rows])
    np.testing.assert_allclose(run.predictions(Cancel()), expected, rtol=1e-5, atol=1e-7)
    assert (run.dataset.role, run.dataset.n_test) == ("training", len(test))
    assert app.window.imported.isVisible() and not app.window.model.isVisible()
    assert app.inspector.node_page.debugger.candidates.isVisible()

    app.window.controller.selection.select_row(3)
    for page in PAGES:
        for pane in app.turn_to(page).findChildren(Pane):
            if pane.isVisible() and pane.listed() is None:
                assert b"<svg" in pane.figure().encoded(".svg")
    assert not app.state.status.error and app.state.results.full_run is run
    np.testing.assert_allclose(outputs(app.window.estimator, test), expected[len(training) :], 1e-5, 1e-7)

    app.window.document.save_to(path := tmp_path / "imported.forestviz")
    app.settle()
    project = fv.open_project(path)
    assert np.array_equal(project.run.predictions(Cancel()), run.predictions(Cancel()))
    assert project.run.recovered is not None and project.run.curves.roles == run.curves.roles
    assert np.array_equal(outputs(project.estimator, test), outputs(app.window.estimator, test))


@pytest.mark.parametrize("name", ["forest", "poisson"])
def test_other_rows_are_never_called_training_or_test_rows(open_window, rows, monkeypatch, tmp_path, name):
    model, target, _ = fitted(name, rows[0])
    shown = ShownText(monkeypatch, only_visible=True)
    app = open_window(rows[1], target, model=model)
    assert "cannot be checked" in app.inspector.node_page.debugger.sentence.text()
    controller = app.window.controller
    controller.view.choose_surface(mode="average")
    for select in (
        lambda: controller.selection.select(path=(1,), focus="node"),
        lambda: controller.selection.select_row(3),
        lambda: controller.selection.select_rows(RowSet(np.arange(30), chosen_with_lasso())),
    ):
        select()
        for page in PAGES:
            app.turn_to(page)
            look_at(app, shown)
    shown.add(*report_lines(app.state))
    assert len(shown.texts) > 300
    assert [text for text in shown.texts if re.search(r"\b(training|test)\b", text, re.I)] == []


def test_one_click_trains_a_model_beside_it_and_undo_and_swap_bring_it_back(open_window, rows):
    model, target, _ = fitted("lightgbm", rows[0])
    app = open_window(rows[0], target, model=model, test=rows[1])
    imported = app.state.shown.run
    app.click(app.window.score.train)
    own = app.state.shown.run
    assert app.state.results.pinned is imported and own.settings.traits.fits_residuals
    assert np.array_equal(own.dataset.table_rows, imported.dataset.table_rows)
    assert set(own.model.schema.names) == set(imported.model.schema.names)
    assert "LightGBM" in app.window.pin_bar.what.text and "Test" in app.window.pin_bar.scores.text
    assert app.window.model.isVisible() and not app.window.imported.isVisible()

    app.click(app.window.pin_bar.swap)
    assert (app.state.shown.run, app.state.results.pinned) == (imported, own)
    app.click(app.window.pin_bar.swap)
    app.choose(app.window.menus.edit, "&Undo")
    assert app.state.shown.run is imported and app.state.results.pinned is None
    assert app.window.imported.isVisible()


def test_cuts_read_as_their_library_writes_them(open_window, rows):
    X, y = rows[0][["flipper_length_mm"]], rows[0]["body_mass_g"]
    model = xgboost.XGBRegressor(n_estimators=1, max_depth=1, n_jobs=1).fit(X, y)
    own_text = re.search(r"<([\d.]+)\]", model.get_booster().get_dump()[0])[1]
    app = open_window(rows[0], "body_mass_g", model=model)
    assert app.inspector.node_page.title.text == f"flipper_length_mm < {own_text}"
    assert f"flipper_length_mm ≥ {own_text}" in fv.load_model(model).trees_[0].to_text()
    stump = tree.DecisionTreeRegressor(max_depth=1).fit(X / 10, y)
    assert f"≤ {stump.tree_.threshold[0]:.6g} or" in fv.load_model(stump).trees_[0].to_text()


def test_a_change_of_target_does_not_lose_it(open_window, rows):
    model, target, _ = fitted("tree", rows[0])
    app = open_window(rows[0], target, model=model)
    imported = app.state.shown.run
    app.pick(app.window.data.target, "species")
    assert app.state.shown.run.history is not None and app.state.shown.run.dataset.n_test
    app.choose(app.window.menus.edit, "&Undo")
    assert app.state.shown.run is imported and not app.state.is_stale


def test_file_open_shows_a_model_on_the_open_table(penguins, sex_file):
    path, model = sex_file
    penguins.pick(penguins.window.data.target, "sex")
    penguins.window.document.save_to(path.with_name("before.forestviz"))
    penguins.settle().choose(penguins.window.menus.file, "&Open")
    penguins.name_file(path)
    run = penguins.state.shown.run
    assert (run.dataset.classes, run.dataset.role) == (("male", "female"), "table")
    shown_rows = run.dataset.source.frame.iloc[run.dataset.table_rows]
    np.testing.assert_allclose(run.predictions(Cancel()), model.predict_proba(shown_rows[NUMBERS]), atol=1e-6)
    assert penguins.window.status.text.text == "Showing 3 trees from sex.ubj · 333 rows"


def test_a_model_that_cannot_be_shown_gets_a_reason_and_the_open_work_stays(open_window, sex_file, tmp_path):
    path, model = sex_file
    (tmp_path / "cut.ubj").write_bytes(path.read_bytes()[:-200])
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(model))
    app = open_window(DATA / "iris.csv")
    run = app.state.shown.run
    for name, cause in (
        ("sex.ubj", "“bill_length_mm”"),
        ("cut.ubj", "damaged"),
        ("model.pkl", "load_model("),
    ):
        app.window.document.open(tmp_path / name)
        assert cause in app.settle().window.banner.message.text()
        assert app.state.shown.run is run and not app.state.is_stale


def test_the_command_takes_a_model(qapp, sex_file, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("forestviz.gui.launch.signal.signal", lambda *_: None)
    monkeypatch.setattr("forestviz.gui.launch.qInstallMessageHandler", lambda _: None)
    options = ["--model", str(sex_file[0]), "--screenshot", str(tmp_path / "out.png")]
    assert main([str(DATA / "penguins.csv"), *options]) == 0 and (tmp_path / "out.png").exists()
    assert main([str(DATA / "iris.csv"), *options]) == 1 and "bill_length_mm" in capsys.readouterr().err
    assert main(options) == 1 and "needs FILE" in capsys.readouterr().err


def test_a_fitted_estimator_keeps_its_trees_its_audit_and_its_edits(open_window, rows):
    training, test = rows
    X = training[["sex", *reversed(NUMBERS)]]
    model = fv.RandomForestClassifier(5, max_depth=3).fit(X, training["species"])
    app = open_window(training, "species", model=model, test=test)
    assert app.state.shown.run.model.trees == model.model_.trees and app.window.model.isVisible()
    assert app.state.shown.run.curves.roles == ("test", "out of bag", "training")
    debugger = app.inspector.node_page.debugger
    assert debugger.report.audit.used.verdict == "chosen"

    app.click(debugger.prune)
    edited = app.window.estimator
    assert edited.trees_[0].n_leaves == 1 and edited.trees_[1:] == model.trees_[1:]
    assert np.array_equal(edited.predict_proba(test), edited.fit(X, training["species"]).predict_proba(test))


def test_an_unfitted_estimator_gives_its_settings_and_takes_test_rows(open_window, rows):
    app = open_window(rows[0], "species", model=fv.DecisionTreeClassifier(max_depth=2), test=rows[1])
    dataset = app.state.shown.run.dataset
    assert app.state.shown.run.model.trees[0].depth == 2
    assert list(dataset.table_rows[dataset.n_training :]) == list(range(len(rows[0]), sum(map(len, rows))))
