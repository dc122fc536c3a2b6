from datetime import time

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.errors import DataError
from forestviz.table.schema import Column, Kind, kind_of
from forestviz.table.value_text import cut_text, value_text


@pytest.fixture
def column(load):
    def column(cells, **overrides):
        return load("x,y\n" + "".join(f"{cell},a\n" for cell in cells), **overrides).frame["x"]

    return column


@pytest.mark.parametrize("cells", [["00:05", "13:30"], ["0:05:00", "13:30:00.0"], ["12:05 AM", "1:30pm"]])
def test_times_read_the_same_however_they_are_spelled(column, cells):
    assert column([*cells, "NA", ""]).tolist() == [time(0, 5), time(13, 30), pd.NA, pd.NA]


@pytest.mark.parametrize("cell", ["2024-03", "2024/03", "2024M03", "3/2024", "Mar 2024", "2024年3月"])
def test_months_read_the_same_however_they_are_spelled(column, cell):
    assert column([cell, "1969-12", ""]).tolist() == [pd.Period("2024-03"), pd.Period("1969-12"), pd.NaT]


@pytest.mark.parametrize("cells", [["10:30", "25:10"], ["2010-11", "2011-12"], ["2024-03", "2024-13"]])
def test_what_only_resembles_times_or_months_stays_text(column, cells):
    assert column(cells).tolist() == cells


def test_a_declared_kind_names_an_odd_cell_and_takes_a_first_day_for_its_month(column):
    with pytest.raises(DataError, match=r"Line 3.*“soon” is not a time"):
        column(["10:30", "soon"], kinds={"x": "time"})
    assert column(["2024-03-01"], kinds={"x": "month"}).tolist() == [pd.Period("2024-03")]


@pytest.mark.parametrize(
    ("seen", "new", "rule"),
    [
        (["08:00", "09:00", "15:00", "16:00"], ["00:10", "11:59", "12:01", "23:00"], "12:00"),
        (
            ["2023-11", "2023-12", "2024-03", "2024-04"],
            ["1999-01", "2024-01", "2024-02", "2030-07"],
            "2024-01",
        ),
    ],
)
def test_values_that_training_did_not_see_are_cut_by_their_order(column, seen, new, rule):
    cells = column(seen)
    tree = fv.DecisionTreeClassifier().fit(cells.to_frame(), list("aabb"))
    assert tree.predict(column(new).to_frame()).tolist() == list("aabb")
    assert tree.predict(pd.DataFrame({"x": new})).tolist() == list("aabb")
    known = Column.of(cells).encode(cells)
    assert cut_text(Column.of(cells), known[1:3].mean(), known) == rule
    assert [value_text(Column.of(cells), value) for value in known] == seen
    with pytest.raises(DataError, match="soon"):
        tree.predict(pd.DataFrame({"x": ["soon"]}))


@pytest.mark.parametrize(("cell", "kind"), [("09:30:15.5", Kind.TIME), ("2024-03", Kind.MONTH)])
def test_a_column_survives_encoding_text_and_parquet(column, load, cell, kind):
    cells = column([cell, ""])
    assert kind_of(cells) is kind
    encoded = Column.of(cells).encode(cells)
    assert np.isnan(encoded[1])
    assert Column.of(cells).decode(encoded).equals(cells.array)
    assert fv.as_kind(fv.as_kind(cells, "category"), kind).equals(cells)
    assert load(cells.to_frame().to_parquet()).frame["x"].equals(cells)
