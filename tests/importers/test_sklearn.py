import json
import pickle

import numpy as np
import pytest
from lightgbm import LGBMRegressor
from sklearn import ensemble, tree
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from skops import io
from xgboost import XGBRegressor

from forestviz.errors import DataError
from forestviz.importers.provenance import Method
from forestviz.importers.reading import is_model_file, read_model
from tests.importers.peers import (
    GAPPY,
    MIXED,
    NUMBERS,
    TARGETS,
    assert_predicts,
    hard_rows,
    outputs_of,
    stored_gains,
)

FEW = {"n_estimators": 5}
ROUNDS = {"max_iter": 5, "min_samples_leaf": 5}
CASES = {
    "tree": (tree.DecisionTreeClassifier(max_depth=5), GAPPY, "three"),
    "best first": (tree.DecisionTreeRegressor(max_leaf_nodes=30), GAPPY, "number"),
    "medians": (tree.DecisionTreeRegressor(criterion="absolute_error", ccp_alpha=0.01), NUMBERS, "number"),
    "extra tree": (tree.ExtraTreeRegressor(), GAPPY, "number"),
    "forest": (ensemble.RandomForestClassifier(**FEW, class_weight="balanced"), GAPPY, "three"),
    "monotonic": (ensemble.RandomForestClassifier(**FEW, monotonic_cst=[1, 1, 0, 0]), NUMBERS, "two"),
    "forest of numbers": (ensemble.RandomForestRegressor(**FEW), GAPPY, "number"),
    "extra trees": (ensemble.ExtraTreesClassifier(**FEW), GAPPY, "two"),
    "adaboost": (ensemble.AdaBoostClassifier(**FEW), NUMBERS, "two"),
    "adaboost of three": (ensemble.AdaBoostClassifier(**FEW, learning_rate=0.5), NUMBERS, "three"),
    "adaboost of numbers": (ensemble.AdaBoostRegressor(**FEW), NUMBERS, "number"),
    "boosting": (ensemble.GradientBoostingClassifier(**FEW, subsample=0.7), NUMBERS, "two"),
    "boosting of three": (ensemble.GradientBoostingClassifier(**FEW), NUMBERS, "three"),
    "exponential": (ensemble.GradientBoostingClassifier(**FEW, loss="exponential"), NUMBERS, "two"),
    "huber": (ensemble.GradientBoostingRegressor(**FEW, loss="huber"), NUMBERS, "number"),
    "from zero": (ensemble.GradientBoostingRegressor(**FEW, init="zero"), NUMBERS, "number"),
    "histogram": (ensemble.HistGradientBoostingClassifier(**ROUNDS, early_stopping=True), MIXED, "two"),
    "histogram of three": (ensemble.HistGradientBoostingClassifier(**ROUNDS), MIXED, "three"),
    "histogram of numbers": (ensemble.HistGradientBoostingRegressor(**ROUNDS), GAPPY, "number"),
    "poisson": (ensemble.HistGradientBoostingRegressor(**ROUNDS, loss="poisson"), MIXED, "positive"),
}


def fitted(case):
    estimator, table, target = CASES[case]
    y = np.array(["c", "a", "b"])[TARGETS[target]] if is_classifier(estimator) else TARGETS[target]
    return clone(estimator).set_params(random_state=0).fit(table, y)


@pytest.mark.parametrize("case", CASES)
def test_predictions_equal_scikit_learns(case):
    estimator, table = fitted(case), CASES[case][1]
    imported = read_model(estimator)
    rows = hard_rows(imported.model, table, blanks=table is not NUMBERS)
    if "colour" in rows:
        rows["colour"] = rows["colour"].cat.add_categories("new").mask(rows.index % 9 == 0, "new")
    assert_predicts(imported, rows, outputs_of(estimator, rows))
    assert imported.model.schema.names == list(table)
    assert imported.model.classes == tuple(getattr(estimator, "classes_", ()))
    json.dumps([imported.provenance.parameters, imported.provenance.bin_edges], allow_nan=False)


def test_a_forest_keeps_what_a_replay_needs():
    forest = ensemble.RandomForestClassifier(3, max_samples=100, class_weight={1: 4}, random_state=0)
    imported = read_model(forest.fit(GAPPY.to_numpy(), TARGETS["two"]))
    parameters = imported.provenance.parameters
    assert imported.provenance.method is Method.RANDOM_FOREST and not imported.has_names
    assert imported.labels == (0, 1) and parameters["class_weight"] == (1, 4)
    assert (parameters["n_samples"], parameters["n_samples_bootstrap"]) == (400, 100)
    assert imported.provenance.tree_seeds == tuple(each.random_state for each in forest)
    assert read_model(fitted("adaboost")).provenance.parameters["estimator__max_depth"] == 1


