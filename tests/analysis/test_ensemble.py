from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.inspection import partial_dependence, permutation_importance

import forestviz as fv
from forestviz.analysis.ensemble import (
    cuts_of,
    dependence_on,
    diversity_of,
    gallery_of,
    importance,
    importance_of,
    mistakes_of,
    thumbnail,
)
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, TRAINING, VALIDATION
from forestviz.learn.out_of_bag import predict_out_of_bag
from forestviz.learn.sampling import key_for, uniform
from forestviz.model.arrays import likeliest
from forestviz.text.descriptions.notes import joined
from forestviz.workers import Cancel, Cancelled
from tests.tables import LEARNERS, mixed_table, run_on

RIVALS = [name for name in LEARNERS if name.startswith(("forest", "adaboost"))]
FORESTS = ["forest-cart", "forest-id3", "forest-c45", "forest-number"]
CASES = [(name, 0.25) for name in LEARNERS] + [(name, 0) for name in FORESTS]


@cache
def weighted_run(name, held_out=0.25):
    table = mixed_table(0, is_classifier(LEARNERS[name])).assign(weight=np.arange(240) % 3 + 1.0)
    table.loc[::40, "town"] = [f"hamlet{number}" for number in range(6)]  # Some are unseen in training.
    return run_on(table, LEARNERS[name], weight="weight", held_out=held_out)


def last(results):
    return list(results)[-1]


def answers(run, predictions):
    return likeliest(predictions) if run.dataset.classes else predictions[:, 0]


def misses(run, predictions, targets):
    said = answers(run, predictions)
    return (said != targets) * 1.0 if run.dataset.classes else said - targets


def impurity_by_column(model):
    total = np.zeros(len(model.schema))
    for tree, tree_weight in zip(model.trees, model.tree_weights, strict=True):
        gains = np.bincount(tree.feature(), tree.gains(tree.structure()), len(total))
        total += tree_weight * gains / (1 if model.is_additive else gains.sum() or 1)
    return total / total.sum()


def predict_fairly(run, values):
    """For the test rows, or else the training rows out of bag."""
    if run.dataset.n_test:
        return run.model.predict(values[run.dataset.n_training :])
    changed = replace(run.dataset.training, rows=values)
    vars(changed)["copies"] = run.dataset.training.copies  # The trees' draws stay as they were.
    return predict_out_of_bag(run.model, run.bags(), changed.values, Cancel())


def fair_rows(run):
    """The rows, the ensemble's predictions, and a mask of the trees that may answer for each."""
    dataset, model = run.dataset, run.model
    predictions = predict_fairly(run, dataset.values)
    if dataset.n_test:
        rows = dataset.n_training + np.arange(dataset.n_test)
        return rows, predictions, np.ones((len(model.trees), len(rows)), bool)
    rows = np.flatnonzero(~np.isnan(predictions[:, 0]))
    draws = np.array(
        [run.history.replay(dataset.training).sample(model, index).draws for index in range(len(model.trees))]
    )
    return rows, predictions[rows], draws[:, rows] == 0


def tree_misses(run, targets):
    rows, _, counted = fair_rows(run)
    found = [misses(run, tree.predict(run.dataset.values[rows]), targets) for tree in run.model.trees]
    return np.where(counted, found, np.nan)


def twin_estimator(learner, run):
    """The estimator with the run's own model inside, and the problem's rows as it takes them."""
    frame = run.dataset.source.frame.iloc[run.dataset.table_rows]
    X, y = frame[run.dataset.schema.names], frame["y"]
    estimator = clone(learner).fit(X[: run.dataset.n_training], y[: run.dataset.n_training])
    assert estimator.model_.schema == run.model.schema
    estimator.model_ = run.model
    return estimator, X, y


