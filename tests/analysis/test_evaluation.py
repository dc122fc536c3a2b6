from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import clone, is_classifier
from sklearn.calibration import calibration_curve

import forestviz as fv
from forestviz.analysis import throttle
from forestviz.analysis.evaluation import (
    CROSS_VALIDATED,
    EvaluatedRows,
    calibration_of,
    compare_learners,
    confusion_of,
    cross_validate,
    evaluate,
    folds_of,
    scores_of,
    sweep,
    sweepable,
    threshold_curves,
)
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, TRAINING
from forestviz.analysis.scoring.scores import (
    AUC,
    AVERAGE_PRECISION,
    BALANCED_ERROR,
    BRIER,
    ERROR_RATE,
    LOG_LOSS,
    MAE,
    MSE,
    N_COLUMNS,
    R2,
    RMSE,
)
from forestviz.learn.builder import Builder
from forestviz.learn.edits import Edit
from forestviz.learn.settings import Settings
from forestviz.text.descriptions.notes import joined
from forestviz.workers import Cancel
from tests.analysis.oracles import expected_scores
from tests.tables import LEARNERS, complete_every_curve, mixed_table, rare_event_table, run_on


def weighted_run(name, **task):
    table = mixed_table(0, is_classifier(LEARNERS[name])).assign(weight=np.arange(240) % 3 + 1.0)
    return run_on(table, LEARNERS[name], weight="weight", **task)


def last(results):
    return list(results)[-1]


class MadeUpProblem:
    def __init__(self, targets, weights, classes):
        self.targets, self.weights, self.classes = targets, weights, classes
        self.training = self


def made_up(targets, predictions, weights, classes=()):
    dataset = MadeUpProblem(targets, weights, classes)
    return EvaluatedRows(dataset, TEST, np.arange(len(targets)), predictions)


@pytest.mark.parametrize("name", LEARNERS)
def test_the_scores_of_every_role_are_the_curves_and_scikit_learns(name):
    run = weighted_run(name)
    complete_every_curve(run)
    assert run.curves.roles[0] == run.curves.fairest_role
    for role, score in run.curves.score.items():
        evaluated = evaluate(run, role, Cancel())
        expected = expected_scores(evaluated.predictions, evaluated.targets, evaluated.weights)
        assert {each: each.of(score) for each in expected} == pytest.approx(expected)
        estimates = scores_of(evaluated).estimates
        assert {name: each.value for name, each in estimates.items()} == pytest.approx(expected)


def test_a_role_without_rows_is_refused():
    with pytest.raises(fv.DataError, match="no test rows"):
        evaluate(weighted_run("tree-cart", held_out=0), TEST, Cancel())


@pytest.mark.parametrize("name", ["tree-cart", "forest-cart", "gradient-classes"])
def test_the_confusion_and_the_curves_of_each_class_are_scikit_learns(name):
    evaluated = evaluate(weighted_run(name), TEST, Cancel())
    y, weights, confusion = evaluated.targets, {"sample_weight": evaluated.weights}, confusion_of(evaluated)
    np.testing.assert_allclose(confusion.matrix, metrics.confusion_matrix(y, evaluated.answers, **weights))
    by_class = (confusion.precision, confusion.recall, confusion.f1, confusion.support)
    np.testing.assert_allclose(
        by_class, metrics.precision_recall_fscore_support(y, evaluated.answers, **weights, average=None)
    )
    for cell in np.ndindex(3, 3):
        assert evaluated.dataset.weights[confusion.rows_in(*cell)].sum() == confusion.matrix[cell]
    for label in range(3):
        curves, pair = threshold_curves(evaluated, label), (y == label, evaluated.predictions[:, label])
        roc = metrics.roc_curve(*pair, drop_intermediate=False, **weights)
        np.testing.assert_allclose((curves.false_positive_rate, curves.recall, curves.thresholds), roc)
        np.testing.assert_allclose(
            curves.precision[::-1], metrics.precision_recall_curve(*pair, **weights)[0]
        )
        assert curves.auc == pytest.approx(metrics.roc_auc_score(*pair, **weights))
        assert curves.average_precision == pytest.approx(metrics.average_precision_score(*pair, **weights))
        bins = calibration_of(evaluated, label)
        repeated = (np.repeat(each, evaluated.weights.astype(int)) for each in pair)
        np.testing.assert_allclose(
            (bins.observed, bins.predicted), calibration_curve(*repeated, n_bins=10, strategy="uniform")
        )
        assert evaluated.dataset.weights[bins.rows_in(0)].sum() == bins.weights[0]


