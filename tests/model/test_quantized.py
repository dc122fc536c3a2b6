"""Rows as vector lanes must get exactly what following each row down each tree gives."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import forestviz as fv
from forestviz.kernels.quantized import CUTS_PER_PLANE, LANES
from forestviz.model.quantized import add_up_quantized, quantize
from tests.model.rows import awkward_rows
from tests.tables import mixed_table


@pytest.fixture(autouse=True)
def whatever_it_costs(monkeypatch):
    monkeypatch.setattr("forestviz.model.quantized._PLANE_COST", 0)
    monkeypatch.setattr("forestviz.model.quantized._STEP_COST", 0)


def assert_same_totals(model, values):
    expected, totals = np.ones((2, len(values), model.n_totals))
    for tree, tree_weight in zip(model.trees, model.tree_weights, strict=True):
        tree.add_to(expected, values, tree_weight)
    add_up_quantized(quantized := quantize(model.trees, model.tree_weights), values, totals)
    assert_array_equal(totals, expected)
    return quantized


@pytest.mark.parametrize("seed", range(12))
def test_boosted_trees_of_every_kind_of_column(seed):
    random, classify = np.random.default_rng(seed), seed % 2 == 0
    table = mixed_table(seed, classify, 400)
    table["name"] = table["y"].astype(str).str[:3] + pd.Series(random.integers(0, 25, 400)).astype(str)
    settings = [{"max_depth": 6}, {"ccp_alpha": 1e-3}, {"max_leaf_nodes": 9, "max_depth": None}][seed % 3]
    learner = fv.GradientBoostingClassifier if classify else fv.GradientBoostingRegressor
    model = learner(8, many_values="textbook", **settings).fit(table.drop(columns="y"), table["y"]).model_
    assert_same_totals(model, awkward_rows(model, [1, LANES, 2 * LANES + 7][seed // 4], random))


def test_a_column_with_more_cuts_than_a_byte_holds():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(3000, 1)), random.normal(size=3000)
    model = fv.RandomForestRegressor(20, max_depth=8).fit(X, y).model_
    quantized = assert_same_totals(model, awkward_rows(model, 4000, random))
    assert len(quantized.levels) > 2 * CUTS_PER_PLANE


def test_trees_without_a_split():
    model = fv.GradientBoostingRegressor(2).fit([[1.0], [1.0]], [1.0, 2.0]).model_
    assert_same_totals(model, np.zeros((3, 1)))


def test_a_tree_with_more_leaves_than_a_byte_holds_is_followed_row_by_row():
    X = np.arange(300.0)[:, None]
    fitted = fv.DecisionTreeRegressor().fit(X, X[:, 0])
    assert fitted.model_.quantized is None
    assert_array_equal(fitted.predict(X), X[:, 0])
