"""What each tree of another library saw, and whether a table is the one that it learned from."""

import json

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.model_selection import train_test_split

from forestviz.estimators import load_model
from forestviz.importers.recovery import recover_history
from forestviz.workers import Cancel
from tests.importers.replayed import (
    EXACT,
    Fitted,
    exact,
    forest_classifier,
    gradient_regressor,
    lgb_regressor,
    table,
    tree_regressor,
    xgb_classifier,
    xgb_regressor,
)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"max_samples": 0.4},
        {"max_samples": 900, "class_weight": "balanced"},
        {"class_weight": {0: 3, 1: 1}},
    ],
)
def test_a_forest_has_the_draws_that_scikit_learn_lists(settings, weighted):
    fitted = Fitted.of(forest_classifier(**settings), "two", weighted)
    history = fitted.history
    assert history.draws_rows and history.has_out_of_bag and history.knows_samples
    for index, drawn in enumerate(fitted.estimator.estimators_samples_):
        np.testing.assert_array_equal(
            history.sample(history.model, index).draws, np.bincount(drawn, None, 600)
        )


def test_adaboost_has_the_weights_that_give_its_errors():
    fitted = exact("adaboost")
    history = fitted.history
    assert history.reweighs_rows
    for index in (3, 0, 2):
        is_wrong = fitted.estimator.estimators_[index].predict(fitted.X.to_numpy()) != fitted.y
        weights = history.sample(history.model, index).weights
        assert weights[is_wrong].sum() == pytest.approx(fitted.estimator.estimator_errors_[index])


def test_the_residuals_are_the_targets_less_the_predictions_so_far():
    fitted = exact("lightgbm")
    residuals = fitted.history.sample(fitted.history.model, 3).targets
    np.testing.assert_allclose(
        residuals, fitted.y - fitted.estimator.predict(fitted.X, num_iteration=3), atol=1e-6
    )


@pytest.mark.parametrize("name", EXACT)
def test_other_rows_and_other_targets_are_refused(name):
    fitted = exact(name)
    X, y, weights = fitted.X, fitted.y, fitted.weights
    assert fitted.history.knows_samples
    assert fitted.recover(X[:480], y[:480], None if weights is None else weights[:480]) is None
    assert fitted.recover(X, np.roll(y, 1), weights) is None
    assert fitted.recover(X, y.max() - y if fitted.history.model.classes else y + 1, weights) is None
    if weights is not None:
        assert fitted.recover(X, y) is None


@pytest.mark.parametrize(
    ("name", "draws"),
    [("tree variance", False), ("xgboost", False), ("lightgbm gamma", False), ("forest balanced", True)],
)
def test_the_order_of_the_rows_matters_only_to_draws(name, draws):
    fitted = exact(name)
    assert (fitted.recover(fitted.X[::-1], fitted.y[::-1], fitted.weights[::-1]) is None) == draws


@pytest.mark.parametrize(
    "settings",
    [
        {"reg_lambda": 0.037},
        {"reg_lambda": 250, "reg_alpha": 12.5},
        {"reg_lambda": 3, "reg_alpha": 0.5, "subsample": 0.7, "n_estimators": 10},
    ],
)
def test_the_gains_in_an_xgboost_file_imply_its_penalties(settings):
    found = Fitted.of(xgb_regressor(**settings), "number").from_file().history.rules.regularisation
    assert (found.l2, found.l1) == (settings["reg_lambda"], settings.get("reg_alpha", 0))


def test_the_gains_in_lightgbms_json_imply_its_penalties(tmp_path):
    fitted = Fitted.of(lgb_regressor(reg_lambda=4, reg_alpha=1.5, min_child_samples=5), "number")
    (path := tmp_path / "model.json").write_text(json.dumps(fitted.estimator.booster_.dump_model()))
    loaded = load_model(path)
    training = loaded.training_rows(fitted.X, fitted.y)
    rules = recover_history(loaded.model_, loaded.imported_.provenance, training, Cancel()).rules
    assert (rules.regularisation.l2, rules.regularisation.l1, rules.is_recorded) == (4, 1.5, False)


def unseeded(estimator):
    """It draws from numpy's global generator, which leaves no seed in the model."""
    np.random.seed(0)  # noqa: NPY002
    return estimator.set_params(random_state=None)


SUBSAMPLED = {
    "xgboost": lambda: xgb_regressor(subsample=0.6),
    "xgboost file": lambda: xgb_regressor(subsample=0.8),
    "gradient": lambda: unseeded(gradient_regressor(subsample=0.5)),
    "gradient validation": lambda: unseeded(gradient_regressor(n_iter_no_change=9)),
    "adaboost": lambda: unseeded(ensemble.AdaBoostRegressor(tree_regressor(), n_estimators=3)),
    "goss": lambda: lgb_regressor(data_sample_strategy="goss", learning_rate=0.5),
}


@pytest.mark.parametrize("name", SUBSAMPLED)
def test_the_rows_behind_unknown_subsamples_are_told_from_others(name):
    frame, targets, _ = table()
    X, y = frame.select_dtypes("number").fillna(0), targets["number"]
    fitted = Fitted.on(SUBSAMPLED[name](), X[:480], y[:480])
    fitted = fitted.from_file() if name.endswith("file") else fitted
    history = fitted.history
    assert not history.knows_samples and history.sample(history.model, 2).weights.all()
    assert fitted.recover(X, y) is None
    assert fitted.recover(X[480:], y[480:]) is None
    assert fitted.recover(X[:480], np.roll(y[:480], 1)) is None
    assert fitted.recover(X[:480], y[:480] + 1) is None


@pytest.mark.parametrize(("subsample", "n_trees"), [(1, 3), (1, 30), (0.8, 30)])
def test_a_stratified_part_is_told_from_the_whole_though_both_have_the_same_start(subsample, n_trees):
    X, targets, _ = table()
    y = (targets["number"] > targets["number"].median()).astype(int)
    part, _, of_part, _ = train_test_split(X, y, test_size=0.2, stratify=y, random_state=0)
    estimator = xgb_classifier(subsample=subsample, n_estimators=n_trees, max_depth=5)
    fitted = Fitted.on(estimator, part, of_part).from_file()
    assert fitted.history.knows_samples == (subsample == 1)
    assert fitted.recover(X, y) is None


def test_a_custom_objective_is_not_guessed():
    def doubled(y, raw):
        return 2 * (raw - y), np.full(len(y), 2.0)

    fitted = Fitted.of(xgb_regressor(objective=doubled), "number")
    assert fitted.history is None
    assert fitted.from_file().history is None
