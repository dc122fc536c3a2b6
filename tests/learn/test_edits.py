"""Forcing a split or a leaf on a tree."""

import json
import pickle
from collections import deque
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import forestviz as fv
from forestviz import Edit
from forestviz.kernels.structs import EACH
from forestviz.learn.fit import Fitted, fit, fit_in_steps
from forestviz.workers import Cancel
from tests.learn.oracle import Oracle
from tests.learn.tables import MAKERS, for_each, mixed_rows, outputs, sample_table, table_for
from tests.tables import ALGORITHMS

PRUNED = {
    "raised": lambda: fv.DecisionTreeClassifier(algorithm="c45"),
    "raised-and-cost": lambda: fv.DecisionTreeClassifier(algorithm="c45", ccp_alpha=0.01),
    "cost": lambda: fv.DecisionTreeClassifier(ccp_alpha=0.008),
    "auto": lambda: fv.DecisionTreeRegressor(ccp_alpha="auto"),
    "drawn": lambda: fv.RandomForestClassifier(1, algorithm="id3", ccp_alpha=0.005),
    "shallow": lambda: fv.DecisionTreeRegressor(max_depth=4, min_weight_fraction_leaf=0.02),
}


def fitted(make, seed, **options):
    """A model, and the rows that it learned from."""
    X, y = table_for(make(), seed, **options)
    weights = np.random.default_rng(seed).lognormal(0, 0.5, len(y))
    estimator = make().set_params(random_state=seed).fit(X, y, weights)
    return Fitted(estimator.model_, estimator.history_), estimator.training_rows(X, y, weights)


def edited(made, training, *edits):
    return fit(training, replace(made.history.settings, edits=edits))


def dormant(made):
    return tuple((each.edit, each.explanation) for each in made.history.dormant_edits(made.model))


def by_path(tree):
    """Each node's split and contents."""
    structure, nodes = tree.structure(), {}
    for node in structure.order.tolist():
        numbers = [tree.weight(node), tree.impurity(node), *tree.output(node)]
        split = None if tree.is_leaf(node) else tree.split(node)
        nodes[tree.path_along(structure.lineage(node))] = split, pytest.approx(numbers, abs=1e-9), numbers
    return nodes


def assert_same(one, other, outside=None):
    one, other = (
        {
            path: node
            for path, node in by_path(tree).items()
            if outside is None or path[: len(outside)] != outside
        }
        for tree in (one, other)
    )
    assert {path: node[:2] for path, node in one.items()} == {path: node[::2] for path, node in other.items()}


def some(items, count, seed):
    return [items[place] for place in np.random.default_rng(seed).permutation(len(items))[:count]]


@pytest.mark.parametrize("make", [*MAKERS.values(), *PRUNED.values()], ids=[*MAKERS, *PRUNED])
def test_forcing_the_chosen_split_changes_nothing(make):
    for seed in range(2):
        made, training = fitted(make, seed, categories=(3, 70))
        if made.history.settings.algorithm == "c45":  # A raised subtree was grown on other rows.
            made = fit(training, replace(made.history.settings, subtree_raising=False))
        index = min(1, len(made.model.trees) - 1)
        splits = [(path, node[0]) for path, node in by_path(made.model.trees[index]).items() if node[0]]
        for path, split in some(splits, 3, seed):
            for details in ((), (split.cut, split.categories)):
                again = edited(made, training, Edit(index, path, split.column.name, *details))
                assert not dormant(again)
                assert again.model.trees[index].forced.tolist() == again.model.trees[index].lineage(path)[-1:]
                assert_same(again.model.trees[index], made.model.trees[index])
                assert_allclose(
                    again.model.predict(training.values), made.model.predict(training.values), atol=1e-9
                )


@pytest.mark.parametrize("make", PRUNED.values(), ids=list(PRUNED))
def test_edits_nest_and_leave_every_other_branch_as_it_was(make):
    n_applied = 0
    for seed in range(4):
        made, training = fitted(make, seed, n_rows=200, categories=(4, 58))
        changes = [("fine", 0.1), ("kind0", None, ("k001", "k002")), ("kind1",), ("steps",), ()]
        changes.insert(2, ("kind1", None, tuple(f"k{code:03}" for code in range(1, 58, 2))))
        for step, change in enumerate(changes):
            before = made.model.trees[0]
            large = [path for path, node in by_path(before).items() if node[2][0] > 15]
            edit = Edit(0, some(large, 1, seed + step)[0], *change)
            earlier = [each for each in made.history.settings.edits if each.path != edit.path]
            if len(earlier) < len(made.history.settings.edits):
                continue
            made = edited(made, training, *earlier, edit)
            tree = made.model.trees[0]
            assert_same(tree, before, outside=edit.path)
            if edit not in dict(dormant(made)):
                n_applied += 1
                node = tree.lineage(edit.path)[-1]
                assert node in tree.forced
                assert (None if tree.is_leaf(node) else tree.split(node).column.name) == edit.column
            weights = made.history.replay(training).sample(made.model, 0).weights
            Oracle(tree, training, weights, made.history.settings.algorithm).check_outputs()
            grown = tree.grown or tree
            assert tree.n_ids == grown.n_ids == grown.n_nodes >= tree.regrafted().n_nodes
            assert (
                tree.n_bytes <= 50 * tree.n_ids + 10 * len(tree.table().values) + tree.table().listed.nbytes
            )
    assert n_applied > 12


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_subtree_below_a_forced_split_is_what_its_rows_would_grow(algorithm):
    X, y = mixed_rows(0, 200, missing=0)
    model = fv.DecisionTreeClassifier(algorithm=algorithm, max_depth=4, edits=[Edit(0, (), "steps", 1.25)])
    model.fit(X, y)
    for side in (X["steps"] <= 1.25, X["steps"] > 1.25):
        alone = fv.DecisionTreeClassifier(algorithm=algorithm, max_depth=3).fit(X[side], y[side])
        assert_allclose(model.predict_proba(X[side]), alone.predict_proba(X[side]))


