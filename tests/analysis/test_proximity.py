from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree

import forestviz as fv
from forestviz.analysis.ensemble.embedding import classical_scaling
from forestviz.analysis.ensemble.proximity import proximities_in, proximity_of
from forestviz.analysis.ensemble.unusual_rows import find_outliers
from forestviz.errors import DataError
from forestviz.workers import Cancel
from tests.tables import LEARNERS, mixed_table, rare_event_table, run_on


def separable_table(seed, n_rows=400):
    random = np.random.default_rng(seed)
    labels = random.integers(3, size=n_rows)
    values = random.normal(size=(n_rows, 3)) + 8 * np.eye(3)[labels]
    return pd.DataFrame(values, columns=["u", "v", "w"]).assign(y=np.array(["a", "b", "c"])[labels])


def finished(table, learner):
    return list(proximity_of(run_on(table, learner), Cancel()))[-1]


def in_sample(result, table_rows):
    return set(table_rows) & set(result.run.dataset.table_rows[result.rows])


def leaves_of(tree, row, node=0, share=1.0):
    """Walks one row down, and shares it by weight where C4.5 does."""
    if tree.is_leaf(node):
        return {node: share}
    branch, children = tree.branches(node, row[[tree.feature(node)]])[0], tree.children(node)
    if branch >= 0:
        return leaves_of(tree, row, children[branch], share)
    if not tree.shares_rows:
        return {node: share}
    parts = tree.weight(children) / tree.weight(children).sum()
    below = [leaves_of(tree, row, child, share * part) for child, part in zip(children, parts, strict=True)]
    return {leaf: part for each in below for leaf, part in each.items()}


@pytest.mark.parametrize(
    "name", ["forest-cart", "forest-id3", "forest-c45", "gradient-classes", "forest-number"]
)
@pytest.mark.parametrize("n_rows", [12, 60])
def test_proximities_equal_a_count_over_every_pair_and_tree(name, n_rows):
    run = run_on(mixed_table(0, "number" not in name), LEARNERS[name])
    trees, values = run.model.trees, run.dataset.values[:n_rows]
    counted = np.random.default_rng(0).random((len(trees), n_rows)) < 0.7
    leaves = [[leaves_of(tree, row) for row in values] for tree in trees]
    expected = np.eye(n_rows)
    for one, other in product(range(n_rows), repeat=2):
        both = [leaves[index] for index in np.flatnonzero(counted[:, one] & counted[:, other])]
        if one != other and both:
            together = sum(
                share * each[other].get(leaf, 0) for each in both for leaf, share in each[one].items()
            )
            expected[one, other] = together / len(both)
    assert proximities_in(trees, values, counted, Cancel()) == pytest.approx(expected, abs=1e-6)


def test_classical_scaling_recovers_points_on_a_plane():
    def squared_distances(points):
        return np.square(points[:, None] - points).sum(axis=-1)

    squares = squared_distances(np.random.default_rng(0).random((40, 2)) * [0.8, 0.4])
    assert squared_distances(classical_scaling(1 - squares)) == pytest.approx(squares, abs=1e-6)


@pytest.mark.parametrize("learner", [fv.RandomForestClassifier, fv.GradientBoostingClassifier])
def test_a_clean_table_has_no_wrong_labels_and_its_classes_lie_apart(learner):
    result = finished(separable_table(1), learner(60, random_state=0))
    assert not result.is_wrong.any()
    assert result.is_outlier.mean() < 0.03
    distances = np.square(result.places[:, None] - result.places).sum(axis=-1)
    targets = result.run.dataset.targets[result.rows]
    assert (targets[distances.argsort(axis=1)[:, 1]] == targets).mean() > 0.98


@pytest.mark.parametrize("seed", range(3))
def test_planted_wrong_labels_are_found_out_of_bag(seed):
    table = separable_table(seed)
    table.loc[:11, "y"] = table.loc[:11, "y"].map({"a": "b", "b": "c", "c": "a"})
    result = finished(table, fv.RandomForestClassifier(random_state=seed))
    assert str(result.notes[0]) == "300 training rows, out of bag."
    found, planted = set(result.wrong_labels.rows), in_sample(result, range(12))
    assert found <= planted
    assert len(planted - found) <= 1


def test_planted_wrong_numbers_are_found():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((500, 2)), columns=["u", "v"])
    table["y"] = 10 * table["u"] + 5 * table["v"] + random.normal(0, 0.3, 500)
    assert not finished(table, fv.RandomForestRegressor(random_state=0)).is_wrong.any()
    table.loc[:7, "y"] += 12
    result = finished(table, fv.RandomForestRegressor(random_state=0))
    assert set(result.wrong_labels.rows) == in_sample(result, range(8))


def test_a_rare_class_that_is_hard_to_predict_is_not_called_wrong():
    assert not finished(
        rare_event_table(0, 700), fv.RandomForestClassifier(60, random_state=0)
    ).is_wrong.any()


def test_an_outlier_is_far_from_its_own_class_however_near_to_another():
    groups = np.repeat([0, 1], 30)
    proximities = np.where(groups[:, None] == groups, 0.6, 0.0)
    proximities[0] = proximities[:, 0] = np.where(groups == 1, 0.6, 0.05)
    np.fill_diagonal(proximities, 1)
    assert np.flatnonzero(find_outliers(proximities, groups)).tolist() == [0]


def test_few_trees_or_no_history_count_every_tree_and_say_so():
    run = run_on(separable_table(0, 80), fv.RandomForestClassifier(60))
    for each in (replace(run, history=None), replace(run, model=run.model.first(10))):
        assert str(next(proximity_of(each, Cancel())).notes[0]) == "60 training rows, not out of bag."


@pytest.mark.parametrize("n_rows", [8, 40])
def test_rows_that_no_tree_tells_apart_still_get_places(n_rows):
    table = separable_table(0, n_rows)
    result = finished(table, fv.RandomForestClassifier(5, min_samples_leaf=100))
    assert np.isfinite(result.places).all()
    assert not (result.is_wrong | result.is_outlier).any()


def test_one_tree_has_no_proximity():
    with pytest.raises(DataError, match="several trees"):
        finished(separable_table(0, 40), fv.DecisionTreeClassifier())


def test_a_sample_of_a_large_table_is_laid_out_by_nodes_so_that_like_rows_lie_together():
    table = pd.DataFrame(np.random.default_rng(0).random((40_000, 4)), columns=list("abcd"))
    result = finished(table.assign(y=table.sum(axis=1)), fv.RandomForestRegressor(12, random_state=0))
    assert "nodes with 1% of the rows" in str(result.notes[-1])
    targets = result.run.dataset.targets[result.rows]
    nearest = KDTree(result.places).query(result.places, 2)[1][:, 1]
    assert np.corrcoef(targets, targets[nearest])[0, 1] > 0.8
