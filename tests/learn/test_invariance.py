"""What must make no difference to a model."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.learn.tables import MAKERS, REGRESSORS, for_each, outputs, shapes, table_for

ENSEMBLES = [name for name in MAKERS if not name.startswith("tree")]
DRAW_NO_ROWS = [name for name in MAKERS if name != "r2"]  # Once forests are told not to.
NUMBERS = ["fine", "coarse", "steps"]
SEEDS = range(6)


def undrawn(make, **settings):
    model = make(**settings)
    return model.set_params(bootstrap=False) if "bootstrap" in model.get_params() else model


@cache
def as_it_is(make, seed):
    """The shapes and the outputs of the plain fit, which many tests compare with."""
    X, y = table_for(make(), seed)
    model = make().fit(X, y)
    return shapes(model), outputs(model, X)


def assert_same(one, other, X):
    assert shapes(one) == shapes(other)
    assert_allclose(outputs(one, X), outputs(other, X), atol=1e-9)


@for_each(MAKERS)
@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1.8, 32), (1, 2e7), (1e200, 0), (1e-200, 0)])
def test_a_columns_units_and_offset_make_no_difference(make, scale, offset):
    for seed in SEEDS:
        X, y = table_for(make(), seed)
        moved = X.assign(**{name: X[name] * scale + offset for name in NUMBERS})
        (own_shapes, own_outputs), other = as_it_is(make, seed), make().fit(moved, y)
        assert own_shapes == shapes(other)
        assert_array_equal(own_outputs, outputs(other, moved))


@for_each(REGRESSORS)
@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1.8, 32), (1, 2e7), (1e200, 0), (1e-200, 0)])
def test_the_targets_units_and_offset_make_no_difference(make, scale, offset):
    for seed in SEEDS:
        X, y = table_for(make(), seed)
        y = y.round() if seed % 2 else y  # Whole numbers tie often.
        one, other = make().fit(X, y), make().fit(X, y * scale + offset)
        assert shapes(one) == shapes(other)
        assert_allclose(one.predict(X), (other.predict(X) - offset) / scale, atol=1e-6)
        assert_allclose(one.feature_importances_, other.feature_importances_, atol=1e-6)


@for_each([name for name in MAKERS if "c45" not in name])  # C4.5's minimum counts weight.
@pytest.mark.parametrize("scale", [1e-200, 1 / 3, 1e200])
def test_the_units_of_the_weights_make_no_difference(make, scale):
    for seed in SEEDS:
        X, y = table_for(make(), seed)
        (own_shapes, own_outputs), other = as_it_is(make, seed), make().fit(X, y, np.full(len(y), scale))
        assert own_shapes == shapes(other)
        assert_allclose(own_outputs, outputs(other, X), atol=1e-9)


@for_each(ENSEMBLES)
def test_the_number_of_threads_makes_no_difference(make):
    X, y = table_for(make(), 1, n_rows=13_000)  # Enough for ranking, growing and predicting to use them.
    one, other = (make(n_jobs=n_jobs, max_depth=4).fit(X, y) for n_jobs in (1, 3))
    assert shapes(one) == shapes(other)
    assert_array_equal(outputs(one, X), outputs(other, X))


@for_each(MAKERS)
def test_the_other_rows_in_a_batch_make_no_difference(make):
    model = make().fit(*table_for(make(), 1))
    X, _ = table_for(model, 2, n_rows=300, categories=(3, 7), missing=0.25)  # With unseen categories.
    together = outputs(model, X)
    for row in range(0, 300, 20):
        assert_allclose(outputs(model, X[row : row + 1])[0], together[row], rtol=1e-14)


@for_each(DRAW_NO_ROWS)
def test_the_order_of_the_rows_makes_no_difference(make):
    for seed in SEEDS:
        X, y = table_for(make(), seed, n_rows=300, categories=(3, 14))
        rng = np.random.default_rng(seed)
        order, weights = rng.permutation(len(y)), rng.choice([0.7, 1.1], len(y))
        assert_same(
            undrawn(make).fit(X, y, weights), undrawn(make).fit(X.iloc[order], y[order], weights[order]), X
        )


@for_each(DRAW_NO_ROWS)
def test_a_weight_of_two_or_a_repeated_row_makes_no_difference(make):
    for seed in SEEDS:
        X, y = table_for(make(), seed, n_rows=400, categories=(3, 14))
        counts = np.random.default_rng(seed).choice([0, 1, 1, 2], len(y))
        rows = np.repeat(np.arange(len(y)), counts)
        weighted, repeated = (undrawn(make).set_params(many_values="textbook") for _ in range(2))
        assert_same(weighted.fit(X, y, counts), repeated.fit(X.iloc[rows], y[rows]), X)


@for_each(MAKERS)
def test_how_a_category_column_is_stored_makes_no_difference(make):
    X, y = table_for(make(), 0)
    backwards = pd.CategoricalDtype(["unused", *sorted(set(X["kind1"].dropna()), reverse=True)])
    assert_same(make().fit(X, y), make().fit(X.astype({"kind0": object, "kind1": backwards}), y), X)


@for_each(["gradient-squared_error", "gradient-huber"])
def test_boosting_does_not_split_what_rounding_leaves_of_a_perfect_fit(make):
    X = np.indices((2, 2, 2)).reshape(3, -1).T
    model = make(learning_rate=1.0, max_depth=1).fit(X, X @ [0.7, 0.3, 0.1])
    assert [tree.n_leaves for tree in model.trees_] == [2] * 3 + [1] * 5


@for_each(["gradient-absolute_error", "gradient-huber"])
def test_the_size_of_an_outlier_makes_no_difference_to_a_robust_loss(make):
    X, y = table_for(make(), 0)
    one, other = (make(min_samples_leaf=5).fit(X, [outlier, *y[1:]]) for outlier in (1e3, 1e15))
    assert_same(one, other, X)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("tree-numbers", {"ccp_alpha": "auto", "random_state": 0}),
        *((name, {"n_estimators": 99, "n_iter_no_change": 2}) for name in REGRESSORS if "gradient" in name),
    ],
)
@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (1.8, 32)])
def test_the_targets_units_make_no_difference_to_what_validation_chooses(name, settings, scale, offset):
    for seed in SEEDS:
        model = MAKERS[name](**settings)
        X, y = table_for(model, seed)
        assert shapes(model.fit(X, y)) == shapes(model.fit(X, y * scale + offset))
