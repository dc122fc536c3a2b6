import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.metrics import log_loss, mean_squared_error, zero_one_loss

import forestviz as fv
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, TRAINING, VALIDATION
from tests.tables import LEARNERS, mixed_table, run_on


def parts(table, run):
    rows = run.dataset.table_rows
    return table.iloc[rows[: run.dataset.n_training]], table.iloc[rows[run.dataset.n_training :]]


@pytest.mark.parametrize("name", [name for name in LEARNERS if not name.startswith("tree")])
def test_the_curves_are_the_staged_errors_of_the_same_estimator(name):
    classify = is_classifier(LEARNERS[name])
    table = mixed_table(0, classify).assign(weight=np.arange(240) % 3 + 1.0)
    run = run_on(table, LEARNERS[name], weight="weight")
    training, test = parts(table, run)
    model = clone(LEARNERS[name]).fit(training.iloc[:, :4], training["y"], sample_weight=training["weight"])
    for role, rows in ((TRAINING, training), (TEST, test)):
        loss, weighted = zero_one_loss if classify else mean_squared_error, {"sample_weight": rows["weight"]}
        errors = [loss(rows["y"], predicted, **weighted) for predicted in model.staged_predict(rows)]
        np.testing.assert_allclose(run.curves.whole[role][:, 0], errors, atol=1e-12)
        if classify:
            losses = [
                log_loss(rows["y"], chances, **weighted) for chances in model.staged_predict_proba(rows)
            ]
            np.testing.assert_allclose(run.curves.whole[role][:, 1], losses)
        if not name.startswith("gradient"):
            outputs = [tree.predict(model.encode(rows)) for tree in model.trees_]
            answers = [
                model.classes_[each.round(9).argmax(axis=1)] if classify else each[:, 0] for each in outputs
            ]
            own = [loss(rows["y"], each, **weighted) for each in answers]
            np.testing.assert_allclose(run.curves.own[role][:, 0], own, atol=1e-12)


def test_the_out_of_bag_curve_counts_only_rows_that_have_a_vote():
    table = mixed_table(0, True)
    run = run_on(table, fv.RandomForestClassifier(6, random_state=1))
    training, _ = parts(table, run)
    for n_trees in (1, 3, 6):
        model = fv.RandomForestClassifier(n_trees, oob_score=True, random_state=1).fit(
            training.iloc[:, :4], training["y"]
        )
        assert run.curves.whole[OUT_OF_BAG][n_trees - 1, 0] == pytest.approx(1 - model.oob_score_)
    assert run.curves.own[OUT_OF_BAG][0, 0] == pytest.approx(run.curves.whole[OUT_OF_BAG][0, 0])
    assert OUT_OF_BAG not in run_on(table, fv.RandomForestClassifier(2, bootstrap=False)).curves.whole


def test_a_single_trees_curve_runs_from_one_leaf_to_the_grown_tree_and_passes_through_the_chosen_one():
    run = run_on(mixed_table(0, True), fv.DecisionTreeClassifier(ccp_alpha="auto", random_state=0))
    curves, tree = run.curves, run.model.trees[0]
    assert (curves.steps[0], curves.steps[-1]) == (1, tree.grown.n_leaves)
    assert (np.diff(curves.steps) > 0).all()
    chosen = curves.whole[VALIDATION][:, 0].argmin()
    assert curves.steps[chosen] == tree.n_leaves
    assert curves.whole[TEST][chosen, 0] == curves.score[TEST][0]


@pytest.mark.parametrize("classify", [True, False])
def test_the_guess_is_learned_from_training_rows_and_scored_on_test_rows(classify):
    table = mixed_table(0, classify).iloc[:200]
    run = run_on(table, fv.DecisionTreeClassifier() if classify else fv.DecisionTreeRegressor())
    training, test = (rows["y"] for rows in parts(table, run))
    expected = (test != training.mode()[0]).mean() if classify else ((test - training.mean()) ** 2).mean()
    assert run.guess_score[TEST][0] == pytest.approx(expected)


@pytest.mark.parametrize("voting", ["majority", "average"])
@pytest.mark.parametrize("algorithm", ["cart", "c45"])
def test_unweighted_log_losses_of_the_forest_and_of_each_tree(algorithm, voting):
    table = mixed_table(0, True)
    model = fv.RandomForestClassifier(
        5, algorithm=algorithm, voting=voting, max_depth=3, oob_score=True, random_state=0
    )
    run = run_on(table, model)
    training, test = parts(table, run)
    model.fit(training.iloc[:, :4], training["y"])
    whole = [log_loss(test["y"], chances) for chances in model.staged_predict_proba(test)]
    np.testing.assert_allclose(run.curves.whole[TEST][:, 1], whole)
    assert run.curves.score[TEST][0] == pytest.approx(1 - model.score(test, test["y"]))
    own = [tree.predict(model.encode(test)) for tree in model.trees_]
    if voting == "majority":
        own = [np.eye(len(model.classes_))[each.round(9).argmax(axis=1)] for each in own]
    np.testing.assert_allclose(run.curves.own[TEST][:, 1], [log_loss(test["y"], each) for each in own])
    voted = ~np.isnan(model.oob_decision_function_[:, 0])
    out_of_bag = log_loss(training["y"][voted], model.oob_decision_function_[voted])
    assert run.curves.score[OUT_OF_BAG][1] == pytest.approx(out_of_bag)
