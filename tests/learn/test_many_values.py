"""Category columns with many values: noise must not win, and real signal must still be used."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import forestviz as fv
from forestviz.analysis.audit import Verdict, try_split
from forestviz.learn.candidate_splits import CandidateSplits
from forestviz.workers import Cancel
from tests.analysis.replays import audit_at, replay_of
from tests.learn.tables import MAKERS, for_each, mixed_rows, outputs, table_for

REGRESSORS = {
    "forest": partial(fv.RandomForestRegressor, 40, max_features=2, random_state=0),
    "gradient": partial(fv.GradientBoostingRegressor, random_state=0),
    "adaboost": partial(fv.AdaBoostRegressor, random_state=0),
    "tree": partial(fv.DecisionTreeRegressor, max_depth=6),
}
each_regressor = pytest.mark.parametrize("make", REGRESSORS.values(), ids=list(REGRESSORS))


def rows_with(n_values, effect, seed=0, n_rows=2000):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(n_rows, 3)), columns=["a", "b", "c"])
    codes = random.integers(n_values, size=n_rows)
    y = 2 * X["a"] + X["b"].abs() + effect * random.normal(size=n_values)[codes] + random.normal(size=n_rows)
    return X.assign(name=[f"v{code}" for code in codes]), y


def held_out_score(model, X, y):
    return model.fit(X[::2], y[::2]).score(X[1::2], y[1::2])


@each_regressor
@pytest.mark.parametrize("n_values", [50, 500, 5000])
def test_noise_costs_nothing_though_it_ruins_textbook_cart(make, n_values):
    X, y = rows_with(n_values, effect=0)
    without = held_out_score(make(), X.drop(columns="name"), y)
    assert held_out_score(make(), X, y) > without - 0.015
    if n_values > 50:
        assert held_out_score(make(many_values="textbook"), X, y) < without - 0.03


@each_regressor
@pytest.mark.parametrize("n_values", [30, 200])
def test_real_signal_is_still_used(make, n_values):
    X, y = rows_with(n_values, effect=2)
    assert held_out_score(make(), X, y) > held_out_score(make(), X.drop(columns="name"), y) + 0.15


def test_copies_of_rows_do_not_make_noise_look_real():
    X, y = rows_with(700, effect=0, n_rows=600)
    rows = np.repeat(np.arange(600), 3)
    model = fv.GradientBoostingRegressor(30).fit(X.iloc[rows], y.iloc[rows])
    assert model.feature_importances_[-1] < 0.01


def test_adaboost_does_not_learn_by_heart_the_tickets_that_occur_once():
    """Families share a ticket and mostly a fate, so the column is real, but most new tickets are unseen."""
    random = np.random.default_rng(0)
    tickets = np.repeat(np.arange(1200), random.choice([1, 4], 1200, p=[0.85, 0.15]))
    X = pd.DataFrame({"age": random.normal(size=len(tickets)), "ticket": tickets.astype(str)})
    y = X["age"] + 1.5 * random.normal(size=1200)[tickets] > 0
    model = fv.AdaBoostClassifier(random_state=0)
    assert held_out_score(model, X, y) > held_out_score(model, X[["age"]], y)


def test_a_hundred_values_that_decide_a_hundred_classes():
    random = np.random.default_rng(0)
    codes = random.integers(100, size=5000)
    y = np.where(random.random(5000) < 0.1, random.integers(100, size=5000), codes)
    X = pd.DataFrame(random.normal(size=(5000, 10))).assign(code=codes.astype(str))
    model = fv.RandomForestClassifier(random_state=0).fit(X[:3750], y[:3750])
    assert model.score(X[3750:], y[3750:]) > 0.8


@for_each(MAKERS)
def test_ten_values_and_the_other_algorithms_stay_as_in_the_textbooks(make):
    is_cart = make().get_params().get("algorithm", "cart") == "cart"
    X, y = table_for(make(), 0, categories=(4, 10 if is_cart else 40))
    assert_array_equal(*(outputs(make(many_values=each).fit(X, y), X) for each in ("corrected", "textbook")))


def root_survey(X, y, weights=None, **settings):
    stump = fv.DecisionTreeRegressor if y.dtype.kind == "f" else fv.DecisionTreeClassifier
    replay = replay_of(stump(max_depth=1, **settings), X, y, weights)
    return replay.rows(0), CandidateSplits(replay.plan, replay.rows(0).context.samples, Cancel())


@pytest.mark.parametrize("n_values", [12, 100, 1000])
@pytest.mark.parametrize("n_classes", [0, 2, 8])
def test_noise_seldom_passes_the_test(n_values, n_classes):
    n_passed = 0
    for seed in range(100):
        random = np.random.default_rng(seed)
        y = random.integers(n_classes, size=600) if n_classes else random.lognormal(size=600)
        X = pd.DataFrame({"name": random.integers(n_values, size=600).astype(str), "x": random.random(600)})
        n_passed += root_survey(X, y, random.uniform(1, 3, 600))[1].smoothings[0] < np.inf
    assert n_passed <= 10


def test_noise_seldom_passes_the_test_when_few_pairs_hold_a_rare_class():
    n_passed = 0
    for seed in range(100):
        random = np.random.default_rng(seed)
        X = pd.DataFrame({"name": random.integers(5000, size=600).astype(str)})
        n_passed += root_survey(X, (np.arange(600) < 12).astype(int))[1].smoothings[0] < np.inf
    assert n_passed <= 5


def test_the_smoothing_is_the_variance_within_values_over_that_between_them():
    random = np.random.default_rng(0)
    codes = random.integers(4000, size=20_000)
    y = 100 + random.normal(size=4000)[codes] + 2 * random.normal(size=20_000)
    candidate_splits = root_survey(pd.DataFrame({"name": codes.astype(str)}), y)[1]
    assert candidate_splits.smoothings[0] == pytest.approx(4, rel=0.1)


def smoothed_gain(names, targets, weights, goes_left, smoothing):
    """By the definition, a value at a time. `targets` has a column for each class."""
    values = [names == name for name in np.unique(names)]
    totals = np.array([weights[each].sum() for each in values])
    n_rows = totals**2 / np.array([np.square(weights[each]).sum() for each in values])
    means = np.array([np.average(targets[each], 0, weights[each]) for each in values])
    kept = n_rows / (n_rows + smoothing)
    overall = np.average(means, 0, totals * (1 - kept))
    smoothed = overall + kept[:, None] * (means - overall)
    is_left = np.array([goes_left[each][0] for each in values])
    gap = np.average(smoothed, 0, totals * is_left) - np.average(smoothed, 0, totals * ~is_left)
    share = np.average(is_left, weights=totals)
    return share * (1 - share) * gap @ gap


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_gain_is_that_of_the_smoothed_means(n_classes, seed):
    X, y = mixed_rows(seed, 1500, n_classes, (60,), missing=0)
    weights, names = np.random.default_rng(seed).lognormal(0, 0.5, len(y)), X["kind0"].to_numpy(str)
    rows, candidate_splits = root_survey(X[["kind0", "fine"]], y, weights)
    targets = np.eye(n_classes)[y] if n_classes else y[:, None]
    best, odd = candidate_splits.split(0).categories, tuple(np.unique(names)[::2])
    expected, other = (
        min(
            smoothed_gain(names, targets, weights, np.isin(names, left), smoothing)
            for smoothing in (1e-9, candidate_splits.smoothings[0])  # Smoothing never raises a gain.
        )
        for left in (best, odd)
    )
    assert candidate_splits.gains[0] == pytest.approx(expected)
    assert [try_split(rows, 0, categories=left).gain for left in (best, odd)] == pytest.approx(
        [expected, other]
    )
    assert 0 < other < expected


@pytest.mark.parametrize("settings", [{}, {"criterion": "entropy"}, {"min_samples_leaf": 5}], ids=str)
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_audit_finds_every_split_again_with_the_same_figures(settings, n_classes):
    X, y = mixed_rows(0, 900, n_classes, (15, 60))
    replay = replay_of(fv.RandomForestClassifier(1, random_state=0, **settings), X, y)
    n_smoothed = 0
    for node in replay.tree.structure().order.tolist():
        audit = audit_at(replay, node)
        assert not audit.is_outdated
        assert (audit.used and audit.used.split) == (
            None if replay.tree.is_leaf(node) else replay.tree.split(node)
        )
        for each in audit.candidates:
            if each.penalty > 1e-9:
                trial = try_split(audit.rows, each.feature)
                assert (trial.gain, trial.penalty) == pytest.approx((each.gain, each.penalty), abs=1e-9)
                n_smoothed += each.gain > 0
    assert n_smoothed > 2


def test_the_audit_shows_the_correction():
    audit = audit_at(
        replay_of(fv.DecisionTreeRegressor(max_depth=1), *rows_with(1500, effect=0, n_rows=700)), 0
    )
    name = next(each for each in audit.candidates if each.feature == 3)
    assert (name.verdict, name.gain) == (Verdict.BY_CHANCE, 0)
    assert name.penalty > audit.used.gain
    assert "name gains more, but only by chance" in audit.sentence
    trial = try_split(audit.rows, 3)
    assert "values differ only by chance" in trial.formula
    assert float(trial.arithmetic.split("= ")[-1]) == 0

    audit = audit_at(
        replay_of(fv.DecisionTreeRegressor(max_depth=1), *rows_with(400, effect=2, n_rows=800)), 0
    )
    name = next(each for each in audit.candidates if each.feature == 3)
    assert (name.verdict, audit.used.feature) == (Verdict.SMOOTHED, 0)
    assert 0 < name.gain < audit.used.gain < name.gain + name.penalty
    assert "average rows to each of its" in try_split(audit.rows, 3).formula


def test_a_small_node_keeps_values_together_that_cannot_be_told_apart():
    X = pd.DataFrame({"name": [f"v{row}" for row in range(40)], "flag": np.arange(40) % 2})
    y = np.arange(40.0)
    audit = audit_at(replay_of(fv.DecisionTreeRegressor(), X, y), 0)
    assert (
        audit.sentence
        == "Growth stopped here: none of the columns tried gains clearly more than chance would."
    )
    assert fv.DecisionTreeRegressor().fit(X[["flag"]], y).get_n_leaves() == 2
    assert fv.DecisionTreeRegressor().fit(X, y + 40 * X["flag"]).get_n_leaves() == 2
