"""The `plot_` functions, judged by what their files hold."""

import gc
import re
import shutil
import sys
import threading
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import forestviz as fv
from forestviz.gui.look import theme
from forestviz.resources import DATA
from tests.gui.test_docs import run_examples
from tests.tables import mixed_table

pytestmark = pytest.mark.usefixtures("qapp")
SVG = "{http://www.w3.org/2000/svg}"
RANDOM = np.random.default_rng(0)
X = pd.DataFrame(
    {"across": RANDOM.random(200), "up": RANDOM.random(200), "count": RANDOM.integers(0, 6, 200)}
)
CORNER = pd.Series(np.where((X["across"] > 0.5) & (X["up"] > 0.5), "corner", "rest"), name="place")
NUMBER = pd.Series(10 * X["across"] + 5 * (X["count"] > 2) + RANDOM.normal(size=200), name="amount")


@pytest.fixture(scope="module")
def tree():
    return DecisionTreeClassifier(random_state=0).fit(X, CORNER)


@pytest.fixture(scope="module")
def booster():
    return xgboost.XGBClassifier(n_estimators=3, max_depth=2, n_jobs=1).fit(X, X["count"] > 2)


def parsed(drawn):
    return ElementTree.fromstring(drawn._repr_svg_())


def texts(drawn):
    return [each.text for each in parsed(drawn).iter(SVG + "text")]


def number(text):
    return float(text.replace("−", "-").rstrip("%"))


def test_a_tree_shows_its_librarys_splits_and_counts(tree):
    nodes, shown = tree.tree_, texts(fv.plot_tree(tree, X, CORNER))
    for node, size in enumerate(nodes.n_node_samples):
        if nodes.feature[node] < 0:
            assert f"{size} of {size}" in shown
        else:
            assert {X.columns[nodes.feature[node]], str(size), f"≤ {nodes.threshold[node]:.5g}"} <= set(shown)
    assert shown[-3:-1] == ["corner", "rest"] and shown[-1].endswith("predicting place")


def test_a_large_tree_shows_its_top_levels_unless_a_depth_is_given():
    model = fv.DecisionTreeRegressor().fit(X, NUMBER)

    def n_shown(drawn):
        hidden = [int(found[1]) for text in texts(drawn) if (found := re.fullmatch(r"\+(\d+) nodes", text))]
        return model.trees_[0].n_nodes - sum(hidden)

    assert n_shown(fv.plot_tree(model, X, NUMBER, depth=2)) == 7
    assert 7 < n_shown(model.trees_[0]) == n_shown(fv.plot_tree(model, X, NUMBER)) < 40


def test_a_tree_of_one_leaf_shows_its_answer():
    model = fv.DecisionTreeRegressor().fit(X, np.full(len(X), 7.25))
    assert {"7.25", "weight 200"} <= set(texts(model.trees_[0]))


def test_a_tree_alone_shows_its_cover_as_a_weight(booster):
    shown = texts(fv.load_model(booster).trees_[0])
    assert "[count<3]" in booster.get_booster().get_dump()[0]
    assert any(text.startswith("< 3") for text in shown)
    covers = booster.get_booster().trees_to_dataframe().query("Tree == 0 and Feature == 'Leaf'")["Cover"]
    weights = [number(text.removeprefix("weight ")) for text in shown if text.startswith("weight ")]
    np.testing.assert_allclose(weights, covers, atol=0.006)


def test_a_tree_alone_never_rounds_a_cut_up_to_a_value_beyond_it():
    model = fv.DecisionTreeClassifier().fit(pd.DataFrame({"x": [3 - 1e-9, 3]}), ["below", "at"])
    assert any(text.startswith("≤ 2.99999") and len(text) < 21 for text in texts(model.trees_[0]))


def test_names_are_whole_and_stay_text(monkeypatch):
    monkeypatch.setattr("forestviz.gui.look.chinese_font.has_chinese_font", lambda: True)
    names = ["年龄（周岁）", "How satisfied were you with <b>the service</b> &amp; the price?"]
    towns = ["Llanfairpwllgwyngyll", "北京市", "Aberystwyth", "Bangor", "Conwy"]
    table = pd.DataFrame({names[0]: X["up"], names[1]: np.resize(towns, len(X))})
    classes = np.where(table[names[1]] == "Conwy", "</svg>", np.where(X["up"] > 0.9, "高", "低"))
    model = fv.DecisionTreeClassifier().fit(table, classes)
    for drawn in (fv.plot_tree(model, table, classes), model.trees_[0]):
        assert {*names, "</svg>", "高"} <= set(texts(drawn))
        assert all(town in " ".join(texts(drawn)) for town in towns)
    for drawn in (fv.plot_surface(model, table, classes, *names), fv.surface(model, table, *names, size=8)):
        assert {*names, *towns, "</svg>"} <= set(texts(drawn))


