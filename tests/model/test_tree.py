import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import forestviz as fv
from forestviz.kernels.structs import NODE
from forestviz.model.tree import Tree
from tests.tables import mixed_table

FORESTS = {
    "classes": fv.RandomForestClassifier(3, random_state=0),
    "c45": fv.RandomForestClassifier(3, algorithm="c45", random_state=0),
    "numbers": fv.RandomForestRegressor(3, random_state=0),
}


@pytest.mark.parametrize("name", FORESTS)
def test_the_outputs_that_a_forest_does_not_keep_are_those_of_the_builder(name):
    table = mixed_table(0, name != "numbers")
    X, y = table.drop(columns="y"), table["y"]
    lean = FORESTS[name].fit(X, y).trees_
    # A cost that prunes nothing makes the builder keep every output.
    full = type(FORESTS[name])(**FORESTS[name].get_params() | {"ccp_alpha": 1e-300}).fit(X, y).trees_
    for one, other in zip(lean, (tree.grown for tree in full), strict=True):
        assert not one.keeps_inner and other.keeps_inner and one.n_ids == other.n_ids > 20
        for node in range(one.n_ids):
            assert_allclose(one.output(node), other.output(node), rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c45"])
def test_a_tree_is_the_same_after_a_round_trip_through_its_table_or_a_pickle(algorithm):
    table = mixed_table(1, True)
    X, y = table.drop(columns="y"), table["y"]
    model = fv.DecisionTreeClassifier(algorithm=algorithm, ccp_alpha=0.005).fit(X, y)
    (tree,), values = model.trees_, model.encode(X)
    for again in (Tree.of(tree.schema, tree.classes, tree.table()), pickle.loads(pickle.dumps(tree))):
        assert again.to_text() == tree.to_text()
        assert_array_equal(again.was_pruned(), tree.was_pruned())
        assert_array_equal(again.predict(values), tree.predict(values))
    assert tree.was_pruned().any()


@pytest.mark.parametrize("forest", [fv.RandomForestClassifier(5), fv.RandomForestRegressor(5)])
def test_a_forest_takes_under_half_the_memory_of_its_plain_tables(forest):
    random = np.random.default_rng(0)
    X = random.normal(size=(2000, 5))
    y = X[:, 0] + random.normal(size=2000)
    model = forest.fit(X, y > 0 if hasattr(forest, "predict_proba") else y).model_
    tables = [tree.table(with_inner=True) for tree in model.trees]
    plain = sum(len(table.nodes) * NODE.itemsize + len(table.values) * 10 for table in tables)
    assert model.n_bytes < plain / 2


def test_the_empty_branches_of_a_split_share_one_output():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"half": np.repeat(["a", "b"], 1500), "value": random.integers(0, 300, 3000)})
    X["value"] = (X["value"] + 300 * (X["half"] == "b")).astype(str)
    edits = [fv.Edit(0, (), "half")]
    (tree,) = fv.DecisionTreeClassifier(algorithm="id3", max_depth=2, edits=edits).fit(X, X.index % 20).trees_
    table = tree.table()
    is_empty = tree.weight() == 0
    assert is_empty.sum() > 500 and len(np.unique(table.nodes["value_start"][is_empty])) == 2
    assert Tree.of(tree.schema, tree.classes, table).n_bytes == tree.n_bytes


def blend_by_recursion(tree, row, node=0):
    if tree.is_leaf(node):
        return tree.output(node)
    children = tree.children(node)
    (branch,) = tree.branches(node, row[[tree.feature(node)]])
    if branch >= 0:
        return blend_by_recursion(tree, row, children[branch])
    shares = tree.weight(list(children)) / tree.weight(node)
    return sum(
        share * blend_by_recursion(tree, row, child) for share, child in zip(shares, children, strict=True)
    )


def shops_model(n_shops):
    random = np.random.default_rng(0)
    shops = np.repeat(np.arange(n_shops), 8)
    X = pd.DataFrame({"shop": [f"s{shop}" for shop in shops], "x": random.normal(size=len(shops))})
    y = np.where(shops < 20, X["x"] > 0, shops % 3)
    return fv.DecisionTreeClassifier(algorithm="c45", confidence=None).fit(X, y)


def test_unknown_values_at_a_split_with_many_branches_blend_as_plain_recursion_does(monkeypatch):
    monkeypatch.setattr("forestviz.model.tree._MOST_SHARES", 50)
    (tree,) = shops_model(100).trees_
    assert len(tree.children(0)) == 100 and tree.depth > 1
    values = np.array([[shop, x] for shop in (-1, np.nan, 3, 50) for x in (-1, 0.1, 2, np.nan)])
    assert_allclose(tree.predict(values), [blend_by_recursion(tree, row) for row in values], atol=1e-12)
    for stops_at_wide in (False, True):
        landing = tree.route(values, stops_at_wide)
        assert_allclose(np.bincount(landing.rows, landing.shares), 1)
        assert (0 in landing.nodes) == stops_at_wide


def test_unknown_values_are_not_copied_for_each_of_5000_branches():
    (tree,) = shops_model(5000).trees_
    values = np.full((4000, 2), -1.0)
    tree.predict(values[:1])
    tracemalloc.start()
    tree.predict(values)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(tree.children(0)) == 5000 and peak < 5000 * 4000


def test_a_tree_of_one_leaf_gives_arrays_of_one_entry():
    (tree,) = fv.DecisionTreeClassifier().fit([[0], [1]], ["a", "a"]).trees_
    for field in (tree.weight, tree.impurity, tree.label, tree.feature, tree.missing, tree.n_children):
        assert field().shape == (1,)


def test_a_tree_predicts_the_same_for_rows_that_are_stored_by_column():
    X = np.random.default_rng(0).normal(size=(5000, 3))
    tree = fv.DecisionTreeClassifier(max_depth=4).fit(X, X.sum(axis=1) > 0).trees_[0]
    assert_array_equal(tree.predict(np.asfortranarray(X)), tree.predict(X))
