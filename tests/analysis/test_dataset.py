from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forestviz import DataError
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.surface.scenes import Scene
from forestviz.table.source import Source


def prepared(columns, target=None, **task):
    source = Source.of("table", pd.DataFrame(columns))
    return prepare(source, replace(source.usual_task(target), **task))


def test_identifiers_free_text_and_constants_are_left_out_at_first():
    n = np.arange(200)
    columns = {
        "id": n + 1,
        "order_no": n * 7 + 1000,
        "name": [f"name {each}" for each in n],
        "same": 1,
        "blank": np.nan,
    }
    dataset = prepared({**columns, "price": n * 7 + 1000, "y": n // 100})
    assert dataset.schema.names == ["price"]
    assert [dataset.source.traits[name].flaw for name in columns] == ["identifier"] * 3 + [
        "constant",
        "empty",
    ]


def test_a_counting_column_is_used_when_it_is_the_only_one():
    assert prepared({"x": np.arange(100), "y": np.arange(100) % 2}).schema.names == ["x"]


@pytest.mark.parametrize(
    ("target", "classes"),
    [
        ([0, 1], ("0", "1")),
        ([10.0, 9.0, 2.0], ("2", "9", "10")),
        ([True, False], ("False", "True")),
        (np.arange(30) / 4, ()),
    ],
)
def test_the_task_follows_from_the_target(target, classes):
    assert prepared({"x": np.arange(60) / 3, "y": np.resize(target, 60)}).classes == classes


def test_the_default_target_is_the_last_column_that_could_be_one():
    columns = {"x": np.arange(20) / 3, "y": np.arange(20) % 2, "day": pd.date_range("2024-01-01", periods=20)}
    assert prepared(columns).task.target == "y"


def test_each_class_gives_its_share_of_test_rows_but_never_its_only_row():
    dataset = prepared({"x": np.arange(201) / 3, "y": ["a"] * 160 + ["b"] * 40 + ["c"]})
    assert np.bincount(dataset.targets[dataset.n_training :].astype(int), minlength=3).tolist() == [40, 10, 0]
    assert sorted(dataset.table_rows) == list(range(201))
    assert dataset.classes == ("a", "b", "c")
    assert "“c”" in str(dataset.notices[0])


def test_rows_left_out_infinite_values_and_lone_classes_are_noticed():
    dataset = prepared(
        {"x": [1, np.inf, 3, -np.inf, 5, 6], "w": [1, 1, 1, 1, 0, 1], "y": [*"aaaaa", None]}, "y", weight="w"
    )
    assert dataset.table_rows.tolist() == [0, 1, 2, 3]
    assert tuple(map(str, dataset.notices)) == (
        "1 row is left out, because the target is missing.",
        "1 row is left out, because the weight is 0.",
        "Infinite values count as missing, in x.",
        "Every row is “a”, so there is nothing to learn.",
    )
    assert np.isfinite(Scene(dataset, 0, None, "whole", None).usual_ranges()).all()


def test_a_category_that_only_test_rows_have_is_unknown_to_the_model_and_noticed():
    columns = {"colour": np.array(["red", "blue"] * 40, object), "y": np.arange(80) % 2}
    columns["colour"][prepared(columns).table_rows[-1]] = "green"
    dataset = prepared(columns)
    assert dataset.schema[0].categories == ("blue", "red")
    assert "1 test row has a category that no training row has, in colour." in str(dataset.notices[0])


@pytest.mark.parametrize(
    ("columns", "task", "message"),
    [
        ({"x": [1, 1], "y": [0, 1]}, {}, "No usable column.*“x” is constant"),
        ({"y": [0, 1]}, {}, "at least one more column"),
        ({"x": [1, 2], "y": [0, 1]}, {"target": "z"}, "no column “z”"),
        ({"x": [1, 2], "y": [np.nan, np.nan]}, {"target": "y"}, "“y” is empty"),
        ({"x": [1, 2], "y": ["a", "b"]}, {"classify": False}, "holds text"),
        ({"x": [1, 2], "w": [1, -1], "y": [0, 1]}, {"weight": "w"}, "“w” is negative in row 2"),
        ({"x": np.arange(1001) / 2, "y": np.arange(1001) / 2}, {"classify": True}, "limit is 1,000 classes"),
    ],
)
def test_an_unusable_question_names_the_cause(columns, task, message):
    with pytest.raises(DataError, match=message):
        prepared(columns, **task)


def test_huge_whole_numbers_stay_distinct_and_infinity_is_missing():
    traits = Source.of(
        "table", pd.DataFrame({"key": 2**60 + np.arange(20), "x": [np.inf, *range(19)]})
    ).traits
    assert (traits["key"].n_distinct, traits["key"].flaw) == (20, "identifier")
    assert (traits["x"].n_distinct, traits["x"].n_missing) == (19, 1)


@pytest.mark.parametrize("notes", [["called"], ["called", "wrote"]])
def test_a_column_that_is_nearly_blank_is_not_the_usual_target(notes):
    table = pd.DataFrame(
        {"x": np.arange(10) / 3, "y": ["a", "b"] * 5, "notes": pd.Series(notes).reindex(range(10))}
    )
    assert Source.of("table", table).usual_task().target == "y"
