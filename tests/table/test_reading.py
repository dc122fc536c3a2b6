import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import forestviz as fv
from forestviz.errors import DataError
from forestviz.table.reading import ImportProblem, limits, load_table, read_table

SAMPLES = sorted((Path(__file__).parents[2] / "data").glob("*.csv"))
CLEAN = "size,count,city,y\n1234.5,12000,Zürich,a\n-2.25,7,São Paulo,b\n0.5,1500,Köln,a\n"


@pytest.fixture
def column(load):
    def column(cells, separator="\t", **overrides):
        return load(
            "".join(f"{c}{separator}{'a' if n else 'y'}\n" for n, c in enumerate(["x", *cells])), **overrides
        )

    return column


def values(loaded, name="x"):
    return [None if pd.isna(value) else value for value in loaded.frame[name]]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_reads_as_pandas_reads_it_and_needs_no_notes(path):
    expected = pd.read_csv(path, engine="pyarrow")
    expected = expected.astype(dict.fromkeys(expected.select_dtypes("str"), "category"))
    assert_frame_equal(read_table(path), expected, check_exact=True)
    assert load_table(path).notes == ()


RESAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "thousands commas": CLEAN.replace("1234.5,12000", '"1,234.5","12,000"'),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1234,5;12000", "1.234,5;12.000"),
    "thousands spaces": CLEAN.replace("1234.5,12000", "1\xa0234.5,12 000"),
    "minus sign": CLEAN.replace("-", "−"),
    "brackets": CLEAN.replace("-2.25", "(2.25)"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "loose accents": CLEAN.replace("ü", "u\u0308"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "Survey, spring\n\n" + CLEAN,
    "title with no gap": "Survey\n" + CLEAN,
    "padded title": "Survey,,,\nMade,2024-01-31,by me,\n,,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,\n"),
    "spaces": CLEAN.replace(",", " , ").replace("Köln", '"Köln"'),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in rows": CLEAN.replace("\n", ",\n").replace("y,\n", "y\n"),
    "trailing separator in header": CLEAN.replace("y\n", "y,\n"),
    "totals": CLEAN + "Total,13507,,\n",
}


@pytest.mark.parametrize("way", RESAVED)
def test_a_file_saved_another_way_gives_the_same_table(load, way):
    assert_frame_equal(load(RESAVED[way]).frame, load(CLEAN).frame, check_exact=True)


@pytest.mark.parametrize(
    ("way", "words"),
    [("title", "2 lines"), ("blank rows", "4 rows"), ("totals", "totals"), ("thousands commas", "“count”")],
)
def test_what_was_skipped_or_assumed_is_noted(load, way, words):
    [note] = load(RESAVED[way]).notes
    assert words in note


def test_na_and_none_are_values_in_text_until_the_markers_change(load):
    text = "region,cover,y\nNA,None,a\nEU,Full,b\n,Basic,a\n?,Full,b\n"
    assert values(load(text), "region") == ["NA", "EU", None, None]
    assert list(load(text).frame["cover"].cat.categories) == ["Basic", "Full", "None"]
    assert values(load(text, missing=["NA"]), "region") == [None, "EU", None, "?"]


def test_markers_are_missing_among_numbers(column):
    loaded = column(["1", "NA", "N/A", "null", "?", "#N/A", "", "2.5"])
    assert values(loaded) == [1, *[None] * 6, 2.5]
    assert "“NA” is read as missing in “x”." in loaded.notes
    assert values(column(["1", "-999"], missing=["-999"])) == [1, None]


@pytest.mark.parametrize("count", [2, 500])
def test_a_typo_among_numbers_is_named_with_its_fixes(column, count):
    cells = [*range(count), "12o"]
    with pytest.raises(
        DataError, match=rf"Line {count + 2} \(row {count + 1}\).*“x”: “12o”.*missing=.*kinds="
    ):
        column(cells)
    assert values(column(cells, missing=["12o"])) == [*range(count), None]
    assert values(column(cells, kinds={"x": "category"})) == list(map(str, cells))


def test_a_frequent_word_does_not_turn_many_numbers_into_categories(column):
    with pytest.raises(DataError, match="“unknown” is not a number"):
        column([*range(100), *["unknown"] * 100])


