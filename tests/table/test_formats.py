import gzip
import io
import subprocess
import sys
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import xlwt
from openpyxl.styles import PatternFill
from pandas.testing import assert_frame_equal
from pyarrow import parquet

from forestviz.errors import DataError
from forestviz.table.reading import ImportProblem, Pasted, limits, load_table, read_table
from forestviz.table.samples import SAMPLES

TABLE = [["x", "y"], [1.5, "a"], [2, "b"]]
ARFF = "% A comment\n@RELATION\tmy table\n"
ARFF += "@attribute colour { red, 'dark blue', green }\n@attribute n integer\n@data\n"


def rows_of(frame):
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


def saved(save):
    save(stream := io.BytesIO())
    return stream.getvalue()


def book(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


def xlsx(rows=None, **sheets):
    return saved(book(**sheets or {"Data": rows}).save)


def xls(rows):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Data")
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    return saved(workbook.save)


def parquet_of(**columns):
    return saved(lambda stream: parquet.write_table(pa.table(columns), stream))


def arff_of(frame):
    lines = ["@relation r"]
    for name, cells in frame.items():
        levels = ",".join(map(repr, cells.cat.categories)) if cells.dtype == "category" else ""
        lines.append(f"@attribute {name!r} " + (f"{{{levels}}}" if levels else "NUMERIC"))
    rows = (",".join("?" if cell is None else repr(cell) for cell in row) for row in rows_of(frame)[1:])
    return "\n".join([*lines, "@data", *rows]).encode()


WRITERS = {
    "xlsx": lambda frame: xlsx(rows_of(frame)),
    "xls": lambda frame: xls(rows_of(frame)),
    "ods": lambda frame: saved(lambda stream: frame.to_excel(stream, engine="odf", index=False)),
    "parquet": lambda frame: frame.to_parquet(),
    "arff": arff_of,
    "arff.gz": lambda frame: gzip.compress(arff_of(frame)),
}


@pytest.mark.parametrize("way", WRITERS)
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_a_sample_in_any_format_and_under_any_name_reads_as_its_csv(load, sample, way):
    expected = read_table(sample.path)
    assert_frame_equal(load(WRITERS[way](expected), "table.dat").frame, expected, check_exact=True)


def test_a_coloured_empty_cell_adds_no_rows_or_columns(load):
    workbook = book(Data=TABLE)
    workbook["Data"]["Z5000"].fill = PatternFill("solid", fgColor="FFFF00")
    loaded = load(saved(workbook.save))
    assert (rows_of(loaded.frame), loaded.notes) == (TABLE, ())


def test_a_sheet_loses_its_title_margin_blank_rows_and_totals(load):
    rows = [["Survey"], [], *([None, *row] for row in TABLE), [], [None, "Total", 2]]
    loaded = load(xlsx(rows))
    assert rows_of(loaded.frame) == TABLE
    assert len(loaded.notes) == 3
    assert loaded.decided == {
        "sheet": "Data",
        "skip_lines": 2,
        "header": True,
        "decimal": ".",
        "day_first": None,
    }
    assert rows_of(load(xlsx(rows), **loaded.decided).frame) == TABLE


def test_a_sheet_without_a_header_keeps_its_first_row(load):
    assert rows_of(load(xlsx(TABLE[1:])).frame) == [["column 1", "column 2"], *TABLE[1:]]


def test_the_first_sheet_with_a_table_is_read_unless_another_is_chosen(load):
    data = xlsx(Blank=[], Cover=[["Survey"], ["By us"]], Data=TABLE, More=[["z", "w"], [7, 8]])
    loaded = load(data)
    assert (loaded.decided["sheet"], loaded.sheets) == ("Data", ("Blank", "Cover", "Data", "More"))
    assert "“Data” is read" in loaded.notes[0]
    assert list(load(data, sheet="More").frame) == list(load(data, sheet=3).frame) == ["z", "w"]


@pytest.mark.parametrize(("sheet", "words"), [("Gone", "no sheet"), (7, "no sheet"), ("Blank", "is empty")])
def test_an_absent_or_empty_sheet_offers_the_others(load, sheet, words):
    with pytest.raises(ImportProblem, match=words) as caught:
        load(xlsx(Blank=[], Data=TABLE), sheet=sheet)
    assert caught.value.sheets == ("Blank", "Data")
    assert ("Read “Data”", {"sheet": "Data"}) in caught.value.fixes


def test_the_cells_of_a_sheet_keep_their_types(load):
    rows = [
        ["code", "day", "n", "ok", "at"],
        ["007", date(2024, 3, 2), 1 / 3, True, time(9, 30)],
        [7, datetime(2024, 3, 4, 5, 6), "#DIV/0!", False, None],
    ]
    frame = load(xlsx(rows)).frame
    assert rows_of(frame)[1:] == [
        ["007", datetime(2024, 3, 2), 1 / 3, "True", time(9, 30)],
        ["7", datetime(2024, 3, 4, 5, 6), None, "False", None],
    ]
    assert frame["day"].dtype == "datetime64[us]"


@pytest.mark.parametrize("overrides", [{}, {"decimal": ","}])
def test_a_decimal_comma_in_text_cells_leaves_number_cells_as_they_are(load, overrides):
    frame = load(xlsx([["a", "b", "c"], [1.234, 1.234, 1.234], ["2,5", "NA", 2]]), **overrides).frame
    assert rows_of(frame)[1:] == [[1.234, 1.234, 1.234], [2.5, None, 2]]


def test_typed_columns_take_markers_and_kinds(load):
    data = xlsx([["n", "zip", "day"], [-999, 1010, date(2024, 3, 2)], [1.5, 8000, None]])
    frame = load(data, missing=["-999"], kinds={"zip": "category", "day": "category"}).frame
    assert rows_of(frame)[1:] == [[None, "1010", "2024-03-02"], [1.5, "8000", None]]


def test_a_typo_in_a_sheet_is_named_by_the_sheets_own_row(load):
    with pytest.raises(ImportProblem, match="Row 6 of the sheet, column “x”: “12o”"):
        load(xlsx([[], *TABLE, [], ["12o", "c"]]))


def test_parquet_nulls_are_missing_and_its_types_become_ours(load):
    loaded = load(
        parquet_of(
            n=pa.array([1, None], pa.int8()),
            ok=[True, None],
            price=[Decimal("0.30"), None],
            id=[2**53 + 1, None],
            code=["007", "7"],
            level=pa.array(["1", "2"]).dictionary_encode(),
            day=[date(2024, 3, 2), None],
            at=pa.array([1001, None], pa.timestamp("ns", "Asia/Tokyo")),
            took=[timedelta(minutes=1), None],
            tags=[[1], []],
        )
    )
    assert rows_of(loaded.frame)[1:] == [
        [1, "True", 0.3, str(2**53 + 1), "007", "1", datetime(2024, 3, 2), pd.Timestamp(1000), 60],
        [None, None, None, None, "7", "2", None, None, None],
    ]
    assert set(map(str, loaded.frame.dtypes)) == {"float64", "category", "datetime64[us]"}
    assert all(word in " ".join(loaded.notes) for word in ("UTC", "microseconds", "as seconds", "“tags”"))
    assert loaded.decided.keys() == {"decimal", "day_first"}


def test_a_category_from_parquet_is_spelled_as_from_csv(load):
    cells = pa.array(["Zu\u0308rich", "Bern"])
    frame = load(parquet_of(plain=cells, coded=cells.dictionary_encode())).frame
    assert frame["plain"].tolist() == frame["coded"].tolist() == ["Z\xfcrich", "Bern"]


def test_unnamed_row_labels_in_parquet_are_not_a_column(load):
    loaded = load(pd.DataFrame({"x": [1, 2, 3]}, index=[9, 4, 7]).to_parquet())
    assert list(loaded.frame) == ["x"]
    assert "row labels" in loaded.notes[0]


def test_arff_has_quoted_categories_missing_values_and_sparse_rows(load):
    loaded = load(ARFF + "red,1\n'dark blue',2.5\n% more\ngreen,?\n?,4\n{1 5}\n")
    assert rows_of(loaded.frame)[1:] == [
        ["red", 1],
        ["dark blue", 2.5],
        ["green", None],
        [None, 4],
        ["red", 5],
    ]
    assert loaded.decided.keys() == {"encoding", "day_first"}


@pytest.mark.parametrize("row", ["{}\t{}", "{},{},", "{} {}", "{} , {} % checked, twice"])
def test_arff_values_are_parted_as_weka_parts_them(load, row):
    head = "@relation r\n@attribute x real % in kg\n@attribute y {a,'5% \\'b\\''} %{c, d}\n@data\n"
    text = head + row.format(1.5, "a") + "\n" + row.format(2, r"'5% \'b\''")
    assert rows_of(load(text).frame) == [["x", "y"], [1.5, "a"], [2, "5% 'b'"]]


def test_arff_kinds_are_as_declared(load):
    head = "@relation r\n@attribute 'the day' date 'yyyy-MM-dd'\n@attribute y {0,1}\n@attribute s string\n"
    frame = load(head + "@data\n2024-03-02,1,Köln\n").frame
    assert rows_of(frame) == [["the day", "y", "s"], [datetime(2024, 3, 2), "1", "Köln"]]


def zipped(name):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(name, "x,y")
    return stream.getvalue()


HOPELESS = [
    ("incomplete workbook", xlsx(TABLE)[:-40]),
    ("incomplete workbook", xls(TABLE)[:600]),
    ("incomplete workbook", zipped("xl/workbook.xml")),
    ("incomplete Parquet", parquet_of(x=[1])[:-9]),
    ("is empty", xlsx([])),
    ("no rows", parquet_of(x=pa.array([], pa.int64()))),
    ("no column", parquet_of(x=[[1]])),
    ("no rows", ARFF),
    ("no @data", ARFF.replace("@data", "")),
    ("Line 6 .* does not list", ARFF + "pink,1\n"),
    ("Line 7 has text", ARFF + "red,1\nred,12o\n"),
    ("Line 6 does not have one value", ARFF + "red\n"),
    ("Line 6 has a row weight", ARFF + "red,1,{2}\n"),
    ("Line 6 is not a valid sparse row", ARFF + "{2 5}\n"),
    ("not a CSV", zipped("table.csv")),
    ("not a CSV", '[{"x": 1}]'),
    ("not a CSV", "<html><table></table></html>"),
]


@pytest.mark.parametrize(("cause", "data"), HOPELESS, ids=[cause for cause, _ in HOPELESS])
def test_a_file_that_no_override_can_mend_is_a_plain_error(load, cause, data):
    with pytest.raises(DataError, match=cause) as caught:
        load(data)
    assert type(caught.value) is DataError


@pytest.mark.parametrize("way", [*WRITERS, "csv", "quoted csv"])
@pytest.mark.parametrize(("limit", "size"), [("rows", 40), ("columns", 2)])
def test_a_table_is_read_up_to_a_limit_and_refused_past_it(load, monkeypatch, way, limit, size):
    frame = pd.DataFrame({"x": range(40), "y": 0.5})
    data = WRITERS[way](frame) if way in WRITERS else frame.to_csv(index=False, quoting=int(way != "csv"))
    monkeypatch.setattr(limits, f"MOST_{limit.upper()}", size)
    assert load(data).frame.shape == (40, 2)
    monkeypatch.setattr(limits, f"MOST_{limit.upper()}", size - 1)
    with pytest.raises(DataError, match=f"has {size} {limit}.*Keep fewer {limit}"):
        load(data)


@pytest.mark.parametrize("way", ["xlsx", "ods", "parquet"])
def test_a_small_file_that_unpacks_past_the_limit_is_refused(load, monkeypatch, way):
    data = WRITERS[way](pd.DataFrame({"x": [1] * 1000}))
    monkeypatch.setattr(limits, "MOST_BYTES", len(data))
    with pytest.raises(DataError, match="unpacked"):
        load(data)


def test_reading_a_csv_file_imports_no_library_for_another_format():
    code = (
        "import sys; from forestviz.table.reading import read_table; read_table(sys.argv[1]);"
        "print({'pyreadstat', 'python_calamine', 'pyarrow.parquet'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code, SAMPLES[0].path], text=True).strip() == "set()"
    )


def test_a_paste_keeps_a_blank_first_cell_and_has_no_encoding():
    pasted = Pasted("x\ty\n5\tcat\n\tdog")
    loaded = load_table(pasted)
    assert (pasted.name, rows_of(loaded.frame)) == ("pasted table", [["x", "y"], [5, "cat"], [None, "dog"]])
    assert loaded.decided.keys() == {"separator", "skip_lines", "header", "decimal", "day_first"}


def test_one_pasted_column_is_not_split_at_its_decimal_commas():
    assert rows_of(load_table(Pasted("x\r\n1,5\r\n-2,25\r\n")).frame) == [["x"], [1.5], [-2.25]]


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused_with_advice(load):
    workbook = book(Data=TABLE)
    workbook["Data"]["XFD1048576"] = "note"
    with pytest.raises(DataError, match="stray cells"):
        load(saved(workbook.save))


@pytest.mark.parametrize("way", WRITERS)
def test_an_accent_stored_either_way_is_one_category(load, way):
    frame = pd.DataFrame({"city": pd.Categorical(["Zürich", "Zu\u0308rich"]), "n": [1, 2]})
    assert list(load(WRITERS[way](frame)).frame["city"].cat.categories) == ["Zürich"]