@pytest.mark.parametrize(
    ("algorithm", "lines"),
    [
        ("cart", ["kind is any other or missing: x (6, 1 wrong)", "kind is b: y (2)"]),
        ("id3", ["kind is a, c: x (4, 1 wrong)", "kind is any other: y (2)", "kind is missing: x (2)"]),
        ("c45", ["kind is a, c: x (5.33, 1 wrong)", "kind is any other: y (2.67, 0.67 wrong)"]),
    ],
)
def test_a_forced_subset_places_missing_values_by_the_algorithms_rule(algorithm, lines):
    X, y = pd.DataFrame({"kind": [*"aabbcc", None, None]}), list("xxyyxyxx")
    edits = [Edit(0, (), "kind", categories=("a", "c"))]
    model = fv.DecisionTreeClassifier(algorithm=algorithm, max_depth=1, edits=edits).fit(X, y)
    assert model.trees_[0].to_text().splitlines() == lines
    assert model.predict_proba(X[-1:])[0, 0] == pytest.approx(
        {"cart": 5 / 6, "id3": 1, "c45": 5 / 8}[algorithm]
    )


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_edit_overrides_stopping_rules_and_pruning(algorithm):
    X, y = sample_table("iris")
    edits = [Edit(0, (), X.columns[2], 2.45), Edit(0, (0,), X.columns[0]), Edit(0, (1,), X.columns[1])]
    limits = {"max_depth": 1, "min_samples_leaf": 70, "ccp_alpha": 5.0}
    tree = fv.DecisionTreeClassifier(algorithm=algorithm, edits=edits, **limits).fit(X, y).trees_[0]
    assert (tree.n_leaves, len(tree.forced), tree.impurity(tree.lineage((0,))[-1])) == (4, 3, 0)


def test_a_column_alone_gets_a_branch_per_value_in_id3():
    X, y = sample_table("weather_nominal")
    tree = fv.DecisionTreeClassifier(algorithm="id3", edits=[Edit(0, (), "temperature")]).fit(X, y).trees_[0]
    assert (tree.split(0).kind, tree.weight(tree.children(0)).tolist()) == (EACH, [4, 4, 6])


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (Edit(1, ()), "only 1 tree"),
        (Edit(0, (0, 0)), "no node at the path"),
        (Edit(0, (7,)), "no node at the path"),
        (Edit(0, (1,), via=("windy",)), "split on “outlook”, not on “windy”"),
        (Edit(0, (), "rain"), "no column “rain”"),
        (Edit(0, (), "outlook", cut=1), "takes categories"),
        (Edit(0, (), "humidity", categories=("high",)), "takes a cut"),
        (Edit(0, (), "humidity", cut=100), "a side without rows"),
        (Edit(0, (), "outlook", categories=("foggy",)), "a side without rows"),
        (Edit(0, (1,), "outlook"), "does not vary"),
    ],
)
def test_an_edit_that_does_not_fit_lies_dormant_and_says_why(edit, reason):
    X, y = sample_table("weather_numeric")
    plain = fv.DecisionTreeClassifier(algorithm="id3").fit(X, y)
    with pytest.warns(UserWarning, match=reason):
        model = clone(plain).set_params(edits=[edit]).fit(X, y)
    assert [each for each, _ in model.dormant_edits_] == [edit]
    assert model.trees_[0].to_text() == plain.trees_[0].to_text()
    assert not len(model.trees_[0].forced)


def test_a_later_edit_replaces_one_of_the_same_node_and_reports_those_below():
    made, training = fitted(MAKERS["tree-cart"], 0)
    first, below, last = Edit(0, (0,)), Edit(0, (1, 0), "coarse"), Edit(0, (0,), "steps")
    assert_same(
        edited(made, training, first, last).model.trees[0], edited(made, training, last).model.trees[0]
    )
    assert not dormant(edited(made, training, first, last))
    wiped = edited(made, training, below, last, Edit(0, (1,)))
    assert dormant(wiped) == ((below, "A later edit above it replaced its branch."),)
    assert len(wiped.model.trees[0].forced) == 2


