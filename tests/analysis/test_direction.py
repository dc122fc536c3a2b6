import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.overview.findings import findings_of
from forestviz.workers import Cancel
from tests.tables import run_on


@pytest.fixture(scope="module")
def directions():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(-1, 1, (1200, 4)), columns=["up", "down", "hill", "noise"])
    table["town"] = rng.choice(["Bern", "Graz", "Linz"], 1200)
    table.loc[::300, "town"] = table.loc[1::300, "town"] = "Tiny"
    towns = table["town"].map({"Bern": 2, "Graz": 0, "Linz": -2, "Tiny": 9})
    table["y"] = 4 * table["up"] - 3 * table["down"] - 6 * table["hill"] ** 2 + towns
    run = run_on(table, fv.GradientBoostingRegressor(n_estimators=40, learning_rate=0.3))
    (found,) = findings_of(run, "", None, None, Cancel()).drivers
    return {each.column.name: each for each in found.main}


def test_planted_shapes_are_named_and_noise_is_not(directions):
    shapes = {name: each.shape for name, each in directions.items()}
    assert shapes == {"up": "rises", "down": "falls", "hill": "uneven", "town": "uneven"}


def test_the_ends_are_where_and_as_large_as_they_were_planted(directions):
    for end in (directions["down"].lowest, directions["down"].highest):
        assert abs(end.value) > 0.8
        assert end.mean == pytest.approx(-3 * end.value, abs=0.4)
    assert abs(directions["hill"].highest.value) < 0.3


def test_a_category_of_a_few_rows_is_not_quoted(directions):
    town = directions["town"]
    assert [town.column.categories[int(end.value)] for end in (town.lowest, town.highest)] == ["Linz", "Bern"]
