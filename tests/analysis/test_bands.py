"""No picture's size follows the number of categories."""

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.bands import OTHER, Bands
from forestviz.analysis.ensemble import dependence_on
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.surface.scenes import Scene, SurfaceChoice, predict_scene
from forestviz.analysis.surface.sketch import Sketch
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.table.schema import UNSEEN, Column, Kind
from forestviz.table.source import Source
from forestviz.workers import Cancel
from tests.tables import many_shops


def run_on(table, model):
    source = Source.of("shops", table)
    *_, run = run_fit(prepare(source, source.usual_task("y")), model.to_settings(), Cancel())
    return run


def painted(run, axes, ranges=None):
    scene = Scene.of(run, SurfaceChoice(axes=axes), None)
    return predict_scene(run, scene, "model", 0, ranges or scene.usual_ranges(), (60, 60), Cancel())


@pytest.fixture(scope="module")
def run():
    return run_on(many_shops(400), fv.DecisionTreeClassifier(many_values="textbook"))


def test_rare_and_unseen_values_share_the_last_band():
    column = Column("shop", Kind.CATEGORY, tuple(map(str, range(100))))
    bands = Bands.of(column, np.concatenate([np.arange(100.0), np.arange(40.0, 55)]))
    assert bands.shown.categories == (*map(str, range(40, 55)), OTHER)
    places = bands.place(np.array([40, 54, 0, 99, UNSEEN, np.nan]))
    np.testing.assert_array_equal(places, [0, 14, 15, 15, 15, np.nan])


def test_fifty_values_keep_a_band_each():
    column = Column("state", Kind.CATEGORY, tuple(map(str, range(50))))
    assert Bands.of(column, np.arange(50.0)).shown is column


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c45"])
def test_each_band_shows_the_prediction_for_its_values(algorithm):
    run = run_on(many_shops(400), fv.DecisionTreeClassifier(algorithm=algorithm, many_values="textbook"))
    surface_grid = painted(run, ("shop", None))
    bands = surface_grid.scene.bands[0]
    rows = np.repeat(run.dataset.typical, 15 + len(bands.sampled), axis=0)
    rows[:, 0] = [*bands.named, *bands.sampled]
    expected = run.model.predict(rows)
    np.testing.assert_allclose(
        surface_grid.values[0], [*expected[:15], expected[15:].mean(axis=0)], atol=1e-9
    )
    assert painted(run, ("x", "shop")).values.shape == (16, 60, 2)
    zoomed = painted(run, ("shop", None), ((2, 4), (0, 1)))
    np.testing.assert_allclose(zoomed.values[0], expected[2:5], atol=1e-9)


def test_ordered_levels_are_thinned_to_the_cells():
    table = many_shops(400)
    table["shop"] = pd.Categorical(table["shop"], ordered=True)
    surface_grid = painted(run_on(table, fv.DecisionTreeClassifier(max_depth=3)), ("x", "shop"))
    assert (surface_grid.values.shape, surface_grid.y_range) == ((60, 60, 2), (-0.5, 399.5))


def test_the_effect_has_the_same_bands(run):
    dependence = dependence_on(run, 0, Cancel())
    on_surface = painted(run, ("shop", None)).scene.bands[0].shown
    assert sorted(dependence.bands.shown.categories) == sorted(on_surface.categories)
    assert dependence.grid.tolist() == list(range(16))
    assert dependence.mean[:15, 1].round().tolist() == [shop % 2 for shop in range(15)]
    assert 0.2 < dependence.mean[15, 1] < 0.8


def test_a_nodes_region_is_made_of_bands(run):
    routed, bands = (
        RoutedTree(run, 0, False, Cancel()),
        dependence_on(run, 0, Cancel()).bands,
    )
    regions = sorted(routed.region(child, 0, bands) for child in routed.tree.children(0))
    assert [(region[0], region[-1]) for region in regions] == [
        ((-0.5, 0.5), (13.5, 15.5)),
        ((0.5, 1.5), (14.5, 15.5)),
    ]


def test_the_brush_paints_the_value_that_a_band_names(run):
    source = run.dataset.source
    sketch = Sketch.over(painted(run, ("x", "shop")).scene, source, run.dataset.task)
    sketch = sketch.add(np.array([[0.0, 3.2], [0.0, 15.1]]), "yes")
    assert sketch.places()[-2:, 1].tolist() == [3, 15]
    assert sketch.source.frame["shop"].iloc[-2] == sketch.axes[1].shown.categories[3]
    moved = sketch.move(0, np.array([1.5, 15.2])).source.frame
    assert moved.loc[0, ["shop", "x"]].tolist() == [source.frame.loc[0, "shop"], 1.5]


def test_the_public_surface_keeps_a_value_for_each_category():
    table = many_shops(50_000)
    model = fv.DecisionTreeClassifier(algorithm="id3", max_depth=1).fit(table[["shop", "x"]], table["y"])
    surface = fv.surface(model, table, "x", "shop", size=4)
    assert surface.values.shape == (50_000, 4, 2)
    rows = pd.DataFrame({"shop": surface.ys, "x": 0.0})
    np.testing.assert_allclose(surface.values[:, 0], model.predict_proba(rows), atol=1e-9)


def sorted_names(names, targets, are_classes=False, kind=Kind.CATEGORY):
    """`targets` has a list for each name."""
    values = np.repeat(np.arange(float(len(names))), [len(each) for each in targets])
    bands = Bands.of(Column("c", kind, names), values)
    return bands.sorted_by(values, np.concatenate(targets), are_classes).shown.categories


def test_categories_are_sorted_by_their_mean_target_and_those_without_rows_come_last():
    assert sorted_names(("a", "b", "c", "d"), [[], [9, 1], [-2], [4]]) == ("c", "d", "b", "a")


def test_categories_with_the_same_commonest_class_lie_together():
    classes = [[0, 0, 0, 2, 2], [1, 1, 0], [2], [0]]
    assert sorted_names(("a", "b", "c", "d"), classes, are_classes=True) == ("d", "a", "b", "c")


@pytest.mark.parametrize(
    ("names", "kind"), [(("low", "medium", "high"), Kind.CATEGORY), (("z", "a", "m"), Kind.ORDERED)]
)
def test_levels_that_have_an_order_keep_it(names, kind):
    assert sorted_names(names, [[3], [1], [2]], kind=kind) == names


def test_sorted_bands_show_their_own_predictions_and_regions():
    table = pd.DataFrame({"shop": list("abcd") * 20, "y": [30.5, 10.5, 40.5, 0.5] * 20})
    run = run_on(table, fv.DecisionTreeRegressor())
    surface_grid = painted(run, ("shop", None))
    bands, routed = surface_grid.scene.bands[0], RoutedTree(run, 0, False, Cancel())
    assert bands.shown.categories == ("d", "b", "a", "c")
    np.testing.assert_allclose(surface_grid.values.ravel(), [0.5, 10.5, 30.5, 40.5])
    np.testing.assert_array_equal(bands.place(np.array([0, 3, UNSEEN, np.nan])), [2, 0, UNSEEN, np.nan])
    regions = sorted(routed.region(child, 0, bands) for child in routed.tree.children(0))
    assert regions == [[(-0.5, 1.5)], [(1.5, 3.5)]]