def test_histogram_boosting_keeps_its_bins_and_gains_by_the_tables_columns():
    estimator = fitted("poisson")
    imported = read_model(estimator)
    edges = imported.provenance.bin_edges
    assert edges[1] == edges[3] == () and edges[2] == (-1.5, -0.5, 0.5, 1.5, 2.5)
    nodes = estimator._predictors[2][0].nodes
    theirs = np.sort(nodes["gain"][nodes["is_leaf"] == 0])
    np.testing.assert_allclose(np.sort(stored_gains(imported.model.trees[2])), theirs)


def pipeline_to(last, sparse_threshold=0):
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["colour", "shop"]),
        (make_pipeline(SimpleImputer(), StandardScaler()), ["smooth", "count"]),
        sparse_threshold=sparse_threshold,
    )
    return make_pipeline(columns, last)


PIPELINES = {
    "dense": pipeline_to(tree.DecisionTreeRegressor(max_depth=6)),
    "sparse": pipeline_to(ensemble.RandomForestRegressor(3, random_state=0), 1),
    "sparse, where XGBoost sees blanks": pipeline_to(XGBRegressor(n_estimators=5, n_jobs=1), 1),
    "nested": pipeline_to(make_pipeline(StandardScaler(), tree.DecisionTreeRegressor(max_depth=6))),
    "search": GridSearchCV(
        pipeline_to(tree.DecisionTreeRegressor(random_state=0)),
        {"decisiontreeregressor__max_depth": [1, 3]},
        scoring="neg_mean_squared_error",
        cv=KFold(2),
    ),
}


@pytest.mark.parametrize("case", PIPELINES)
def test_a_pipeline_gives_its_output_columns(case):
    pipeline = clone(PIPELINES[case]).fit(MIXED, TARGETS["number"])
    imported = pickle.loads(pickle.dumps(read_model(pipeline)))
    frame = imported.transform(MIXED.iloc[:, ::-1].assign(extra=1))
    assert list(frame) == imported.model.schema.names and "onehotencoder__colour_red" in frame
    assert_predicts(imported, frame, pipeline.predict(MIXED), 1e-6)
    with pytest.raises(DataError, match=r"lacks columns.*smooth"):
        imported.transform(MIXED.drop(columns="smooth"))


def test_a_pipeline_whose_steps_give_no_names():
    pipeline = make_pipeline(FunctionTransformer(np.asarray), tree.DecisionTreeRegressor(max_depth=4))
    imported = read_model(pipeline.fit(GAPPY, TARGETS["number"]))
    assert list(imported.transform(GAPPY)) == ["x0", "x1", "x2", "x3"]
    assert_predicts(imported, imported.transform(GAPPY), pipeline.predict(GAPPY))


SAVED = {
    **{case: CASES[case] for case in ("forest", "exponential", "histogram")},
    "search": (PIPELINES["search"], MIXED, "number"),
    "xgboost": (XGBRegressor(n_estimators=3, n_jobs=1), GAPPY, "number"),
    "lightgbm": (LGBMRegressor(n_estimators=3, n_jobs=1, verbose=-1), MIXED, "number"),
}


@pytest.mark.parametrize("case", SAVED)
def test_a_skops_file(case, tmp_path):
    estimator, table, target = SAVED[case]
    estimator = clone(estimator).fit(table, TARGETS[target])
    io.dump(estimator, path := tmp_path / "model.bin")
    imported = read_model(path)
    assert is_model_file(path) and imported.provenance.name == "model.bin"
    rows = imported.transform(table) if imported.transform else table
    assert_predicts(imported, rows, outputs_of(estimator, table), 1e-6)


def test_a_skops_file_with_other_types_is_refused(tmp_path):
    io.dump(make_pipeline(FunctionTransformer(json.dumps), fitted("tree")), tmp_path / "model.skops")
    with pytest.raises(DataError, match=r"does not trust: “json\.dumps”\."):
        read_model(tmp_path / "model.skops")


@pytest.mark.parametrize(
    ("estimator", "y", "words"),
    [
        (LinearRegression(), TARGETS["number"], "LinearRegression"),
        (ensemble.IsolationForest(n_estimators=2), TARGETS["number"], "IsolationForest"),
        (tree.DecisionTreeRegressor(max_depth=1), NUMBERS, "several targets"),
        (tree.DecisionTreeClassifier(), np.zeros(len(NUMBERS)), "one class"),
        (ensemble.AdaBoostRegressor(LinearRegression(), **FEW), TARGETS["number"], "boosts a “Linear"),
        (ensemble.GradientBoostingRegressor(init=LinearRegression(), **FEW), TARGETS["number"], "init is a"),
        (ensemble.RandomForestRegressor(), None, "not fitted"),
        (ensemble.HistGradientBoostingRegressor(), None, "not fitted"),
        (PIPELINES["dense"], None, "not fitted"),
        (PIPELINES["search"], None, "no best model"),
        (NUMBERS, None, "“DataFrame” cannot be imported"),
    ],
)
def test_what_is_unsupported_is_named(estimator, y, words):
    with pytest.raises(DataError, match=words):
        read_model(estimator if y is None else clone(estimator).fit(NUMBERS, y))
