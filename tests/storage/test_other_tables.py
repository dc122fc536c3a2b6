"""A saved model reads another table as its training table was read."""

import gzip
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlwt
from numpy.testing import assert_array_equal

import forestviz as fv
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.learn.settings import Settings
from forestviz.storage.project import Project, save_project
from forestviz.storage.spreadsheet import write_rows
from forestviz.table.data_warnings import DataWarning
from forestviz.table.reading import load_table
from forestviz.table.source import Origin, Source
from forestviz.workers import Cancel

FIXTURES = Path(__file__).parent / "fixtures"


def trained_on(path, **overrides):
    """A project, saved and opened again, whose tree knows the file's rows by heart."""
    source = Source.read(load_table(path, **overrides), Origin(path, overrides).stamped())
    task = replace(source.usual_task("y"), classify=True, ignored=frozenset(), held_out=0)
    run = list(run_fit(prepare(source, task), Settings("tree"), Cancel()))[-1]
    save_project(saved := path.with_name("saved.forestviz"), Project(run.recipe, run))
    return fv.open_project(saved)


@pytest.fixture
def write(tmp_path):
    def write_lines(name, *lines):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    return write_lines


def one_table(random, n_rows=40):
    table = pd.DataFrame(
        {
            "flag": random.random(n_rows) < 0.5,
            "rooms": random.choice(["1", "2", "4+"], n_rows),
            "zip": random.choice(["02134", "00501", "10001"], n_rows),
            "test": random.choice(["+ve", "-ve"], n_rows),
            "city": random.choice(["Zürich", "Genève", "Besançon", None], n_rows),
            "price": random.integers(100, 900_000, n_rows) / 100,
            "rate": random.integers(0, 101, n_rows),
            "day": pd.Timestamp("2024") + pd.to_timedelta(random.integers(0, 365, n_rows), "D"),
            "hour": pd.Timestamp("2024") + pd.to_timedelta(random.integers(0, 1440, n_rows), "min"),
            "month": random.choice(pd.date_range("2023", periods=24, freq="MS"), n_rows),
            "y": random.random(n_rows) < 0.5,
        }
    )
    return table.assign(price=table["price"].mask(random.random(n_rows) < 0.1))


def spellings(decimal):
    """By column, the ways in which people and programs write it."""

    def marks(text):
        return text.translate(str.maketrans(".,", ",.")) if decimal == "," else text

    truths = [str, int, lambda cell: str(cell).upper(), lambda cell: "yes" if cell else "no"]
    return {
        "flag": truths,
        "rooms": [str, lambda cell: cell if cell == "4+" else marks(f"{cell}.0")],
        "zip": [str, int],
        "test": [str, lambda cell: f"'{cell}"],
        "city": [str, str.upper],
        "price": [float, lambda cell: marks(f"{cell:,.2f}"), lambda cell: marks(f"${cell:.2f}")],
        "rate": [lambda cell: f"{cell}%", lambda cell: cell / 100],
        "day": [pd.Timestamp, *(f"{{:{each}}}".format for each in ("%d/%m/%Y", "%m/%d/%y", "%d %b %Y"))],
        "hour": ["{:%H:%M}".format, "{:%H:%M:%S}".format, "{:%I:%M %p}".format],
        "month": ["{:%Y-%m}".format, "{:%b %Y}".format, pd.Timestamp],
        "y": truths,
    }


def write_xls(table, path):
    book, style = xlwt.Workbook(), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    scored_table = book.add_sheet("Data")
    for row, cells in enumerate([list(table), *table.astype(object).to_numpy()]):
        for place, cell in enumerate(cells):
            if isinstance(cell, pd.Timestamp):
                scored_table.write(row, place, cell, style)
            elif not pd.isna(cell):
                scored_table.write(row, place, cell)
    book.save(path)