def test_an_error_counts_titles_blank_rows_and_line_breaks_in_its_line(load):
    with pytest.raises(DataError, match=r"Line 9 \(row 3\)"):
        load('Title\r\n\r\nx,y\r\n1,"a\r\nb"\r\n\r\n,\r\n2,b\r\n12o,c\r\n')


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "07", "7"],
        ["0x1F", "0x20"],
        ["2", "4", "more"] * 30,
        ["1st", "2nd", "3rd"],
        ["True", "False"],
        ["1.2.3", "1.2.10", "2.0.1"],
        ["12345678901234567890", "12345678901234567891"],
        ["9007199254740993", None],
    ],
)
def test_codes_and_levels_stay_as_they_are_spelled(column, cells):
    loaded = column([cell or "" for cell in cells])
    assert values(loaded) == cells
    assert list(loaded.frame["x"].cat.categories) == sorted(set(filter(None, cells)))


def test_numbers_keep_every_digit(column):
    cells = [0.3, 0.30000000000000004, np.inf, -np.inf, *np.random.default_rng(0).normal(size=500).tolist()]
    assert values(column(cells)) == cells
    assert values(column([2**53 + 1, 1])) == [2**53 + 1, 1]


def test_a_decimal_comma_is_not_taken_for_the_separator(load):
    assert values(load("t;y\n1,5;a\n2,25;a\n10,75;b\n"), "t") == [1.5, 2.25, 10.75]


def test_a_comma_that_could_mark_decimals_or_thousands_is_asked_about(column):
    with pytest.raises(DataError, match=r"Line 3.*“1,234”.*decimal="):
        column(["5", "1,234"])
    assert values(column(["5", "1,234"], decimal=",")) == [5, 1.234]
    assert values(column(["5", "1,234"], decimal=".")) == [5, 1234]


def test_a_point_that_could_mark_thousands_is_noted(column):
    assert column(["1.234", "5"], ";").notes == ("“.” is read as a decimal point in “x”.",)


@pytest.mark.parametrize("cells", [["$1,200.5", "-$3"], ["1200.5%", "-3%"], ["1200.5 kg", "-3 kg"]])
def test_a_shared_unit_is_left_off_and_noted(column, cells):
    loaded = column(cells)
    assert values(loaded) == [1200.5, -3]
    assert "unit" in loaded.notes[0]


def test_the_units_that_were_left_off_are_told_by_column(load):
    loaded = load("share,price,mass,n,y\n5%,$3,2 kg,1,a\n7%,$4,3 kg,2,b\n")
    assert loaded.units == {"share": "%", "price": "$", "mass": "kg"}


def test_blank_and_repeated_names_become_distinct_and_are_reported(load):
    loaded = load("v,v,v.1,,y\n1,2,3,4,a\n")
    assert list(loaded.frame) == ["v", "v (2)", "v.1", "column 4", "y"]
    assert "“v (2)”, “column 4”" in loaded.notes[0]


def test_gbk_is_detected_shown_and_can_be_changed(load):
    data = "城市,类别\n北京,是\n深圳,否\n镕,是\n".encode("gbk")
    assert values(load(data), "城市") == ["北京", "深圳", "镕"]
    assert "GB" in load(data).notes[0]
    assert values(load(data, encoding="gbk"), "类别") == ["是", "否", "是"]
    with pytest.raises(DataError, match=r"Line 1 .* not utf-8"):
        load(data, encoding="utf-8")


@pytest.mark.parametrize("text", [CLEAN, "a,b\nsun,no\nrain,no\nsun,yes\n"])
def test_a_file_without_a_header_keeps_its_first_row(load, text):
    loaded = load(text.split("\n", 1)[1])
    assert loaded.frame.to_numpy().tolist() == load(text).frame.to_numpy().tolist()
    assert loaded.frame.columns[0] == "column 1"
    assert "header" in loaded.notes[0]


@pytest.mark.parametrize("header", ["0,1,2", "land,2023,2024"])
def test_names_that_count_up_are_a_header(load, header):
    assert list(load(f"{header}\nx,5,7\nz,9,3\n").frame) == header.split(",")


def test_the_layout_can_be_overridden(load):
    loaded = load(
        'a:b\n"p":1\nq:2\nTotal:3\n',
        separator=":",
        skip_lines=1,
        header=False,
        quotes=False,
        drop_totals=False,
    )
    assert values(loaded, "column 1") == ['"p"', "q", "Total"]


