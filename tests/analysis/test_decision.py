"""Thresholds and costs, without the window."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import clone

import forestviz as fv
from forestviz.analysis.evaluation import EvaluatedRows, evaluate, scores_of, threshold_curves
from forestviz.analysis.evaluation.cheapest import cheapest, implied
from forestviz.analysis.evaluation.decision_choice import DecisionChoice, decide
from forestviz.analysis.evaluation.mistakes_by_threshold import mistakes_by_threshold
from forestviz.analysis.fit.curve_completion import complete_curves
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.decided_run import decided
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.scoring.scores import BALANCED_ERROR, COST, ERROR_RATE, LOG_LOSS
from forestviz.errors import SettingError
from forestviz.model.decision import NO_DECISION, Decision
from forestviz.storage.project import Project
from forestviz.storage.script import write_script
from forestviz.table.source import Source
from forestviz.text.descriptions.decision import parse_cost
from forestviz.workers import Cancel
from tests.tables import LEARNERS, loans_table, mixed_table, run_on

LOANS = loans_table(0, 400).rename(columns={"loan": "y"})
FIFTH = Decision(costs=(5.0, 1.0)).from_threshold(0, 0.2)


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("percent", [0, 1, 30, 50, 70, 100])
def test_a_class_is_given_from_its_threshold_upwards(positive, percent):
    votes = np.arange(101)
    probabilities = np.column_stack([100 - votes, votes])[:, :: 1 if positive else -1] * 0.01
    answers = NO_DECISION.from_threshold(positive, percent / 100).classes_of(probabilities)
    np.testing.assert_array_equal(answers == positive, votes >= percent)


def told(true_probabilities, distort, seed):
    """Rows drawn with those probabilities, and a model that distorts them."""
    random = np.random.default_rng(seed)
    labels = (random.random((len(true_probabilities), 1)) > true_probabilities.cumsum(axis=1)).sum(axis=1)
    source = Source.of(
        "drawn", pd.DataFrame({"x": np.arange(len(labels)) % 7, "y": np.array(list("abc"))[labels]})
    )
    dataset = prepare(source, replace(source.usual_task("y"), held_out=0.0))
    said = distort(true_probabilities)
    return EvaluatedRows(dataset, "table", np.arange(len(labels)), said / said.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("costs", [(1.0, 5.0), (1.0, 4.0, 1.0), (3.0, 1.0, 9.0)])
@pytest.mark.parametrize("power", [0.2, 1, 3])
def test_the_chosen_thresholds_come_close_to_bayes_rule_however_the_model_is_calibrated(costs, power):
    truth = np.random.default_rng(0).dirichlet(np.full(len(costs), 0.7), 5000)
    rows = told(truth, lambda each: each**power, 1)
    asked = implied(Decision(positive=1 if len(costs) == 2 else None, costs=costs))
    expected_costs = (truth @ costs)[:, None] - truth * costs

    def excess(decision):
        answers = decision.classes_of(rows.predictions)
        return expected_costs[np.arange(len(truth)), answers].mean() / expected_costs.min(axis=1).mean() - 1

    assert excess(cheapest(rows, asked, Cancel())) < 0.02
    assert power == 1 or excess(asked) > 0.08


def test_on_few_rows_the_choice_beats_the_lowest_point_of_the_curve():
    grid, ours, lowest = np.linspace(0, 1, 101), [], []
    for seed in range(25):
        truth = np.random.default_rng(seed).dirichlet([1, 1], 80)
        rows = told(truth, lambda each: each, seed + 100)
        ours.append(cheapest(rows, Decision(positive=1, costs=(1.0, 5.0)), Cancel()).thresholds[1])
        is_called = truth[:, 1] >= grid[:, None]
        lowest.append(grid[np.where(rows.targets, 5 * ~is_called, is_called).sum(axis=1).argmin()])
    assert np.square(np.subtract(ours, 1 / 6)).mean() < 0.7 * np.square(np.subtract(lowest, 1 / 6)).mean()


@pytest.mark.parametrize(("costs", "answer"), [((1.0, 5.0), 1), ((5.0, 1.0), 0)])
def test_a_sure_model_that_knows_nothing_gives_way_to_the_constant_answer(costs, answer):
    rows = told(np.full((400, 2), 0.5), lambda _: np.eye(2)[np.arange(400) % 2], 0)
    decision = cheapest(rows, Decision(positive=1, costs=costs), Cancel())
    assert set(decision.classes_of(rows.predictions)) == {answer}


def test_test_rows_have_no_say():
    run = run_on(LOANS, LEARNERS["gradient-classes"])
    task = replace(
        run.dataset.task, test_rows=tuple(run.dataset.table_rows[run.dataset.n_training :].tolist())
    )
    swapped = LOANS.copy()
    swapped.loc[list(task.test_rows), "y"] = "repaid"
    decisions = []
    for table in (LOANS, swapped):
        dataset = prepare(Source.of("loans", table), task)
        *_, run = run_fit(dataset, run.settings, Cancel())
        *_, run = decide(run, DecisionChoice("y", (("default", 5.0),)).asked_for(dataset), Cancel())
        decisions.append(run.decision)
    assert decisions[0] == decisions[1]
    assert decisions[0].basis == "cross-validated"
    assert decisions[0].thresholds[0] != 0.167


@pytest.mark.parametrize("name", ["tree-c45", "forest-cart", "gradient-classes"])
def test_scores_and_curves_count_by_the_threshold(name):
    plain = run_on(LOANS, LEARNERS[name])
    before = plain.curves.whole["test"].copy()
    run = decided(plain, FIFTH, Cancel())
    rows = evaluate(run, "test", Cancel())
    is_case, is_called = rows.targets == 0, rows.predictions[:, 0] >= 0.2
    cost = np.where(is_case, 5 * ~is_called, is_called).mean()
    expected = {
        COST: cost,
        ERROR_RATE: (is_case != is_called).mean(),
        BALANCED_ERROR: 1 - metrics.balanced_accuracy_score(is_case, is_called),
        LOG_LOSS: LOG_LOSS.of(plain.curves.score["test"]),
    }
    scores = scores_of(rows)
    for score, value in expected.items():
        assert score.of(run.curves.score["test"]) == pytest.approx(value)
        assert scores.estimates[score].low < value < scores.estimates[score].high
    assert scores.recall.value == pytest.approx(metrics.recall_score(is_case, is_called))
    assert scores.precision.value == pytest.approx(metrics.precision_score(is_case, is_called))
    assert scores.constant_cost.value == pytest.approx((~is_case).mean())
    assert COST.of(run.guess_score["test"]) == pytest.approx((~is_case).mean())
    point = threshold_curves(rows, 0).decided
    assert (point.share_called, point.recall) == pytest.approx((is_called.mean(), scores.recall.value))

    complete_curves(run, COST, Cancel())
    if not run.model.is_single_tree:
        called = np.array([each[:, 0] >= 0.2 for each in run.model.staged(run.dataset.values[rows.rows])])
        np.testing.assert_allclose(
            COST.of(run.curves.whole["test"]), np.where(is_case, 5 * ~called, called).mean(axis=1)
        )
    assert not run.curves.lacks(COST)
    np.testing.assert_array_equal(plain.curves.whole["test"], before)
    assert decided(run, NO_DECISION, Cancel()) is plain


def test_the_cost_curve_is_that_of_weighted_out_of_bag_rows():
    source = Source.of("loans", LOANS.assign(amount=np.arange(len(LOANS)) % 4 + 1.0))
    dataset = prepare(source, replace(source.usual_task("y"), weight="amount"))
    *_, run = run_fit(dataset, LEARNERS["forest-cart"].to_settings(), Cancel())
    mistakes = mistakes_by_threshold(run, 0, Cancel())
    rows = evaluate(run, "out of bag", Cancel())
    for threshold in (0, 0.25, 0.5, 1):
        is_called = rows.predictions[:, 0] >= threshold - 1e-12
        costs = np.where(rows.targets == 0, 5 * ~is_called, is_called)
        assert mistakes.costs(np.array(threshold), FIFTH) == pytest.approx(
            np.average(costs, weights=rows.weights)
        )
    np.testing.assert_allclose(mistakes.stacks.sum(axis=0), np.bincount(rows.targets, rows.weights))


def test_a_class_that_the_model_never_saw_is_wrong():
    run = decided(run_on(LOANS, LEARNERS["forest-cart"]), FIFTH, Cancel())
    scored = Project(run.recipe, run).predict(LOANS.head(20).assign(y=["default", "sold"] * 10))
    assert set(scored["error"][1::2]) == {"wrong"}


def test_a_classifier_takes_thresholds():
    X, y = LOANS.drop(columns="y"), LOANS["y"]
    model = fv.RandomForestClassifier(10, threshold=0.8, random_state=0).fit(X, y)
    is_repaid = model.predict_proba(X)[:, 1] >= 0.8 - 1e-12
    np.testing.assert_array_equal(model.predict(X) == "repaid", is_repaid)
    np.testing.assert_array_equal(list(model.staged_predict(X))[-1], model.predict(X))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))
    assert model.score(X, y) == (is_repaid == (y == "repaid")).mean()

    table, thresholds = mixed_table(0, True), {"a": 0.1, "b": 0.7, "c": 0.2}
    X = table.drop(columns="y")
    model = fv.GradientBoostingClassifier(5, threshold=thresholds).fit(X, table["y"])
    expected = model.classes_[(model.predict_proba(X) / list(thresholds.values())).argmax(axis=1)]
    np.testing.assert_array_equal(model.predict(X), expected)
    for bad in (0.3, {"a": 0.5}, thresholds | {"a": -1}, thresholds | {"a": np.nan}, "high"):
        with pytest.raises(SettingError, match="threshold must be a dict that gives every class"):
            clone(model).set_params(threshold=bad).fit(X, table["y"])


@pytest.mark.parametrize("labels", [(1, 0), (True, False), (0.5, 2.5)])
def test_the_script_and_the_estimator_take_the_threshold_for_any_kind_of_class(labels):
    source = Source.of("loans", LOANS.assign(y=np.where(LOANS["y"] == "default", *labels)))
    dataset = prepare(source, replace(source.usual_task("y"), classify=True))
    *_, plain = run_fit(dataset, LEARNERS["gradient-classes"].to_settings(), Cancel())
    run = decided(plain, NO_DECISION.from_threshold(1, 0.3 if labels[0] == 1 else 0.7), Cancel())
    expected = run.model.classify(dataset.schema.encode(source.frame))
    assert (expected != plain.model.classify(dataset.schema.encode(source.frame))).any()
    exec(write_script(run.recipe, None, run.decision.by_name(dataset.classes)), found := {})
    for predictions in (found["predictions"], Project(run.recipe, run).estimator.predict(source.frame)):
        np.testing.assert_array_equal(np.unique(predictions, return_inverse=True)[1], expected)


def test_typed_costs():
    assert [parse_cost(text) for text in (" 5 ", "2,5", "1,500", "0,125", "1e3")] == [
        5,
        2.5,
        1500,
        0.125,
        1000,
    ]
    for text in ("0", "-1", "nan", "inf", "five"):
        with pytest.raises(SettingError, match="A cost must be a number"):
            parse_cost(text)
