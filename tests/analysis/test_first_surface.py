"""The surface that is shown at first says what the model does."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.fit.axes import first_surface
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.surface.agreement import RowsOnAxis, agreement
from forestviz.analysis.surface.reading import hidden_class, other_columns_matter
from forestviz.analysis.surface.scenes import Scene, SurfaceChoice
from forestviz.table.source import Source
from forestviz.workers import Cancel

FOREST = {"n_estimators": 20, "random_state": 0}


def run_on(table, model):
    source = Source.of("table", table)
    task = replace(source.usual_task(table.columns[-1]), classify=model.to_settings().classify)
    *_, run = run_fit(prepare(source, task), model.to_settings(), Cancel())
    return run


def uniform(names, n_rows=1200):
    return pd.DataFrame(np.random.default_rng(0).uniform(size=(n_rows, len(names))), columns=list(names))


def scene_of(run, axes, mode="typical"):
    return Scene.of(run, SurfaceChoice(mode=mode, axes=axes), None)


@pytest.fixture(scope="module")
def rare():
    """A typical row never has the class, since that also takes a high c."""
    table = uniform("abc")
    table["y"] = np.where((table.a > 0.4) & (table.b > 0.4) & (table.c > 0.7), "yes", "no")
    return run_on(table, fv.RandomForestClassifier(**FOREST))


@pytest.mark.parametrize(
    "model",
    [
        fv.DecisionTreeClassifier(),
        fv.RandomForestClassifier(**FOREST),
        fv.GradientBoostingClassifier(**FOREST),
    ],
)
def test_iris_is_shown_over_its_petals(model):
    run = run_on(pd.read_csv("data/iris.csv"), model)
    assert (set(run.axes), run.surface_mode) == ({"petal_length", "petal_width"}, "typical")


def test_a_copy_of_a_column_and_a_flag_are_passed_over():
    table = (
        uniform("abc").eval("copy = 2 * a").assign(flag=lambda rows: (rows.c > 0.5) * 1.0).drop(columns="c")
    )
    table["y"] = 2 * table.a + table.b + 0.6 * table.flag
    axes = run_on(table, fv.RandomForestRegressor(**FOREST)).axes
    assert set(axes) in ({"a", "b"}, {"copy", "b"})


def test_a_few_names_go_on_the_upright_axis():
    table = uniform("a").assign(shop=list("pqrs") * 300)
    table["y"] = table.a + 5 * (table.shop == "q")
    assert run_on(table, fv.DecisionTreeRegressor(max_depth=4)).axes == ("a", "shop")


def test_the_average_is_chosen_where_a_slice_would_be_flat():
    table = uniform("abcdefgh", 3000)
    is_usual = (table[list("cdefgh")] < 0.8).all(axis=1)
    table["y"] = np.where(is_usual, 0, table.a - table.b)
    run = run_on(table, fv.DecisionTreeRegressor())
    assert (set(run.axes), run.surface_mode) == ({"a", "b"}, "average")


def test_the_test_rows_have_no_say(rare):
    dataset = rare.dataset
    is_test = np.arange(len(dataset.targets)) >= dataset.n_training
    blanked = replace(
        dataset,
        values=np.where(is_test[:, None], np.nan, dataset.values),
        targets=np.where(is_test, np.nan, dataset.targets),
    )
    assert first_surface(blanked, rare.model) == (rare.axes, rare.surface_mode)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("scale", [0, 1e150])
def test_a_constant_or_huge_target_and_columns_that_never_meet_still_get_axes(scale):
    table = uniform("ab", 100)
    table["y"] = table.a * scale
    table["a"], table["b"] = table.a.where(table.index < 50), table.b.where(table.index >= 50)
    assert set(run_on(table, fv.DecisionTreeRegressor()).axes) == {"a", "b"}


def test_agreement_equals_its_definition_and_leaves_out_blanks(rare):
    model, values, typical = rare.model, rare.dataset.values[:80].copy(), rare.dataset.typical
    values[:5, 0] = np.nan
    own, sliced = model.predict(values), values.copy()
    sliced[:, 1] = typical[0, 1]
    missed = np.square(own - model.predict(sliced))[5:].mean(axis=0).sum()
    x, y = (RowsOnAxis.of(feature, values[:, feature]) for feature in (0, 2))
    assert agreement(model, own, typical, x, y, Cancel()) == pytest.approx(1 - missed / own[5:].var(0).sum())


def test_other_columns_matter_only_if_the_model_leans_on_them():
    table = uniform("abc")
    table["y"] = table.a + table.b
    run = run_on(table, fv.DecisionTreeRegressor())
    assert not other_columns_matter(run, scene_of(run, ("a", "b")), Cancel())
    assert other_columns_matter(run, scene_of(run, ("a", "c")), Cancel())
    assert other_columns_matter(run, scene_of(run, ("a", None)), Cancel())


def test_a_class_is_hidden_if_it_wins_nowhere(rare):
    assert hidden_class(rare, scene_of(rare, ("a", "b"), "average"), Cancel()) == 1
    assert hidden_class(rare, scene_of(rare, ("a", "c")), Cancel()) is None
