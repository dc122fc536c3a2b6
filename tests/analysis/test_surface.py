import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier

import forestviz as fv
from forestviz.analysis.surface.grid_prediction import Axis, predict_grid
from forestviz.analysis.surface.subjects import disagreement, one_tree
from forestviz.workers import Cancel
from tests.tables import LEARNERS, mixed_table

AXES = [("length", "count"), ("colour", "length"), ("town", "colour"), ("count", None)]


def fitted(name, seed=0):
    table = mixed_table(seed, is_classifier(LEARNERS[name]))
    X = table.drop(columns="y")
    return clone(LEARNERS[name]).fit(X, table["y"]), X


def predict_each_cell(model, background, x, y, surface):
    """Predict every cell for every background row, the slow way."""
    cells = pd.MultiIndex.from_product([[0] if y is None else surface.ys, surface.xs]).to_frame(index=False)
    rows = background.loc[background.index.repeat(len(cells))].reset_index(drop=True)
    rows[x] = np.tile(cells[1], len(background))
    if y is not None:
        rows[y] = np.tile(cells[0], len(background))
    predictions = model.predict_proba(rows) if is_classifier(model) else model.predict(rows)
    return predictions.reshape(len(background), *surface.values.shape).mean(axis=0)


# The grid repeats one row, so its blank or unseen value fills a whole column.
@pytest.mark.filterwarnings("ignore::forestviz.table.data_warnings.DataWarning")
@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("seed", range(2))
def test_a_surface_equals_the_predictions_on_its_grid(name, seed):
    model, X = fitted(name, seed)
    some = X.iloc[:25].copy()
    some.loc[3, "town"] = "never seen"
    with_blanks = int(some.isna().sum(axis=1).argmax())
    for x, y in AXES:
        average = fv.surface(model, some, x, y, size=17, mode="average")
        np.testing.assert_allclose(average.values, predict_each_cell(model, some, x, y, average), atol=1e-9)
        for row in (0, 3, with_blanks):
            slice_ = fv.surface(model, some, x, y, size=17, row=row)
            np.testing.assert_allclose(
                slice_.values, predict_each_cell(model, some.iloc[[row]], x, y, slice_), atol=1e-9
            )


def test_the_default_slice_is_through_the_medians_and_commonest_values():
    model, X = fitted("forest-number")
    typical = {"length": 0.0, "colour": "red", "count": X["count"].median(), "town": X["town"].mode()[0]}
    surface = fv.surface(model, X, "length", "colour", size=32)
    assert surface.values.shape == (4, 32)
    assert list(surface.ys) == ["blue", "green", "grey", "red"]
    assert (surface.xs[0], surface.xs[-1]) == (X["length"].min(), X["length"].max())
    np.testing.assert_allclose(
        surface.values, predict_each_cell(model, pd.DataFrame([typical]), "length", "colour", surface)
    )
    np.testing.assert_allclose(
        fv.surface(model, X, "length", "colour", size=32, row=typical).values, surface.values
    )


def test_an_average_over_a_sample_says_so_and_names_its_rows():
    model, X = fitted("forest-cart")
    surface = fv.surface(model, X, "length", "count", size=8, mode="average", max_rows=20)
    assert surface.caption == "Average over a sample of 20 of 240 rows"
    np.testing.assert_allclose(
        surface.values, predict_each_cell(model, X.iloc[surface.rows], "length", "count", surface)
    )


def test_dates_and_arrays_make_axes():
    X = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=60), "noise": np.arange(60) % 7})
    model = fv.DecisionTreeRegressor().fit(X, np.arange(60) > 30)
    surface = fv.surface(model, X, "day", "noise", size=9)
    assert surface.xs[0] == np.datetime64("2024-01-01")
    np.testing.assert_allclose(surface.values, predict_each_cell(model, X[:1], "day", "noise", surface))

    values = np.random.default_rng(0).random((50, 3))
    model = fv.RandomForestRegressor(3).fit(values, values[:, 2])
    np.testing.assert_array_equal(
        fv.surface(model, values, 2, 0).values, fv.surface(model, values, "x2", "x0").values
    )


def test_a_very_deep_tree_is_painted():
    X = pd.DataFrame({"x": np.arange(6000.0)})
    model = fv.DecisionTreeClassifier().fit(X, np.arange(6000) % 2)
    np.testing.assert_array_equal(fv.surface(model, X, "x", size=6000).values[:, 1], np.arange(6000) % 2)


@pytest.mark.parametrize(
    "name", ["forest-cart", "forest-c45", "adaboost-id3", "forest-number", "adaboost-number"]
)
def test_disagreement_and_single_trees_match_the_trees_own_predictions(name):
    estimator, X = fitted(name)
    model, background = estimator.model_, estimator.encode(X[X["town"].isna()][:1])
    x, y = Axis(0, np.linspace(-2, 2, 11)), Axis(1, np.arange(9.0))
    grid = np.tile(background, (99, 1))
    grid[:, 0], grid[:, 1] = np.tile(x.cells, 9), np.repeat(y.cells, 11)
    outputs, tree_weights = (
        np.array([tree.predict(grid) for tree in model.trees]),
        np.array(model.tree_weights),
    )
    if model.classes:
        votes = np.round(outputs, 9).argmax(axis=2)
        expected = (
            1 - np.max([tree_weights @ (votes == label) for label in range(3)], axis=0) / tree_weights.sum()
        )
    else:
        expected = np.sqrt(
            tree_weights
            @ (outputs[..., 0] - tree_weights @ outputs[..., 0] / tree_weights.sum()) ** 2
            / tree_weights.sum()
        )
    np.testing.assert_allclose(
        predict_grid(disagreement(model), background, x, y, Cancel()).ravel(), expected, atol=1e-6
    )
    np.testing.assert_allclose(
        predict_grid(one_tree(model, 2), background, x, y, Cancel()).reshape(99, -1), outputs[2], atol=1e-9
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": "height"}, "no column “height”"),
        ({"x": "length", "y": "length"}, "same column"),
        ({"x": "length", "mode": "mean"}, "'slice' or 'average'"),
        ({"x": "length", "size": 0}, "size must be"),
        ({"x": "length", "y": "count", "size": 10**5}, "Lower `size`"),
        ({"x": "length", "row": 999}, "position 999"),
    ],
)
def test_a_bad_request_names_its_fault(arguments, message):
    with pytest.raises(ValueError, match=message):
        fv.surface(*fitted("tree-cart"), **arguments)
