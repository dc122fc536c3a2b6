import weakref
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest

import forestviz as fv
from forestviz.learn.fit import fit
from tests.tables import mixed_table


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**8))


def test_a_forest_that_will_not_fit_is_refused_after_its_first_trees(little_memory):
    values = np.random.default_rng(0).random((5000, 3))
    assert len(fv.RandomForestRegressor(20).fit(values, values[:, 0]).trees_) == 20
    with pytest.raises(fv.SettingError, match=r"0\.1 GB is free\. Grow fewer trees"):
        fv.RandomForestRegressor(50_000).fit(values, values[:, 0])


def test_one_tree_that_will_not_fit_is_refused(little_memory):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(0, 3000, (20_000, 2))).astype(str)
    with pytest.raises(fv.SettingError, match="very many categories"):
        fv.DecisionTreeClassifier(algorithm="id3").fit(table, random.integers(0, 2, 20_000))


def test_a_forest_lets_go_of_the_encoded_table_and_can_have_it_again():
    table = mixed_table(0, True)
    X, y = table.drop(columns="y"), table["y"]
    fitted = fv.RandomForestClassifier(3, random_state=0).fit(X, y)
    training = replace(fitted.training_rows(X, y), rows=lambda: fitted.encode(X))
    encoded = weakref.ref(training.values)
    fit(training, fitted.history_.settings)
    assert encoded() is None
    np.testing.assert_array_equal(training.values, fitted.encode(X))
