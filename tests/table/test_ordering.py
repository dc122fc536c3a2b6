import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.table.ordering import known_order
from forestviz.table.source import Source

SIZES = ["small", "medium", "large"]


@pytest.mark.parametrize(
    "levels",
    [
        "January|February|April|December",
        "JAN|feb|Sept.|Oct",
        "Mon|Tues|Thu|Sunday",
        "周一|周三|周五",
        "low|medium|high|unknown",
        "Very_Low|low|med|very-high",
        "S|M|L|XL",
        "Strongly disagree|Disagree|Neutral|Agree|Strongly agree",
        "never|sometimes|always",
        "2|4+|10|more",
        "<18|18-24|25-64|over 65",
        "<=50K|>50K",
        "$900|$5,000|10-20k|$30k",
        "-5|-1.5|0|1e3",
        "(0, 5]|(5, 10]|(10, 50]",
    ],
)
def test_known_levels_are_listed_in_their_own_order(levels, tmp_path):
    levels = levels.split("|")
    table = pd.DataFrame({"x": sorted(levels) * 2, "y": 1})
    table.to_csv(path := tmp_path / "table.csv", index=False)
    read = fv.read_table(path, kinds={"x": "category"})
    for frame in (read, Source.of("", table).frame, Source.of("", table.astype("category")).frame):
        assert frame["x"].cat.categories.tolist() == levels
        assert frame["x"].tolist() == table["x"].tolist()
        assert not frame["x"].cat.ordered


@pytest.mark.parametrize("levels", ["red|green", "May|Zoe", "high|normal", "F|M", "1st|crew", "low|unknown"])
def test_other_levels_have_no_known_order(levels):
    assert known_order(levels.split("|")) is None


def test_a_column_is_declared_ordered_in_several_ways(tmp_path):
    table = pd.DataFrame({"size": ["large", "small", None, "medium"], "n": [10, 2, 2, 1]})
    table.to_csv(path := tmp_path / "table.csv", index=False)
    read = fv.read_table(path, kinds={"size": "ordered", "n": "ordered"})
    for name, levels in {"size": SIZES, "n": ["1", "2", "10"]}.items():
        assert read[name].cat.ordered
        assert read[name].cat.categories.tolist() == levels
        pd.testing.assert_series_equal(fv.as_kind(table[name], "ordered"), read[name])
    assert fv.as_kind(read["n"], "number").tolist() == [10, 2, 2, 1]
    assert not fv.as_kind(read["size"], "category").cat.ordered


def test_parquet_keeps_a_declared_order(tmp_path):
    grades = pd.Series(pd.Categorical(["a", "c", None, "a"], ["c", "b", "a"], ordered=True), name="grade")
    grades.to_frame().to_parquet(path := tmp_path / "table.parquet", row_group_size=2)
    pd.testing.assert_series_equal(fv.read_table(path)["grade"], grades)


@pytest.mark.parametrize(
    ("kind", "levels", "cause"),
    [
        ("ordered", ["a"], "holds “b”"),
        ("ordered", ["a", "b", "a"], "twice"),
        ("category", ["a", "b"], "Only"),
    ],
)
def test_levels_that_do_not_fit_are_refused(kind, levels, cause):
    with pytest.raises(fv.DataError, match=cause):
        fv.as_kind(pd.Series(["a", "b"]), kind, levels)


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c45"])
def test_an_ordered_column_is_cut_like_a_number(algorithm):
    X = pd.DataFrame({"size": pd.Categorical(SIZES * 10, SIZES, ordered=True)})
    model = fv.DecisionTreeClassifier(algorithm=algorithm).fit(X, X["size"] == "large")
    first, second = model.trees_[0].to_text().splitlines()
    assert first.startswith("size ≤ medium")
    assert second.startswith("size > medium")
    np.testing.assert_equal(model.encode(pd.DataFrame({"size": ["large", "vast"]})), [[2], [np.nan]])
    assert fv.surface(model, X, "size").xs.tolist() == SIZES


def test_a_known_order_alone_keeps_a_branch_per_value():
    X = pd.DataFrame({"size": SIZES * 10})
    text = fv.DecisionTreeClassifier(algorithm="id3").fit(X, X["size"] == "medium").trees_[0].to_text()
    assert [line.split(":")[0] for line in text.splitlines()] == [f"size is {size}" for size in SIZES]


def test_an_edit_cuts_an_ordered_column_at_a_position():
    X = pd.DataFrame({"size": pd.Categorical(SIZES * 10, SIZES, ordered=True)})
    model = fv.DecisionTreeClassifier(edits=[fv.Edit(0, (), "size", cut=0)]).fit(X, X["size"] == "large")
    assert model.trees_[0].to_text().startswith("size ≤ small")


def test_probabilities_follow_the_sorted_classes_whatever_the_trees_order():
    X = pd.DataFrame({"x": [0.0, 1.0, 2.0] * 20})
    y = pd.Series(pd.Categorical(SIZES * 20, SIZES))
    model = fv.RandomForestClassifier(20, oob_score=True, random_state=0).fit(X, y)
    assert model.trees_[0].classes == tuple(SIZES)
    assert model.classes_.tolist() == sorted(SIZES)
    assert model.predict(X).tolist() == list(model.staged_predict(X))[-1].tolist() == y.tolist()
    staged = list(model.staged_predict_proba(X))[-1]
    for found in (model.predict_proba(X), staged, model.oob_decision_function_):
        assert model.classes_[found.argmax(axis=1)].tolist() == y.tolist()
    np.testing.assert_allclose(fv.surface(model, X, "x", size=3).values, model.predict_proba(X[:3]))
