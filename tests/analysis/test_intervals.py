"""Ranges around predicted numbers."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.explain import intervals_errors
from forestviz.analysis.explain.intervals import intervals_of
from forestviz.analysis.fit.run import run_of
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import after_splits, with_tree
from forestviz.workers import Cancel, Cancelled
from tests.tables import LEARNERS, mixed_table, run_on

REGRESSORS = {
    "tree": fv.DecisionTreeRegressor(),
    "forest": fv.RandomForestRegressor(30, min_samples_leaf=3, random_state=0),
    "adaboost": fv.AdaBoostRegressor(8, random_state=0),
    "gradient": fv.GradientBoostingRegressor(30, random_state=0),
}


def uneven_noise(seed, n_rows):
    """The noise is five times as large where `loud` is above a half."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.random((n_rows, 3)), columns=["signal", "loud", "other"])
    noise = random.normal(0, np.where(table["loud"] > 0.5, 1.0, 0.2))
    return table, 2 * table["signal"] + noise


def holds(ranges, truth):
    return np.asarray((ranges[:, 0] <= truth) & (truth <= ranges[:, 1]))


@pytest.mark.parametrize("name", REGRESSORS)
def test_ranges_hold_as_often_as_asked_and_are_wider_where_the_noise_is(name):
    (X, y), (new, truth) = uneven_noise(0, 2100), uneven_noise(1, 4000)
    model = REGRESSORS[name].fit(X, y)
    ranges = fv.predict_interval(model, X, y, new)
    is_loud, widths = new["loud"] > 0.5, ranges[:, 1] - ranges[:, 0]
    assert 0.87 < holds(ranges, truth).mean() < 0.93
    assert widths[is_loud].mean() > 2 * widths[~is_loud].mean()
    assert holds(ranges, truth)[is_loud].mean() > 0.84  # One width for all rows would hold 80% of these.
    assert ranges.mean(axis=1) == pytest.approx(model.predict(new))


def test_the_multiple_is_the_conformal_order_statistic():
    run = run_on(mixed_table(0, False), LEARNERS["gradient-number"])
    ratios = intervals_of(run, Cancel()).calibration.ratios
    assert len(ratios) == 180
    for coverage, rank in ((0.5, 91), (0.9, 163), (0.99, 180)):
        assert intervals_of(run, Cancel(), coverage).multiple == sorted(ratios)[rank - 1]
    with pytest.raises(fv.SettingError, match="at least 999"):
        intervals_of(run, Cancel(), 0.999)


def test_a_range_is_wide_enough_for_the_rows_that_the_model_learned_from():
    calibration = intervals_of(
        run_on(mixed_table(0, False), LEARNERS["adaboost-number"]), Cancel()
    ).calibration
    worse = replace(calibration, own_ratios=2 * calibration.ratios)
    assert worse.at(0.9).multiple == 2 * sorted(calibration.ratios)[162]


def test_test_rows_have_no_part_in_the_ranges():
    table = mixed_table(0, False)
    run = run_on(table, LEARNERS["forest-number"])
    test_rows = run.dataset.table_rows[run.dataset.n_training :]
    table.loc[test_rows, "y"] += 100
    other = run_on(table, LEARNERS["forest-number"], test_rows=tuple(test_rows.tolist()))
    first, second = (intervals_of(each, Cancel()).around(run.dataset.values) for each in (run, other))
    assert np.array_equal(first, second)


def test_ranges_hold_for_new_groups_and_for_rows_with_copies():
    random = np.random.default_rng(0)
    shops = np.repeat(np.arange(400), 5)
    table = pd.DataFrame(random.random((400, 2))[shops], columns=["a", "b"]).assign(shop=shops.astype(str))
    table["y"] = random.normal(size=400)[shops] + random.normal(0, 0.05, len(shops))
    run = run_on(table, REGRESSORS["forest"], held_by="shop", ignored=frozenset({"shop"}))
    test = slice(run.dataset.n_training, None)
    ranges = intervals_of(run, Cancel()).around(run.dataset.values[test])
    assert holds(ranges, run.dataset.targets[test]).mean() > 0.82

    (X, y), (new, truth) = uneven_noise(0, 400), uneven_noise(1, 2000)
    X, y = (pd.concat([each] * 3, ignore_index=True) for each in (X, y))
    model = fv.RandomForestRegressor(30, group_copies=False, random_state=0).fit(X, y)
    assert holds(fv.predict_interval(model, X, y, new), truth).mean() > 0.85


def test_a_run_is_calibrated_once_even_from_two_threads_or_after_a_cancel(monkeypatch):
    run, stopped = run_on(mixed_table(0, False), LEARNERS["tree-number"]), Cancel()
    stopped.set()
    with pytest.raises(Cancelled):
        intervals_of(run, stopped)
    fits, real = [], intervals_errors.fit_model
    monkeypatch.setattr(intervals_errors, "fit_model", lambda *given: fits.append(1) or real(*given))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: intervals_of(run, Cancel()), range(2))
    assert first.calibration is second.calibration
    assert len(fits) == 10


def test_a_target_that_is_never_negative_gets_no_negative_range():
    X, y = uneven_noise(0, 300)
    model = fv.DecisionTreeRegressor(max_depth=2).fit(X, y**2)
    assert fv.predict_interval(model, X, y**2, X).min() == 0
    assert (fv.predict_interval(model.fit(X, y * 0 + 3), X, y * 0 + 3, X) == 3).all()


def test_there_is_a_reason_wherever_there_is_no_range():
    run = run_on(mixed_table(0, False), LEARNERS["tree-number"])
    part = after_splits(RoutedTree(run, 0, False, Cancel()), 1)
    halves = mixed_table(0, False).assign(half=["a", "b"] * 120)
    for reason, refused in {
        "not trained here": run_of(run.dataset, run.model, Cancel()),
        "partly grown": with_tree(run, 0, part.kept),
        "at least 20": run_on(mixed_table(0, False, 16), LEARNERS["forest-number"]),
        "divided by “half”": run_on(halves, LEARNERS["tree-number"], held_by="half"),
        "predicts classes": run_on(mixed_table(0, True), LEARNERS["tree-cart"]),
    }.items():
        with pytest.raises(fv.SettingError, match=reason):
            intervals_of(refused, Cancel())
    assert intervals_of(replace(run), Cancel()).around(run.dataset.values[:0]).shape == (0, 2)


def test_a_script_must_give_the_training_rows_and_a_share():
    X, y = uneven_noise(0, 100)
    weights = 1 + X["other"]
    model = fv.DecisionTreeRegressor(max_depth=2).fit(X, y, weights)
    assert fv.predict_interval(model, X, y, X[:3], sample_weight=weights).shape == (3, 2)
    with pytest.raises(fv.DataError):
        fv.predict_interval(model, X, y, X)
    with pytest.raises(fv.SettingError, match="between 0 and 1"):
        fv.predict_interval(model, X, y, X, coverage=90, sample_weight=weights)
