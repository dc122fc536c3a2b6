import numpy as np
import pandas as pd
import pytest

from forestviz.analysis.explain.effect import groups_of, trend_of
from forestviz.analysis.explain.swarm import rank_shares, swarm_offsets
from forestviz.text.descriptions.drivers import amount_text


def test_the_means_of_few_values_are_weighted_means_by_value():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.choice([1, 2, 5, np.nan], 200), "y": random.normal(size=200)})
    table["weight"] = random.uniform(0.5, 2, 200)
    sums = table.assign(y=table["y"] * table["weight"]).groupby("x", dropna=False).sum()
    means = (sums["y"] / sums["weight"]).to_numpy()
    trend = trend_of(*table.to_numpy().T)
    assert trend.xs == pytest.approx([1, 2, 5])
    assert [*trend.means, trend.blank_mean] == pytest.approx(means)
    assert [group.mean for group in groups_of(*table.to_numpy().T)] == pytest.approx(sorted(means)[::-1])


def test_a_trend_follows_a_line_and_leaves_out_far_values():
    values = np.append(np.linspace(0, 1, 500), 1e9)
    trend = trend_of(values, 3 * values, np.ones(501))
    assert (len(trend.xs), trend.n_beyond) == (16, 1)
    assert trend.means == pytest.approx(3 * trend.xs)


def test_a_trend_keeps_its_detail_beside_a_value_that_most_rows_have():
    values = np.append(np.zeros(900), np.linspace(1, 2, 100))
    assert len(trend_of(values, values, np.ones(1000)).xs) > 8


def test_a_column_of_blanks_has_no_trend():
    trend = trend_of(np.full(4, np.nan), np.arange(4.0), np.ones(4))
    assert (len(trend.xs), trend.n_blank, trend.n_beyond, trend.blank_mean) == (0, 4, 0, 1.5)


def test_a_swarm_stays_within_reach_and_hides_no_dot_behind_another():
    places = np.append(np.zeros(900), np.random.default_rng(0).normal(0, 30, 100))
    offsets = swarm_offsets(places, 4, 10)
    assert 9 < np.abs(offsets).max() <= 10
    assert len(set(zip(places, offsets, strict=True))) == 1000


def test_a_common_lowest_value_has_the_lowest_colour():
    shares = rank_shares(np.array([0, 0, 0, 0, 7, np.nan]))
    assert shares == pytest.approx([0, 0, 0, 0, 1, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("value", "largest", "text"),
    [(26100.4, 26100.4, "+26,100"), (-0.5, 12, "−0.5"), (-0.001, 12, "0.0"), (-2e-7, 2e-7, "−2e-07")],
)
def test_amounts_are_grouped_and_line_up(value, largest, text):
    assert amount_text(value, largest, signed=True) == text
