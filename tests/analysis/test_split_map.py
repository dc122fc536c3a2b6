from collections import Counter

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.ensemble.split_map import NO_SPLIT, OTHER, Side, split_map_of
from forestviz.text.descriptions.split_map import branch_tip, usual_split
from forestviz.workers import Cancel
from tests.tables import LEARNERS, many_shops, mixed_table, run_on


def map_of(table, learner):
    return list(split_map_of(run_on(table, learner), Cancel()))[-1]


def column_at(tree, node):
    return NO_SPLIT if tree.is_leaf(node) else tree.split(node).feature


def sides_of(tree, training):
    split, children = tree.split(0), list(tree.children(0))
    if split.cut is not None:
        return children[:2]
    commonest = pd.Series(training[:, split.feature]).mode()[0]
    left = children.pop(split.branches(np.array([commonest]))[0])
    return left, children[0] if split.categories is not None else max(children, key=tree.weight)


@pytest.mark.parametrize("name", LEARNERS)
def test_each_branch_holds_the_trees_that_split_that_column_there(name):
    split_map = map_of(mixed_table(0, "number" not in name), LEARNERS[name])
    run, expected = split_map.run, {}
    for index, tree in enumerate(run.model.trees):
        left, right = sides_of(tree, run.dataset.training.values)
        for side, node in ((Side.ROOT, 0), (Side.LEFT, left), (Side.RIGHT, right)):
            expected.setdefault((column_at(tree, 0), side, column_at(tree, node)), []).append(index)
    branches = split_map.branches(np.arange(len(run.model.trees)), 0)
    assert {(each.root, each.side, each.feature): each.trees.tolist() for each in branches} == expected
    assert all(branch_tip(split_map, each) for each in branches)


def test_rare_columns_are_pooled_and_every_side_adds_up_to_its_first_split():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(200, 30))).add_prefix("x")
    split_map = map_of(
        table.assign(y=table["x0"] + table["x1"]), fv.RandomForestRegressor(80, max_depth=2, random_state=0)
    )
    branches = split_map.branches(np.arange(80), 0.06)
    firsts = [each for each in branches if each.side is Side.ROOT]
    counts = Counter(int(tree.feature(0)) for tree in split_map.run.model.trees)
    assert {each.feature for each in firsts} == {OTHER, *(key for key, count in counts.items() if count >= 5)}
    assert sum(each.share for each in firsts) == pytest.approx(1)
    for first in firsts[:-1]:
        for side in (Side.LEFT, Side.RIGHT):
            parts = [each for each in branches if (each.root, each.side) == (first.feature, side)]
            assert sorted(np.concatenate([each.trees for each in parts])) == first.trees.tolist()
            assert parts[-1].start + parts[-1].share == pytest.approx(first.start + first.share)


STEPS = np.repeat([0, 1], [60, 40])


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (STEPS * 50_000.0, "≤ 25,000"),
        (STEPS + 1e9 + 0.25, "≤ 1,000,000,001"),
        (np.where(STEPS, "blue", "red"), "red"),
        (np.where(STEPS, np.nan, np.arange(100) % 5), "known"),
        (pd.to_datetime(np.where(STEPS, "2024-03-02", "2024-03-01")), "≤ 2024-03-01"),
    ],
)
def test_a_branch_says_what_goes_left(values, expected):
    split_map = map_of(
        pd.DataFrame({"x": values, "y": np.where(STEPS, "p", "q")}), fv.RandomForestClassifier(5)
    )
    assert usual_split(split_map, split_map.branches(np.arange(5), 0)[0]) == expected


def test_a_column_with_many_values_is_named_by_its_commonest():
    split_map = map_of(many_shops(60).drop(columns="x"), fv.RandomForestClassifier(3))
    assert usual_split(split_map, split_map.branches(np.arange(3), 0)[0]).startswith("with shop 000")
