"""The further methods of scikit-learn's estimators, with those as the oracle."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, tree

import forestviz as fv
from tests.learn.tables import mixed_rows
from tests.learn.test_against_sklearn import cart_pair, each_criterion, numbers

METHODS = [
    *("apply", "decision_path", "decision_function", "staged_decision_function", "predict_log_proba"),
    *("cost_complexity_pruning_path", "staged_predict_proba", "get_depth"),
]
ESTIMATORS = [name for name in fv.__all__ if name.endswith(("Classifier", "Regressor"))]


def assert_same_groups(ours, theirs):
    """Node ids differ, but must part the rows alike."""
    assert ours.shape == theirs.shape
    for one, other in zip(ours.reshape(len(ours), -1).T, theirs.reshape(len(ours), -1).T, strict=True):
        assert_array_equal(pd.factorize(one)[0], pd.factorize(other)[0])


@pytest.mark.parametrize("name", ESTIMATORS)
def test_each_has_the_methods_of_its_namesake(name):
    ours, theirs = getattr(fv, name)(), getattr(tree if "Tree" in name else ensemble, name)()
    wanted = [each for each in METHODS if "Forest" not in name or each != "staged_predict_proba"]
    assert [hasattr(ours, each) for each in wanted] == [hasattr(theirs, each) for each in wanted]


@each_criterion
def test_a_tree_gives_the_same_leaves_paths_and_pruning_path(criterion, n_classes):
    X, y, weights = numbers(1, n_classes)
    pair = cart_pair(criterion, min_samples_leaf=8, ccp_alpha=0.004)
    ours, theirs = (each.cost_complexity_pruning_path(X, y, weights) for each in pair)
    assert not hasattr(pair[0], "model_")
    # scikit-learn also splits a few pure nodes, whose impurity rounds to above zero.
    is_real = np.append(True, theirs.ccp_alphas[1:] > 1e-12)
    assert_allclose(ours.ccp_alphas, theirs.ccp_alphas[is_real])
    assert_allclose(ours.impurities, theirs.impurities[is_real])

    ours, theirs = (each.fit(X, y, weights) for each in pair)
    assert_same_groups(ours.apply(X), theirs.apply(X))
    paths, expected = ours.decision_path(X), theirs.decision_path(X)
    assert type(paths) is type(expected)
    assert_array_equal((paths @ paths.T).toarray(), (expected @ expected.T).toarray())
    assert paths[np.arange(len(X)), ours.apply(X)].all()


def test_a_forest_gives_its_trees_side_by_side():
    X, y, weights = numbers(0, 3)
    settings = {"n_estimators": 3, "bootstrap": False, "max_features": None, "max_depth": 3}
    ours, theirs = (each.RandomForestClassifier(**settings).fit(X, y, weights) for each in (fv, ensemble))
    assert_same_groups(ours.apply(X), theirs.apply(X))
    (paths, starts), (expected, their_starts) = ours.decision_path(X), theirs.decision_path(X)
    assert_array_equal(starts, their_starts)
    assert_array_equal((paths @ paths.T).toarray(), (expected @ expected.T).toarray())
    with np.errstate(divide="ignore"):
        expected = theirs.predict_log_proba(X)
    assert_allclose(ours.predict_log_proba(X), expected, atol=1e-12)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", ["AdaBoostClassifier", "GradientBoostingClassifier"])
def test_boosting_gives_the_same_scores_in_any_order_of_classes(name, n_classes):
    X, y, weights = numbers(0, n_classes)
    y = np.array(["small", "large", "medium"])[y]
    listed = pd.Series(pd.Categorical(y, ["small", "medium", "large"], ordered=True))
    is_gradient = name.startswith("Gradient")
    settings = {"n_estimators": 5} | ({"min_samples_leaf": 12} if is_gradient else {})
    ours = getattr(fv, name)(**settings, **({"max_bins": None} if is_gradient else {})).fit(
        X, listed, weights
    )
    theirs = getattr(ensemble, name)(**settings).fit(X, y, weights)
    assert ours.model_.classes[0] == "small"
    for method in ("decision_function", "predict_log_proba"):
        assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-9, strict=True)
    stages = [np.array(list(each.staged_decision_function(X))) for each in (ours, theirs)]
    assert_allclose(*stages, atol=1e-9, strict=True)
    if is_gradient:
        assert_same_groups(ours.apply(X), theirs.apply(X))


def test_a_shared_row_is_on_every_path_and_ends_where_most_of_it_does():
    X = pd.DataFrame({"colour": ["red"] * 4 + ["green"] * 9 + ["blue"] * 5})
    model = fv.DecisionTreeClassifier(algorithm="c45").fit(X, X["colour"])
    rows = pd.DataFrame({"colour": ["red", None, "green"]})
    red, blank, green = model.apply(rows)
    assert blank == green != red
    assert model.decision_path(rows).sum(axis=1).ravel().tolist() == [[2, 4, 2]]


def test_a_row_that_id3_cannot_send_on_ends_at_the_split():
    X = pd.DataFrame({"colour": ["red", "green", "blue"]})
    model = fv.DecisionTreeClassifier(algorithm="id3").fit(X, X["colour"])
    rows = pd.DataFrame({"colour": ["pink"]})
    assert model.apply(rows).tolist() == [0]
    assert model.decision_path(rows).toarray().tolist() == [[1, 0, 0, 0]]


def test_a_pickle_from_before_the_limit_of_leaves_still_works():
    X, y = mixed_rows(0)
    y = pd.Series(pd.Categorical(y, [2, 0, 1], ordered=True))
    model = fv.RandomForestClassifier(3, random_state=0).fit(X, y)
    expected = model.predict_proba(X)
    del (
        model.max_leaf_nodes,
        model._places,
        model._target_form,
        vars(model.history_.settings)["max_leaf_nodes"],
    )
    old = pickle.dumps(model, protocol=2).replace(
        b"forestviz.estimators.learners\n", b"forestviz.estimators\n"
    )
    loaded = pickle.loads(old)
    assert repr(loaded) == "RandomForestClassifier(n_estimators=3, random_state=0)"
    assert_array_equal(loaded.predict_proba(X), expected)
    assert len(fv.audit(loaded, X, y)) == 5