def test_a_thinned_curve_keeps_its_ends_its_area_and_true_points():
    chances, lots = np.random.default_rng(0).random((2, 5000))
    evaluated = made_up((lots < chances) * 1.0, np.c_[1 - chances, chances], np.ones(5000), ("no", "yes"))
    curves = threshold_curves(evaluated, 1, most_points=50)
    assert 40 < len(curves.thresholds) <= 50
    assert curves.recall[[0, -1]].tolist() == curves.false_positive_rate[[0, -1]].tolist() == [0, 1]
    assert curves.auc == pytest.approx(metrics.roc_auc_score(evaluated.targets, chances))
    assert evaluated.targets[curves.rows_called(20)].mean() == pytest.approx(curves.precision[20])


@pytest.mark.parametrize("weighted", [False, True])
def test_the_intervals_cover_the_truth_about_95_times_in_100(weighted):
    random, n, covered = np.random.default_rng(0), 200, []
    truth = {ERROR_RATE: 0.25, BALANCED_ERROR: 0.25, AUC: 5 / 6, BRIER: 1 / 6, LOG_LOSS: 0.5}
    truth |= {AVERAGE_PRECISION: 5 / 6, MSE: 1, RMSE: 1, MAE: (2 / np.pi) ** 0.5, R2: 0.8}
    for _ in range(1000):
        weights = random.uniform(0.1, 3, n) if weighted else np.ones(n)
        (chances, lots), (signal, noise) = random.random((2, n)), random.normal(size=(2, n))
        classes = made_up((lots < chances) * 1.0, np.c_[1 - chances, chances], weights, ("no", "yes"))
        numbers = made_up(2 * signal + noise, 2 * signal[:, None], weights)
        estimates = scores_of(classes).estimates | scores_of(numbers).estimates
        covered.append([estimates[name].low <= true <= estimates[name].high for name, true in truth.items()])
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.02)


def test_what_cannot_be_measured_is_nan():
    evaluated = made_up(np.zeros(3), np.tile([1.0, 0], (3, 1)), np.ones(3), ("a", "b"))
    assert np.isnan(
        [threshold_curves(evaluated, 0).auc, threshold_curves(evaluated, 1).average_precision]
    ).all()
    np.testing.assert_equal(confusion_of(evaluated).f1, [1, np.nan])
    estimates = scores_of(made_up(np.ones(1), np.zeros((1, 1)), np.ones(1))).estimates
    np.testing.assert_equal([estimates[MSE], estimates[R2]], [[1, np.nan, np.nan], [np.nan] * 3])


def test_random_folds_share_out_each_class_of_the_training_rows():
    dataset = weighted_run("tree-cart").dataset
    folds, everyone = folds_of(dataset).folds, list(range(dataset.n_training))
    assert sorted(np.concatenate([fold.held for fold in folds])) == everyone
    assert all(sorted(np.concatenate(fold)) == everyone for fold in folds)
    originals = [np.intersect1d(fold.held, dataset.training.copies.firsts) for fold in folds]
    counts = [np.bincount(dataset.targets[rows].astype(int)) for rows in originals]
    assert np.ptp(counts, axis=0).max() <= 1


