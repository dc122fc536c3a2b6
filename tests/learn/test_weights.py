"""Class weights, row weights and a forest's probabilities."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import log_loss

import forestviz as fv
from forestviz.learn.bagging import Bags
from tests.learn.tables import mixed_rows, training_of
from tests.tables import ALGORITHMS

CLASSIFIERS = {
    **{f"tree-{name}": partial(fv.DecisionTreeClassifier, algorithm=name) for name in ALGORITHMS},
    **{f"forest-{name}": partial(fv.RandomForestClassifier, 40, algorithm=name) for name in ALGORITHMS},
    "forest-majority": partial(fv.RandomForestClassifier, 40, voting="majority"),
    "forest-undrawn": partial(fv.RandomForestClassifier, 20, bootstrap=False),
    "adaboost": fv.AdaBoostClassifier,
    "gradient": partial(fv.GradientBoostingClassifier, 40),
}


def rare_class(seed, offset=3.0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(3000, 4))
    return X, (random.random(3000) < 1 / (1 + np.exp(offset - 1.2 * X[:, 0]))).astype(int)


@pytest.mark.parametrize("make", CLASSIFIERS.values(), ids=list(CLASSIFIERS))
def test_more_weight_brings_more_predictions(make):
    rows, new = rare_class(0), rare_class(1)[0]
    counts = [
        make(class_weight=weights, random_state=0).fit(*rows).predict(new).sum()
        for weights in (None, "balanced", {1: 100})
    ]
    assert counts[0] < counts[1] < counts[2]
    even = rare_class(0, offset=0)
    fewer, usual, more = (
        make(class_weight={1: weight}, random_state=0).fit(*even).predict(new).sum() for weight in (0.2, 1, 5)
    )
    assert fewer < usual < more


def test_a_leaf_of_a_favoured_class_holds_fewer_other_rows_than_one_of_its_own_outweighs():
    X, y = rare_class(0)
    tree = fv.DecisionTreeClassifier(class_weight={1: 5}).fit(X, y).trees_[0]
    leaves, said = tree.route(X).nodes, tree.answers(X)
    assert said[y == 1].all()
    assert np.bincount(leaves[said != y]).max() == 4


def test_weighted_draws_keep_each_rows_weight_on_average_and_leave_every_class_out_of_bag():
    X, y = rare_class(0, offset=4)
    model = fv.RandomForestClassifier(60, class_weight="balanced", oob_score=True, random_state=0).fit(X, y)
    bags = Bags(training_of(model, X, y), model.history_.settings)
    draws, weights = (np.mean([bags[index][part] for index in range(300)], axis=0) for part in range(2))
    assert_allclose(np.bincount(y, weights), len(y) / 2, rtol=0.03)
    assert draws[y == 1].mean() > 3 * draws[y == 0].mean()
    assert not np.isnan(model.oob_decision_function_).any()


@pytest.mark.parametrize("min_samples_leaf", [5, 50, 200])
def test_a_forests_probabilities_are_level_with_scikit_learns(min_samples_leaf):
    rows, (new, truth) = rare_class(0, offset=4), rare_class(1, offset=4)
    ours, theirs = (
        log_loss(truth, make(min_samples_leaf=min_samples_leaf, random_state=0).fit(*rows).predict_proba(new))
        for make in (fv.RandomForestClassifier, RandomForestClassifier)
    )
    assert ours < theirs * (1.03 if min_samples_leaf > 5 else 1.15)


@pytest.mark.parametrize(
    "make", [fv.DecisionTreeClassifier, fv.RandomForestClassifier, fv.AdaBoostClassifier]
)
def test_c45_scales_light_weights_up_to_the_number_of_rows(make):
    X, y = mixed_rows(0)
    weights = np.random.default_rng(0).lognormal(size=len(y))
    light, whole = (
        make(algorithm="c45", random_state=0).fit(X, y, each)
        for each in (weights / weights.sum(), weights / weights.mean())
    )
    assert light.trees_[0].n_leaves > 1
    assert_allclose(light.predict_proba(X), whole.predict_proba(X), atol=1e-9)
