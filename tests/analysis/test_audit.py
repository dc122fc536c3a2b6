"""The audit, against the brute-force oracle and the textbooks."""

import math
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import forestviz as fv
from forestviz.analysis.audit import TreeReplay, audit_node, gain_curve, try_split
from forestviz.learn.fit import fit
from forestviz.text.descriptions.candidates import candidate_text, extra_score_digits
from forestviz.text.descriptions.numbers import gain_text
from forestviz.text.messages.arithmetic import Drop, Smoothing, written_out
from forestviz.workers import Cancel, Cancelled
from tests.analysis.replays import audit_at, replay_of
from tests.learn.oracle import Oracle
from tests.learn.tables import MAKERS, for_each, mixed_rows, sample_table, table_for
from tests.tables import ALGORITHMS

METHODS = ["tree-cart", "tree-id3", "tree-c45", "forest-cart", "forest-c45", "tree-numbers", "gradient-huber"]


def weighted_replay(make, seed, n_rows=70, **settings):
    X, y = table_for(make(), seed, n_rows=n_rows)
    weights = np.random.default_rng(seed).lognormal(0, 0.5, n_rows)
    return replay_of(make().set_params(random_state=seed, **settings), X, y, weights)


def oracle_of(replay, **limits):
    training, settings = replace(replay.training, targets=replay.sample.targets), replay.settings
    return Oracle(replay.grown, training, replay.sample.weights, settings.algorithm, **limits)


def work_out(line):
    """What a line of arithmetic's left side comes to, and its printed result."""
    for sign, python in (("−", "-"), ("×", "*"), ("÷", "/"), ("log₂", "log2"), (",", "")):
        line = line.replace(sign, python)
    sums, result = line.split(" = ")
    return eval(sums, {"log2": math.log2}), result


@for_each(MAKERS)
@pytest.mark.parametrize("limits", [{}, {"min_samples_leaf": 5}], ids=["free", "limited"])
def test_at_every_node_the_winner_is_the_builders_and_the_gains_are_the_oracles(make, limits):
    replay = weighted_replay(make, len(limits), **limits)
    oracle, tree = oracle_of(replay, **limits), replay.grown
    free = oracle_of(replay, min_samples_leaf=1)
    shown = {replay.origin(node): node for node in range(tree.n_ids)}
    for node, rows, depth, _ in oracle.walk():
        if node not in shown:  # Raising has put another split in its place.
            continue
        audit, weight = audit_at(replay, shown[node]), sum(row.weight for row in rows)
        assert sorted(audit.rows.weights) == pytest.approx(sorted(row.weight for row in rows))
        chosen = [each.split for each in audit.candidates if each.verdict == "chosen"]
        assert chosen == ([] if tree.is_leaf(node) else [tree.split(node)])
        assert ("Growth stopped" in audit.sentence) == tree.is_leaf(node)
        assert ("maximum depth" in audit.sentence) <= (depth == replay.settings.max_depth)
        if len({row.target for row in rows}) < 2:
            assert {each.verdict for each in audit.candidates} <= {"constant", "no gain"}
            continue
        for each in audit.candidates:
            best = oracle.best_split(rows, each.feature)
            if best is None:
                assert each.verdict in ("constant", "leaf too small", "not drawn", "no gain after penalty")
                best = None if audit.by_ratio else free.best_split(rows, each.feature)
                assert audit.by_ratio or (best is None) == (each.verdict == "constant")
            else:
                assert each.verdict not in ("constant", "leaf too small", "no gain after penalty")
            if best is not None:
                assert each.gain == pytest.approx(best.gain / weight, abs=1e-9)
                assert not audit.by_ratio or each.gain_ratio == pytest.approx(best.gain / best.split_info)
    assert tree.n_nodes > 1


