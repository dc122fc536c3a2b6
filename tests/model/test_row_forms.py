"""Rows as keys, or in any order in memory, must end where a plain comparison sends them."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import forestviz as fv
from forestviz.model.tree import keys_for
from tests.model.rows import awkward_rows
from tests.tables import mixed_table


def forest_of(seed):
    table = mixed_table(seed, seed % 2 == 0, 400)
    learner = fv.RandomForestRegressor if seed % 2 else fv.RandomForestClassifier
    return learner(6, random_state=seed).fit(table.drop(columns="y"), table["y"]).model_


def followed(tree, row):
    node = 0
    while not tree.is_leaf(node):
        node = tree.children(node)[tree.branches(node, row[[tree.split(node).feature]])[0]]
    return node


@pytest.mark.parametrize("seed", range(4))
def test_keys_lead_to_the_leaves_that_values_do(seed):
    model, random = forest_of(seed), np.random.default_rng(seed)
    values = awkward_rows(model, 500, random)
    keys, rows = keys_for(model.schema, values, 100), random.permutation(500)[:400].astype(np.uint32)
    assert len(keys) == values.size
    for tree in model.trees[:2]:
        assert_array_equal(tree.end_nodes(values, keys, rows), [followed(tree, row) for row in values[rows]])


def test_the_keys_of_numbers_are_in_their_order():
    model = forest_of(0)
    numbers = np.array([np.nan, -np.inf, -1e300, -1.0, -5e-324, -0.0, 0.0, 5e-324, 1.0, 1e300, np.inf])
    keys = keys_for(model.schema, np.repeat(numbers[:, None], len(model.schema), 1), 100)
    keys = keys.reshape(len(numbers), -1)[:, model.schema.is_category.argmin()]
    assert_array_equal(np.unique(keys, return_inverse=True)[1], [0, 1, 2, 3, 4, 5, 5, 6, 7, 8, 9])


@pytest.mark.parametrize(
    "view",
    [
        lambda values: np.asfortranarray(values),
        lambda values: np.asfortranarray(values)[7:450],
        lambda values: np.asfortranarray(values)[::2],
        lambda values: np.asfortranarray(values)[::-1],
        lambda values: np.asfortranarray(values)[3:4],
        lambda values: values[::3],
    ],
)
def test_the_order_in_memory_changes_no_prediction(view):
    model = forest_of(1)
    values = view(awkward_rows(model, 600, np.random.default_rng(0)))
    plain = np.array(values, order="C")
    assert_array_equal(model.trees[0].predict(values), model.trees[0].predict(plain))
    assert_array_equal(model.predict(values), model.predict(plain))
