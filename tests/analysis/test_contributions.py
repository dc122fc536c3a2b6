import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, softmax
from sklearn.base import clone, is_classifier

import forestviz as fv
from forestviz.analysis.explain.contributions import contributions_of
from forestviz.analysis.explain.one_row import row_contributions
from forestviz.workers import Cancel
from tests.tables import LEARNERS, mixed_table, run_on


def fitted(name, n_classes=3):
    """The trees list the classes in another order than `classes_` does."""
    table = mixed_table(0, is_classifier(LEARNERS[name]))
    X, y = table.drop(columns="y"), table["y"]
    if is_classifier(LEARNERS[name]):
        y = y.replace({"c": "b"} if n_classes == 2 else {})
        y = y.astype(pd.CategoricalDtype(sorted(set(y), reverse=True), ordered=True))
    return clone(LEARNERS[name]).fit(X, y), X


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", LEARNERS)
def test_an_explanation_sums_to_the_prediction_or_says_what_it_sums_to(name, n_classes):
    model, X = fitted(name, n_classes)
    is_no_sum = name in ("adaboost-number", "adaboost-c45", "forest-c45-majority")
    assert (fv.explain(model, X).note is not None) == is_no_sum
    X = X.dropna() if is_no_sum else X
    found = fv.explain(model, X)
    sums = found.base_values + found.values.sum(axis=1)
    assert found.feature_names == list(X.columns) and found.values.shape[:2] == X.shape
    if name == "adaboost-number":
        by_tree = [tree.answers(model.encode(X)) for tree in model.trees_]
        assert_allclose(sums, np.average(by_tree, axis=0, weights=model.estimator_weights_), atol=1e-9)
    elif not is_classifier(model):
        assert_allclose(sums, model.predict(X), atol=1e-9)
    elif name.startswith(("tree", "forest")):
        assert_allclose(sums, model.predict_proba(X), atol=1e-9)
    elif n_classes == 2:
        assert_allclose(expit(sums), model.predict_proba(X)[:, 1], atol=1e-9)
    else:
        assert_allclose(softmax(sums, axis=1), model.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", ["forest-cart", "adaboost-cart", "gradient-classes", "gradient-number"])
def test_the_windows_contributions_sum_to_the_number_or_the_probability(name, n_classes):
    estimator, X = fitted(name, n_classes)
    model, values = estimator.model_, estimator.encode(X)
    for label in range(len(model.classes)) or [None]:
        found = contributions_of(model, values, label, Cancel())
        assert_allclose(
            found.average + found.values.sum(axis=1), model.predict(values)[:, label or 0], atol=1e-9
        )


@pytest.mark.parametrize(
    "model",
    [
        fv.RandomForestRegressor(20),
        fv.GradientBoostingRegressor(),
        fv.DecisionTreeRegressor(),
        fv.RandomForestClassifier(20),
    ],
)
def test_a_planted_interaction_ranks_first_though_other_columns_matter_more(model):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.uniform(-1, 1, (1500, 6)), columns=list("abcdef"))
    y = 1.5 * X["a"] + X["b"] + 2 * (X["c"] > 0) * X["d"] + random.normal(0, 0.1, 1500)
    if is_classifier(model):
        y = np.where(random.random(1500) < 0.3, X["a"] > 0, (X["c"] > 0) ^ (X["d"] > 0.3))
    pairs = fv.interactions(model.set_params(random_state=0).fit(X, y), X)
    assert set(pairs.iloc[0, :2]) == {"c", "d"} and pairs["strength"].is_monotonic_decreasing


def test_the_strength_of_a_pair_is_what_it_adds_beyond_its_columns_and_stumps_have_none():
    X = pd.DataFrame([(a, b) for a in (0, 1) for b in (0, 1)] * 10, columns=["a", "b"])
    y = 8 * X["a"] * X["b"]  # That is 2 + 2a + 2b + 2ab, with a and b as -1 or 1.
    assert fv.interactions(fv.DecisionTreeRegressor().fit(X, y), X)["strength"].tolist() == pytest.approx([2])
    assert fv.interactions(fv.GradientBoostingRegressor(max_depth=1).fit(X, y), X).empty


@pytest.mark.parametrize("name", ["forest-cart", "gradient-classes"])
def test_a_row_that_several_views_ask_for_gets_its_own_contributions_for_each_class(name):
    run = run_on(mixed_table(0, True).query("y != 'c'"), LEARNERS[name])
    for row, label in ((0, 0), (0, 1), (1, 1), (1, 0), (0, 0)):
        values = run.dataset.values[[row]]
        shared, own = (
            row_contributions(run, values, label, Cancel()),
            contributions_of(run.model, values, label, Cancel()),
        )
        assert_allclose(shared.values, own.values, atol=1e-12)
        assert (shared.average, shared.label) == (pytest.approx(own.average), label)
