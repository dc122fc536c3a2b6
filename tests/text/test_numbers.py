"""Numbers are written so that they can be read at a glance, and stay true."""

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.text.descriptions.models import node_answer, tree_facts
from forestviz.text.descriptions.nodes import node_gist
from forestviz.text.descriptions.numbers import gain_text, number_within, signed
from forestviz.text.figures import grouped
from forestviz.workers import Cancel
from tests.tables import run_on


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("1234567.8912", "1,234,567.8912"),
        ("-1000", "-1,000"),
        ("0.00012345", "0.00012345"),
        ("1e+20", "1e+20"),
        ("nan", "nan"),
    ],
)
def test_only_the_whole_part_is_grouped(number, expected):
    assert grouped(number) == expected


@pytest.mark.parametrize(
    ("gain", "extra", "expected"),
    [
        (0.247, 0, "0.247"),
        (576, 0, "576"),
        (26_140.2, 0, "26,140"),
        (2.37e9, 0, "48,700²"),
        (2.37e9, 2, "48,683²"),
        (-4e6, 0, "−2,000²"),
        (1e40, 0, "(1e+20)²"),
    ],
)
def test_a_large_gain_is_a_square_in_the_units_of_the_target(gain, extra, expected):
    assert gain_text(gain, extra) == expected


def test_prices_are_grouped_and_years_are_not():
    assert number_within((900, 465_000), 1985) == "1,985"
    assert number_within((1890, 2010), 1985) == "1985"
    assert signed(-12_345) == "−12,345"


def first_tree(learner):
    """On a target that is 1 in half of the rows, and 9 in the others."""
    run = run_on(pd.DataFrame({"x": np.arange(40.0), "y": np.repeat([1.0, 9.0], 20)}), learner)
    return RoutedTree(run, 0, False, Cancel()), run.model


def test_a_boosted_leaf_on_a_logarithm_gives_a_percentage():
    routed, model = first_tree(fv.GradientBoostingRegressor(1, learning_rate=1, max_depth=1, log_target=True))
    low, high = routed.tree.children(0)
    assert (node_answer(routed, low), node_answer(routed, high)) == ("−66.7%", "+200%")
    assert node_gist(routed, model, high).endswith("It changes the prediction by +200%.")


def test_a_bootstrap_sample_is_counted_with_and_without_its_repeats():
    routed, _ = first_tree(fv.RandomForestRegressor(2, random_state=0))
    n_rows = routed.summary(0).n_rows
    assert tree_facts(routed).endswith(f"{n_rows} rows (40 with repeats) · {40 - n_rows} out of bag")