@for_each(METHODS)
@pytest.mark.parametrize("limits", [{}, {"min_samples_leaf": 6}], ids=["free", "limited"])
def test_trials_and_curves_agree_with_the_audit_and_their_arithmetic_adds_up(make, limits):
    replay = weighted_replay(make, 2, 100, **limits)
    for node in range(min(replay.tree.n_ids, 7)):
        audit = audit_at(replay, node)
        for each in audit.candidates:
            curve = gain_curve(audit.rows, each.feature)
            if each.split is None:
                assert "does not vary" in str(try_split(audit.rows, each.feature).flaw)
                continue
            trial = try_split(audit.rows, each.feature, each.split.cut, each.split.categories)
            assert (trial.split, audit.rows.first_condition(trial.split), trial.flaw, curve.best) == (
                each.split,
                each.condition,
                None,
                each.split,
            )
            assert (trial.gain, trial.gain_ratio) == pytest.approx((each.gain, each.gain_ratio), nan_ok=True)
            assert each.verdict in ("not drawn", "no gain") or trial.is_allowed == (
                each.verdict != "leaf too small"
            )
            for line, _ in zip(trial.arithmetic.splitlines(), trial.formula.splitlines(), strict=True):
                worked, printed = work_out(line)
                assert worked == pytest.approx(
                    float(printed), abs=0.5001 * 0.1 ** len(printed.partition(".")[2])
                )
            assert float(printed) == pytest.approx(
                each.gain_ratio if replay.has_ratio else each.gain, abs=6e-3
            )
            assert curve.gains[curve.is_allowed].max(initial=-np.inf) <= each.gain + 1e-9
            for place in range(0, len(curve.cuts), 25):
                trial = try_split(audit.rows, each.feature, curve.cuts[place])
                on_curve = curve.gains[place], curve.held_out_gains[place], float(curve.is_allowed[place])
                assert (trial.gain, trial.held_out_gain, float(trial.is_allowed)) == pytest.approx(on_curve)


@for_each(METHODS)
@pytest.mark.parametrize(
    "change", [(0, -0.2), (4, None, ("k000", "k003")), (4,)], ids=["cut", "subset", "best"]
)
def test_a_trial_shows_the_children_that_its_edit_makes(make, change):
    replay = weighted_replay(make, 3, 200)
    node = max(replay.tree.children(0), key=lambda child: replay.tree.weight(child))
    node *= replay.tree.split(0).feature != change[0]
    trial = try_split(replay.rows(node, as_grown=False), *change)
    edit = replay.edit(node, *change)
    edited = fit(replay.training, replace(replay.settings, edits=(edit,)))
    after = TreeReplay(replay.training, *edited, replay.index, Cancel())
    tree, (node,) = after.tree, after.tree.forced
    assert tree.split(node) == trial.split
    for child, branch in zip(tree.children(node), trial.branches, strict=True):
        assert (branch.weight, branch.impurity) == pytest.approx((tree.weight(child), tree.impurity(child)))
        assert branch.n_rows == len(after.rows(child, as_grown=False).rows)
        if replay.settings.learner != "gradient" and branch.weight:
            assert_allclose(
                branch.class_weights / branch.weight if tree.classes else branch.mean, tree.output(child)
            )
    audit = audit_at(after, node)
    assert (audit.is_forced, audit.used.verdict, audit.used.gain) == (
        True,
        "forced",
        pytest.approx(trial.gain),
    )
    assert audit.sentence.startswith("You forced this split.")
    for below in range(tree.n_ids)[-12:]:
        if below != node and not after.grown.is_leaf(after.origin(below)):
            assert audit_at(after, below).used.split == after.grown.split(after.origin(below))


