"""The builder's and the predictor's shortcuts, each against the long way round."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import forestviz as fv
from forestviz.workers import Cancel
from tests.learn.tables import MAKERS, for_each, mixed_rows, outputs, shapes, table_for, training_of

UNSIFTED = {"min_weight_fraction_leaf": 1e-200}  # Any limit on leaves has every row sorted.


def awkward_numbers(seed, n_rows):
    """Columns and a signal with long tails, many zeros, twins and a few blanks."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "even": rng.random(n_rows),
            "tails": rng.standard_cauchy(n_rows),
            "zeros": rng.exponential(size=n_rows) * (rng.random(n_rows) < 0.3),
            "rounded": rng.normal(size=n_rows).round(3),
            "gaps": np.where(rng.random(n_rows) < 0.002, np.nan, rng.normal(size=n_rows)),
        }
    )
    return X.assign(twin=-X["even"]), np.sin(9 * X["even"]) + X["zeros"] + rng.standard_t(2, n_rows)


def assert_same_trees(one, other):
    assert shapes(one) == shapes(other)
    for mine, theirs in zip(one.trees_, other.trees_, strict=True):
        assert_array_equal(mine.threshold(), theirs.threshold())


@pytest.mark.parametrize("classify", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_sifting_finds_the_cuts_that_sorting_every_row_does(classify, weighted, seed):
    X, y = awkward_numbers(seed, 1500 * (seed + 1))
    y = y > seed if classify else y.round(seed)
    weights = np.random.default_rng(seed).lognormal(0, 2, len(y)) if weighted else None
    make = fv.RandomForestClassifier if classify else fv.RandomForestRegressor
    one, other = (
        make(3, max_features=3 + seed, random_state=seed, **limit).fit(X, y, weights)
        for limit in ({}, UNSIFTED)
    )
    assert_same_trees(one, other)


def test_a_tall_table_gives_the_same_trees_read_by_rows_or_by_columns(monkeypatch):
    X = np.random.default_rng(0).normal(size=(60_000, 36))
    y = X[:, 0] * X[:, 1] > 0
    by_rows = fv.RandomForestClassifier(2, random_state=0).fit(X, y)
    assert training_of(by_rows, X, y).binned(by_rows.history_.settings, Cancel()).wide_by_row.size
    monkeypatch.setattr("forestviz.learn.binning._TALL", len(X))
    assert_same_trees(by_rows, fv.RandomForestClassifier(2, random_state=0).fit(X, y))


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"max_depth": 25, "min_samples_leaf": 3},
        {"subsample": 0.6},
        {"ccp_alpha": 1e-4},
        {"max_features": 0.5},
    ],
    ids=str,
)
def test_subtracted_histograms_give_the_trees_that_rows_do(n_classes, settings):
    X, y = mixed_rows(n_classes, 3000, n_classes, (4, 30, 300))
    make = fv.GradientBoostingClassifier if n_classes else fv.GradientBoostingRegressor
    counted, weighed = (
        make(5, random_state=0, **{"max_depth": 6} | settings).fit(X, y, np.full(len(y), weight))
        for weight in (1.0, 2.0)  # Only weights of 1 use histograms.
    )
    assert_same_trees(counted, weighed)
    assert_allclose(outputs(counted, X), outputs(weighed, X), atol=1e-9)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("subsample", [1.0, 0.7])
def test_threads_that_share_a_boosted_tree_change_no_digit(n_classes, subsample):
    X, y = mixed_rows(n_classes, 40_000, n_classes, (4, 30))
    make = fv.GradientBoostingClassifier if n_classes else fv.GradientBoostingRegressor
    one, *others = (
        make(3, max_depth=6, subsample=subsample, random_state=0, n_jobs=n_jobs).fit(X, y)
        for n_jobs in (1, 2, 5)
    )
    for other in others:
        assert_same_trees(one, other)
        assert_array_equal(outputs(one, X), outputs(other, X))


@pytest.mark.parametrize("unit", [1e-150, 1e-9, 1e9, 1e150])
def test_whole_number_histograms_suit_a_target_of_any_size(unit):
    X, y = awkward_numbers(0, 3000)
    plain, scaled = (fv.GradientBoostingRegressor(3, max_depth=4).fit(X, y * each) for each in (1, unit))
    assert_same_trees(plain, scaled)
    assert_allclose(scaled.predict(X) / unit, plain.predict(X))


def test_a_huge_step_in_the_target_does_not_blur_the_fine_ones():
    rng = np.random.default_rng(0)
    X = rng.integers(4, size=(4000, 4)).astype(float)
    X = np.column_stack([X, 3 - X[:, 1]])
    y = 1e13 * (X[:, 0] > 1) + 0.3 * X[:, 1] + 0.7 * X[:, 2]
    counted, weighed = (
        fv.GradientBoostingRegressor(1, max_depth=6).fit(X, y, np.full(len(y), weight))
        for weight in (1.0, 2.0)
    )
    assert_same_trees(counted, weighed)


@for_each(MAKERS)
@pytest.mark.parametrize("missing", [0, 0.1])
def test_many_rows_at_once_end_where_each_does_alone(make, missing):
    X, y = table_for(make(), 1, n_rows=900, categories=(3, 60, 70), missing=missing)
    model = make().fit(X[:600], y[:600])
    X = X[600:].assign(kind0=X["kind0"].mask(X.index % 9 == 0, "new") if missing else X["kind0"])
    values = model.encode(X)
    for tree in model.trees_[:3]:
        together = tree.predict(values)
        for row, expected in zip(values[:60], together, strict=False):
            node = 0
            while (
                not tree.is_leaf(node)
                and (branch := tree.branches(node, row[[tree.split(node).feature]])[0]) >= 0
            ):
                node = tree.children(node)[branch]
            if tree.is_leaf(node):
                assert_array_equal(tree.output(node), expected)
    if hasattr(model, "staged_predict"):  # That adds one tree at a time.
        *_, staged = getattr(model, "staged_predict_proba", model.staged_predict)(X)
        assert_array_equal(staged, outputs(model, X))