@for_each([name for name in MAKERS if not name.startswith("tree")])
def test_reuse_regrows_only_what_an_edit_affects_and_equals_a_fresh_fit(make):
    made, training = fitted(make, 1)
    edits = Edit(4, (), "coarse", 0.3), Edit(1, (), "absent")
    for changes, first in (({"edits": edits[:1]}, 4), ({"edits": edits}, 1), ({"n_estimators": 11}, None)):
        settings = replace(made.history.settings, **changes)
        (reused,), fresh = (
            deque(fit_in_steps(training, settings, Cancel(), made), 1),
            fit(training, settings),
        )
        assert (reused.model.tree_weights, dormant(reused)) == (fresh.model.tree_weights, dormant(fresh))
        assert_array_equal(reused.model.predict(training.values), fresh.model.predict(training.values))
        is_same = [old is new for old, new in zip(made.model.trees, reused.model.trees, strict=False)]
        width, is_bagged = made.model.trees_per_round, settings.learner == "forest"
        assert is_same == [
            first is None or (index != first and (is_bagged or index // width <= first // width))
            for index in range(len(is_same))
        ]
        made = reused


def test_nothing_is_reused_from_other_rows_or_settings():
    made, training = fitted(MAKERS["forest-cart"], 0)
    others = replace(training, targets=training.targets[::-1].copy())
    for rows, settings in (
        (others, made.history.settings),
        (training, replace(made.history.settings, max_depth=2)),
    ):
        assert next(fit_in_steps(rows, settings, Cancel(), made)).model.trees[0] is not made.model.trees[0]


def test_boosting_takes_its_say_and_steps_from_the_edited_tree():
    X, y = mixed_rows(0, 150, 2, missing=0)
    edits, left = [Edit(0, (), "steps", 1.5)], X["steps"].to_numpy() <= 1.5
    wrong = sum(np.bincount(y[side]).min() for side in (left, ~left)) / len(y)
    tree_weights = fv.AdaBoostClassifier(3, edits=edits).fit(X, y).estimator_weights_
    assert tree_weights[0] == pytest.approx(np.log((1 - wrong) / wrong))
    model = fv.GradientBoostingRegressor(1, max_depth=1, learning_rate=1.0, edits=edits).fit(X, y)
    assert_allclose(model.predict(X), np.where(left, y[left].mean(), y[~left].mean()))


def test_a_node_1400_deep_can_be_edited_and_audited():
    X, y, path = np.arange(1500.0)[:, None], np.arange(1500) % 2, (1,) * 1400
    assert fv.DecisionTreeClassifier().fit(X, y).get_depth() == 1499
    model = fv.DecisionTreeClassifier(edits=[Edit(0, path, "x0", 1449.5)]).fit(X, y)
    assert (model.get_depth(), model.score(X, y)) == (1450, 1)
    assert fv.audit(model, X, y, node=path).loc[0, ["split", "verdict"]].tolist() == ["x0 ≤ 1449.5", "forced"]


def test_an_edit_survives_repr_json_and_pickle():
    edits = [
        Edit(np.int64(2), [np.int32(1)], "it's", np.float64(0.1), via=["a"]),
        Edit(0, (), "a", categories=["b", 1.0]),
        Edit(0, (), "a", np.inf),
    ]
    for edit in edits:
        as_json = json.dumps(asdict(edit), allow_nan=False)
        assert {eval(repr(edit)), Edit(**json.loads(as_json)), pickle.loads(pickle.dumps(edit))} == {edit}
    X, y = mixed_rows(0)
    model = fv.RandomForestClassifier(2, random_state=0, edits=[Edit(1, (), "steps")]).fit(X, y)
    assert model.to_settings() != clone(model).set_params(edits=[]).to_settings()
    assert_array_equal(outputs(pickle.loads(pickle.dumps(model)), X), outputs(clone(model).fit(X, y), X))


@pytest.mark.parametrize(
    "arguments",
    [
        (-1, ()),
        (0, 1),
        (0, (0.5,)),
        (0, (), None, 1.0),
        (0, (), "a", np.nan),
        (0, (), "a", 1.0, ("b",)),
        (0, (), "a", None, "red"),
        (0, (), "a", None, None, ("b",)),
    ],
)
def test_a_malformed_edit_is_refused_at_once(arguments):
    with pytest.raises(fv.SettingError, match="Edit"):
        Edit(*arguments)


def test_edits_must_be_a_list_of_edits():
    for edits in (Edit(0, ()), [(0, ())]):
        with pytest.raises(fv.SettingError, match="list of Edit"):
            fv.DecisionTreeClassifier(edits=edits).fit(*mixed_rows(0))