@pytest.mark.parametrize("with_rows", [True, False])
def test_a_surface_has_each_class_where_it_is_predicted(tree, with_rows, tmp_path):
    arguments = (tree, X, CORNER, "across", "up") if with_rows else (fv.surface(tree, X, "across", "up", 32),)
    fv.plot_surface(*arguments, size=(400, 400)).save(tmp_path / "surface.png")
    image = QImage(str(tmp_path / "surface.png"))

    def is_orange(left, top):
        colours = [image.pixelColor(left + step, top + step) for step in range(0, 100, 5)]
        return np.median([colour.red() - colour.blue() for colour in colours]) > 0

    corners = [is_orange(left, top) for top in (130, 520) for left in (180, 600)]
    assert corners == [False, True, False, False]


def test_the_error_curves_follow_the_librarys_staged_predictions():
    model = GradientBoostingRegressor(n_estimators=7, random_state=0).fit(X[:150], NUMBER[:150])
    drawn = fv.plot_error(model, X[:150], NUMBER[:150], test=(X[150:], NUMBER[150:]))
    assert {"training", "test", "RMSE"} <= set(texts(drawn)) and "this tree" not in texts(drawn)
    paths = [re.findall(r",([\d.]+)", each.get("d")) for each in parsed(drawn).iter(SVG + "path")]
    heights = np.concatenate([np.array(path, float) for path in paths if len(path) == 7])
    errors = [
        root_mean_squared_error(NUMBER[rows], stage)
        for rows in (slice(150), slice(150, None))
        for stage in model.staged_predict(X[rows])
    ]
    assert np.corrcoef(heights, errors)[0, 1] == pytest.approx(-1, abs=1e-6)


@pytest.mark.parametrize(("label", "sign"), [(None, 1), (0, -1)])
def test_a_waterfall_has_xgboosts_own_contributions(booster, label, sign):
    own = sign * booster.get_booster().predict(xgboost.DMatrix(X), pred_contribs=True)[5]
    shown = texts(fv.plot_explanation(fv.explain(booster, X), row=5, label=label))
    after = dict(pairwise(shown))
    assert number(after[f"count = {X['count'][5]}"]) == pytest.approx(own[2], abs=0.006)
    assert number(after["Average"]) == pytest.approx(own[-1], abs=0.006)
    assert number(shown[-1]) == pytest.approx(own.sum(), abs=0.006)
    assert shown[0] == f"Raw score of {int(sign > 0)}"


def test_an_explanation_names_classes_that_the_trees_hold_in_another_order():
    table = mixed_table(0, True)
    classes = table.pop("y").astype(pd.CategoricalDtype(["c", "a", "b"], ordered=True))
    model = fv.RandomForestClassifier(3, max_depth=3, random_state=0).fit(table, classes)
    explanation, likely = fv.explain(model, table), model.predict(table)[0]
    shown = texts(fv.plot_explanation(explanation, row=0, max_columns=2))
    assert shown[-2:] == [f"Probability of {likely}", f"{model.predict_proba(table)[0].max():.1%}"]
    assert "2 other columns" in shown

    sizes = pd.Series(100 * np.abs(explanation.values[..., 2]).mean(axis=0), table.columns).nlargest(3)
    overview = fv.plot_explanation(explanation, label="c", max_columns=3)
    shown = texts(overview)
    assert shown[:2] == ["Drivers", "Probability of c"] and shown[2:8:2] == sizes.index.tolist()
    np.testing.assert_allclose([number(text) for text in shown[3:8:2]], sizes, atol=0.06)
    assert len(list(parsed(overview).iter(SVG + "circle"))) >= 3 * len(table)