@pytest.mark.parametrize(("name", "held_out"), CASES)
def test_each_rise_is_what_shuffling_the_column_and_predicting_again_gives(name, held_out, monkeypatch):
    monkeypatch.setattr(importance, "BLOCK_CELLS", 200)  # Several blocks of rows.
    monkeypatch.setattr(importance, "_GROUP_CELLS", 1500)  # Several groups of columns.
    run = weighted_run(name, held_out)
    dataset, rows = run.dataset, fair_rows(run)[0]
    result = last(importance_of(run, Cancel(), 2, "error" if dataset.classes else "mse"))
    assert (result.role, result.progress) == (TEST if held_out else OUT_OF_BAG, 1)
    assert result.rows.tolist() == rows.tolist()
    assert result.baseline == pytest.approx(run.curves.score[result.role][0])
    assert result.impurity == pytest.approx(impurity_by_column(run.model))
    for feature, repeat in np.ndindex(result.harms.shape):
        values, donors = (
            dataset.values.copy(),
            uniform(key_for(0, "shuffle", 1 + repeat), len(rows)).argsort(),
        )
        values[rows, feature] = values[rows[donors], feature]
        predictions = predict_fairly(run, values)[slice(None) if held_out else rows]
        error = np.average(
            misses(run, predictions, dataset.targets[rows]) ** 2, weights=dataset.weights[rows]
        )
        assert result.harms[feature, repeat] == pytest.approx(error - result.baseline, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "key", "scoring"),
    [
        ("forest-cart", "error", "accuracy"),
        ("forest-cart", "balanced_error", "balanced_accuracy"),
        ("forest-cart", "auc", "roc_auc_ovr"),
        ("gradient-number", "", "neg_root_mean_squared_error"),
        ("gradient-number", "r2", "r2"),
        ("gradient-number", "mse", "neg_mean_squared_error"),
    ],
)
def test_permutation_importance_agrees_with_scikit_learn_within_sampling_error(name, key, scoring):
    run = weighted_run(name)
    estimator, X, y = twin_estimator(LEARNERS[name], run)
    ours = last(importance_of(run, Cancel(), 200, key))
    options = {"sample_weight": run.dataset.weights[ours.rows], "n_repeats": 30, "random_state": 0}
    theirs = permutation_importance(
        estimator, X.iloc[ours.rows], y.iloc[ours.rows], scoring=scoring, **options
    )
    error = np.sqrt(theirs.importances_std**2 / 30 + ours.harms.var(axis=1) / 200)
    assert (np.abs(ours.permutation - theirs.importances_mean) <= 3.5 * error).all()
    assert ours.permutation.max() > 10 * error.max()


@pytest.mark.parametrize("held_out", [0.3, 0])
@pytest.mark.parametrize("seed", range(3))
def test_many_valued_noise_fools_impurity_but_comes_last(seed, held_out):
    random = np.random.default_rng(seed)
    signals = random.integers(0, 2, (1500, 3))
    table = pd.DataFrame(signals, columns=["a", "b", "c"]).assign(noise=random.normal(size=1500))
    table["y"] = np.where(signals.sum(axis=1) + random.normal(0, 0.7, 1500) > 1.5, "yes", "no")
    run = run_on(table, fv.RandomForestClassifier(40, random_state=seed), held_out=held_out)
    result, noise = last(importance_of(run, Cancel())), run.dataset.schema.position("noise")
    assert result.impurity.argmax() == noise
    assert result.ranking[-1] == noise


def test_columns_that_stand_in_for_one_another_still_rank_above_noise():
    random = np.random.default_rng(0)
    y = random.integers(0, 2, 300)
    table = pd.DataFrame({"noise": random.normal(size=300)} | {f"copy{n}": y + 0.5 for n in range(6)})
    run = run_on(table.assign(y=y), fv.RandomForestClassifier(60, random_state=0))
    result = last(importance_of(run, Cancel(), key="error"))
    assert not result.harms.any()
    assert result.ranking[-1] == 0


def test_importance_falls_back_to_validation_rows_and_then_to_impurity():
    table = mixed_table(1, False)
    pruned = run_on(table, LEARNERS["tree-number"], held_out=0)
    result = last(importance_of(pruned, Cancel(), key="mse"))
    assert (result.role, result.baseline) == (VALIDATION, pytest.approx(pruned.curves.score[VALIDATION][0]))
    result = last(importance_of(run_on(table, LEARNERS["adaboost-number"], held_out=0), Cancel()))
    assert (result.role, result.permutation) == (TRAINING, None)
    assert "learned from every row" in joined(*result.notes)
    assert (np.diff(result.impurity[result.ranking]) <= 0).all()


