"""The audit of other libraries' trees, against what those libraries store and against brute force."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble

import forestviz as fv
from forestviz.analysis.audit import (
    ImportedTreeReplay,
    Verdict,
    audit_node,
    gain_curve,
    real_shares,
    try_split,
)
from forestviz.errors import DataError
from forestviz.workers import Cancel, Cancelled
from tests.importers.replayed import (
    EXACT,
    WITH_FILES,
    Fitted,
    exact,
    forest_classifier,
    forest_regressor,
    histogram_regressor,
    lgb_classifier,
    lgb_regressor,
    table,
    tree_classifier,
    tree_regressor,
    xgb_classifier,
    xgb_regressor,
)


def replay_of(fitted, index):
    history = fitted.history
    return ImportedTreeReplay(history.training, history.model, history, index, Cancel())


def audits_of(fitted, index):
    replay = replay_of(fitted, index)
    return [audit_node(replay, node, Cancel()) for node in range(replay.tree.n_ids)]


def verdicts_in(audits):
    return {each.verdict for audit in audits for each in audit.candidates}


def last_gains(estimator):
    """Of the last tree's splits, from the library's own records."""
    if hasattr(estimator, "get_booster"):
        dump = estimator.get_booster().get_dump(with_stats=True)[-1]
        return [float(each) for each in re.findall(r"gain=([^,]+)", dump)]
    if hasattr(estimator, "booster_"):
        dump = str(estimator.booster_.dump_model()["tree_info"][-1])
        return [float(each) for each in re.findall(r"'split_gain': ([^,]+)", dump)]
    if hasattr(estimator, "_predictors"):
        nodes = estimator._predictors[-1][-1].nodes
        return nodes["gain"][nodes["is_leaf"] == 0]
    members = getattr(estimator, "estimators_", [estimator])
    tree = (members.ravel() if isinstance(members, np.ndarray) else members)[-1].tree_
    risks, weights = tree.impurity * tree.weighted_n_node_samples, tree.weighted_n_node_samples
    return ((risks - risks[tree.children_left] - risks[tree.children_right]) / weights)[
        tree.children_left > 0
    ]


@pytest.mark.parametrize(
    ("name", "from_file"), [*((name, False) for name in EXACT), *((name, True) for name in WITH_FILES)]
)
def test_every_split_has_the_gain_that_its_library_stored_and_ranks_first(name, from_file):
    fitted = exact(name).from_file() if from_file else exact(name)
    replay = replay_of(fitted, len(fitted.history.model.trees) - 1)
    splits = [node for node in range(replay.tree.n_ids) if not replay.tree.is_leaf(node)]
    audits = [audit_node(replay, node, Cancel()) for node in splits]
    stored = last_gains(fitted.estimator)
    assert len(stored) > 2
    assert sorted(each.used.gain for each in audits) == pytest.approx(
        sorted(stored), 1e-4, 1e-5 * max(stored)
    )
    for audit in audits:
        assert "gain match those that" in audit.sentence
        for ahead in audit.candidates[: audit.candidates.index(audit.used)]:
            if (
                ahead.verdict is not Verdict.LEAF_TOO_SMALL
            ):  # XGBoost records no bins, and its files no minimum.
                assert name.startswith("xgboost") and (ahead.column == "smooth" or from_file)
                assert ahead.verdict is Verdict.HIGHER_GAIN


@pytest.mark.parametrize("column", ["smooth", "rare", "gappy", "town", "size"])
@pytest.mark.parametrize(
    "make",
    [
        lambda: lgb_classifier(max_bin=40, learning_rate=0.8),
        lambda: xgb_classifier(max_bin=1000, min_child_weight=4, reg_alpha=0.5),
        lambda: histogram_regressor(max_bins=40),
    ],
)
def test_a_column_gains_what_its_library_finds_when_given_that_column_alone(make, column):
    frame, targets, weights = table()
    y = targets["two"]
    alone = Fitted.on(make(), frame[[column]], y, weights)
    tree = alone.history.model.trees[0]
    expected = tree.weight(0) * tree.impurity(0) - tree.weight([1, 2]) @ tree.impurity([1, 2])
    audit = audit_node(replay_of(Fitted.on(make(), frame, y, weights), 0), 0, Cancel())
    assert next(each.gain for each in audit.candidates if each.column == column) == pytest.approx(
        expected, 1e-4
    )


def brute_force(values, gain_of, allows):
    known = np.unique(values[~np.isnan(values)])
    lefts = [values <= low for low, _ in pairwise(known)]
    lefts += [each | np.isnan(values) for each in lefts] + [~np.isnan(values)]
    return max((gain_of(left) for left in lefts if allows(left) and allows(~left)), default=None)


def test_xgboosts_rivals_below_the_root_equal_brute_force():
    fitted = Fitted.of(
        xgb_classifier(reg_lambda=2, reg_alpha=0.4, min_child_weight=3), "two", without=["town", "size"]
    )
    shares = fitted.estimator.predict_proba(fitted.X, iteration_range=(0, 2))[:, 1].astype(float)
    audit = audit_node(replay_of(fitted, 2), 4, Cancel())
    rows = audit.rows.rows
    gradients, hessians = (shares - fitted.y.to_numpy())[rows], (shares * (1 - shares))[rows]

    def term(mask):
        return max(abs(gradients[mask].sum()) - 0.4, 0) ** 2 / (hessians[mask].sum() + 2)

    for each in audit.candidates:
        values = fitted.X[each.column].to_numpy()[rows]
        best = brute_force(
            values,
            lambda left: term(left) + term(~left) - term(left | ~left),
            lambda side: hessians[side].sum() >= 3,
        )
        assert gain_curve(audit.rows, each.feature).gains.max() >= best - 1e-4
        if each is not audit.used:
            assert each.gain == pytest.approx(best, 1e-4)


def test_a_forests_rivals_equal_brute_force_and_the_better_ones_were_not_drawn():
    fitted = Fitted.of(forest_regressor(max_features=2, min_samples_leaf=7), "number")
    draws = np.bincount(fitted.estimator.estimators_samples_[1], minlength=600)
    audits = [each for each in audits_of(fitted, 1)[:4] if each.used]
    for audit in audits:
        y, weights = fitted.y.to_numpy()[audit.rows.rows], draws[audit.rows.rows]

        def gain_of(left, y=y, weights=weights):
            step = np.average(y[left], weights=weights[left]) - np.average(y[~left], weights=weights[~left])
            return step**2 * weights[left].sum() * weights[~left].sum() / weights.sum() ** 2

        for each in audit.candidates:
            values = fitted.X[each.column].to_numpy()[audit.rows.rows]
            assert each.gain == pytest.approx(brute_force(values, gain_of, lambda side: side.sum() >= 7))
            assert (each.verdict is Verdict.NOT_DRAWN) == (each.gain > audit.used.gain)
    assert Verdict.NOT_DRAWN in verdicts_in(audits)
    assert audits[0].rows.held_role == "out of bag"
    np.testing.assert_array_equal(audits[0].rows.held_rows, np.flatnonzero(draws == 0))


@pytest.mark.parametrize(
    ("estimator", "words"),
    [
        (xgb_regressor(subsample=0.6), "random sample of the rows"),
        (lgb_regressor(data_sample_strategy="goss", learning_rate=0.5), "random sample of the rows"),
        (xgb_regressor(booster="dart", rate_drop=0.5, one_drop=1), "DART"),
        (lgb_regressor(boosting_type="dart", drop_rate=1, skip_drop=0), "DART"),
        (forest_regressor(criterion="absolute_error"), "absolute_error"),
        (forest_regressor(criterion="poisson"), "poisson"),
        (lgb_regressor(path_smooth=20), "path_smooth"),
    ],
)
def test_where_the_replay_cannot_be_exact_no_rival_gets_a_verdict(estimator, words):
    audits = [each for each in audits_of(Fitted.of(estimator, "positive"), 3) if each.used]
    assert verdicts_in(audits) <= {Verdict.CHOSEN, Verdict.UNKNOWN, Verdict.CONSTANT}
    assert all(words in each.sentence and "matches" not in each.sentence for each in audits)


@pytest.mark.parametrize(
    ("estimator", "from_file", "words"),
    [
        (xgb_regressor(colsample_bynode=0.3), True, "does not say whether columns were sampled"),
        (xgb_regressor(max_bin=4), False, "inside a bin"),
        (xgb_regressor(min_child_weight=30, max_depth=6), True, "leaf smaller than any"),
        (xgb_regressor(monotone_constraints={"smooth": -1}, reg_alpha=9), False, "monotone_constraints"),
        (xgb_regressor(monotone_constraints={"smooth": -1}), True, "or constrained"),
        (lgb_regressor(interaction_constraints=[[0], [1, 2]], colsample_bytree=0.9), False, "interaction"),
        (ensemble.ExtraTreesRegressor(4, max_depth=3, max_features=2, random_state=0), False, "random cut"),
    ],
)
def test_a_better_rival_is_not_called_undrawn_if_something_else_may_have_stopped_it(
    estimator, from_file, words
):
    fitted = Fitted.of(estimator, "number")
    audits = audits_of(fitted.from_file() if from_file else fitted, 3)
    assert Verdict.HIGHER_GAIN in verdicts_in(audits)
    assert Verdict.NOT_DRAWN not in verdicts_in(audits)
    assert any(words in each.sentence for each in audits)


def test_lightgbm_gives_up_on_a_column_that_gained_nothing_above():
    first, second = (each.ravel() for each in np.mgrid[:2, :2].repeat(50, axis=1))
    X, y = pd.DataFrame({"first": first, "second": second}), 4.0 * first + (first ^ second)
    fitted = Fitted.on(lgb_regressor(n_estimators=1), X, y)
    root, *leaves = audits_of(fitted, 0)
    assert root.used.column == "first" and len(leaves) == 2
    assert leaves[0].candidates[0].verdict is Verdict.RULED_OUT and leaves[0].candidates[0].gain > 0
    assert "still trying" in leaves[0].sentence


@pytest.mark.parametrize(
    ("estimator", "words"),
    [
        (xgb_regressor(), "maximum depth of 3"),
        (xgb_regressor(gamma=90, max_depth=9), "below the minimum of 90"),
        (lgb_regressor(num_leaves=4), "maximum of 4 leaves"),
        (lgb_regressor(min_child_samples=110), "a split needs 220"),
        (tree_regressor(min_impurity_decrease=0.2), "below the minimum"),
        (tree_regressor(ccp_alpha=0.2), "Pruning may have"),
    ],
)
def test_a_leaf_says_why_growth_stopped(estimator, words):
    leaves = [each for each in audits_of(Fitted.of(estimator, "number"), 0) if each.used is None]
    assert len(leaves) > 1 and all(words in each.sentence for each in leaves)


@pytest.mark.parametrize("name", ["xgboost penalties", "xgboost step", "lightgbm", "histogram gamma"])
def test_the_arithmetic_adds_up_to_the_gain(name):
    audit = audit_node(replay_of(exact(name), 1), 0, Cancel())
    for each in audit.candidates:
        trial = try_split(audit.rows, each.feature, each.split.cut, each.split.categories)
        work, answer = trial.arithmetic.replace("−", "-").replace("²", "**2").replace(",", "").split(" = ")
        assert trial.gain == pytest.approx(each.gain)
        assert eval(work) == pytest.approx(float(answer), 1e-3) == pytest.approx(each.gain, 1e-3)


@pytest.mark.parametrize(
    "make",
    [
        xgb_classifier,
        lgb_classifier,
        forest_classifier,
        tree_classifier,
        lambda: ensemble.ExtraTreesClassifier(1, max_depth=3, max_features=None, random_state=0),
    ],
)
def test_noise_is_called_noise_and_signal_real(make):
    on_noise = []
    for seed in range(3):
        rng = np.random.default_rng(seed)
        X, y = pd.DataFrame(rng.normal(size=(400, 5))).add_prefix("x"), rng.integers(2, size=400)
        *_, shares = real_shares(replay_of(Fitted.on(make(), X, y), 0), Cancel())
        on_noise += shares[~np.isnan(shares)].tolist()
    assert len(on_noise) > 2 and np.mean(np.array(on_noise) <= 0) > 0.6

    X, y = X.assign(x0=y + rng.normal(size=400) / 2, x1=y - rng.normal(size=400) / 2), y
    *_, shares = real_shares(replay_of(Fitted.on(make(), X[["x0", "x1"]], y), 0), Cancel())
    assert 0.6 < shares[0] < 1.5


def test_a_script_gets_the_held_out_gains_the_wins_and_the_noise_verdict():
    fitted = exact("lightgbm")
    ours = fv.DecisionTreeRegressor(max_depth=1).fit(fitted.X, fitted.y)
    for model in (fitted.estimator, ours):
        frame = fv.audit(model, fitted.X, fitted.y).set_index("feature")
        assert frame.attrs["noise"] == "likely real" and frame.attrs["noise_sentence"].startswith(
            "Likely real"
        )
        assert frame.wins.sum() == pytest.approx(1) and frame.wins.idxmax() == frame.index[0]
        assert frame.held_out_gain.iloc[0] == pytest.approx(frame.gain.iloc[0], 0.2)
        assert frame.held_out_gain["noise"] < 0
    assert fv.audit(ours, fitted.X, fitted.y, node=1).attrs["noise"] is None
    with pytest.raises(DataError, match="learned from these rows"):
        fv.audit(fitted.estimator, fitted.X[:300], fitted.y[:300])


def test_an_audit_can_be_cancelled():
    (cancel := Cancel()).set()
    with pytest.raises(Cancelled):
        audit_node(replay_of(exact("xgboost"), 0), 0, cancel)
