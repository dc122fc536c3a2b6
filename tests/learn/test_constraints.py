"""Monotonic constraints: the guarantee, the search against brute force, and what is refused."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier

import forestviz as fv
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import after_splits
from forestviz.errors import SettingError
from forestviz.learn.settings import Settings
from forestviz.table.source import Source
from forestviz.workers import Cancel
from tests.learn.tables import MAKERS, for_each, mixed_rows

SUPPORTED = [name for name in MAKERS if not name.endswith(("id3", "c45"))]
DIRECTIONS = {"fine": 1, "coarse": -1}  # The target rises with coarse, and both rises and falls with fine.
OPTIONS = [
    {},
    {"max_leaf_nodes": 12, "class_weight": {0: 3, 1: 1}, "voting": "majority", "subsample": 0.7},
    {"ccp_alpha": 0.002, "criterion": "entropy", "l2_regularization": 2.0, "learning_rate": 1.0},
    {"min_samples_leaf": 3, "class_weight": "balanced", "max_bins": 16, "many_values": "textbook"},
    {"log_target": True, "draw_by_weight": False, "n_iter_no_change": 2},
]


def rows_for(model, seed, **options):
    X, y = mixed_rows(seed, n_classes=2 * is_classifier(model), **options)
    return X, y - y.min(), np.random.default_rng(seed).lognormal(0, 0.5, len(y))


def with_options(model, options):
    return model.set_params(**{name: each for name, each in options.items() if name in model.get_params()})


def worst_move(model, values, directions):
    """The furthest that a row's last output goes the wrong way, over every value of a constrained column."""
    worst = 0.0
    for name, direction in directions.items():
        feature = model.schema.position(name)
        grid = np.unique(values[~np.isnan(values[:, feature]), feature])
        swept = np.repeat(values[:40], len(grid), axis=0)
        swept[:, feature] = np.tile(grid, 40)
        worst = max(worst, (-direction * np.diff(model.predict(swept)[:, -1].reshape(40, -1))).max())
    return worst


@for_each(SUPPORTED)
@pytest.mark.parametrize("seed", range(len(OPTIONS)))
def test_a_constrained_prediction_never_moves_the_wrong_way(make, seed):
    model = with_options(make(max_depth=8, random_state=seed), OPTIONS[seed])
    X, y, weights = rows_for(model, seed, n_rows=200, categories=(5, 14))
    weights = weights if seed else None
    values = model.fit(X, y, weights).encode(X)
    assert worst_move(model.model_, values, DIRECTIONS) > 1e-3
    model.set_params(monotonic_cst=DIRECTIONS).fit(X, y, weights)
    assert worst_move(model.model_, values, DIRECTIONS) == 0
    assert worst_move(model.model_, values, {"fine": -1}) > 1e-3  # It still uses the column.


@pytest.mark.parametrize(
    ("learner", "n_classes", "changes"),
    [("tree", 2, {}), ("forest", 0, {}), ("gradient", 2, {}), ("gradient", 0, {"loss": "absolute_error"})],
)
def test_a_partly_grown_tree_keeps_the_constraints(learner, n_classes, changes):
    X, y = mixed_rows(1, n_rows=200, n_classes=n_classes)
    source = Source.of("", X.assign(y=y))
    settings = replace(Settings.defaults(learner, bool(n_classes)), n_estimators=3, max_depth=5, **changes)
    dataset = prepare(source, source.usual_task("y"))
    *_, run = run_fit(dataset, settings.with_directions(DIRECTIONS), Cancel())
    routed = RoutedTree(run, len(run.model.trees) - 1, False, Cancel())
    assert routed.n_splits > 5
    for n_splits in range(routed.n_splits):
        assert worst_move(after_splits(routed, n_splits).tree, dataset.values, DIRECTIONS) == 0


@for_each(["tree-cart", "forest-numbers", "gradient-log_loss"])
def test_edits_keep_the_constraints_or_are_refused(make):
    edits = [fv.Edit(0, (), "fine", cut=-0.2), fv.Edit(0, (0,), "steps"), fv.Edit(0, (1, 0))]
    model = make(monotonic_cst=DIRECTIONS, edits=edits, max_depth=6, random_state=0)
    X, y, _ = rows_for(model, 2, n_rows=200)
    assert not model.fit(X, y).dormant_edits_
    assert worst_move(model.model_, model.encode(X), DIRECTIONS) == 0
    with pytest.warns(UserWarning, match="against the constraint on “coarse”"):
        model.set_params(edits=[fv.Edit(0, (), "coarse", cut=0)]).fit(X, y)
    assert worst_move(model.model_, model.encode(X), DIRECTIONS) == 0


def every_split(column, is_category):
    """Each split's left rows, and whether it is a cut between known values."""
    is_missing, known = np.isnan(column), np.unique(column[~np.isnan(column)])
    if is_category:
        lefts = [np.isin(column, some) for n in range(1, len(known)) for some in combinations(known, n)]
    else:
        lefts = [column <= cut for cut in known[:-1]]
    yield ~is_missing, False
    for left in lefts:
        yield from ((each, not is_category) for each in (left, left | is_missing))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("least_rows", [1, 3])
