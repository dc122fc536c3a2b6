"""Imported models as estimators, with their own libraries as the oracle."""

import pickle
from functools import cache

import lightgbm as lgb
import numpy as np
import pytest
import xgboost as xgb
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, tree
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.inspection import permutation_importance
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import forestviz as fv
from forestviz.estimators import estimator_of
from forestviz.storage.fitted_models import run_on
from tests.api.test_methods import METHODS, assert_same_groups
from tests.learn.tables import mixed_rows, outputs

FEW = {"n_estimators": 5, "n_jobs": 1}
QUIET = FEW | {"verbose": -1, "min_child_samples": 5, "min_data_per_group": 5, "cat_smooth": 1}
LABELS = np.array(["small", "large", "medium"])


@cache
def rows(n_classes=3, missing=0.1):
    X, y = mixed_rows(0, 300, n_classes, categories=(5,), missing=missing)
    X = X.rename(columns={"fine": "fine size"}).astype({"kind0": "category"})
    return X.assign(flag=X["coarse"] > 0.5), y


def coded(X):
    return X.assign(kind0=X["kind0"].cat.codes.where(X["kind0"].notna())).to_numpy(float)


def assert_alike(ours, theirs):
    assert_allclose(ours, theirs, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(
    "theirs",
    [
        tree.DecisionTreeClassifier(max_depth=4),
        tree.DecisionTreeRegressor(max_depth=4),
        ensemble.RandomForestClassifier(4, max_depth=3),
        ensemble.AdaBoostClassifier(n_estimators=4),
        ensemble.AdaBoostRegressor(n_estimators=4),
        ensemble.GradientBoostingClassifier(n_estimators=4),
        ensemble.GradientBoostingRegressor(n_estimators=4),
    ],
    ids=lambda each: type(each).__name__,
)
@pytest.mark.filterwarnings("ignore:X has feature names")  # From the `apply` of its gradient boosting.
def test_a_model_of_scikit_learn_keeps_its_methods(theirs):
    classify = hasattr(theirs, "predict_proba")
    X, y = rows(3 * classify, missing=0)
    X, y = X.drop(columns="kind0"), LABELS[y] if classify else y
    ours = pickle.loads(pickle.dumps(fv.load_model(theirs.set_params(random_state=0).fit(X, y))))
    shuffled = X.iloc[:, ::-1].assign(extra="text")
    assert_alike(outputs(ours, shuffled), outputs(theirs, X))
    assert ours.score(shuffled, y) == pytest.approx(theirs.score(X, y))
    assert_array_equal(ours.feature_names_in_, theirs.feature_names_in_)
    for name in set(METHODS) - {"cost_complexity_pruning_path", "staged_predict_proba"}:
        assert hasattr(ours, name) == hasattr(theirs, name)
    if classify:
        assert_array_equal(ours.classes_, theirs.classes_)
        assert_array_equal(ours.predict(X), theirs.predict(X))
    if hasattr(theirs, "apply"):
        assert_same_groups(ours.apply(X), theirs.apply(X))
    if hasattr(theirs, "decision_function"):
        assert_alike(ours.decision_function(X), theirs.decision_function(X))
    if hasattr(theirs, "staged_predict") and not classify:
        assert_alike(list(ours.staged_predict(X)), list(theirs.staged_predict(X)))
    assert_alike(ours.feature_importances_, theirs.feature_importances_)


@pytest.mark.parametrize(
    "theirs",
    [
        xgb.XGBClassifier(enable_categorical=True, **FEW),
        lgb.LGBMClassifier(**QUIET),
        ensemble.HistGradientBoostingClassifier(max_iter=5),
    ],
    ids=lambda each: type(each).__name__,
)
def test_categories_go_by_label_and_true_counts_as_one(theirs):
    X, y = rows(2)
    ours, expected = fv.load_model(theirs.fit(X, y)), theirs.predict_proba(X)
    assert ours.feature_importances_[3] > 0
    for new in (X, X.astype({"kind0": "str", "flag": "str"}), X.astype({"flag": "boolean"})):
        assert_alike(ours.predict_proba(new), expected)
    with pytest.raises(fv.DataError, match=r"lacks columns.*steps"):
        ours.predict(X.drop(columns="steps"))
    with pytest.raises(fv.DataError, match="“kind0” holds numbers"):
        ours.predict(X.assign(kind0=1))
    # A blank column gets no warning, as nothing is known of the training rows.
    assert_alike(ours.predict_proba(X.assign(steps=np.nan)), theirs.predict_proba(X.assign(steps=np.nan)))


def test_lightgbm_takes_codes_in_an_array_and_infinity_as_a_number():
    X, y = rows(0)
    booster = lgb.LGBMRegressor(**QUIET).fit(X, y).booster_
    new = coded(X)
    new[::3, 1], new[1::3, 1], new[::7, 3] = np.inf, -np.inf, 9
    assert_alike(fv.load_model(booster).predict(new), booster.predict(new))
    assert_alike(fv.explain(booster, new).values, booster.predict(new, pred_contrib=True)[:, :-1])
    assert np.isfinite(fv.surface(booster, new, 1, size=4).xs).all()


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
def test_a_column_without_labels_takes_codes_or_a_categorical(library):
    X, y = rows(0)
    codes = coded(X)
    if library == "xgboost":
        theirs = xgb.XGBRegressor(enable_categorical=True, feature_types=[*"qqqcq"], **FEW).fit(codes, y)
    else:
        theirs = lgb.LGBMRegressor(**QUIET).fit(codes, y, categorical_feature=[3]).booster_
    ours = fv.load_model(theirs)
    assert_alike(ours.predict(X), theirs.predict(codes))
    codes[::4, 3], codes[1::4, 3] = 40, 2.5
    assert_alike(ours.predict(codes), theirs.predict(codes))
    with pytest.raises(fv.DataError, match="only by their codes"):
        ours.predict(X.astype({"kind0": "str"}))
    with pytest.raises(fv.DataError, match="X has 4 features"):
        ours.predict(codes[:, 1:])


@pytest.mark.parametrize(
    "theirs",
    [
        xgb.XGBRegressor(missing=0.1, enable_categorical=True, **FEW),
        xgb.XGBRegressor(missing=0, enable_categorical=True, **FEW),
        lgb.LGBMRegressor(zero_as_missing=True, **QUIET),
    ],
    ids=["xgboost 0.1", "xgboost 0", "lightgbm"],
)
def test_a_number_that_means_a_blank_is_one(theirs):
    X, y = rows(0)
    X = X.astype({"coarse": np.float32})
    assert_alike(fv.load_model(theirs.fit(X, y)).predict(X), theirs.predict(X))


@pytest.mark.parametrize(
    "theirs",
    [
        xgb.XGBClassifier(missing=0.1, enable_categorical=True, **FEW),
        lgb.LGBMClassifier(zero_as_missing=True, **QUIET),
        fv.RandomForestClassifier(3, random_state=0),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_model_comes_back_from_the_window_as_it_went_in(theirs):
    X, y = rows()
    y = y if isinstance(theirs, xgb.XGBModel) else LABELS[y]
    back = estimator_of(run_on(theirs.fit(X, y), X.assign(y=y), "y"))
    assert_array_equal(back.classes_, theirs.classes_)
    assert_alike(back.predict_proba(X), theirs.predict_proba(X))
    assert back.score(X, y) == theirs.score(X, y)


def test_a_pipeline_takes_its_raw_columns():
    X, y = rows()
    encoder = make_column_transformer((OneHotEncoder(), ["kind0"]), remainder="passthrough")
    pipeline = make_pipeline(encoder, ensemble.RandomForestClassifier(3, random_state=0)).fit(X, LABELS[y])
    ours = pickle.loads(pickle.dumps(fv.load_model(pipeline)))
    assert_alike(ours.predict_proba(X.iloc[:, ::-1]), pipeline.predict_proba(X))
    found = fv.explain(pipeline, X[:4])
    assert found.feature_names == encoder.get_feature_names_out().tolist()
    assert_alike(found.values.sum(axis=1) + found.base_values, pipeline.predict_proba(X[:4]))
    assert set(fv.rules(pipeline, X, LABELS[y])["prediction"]) <= set(LABELS)


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    X, y = rows()
    path = tmp_path_factory.mktemp("models") / "sizes.txt"
    lgb.LGBMClassifier(**QUIET).fit(X, LABELS[y]).booster_.save_model(path)
    return path


def test_a_file_without_labels_takes_numbers_or_sorted_labels(model_file):
    (X, y), model = rows(), fv.load_model(model_file)
    numbers = np.searchsorted(np.sort(LABELS), LABELS[y])
    assert model.classes_.tolist() == [0, 1, 2]
    assert model.score(X, LABELS[y]) == model.score(X, numbers) > 0.6
    weights = np.arange(len(y)) % 2
    assert_array_equal(model.training_rows(X, LABELS[y], weights).targets, numbers[1::2])
    with pytest.raises(fv.DataError, match="from 0 to 2"):
        model.training_rows(X, LABELS[y % 2])


def test_a_class_that_the_model_lacks_is_no_training_row():
    model = fv.load_model(tree.DecisionTreeClassifier().fit([[0], [1]], ["a", "b"]))
    with pytest.raises(fv.DataError, match="Its classes are a, b"):
        model.training_rows([[0], [1]], ["a", "c"])


def test_the_public_functions_take_a_file(model_file):
    (X, y), booster = rows(), lgb.Booster(model_file=model_file)
    found = fv.explain(model_file, X[:5])
    assert_alike(found.values.sum(axis=1) + found.base_values, booster.predict(X[:5], raw_score=True))
    assert len(fv.interactions(str(model_file), X[:20]))
    assert fv.rules(model_file, X, LABELS[y]).attrs["fidelity"] > 0.5
    root = fv.load_model(model_file).trees_[0].split(0)
    assert fv.audit(model_file, X, LABELS[y]).loc[0, "feature"] == root.column.name
    curve = fv.surface(model_file, X, "fine size", size=5, row=0)
    line = X.iloc[[0] * 5].assign(**{"fine size": curve.xs})
    assert_alike(curve.values, booster.predict(line))


def test_an_imported_model_says_why_it_cannot_learn(model_file):
    (X, y), model = rows(), fv.load_model(model_file)
    assert repr(model) == "ImportedClassifier('sizes.txt', n_trees=15, n_columns=5)"
    assert permutation_importance(model, X, y, n_repeats=1, random_state=0).importances.shape == (5, 1)
    with pytest.raises(fv.DataError, match="cannot be fitted again"):
        model.fit(X, y)
    with pytest.raises(fv.DataError, match="cannot fit an imported model again"):
        fv.predict_interval(model, X, y, X)


def test_our_own_estimator_passes_through_once_it_is_fitted():
    model = fv.DecisionTreeClassifier()
    with pytest.raises(NotFittedError):
        fv.load_model(model)
    assert fv.load_model(model.fit(*rows())) is model