def test_a_blank_first_cell_of_a_tsv_is_missing(load):
    loaded = load("x\ty\n5\tcat\n\tdog\n")
    assert (values(loaded), values(loaded, "y")) == ([5, None], ["cat", "dog"])


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-02", "2024-03-25"],
        ["02/03/2024", "25/03/2024"],
        ["3/2/2024", "3/25/2024"],
        ["02.03.24", "25.03.24"],
        ["2024/3/2", "2024/3/25"],
        ["2 Mar 2024", "25-Mar-24"],
        ["March 2nd, 2024", "Monday, March 25, 2024"],
        ["2024年3月2日", "2024年3月25日"],
        ["2024-03-02T01:00:00+01:00", "2024-03-25T00:00:00Z"],
    ],
)
def test_dates_read_the_same_however_they_are_spelled(column, cells):
    assert values(column([*cells, "NA"])) == [pd.Timestamp("2024-03-02"), pd.Timestamp("2024-03-25"), None]


def test_times_keep_their_half_of_the_day(column):
    loaded = column(["3/25/2024 12:05 AM", "3/25/2024 12:05 PM", "3/25/2024 1:05:30.5 PM"])
    assert values(loaded) == [pd.Timestamp(f"2024-03-25 {time}") for time in ("00:05", "12:05", "13:05:30.5")]


def test_an_unclear_order_of_day_and_month_is_asked_about(column):
    cells = ["01/01/2024", "01/01/2024", "02/03/2024"]
    with pytest.raises(DataError, match=r"Line 4.*“02/03/2024”.*day_first="):
        column(cells)
    assert values(column(cells, day_first=True))[2] == pd.Timestamp("2024-03-02")
    assert values(column(cells, day_first=False))[2] == pd.Timestamp("2024-02-03")


@pytest.mark.parametrize("wrong", ["30/02/2024", "03/27/2024", "soon"])
def test_a_date_that_breaks_its_columns_format_is_named(column, wrong):
    with pytest.raises(DataError, match=f"Line 4.*“{wrong}” is not a date"):
        column(["25/03/2024", "26/03/2024", wrong])


@pytest.mark.parametrize(("separator", "last"), [("\t", '5"'), (",", "small")])
def test_stray_quotes_swallow_no_rows(column, separator, last):
    loaded = column(['"big', "mid", last], separator)
    assert values(loaded) == ['"big', "mid", last]
    assert "line 2" in loaded.notes[0]


def test_quoted_cells_hold_separators_quotes_and_line_breaks(column):
    loaded = column(['"a,b"', '"5"""', '"c,\nd"'], ",")
    assert values(loaded) == ["a,b", '5"', "c,\nd"]
    assert "line 4" in loaded.notes[0]


REFUSED = {
    "is empty": b"",
    "blank lines": b"\n \n",
    "header but no rows": b"x,y\n",
    "damaged": gzip.compress(CLEAN.encode())[:-12],
    "Line 3 has 3 cells": b"x,y\n1,a\n2,b,c\n3,d\n",
    "Line 4 has 1 cell": b"x,y\n1,a\n2,b\n3",
    "header has 2 names": b"x,y\nr1,1,a\nr1,2,b\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_broken_file_is_refused_with_its_cause(load, cause):
    with pytest.raises(DataError, match=cause):
        load(REFUSED[cause])


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(DataError, match=r"no file .*gone\.csv"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(DataError, match="is a folder"):
        read_table(tmp_path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_past_the_size_limit_is_refused(load, monkeypatch, pack):
    monkeypatch.setattr(limits, "MOST_BYTES", 1000)
    with pytest.raises(DataError, match="fewer rows"):
        load(pack(b"x,y\n" + b"1,a\n" * 1000))


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"separator": "::"}, "separator"),
        ({"decimal": ";"}, "decimal"),
        ({"encoding": "runes"}, "runes"),
        ({"missing": "NA"}, "list"),
        ({"kinds": {"size": "colour"}}, "colour"),
        ({"kinds": {"age": "number"}}, "age"),
        ({"kinds": {"city": "number"}}, "“Zürich” is not a number"),
    ],
)
def test_an_override_that_cannot_hold_is_named(load, overrides, words):
    with pytest.raises(DataError, match=words):
        load(CLEAN, **overrides)


