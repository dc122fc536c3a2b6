"""A copy of a row must never test its original."""

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.evaluation import cross_validate, folds_of
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST
from forestviz.analysis.rows.scored_table import own_scored_table
from forestviz.learn.copies import find_copies
from forestviz.workers import Cancel
from tests.analysis.replays import replay_of
from tests.tables import mixed_table, run_on


def resampled_tosses():
    """The table, and for each row which toss it is."""
    random = np.random.default_rng(0)
    tosses = pd.DataFrame(random.normal(size=(400, 4)).round(2), columns=list("abcd"))
    tosses = tosses.mask(random.random(tosses.shape) < 0.03).assign(y=random.choice(["heads", "tails"], 400))
    rows = random.integers(400, size=1600)
    return tosses.iloc[rows].reset_index(drop=True), rows


@pytest.mark.parametrize("has_ids", [False, True])
def test_resampled_coin_tosses_score_a_half_everywhere(has_ids):
    table, tosses = resampled_tosses()
    table = table.assign(id=np.arange(len(table))) if has_ids else table
    run = run_on(table, fv.RandomForestClassifier(30, random_state=0))
    dataset, tosses = run.dataset, tosses[run.dataset.table_rows]
    assert not set(tosses[: dataset.n_training]) & set(tosses[dataset.n_training :])
    assert all(not set(tosses[fold.held]) & set(tosses[fold.learned]) for fold in folds_of(dataset).folds)
    crossed = list(cross_validate(dataset, run.settings, Cancel()))[-1].evaluated.misses.mean()
    errors = [run.curves.score[TEST][0], run.curves.score[OUT_OF_BAG][0], crossed]
    assert errors == pytest.approx([0.5] * 3, abs=0.12)
    assert dataset.n_test == pytest.approx(400, rel=0.15)
    assert any("are copies of other rows" in str(notice) for notice in dataset.notices)


def test_the_estimators_and_the_audit_keep_copies_together_too():
    table, tosses = resampled_tosses()
    X, y = table.drop(columns="y"), table["y"]
    together, apart = (
        fv.RandomForestClassifier(30, oob_score=True, group_copies=each, random_state=0).fit(X, y).oob_score_
        for each in (True, False)
    )
    assert together < 0.6 < 0.9 < apart
    replay = replay_of(fv.DecisionTreeClassifier(ccp_alpha="auto", random_state=0), X, y)
    held = replay.training.validation_mask(replay.settings)
    assert not set(tosses[held]) & set(tosses[~held])
    folds = replay_of(fv.DecisionTreeClassifier(), X, y).rows(0).folds.numbers
    assert (pd.Series(folds).groupby(tosses).nunique() == 1).all()


def chance_tables():
    random = np.random.default_rng(0)
    flags = random.integers(2, size=(1000, 4))
    yield "four flags", flags, flags[:, 0] ^ flags[:, 1]
    codes = random.integers(100, size=(1000, 1))
    yield "one column that decides the class", codes, codes[:, 0]
    hidden = random.integers(2, size=3000)
    yield "twenty flags that go together", hidden[:, None] ^ (random.random((3000, 20)) < 0.03), hidden
    products = random.normal(size=(40, 5))[random.integers(40, size=1000)]
    yield "repeated measurements", products, products[:, 0] + random.normal(size=1000) > 0


@pytest.mark.parametrize(
    ("values", "targets"), [pytest.param(*each[1:], id=each[0]) for each in chance_tables()]
)
def test_rows_that_agree_by_chance_are_not_copies(values, targets):
    assert len(np.unique(values, axis=0)) < len(values) / 4
    assert find_copies(values.astype(float), targets.astype(float)).n_repeats <= len(values) / 100


def test_zero_and_a_blank_have_one_form_each():
    values = np.random.default_rng(0).normal(size=(200, 4))
    values[0, :2] = 0.0, np.nan
    values[1] = -0.0, -np.nan, *values[0, 2:]
    copies = find_copies(values, np.zeros(200))
    assert (copies.n_repeats, copies.sets[0]) == (1, copies.sets[1])


@pytest.mark.parametrize("n_trees", [2, 30])
def test_a_training_row_is_listed_with_its_out_of_bag_prediction_if_it_has_one(n_trees):
    table = mixed_table(0, classify=False)
    forest = fv.RandomForestRegressor(n_trees, oob_score=True, random_state=0)
    run = run_on(table, forest)
    listed = own_scored_table(run.dataset, run, Cancel()).for_export()
    training = table[listed["role"] == "training"]
    expected = pd.Series(forest.fit(training.drop(columns="y"), training["y"]).predict(table), table.index)
    out_of_bag = pd.Series(forest.oob_prediction_, training.index).dropna()
    assert (len(out_of_bag) < len(training)) == (n_trees == 2)
    expected[out_of_bag.index] = out_of_bag
    np.testing.assert_allclose(listed["prediction"], expected)
    assert listed.index[listed["predicted by"] == "out-of-bag trees"].equals(out_of_bag.index)
