from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import is_classifier

import forestviz as fv
from forestviz.analysis import throttle
from forestviz.analysis.ensemble import importance, importance_of
from forestviz.analysis.evaluation import evaluate
from forestviz.analysis.fit.curve_completion import complete_curves, fill_curves
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.rows.applying import apply_to, rows_of
from forestviz.analysis.scoring.choice import headline_score, ranking_score
from forestviz.analysis.scoring.predictions import Predictions
from forestviz.analysis.scoring.rarity import shown_class
from forestviz.analysis.scoring.scores import (
    AUC,
    BALANCED_ERROR,
    BRIER,
    ERROR_RATE,
    MSE,
    R2,
    RMSE,
    score_table,
    scores_for,
)
from forestviz.analysis.scoring.text import score_text
from forestviz.table.source import Source
from forestviz.text.descriptions.notes import joined
from forestviz.workers import Cancel
from tests.analysis.oracles import expected_scores
from tests.tables import LEARNERS, complete_every_curve, mixed_table, rare_event_table, run_on

FIXTURES = sorted((Path(__file__).parents[1] / "storage" / "fixtures").glob("*/*.forestviz"))


def assert_scores(table, outputs, targets, weights, positive=1):
    expected = expected_scores(outputs, targets, weights, positive)
    found = {score.key: float(score.of(table)) for score in expected}
    assert found == pytest.approx({score.key: value for score, value in expected.items()}, abs=1e-9)


def dataset_of(targets, **task):
    table = pd.DataFrame({"x": np.arange(len(targets)) % 7 + 0.5, "weight": 1.0, "y": targets})
    table.loc[table["y"] == "heavy", "weight"] = 20.0
    source = Source.of("table", table)
    return prepare(source, replace(source.usual_task("y"), held_out=0, **task))


@pytest.mark.parametrize("n_votes", [1, 4, 1000])  # Few votes give many ties.
@pytest.mark.parametrize(("n_classes", "positive"), [(2, 0), (2, 1), (3, None), (40, None)])
def test_the_scores_of_classes_are_scikit_learns(n_classes, positive, n_votes):
    random = np.random.default_rng(n_votes)
    shares = random.dirichlet(np.linspace(0.01, 1, n_classes) + (n_classes < 40) / 4, 150)
    outputs, targets = random.multinomial(n_votes, shares) / n_votes, random.multinomial(1, shares).argmax(1)
    weights = random.uniform(0.1, 3, 150)
    assert (len(set(targets)) < n_classes) == (n_classes == 40)  # Some classes have no rows.
    table = score_table(Predictions(outputs, targets * 1.0, weights, True, positive))
    assert_scores(table, outputs, targets, weights, positive)


@pytest.mark.parametrize("offset", [0, 3, 1e9])
def test_the_scores_of_numbers_are_scikit_learns(offset):
    random = np.random.default_rng(0)
    targets, weights = random.normal(offset, 1, 80), random.uniform(0.1, 3, 80)
    outputs = random.normal(offset, 1, (80, 1))
    table = score_table(Predictions(outputs, targets, weights, False))
    assert_scores(table, outputs, targets, weights)
    assert R2.of(table) < 0


@pytest.mark.parametrize("classify", [True, False])
def test_no_rows_give_no_score(classify):
    assert np.isnan(score_table(Predictions(np.empty((0, 2)), np.empty(0), np.empty(0), classify))).all()


@pytest.mark.parametrize("name", [name for name in LEARNERS if not name.startswith("tree")])
def test_every_step_of_every_curve_is_scikit_learns(name):
    table = mixed_table(0, is_classifier(LEARNERS[name])).assign(weight=np.arange(240) % 3 + 1.0)
    run = run_on(table, LEARNERS[name], weight="weight")
    complete_every_curve(run)
    dataset, model, test = run.dataset, run.model, slice(run.dataset.n_training, None)
    for step, outputs in enumerate(model.staged(dataset.values[test])):
        assert_scores(run.curves.whole[TEST][step], outputs, dataset.targets[test], dataset.weights[test])
    for role in run.curves.own.keys() & {TEST, OUT_OF_BAG}:
        for index, tree in enumerate(model.trees):
            rows = (
                test
                if role == TEST
                else np.flatnonzero(run.history.replay(dataset.training).sample(model, index).draws == 0)
            )
            outputs = tree.predict(dataset.values[rows])
            if name.startswith("forest") and model.combiner.votes:
                outputs = np.eye(3)[outputs.round(9).argmax(axis=1)]
            assert_scores(run.curves.own[role][index], outputs, dataset.targets[rows], dataset.weights[rows])


def test_a_single_trees_auc_runs_from_guessing_to_the_grown_tree():
    run = run_on(mixed_table(0, True), LEARNERS["tree-cart"])
    complete_curves(run, AUC, Cancel())
    curve = AUC.of(run.curves.whole[TEST])
    assert np.isfinite(curve).all()
    assert curve[[0, -1]] == pytest.approx([0.5, AUC.of(run.curves.score[TEST])])


@pytest.mark.parametrize("held_out", [0.25, 0])
@pytest.mark.parametrize("name", ["forest-cart", "forest-number", "tree-c45", "gradient-classes"])
def test_a_fit_ends_with_every_score_of_the_model_and_of_guessing(name, held_out):
    run = run_on(mixed_table(0, is_classifier(LEARNERS[name])), LEARNERS[name], held_out=held_out)
    evaluated = evaluate(run, run.curves.fairest_role, Cancel())
    assert_scores(
        run.curves.score[evaluated.role], evaluated.predictions, evaluated.targets, evaluated.weights
    )
    if held_out:
        guesses = np.tile(run.guess, (len(evaluated.rows), 1))
        assert_scores(run.guess_score[TEST], guesses, evaluated.targets, evaluated.weights)


