"""`forestviz predict` gives, piece by piece, what reading the file whole gives."""

import csv
import gzip
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import forestviz as fv
from forestviz.cli import main
from forestviz.table.reading import ImportProblem
from forestviz.table.reading.formats import read_grid, survey_file
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import ReadingLog

N_ROWS, LATE = 240, 229


def orders(seed=0):
    """No date has a day above 12, and no price shows its decimal mark, until a test changes one."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "day": [f"{day:02}/{month:02}/2024" for day, month in random.integers(1, 13, (N_ROWS, 2))],
            "price": [f"{price:.3f}" for price in random.uniform(1, 9, N_ROWS)],
            "rate": [f"{rate}%" for rate in random.integers(1, 100, N_ROWS)],
            "zip": random.choice(["007", "10", "25"], N_ROWS),
            "paid": random.choice(["yes", "no"], N_ROWS),
            "items": random.integers(1, 90, N_ROWS).astype(str),
        }
    )
    return table.assign(y=random.normal(size=N_ROWS).round(2).astype(str))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Its target is noise, so that its trees use every column."""
    folder, table = tmp_path_factory.mktemp("orders"), orders()
    table.assign(day=pd.to_datetime(table["day"], dayfirst=True)).to_csv(folder / "orders.csv", index=False)
    path = folder / "orders.forestviz"
    arguments = ["train", folder / "orders.csv", "--target", "y", "-o", path, "--set", "n_estimators=3"]
    assert main(list(map(str, arguments))) == 0
    return path


def changed(table, row, **cells):
    table = table.copy()
    table.loc[row, list(cells)] = list(cells.values())
    return table


def dated(**cells):
    return changed(changed(orders(1), 0, day="25/01/2024"), LATE, **cells)


def text_of(table, **options):
    return table.to_csv(index=False, **options)


def shares(table):
    """The first half alone would fit the training table as it is."""
    return table.assign(rate=[f"{share:.2f}" for share in np.where(table.index < 100, 1, 0.3)])


def with_lines(text, extra):
    lines = text.splitlines()
    for at, line in sorted(extra.items(), reverse=True):
        lines.insert(at, line)
    return "\n".join(lines)


FILES = {
    "a late day first": lambda: text_of(changed(orders(1), LATE, day="13/02/2024")),
    "a late month first": lambda: text_of(changed(orders(1), LATE, day="02/13/2024")),
    "a late decimal comma": lambda: text_of(dated(price="2,5").assign(y=""), sep=";"),
    "a late unit": lambda: text_of(
        dated(items="12").assign(price=lambda t: t["price"].mask(t.index > 50, "$" + t["price"]))
    ),
    "shares for percentages": lambda: text_of(shares(dated(items="NA"))),
    "a late word among truths": lambda: text_of(changed(dated(items="").assign(paid="1"), LATE, paid="2")),
    "codes without zeros, and a blank column": lambda: text_of(dated(zip="007").assign(zip="7", items="")),
    "another scale and new categories": lambda: text_of(dated(zip="x").assign(zip="99", items="70000")),
    "titles, comments, blank rows and totals": lambda: with_lines(
        text_of(dated(items="7")),
        {0: "Orders\n", 50: "# one", 60: ",,,,,,", 200: "# two", 210: ",,,,,,", 999: "Total,900.5,,,,77,"},
    ),
    "row names and a late accent": lambda: dated(paid="né").to_csv(lineterminator="\r\n").encode("cp1252"),
    "packed UTF-16": lambda: gzip.compress(text_of(dated(paid="是"), sep="\t").encode("utf-16")),
    "from R": lambda: text_of(dated(paid=None), quoting=csv.QUOTE_ALL, na_rep="NA").replace('"NA"', "NA"),
    "Parquet": lambda: dated(items=None).astype({"items": "Int64", "price": float}).to_parquet(),
}


@pytest.mark.parametrize("name", FILES)
def test_pieces_give_the_predictions_and_notices_of_the_whole_file(name, project, command, small_pieces):
    contents = FILES[name]()
    Path("new").write_bytes(contents.encode() if isinstance(contents, str) else contents)
    with warnings.catch_warnings(action="ignore", category=fv.DataWarning):
        whole = fv.open_project(project).predict("new")
    assert command("predict", project, "new", "-o", "one.csv")[0] == 0
    small_pieces()
    code, printed, notices = command("predict", project, "new", "-o", "many.csv")
    assert (code, printed) == (0, "")
    assert Path("many.csv").read_bytes() == Path("one.csv").read_bytes()
    written = pd.read_csv("many.csv", dtype=str)
    assert set(written) == set(whole)
    np.testing.assert_array_equal(list(map(float, written["prediction"])), whole["prediction"])
    assert sorted(set(notices) - {"The predictions may be wrong."}) == sorted(whole.attrs["notices"])
    assert len(set(notices)) == len(notices)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"price": "cheap"}, "“cheap” is not a number"),
        ({"day": "31/02/2024"}, "“31/02/2024” is not a date"),
        ({"paid": "a,b"}, "has 9 cells, not 8"),
        ({"paid": "~"}, "is not utf-8 text"),
    ],
)
def test_a_late_mistake_is_named_by_its_line_and_leaves_no_file(cells, cause, project, command, small_pieces):
    table = changed(dated(**cells).assign(note=""), 100, note="two\nlines")
    text = text_of(table).replace('"a,b"', "a,b")
    Path("new.csv").write_bytes(text.encode().replace(b"~", b"\xff"))
    small_pieces()
    code, _, (line,) = command("predict", project, "new.csv", "-o", "out.csv", "--read", "encoding=utf-8")
    assert code == 1 and cause in line and f"Line {LATE + 3} " in line
    assert [path.name for path in Path().iterdir()] == ["new.csv"]


