"""The model of a window or a project, as a fitted estimator."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import forestviz as fv
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit, run_of
from forestviz.analysis.tree.timeline import after_rounds
from forestviz.estimators import ImportedClassifier, estimator_of
from forestviz.learn.settings import Settings
from forestviz.storage.project import Project, save_project
from forestviz.table.schema import Kind
from forestviz.table.source import Source
from forestviz.workers import Cancel
from tests.learn.tables import mixed_rows, outputs


def table_of(n_classes=3):
    X, y = mixed_rows(0, 160, n_classes)
    return X.assign(y=y)


def run_for(source, learner="forest", **changes):
    task = source.usual_task("y")
    settings = replace(Settings.defaults(learner, task.classify), **changes)
    settings = settings if learner == "tree" else replace(settings, n_estimators=6)
    *_, run = run_fit(prepare(source, task), settings, Cancel())
    return run


def training_rows(table, run):
    rows = table.iloc[run.dataset.table_rows[: run.dataset.n_training]]
    return rows.drop(columns="y"), rows["y"]


@pytest.mark.parametrize("n_classes", [0, 3])
@pytest.mark.parametrize(
    ("learner", "name"),
    [
        ("tree", "DecisionTree"),
        ("bagging", "RandomForest"),
        ("adaboost", "AdaBoost"),
        ("gradient", "GradientBoosting"),
    ],
)
def test_it_is_the_estimator_that_its_parameters_would_fit(learner, name, n_classes):
    table = table_of(n_classes)
    weights = {"class_weight": (("0", 3.0), ("1", 1.0), ("2", 0.5))} if n_classes else {}
    edits = (fv.Edit(0, (), "steps", 1.5),)
    run = run_for(Source.of("t", table), learner, edits=edits, max_leaf_nodes=5, random_state=4, **weights)
    run = after_rounds(run, 4)
    model, (X, y) = estimator_of(run), training_rows(table, run)
    twin = clone(model).fit(X, y)
    assert type(model) is getattr(fv, name + ("Classifier" if n_classes else "Regressor"))
    assert [each.to_text() for each in model.trees_] == [each.to_text() for each in twin.trees_]
    assert_array_equal(model.predict(table), twin.predict(table), strict=True)
    assert vars(model).keys() == vars(twin).keys()
    pd.testing.assert_frame_equal(fv.audit(model, X, y), fv.audit(twin, X, y))
    assert_array_equal(fv.explain(model, X[:3]).values, fv.explain(twin, X[:3]).values)


@pytest.mark.parametrize(
    "labels", [[10, 2], [0.5, -1.0], [True, False], ["yes", "no"], ["low", "high"], ["1", "02"]], ids=str
)
def test_its_classes_are_the_tables_own(labels):
    table = table_of(2)
    table["y"] = np.array(labels)[table["y"]]
    run = run_for(Source.of("t", table))
    model = estimator_of(run)
    assert list(map(repr, model.classes_.tolist())) == list(map(repr, sorted(labels)))
    assert model.score(*training_rows(table, run)) > 0.9
    assert (model.predict(table) == table["y"]).mean() > 0.8


@pytest.mark.parametrize("has_history", [True, False])
def test_it_makes_the_windows_changes_to_the_raw_table(has_history):
    table = table_of(2)
    table["y"] = np.array(["no", "yes"])[table["y"]]
    table.loc[::9, "y"] = "maybe"
    table.loc[::5, "coarse"] = -999
    source = Source.of("t", table).with_kind("steps", Kind.CATEGORY).with_missing(-999, ["coarse"])
    run = run_for(source.with_replacements({"kind1": {"k000": "k001"}, "y": {"maybe": "yes"}}))
    run = run if has_history else run_of(run.dataset, run.model, Cancel())
    model = pickle.loads(pickle.dumps(estimator_of(run)))
    assert isinstance(model, fv.RandomForestClassifier if has_history else ImportedClassifier)
    assert model.classes_.tolist() == ["no", "yes"]
    shown = model.by_class(run.predictions(Cancel()))
    for rows in (table, run.dataset.source.frame):
        assert_allclose(model.predict_proba(rows.iloc[run.dataset.table_rows]), shown)
        assert model.training_rows(*training_rows(rows, run)).checksum == run.dataset.training.checksum


def test_the_path_of_a_project_gives_its_model(tmp_path):
    table, path = table_of(0), tmp_path / "saved.forestviz"
    run = run_for(Source.of("t", table), max_leaf_nodes=7)
    save_project(path, Project(run.recipe, run))
    model = fv.load_model(path)
    assert model.max_leaf_nodes == 7
    assert_allclose(outputs(model, table), fv.open_project(path).predict(table).iloc[:, table.shape[1]])
    X, y = training_rows(table, run)
    assert fv.predict_interval(str(path), X, y, X[:2]).shape == (2, 2)

    save_project(path, Project(run.recipe))
    with pytest.raises(fv.DataError, match="saved before"):
        fv.load_model(path)
