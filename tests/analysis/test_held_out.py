"""Is it real? Held-out gains and resampling."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import roc_auc_score

import forestviz as fv
from forestviz.analysis.audit import held_out_gains, real_shares, resample
from forestviz.analysis.audit.held_out import WEAK_SHARE
from forestviz.analysis.audit.node_report import begin_report, complete_report
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.workers import Cancel
from tests.analysis.replays import audit_at, replay_of
from tests.benchmarks.audit import LEARNERS, splits_judged
from tests.learn.tables import mixed_rows, sample_table
from tests.tables import run_on


@pytest.mark.parametrize("name", LEARNERS)
def test_the_held_out_gain_separates_signal_from_noise(name):
    on_signal, gains = splits_judged(name)
    assert min(on_signal.sum(), (~on_signal).sum()) > 50
    assert roc_auc_score(on_signal, gains) >= 0.9
    assert gains[~on_signal].mean() < 0 < gains[on_signal].mean()


@pytest.mark.parametrize("method", [{}, {"algorithm": "id3"}])
def test_the_best_of_many_noise_columns_does_not_pass_for_real(method):
    gains = []
    for seed in range(40):
        random = np.random.default_rng(seed)
        X, y = random.normal(size=(100, 200)), random.integers(2, size=100)
        stump = fv.DecisionTreeClassifier(max_depth=1, random_state=seed, **method)
        *_, shares = real_shares(replay_of(stump, X, y), Cancel())
        gains.append(shares[0])
    assert np.nanmean(gains) < 0
    assert np.sum(np.array(gains) > WEAK_SHARE) <= 3
    assert np.sum(np.array(gains) <= 0) >= 20


def test_a_real_split_that_overstates_its_gain_is_weak_and_not_noise():
    random = np.random.default_rng(0)
    codes = np.repeat(np.arange(4000), 3)
    X, y = (
        pd.DataFrame({"id": codes.astype(str)}),
        0.8 * random.normal(size=4000)[codes] + random.normal(size=12_000),
    )
    replay = replay_of(fv.RandomForestRegressor(1, max_depth=1, random_state=0), X, y)
    *_, study = complete_report(begin_report(replay, 0, Cancel()), Cancel())
    assert study.held_out_gains[0] < 0 < study.real_share < WEAK_SHARE


def test_a_real_split_is_seldom_called_noise():
    shares = []
    for seed in range(100):
        random = np.random.default_rng(seed)
        X = random.integers(2, size=(40, 1))
        forest = fv.RandomForestRegressor(1, random_state=seed)
        *_, found = real_shares(replay_of(forest, X, 0.8 * X[:, 0] + random.normal(size=40)), Cancel())
        shares.append(found[0])
    assert np.sum(np.array(shares) <= 0) <= 10
    assert np.sum(np.array(shares) > 0) >= 40


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c45"])
def test_a_textbooks_few_rows_cannot_tell_and_no_figure_turns_on_the_seed_or_the_choice(algorithm):
    X, y = sample_table("weather_nominal")
    figures = []
    for seed, edits in enumerate([[], [], [fv.Edit(0, ())], [fv.Edit(0, (), "windy")]]):
        replay = replay_of(
            fv.DecisionTreeClassifier(algorithm=algorithm, random_state=seed, edits=edits), X, y
        )
        *_, study = complete_report(begin_report(replay, 0, Cancel()), Cancel())
        assert study.audit.used is None or np.isnan(study.real_share)
        figures.append(
            {
                each.feature: gain
                for each, gain in zip(study.audit.candidates, study.held_out_gains, strict=True)
            }
        )
    assert figures[1:] == figures[:1] * 3


@pytest.mark.parametrize(
    ("model", "n_classes", "name"),
    [
        (fv.RandomForestClassifier(2, max_depth=1), 3, "out of bag"),
        (fv.RandomForestRegressor(2, max_depth=1), 0, "out of bag"),
        (fv.DecisionTreeRegressor(max_depth=1, ccp_alpha="auto"), 0, "validation"),
        (fv.GradientBoostingRegressor(3, max_depth=1, subsample=0.5, n_iter_no_change=5), 0, "validation"),
    ],
)
def test_the_held_out_gain_is_the_fall_in_squared_error_on_rows_not_learned_from(model, n_classes, name):
    X, y = mixed_rows(0, 300, n_classes)
    weights = np.random.default_rng(0).lognormal(size=300)
    replay = replay_of(model.set_params(random_state=0), X, y, weights)
    audit, sample, tree = audit_at(replay, 0), replay.sample, replay.grown
    held = sample.draws == 0 if name == "out of bag" else replay.training.validation_mask(replay.settings)
    assert (audit.rows.held_role, audit.rows.held_rows.tolist()) == (name, np.flatnonzero(held).tolist())

    targets, leaves = (
        np.eye(3)[y] if n_classes else sample.targets[:, None],
        tree.route(model.encode(X)).nodes,
    )
    before = np.average(targets, 0, sample.weights)
    after = np.array([np.average(targets, 0, sample.weights * (leaves == leaf)) for leaf in leaves])
    falls = ((targets - before) ** 2 - (targets - after) ** 2).sum(axis=1)
    gain = held_out_gains(audit.rows, audit, Cancel())[audit.candidates.index(audit.used)]
    assert gain == pytest.approx(np.average(falls, weights=weights * held))


@pytest.mark.parametrize("model", [fv.GradientBoostingRegressor(3, subsample=0.5), fv.AdaBoostRegressor(3)])
def test_rows_that_a_boosting_round_skipped_are_not_held_out(model):
    replay = replay_of(model, *mixed_rows(0, 200, 0))
    rows = replay.rows(0)
    assert len(rows.rows) < 200
    assert (rows.held_role, len(rows.held_rows)) == (None, 0)


@pytest.mark.parametrize(
    "model",
    [
        fv.DecisionTreeClassifier(algorithm="c45"),
        fv.DecisionTreeClassifier(algorithm="c45", edits=[fv.Edit(0, (0,), "coarse", 0.2)]),
        fv.RandomForestClassifier(1, algorithm="id3", random_state=0),
    ],
)
def test_a_trees_shares_are_at_most_its_nodes_held_out_gains_over_their_training_gains(model):
    replay = replay_of(model, *mixed_rows(1, 600))
    *_, shares = real_shares(replay, Cancel())
    assert 5 < np.isfinite(shares).sum() <= (replay.tree.regrafted().structure().sizes > 1).sum()
    for node in np.flatnonzero(np.isfinite(shares)):
        audit = audit_at(replay, node)
        gain = held_out_gains(audit.rows, audit, Cancel())[audit.candidates.index(audit.used)]
        share = gain / (audit.used.gain + audit.used.penalty)
        assert shares[node] <= share + 1e-9
        assert audit.rows.folds.is_crossed or shares[node] == pytest.approx(share)


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c45"])
def test_a_strong_split_keeps_its_gain_and_its_place(algorithm):
    X = np.random.default_rng(0).normal(size=(1000, 4))
    y = X[:, 1] + X[:, 3] / 4 > 0.5
    X[:, 2], X[:, 3] = X[:, 1], 0
    replay = replay_of(fv.DecisionTreeClassifier(algorithm=algorithm, max_depth=1), X, y)
    audit = audit_at(replay, 0)
    expected = [audit.used.gain, audit.used.gain, 0, np.nan]
    assert held_out_gains(audit.rows, audit, Cancel()) == pytest.approx(
        expected, rel=0.15, abs=0.02, nan_ok=True
    )
    tallies = list(resample(replay, audit.rows, Cancel()))
    assert [each.n_done for each in tallies] == list(range(10, 101, 10))
    assert (tallies[-1].wins.tolist(), tallies[-1].limits) == ([0, 0.5, 0.5, 0], ())
    cuts = tallies[-1].cuts[1]
    assert (len(cuts), 0.02 < cuts.std() < 0.2, cuts.mean()) == (100, True, pytest.approx(0.5, abs=0.15))
    assert_array_equal(next(resample(replay, replay.rows(0), Cancel())).cuts[1], cuts[:10])


def test_resampling_a_huge_node_uses_a_sample_and_says_so():
    X = np.random.default_rng(0).normal(size=(9000, 60))
    replay = replay_of(fv.DecisionTreeRegressor(max_depth=1), X, X[:, 57])
    tally = next(resample(replay, replay.rows(0), Cancel()))
    assert (np.isnan(tally.wins).sum(), tally.wins[57]) == (10, 1)
    assert "50 best of the 60 columns" in str(tally.limits[0])
    assert "8,000 of the 9,000 rows" in str(tally.limits[1])


@pytest.mark.parametrize("seed", range(5))
def test_a_real_split_holds_though_a_near_twin_wins_some_folds(seed):
    random = np.random.default_rng(seed)
    signal = random.normal(size=300)
    table = pd.DataFrame({name: signal + random.normal(0, 0.1, 300) for name in "abcd"}).assign(y=signal > 0)
    run = run_on(table, fv.DecisionTreeClassifier(max_depth=1))
    *_, shares = real_shares(RoutedTree(run, 0, False, Cancel()).replay(), Cancel())
    assert shares[0] > 0.8