def test_a_bad_cell_is_placed_though_its_column_was_read_as_text(project, command, small_pieces):
    table = changed(dated(items="many").assign(items=["1", "2"] * (N_ROWS // 2)), LATE, items="many")
    Path("new.csv").write_text(text_of(table), newline="")
    small_pieces()
    code, _, (line,) = command("predict", project, "new.csv", "-o", "out.csv")
    assert code == 1 and f"Line {LATE + 2} " in line and "“many” is not a number" in line


def with_other_columns():
    table = dated(items="").assign(
        code="7", count="3", tiny="-1e-05", when="01/02/2024", long="1", prediction=""
    )
    cells = {"code": "007", "count": "2.5", "when": "soon", "long": "9007199254740993"}
    return changed(table, LATE, **cells, prediction='a "b",\nc')


def test_csv_keeps_the_text_of_every_cell(project, command, small_pieces):
    Path("new.csv").write_text(text_of(table := with_other_columns()), newline="")
    small_pieces()
    assert command("predict", project, "new.csv", "-o", "out.csv")[0] == 0
    written = pd.read_csv("out.csv", dtype=str, keep_default_na=False)
    pd.testing.assert_frame_equal(written[list(table)], table)
    assert list(written)[table.shape[1] :] == ["model prediction", "error"]


def test_parquet_and_excel_get_numbers_where_nothing_is_lost(project, command, small_pieces):
    Path("new.csv").write_text(text_of(table := with_other_columns()), newline="")
    small_pieces(6000)
    for name in ("out.parquet", "out.xlsx"):
        assert command("predict", project, "new.csv", "-o", name, "--reasons", 1)[0] == 0
    assert parquet.ParquetFile("out.parquet").num_row_groups > 1
    expected = fv.open_project(project).predict(
        fv.read_table("new.csv", kinds={"when": "category"}), reasons=1
    )
    for written in (
        pd.read_parquet("out.parquet"),
        pd.read_excel("out.xlsx", engine="openpyxl", dtype=object),
    ):
        late = written.loc[LATE, ["code", "count", "tiny", "when", "long", "zip"]].tolist()
        assert late == ["007", 2.5, -1e-05, "soon", "9007199254740993", table.loc[LATE, "zip"]]
        assert written.loc[0, ["code", "count", "day"]].tolist() == ["7", 3, pd.Timestamp("2024-01-25")]
        assert written["reason 1"].tolist() == expected["reason 1"].tolist()


def test_a_workbook_is_read_with_the_decimal_mark_of_the_training_table(command):
    Path("train.csv").write_text("x;y\n" + "1,5;low\n1500,5;high\n" * 3)
    assert command("train", "train.csv", "--target", "y", "-o", "p.forestviz", "--learner", "tree")[0] == 0
    pd.DataFrame({"x": [1.234, "1,500", "2.500"]}).to_excel("new.xlsx", index=False)
    assert command("predict", "p.forestviz", "new.xlsx", "-o", "out.csv")[0] == 0
    assert pd.read_csv("out.csv")["prediction"].tolist() == ["low", "low", "high"]


def test_a_late_time_of_day_gives_every_date_of_its_column_a_time(project, command, small_pieces):
    table = dated(items="1").assign(sent=pd.Timestamp("2024-05-01"), formula="=1+1")
    changed(table, LATE, sent=pd.Timestamp("2024-05-01 08:30")).to_parquet("new.parquet")
    small_pieces()
    (notice,) = command("predict", project, "new.parquet", "-o", "out.csv")[2][-1:]
    written = pd.read_csv("out.csv")
    assert set(written["sent"]) == {"2024-05-01 00:00:00", "2024-05-01 08:30:00"}
    assert set(written["formula"]) == {"'=1+1"} and f"{N_ROWS} cells" in notice


@pytest.mark.parametrize("seed", range(40))
def test_any_cut_of_any_text_gives_the_same_cells(seed, tmp_path, small_pieces):
    random = np.random.default_rng(seed)
    separator, end = random.choice(list(",;\t")), random.choice(["\n", "\r\n", "\r"])
    cells = [
        "1",
        "é",
        "",
        f'"a{separator}b"',
        '"say ""no"""',
        '5"',
        ' "x" ',
        f'"a{end}b"',
        f'"{end}"',
        '"open',
    ]
    lines = [separator.join(row) for row in random.choice(cells, (60, 2), p=[0.11] * 9 + [0.01])]
    lines = [
        f"{at}{separator}{line}{separator}z" if at % 17 else "# note" for at, line in enumerate(lines, 1)
    ]
    (path := tmp_path / "t.csv").write_bytes(end.join([separator.join("abcd"), *lines, "", ""]).encode())
    options = Options(separator=separator, header=True, skip_lines=0, encoding="utf-8")

    def outcome(read):
        try:
            grid, cells = read(log := ReadingLog())
        except ImportProblem as problem:
            return str(problem)
        return cells, sorted(map(str, log.notes)), grid.place_of(len(cells) - 1)

    def whole(log):
        grid = read_grid(path, options, log)
        return grid, pa.table(grid.columns).to_pylist()

    def in_pieces(log):
        survey = survey_file(path, options, log)
        return survey.layout, [row for _, piece in survey.pieces() for row in piece.to_pylist()]

    small_pieces(int(random.integers(1, 200)))
    assert outcome(in_pieces) == outcome(whole)