def test_ten_thousand_columns_make_a_frame_that_can_be_edited(load):
    numbers = np.arange(30_000).reshape(3, -1)
    frame = load(pd.DataFrame(numbers).add_prefix("x").to_csv(index=False)).frame
    assert np.array_equal(frame, numbers)
    frame["y"] = 1
    frame.loc[0, "x0"] = 5
    assert frame.loc[0, ["x0", "y"]].tolist() == [5, 1]


@pytest.mark.parametrize(
    ("last", "read", "dtype"),
    [
        ("7", 7, "int64"),
        ("0.5", 0.5, "float64"),
        ("NA", None, "float64"),
        ("007", 7, "int64"),
        ("0x7", "0x7", "category"),
        (str(2**53 + 1), 2**53 + 1, "int64"),
    ],
)
def test_the_last_row_counts_towards_a_columns_kind(column, last, read, dtype):
    loaded = column([*range(1000), last], ",")
    assert (values(loaded)[-1], loaded.frame["x"].dtype) == (read, dtype)


def test_what_was_decided_is_told_and_can_be_passed_back(load):
    text = "Title\n\nt;d\n1,5;3/25/2024\n2,25;3/2/2024\n"
    loaded = load(text)
    layout = {"encoding": "utf-8", "separator": ";", "skip_lines": 2, "header": True}
    assert (loaded.decided, loaded.sheets) == ({**layout, "decimal": ",", "day_first": False}, ())
    assert_frame_equal(load(text, **loaded.decided).frame, loaded.frame)


def test_columns_that_differ_in_a_choice_leave_it_open(load):
    decided = load("a;b;c;d\n1,5;1.5;25/3/2024;3/25/2024\n").decided
    assert (decided["decimal"], decided["day_first"]) == (None, None)


@pytest.mark.parametrize(
    ("text", "overrides", "labels"),
    [
        ("x,y\n1,a\n2,b\n12o,c\n", {}, ["Treat “12o” as missing", "Read the column as text"]),
        ("x,y\n02/03/2024,a\n", {}, ["Day first", "Month first"]),
        ("x\ty\n1,234\ta\n", {}, ["Decimal comma", "Decimal point"]),
        ("x,y\n", {}, ["Read that line as data"]),
        ("x,y\n1,a\n2,b,c\n3,d\n", {}, []),
        (CLEAN, {"skip_lines": 9}, ["Find where the table starts"]),
        (CLEAN, {"encoding": "ascii-art"}, ["Detect the encoding"]),
        (CLEAN, {"kinds": {"age": "number"}}, ["Detect that column's kind"]),
    ],
)
def test_a_problem_has_a_cause_without_python_and_fixes_that_work(load, text, overrides, labels):
    with pytest.raises(ImportProblem) as caught:
        load(text, **overrides)
    problem = caught.value
    assert "=" not in problem.cause
    assert "encoding" in problem.decided
    assert [label for label, _ in problem.fixes] == labels
    for _, fix in problem.fixes:
        assert len(load(text, **overrides | fix).frame)


def test_fixes_keep_the_markers_and_kinds_already_given(column):
    with pytest.raises(ImportProblem) as caught:
        column([1, 2, "12o"], missing=["-9"], kinds={"y": "category"})
    assert [fix for _, fix in caught.value.fixes] == [
        {"missing": ["-9", "12o"]},
        {"kinds": {"y": "category", "x": "category"}},
    ]


@pytest.mark.parametrize("marker", ["-999", "-999.0"])
@pytest.mark.parametrize("cell", ["-999", "-999.00"])
def test_a_missing_number_counts_however_it_is_spelled(tmp_path, marker, cell):
    (path := tmp_path / "table.csv").write_text(f"x,y\n1.5,a\n{cell},b\n2,a\n")
    assert fv.read_table(path, missing=[marker])["x"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize("place", [0, 15, 30])
def test_a_bare_number_among_units_may_stand_anywhere(tmp_path, place):
    cells = ["1 kg", "2 kg", "3 kg"] * 10
    cells.insert(place, "0")
    (path := tmp_path / "table.csv").write_text("x,y\n" + "".join(f"{cell},a\n" for cell in cells))
    assert fv.read_table(path)["x"].tolist() == [int(cell[0]) for cell in cells]
