"""Voting, out-of-bag scores, stopping, and the choice of a cost per leaf."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import accuracy_score, log_loss, r2_score

import forestviz as fv
from forestviz.learn.fit import fit_in_steps
from forestviz.learn.objectives import OBJECTIVES
from forestviz.workers import Cancel, Cancelled
from tests.learn.oracle import Oracle
from tests.learn.tables import (
    CLASSIFIERS,
    MAKERS,
    for_each,
    mixed_rows,
    outputs,
    table_for,
    training_of,
)
from tests.tables import ALGORITHMS


def each_trees_say(model, X):
    predictions = np.array([tree.predict(model.encode(X)) for tree in model.trees_])
    if getattr(model, "voting", None) != "majority":
        return predictions
    return np.eye(model.n_classes_)[predictions.round(9).argmax(axis=2)]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("voting", ["majority", "average"])
def test_a_forest_is_the_mean_of_its_votes_or_leaves(algorithm, voting):
    X, y = mixed_rows(0)
    model = fv.RandomForestClassifier(6, algorithm=algorithm, voting=voting, max_depth=3, random_state=0)
    shares = each_trees_say(model.fit(X, y), X).mean(axis=0)
    assert_allclose(model.predict_proba(X), shares)
    assert_array_equal(model.predict(X), shares.round(9).argmax(axis=1))


@for_each([name for name in MAKERS if name.startswith("forest")])
def test_the_out_of_bag_score_covers_just_the_rows_with_a_vote(make):
    X, y = table_for(make(), 1)
    weights = np.random.default_rng(0).uniform(1, 2, len(y))
    model = make(n_estimators=3, oob_score=True).fit(X, y, weights)
    training = training_of(model, X, y, weights)
    is_out = np.array(
        [model.history_.replay(training).sample(model.model_, index).draws == 0 for index in range(3)]
    )
    voted = is_out.any(axis=0)
    assert 0 < voted.sum() < len(y)
    means = (each_trees_say(model, X) * is_out[..., None]).sum(axis=0)[voted] / is_out.sum(axis=0)[
        voted, None
    ]
    if training.classes:
        by_row, score, answers = model.oob_decision_function_, accuracy_score, means.argmax(axis=1)
    else:
        by_row, score, answers = model.oob_prediction_[:, None], r2_score, means
    assert_allclose(by_row[voted], means)
    assert np.isnan(by_row[~voted]).all()
    assert model.oob_score_ == pytest.approx(score(y[voted], answers, sample_weight=weights[voted]))


@pytest.mark.parametrize(
    ("max_samples", "n_draws"), [(None, 120), (0.25, 30), (1.0, 120), (1, 1), (500, 500)]
)
def test_each_tree_draws_as_many_rows_as_asked(max_samples, n_draws):
    model = fv.RandomForestRegressor(3, max_samples=max_samples, random_state=0).fit(*mixed_rows(0, 120, 0))
    assert [tree.weight(0) for tree in model.trees_] == [n_draws] * 3


@for_each([name for name in MAKERS if not name.startswith("tree")])
def test_more_trees_leave_the_first_ones_alone(make):
    X, y = table_for(make(), 1)
    few, many = (make(n_estimators=count, max_features=2, max_depth=2).fit(X, y) for count in (3, 7))
    texts = [[tree.to_text() for tree in model.trees_] for model in (few, many)]
    assert len(texts[0]) < len(texts[1])
    assert texts[0] == texts[1][: len(texts[0])]


@for_each([name for name in MAKERS if name.startswith("forest")])
def test_more_depth_leaves_the_top_levels_alone(make):
    def top(tree):
        order, _, depths, _ = tree.structure()
        return (
            tree.table().nodes[["kind", "feature", "threshold", "weight"]][order[depths[order] < 3]].tolist()
        )

    X, y = table_for(make(), 1)
    shallow, deep = (make(max_depth=depth).fit(X, y).trees_ for depth in (3, None))
    assert list(map(top, shallow)) == list(map(top, deep))
    assert max(tree.depth for tree in deep) > 3


@for_each(CLASSIFIERS)
def test_class_weights_act_as_row_weights_where_leaves_stay_mixed(make):
    X, y = mixed_rows(0)
    weights = np.array([2, 0.75, 0.25])  # They average 1, as C4.5 would make them.
    by_class = make(max_depth=2, class_weight=dict(enumerate(weights))).fit(X, y)
    by_row = make(max_depth=2).fit(X, y, weights[y])
    assert_allclose(by_class.predict_proba(X), by_row.predict_proba(X))


@for_each(CLASSIFIERS)
def test_a_class_of_no_weight_is_never_predicted(make):
    X, y = mixed_rows(0)
    assert set(make(class_weight={0: 0}).fit(X, y).predict(X)) == {1, 2}


@pytest.mark.parametrize("n_classes", [2, 6])
@pytest.mark.parametrize("rate", [0.1, 0.5, 1.0])
@pytest.mark.parametrize("subsample", [0.5, 1.0])
def test_gradient_boosting_cannot_blow_up_on_rare_classes(n_classes, rate, subsample):
    X, y = mixed_rows(0, 600, 2)
    y = y * (n_classes > 2)
    y[: n_classes - 1] = np.arange(1, n_classes)
    model = fv.GradientBoostingClassifier(40, learning_rate=rate, subsample=subsample, random_state=0)
    losses = [log_loss(y, chances) for chances in model.fit(X, y).staged_predict_proba(X)]
    guessing = log_loss(y, np.tile(np.bincount(y) / len(y), (len(y), 1)))
    overfits = rate == 1 and subsample < 1  # Full steps on half the rows harm the other half.
    assert max(losses) < guessing * (2 if overfits else 1)


def test_a_runaway_learning_rate_is_named():
    with pytest.raises(fv.SettingError, match="learning rate of 5"):
        fv.GradientBoostingRegressor(learning_rate=5).fit(*mixed_rows(0, 120, 0))


def test_l2_damps_each_leaf_by_its_weight():
    model = fv.GradientBoostingRegressor(1, learning_rate=1, l2_regularization=2)
    model.fit([[0], [1], [1], [1]], [-3, 1, 1, 1])
    assert_allclose(model.predict([[0], [1]]), [-3 / (1 + 2), 3 / (3 + 2)])


def test_bins_hold_equal_numbers_of_rows():
    x = np.arange(100.0) ** 2
    model = fv.GradientBoostingRegressor(max_bins=4).fit(x[:, None], x)
    assert np.unique(model.predict(x[:, None]), return_counts=True)[1].tolist() == [25] * 4


def test_a_subsampled_round_is_the_best_tree_for_its_rows_and_residuals():
    X, y = mixed_rows(0, 120, 3)
    model = fv.GradientBoostingClassifier(3, subsample=0.5, random_state=0).fit(X, y)
    training = training_of(model, X, y)
    for index, tree in enumerate(model.trees_):
        _, weights, residuals, *_ = model.history_.replay(training).sample(model.model_, index)
        assert weights.sum() == 60
        Oracle(tree, replace(training, targets=residuals), weights, max_depth=3).check_splits()


@for_each([name for name in MAKERS if name.startswith("gradient")])
def test_early_stopping_ends_after_the_idle_rounds_and_never_learns_from_validation_rows(make):
    X, y = table_for(make(), 0, n_rows=200)
    model = make(n_estimators=500, learning_rate=0.3, n_iter_no_change=4, validation_fraction=0.25).fit(X, y)
    assert 4 < model.n_estimators_ < 500
    assert f"after round {model.n_estimators_}:" in model.stop_reason_
    assert "for 4 rounds" in model.stop_reason_
    fitted, held = model.model_, training_of(model, X, y).validation_mask(model.history_.settings)
    assert held.sum() == 50
    objective = OBJECTIVES[model.loss](model.history_.settings, len(fitted.classes))

    values, ones = model.encode(X[held]), np.ones(50)
    tally, losses = fitted.running(values), []
    for stop in range(1, len(fitted.trees) + 1):
        losses.append(
            objective.loss(1.0 * y[held], tally.catch_up(fitted, stop).totals + fitted.combiner.base, ones)
        )
    assert np.argmin(losses) == len(losses) - 5

    unseen = make(n_estimators=model.n_estimators_, learning_rate=0.3).fit(X[~held], y[~held])
    assert_allclose(outputs(model, X[~held]), outputs(unseen, X[~held]))


@for_each([name for name in MAKERS if name.startswith("tree")])
def test_the_automatic_cost_per_leaf_is_the_best_on_validation_rows(make):
    X, y = table_for(make(), 0, n_rows=200, missing=0)
    X = X.drop(columns=["fine", "coarse"]).assign(fine=X["fine"].round())
    model = make(ccp_alpha="auto", random_state=0).fit(X, y)
    held = training_of(model, X, y).validation_mask(model.history_.settings)
    assert held.sum() == 40

    def by_hand(alpha):
        return make(ccp_alpha=alpha).fit(X[~held], y[~held])

    assert by_hand(model.ccp_alpha_).get_n_leaves() == model.get_n_leaves()
    best = model.score(X[held], y[held])
    for other in map(by_hand, [0, *np.geomspace(1e-3, 2, 25)]):
        assert (best, -model.get_n_leaves()) >= (other.score(X[held], y[held]), -other.get_n_leaves())


@for_each(MAKERS)
def test_a_cancelled_fit_stops(make):
    X, y = table_for(make(), 0)
    model, cancel = make().fit(X, y), Cancel()
    training = training_of(model, X, y)
    training.binned(model.history_.settings, cancel)
    cancel.set()
    with pytest.raises(Cancelled):
        next(fit_in_steps(training, model.history_.settings, cancel))


@pytest.mark.parametrize("n_trees", [1, 2, 4, 30])
@pytest.mark.parametrize("settings", [{}, {"voting": "average", "max_depth": 3}, {"algorithm": "c45"}])
def test_counting_votes_early_gives_the_class_of_the_full_count(n_trees, settings):
    X, y = mixed_rows(1, 600, 3)
    model = fv.RandomForestClassifier(n_trees, random_state=0, **settings).fit(X[:150], y[:150])
    expected = model.classes_[model.predict_proba(X).round(9).argmax(axis=1)]
    np.testing.assert_array_equal(model.predict(X), expected)


@pytest.mark.parametrize("loss", ["absolute_error", "huber"])
@pytest.mark.parametrize("height", [100, -100])
@pytest.mark.parametrize("edge", [0.6, 0.95])
def test_robust_boosting_learns_a_target_that_is_mostly_zero(loss, height, edge):
    X = np.random.default_rng(0).random((400, 2))
    y = height * (X[:, 0] > edge)
    assert fv.GradientBoostingRegressor(loss=loss, max_bins=None).fit(X, y).score(X, y) > 0.99