def write_arff(table, path):
    kinds = {name: "numeric" if cells.dtype.kind in "if" else "string" for name, cells in table.items()}
    head = "".join(f"@attribute {name} {kind}\n" for name, kind in (kinds | {"day": "date"}).items())
    rows = [
        ",".join(
            "?" if pd.isna(cell) else str(cell) if kinds[name] == "numeric" else f'"{cell}"'
            for name, cell in row.items()
        )
        for row in table.to_dict("records")
    ]
    path.write_text(f"@relation rows\n{head}@data\n" + "\n".join(rows), encoding="utf-8")


FORMATS = {
    "comma.csv": lambda table, path: table.to_csv(path, index=False),
    "semicolon.csv": lambda table, path: table.to_csv(path, index=False, sep=";", decimal=","),
    "utf-16.tsv": lambda table, path: table.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "bar.gz": lambda table, path: path.write_bytes(
        gzip.compress(table.to_csv(index=False, sep="|").encode())
    ),
    "book.xlsx": lambda table, path: table.to_excel(path, index=False),
    "book.ods": lambda table, path: table.to_excel(path, index=False),
    "book.xls": write_xls,
    "rows.parquet": lambda table, path: table.to_parquet(path),
    "rows.arff": write_arff,
    "rows.sav": lambda table, path: pyreadstat.write_sav(table, path),
    "rows.dta": lambda table, path: pyreadstat.write_dta(table, path),
    "rows.xpt": lambda table, path: pyreadstat.write_xport(table, path),
}
# This format declares a column to be text, so there a number is written as a number.
TYPED = {"rows.arff": {"price": [float], "rate": [lambda cell: cell / 100]}}


def cells_of(frame):
    return frame.to_numpy(object, na_value=None).tolist()


def test_a_model_of_any_format_and_spelling_predicts_the_same_for_any_other(tmp_path):
    random, paths = np.random.default_rng(0), []
    table = one_table(random)
    turns = {name: random.integers(12) for name in table}
    for place, (file, write_file) in enumerate(FORMATS.items()):
        ways = spellings("," if file == "semicolon.csv" else ".") | TYPED.get(file, {})
        spelled = {
            name: table[name].map(ways[name][(place + turns[name]) % len(ways[name])], na_action="ignore")
            for name in random.permutation(table.columns).tolist()
        }
        write_file(pd.DataFrame(spelled), tmp_path / file)
        paths.append(tmp_path / file)
    for first in paths:
        project = trained_on(first)
        own = project.predict(project.table)
        expected = cells_of(own[table.columns])
        assert set(own["error"]) == {"right"}
        for other in paths:
            scored = project.predict(other)
            pair = f"{first.name} and {other.name}"
            assert_array_equal(scored["prediction"], own["prediction"], pair)
            # A tree may not use every column, so the values are compared too.
            assert cells_of(scored[table.columns]) == expected, pair


@pytest.mark.parametrize(
    ("lines", "overrides"),
    [
        (["x;y", "1,234;a", "2,345;b"], {"decimal": ","}),
        (["x;y", "1.234;a", "2.345;b"], {"decimal": ","}),
        (["x,y", '"1,234",a', '"2,345",b'], {"decimal": ","}),
        (["x,y", "02/03/2024,a", "03/02/2024,b"], {"day_first": True}),
        (["x,y", "02.03.2024,a", "03.02.2024,b"], {"day_first": False}),
        (["made,today", "x,y", "1,a", "2,b"], {"skip_lines": 1}),
    ],
)
def test_the_training_file_and_its_copy_are_read_as_in_training(write, lines, overrides):
    project = trained_on(path := write("first.csv", *lines), **overrides)
    for other in (path, write("copy.csv", *lines)):
        assert project.predict(other)["x"].tolist() == project.table["x"].tolist()


