"""The estimators as citizens of scikit-learn."""

import pickle

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import estimator_checks_generator

import forestviz as fv
from tests.learn.tables import MAKERS, for_each, outputs, table_for

EIGHT = [
    *("tree-cart", "tree-numbers", "forest-cart", "forest-numbers"),
    *("samme-cart", "r2", "gradient-log_loss", "gradient-squared_error"),
]
# These draw rows, so a weight is not a repeated row. scikit-learn expects the same failure of its own.
DRAW_ROWS = (fv.RandomForestClassifier, fv.RandomForestRegressor, fv.AdaBoostRegressor)
UNMET = "check_sample_weight_equivalence_on_dense_data"


def each_check():
    for name in EIGHT:
        for estimator, check in estimator_checks_generator(MAKERS[name]()):
            fails = isinstance(estimator, DRAW_ROWS) and check.func.__name__ == UNMET
            marks = [pytest.mark.xfail(raises=AssertionError, strict=True)] * fails
            yield pytest.param(estimator, check, id=f"{name}-{check.func.__name__}", marks=marks)


@pytest.mark.parametrize(("estimator", "check"), list(each_check()))
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)


@for_each(EIGHT)
def test_a_grid_search_tunes_a_pipeline_on_a_mixed_table(make):
    X, y = table_for(make(), 0, n_rows=200)
    scale = make_column_transformer((StandardScaler(), ["fine"]), remainder="passthrough")
    pipeline = make_pipeline(scale.set_output(transform="pandas"), make())
    gain = f"{pipeline.steps[-1][0]}__min_impurity_decrease"
    search = GridSearchCV(pipeline, {gain: [100.0, 0.01]}, cv=3, error_score="raise").fit(X, y)
    assert search.best_params_ == {gain: 0.01}


@for_each(MAKERS)
def test_a_pickle_and_a_refitted_clone_predict_alike(make):
    X, y = table_for(make(), 1)
    model = make().fit(X, y)
    for twin in (pickle.loads(pickle.dumps(model)), clone(model).fit(X, y)):
        assert_array_equal(outputs(twin, X), outputs(model, X))
        assert twin.trees_[0].to_text() == model.trees_[0].to_text()


@for_each(EIGHT)
def test_weights_are_routed_as_metadata(make):
    X, y = table_for(make(), 2)
    weights = np.random.default_rng(0).lognormal(size=len(y))
    with sklearn.config_context(enable_metadata_routing=True):
        model = make().set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
        folds = cross_validate(
            model, X, y, cv=KFold(2), params={"sample_weight": weights}, return_estimator=True
        )
    direct = make().fit(X[60:], y[60:], weights[60:])
    assert_array_equal(outputs(folds["estimator"][0], X), outputs(direct, X))


@for_each(EIGHT[2:])
def test_the_last_stage_is_the_prediction(make):
    X, y = table_for(make(), 3)
    model = make().fit(X, y)
    stages = list(model.staged_predict(X))
    assert len(stages) == model.n_estimators_ == 8
    assert_array_equal(stages[-1], model.predict(X))
    if is_classifier(model):
        assert_array_equal(model.predict(X), model.classes_[model.predict_proba(X).argmax(axis=1)])


@for_each(EIGHT)
def test_a_failed_fit_leaves_the_estimator_unfitted(make):
    X, y = table_for(make(), 0)
    model = make().fit(X, y)
    with pytest.raises(fv.DataError):
        model.fit(X.assign(fine=1j), y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_without_a_seed_each_fit_draws_anew():
    X, y = table_for(fv.RandomForestRegressor(), 0)
    model = fv.RandomForestRegressor(3)
    assert (model.fit(X, y).predict(X) != model.fit(X, y).predict(X)).any()