def test_raised_and_pruned_nodes_say_so():
    seen = set()
    for seed in range(4):
        replay = replay_of(fv.DecisionTreeClassifier(algorithm="c45"), *mixed_rows(seed, 200))
        tree, grown, kept = replay.tree, replay.grown, replay.tree.structure().order.tolist()
        for node in range(tree.n_ids):
            audit = audit_at(replay, node)
            is_split = node in kept and not tree.is_leaf(node)
            is_raised = is_split and tree.children(node) != grown.children(node)
            assert audit.is_raised == is_raised == ("moved this split up" in audit.sentence)
            assert ("pruned away" in audit.sentence) == (node not in kept)
            assert audit.is_pruned == (node not in kept or tree.is_leaf(node) != grown.is_leaf(node))
            assert not is_split or audit.used.split == tree.split(node)
            if node in kept:
                now = replay.rows(node, as_grown=False).weights.sum()
                assert now == pytest.approx(tree.weight(node))
            seen.add(audit.sentence[:18])
    assert {"Pruning moved this", "Pruning moved its ", "Pruning removed it", "This node was prun"} <= seen


@pytest.mark.parametrize(
    ("settings", "path", "words"),
    [
        ({}, (0,), "it is pure"),
        ({"max_depth": 1}, (1,), "maximum depth of 1"),
        ({"min_samples_split": 101}, (1,), "it has 100 rows, and a split needs 101"),
        ({"min_samples_leaf": 76}, (), "too small a leaf"),
        ({"min_impurity_decrease": 0.3}, (1,), "below the minimum"),
        ({"ccp_alpha": 0.3}, (1,), "Pruning removed its split"),
        ({"edits": [fv.Edit(0, (1,))]}, (1,), "You made this node a leaf"),
    ],
)
def test_a_leaf_says_why_it_is_one_and_still_has_candidates(settings, path, words):
    X, y = sample_table("iris")
    frame = fv.audit(fv.DecisionTreeClassifier(**settings).fit(X, y), X, y, node=path)
    assert words in frame.attrs["sentence"]
    assert frame["split"].notna().all()


def test_leaves_without_rows_or_differences_say_so():
    X, y = pd.DataFrame({"a": list("pppqqq"), "b": list("uuvwuv")}), [0, 1, 0, 2, 2, 2]
    model = fv.DecisionTreeClassifier(algorithm="id3").fit(X, y)
    for path, words in (
        ((0, 0), "the same values in every column"),
        ((0, 1), "a single row"),
        ((0, 2), "No training row took this branch"),
    ):
        frame = fv.audit(model, X, y, node=path)
        assert words in frame.attrs["sentence"]
        assert set(frame["verdict"]) == {"constant"}


def test_the_weather_audit_has_the_textbook_numbers():
    X, y = sample_table("weather_nominal")
    replay = replay_of(model := fv.DecisionTreeClassifier(algorithm="id3"), X, y)
    frame = fv.audit(model, X, y)
    assert list(frame) == ["feature", "split", "gain", "gain_ratio", "verdict", "held_out_gain", "wins"]
    assert frame["feature"].tolist() == ["outlook", "humidity", "windy", "temperature"]
    assert frame["gain"].tolist() == pytest.approx([0.246750, 0.151836, 0.048127, 0.029223], abs=5e-7)
    assert frame["gain_ratio"].tolist() == pytest.approx([0.156428, 0.151836, 0.048849, 0.018773], abs=5e-7)
    windy = try_split(replay.rows(0), 3).arithmetic.splitlines()
    assert windy == ["0.940 − (8/14 × 0.811 + 6/14 × 1.000) = 0.048", "0.048 ÷ 0.985 = 0.049"]
    outlook = gain_curve(replay.rows(0), 0).categories
    assert outlook.names == ("overcast", "rainy", "sunny")
    assert outlook.class_weights.tolist() == [[0, 4], [2, 3], [3, 2]]


