"""Ordinary inputs that break learners, and bad ones that need a clear error."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import is_classifier

import forestviz as fv
from forestviz.table.data_warnings import DataWarning
from tests.learn.tables import (
    CLASSIFIERS,
    MAKERS,
    for_each,
    mixed_rows,
    outputs,
    table_for,
)
from tests.tables import ALGORITHMS


@for_each(MAKERS)
@pytest.mark.parametrize(
    "pair",
    [
        (20240103, 20240104),
        (0.3, 0.30000000000000004),
        (0.0, 5e-324),
        (-1.7e308, 1.7e308),
        (False, True),
        pd.to_datetime(["2024-01-03 12:00:00", "2024-01-03 12:00:01"]),
        pd.to_timedelta([1, 2], "ms"),
    ],
    ids=lambda pair: str(pair[1]),
)
def test_any_two_values_are_parted_by_one_split(make, pair):
    X, y = pd.DataFrame({"x": pd.Series(pair).repeat(5)}), np.repeat([0, 1], 5)
    model = make().fit(X, y)
    assert_array_equal(model.predict(X) > 0.5, y)
    assert model.trees_[0].n_nodes == 3
    assert model.trees_[0].weight().all()


@pytest.mark.parametrize(("algorithm", "n_leaves", "score"), [("id3", 4, 1), ("cart", 4, 1), ("c45", 1, 0.5)])
def test_xor_needs_a_split_of_no_gain_and_never_the_constant_column(algorithm, n_leaves, score):
    X = pd.DataFrame({"flat": "same", "a": list("ppqq" * 5), "b": list("pqpq" * 5)})
    y = X["a"] == X["b"]
    model = fv.DecisionTreeClassifier(algorithm=algorithm).fit(X, y)
    assert (model.get_n_leaves(), model.score(X, y)) == (n_leaves, score)
    assert "flat" not in model.trees_[0].to_text()


@for_each(CLASSIFIERS)
def test_sixty_cities_in_three_classes_are_learned(make):
    cities = np.arange(600) % 60
    X = pd.DataFrame({"city": [f"city {city}" for city in cities]})
    assert make().fit(X, cities % 3).score(X, cities % 3) == 1


@for_each(CLASSIFIERS)
def test_a_class_of_one_row_is_in_every_trees_list(make):
    X, y = mixed_rows(0, 60, 2)
    y = np.array(["b", "c"])[y]
    y[0] = "a"
    model = make().fit(X, y)
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert {tree.classes for tree in model.trees_} <= {("a", "b", "c"), ()}
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)


@for_each(MAKERS)
@pytest.mark.parametrize("n_rows", [1, 30])
def test_a_target_with_one_value_is_predicted_everywhere(make, n_rows):
    X, _ = mixed_rows(0, 30)
    model = make().fit(X[:n_rows].fillna({"kind0": "k000", "kind1": "k000"}), [7] * n_rows)
    assert model.predict(X).tolist() == [7] * 30
    assert not model.feature_importances_.any()


@for_each(MAKERS)
def test_rows_without_a_target_are_counted_and_left_out(make):
    X, y = table_for(make(), 0)
    model = make().fit(X, np.where(np.arange(len(y)) < 10, np.nan, y))
    assert model.n_rows_left_out_ == 10
    assert_array_equal(outputs(model, X), outputs(make().fit(X[10:], y[10:]), X))


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA])
@pytest.mark.parametrize("holder", [list, pd.Series, pd.Categorical, pd.array])
def test_a_blank_among_text_labels_is_not_a_class(blank, holder):
    model = fv.DecisionTreeClassifier().fit([[1], [2], [3]], holder(["b", blank, "a"]))
    assert (model.classes_.tolist(), model.n_rows_left_out_) == (["a", "b"], 1)


@for_each(MAKERS)
def test_two_rows_with_weight_are_enough(make):
    X, y = table_for(make(), 1, n_rows=20)
    assert np.isfinite(outputs(make().fit(X, y, [1, 1] + [0] * 18), X)).all()


@for_each(MAKERS)
def test_weights_of_wildly_different_sizes_give_finite_predictions(make):
    X, y = table_for(make(), 1)
    weights = 10.0 ** np.random.default_rng(0).uniform(-100, 100, len(y))
    assert np.isfinite(outputs(make().fit(X, y, weights), X)).all()


@for_each(MAKERS)
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([0, 0, 0], "zero in every row"),
        ([1, -1, 1], "negative in row 2"),
        ([1, 1, np.nan], "missing or infinite in row 3"),
        ([1, 1], "weights have 2"),
        (["a", 1, 1], "must hold numbers"),
        ([1e308] * 3, "too large"),
    ],
)
def test_bad_weights_are_named(make, weights, message):
    with pytest.raises(fv.DataError, match=message):
        make().fit([[1], [2], [3]], [0, 1, 0], weights)


@for_each([name for name in MAKERS if name.startswith(("samme", "r2"))])
@pytest.mark.parametrize("rate", [3, 1000])
def test_adaboost_stays_finite_at_a_high_rate(make, rate):
    X, y = table_for(make(), 1)
    losses = (
        [{}] if is_classifier(make()) else [{"loss": loss} for loss in ("linear", "square", "exponential")]
    )
    for loss in losses:
        model = make(n_estimators=200, learning_rate=rate, **loss).fit(X, y)
        assert np.isfinite([model.estimator_weights_, model.estimator_errors_]).all()
        assert np.isfinite(outputs(model, X)).all()
        assert len(list(model.staged_predict(X))) == len(model.estimator_weights_)
        assert (model.stop_reason_ is None) == (model.n_estimators_ == 200)


@for_each([name for name in MAKERS if name.startswith(("samme", "r2"))])
def test_adaboost_stops_at_a_perfect_tree_and_says_so(make):
    x = np.repeat([0, 1], 10)
    model = make().fit(x[:, None], x)
    assert model.estimator_errors_.tolist() == [0]
    assert model.stop_reason_ == "Training stopped after round 1: its tree makes no mistakes."


def test_adaboost_keeps_a_first_tree_no_better_than_chance_and_says_so():
    model = fv.AdaBoostClassifier().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert model.stop_reason_ == "Training stopped after round 1: its tree is too weak to boost."


def test_a_tree_1499_deep_builds_predicts_prints_pickles_and_prunes():
    X, y = np.arange(1500)[:, None], np.arange(1500) % 2
    model = pickle.loads(pickle.dumps(fv.DecisionTreeClassifier().fit(X, y)))
    assert (model.get_depth(), model.score(X, y)) == (1499, 1)
    assert len(model.trees_[0].to_text().splitlines()) == 2998
    assert model.set_params(ccp_alpha=0.001).fit(X, y).get_n_leaves() == 1


@for_each(MAKERS)
def test_columns_are_matched_by_name_and_an_absent_one_is_named(make):
    X, y = table_for(make(), 0)
    model = make().fit(X, y)
    assert_array_equal(outputs(model, X.assign(extra=1).iloc[:, ::-1]), outputs(model, X))
    with pytest.raises(fv.DataError, match="“coarse”"):
        model.predict(X.drop(columns="coarse"))


@for_each([name for name in MAKERS if "id3" not in name])
def test_an_unseen_category_counts_as_missing(make):
    X, y = table_for(make(), 1, n_rows=300)
    model = make().fit(X, y)
    with pytest.warns(DataWarning, match="never saw"):
        unseen = outputs(model, X.assign(kind0="green", kind1="green"))
    with pytest.warns(DataWarning, match="blank in every row"):
        assert_array_equal(unseen, outputs(model, X.assign(kind0=None, kind1=None)))
    assert (unseen != outputs(model, X)).any()


@pytest.mark.parametrize(
    ("algorithm", "chances"), [("id3", [0.5, 0.3, 0.2]), ("c45", [0.5, 0.3, 0.2]), ("cart", [1, 0, 0])]
)
def test_green_gets_the_documented_fallback(algorithm, chances):
    X = pd.DataFrame({"colour": ["red"] * 5 + ["blue"] * 3 + [None] * 2})
    y = [0] * 5 + [1] * 3 + [2] * 2
    if algorithm == "cart":  # With no missing value to learn from, the heavier side takes it.
        X, y = X.fillna("red"), [0] * 5 + [1, 1, 2] + [0] * 2
    model = fv.DecisionTreeClassifier(algorithm=algorithm, confidence=None).fit(X, y)
    assert_allclose(model.predict_proba(pd.DataFrame({"colour": ["green"]})), [chances])


@for_each(MAKERS)
def test_infinities_count_as_missing_and_empty_columns_are_harmless(make):
    X, y = table_for(make(), 0)
    X = X.assign(blank=np.nan, blank_text=pd.Series(np.nan, X.index, "str"))
    infinite = X.fillna({"fine": np.inf, "coarse": -np.inf})
    assert_array_equal(outputs(make().fit(infinite, y), infinite), outputs(make().fit(X, y), X))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_nullable_columns_train_as_plain_ones_do(algorithm):
    X, y = mixed_rows(0)
    X["flag"] = X["kind0"].map({"k000": False, "k001": True})
    nullable = X.astype({"fine": "Float64", "steps": "Int64", "kind1": "string", "flag": "boolean"})
    plain, other = (fv.DecisionTreeClassifier(algorithm=algorithm).fit(each, y) for each in (X, nullable))
    assert plain.trees_[0].to_text() == other.trees_[0].to_text()
    assert_array_equal(plain.predict_proba(nullable), other.predict_proba(X))


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("tree-cart", "algorithm", "C4.5"),
        ("tree-cart", "max_depth", 0),
        ("tree-cart", "max_depth", 2.5),
        ("tree-cart", "max_depth", True),
        ("tree-cart", "max_depth", [3]),
        ("tree-cart", "ccp_alpha", np.nan),
        ("tree-cart", "min_samples_leaf", 1.0),
        ("tree-cart", "min_samples_split", 0),
        ("tree-cart", "class_weight", {0: -1}),
        ("tree-cart", "class_weight", {"typo": 2}),
        ("tree-cart", "random_state", -1),
        ("tree-cart", "random_state", "seed"),
        ("tree-cart", "random_state", 1.5),
        ("tree-c45", "confidence", 0.7),
        ("forest-cart", "n_estimators", 0),
        ("forest-cart", "n_estimators", 10**400),
        ("forest-cart", "max_features", "auto"),
        ("forest-cart", "max_features", 1.5),
        ("forest-cart", "max_samples", 0),
        ("forest-cart", "bootstrap", "no"),
        ("forest-cart", "oob_score", "no"),
        ("forest-cart", "ccp_alpha", "auto"),
        ("forest-cart", "n_jobs", 0),
        ("r2", "loss", "huber"),
        ("r2", "learning_rate", 0),
        ("gradient-huber", "subsample", 0),
        ("gradient-huber", "max_bins", 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_setting_is_named(name, setting, value):
    with pytest.raises(fv.SettingError, match=setting):
        MAKERS[name](**{setting: value}).fit([[1], [2], [3]], [0, 1, 0])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (fv.RandomForestClassifier(oob_score=True, bootstrap=False), "oob_score needs bootstrap"),
        (fv.DecisionTreeClassifier(ccp_alpha="auto"), "No row is left for validation"),
        (fv.DecisionTreeClassifier(class_weight={0: 0, 1: 0}), "no row with any weight"),
    ],
)
def test_settings_that_cannot_be_met_say_why(model, message):
    with pytest.raises(fv.SettingError, match=message):
        model.fit([[1], [2]], [0, 1])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]), [0, 1], "Two columns are named “a”"),
        (pd.DataFrame(index=[0, 1]), [0, 1], "0 columns"),
        ([[1], [2]], [0, 1, 0], "X has 2 rows, y has 3"),
        ([[1], [2]], [None, None], "NaN in every row"),
        ([[1], [2]], ["a", 1], "mix text with other values"),
    ],
)
def test_a_bad_table_is_explained(X, y, message):
    with pytest.raises(fv.DataError, match=message):
        fv.DecisionTreeClassifier().fit(X, y)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["a", "b"], "needs numbers"),
        (pd.Series(pd.to_datetime(["2024-01-01", None])), "needs numbers"),
        (pd.Series([1j, 2]), "needs numbers"),
        ([1, np.inf], "infinity in row 2"),
    ],
)
def test_a_bad_regression_target_is_explained(y, message):
    with pytest.raises(fv.DataError, match=message):
        fv.DecisionTreeRegressor().fit([[1], [2]], y)


@pytest.mark.parametrize("value", ["tall", pd.Timestamp("2024-01-01")])
def test_a_column_that_changed_kind_is_named(value):
    X, y = mixed_rows(0)
    with pytest.raises(fv.DataError, match="“fine” should hold numbers"):
        fv.DecisionTreeClassifier().fit(X, y).predict(X.assign(fine=value))


def test_leaves_that_differ_by_fractions_of_a_large_number_print_differently():
    model = fv.DecisionTreeRegressor().fit(np.arange(4)[:, None], [np.pi, 1e9 + 0.25, 1e9 + 0.5, 2e9 / 3])
    leaves = [line.split(": ")[1] for line in model.trees_[0].to_text().splitlines() if ": " in line]
    assert leaves == ["3.142 (1)", "1000000000.25 (1)", "1000000000.5 (1)", "666666667 (1)"]


@pytest.mark.parametrize("make", [fv.DecisionTreeClassifier, fv.DecisionTreeRegressor])
def test_indexes_with_the_same_labels_in_another_order_are_refused(make):
    X, y = pd.DataFrame({"x": [1, 2, 3, 4]}), pd.Series([0, 0, 1, 1])
    with pytest.raises(fv.DataError, match="X and y hold the same labels in another order"):
        make().fit(X, y[::-1])
    with pytest.raises(fv.DataError, match="y and sample_weight hold the same labels"):
        make().fit(X.to_numpy(), y, (y + 1)[::-1])
    model = make().fit(X[::-1], y[::-1])
    with pytest.raises(fv.DataError, match="in another order"):
        model.score(X, y[::-1])
    assert model.score(X.set_axis([5, 6, 7, 8]), y) == 1
