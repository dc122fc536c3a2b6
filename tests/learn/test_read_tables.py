"""`read_table` tells an estimator how a file was written."""

import pandas as pd
import pytest

import forestviz as fv


@pytest.fixture
def table(tmp_path):
    rows = [f"{x}%;{x},5 kg;{'high' if x > 50 else 'low'}" for x in range(101)]
    (tmp_path / "first.csv").write_text("\n".join(["rate;mass;y", *rows]))
    return fv.read_table(tmp_path / "first.csv", missing=["-999"])


def fitted(table, name):
    return fv.DecisionTreeClassifier().fit(table[[name]], table["y"])


def test_a_percentage_is_the_same_in_text_and_in_a_sheet(table, tmp_path):
    table.assign(rate=table["rate"] / 100).to_excel(tmp_path / "sheet.xlsx", index=False)
    sheet = fv.read_table(tmp_path / "sheet.xlsx")
    assert fitted(table, "rate").score(sheet, sheet["y"]) == 1
    assert fitted(sheet, "rate").score(table, table["y"]) == 1
    assert fitted(table, "rate").encode(sheet[54:55]).tolist() == [[54]]
    assert fitted(table, "rate").encode(table[1:2]).tolist() == [[1]]


def test_text_is_read_with_the_marks_and_missing_values_of_the_file(table):
    values = fitted(table, "mass").encode(pd.DataFrame({"mass": ["1,500", "-999,0"]}))
    assert (values[0, 0], pd.isna(values[1, 0])) == (1.5, True)


def test_a_code_that_the_program_put_back_stays_a_number(table):
    table = table.assign(mass=table["mass"].where(table["rate"] > 5, -999))
    assert fitted(table, "mass").encode(table[:1]).tolist() == [[-999]]


def test_another_unit_is_named(table, tmp_path):
    (tmp_path / "other.csv").write_text("mass,y\n3 lb,low")
    with pytest.warns(fv.DataWarning, match="“mass” is in “lb”"):
        fitted(table, "mass").predict(fv.read_table(tmp_path / "other.csv"))
