"""Tables as they are published: with comments, labels, units, row names and spaces."""

import io

import openpyxl
import pytest
from pandas.testing import assert_frame_equal

from forestviz.table.reading import ImportProblem
from forestviz.table.source import Source

ROWS = [[("east", "west", "north")[n % 3], f"{50 + n * 0.7:.1f}", ("yes", "no")[n % 2]] for n in range(30)]
NAMES = ["site", "mass", "ok"]


def csv(rows, mark=","):
    return "".join(mark.join(row) + "\n" for row in rows)


def xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([float(cell) if cell[:1].isdigit() else cell or None for cell in row])
    book.save(stream := io.BytesIO())
    return stream.getvalue()


HEADS = {
    "comments": [["# By the lab", " floor two"], ["# a", "b", "c"], NAMES],
    "many comments": [*[["# A line"]] * 150, NAMES],
    "names in a comment": [["# Made today"], ["# site", "mass", "ok"]],
    "labels": [NAMES, ["Place", "Mass at birth", "Is it well?"]],
    "units": [NAMES, ["", "kg", ""]],
    "units with a dash": [NAMES, ["", "$", "-"]],
    "labels and keys": [NAMES, ["Place", "Mass", "Well"], ["{id:1}", "{id:2}", "{id:3}"]],
    "types and roles": [NAMES, ["discrete", "continuous", "discrete"], ["", "", "class"]],
    "title and units": [["Survey"], NAMES, ["name", "kg", "-"]],
}


@pytest.mark.parametrize("write", [csv, xlsx])
@pytest.mark.parametrize("head", [head for head in HEADS if head != "many comments"])
def test_a_head_is_set_aside_with_a_note(load, head, write):
    loaded = load(write(HEADS[head] + ROWS))
    assert_frame_equal(loaded.frame, load(csv([NAMES, *ROWS])).frame)
    assert loaded.notes
    assert_frame_equal(load(write(HEADS[head] + ROWS), **loaded.decided).frame, loaded.frame)


def test_comments_may_be_many_and_stand_among_the_rows(load):
    loaded = load(csv([*HEADS["many comments"], *ROWS[:9], ["# A pause"], *ROWS[9:], ["# The end"]], ";"))
    assert_frame_equal(loaded.frame, load(csv([NAMES, *ROWS])).frame)
    assert "2 comments" in loaded.notes[1]


@pytest.mark.parametrize("text", ["#,y\n1,a\n2,b\n", "#id,y\np,a\nq,b\n", "tint,y\n#f00,1\n#0f0,2\n"])
def test_a_hash_may_start_a_name_or_a_value(load, text):
    assert load(text).frame.to_csv(index=False, lineterminator="\n") == text


def test_labels_above_text_are_set_aside_and_can_be_kept(load):
    answers = [[site, ok, ok.upper()] for site, _, ok in ROWS]
    text = csv([["q1", "q2", "q3"], ["Where?", "Happy?", "Sure?"], *answers])
    assert (len(load(text).frame), len(load(text, header_rows=1).frame)) == (30, 31)


def test_a_markdown_fence_is_left_out(load):
    assert len(load(f"```csv\n{csv([NAMES, *ROWS])}```\n").frame) == 30


def test_declared_types_hold(load):
    frame = load("n\tgrade\ncontinuous\tdiscrete\n\tclass\n1\t3\n2\t5\n").frame
    assert (frame["n"].tolist(), frame["grade"].tolist()) == ([1, 2], ["3", "5"])


@pytest.mark.parametrize("write", [csv, xlsx])
@pytest.mark.parametrize(
    "head",
    [
        [["site", "Before", "", "After", "", "ok"], ["", "a", "b", "a", "b", ""]],
        [["", "Before", "", "After", "", ""], ["site", "a", "b", "a", "b", "ok"]],
        [["site", "Before", "Before", "After", "After", "ok"], ["", "a", "b", "a", "b", ""]],
    ],
)
def test_names_of_groups_are_joined_to_the_names_below(load, head, write):
    frame = load(write([*head, *([site, *[mass] * 4, ok] for site, mass, ok in ROWS)])).frame
    assert (list(frame), len(frame)) == (["site", "Before a", "Before b", "After a", "After b", "ok"], 30)


@pytest.mark.parametrize("name", ["2010", "900"])
def test_a_number_unlike_its_column_is_a_name(load, name):
    assert list(load(csv([["site", name, "ok"], *ROWS])).frame) == ["site", name, "ok"]


