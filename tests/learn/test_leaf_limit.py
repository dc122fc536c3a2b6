"""`max_leaf_nodes`: against scikit-learn, and against the best part of the full tree."""

import heapq

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import ensemble

import forestviz as fv
from forestviz.learn import builder
from tests.learn.tables import MAKERS, for_each, mixed_rows, outputs, table_for
from tests.learn.test_against_sklearn import cart_pair, each_criterion, numbers


@each_criterion
@pytest.mark.parametrize("others", [{}, {"max_depth": 4}, {"ccp_alpha": 0.01}], ids=str)
def test_cart_grows_scikit_learns_tree(criterion, n_classes, others):
    X, y, weights = numbers(0, n_classes, missing=0.1)
    for limit in (2, 3, 7, 16):
        pair = cart_pair(
            criterion, max_leaf_nodes=limit, min_samples_leaf=8, min_impurity_decrease=1e-12, **others
        )
        ours, theirs = (each.fit(X, y, weights) for each in pair)
        assert ours.get_n_leaves() == theirs.get_n_leaves()
        assert_allclose(outputs(ours, X), outputs(theirs, X), atol=1e-12)


def test_gradient_boosting_grows_scikit_learns_trees():
    X, y, weights = numbers(2, 0)
    settings = {"n_estimators": 10, "max_depth": None, "max_leaf_nodes": 6, "min_samples_leaf": 8}
    ours = fv.GradientBoostingRegressor(max_bins=None, **settings).fit(X, y, weights)
    theirs = ensemble.GradientBoostingRegressor(**settings).fit(X, y, weights)
    assert_allclose(ours.predict(X), theirs.predict(X))


def best_part(tree, limit):
    gains, is_leaf = tree.gains(tree.structure()), np.ones(tree.n_ids, bool)
    waiting, n_leaves = [(0, 0)], 1
    while waiting:
        _, node = heapq.heappop(waiting)
        children = tree.children(node)
        if children and n_leaves + len(children) - 1 <= limit:
            is_leaf[node] = False
            n_leaves += len(children) - 1
            for child in children:
                heapq.heappush(waiting, (-gains[child], child))
    return tree.pruned(is_leaf)


@for_each(["tree-id3", "tree-cart", "forest-id3", "forest-cart", "forest-numbers"])
@pytest.mark.parametrize("limit", [2, 5, 12])
def test_the_tree_is_the_best_part_of_the_full_tree(make, limit):
    X, y = table_for(make(), 1, n_rows=300)
    weights = np.random.default_rng(0).uniform(2, 9, len(y))
    settings = {"draw_by_weight": False} if "bootstrap" in make().get_params() else {}
    full, limited = (make(max_leaf_nodes=each, **settings).fit(X, y, weights) for each in (None, limit))
    values = full.encode(X)
    for whole, tree in zip(full.trees_, limited.trees_, strict=True):
        expected = best_part(whole, limit)
        assert tree.n_ids == tree.n_nodes == expected.n_nodes
        assert_allclose(tree.predict(values), expected.predict(values), atol=1e-12)


def test_rows_that_c45_shares_reach_the_same_nodes_as_in_the_full_tree():
    X, y = mixed_rows(3, 600, missing=0.3)
    full, tree = (
        fv.DecisionTreeClassifier(algorithm="c45", confidence=None, max_leaf_nodes=each).fit(X, y).trees_[0]
        for each in (None, 30)
    )
    assert 25 < tree.n_leaves <= 30 < full.n_leaves
    structure = tree.structure()
    for node in structure.order:
        twin = full.lineage(tree.path_along(structure.lineage(node)))[-1]
        assert_allclose(tree.output(node), full.output(twin))
        assert tree.is_leaf(node) or tree.split(node) == full.split(twin)


@for_each(MAKERS)
def test_a_limit_that_is_never_reached_changes_nothing(make):
    X, y = table_for(make(), 0, categories=(5, 70))
    assert_allclose(outputs(make(max_leaf_nodes=10**6).fit(X, y), X), outputs(make().fit(X, y), X), atol=1e-9)


def test_a_small_limit_grows_few_nodes(monkeypatch):
    X, y = mixed_rows(0, 5000, 0)
    grown, remove = [], builder.Workspace.remove_dropped
    monkeypatch.setattr(
        builder.Workspace,
        "remove_dropped",
        lambda space: grown.append(space.buffers.used[0]) or remove(space),
    )
    assert fv.DecisionTreeRegressor(max_leaf_nodes=8).fit(X, y).get_n_leaves() == 8
    assert grown[0] < 4 * 8


def test_forcing_the_split_that_a_node_has_changes_nothing():
    X, y = mixed_rows(0, 300, 0)
    plain = fv.DecisionTreeRegressor(max_leaf_nodes=11).fit(X, y)
    tree = plain.trees_[0]
    for path in [(), (0,), (1,)]:
        edit = fv.Edit(0, path, tree.split(tree.lineage(path)[-1]).column.name)
        edited = fv.DecisionTreeRegressor(max_leaf_nodes=11, edits=[edit]).fit(X, y)
        assert_allclose(edited.predict(X), plain.predict(X))


@for_each(["tree-id3", "tree-c45", "tree-cart", "gradient-log_loss"])
def test_an_edit_wins_over_the_limit_and_its_branches_keep_to_it(make):
    X, y = table_for(make(), 1, n_rows=300)
    for limit in (2, 9):
        model = make(max_leaf_nodes=limit, max_depth=None, edits=[fv.Edit(0, (), "kind1")]).fit(X, y)
        tree = model.trees_[0]
        assert tree.split(0).column.name == "kind1"
        assert tree.n_leaves <= max(limit, len(tree.children(0)))


def test_the_audit_names_the_limit_only_where_it_stopped_a_split():
    X, y = [[0], [1], [2], [3], [4], [5], [6]], [0, 0, 0, 0, 1, 0, 1]
    model = fv.DecisionTreeClassifier(max_leaf_nodes=2).fit(X, y)
    pure, stopped = (fv.audit(model, X, y, node=(branch,)).attrs["sentence"] for branch in (0, 1))
    assert "maximum of 2 leaves" in stopped
    assert "maximum" not in pure
