"""The dots of a tree and its own columns, against routing by the labels and arithmetic done by hand."""

import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier

import forestviz as fv
from forestviz.analysis.tree.dot_tree import dot_tree, impurity_for
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import after_splits
from forestviz.analysis.tree.tree_columns import tree_columns
from forestviz.table.samples import SAMPLES
from forestviz.workers import Cancel
from tests.analysis.test_routed_tree import route_by_labels
from tests.tables import LEARNERS, mixed_table, run_on

WEATHER_FILE = next(each.path for each in SAMPLES if each.path.stem == "weather_nominal")
WEATHER = pd.read_csv(WEATHER_FILE).rename(columns={"play": "y"})
ID3 = fv.DecisionTreeClassifier(algorithm="id3")


def routed_on(table, learner, index=0, held_out=0):
    return RoutedTree(run_on(table, learner, held_out=held_out), index, False, Cancel())


def numbers(group):
    return sorted(dot.row + 1 for dot in group.dots)


def branches(tree, path=()):
    return {tree.groups[child].condition.categories[0]: tree.groups[child] for child in tree.children(path)}


@pytest.mark.parametrize("name", LEARNERS)
def test_each_node_holds_the_draws_that_its_labels_send_there(name):
    table = mixed_table(2, is_classifier(LEARNERS[name]), n_rows=45)
    run = run_on(table, LEARNERS[name], held_out=0.2)
    routed = RoutedTree(run, len(run.model.trees) - 1, False, Cancel())
    tree, table_rows = dot_tree(routed, None, None, Cancel()), run.dataset.table_rows
    shares, weights = route_by_labels(routed)
    assert {group.node for group in tree.groups.values()} == set(shares)
    for path, group in tree.groups.items():
        here = np.flatnonzero(shares[group.node] * weights)
        assert Counter(dot.row for dot in group.dots) == {
            table_rows[row]: routed.sample.draws[row] for row in here
        }
        assert {dot.row: dot.share for dot in group.dots} == pytest.approx(
            {table_rows[row]: shares[group.node][row] for row in here}
        )
        share_of_dots = sum(dot.weight * dot.share for dot in group.dots) / len(tree.groups[()].dots)
        assert share_of_dots == pytest.approx(shares[group.node] @ weights / weights.sum())
        for row in here[:2]:
            assert path in tree.way_of(run.dataset.values[row : row + 1], table_rows[row])
    left_out = table_rows[: run.dataset.n_training][routed.sample.weights == 0]
    assert {dot.row for dot in tree.unused} == set(left_out)


def test_the_weather_has_quinlans_groups_and_entropies():
    tree = dot_tree(routed_on(WEATHER, ID3), "entropy", None, Cancel())
    assert tree.groups[()].impurity == pytest.approx(0.940, abs=5e-4)
    assert {name: (numbers(group), round(group.impurity, 3)) for name, group in branches(tree).items()} == {
        "sunny": ([1, 2, 8, 9, 11], 0.971),
        "overcast": ([3, 7, 12, 13], 0),
        "rainy": ([4, 5, 6, 10, 14], 0.971),
    }


def test_only_a_formula_about_an_impurity_brings_it_in():
    routed = routed_on(WEATHER, ID3)
    shown = [impurity_for(name, routed) for name in (None, "vote", "variance", "gain", "gini")]
    assert shown == [None, None, None, "entropy", "gini"]
    assert dot_tree(routed, "gini", None, Cancel()).groups[()].impurity == pytest.approx(2 * 9 * 5 / 14**2)


@pytest.mark.parametrize("n_splits", [0, None])
@pytest.mark.parametrize("column", ["temperature", "humidity", "windy"])
def test_a_trial_groups_the_rows_by_its_column_at_a_leaf_or_a_split(column, n_splits):
    tree = dot_tree(after_splits(routed_on(WEATHER, ID3), n_splits), None, (0, column), Cancel())
    assert tree.has_trial
    assert len(tree.groups) == 1 + WEATHER[column].nunique()
    groups = {value: list(rows.index + 1) for value, rows in WEATHER.groupby(column)}
    assert {name: numbers(group) for name, group in branches(tree).items()} == groups


def test_a_column_with_one_value_in_the_node_has_no_trial():
    routed = routed_on(WEATHER, ID3)
    tree = dot_tree(routed, None, (routed.node_at((0,)), "outlook"), Cancel())
    assert (tree.untried, tree.has_trial) == ("outlook", False)


def test_a_trial_of_c45_shares_a_row_that_lacks_the_value():
    table = WEATHER.assign(windy=WEATHER["windy"].mask(WEATHER.index == 0))  # Seven are calm and six windy.
    routed = routed_on(table, fv.DecisionTreeClassifier(algorithm="c45"))
    tried = branches(dot_tree(routed, None, (0, "windy"), Cancel()))
    shares = {name: dot.share for name, group in tried.items() for dot in group.dots if dot.row == 0}
    assert shares == pytest.approx({"no": 7 / 13, "yes": 6 / 13})


def test_adaboosts_columns_follow_the_textbook():
    run = run_on(WEATHER, fv.AdaBoostClassifier(3), held_out=0)
    first, second = (tree_columns(RoutedTree(run, index, False, Cancel())) for index in (0, 1))
    error = first["wrong"].sum() / 14
    assert first["weight"] == pytest.approx(np.full(14, 1 / 14))
    after = np.where(first["wrong"], 1 / 14 / (2 * error), 1 / 14 / (2 * (1 - error)))
    assert first["next_weight"] == pytest.approx(after) == second["weight"]
    assert "next_weight" not in tree_columns(RoutedTree(run, 0, False, Cancel()), "weighted_error")


def test_boostings_columns_are_the_prediction_so_far_and_what_it_misses():
    table = pd.DataFrame({"x": [1.0, 2, 3, 4], "y": [1.0, 3, 10, 14]})
    learner = fv.GradientBoostingRegressor(2, max_depth=1, learning_rate=0.5, min_samples_leaf=1)
    routed = routed_on(table, learner, index=1)
    columns = tree_columns(routed)
    assert columns["so_far"] == pytest.approx([4.5, 4.5, 9.5, 9.5])  # 7, and half of -5 or of +5.
    assert columns["residual"] == pytest.approx([-3.5, -1.5, 0.5, 4.5])
    root = dot_tree(routed, "variance", None, Cancel()).groups[()]
    assert [dot.value for dot in root.dots] == pytest.approx(columns["residual"])
    assert math.isclose(root.impurity, (3.5**2 + 1.5**2 + 0.5**2 + 4.5**2) / 4)