def test_curves_that_were_left_half_filled_are_finished_later(monkeypatch):
    monkeypatch.setattr(throttle, "_PAUSE", 0)
    whole, halted = (run_on(mixed_table(0, True), LEARNERS["forest-cart"]) for _ in range(2))
    complete_curves(whole, AUC, Cancel())
    while halted.curves.lacks(AUC):
        n_blanks = np.isnan([*halted.curves.whole.values(), *halted.curves.own.values()]).sum()
        for _ in fill_curves(halted, halted.curves, AUC, Cancel()):
            if np.isnan([*halted.curves.whole.values(), *halted.curves.own.values()]).sum() < n_blanks:
                break
    np.testing.assert_equal(vars(halted.curves), vars(whole.curves))


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_the_scores_that_a_project_lacks_are_worked_out_from_its_trees(path):
    run = fv.open_project(path).run.undecided  # The oracle answers with the likeliest class.
    complete_every_curve(run)
    evaluated = evaluate(run, TEST, Cancel())
    positive = shown_class(run.dataset, None) if evaluated.classes else 1
    assert_scores(
        run.curves.score[TEST], evaluated.predictions, evaluated.targets, evaluated.weights, positive
    )
    assert not any(map(run.curves.lacks, scores_for(bool(evaluated.classes))))


@pytest.mark.parametrize(
    ("targets", "task", "headline", "ranking", "shown"),
    [
        (["no", "yes"] * 20, {}, ERROR_RATE, BRIER, "yes"),
        (["a"] * 10 + ["b"] * 30, {}, ERROR_RATE, BRIER, "a"),
        (["a"] * 3 + ["b"] * 37, {}, BALANCED_ERROR, AUC, "a"),
        (["a"] * 20 + ["b"] * 3 + ["c"] * 20, {}, BALANCED_ERROR, AUC, "b"),
        (["a"] * 18 + ["c"] * 20 + ["typo"], {}, ERROR_RATE, BRIER, "a"),
        (["a", "heavy"] * 20, {"weight": "weight"}, BALANCED_ERROR, AUC, "a"),
    ],
)
def test_the_classes_decide_what_is_used_when_left_alone(targets, task, headline, ranking, shown):
    dataset = dataset_of(targets, **task)
    for key in ("", "rmse", "from a later version"):
        assert (headline_score(dataset, key), ranking_score(dataset, key)) == (headline, ranking)
    assert headline_score(dataset, "error") is ranking_score(dataset, "error") is ERROR_RATE
    assert dataset.classes[shown_class(dataset, None)] == shown
    assert shown_class(dataset, dataset.classes[0]) == 0


@pytest.mark.parametrize("voting", ["majority", "average"])
def test_the_column_that_drives_a_rare_event_ranks_first(voting):
    leaders = []
    for seed in range(20):
        run = run_on(rare_event_table(seed), fv.RandomForestClassifier(voting=voting, random_state=seed))
        *_, result = importance_of(run, Cancel())
        leaders.append(run.dataset.schema.names[result.ranking[0]])
    assert leaders.count("risk") >= 19


def test_importance_ranks_more_columns_with_each_result(monkeypatch):
    run = run_on(mixed_table(0, True), LEARNERS["forest-cart"])
    *_, at_once = importance_of(run, Cancel(), key="auc")
    monkeypatch.setattr(throttle, "_PAUSE", 0)
    monkeypatch.setattr(importance, "_GROUP_CELLS", 1000)
    results = list(importance_of(run, Cancel(), key="auc"))
    assert [(len(each.ranking), each.progress) for each in results] == [(n, n / 4) for n in range(1, 5)]
    np.testing.assert_array_equal(results[-1].harms, at_once.harms)


def test_test_rows_without_the_rare_class_cannot_give_an_auc():
    table = mixed_table(0, True).assign(y=["rare"] + ["usual"] * 239)
    run = run_on(table, LEARNERS["forest-cart"])
    (automatic,), (chosen,) = (importance_of(run, Cancel(), key=key) for key in ("", "auc"))
    assert automatic.score is BRIER
    assert np.isfinite(automatic.permutation).all()
    assert chosen.permutation is None
    assert "The AUC cannot be calculated" in joined(*chosen.notes)


def test_a_class_that_the_model_never_saw_has_a_recall_of_0():
    run, other = run_on(mixed_table(0, True), LEARNERS["forest-cart"]), mixed_table(1, True)
    other.loc[:9, "y"] = "new"
    applied = apply_to(run, rows_of(run, "other", other), Cancel())
    expected = 1 - metrics.balanced_accuracy_score(
        other["y"], applied.scored_table.for_export()["prediction"]
    )
    assert BALANCED_ERROR.of(applied.score) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("score", "value", "text"),
    [
        (RMSE, 26_134.2, "26,100"),
        (RMSE, 999.7, "1,000"),
        (RMSE, 4.567, "4.57"),
        (RMSE, 0, "0"),
        (RMSE, 2.5e-7, "2.50e-7"),
        (MSE, 6.8e8, "680,000,000"),
        (MSE, 6.8e30, "6.80e30"),
        (R2, -0.25, "−0.250"),
        (R2, -1e-9, "0.000"),
        (R2, -12_345, "−12,300"),
        (BALANCED_ERROR, 0.5, "50.0%"),
        (AUC, np.nan, "–"),
    ],
)
def test_scores_are_written_in_full(score, value, text):
    assert score_text(score, value) == text