@pytest.mark.parametrize(
    "lines",
    [
        ["x;day", "1.500;02/03/2024"],
        ["x\tday", "1500,0\t02/03/2024"],
        ["x,day", "1500.0,02/03/2024"],
        ["x;day", "1.500;03/02/2024", "1.500;03/25/2024"],
        ["x;day", "1500.00;02/03/2024"],
    ],
)
def test_the_marks_found_in_training_hold_unless_a_file_shows_its_own(write, lines):
    project = trained_on(write("first.csv", "x;day;y", "1.200,5;25/03/2024;a", "2.400,5;01/02/2024;b"))
    first = project.predict(write("other.csv", *lines)).iloc[0]
    assert (first["x"], first["day"]) == (1500, pd.Timestamp("2024-03-02"))


def test_text_in_a_frame_is_read_with_the_marks_and_missing_values_of_training(write):
    path = write("first.csv", "x;day;c;y", "1.200,5;25/03/2024;p;a", "2,5;01/02/2024;q;b")
    given = pd.DataFrame({"x": ["1.500", "-9"], "day": ["02/03/2024", "none"], "c": ["none", "q"]}, [7, 3])
    scored = trained_on(path, missing=["-9", "none"]).predict(given)
    assert (scored.loc[7, "x"], scored.loc[7, "day"]) == (1500, pd.Timestamp("2024-03-02"))
    assert scored[["x", "day", "c"]].isna().to_numpy().tolist() == [[False, False, True], [True, True, False]]


def test_one_level_that_is_not_a_number_is_no_error(write):
    project = trained_on(write("first.csv", "x,y", *["1,a", "2,b", "4+,c"] * 3))
    scored = project.predict(write("other.csv", "x,note", "1.0,p", "2.0,q", "4+,r"))
    assert scored["prediction"].tolist() == ["a", "b", "c"]


def test_a_percentage_is_the_same_in_text_in_a_sheet_and_in_an_export(write, tmp_path):
    project = trained_on(write("first.csv", "x,y", *(f"{x}%,{'ab'[x > 50]}" for x in range(101))))
    for cell, notices in ((0.54, 1), (54, 0)):
        pd.DataFrame({"x": [cell], "note": "p"}).to_excel(tmp_path / "other.xlsx", index=False)
        scored = project.predict(tmp_path / "other.xlsx")
        assert (scored["x"].tolist(), len(scored.attrs["notices"])) == ([54], notices)
    for few in (project.table[1:2], pd.DataFrame({"x": [1]})):
        assert project.predict(few)["x"].tolist() == [1]


def test_our_own_export_is_read_back(write, tmp_path):
    project = trained_on(write("first.csv", "+test,y", *["+ve,=a", "-ve,=b"] * 5))
    write_rows(tmp_path / "export.csv", project.table, Cancel())
    assert project.predict(tmp_path / "export.csv")[["+test", "y"]].equals(project.table)


def test_a_project_warns_and_keeps_every_notice(write):
    project = trained_on(write("first.csv", "x,c,y", *["1 kg,p,a", "2 kg,q,b"] * 20))
    scored = project.predict(pl.DataFrame({"y": ["a", "z"], "c": ["p", "new"], "x": [1, 2]}))
    assert scored.attrs["notices"] == [
        "“c” has new categories in 1 row. They are treated as missing values.",
        "1 row has a class that the model never saw, and counts as wrong.",
    ]
    with pytest.warns(DataWarning, match="“x” is in “lb”. In training, it was in “kg”"):
        project.predict(write("other.csv", "x,c", "2 lb,p"))
    with pytest.warns(DataWarning, match="“c” is blank in every row") as caught:
        scored = project.predict(project.table.assign(c=None, y=None))
    assert (len(scored.attrs["notices"]), caught[0].filename) == (1, __file__)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/*.forestviz")), ids=lambda path: path.stem)
def test_a_project_of_any_format_scores_its_own_table_from_a_file(path, tmp_path):
    project = fv.open_project(path)
    write_rows(tmp_path / "rows.csv", project.table, Cancel())
    scored = project.predict(tmp_path / "rows.csv").iloc[project.run.dataset.table_rows]
    names = [f"p({name})" for name in project.run.model.classes] or ["prediction"]
    np.testing.assert_allclose(scored[names], np.load(path.with_suffix(".npy")))