@pytest.mark.parametrize(("n_blocks", "n_group_folds", "n_date_folds"), [(40, 5, 5), (4, 3, 2)])
def test_no_group_is_split_and_no_fold_learns_from_its_future(n_blocks, n_group_folds, n_date_folds):
    blocks = np.random.default_rng(0).permutation(240) % n_blocks
    table = mixed_table(0, True).assign(site=blocks.astype(str), day=pd.to_datetime(blocks, unit="D"))
    for name, n_folds in (("site", n_group_folds), ("day", n_date_folds)):
        dataset = run_on(table, LEARNERS["tree-cart"], held_by=name).dataset
        folds, of_row = folds_of(dataset).folds, blocks[dataset.table_rows]
        assert len(folds) == n_folds
        for learned, held in folds:
            assert max(learned.max(), held.max()) < dataset.n_training
            assert not set(of_row[learned]) & set(of_row[held])
            assert name == "site" or of_row[learned].max() < of_row[held].min()
        assert last(sweep(dataset, Settings(n_estimators=2), "criterion", Cancel())).role == CROSS_VALIDATED


@pytest.mark.parametrize("name", ["tree-c45", "forest-cart", "adaboost-number", "gradient-classes"])
def test_each_fold_is_predicted_by_an_estimator_fitted_on_the_others(name):
    run = weighted_run(name)
    dataset, edited = run.dataset, replace(run.settings, edits=(Edit(0, ()),))
    result = last(cross_validate(dataset, edited, Cancel(), 3))
    assert "edits are not applied" in joined(*result.notes)
    assert (result.progress, result.evaluated.role) == (1, CROSS_VALIDATED)
    frame = dataset.source.frame.iloc[dataset.table_rows]
    X, y, weights = frame[dataset.schema.names], frame["y"], dataset.weights
    for (learned, held), score in zip(folds_of(dataset, 3).folds, result.fold_scores, strict=True):
        estimator = clone(LEARNERS[name]).fit(X.iloc[learned], y.iloc[learned], weights[learned])
        np.testing.assert_allclose(
            result.evaluated.predictions[held], estimator.model_.predict(dataset.values[held])
        )
        said = estimator.predict(X.iloc[held])
        losses = said != y.iloc[held] if dataset.classes else (said - y.iloc[held]) ** 2
        assert score[0] == pytest.approx(np.average(losses, weights=weights[held]))


def test_learners_are_compared_on_the_same_folds_and_a_bad_one_is_reported(monkeypatch):
    monkeypatch.setattr(throttle, "_PAUSE", 0)
    dataset = weighted_run("tree-cart").dataset
    contenders = [LEARNERS[name].to_settings() for name in ("tree-cart", "forest-cart", "gradient-classes")]
    *early, comparison = compare_learners(dataset, [Settings(max_depth=0), *contenders], Cancel(), 3)
    progress = [each.progress for each in early]
    assert progress[0] > 0 and progress == sorted(progress) and progress[-1] < comparison.progress == 1
    assert "max_depth" in comparison.entries[0].fault
    for settings, entry in zip(contenders, comparison.entries[1:], strict=True):
        alone = last(cross_validate(dataset, settings, Cancel(), 3))
        np.testing.assert_equal(entry.fold_scores, alone.fold_scores)


@pytest.mark.parametrize("name", ["tree-c45", "forest-cart", "adaboost-cart", "gradient-classes"])
def test_fourteen_rows_with_a_lone_class_can_be_cross_validated(name):
    run = run_on(mixed_table(0, True, 14).assign(y=[*"aaaaaaabbbbbbc"]), LEARNERS[name], held_out=0)
    result = last(cross_validate(run.dataset, run.settings, Cancel(), 20))
    assert result.fold_scores.shape == (14, N_COLUMNS)
    assert np.isfinite([score.of(result.fold_scores) for score in (ERROR_RATE, LOG_LOSS, BRIER)]).all()
    assert confusion_of(result.evaluated).recall[2] == 0