@pytest.mark.parametrize("score", ["variance", "gini", "entropy"])
def test_every_split_is_the_best_that_is_allowed(score, least_rows, seed):
    model = MAKERS["tree-numbers" if score == "variance" else "tree-cart"](monotonic_cst=DIRECTIONS)
    with_options(model, {"criterion": score, "min_samples_leaf": least_rows})
    X, y, weights = rows_for(model, seed, n_rows=50, categories=(4,))
    tree, values = model.fit(X, y, weights).trees_[0], model.encode(X)
    directions = [DIRECTIONS.get(name, 0) for name in X]

    def value(rows, bounds):
        return float(np.clip(weights[rows] @ y[rows] / weights[rows].sum(), *bounds))

    def loss(rows, bounds):
        misses = np.abs(y[rows] - value(rows, bounds))
        return weights[rows] @ (-np.log2(1 - misses) if score == "entropy" else misses**2)

    def gain(rows, left, direction, bounds):
        sides = rows[left], rows[~left]
        if min(map(len, sides)) < least_rows:
            return -np.inf
        if direction * (value(sides[1], bounds) - value(sides[0], bounds)) < 0:
            return -np.inf
        return loss(rows, bounds) - loss(sides[0], bounds) - loss(sides[1], bounds)

    waiting, n_bounded = [(0, np.arange(len(y)), (-np.inf, np.inf))], 0
    while waiting:
        node, rows, bounds = waiting.pop()
        assert tree.output(node)[-1] == pytest.approx(value(rows, bounds))
        n_bounded += np.isfinite(bounds).any()
        best = max(
            gain(rows, left, directions[feature] * is_cut, bounds)
            for feature, column in enumerate(tree.schema)
            for left, is_cut in every_split(values[rows, feature], column.is_category)
        )
        if tree.is_leaf(node):
            assert best < 1e-9
            continue
        left = tree.branches(node, values[rows, tree.feature(node)]) == 0
        direction = directions[tree.feature(node)] * np.isfinite(tree.threshold(node))
        assert gain(rows, left, direction, bounds) == pytest.approx(best, abs=1e-9)
        middle = (value(rows[left], bounds) + value(rows[~left], bounds)) / 2
        below = [(bounds[0], middle), (middle, bounds[1])][::direction] if direction else [bounds] * 2
        waiting += zip(tree.children(node), (rows[left], rows[~left]), below, strict=True)
    assert n_bounded


def test_a_tall_table_is_searched_without_the_shortcut_that_would_hide_the_best_allowed_cut():
    x = np.arange(6000.0)
    y = np.where(x < 3000, 10.0, 0.0) + (x > 5900) * 8 + np.random.default_rng(0).normal(0, 0.01, len(x))
    model = fv.DecisionTreeRegressor(max_depth=1, monotonic_cst=[1]).fit(x[:, None], y)
    assert model.trees_[0].threshold(0) == 5900.5


@pytest.mark.parametrize(
    "column",
    [
        pd.date_range("2020-01-01", periods=4),
        pd.Categorical(["S", "M", "L", "XL"], ["S", "M", "L", "XL"], ordered=True),
    ],
)
def test_dates_and_ordered_levels_can_be_constrained(column):
    X = pd.DataFrame({"x": column})
    model = fv.DecisionTreeRegressor(monotonic_cst={"x": 1}).fit(X, [1, 5, 3, 8])
    assert model.predict(X).tolist() == [1, 4, 4, 8]


@pytest.mark.parametrize(
    "labels",
    [
        ["a", "b"],
        [9, 10],
        ["9", "10"],
        [True, False],
        pd.Categorical(["low", "high"], ["low", "high"], ordered=True),
    ],
)
@for_each(["tree-cart", "gradient-log_loss"])
def test_it_is_the_probability_of_the_second_of_classes_that_rises(make, labels):
    x, y = np.arange(9.0)[:, None], pd.Series(labels)[[0, 0, 0, 1, 1, 1, 0, 0, 0]].to_frame().iloc[:, 0]
    rises = np.diff(make(monotonic_cst=[1]).fit(x, y).predict_proba(x)[:, 1])
    assert rises.min() >= 0 < rises.max()


@pytest.mark.parametrize(
    ("settings", "n_classes", "cause"),
    [
        ({"monotonic_cst": {"fine": 1}}, 3, "This one has 3 classes"),
        ({"monotonic_cst": {"kind1": 1}}, 2, "“kind1” .* no order"),
        ({"monotonic_cst": {"Fine": 1}}, 2, "“Fine” .* does not learn from it"),
        ({"monotonic_cst": {"fine": 1}, "algorithm": "c45"}, 2, "Choose CART"),
        ({"monotonic_cst": {"fine": 2}}, 2, "only rises.*'fine': 2"),
        ({"monotonic_cst": "fine"}, 2, "only rises"),
        ({"monotonic_cst": [1, 0]}, 2, "length 2, but the model has 5 columns"),
    ],
)
def test_what_cannot_hold_is_refused(settings, n_classes, cause):
    with pytest.raises(SettingError, match=cause):
        fv.RandomForestClassifier(**settings).fit(*mixed_rows(0, n_classes=n_classes))


def test_a_list_means_what_a_dict_does_and_zeros_mean_nothing():
    X, y = mixed_rows(0, n_classes=0)
    forms = DIRECTIONS, np.array([1, -1, 0, 0, 0]), None, [0] * 5
    texts = [fv.DecisionTreeRegressor(monotonic_cst=each).fit(X, y).trees_[0].to_text() for each in forms]
    assert texts[0] == texts[1] != texts[2] == texts[3]