def test_the_spread_of_impurity_is_over_the_trees():
    run = weighted_run("forest-cart")
    shares = [
        impurity_by_column(replace(run.model, trees=(tree,), tree_weights=(1.0,))) for tree in run.model.trees
    ]
    assert last(importance_of(run, Cancel())).impurity_spread == pytest.approx(np.std(shares, axis=0))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", LEARNERS)
def test_partial_dependence_equals_scikit_learns(name, weighted):
    run = weighted_run(name) if weighted else run_on(mixed_table(2, "number" not in name), LEARNERS[name])
    estimator, X, _ = twin_estimator(LEARNERS[name], run)
    for column in ("length", "colour"):
        feature = run.dataset.schema.position(column)
        ours = dependence_on(run, feature, Cancel(), size=6, n_curves=20)
        names = run.dataset.schema[feature].categories
        theirs = partial_dependence(
            estimator,
            X.iloc[ours.rows],
            [column],
            custom_values={column: np.array(names, object) if names else ours.grid},
            sample_weight=run.dataset.weights[ours.rows],
            method="brute",
            kind="both",
        )
        np.testing.assert_allclose(ours.mean, theirs["average"].T, atol=1e-9)
        shown = np.searchsorted(ours.rows, ours.curve_rows)
        np.testing.assert_allclose(ours.curves, theirs["individual"].transpose(1, 2, 0)[shown], atol=1e-9)


@pytest.mark.parametrize("name", ["tree-c45", "forest-cart", "gradient-classes"])
@pytest.mark.parametrize("feature", [0, 2])
def test_the_cuts_are_the_nodes_that_split_the_column(name, feature):
    run, expected = weighted_run(name), {}
    for index, tree in enumerate(run.model.trees):
        waiting = [(0, 0)]
        while waiting:
            node, depth = waiting.pop()
            waiting += [(child, depth + 1) for child in tree.children(node)]
            if tree.children(node) and tree.feature(node) == feature:
                expected[index, node] = depth
    cuts, few = cuts_of(run, feature, Cancel()), cuts_of(run, feature, Cancel(), most=1)
    assert dict(zip(zip(cuts.trees, cuts.nodes, strict=True), cuts.depths, strict=True)) == expected
    assert (few.n_cuts, few.gains.tolist()) == (len(expected), [cuts.gains.max()])
    threshold = run.model.trees[few.trees[0]].threshold(few.nodes[0])
    np.testing.assert_equal(few.thresholds, [np.nan if feature == 2 else threshold])


@pytest.mark.parametrize(("name", "held_out"), [case for case in CASES if case[0] in RIVALS])
def test_the_gallery_the_grid_and_the_teamwork_match_tree_by_tree_counts(name, held_out):
    run = weighted_run(name, held_out)
    rows, predictions, counted = fair_rows(run)
    targets, weights = run.dataset.targets[rows], run.dataset.weights[rows]
    wrong, power = tree_misses(run, targets), 1 if run.dataset.classes else 2

    def by_tree(found):
        return np.nansum(found**2 * weights, axis=1) / (counted @ weights)

    gallery, gaps = last(gallery_of(run, Cancel())), by_tree(tree_misses(run, answers(run, predictions)))
    assert gallery.disagreements**power == pytest.approx(gaps)
    assert gallery.scores[:, 0] == pytest.approx(by_tree(wrong))
    assert gaps[gallery.typical] == pytest.approx(gaps.min())
    assert gallery.n_nodes.tolist() == [tree.n_nodes for tree in run.model.trees]

    grid = mistakes_of(run, Cancel(), most_rows=25)
    shown = np.searchsorted(rows, grid.rows)
    np.testing.assert_allclose(grid.misses, wrong[:, shown])
    np.testing.assert_allclose(grid.ensemble, misses(run, predictions, targets)[shown])
    assert np.nanmean(grid.misses**2, axis=0) == pytest.approx(np.sort(np.nanmean(wrong**2, axis=0))[:-26:-1])

    team, correlations = diversity_of(run, Cancel()), []
    for pair in combinations(wrong, 2):
        both = ~np.isnan(pair).any(axis=0)
        if np.ptp(np.array(pair)[:, both], axis=1).all():
            covariance = np.cov(np.array(pair)[:, both], aweights=weights[both])
            correlations.append(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()))
    assert team.correlation == pytest.approx(np.mean(correlations))
    assert team.ensemble_error == pytest.approx(run.curves.score[team.role][0])
    if held_out:
        assert team.tree_error == pytest.approx(gallery.scores[:, 0].mean())
    split = pytest.approx(team.tree_error - team.ensemble_error)
    assert team.spread == (split if name == "forest-number" else None)