def test_c45_names_the_rule_that_excluded_each_column():
    X, y = sample_table("weather_numeric")
    X = X.assign(rare=["a"] + ["b"] * 13, same=1.0)
    frame = fv.audit(fv.DecisionTreeClassifier(algorithm="c45").fit(X, y), X, y).set_index("feature")
    assert frame["verdict"].to_dict() == {
        "outlook": "chosen",
        "windy": "below average gain",
        "humidity": "no gain after penalty",
        "temperature": "no gain after penalty",
        "rare": "leaf too small",
        "same": "constant",
    }
    assert frame.loc["humidity", "gain"] == pytest.approx(0.151836 - math.log2(7) / 14, abs=1e-6)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_three_way_tie_goes_to_the_first_column_whatever_the_rounding(algorithm):
    X, y = mixed_rows(0, 150, 2, missing=0)
    X = pd.DataFrame({"weak": np.arange(150) % 2, "a": X["coarse"], "b": -X["coarse"], "c": X["coarse"] ** 3})
    weights = np.random.default_rng(0).lognormal(size=150)
    model = fv.DecisionTreeClassifier(algorithm=algorithm).fit(X, y, weights)
    frame = fv.audit(model, X, y, sample_weight=weights)
    assert frame[["feature", "verdict"]][:3].to_numpy().tolist() == [
        ["a", "chosen"],
        ["b", "tied"],
        ["c", "tied"],
    ]
    assert frame.attrs["sentence"] == "It is tied with b, c. The first column wins."


def test_a_perfect_split_does_not_hide_which_columns_were_drawn():
    X = np.random.default_rng(0).normal(size=(60, 8))
    y, forest = X[:, 3] > 0, fv.RandomForestClassifier(30, max_features=4, random_state=0)
    forest.fit(X, y)
    for index in range(30):
        frame = fv.audit(forest, X, y, tree=index)
        assert (frame["verdict"] == "not drawn").sum() == 4
        is_missed = forest.trees_[index].feature(0) != 3
        assert frame.attrs["sentence"].endswith("x3 gains more, but was not sampled.") == is_missed


def test_binned_cuts_are_printed_so_that_every_row_goes_as_in_the_model():
    X, y = mixed_rows(0, 600, 0, categories=(), missing=0)
    X["fine"] += 1e4
    replay = replay_of(fv.GradientBoostingRegressor(3, max_bins=16), X, y)
    for node in np.flatnonzero(replay.tree.structure().sizes > 1):
        audit = audit_at(replay, node)
        assert audit.used.split == replay.tree.split(node)
        for each in filter(lambda each: each.split, audit.candidates):
            name, printed = candidate_text(each).split(" ≤ ")
            assert ((X[name] <= float(printed)) == (X[name] <= each.split.cut)).all()
            assert gain_curve(audit.rows, each.feature).gains.max() == pytest.approx(each.gain)


def test_a_long_curve_is_thinned_but_keeps_the_best_cut():
    rows = replay_of(fv.DecisionTreeRegressor(max_depth=1), *mixed_rows(0, 5000, 0, missing=0)).rows(0)
    curve = gain_curve(rows, 0)
    assert 1000 <= len(curve.cuts) <= 1001
    assert curve.cuts[curve.gains.argmax()] == curve.best.cut
    beyond = try_split(rows, 0, 99.0)
    assert (beyond.gain, str(beyond.flaw)) == (0, "The split would leave a side without rows.")


@pytest.mark.parametrize(("scale", "offset", "weight"), [(1e100, 0, 1), (1e-100, 0, 1e200), (1, 1e9, 1e-200)])
def test_gains_follow_the_units(scale, offset, weight):
    X, y = mixed_rows(0, 80, 0)
    plain = audit_at(replay_of(fv.DecisionTreeRegressor(), X, y), 1)
    audit = audit_at(replay_of(fv.DecisionTreeRegressor(), X, y * scale + offset, np.full(80, weight)), 1)
    trial = try_split(audit.rows, audit.used.feature)
    assert (audit.used.gain / scale**2, trial.gain / scale**2) == pytest.approx(
        (plain.used.gain,) * 2, rel=1e-5
    )
    assert sum(branch.weight for branch in trial.branches) / weight == pytest.approx(len(audit.rows.rows))
    assert work_out(trial.arithmetic)[0] / trial.gain == pytest.approx(1, rel=0.05)