@pytest.mark.parametrize("name", LEARNERS)
def test_every_value_on_offer_is_valid_and_the_current_one_is_among_them(name):
    settings = replace(LEARNERS[name].to_settings(), max_depth=17, min_samples_leaf=7)
    choices = sweepable(settings, 300)
    assert not {"random_state", "n_jobs"} & set(choices)
    assert choices["max_depth"][-1] is None and list(choices["max_depth"][:-1]) == sorted(
        choices["max_depth"][:-1]
    )
    for setting, values in choices.items():
        assert 2 <= len(values) <= 11
        assert settings in [replace(settings, **{setting: value}).checked() for value in values]


def test_a_forest_is_swept_out_of_bag():
    run = weighted_run("forest-number")
    result = last(sweep(run.dataset, run.settings, "n_estimators", Cancel(), [1, 3, 7]))
    assert result.role == OUT_OF_BAG
    complete_every_curve(run)
    for score, curve in result.curves.items():
        assert curve.best == (curve.validation.argmax() if score is R2 else curve.validation.argmin())
        assert curve.validation == pytest.approx(score.of(run.curves.whole[OUT_OF_BAG][[0, 2, 6]]))
        assert curve.training == pytest.approx(score.of(run.curves.whole[TRAINING][[0, 2, 6]]))
        assert (curve.spread > 0).all()


def test_a_sweep_of_a_rare_event_ties_by_error_but_not_by_auc():
    run = run_on(rare_event_table(0, 2000), fv.RandomForestClassifier(30, voting="average", random_state=0))
    curves = last(sweep(run.dataset, run.settings, "min_samples_leaf", Cancel(), [15, 40, 1000])).curves
    assert np.ptp(curves[ERROR_RATE].validation) == 0
    assert curves[AUC].best == curves[AUC].validation.argmax() != 2


def test_a_sweep_of_rounds_equals_cross_validation_but_grows_each_tree_once(monkeypatch):
    run, grown, grow = weighted_run("gradient-number"), [], Builder.grow
    monkeypatch.setattr(Builder, "grow", lambda *arguments: grown.append(1) or grow(*arguments))
    result = last(sweep(run.dataset, run.settings, "n_estimators", Cancel(), [2, 5, 9], 3))
    assert (result.role, len(grown)) == (CROSS_VALIDATED, 3 * 9)
    for value, error in zip(result.values, result.curves[MSE].validation, strict=True):
        alone = last(cross_validate(run.dataset, replace(run.settings, n_estimators=value), Cancel(), 3))
        assert error == pytest.approx(MSE.of(alone.score))


@pytest.mark.parametrize("name", ["tree-cart", "forest-number"])
def test_test_rows_never_influence_a_sweep(name):
    run = weighted_run(name)
    blanked = {field: getattr(run.dataset, field).copy() for field in ("values", "targets", "weights")}
    for array in blanked.values():
        array[run.dataset.n_training :] = np.nan
    first, second = (
        last(sweep(dataset, run.settings, "max_depth", Cancel()))
        for dataset in (run.dataset, replace(run.dataset, **blanked))
    )
    assert np.isfinite([curve.validation for curve in first.curves.values()]).all()
    np.testing.assert_equal(vars(first) | {"dataset": None}, vars(second) | {"dataset": None})


def test_a_bad_value_is_reported_and_the_simplest_of_the_best_wins():
    table = pd.DataFrame({"x": np.arange(90) % 2 + 0.5, "y": np.arange(90) % 2})
    run = run_on(table, fv.RandomForestClassifier(20, random_state=0))
    result = last(sweep(run.dataset, run.settings, "n_estimators", Cancel(), [20, 0, 5, 10]))
    np.testing.assert_equal(result.curves[ERROR_RATE].validation, [0, np.nan, 0, 0])
    assert [bool(fault) for fault in result.faults] == [False, True, False, False]
    assert result.curves[ERROR_RATE].best == result.curves[AUC].best == 2


def test_all_the_columns_are_not_taken_for_one_column():
    run = weighted_run("forest-number")
    result = last(sweep(run.dataset, replace(run.settings, max_features=1.0), "max_features", Cancel()))
    assert repr(result.values) == "(1, 2, 3, 1.0)"
