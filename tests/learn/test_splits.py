"""Every node of every kind of tree, against a brute-force search."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from tests.learn.oracle import Oracle
from tests.learn.tables import mixed_rows, training_of
from tests.tables import ALGORITHMS

METHODS = {
    "gini-2": (2, {}),
    "gini-4": (4, {}),
    "entropy-2": (2, {"criterion": "entropy"}),
    "entropy-3": (3, {"criterion": "entropy"}),
    "variance": (0, {}),
    "id3-2": (2, {"algorithm": "id3"}),
    "id3-3": (3, {"algorithm": "id3"}),
    "c45-2": (2, {"algorithm": "c45"}),
    "c45-3": (3, {"algorithm": "c45"}),
}
LIMITS = [
    {"min_samples_leaf": 4},
    {"min_samples_split": 12},
    {"min_weight_fraction_leaf": 0.04},
    {"min_impurity_decrease": 0.01},
    {"max_depth": 2},
]
each_method = pytest.mark.parametrize(("n_classes", "method"), METHODS.values(), ids=list(METHODS))


def random_weights(seed, n_rows):
    return np.random.default_rng(seed).lognormal(size=n_rows)


def grow_and_check(X, y, n_classes, weights=None, **settings):
    unpruned = fv.DecisionTreeClassifier(confidence=None) if n_classes else fv.DecisionTreeRegressor()
    unpruned.set_params(many_values="textbook")
    model = unpruned.set_params(random_state=0, **settings).fit(X, y, weights)
    training = training_of(model, X, y, weights)
    Oracle(model.trees_[0], training, training.weights, **settings).check_tree()
    return model.trees_[0]


@each_method
@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize("weighted", [False, True])
def test_every_node_takes_the_best_split(n_classes, method, missing, weighted):
    for seed, n_rows in enumerate([7, 20, 30, 60, 150]):
        X, y = mixed_rows(seed, n_rows, n_classes, (2, 3, 7), missing)
        tree = grow_and_check(X, y, n_classes, random_weights(seed, n_rows) if weighted else None, **method)
    assert tree.n_leaves > 5


@each_method
@pytest.mark.parametrize("limit", LIMITS, ids=lambda limit: next(iter(limit)))
def test_limits_bar_just_the_splits_that_break_them(n_classes, method, limit):
    for seed in range(4):
        X, y = mixed_rows(seed, 130, n_classes, (3, 6), missing=0.1 * (seed // 2))
        grow_and_check(X, y, n_classes, random_weights(seed, 130) if seed % 2 else None, **method, **limit)


@each_method
@pytest.mark.parametrize("n_categories", [12, 70, 300])
def test_many_categories_split_as_well_as_few(n_classes, method, n_categories):
    X, y = mixed_rows(n_categories, 100 + 3 * n_categories, n_classes, (n_categories,), missing=0.03)
    grow_and_check(X[["steps", "kind0"]], y, n_classes, max_depth=4, **method)


@each_method
@pytest.mark.parametrize("min_samples_leaf", [1, 30])
def test_large_nodes_take_the_best_split(n_classes, method, min_samples_leaf):
    """Thousands of values need a sort of several passes; hundreds, a histogram of wide codes."""
    X, y = mixed_rows(0, 2500, n_classes, (4,), missing=0.02)
    X["hundreds"] = (X["fine"] + X["coarse"]).round(2)
    grow_and_check(X, y, n_classes, max_depth=2, min_samples_leaf=min_samples_leaf, **method)


@each_method
@pytest.mark.parametrize("limit", [{}, {"min_samples_leaf": 3}], ids=["free", "limited"])
def test_a_bootstrap_sample_acts_as_weights_on_distinct_rows(n_classes, method, limit):
    X, y = mixed_rows(1, 100, n_classes)
    X["fine"], weights = X["fine"].round(1), random_weights(1, 100)
    forest = fv.RandomForestClassifier if n_classes else fv.RandomForestRegressor
    model = forest(3, max_features=None, random_state=0, **method, **limit).fit(X, y, weights)
    training = training_of(model, X, y, weights)
    for index, tree in enumerate(model.trees_):
        sample = model.history_.replay(training).sample(model.model_, index)
        assert sample.draws.max() > 1
        assert ((sample.weights > 0) == (sample.draws > 0)).all()
        Oracle(tree, training, sample.weights, **method, **limit).check_tree()


@each_method
def test_a_node_keeps_drawing_columns_until_one_splits(n_classes, method):
    X, y = mixed_rows(2, 120, n_classes)
    grow_and_check(X.assign(flat=1.0, same="a"), y, n_classes, max_features=1, min_samples_leaf=3, **method)


def test_columns_are_drawn_evenly_from_those_that_vary():
    X, y = mixed_rows(0, 40, 2, missing=0)
    X = X.assign(flat=1.0, same="a")
    model = fv.RandomForestClassifier(1000, max_features=1, max_depth=1, random_state=0).fit(X, y)
    counts = Counter(int(tree.feature(0)) for tree in model.trees_)
    assert sorted(counts) == [0, 1, 2, 3, 4]
    assert all(150 < count < 250 for count in counts.values())


@pytest.mark.parametrize(("max_features", "count"), [("sqrt", 5), ("log2", 4), (3, 3), (0.28, 7), (99, 25)])
def test_the_only_good_column_wins_as_often_as_it_is_drawn(max_features, count):
    X = np.random.default_rng(0).normal(size=(60, 25))
    model = fv.RandomForestClassifier(3000, max_features=max_features, max_depth=1, random_state=0)
    roots = [tree.feature(0) == 9 for tree in model.fit(X, X[:, 9] > 0).trees_]
    assert np.mean(roots) == pytest.approx(count / 25, abs=0.02)


@each_method
def test_ties_go_to_the_first_column_whatever_the_rounding(n_classes, method):
    X, y = mixed_rows(3, 150, n_classes, categories=(), missing=0)
    twins = pd.concat([X, (-X).add_prefix("minus ")], axis="columns")
    tree = grow_and_check(twins, y, n_classes, random_weights(3, 150), **method)
    assert tree.feature().max() < 3


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_ties_go_to_the_lowest_cut_and_the_first_class(algorithm):
    X, y = np.repeat([1, 2, 3], [10, 10, 10])[:, None], np.repeat(["b", "a", "b"], 10)
    model = fv.DecisionTreeClassifier(algorithm=algorithm, confidence=None, max_depth=1)
    assert model.fit(X, y, np.full(30, 1.1)).predict([[1], [2], [3]]).tolist() == ["b", "a", "a"]


@pytest.mark.parametrize("raising", [False, True])
def test_a_pruned_c45_tree_describes_the_rows_that_reach_it(raising):
    for seed in range(10):
        X, y = mixed_rows(seed, 200)
        model = fv.DecisionTreeClassifier(algorithm="c45", subtree_raising=raising).fit(X, y)
        training, tree = training_of(model, X, y), model.trees_[0]
        Oracle(tree, training, training.weights, "c45").check_outputs()
        assert tree.n_nodes < tree.grown.n_nodes


def test_shares_of_rows_are_rounded_up_to_counts():
    X, y = mixed_rows(0, 130, 0)
    by_share = fv.DecisionTreeRegressor(min_samples_leaf=0.02, min_samples_split=0.07).fit(X, y)
    by_count = fv.DecisionTreeRegressor(min_samples_leaf=3, min_samples_split=10).fit(X, y)
    assert by_share.trees_[0].to_text() == by_count.trees_[0].to_text()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_forty_classes_split_as_well_as_few(algorithm):
    X, y = mixed_rows(0, 500, 40)
    assert grow_and_check(X, y, 40, algorithm=algorithm, max_depth=3).depth == 3


def test_a_tree_that_outgrows_its_first_arrays_is_still_right():
    X, y = mixed_rows(0, 700, 0, (400,))
    tree = grow_and_check(X[["fine", "kind0"]], y, 0)
    assert min(tree.n_nodes, len(tree.table().listed)) > 1024