def test_threads_share_a_replay_and_each_has_its_own_cancel():
    replay, cancel = weighted_replay(MAKERS["forest-cart"], 0, 2000), Cancel()

    def gains(node):
        return [each.gain for each in audit_at(replay, node).candidates if each.split]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(gains, range(30))) == list(map(gains, range(30)))
    cancel.set()
    with pytest.raises(Cancelled):
        audit_node(replay, 0, cancel)
    assert gains(0)


def test_audit_takes_the_ids_and_paths_that_to_text_shows():
    X, y = mixed_rows(0, 40)
    y = np.where(np.arange(40) < 3, np.nan, y)
    model = fv.DecisionTreeClassifier(max_depth=2).fit(X, y)
    places = re.findall(r"# node (\d+), path (.*)", model.trees_[0].to_text(paths=True))
    assert len(places) == model.trees_[0].n_nodes - 1
    for node, path in places:
        assert fv.audit(model, X, y, node=int(node)).equals(
            fv.audit(model, X.iloc[:, ::-1], y, node=eval(path))
        )


def test_audit_refuses_other_rows_and_absent_nodes():
    X, y = mixed_rows(0)
    model = fv.RandomForestClassifier(2).fit(X, y)
    for rows in ((X[::-1], y[::-1]), (X[:50], y[:50]), (X, y + 1), (X.assign(fine=X["fine"] + 1e-9), y)):
        with pytest.raises(fv.DataError, match="not the rows"):
            fv.audit(model, *rows)
    with pytest.raises(fv.DataError, match="sample_weight"):
        fv.audit(model, X, y, sample_weight=np.full(len(y), 2))
    for place in ({"tree": 2}, {"tree": -1}, {"node": 999}, {"node": -1}, {"node": (2,)}, {"node": "root"}):
        with pytest.raises(fv.SettingError, match=next(iter(place))):
            fv.audit(model, X, y, **place)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_one_class_a_blank_column_and_a_cut_beyond_every_row_are_taken_calmly(algorithm):
    X, weights = pd.DataFrame({"x": np.arange(9.0), "blank": np.nan}), np.linspace(0.1, 3, 9)
    audit = audit_at(replay_of(fv.DecisionTreeClassifier(algorithm=algorithm), X, [1] * 9, weights), 0)
    assert [each.verdict for each in audit.candidates] == ["no gain", "constant"]
    assert try_split(audit.rows, 1, 0.0).split is None
    beyond = try_split(audit.rows, 0, 9.0)
    assert (beyond.gain, math.isnan(beyond.gain_ratio), bool(beyond.flaw)) == (0, True, True)


@pytest.mark.parametrize(("penalty", "last_line"), [(0.0001, None), (0.002, "0.306 − 0.002 = 0.304")])
def test_a_penalty_is_written_out_only_if_it_changes_a_printed_digit(penalty, last_line):
    drop = Drop("gini", 0.5, (10, 10), (0.194, 0.194), False, 0.306)
    first, *rest = written_out([drop, Smoothing(3, 40, penalty, 0.306 - penalty)])
    assert first.arithmetic.endswith("= 0.306")
    assert [line.arithmetic for line in rest] == ([last_line] if last_line else [])


def test_a_column_that_gains_more_is_printed_with_a_larger_gain():
    y = np.arange(20_000) % 2
    X = pd.DataFrame({"a": y, "b": y})
    X.loc[:2000, "a"] ^= 1
    X.loc[:2001, "b"] ^= 1
    forest = fv.RandomForestClassifier(8, max_features=1, max_depth=1, bootstrap=False, random_state=0)
    frames = [fv.audit(forest.fit(X, y), X, y, tree=index) for index in range(8)]
    index = next(at for at, frame in enumerate(frames) if "a gains more" in frame.attrs["sentence"])
    training = forest.training_rows(X, y, None)
    audit = audit_node(TreeReplay(training, forest.model_, forest.history_, index, Cancel()), 0, Cancel())
    assert gain_text(audit.rival.gain) == gain_text(audit.used.gain)
    extra = extra_score_digits(audit)
    assert float(gain_text(audit.rival.gain, extra)) > float(gain_text(audit.used.gain, extra))