@pytest.mark.parametrize("name", ["gradient-classes", "gradient-number"])
def test_gradient_boosting_is_judged_round_by_round(name):
    run = weighted_run(name)
    grid, gallery = mistakes_of(run, Cancel()), last(gallery_of(run, Cancel()))
    errors = np.average(grid.misses**2, axis=1, weights=run.dataset.weights[grid.rows])
    assert errors == pytest.approx(run.curves.whole[TEST][:, 0])
    assert np.isnan(gallery.disagreements).all()
    assert (gallery.typical, diversity_of(run, Cancel()), grid.by_round) == (None, None, True)


@pytest.mark.parametrize("name", ["tree-cart", "tree-id3", "tree-c45", "tree-number"])
@pytest.mark.parametrize(("levels", "most_nodes"), [(1, 400), (4, 400), (99, 400), (99, 12)])
def test_a_miniature_is_the_top_of_the_tree(name, levels, most_nodes):
    tree = weighted_run(name).model.trees[0]
    small, whole = thumbnail(tree, levels, most_nodes), tree.structure()
    fitting = np.count_nonzero(np.bincount(whole.depths[whole.order]).cumsum() <= most_nodes)
    shown = whole.order[whole.depths[whole.order] < min(levels, fitting)]
    assert small.nodes.tolist() == sorted(shown, key=lambda node: whole.depths[node])
    assert small.nodes[small.parents[1:]].tolist() == whole.parents[small.nodes[1:]].tolist()
    assert (np.diff(small.xs)[np.diff(small.depths) == 0] > 0).all()
    assert 0 <= small.xs.min() <= small.xs.max() <= 1
    assert np.delete(small.shares, small.parents[1:]).sum() == pytest.approx(1)
    said = [tree.output(node).argmax() if tree.classes else tree.output(node)[0] for node in small.nodes]
    assert small.answers.tolist() == said


@pytest.mark.parametrize("held_out", [0.25, 0])
@pytest.mark.parametrize("name", ["tree-c45", "forest-cart", "adaboost-cart", "gradient-classes"])
def test_one_class_in_few_rows_leaves_nothing_to_explain(name, held_out):
    run = run_on(mixed_table(0, True, 14).assign(y="a"), LEARNERS[name], held_out=held_out)
    result = last(importance_of(run, Cancel()))
    assert not result.impurity.any()
    assert not result.harms.any()
    assert dependence_on(run, 0, Cancel()).mean == pytest.approx(1)
    assert cuts_of(run, 0, Cancel()).n_cuts == 0
    assert not mistakes_of(run, Cancel()).ensemble.any()
    assert set(last(gallery_of(run, Cancel())).n_nodes) == {1}
    assert (team := diversity_of(run, Cancel())) is None or np.isnan(team.correlation)


def test_many_rows_are_sampled_and_the_note_says_so():
    result = dependence_on(run_on(mixed_table(0, False, 2000), LEARNERS["forest-number"]), 0, Cancel())
    assert (len(result.rows), result.curves.shape) == (1000, (100, 50, 1))
    assert "1,000 of the 1,500 rows" in joined(*result.notes)


def test_everything_can_be_cancelled():
    run, cancel = weighted_run("forest-cart"), Cancel()
    cancel.set()
    for work in (
        lambda: last(gallery_of(run, cancel)),
        lambda: last(importance_of(run, cancel)),
        lambda: dependence_on(run, 0, cancel),
        lambda: cuts_of(run, 0, cancel),
        lambda: mistakes_of(run, cancel),
        lambda: diversity_of(run, cancel),
    ):
        with pytest.raises(Cancelled):
            work()


@pytest.mark.parametrize("name", ["forest-cart", "forest-c45", "gradient-classes"])
def test_an_empty_column_has_an_empty_curve(name):
    run = run_on(mixed_table(0, True, 40).assign(length=np.nan), LEARNERS[name], ignored=frozenset())
    result = dependence_on(run, 0, Cancel())
    assert (result.mean.shape, result.curves.shape) == ((0, 3), (run.dataset.n_training, 0, 3))
