"""Where a method is scikit-learn's too, so is the result.

Ties are kept away by uneven weights and leaves of several rows; values fit float32, as its trees need.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, tree
from sklearn.base import is_classifier

import forestviz as fv
from tests.learn.tables import mixed_rows, outputs, training_of


def numbers(seed, n_classes, missing=0.0):
    X, y = mixed_rows(seed, 400, n_classes, categories=(), missing=missing)
    X = (X * 1024).round().to_numpy()
    return X, y, np.random.default_rng(seed).uniform(0.5, 2, len(y))


def cart_pair(criterion, **settings):
    if criterion == "squared_error":
        return fv.DecisionTreeRegressor(**settings), tree.DecisionTreeRegressor(random_state=0, **settings)
    settings["criterion"] = criterion
    return fv.DecisionTreeClassifier(**settings), tree.DecisionTreeClassifier(random_state=0, **settings)


each_criterion = pytest.mark.parametrize(
    ("criterion", "n_classes"), [("gini", 2), ("gini", 4), ("entropy", 3), ("squared_error", 0)]
)


@each_criterion
@pytest.mark.parametrize(
    "limit",
    [{}, {"max_depth": 3}, {"min_impurity_decrease": 0.005}, {"min_weight_fraction_leaf": 0.06}],
    ids=str,
)
@pytest.mark.parametrize("missing", [0, 0.1])
def test_cart_grows_the_same_tree(criterion, n_classes, limit, missing):
    X, y, weights = numbers(0, n_classes, missing)
    # Without a least gain, scikit-learn splits pure nodes whose impurity rounds to above zero.
    settings = {"min_samples_leaf": 12, "min_impurity_decrease": 1e-12} | limit
    ours, theirs = (each.fit(X, y, weights) for each in cart_pair(criterion, **settings))
    assert (ours.get_n_leaves(), ours.get_depth()) == (theirs.get_n_leaves(), theirs.get_depth())
    assert_allclose(outputs(ours, X), outputs(theirs, X), atol=1e-12)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_)


@each_criterion
def test_every_cost_per_leaf_prunes_to_the_same_tree(criterion, n_classes):
    X, y, weights = numbers(1, n_classes)
    ours, theirs = cart_pair(criterion, min_samples_leaf=8)
    alphas = theirs.cost_complexity_pruning_path(X, y, weights).ccp_alphas
    assert len(alphas) > 10
    for alpha in [*(alphas[1:] + alphas[:-1]) / 2, 2 * alphas[-1]]:
        for model in (ours, theirs):
            model.set_params(ccp_alpha=alpha).fit(X, y, weights)
        assert ours.get_n_leaves() == theirs.get_n_leaves()
        assert_allclose(outputs(ours, X), outputs(theirs, X), atol=1e-12)
        assert_allclose(ours.feature_importances_, theirs.feature_importances_)


@pytest.mark.parametrize("class_weight", ["balanced", {0: 3, 2: 0.5}], ids=str)
def test_class_weights_mean_the_same(class_weight):
    X, y, _ = numbers(2, 5)
    y = np.minimum(y, 2)
    ours, theirs = (each.fit(X, y) for each in cart_pair("gini", max_depth=3, class_weight=class_weight))
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(("depth", "rate"), [(1, 1.0), (2, 0.5)])
def test_samme_has_the_same_says_errors_and_probabilities(n_classes, depth, rate):
    X, y, weights = numbers(3, n_classes)
    shared = {"n_estimators": 30, "learning_rate": rate, "random_state": 0}
    ours = fv.AdaBoostClassifier(max_depth=depth, **shared).fit(X, y, weights)
    weak = tree.DecisionTreeClassifier(max_depth=depth)
    theirs = ensemble.AdaBoostClassifier(weak, **shared).fit(X, y, weights)
    assert_allclose(ours.estimator_weights_, theirs.estimator_weights_)
    assert_allclose(ours.estimator_errors_, theirs.estimator_errors_)
    assert_allclose(list(ours.staged_predict_proba(X)), list(theirs.staged_predict_proba(X)))
    assert_allclose(ours.feature_importances_, theirs.feature_importances_)
    assert_array_equal(ours.predict(X), theirs.predict(X))


class Replay(np.random.RandomState):
    """Hands scikit-learn our draws, and keeps the chances with which it would have drawn."""

    def __init__(self, draws):
        super().__init__(0)
        self.draws, self.chances = iter(draws), []

    def choice(self, rows, size, replace, p):
        self.chances.append(p.copy())
        return np.repeat(rows, next(self.draws).astype(int))


@pytest.mark.parametrize("loss", ["linear", "square", "exponential"])
def test_r2_is_the_same_given_the_same_draws(loss):
    X, y, weights = numbers(4, 0)
    shared = {"n_estimators": 15, "learning_rate": 0.5, "loss": loss}
    limits = {"max_depth": 3, "min_weight_fraction_leaf": 0.051}
    ours = fv.AdaBoostRegressor(random_state=0, **limits, **shared).fit(X, y, weights)
    training = training_of(ours, X, y, weights)
    draws = [ours.history_.replay(training).sample(ours.model_, index).draws for index in range(15)]
    replay = Replay(draws)
    theirs = ensemble.AdaBoostRegressor(tree.DecisionTreeRegressor(**limits), random_state=replay, **shared)
    theirs.fit(X, y, weights)
    assert_allclose(ours.estimator_weights_, theirs.estimator_weights_)
    assert_allclose(ours.estimator_errors_, theirs.estimator_errors_)
    assert_allclose(list(ours.staged_predict(X)), list(theirs.staged_predict(X)))
    expected = np.sum(replay.chances, axis=0) * len(y)
    chi_squared = np.mean((np.sum(draws, axis=0) - expected) ** 2 / expected)
    assert chi_squared == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize(
    ("loss", "n_classes"),
    [("log_loss", 2), ("log_loss", 4), ("squared_error", 0), ("absolute_error", 0), ("huber", 0)],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_exact_gradient_boosting_is_the_same_at_every_round(loss, n_classes, weighted):
    X, y, weights = numbers(5, n_classes)
    name = "GradientBoostingClassifier" if n_classes else "GradientBoostingRegressor"
    shared = {"n_estimators": 20, "loss": loss, "max_depth": 2, "min_samples_leaf": 10, "random_state": 0}
    ours, theirs = getattr(fv, name)(max_bins=None, **shared), getattr(ensemble, name)(**shared)
    stages = []
    for model in (ours, theirs):
        model.fit(X, y, weights if weighted else None)
        stages.append(
            list(model.staged_predict_proba(X) if is_classifier(model) else model.staged_predict(X))
        )
    assert_allclose(*stages, atol=1e-9)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_)