def test_rows_may_come_in_any_form(tree):
    expected = texts(fv.plot_tree(tree, X, CORNER))
    assert texts(fv.plot_tree(tree, pl.from_pandas(X), pl.from_pandas(CORNER))) == expected
    assert texts(fv.plot_tree(tree, X.assign(place=CORNER), CORNER)) == expected
    assert texts(fv.plot_tree(tree, X.to_numpy(), CORNER.tolist()))[:-1] == expected[:-1]

    pipeline = make_pipeline(StandardScaler(), DecisionTreeClassifier(random_state=0)).fit(X, CORNER)
    assert "across" in texts(fv.plot_tree(pipeline, X.to_numpy(), CORNER))

    plane = X.rename(columns={"up": "y"})  # The name that a target gets if it has none.
    model = fv.DecisionTreeClassifier().fit(plane, CORNER.to_numpy())
    assert "y" in texts(fv.plot_tree(model, plane, CORNER.to_numpy()))


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda model: fv.plot_tree(model), "Give X and y"),
        (lambda model: fv.plot_tree(model, X, CORNER, tree=1), "has 1 tree"),
        (lambda model: fv.plot_tree(model, X, CORNER, depth=0), "depth must be"),
        (lambda model: fv.plot_tree(model, X, CORNER[1:]), "200 rows, but y has 199"),
        (lambda model: fv.plot_tree(model, X, CORNER[::-1]), "another order"),
        (lambda model: fv.plot_tree(fv.load_model(model).trees_[0], X, CORNER), "without rows"),
        (lambda model: fv.plot_surface(model, X, CORNER, "height"), "height"),
        (lambda model: fv.plot_surface(model, X, CORNER, "up", 1), "same column"),
        (lambda model: fv.plot_surface(model, X, CORNER, row=200), "none at position 200"),
        (lambda model: fv.plot_error(model, X, CORNER, score="rmse"), "auc"),
        (lambda model: fv.plot_error(model, X, CORNER, size=(6, 4)), "pixels"),
        (lambda model: fv.plot_error(model, X, CORNER, test=0.2), "pair"),
        (lambda model: fv.plot_explanation(fv.explain(model, X), label="edge"), "corner"),
        (lambda model: fv.plot_tree(model, X, CORNER).save("tree.gif"), r"\.svg, \.png or \.pdf"),
    ],
)
def test_a_mistake_is_named(tree, draw, cause):
    with pytest.raises((fv.DataError, fv.SettingError), match=cause):
        draw(tree)


def test_each_suffix_gives_its_format(tree, tmp_path):
    drawn = fv.plot_error(tree, X, CORNER)
    for name, start in (("a.svg", b"<svg"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")):
        drawn.save(str(tmp_path / name))
        assert (tmp_path / name).read_bytes().startswith(start)


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch):
    shutil.copytree(DATA, tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    run_examples("docs/notebook.md")
    assert not QImage("reasons.png").isNull()


def test_two_drawings_can_share_a_web_page_in_any_typeface(tree):
    drawings = [fv.plot_error(tree, X, CORNER, size=size) for size in ((400, 300), (600, 300))]
    first, second = (set(re.findall(r' id="(.*?)"', each._repr_svg_())) for each in drawings)
    assert first and first.isdisjoint(second)
    assert set(re.findall(r"url\(#(.*?)\)", drawings[0]._repr_svg_())) <= first
    for text in parsed(drawings[0]).iter(SVG + "text"):
        assert 3 < float(text.get("textLength")) / len(text.text) < 13


def test_a_plot_is_light_and_leaves_nothing_behind(tree, state_folder):
    light = fv.plot_surface(tree, X, CORNER)._repr_svg_()
    gc.collect()  # Earlier tests' widgets must not be destroyed while Qt's list of them is read.
    before = set(QApplication.allWidgets()), set(threading.enumerate())
    theme.adopt(dark=True)
    try:
        assert fv.plot_surface(tree, X, CORNER)._repr_svg_() == light
        fv.plot_explanation(fv.explain(tree, X))
        assert theme.is_dark()
    finally:
        theme.adopt(dark=False)
    assert set(QApplication.allWidgets()) <= before[0] and set(threading.enumerate()) <= before[1]
    assert not state_folder.exists()


def test_beside_another_qt_binding_nothing_is_drawn(tree, monkeypatch):
    monkeypatch.setitem(sys.modules, "PyQt5.QtCore", object())
    assert fv.load_model(tree).trees_[0]._repr_svg_() is None
    for call in (fv.explore, lambda: fv.plot_tree(tree, X, CORNER)):
        with pytest.raises(fv.DisplayError, match="PyQt5 is already loaded"):
            call()