def test_a_word_that_recurs_among_numbers_is_no_name(load):
    assert len(load("K,1.5\n1,2.5\n2,3.5\nK,4.5\n3,5.5\n" + "1,6.5\n2,7.5\n3,8.5\n" * 4).frame) == 17


def test_a_first_row_that_could_be_either_is_asked_about(load):
    text = csv([["site", "55", "ok"], *ROWS])
    with pytest.raises(ImportProblem, match="names or values") as caught:
        load(text)
    assert [len(load(text, **fix).frame) for _, fix in caught.value.fixes] == [30, 31]


def test_one_word_under_the_names_is_asked_about(load):
    text = csv([["who", "mass"], ["name", "kg"], *([f"p{n}", row[1]] for n, row in enumerate(ROWS))])
    with pytest.raises(ImportProblem, match="“kg” is not a number") as caught:
        load(text)
    assert len(load(text, **caught.value.fixes[0][1]).frame) == 30


@pytest.mark.parametrize("header", ['"","x","y"', '"x","y"'])
def test_row_names_are_an_identifier(load, header):
    frame = load(header + '\n"1",2.5,"a"\n"4",1.5,"b"\n"9",3,"a"\n').frame
    assert list(frame) == ["row name", "x", "y"]
    assert Source.of("", frame).usual_task().ignored == {"row name"}


def test_a_bare_na_is_missing_only_where_text_is_quoted(load):
    from_r = load('"n","site"\n1,NA\n2,"NA"\n3,"EU"\n4,""\n').frame["site"]
    assert from_r.isna().tolist() == [True, False, False, True]
    assert load('n,site\n1,NA\n2,"A, B"\n3,EU\n').frame["site"].notna().all()


@pytest.mark.parametrize("line", ["{} {} {}\n", "  {:<8}{:>7}   {:<4}\r\n", '{:<8}{:>7}  \t"{}"\n'])
def test_spaces_separate_cells(load, line):
    text = "".join(line.format(*row) for row in [NAMES, *ROWS])
    assert_frame_equal(load(text).frame, load(csv([NAMES, *ROWS])).frame)


@pytest.mark.parametrize(
    "text", ["full name\nAnn Lee\nBo Li\n", "when\n2024-03-01 10:00\n2024-03-02 11:00\n"]
)
def test_one_column_is_not_cut_at_its_spaces(load, text):
    assert load(text).frame.shape == (2, 1)


def test_two_spaces_may_hold_a_blank_cell(load):
    assert load("a b c\n1  3\n4 5 6\n", separator=" ").frame["b"].isna().tolist() == [True, False]


@pytest.mark.parametrize("label", ["合计", "总计：", "Summe"])
def test_totals_are_known_in_other_languages(load, label):
    assert len(load(xlsx([NAMES, *ROWS, [label, "1800", ""]])).frame) == 30


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Jahr", "Größe", "Gäste"], "cp1252"),
        (["n", "Temp °C", "y"], "cp1252"),
        (["温度", "湿度", "类别"], "gbk"),
    ],
)
def test_one_header_decides_the_encoding_of_many_numbers(load, names, encoding):
    rows = [[str(n), str(n / 4), str(n % 2)] for n in range(5000)]
    assert list(load(csv([names, *rows]).encode(encoding)).frame) == names


@pytest.mark.parametrize(
    ("cells", "numbers", "note"),
    [
        (["5.1", "<0.5", "≥ 90", "0.3"], [5.1, 0.5, 90, 0.3], "limit"),
        (["1.5", ".a", ".z", "2"], [1.5, 2], "missing"),
        (["１２", "３．５", "－４"], [12, 3.5, -4], "Full-width"),
        (["01", *map(str, range(100, 130))], [1, *range(100, 130)], "leading zero"),
    ],
)
def test_numbers_with_odd_spellings_are_numbers_with_a_note(load, cells, numbers, note):
    loaded = load(csv([["x", "y"], *([cell, "a"] for cell in cells)]))
    assert loaded.frame["x"].dropna().tolist() == numbers
    assert note in loaded.notes[0]


@pytest.mark.parametrize(
    "cells",
    [["1", "2", ">2"] * 9, ["02134", *map(str, range(10001, 10030))], [*["4", "6", "8"] * 9, "rotary"]],
)
def test_levels_and_postcodes_stay_text(load, cells):
    assert load(csv([["x", "y"], *([cell, "a"] for cell in cells)])).frame["x"].tolist() == cells
