"""SHAP values against their definition: a weighted sum over every coalition of columns."""

from itertools import combinations
from math import factorial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone, is_classifier

import forestviz as fv
from forestviz.kernels.structs import SPREAD, STOP
from forestviz.model.shap import Interactions, shap_of
from forestviz.workers import Cancel
from tests.tables import LEARNERS, mixed_table

EDITS = [
    fv.Edit(0, (), "colour", categories=("red", "blue")),
    fv.Edit(0, (0,), "count", 3.5),
    fv.Edit(0, (1, 0)),
]
MODELS = LEARNERS | {
    f"edited-{name}": fv.DecisionTreeClassifier(algorithm=name, edits=EDITS, ccp_alpha=0.003)
    for name in ("cart", "id3", "c45")
}


def expected_output(model, index, row, known, node=0):
    """The totals if only the `known` columns of the row are. The others follow the training rows."""
    tree = model.trees[index]
    branch = STOP
    if not tree.is_leaf(node):
        feature = int(tree.feature(node))
        branch = tree.branches(node, row[[feature]])[0] if feature in known else SPREAD
    children = tree.children(node)
    if branch >= 0:
        return expected_output(model, index, row, known, children[branch])
    if branch == SPREAD:
        return sum(
            tree.weight(child) / tree.weight(node) * expected_output(model, index, row, known, child)
            for child in children
        )
    if model.combiner.votes:
        return np.eye(model.n_totals)[tree.label(node)]
    return tree.output(node) * (np.eye(model.n_totals)[index % model.n_totals] if model.is_additive else 1)


def worths(model, row):
    """By coalition."""
    columns = range(len(row))
    return {
        frozenset(known): sum(
            weight * expected_output(model, index, row, known)
            for index, weight in enumerate(model.tree_weights)
        )
        for size in range(len(row) + 1)
        for known in combinations(columns, size)
    }


def shapley(worth, n, i):
    return sum(
        factorial(len(each)) * factorial(n - len(each) - 1) / factorial(n) * (worth[each | {i}] - worth[each])
        for each in worth
        if i not in each
    )


def shapley_interaction(worth, n, i, j):
    return sum(
        factorial(len(each))
        * factorial(n - len(each) - 2)
        / (2 * factorial(n - 1))
        * (worth[each | {i, j}] - worth[each | {i}] - worth[each | {j}] + worth[each])
        for each in worth
        if not each & {i, j}
    )


def small_model(name):
    """It comes with an ordinary row, one with blanks, and one with unseen values."""
    estimator = clone(MODELS[name])
    table = mixed_table(2, is_classifier(estimator), 70)
    if "n_estimators" in estimator.get_params():
        estimator.set_params(n_estimators=2)
    model = estimator.fit(table.drop(columns="y"), table["y"]).model_
    return model, np.array([[0.3, 5, 1, 4], [np.nan, 2, np.nan, 7], [-0.8, np.nan, -1, -1]])


@pytest.mark.filterwarnings("ignore:Edit")
@pytest.mark.parametrize("name", MODELS)
def test_values_and_interactions_equal_the_sums_over_coalitions(name):
    model, rows = small_model(name)
    values, base = shap_of(model, rows, Cancel())
    pairs = Interactions(model, rows, range(model.n_totals), Cancel()).of(2)
    for place, row in enumerate(rows):
        worth = worths(model, row)
        assert_allclose(base, worth[frozenset()], atol=1e-10)
        assert_allclose(values[place], [shapley(worth, 4, i) for i in range(4)], atol=1e-10)
        assert_allclose(
            pairs[place, [0, 1, 3]], [shapley_interaction(worth, 4, 2, j) for j in (0, 1, 3)], atol=1e-10
        )
    assert np.abs(values).max() > 1e-3


@pytest.mark.parametrize("n_rows", [0, 1, 5, 130, 2500])
def test_any_number_of_rows_sum_to_their_predictions_on_any_number_of_threads(n_rows):
    table = mixed_table(0, True).query("y != 'c'")
    forest = fv.RandomForestClassifier(6, random_state=0).fit(table.drop(columns="y"), table["y"])
    rows = forest.encode(mixed_table(1, True, 2500))[:n_rows]
    values, base = shap_of(forest.model_, rows, Cancel(), n_jobs=3)
    assert_allclose((base + values.sum(axis=1)) / 6, forest.model_.predict(rows), atol=1e-12)
    np.testing.assert_array_equal(values, shap_of(forest.model_, rows, Cancel(), n_jobs=1).values)


def test_the_sums_hold_on_a_tree_150_deep_over_sparse_columns():
    random = np.random.default_rng(0)
    X = np.repeat(np.eye(160), 3, axis=0)
    tree = fv.DecisionTreeRegressor().fit(X, np.repeat((-1.02) ** np.arange(160), 3))
    rows = np.concatenate([X[::12], random.random((20, 160)) < 0.02, random.random((20, 160)) < 0.9])
    values, base = shap_of(tree.model_, rows, Cancel())
    assert tree.get_depth() >= 150
    assert_allclose(base + values.sum(axis=1), tree.model_.predict(rows), atol=1e-9, rtol=0)
