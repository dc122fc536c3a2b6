"""Lesson files, their figures and their answers, without a window."""

import re
from pathlib import Path
from typing import get_args

import pytest

from forestviz.analysis.lessons.answers import is_right, written_value
from forestviz.analysis.lessons.figures import FIGURES, Value
from forestviz.analysis.lessons.format import Extra, InspectorPart, PaneName, Question, Step, read_lesson
from forestviz.analysis.lessons.markup import Block, Formula, Words, parse, plain
from forestviz.analysis.lessons.step_setup import set_up_step
from forestviz.analysis.lessons.step_text import opening_text
from forestviz.analysis.view import FormulaName
from forestviz.errors import DataError
from forestviz.table.schema import Kind
from forestviz.workers import Cancel

DOCS = Path(__file__).parents[2] / "docs" / "lessons.md"
WEATHER = 'table = "weather_nominal"\nheld_out = 0\nmodel = {learner = "tree", algorithm = "id3"}\n'


@pytest.fixture
def lesson(tmp_path):
    def write(*steps):
        body = "".join(f"[[step]]\n{each}\n" for each in steps)
        (path := tmp_path / "lesson.toml").write_text(
            f'title = "T"\nmarkdown = true\n{body}', encoding="utf-8"
        )
        return path

    return write


def figures(lesson, step, names):
    setup = set_up_step(lesson(f'text = "{{{"}|{".join(names)}}}"\n{step}'), 0, Cancel())
    return dict(zip(names, plain(opening_text(setup, Cancel()).text).split("|"), strict=True))


@pytest.mark.parametrize(
    "typed", ["0.25", "0,25", ".25", "1/4", " 2 / 8 ", "25%", "０．２５", "２５％", "0。25", "¼"]
)
def test_a_quarter_may_be_typed_in_many_ways(typed):
    assert is_right(typed, written_value("0.25"), 0)


@pytest.mark.parametrize(
    "typed", ["", "25", "0.26", "-0.25", "1/0", "1/4/1", "nan", "inf", "0.2_5", "a quarter"]
)
def test_other_answers_are_wrong(typed):
    assert not is_right(typed, written_value("0.25"), 0.005)


def test_a_figure_counts_as_shown_or_unrounded_and_words_in_any_case():
    error = Value("35.7%", 5 / 14)
    assert all(is_right(each, error, 0) for each in ("35.7", "35,7 %", "0.357", "5/14"))
    assert not is_right("36%", error, 0)
    assert is_right("36%", error, 0.005)
    assert is_right("−15", written_value("-15"), 0)
    assert is_right("1,250", written_value("1250"), 0)
    assert is_right(" Outlook", Value("outlook"), 0)


def test_only_markdown_files_have_markup():
    source = "**a** <b>$x$</b> costs $5 or $6"
    assert parse(source, False) == (Block((Words(source),)),)
    assert parse(source, True) == (
        Block((Words("a", bold=True), Words(" <b>"), Formula("x"), Words("</b> costs $5 or $6"))),
    )
    assert plain(parse("信息\n增益 and\nmore", True)) == "信息增益 and more"


def test_the_figures_of_the_weather_table_are_quinlans(lesson):
    wanted = {
        "impurity": "0.940",
        "gain": "0.247",
        "gain windy": "0.048",
        "ratio outlook": "0.156",
        "split_information outlook": "1.577",
        "count yes": "9",
        "share no": "36%",
        "rows": "14",
        "leaves": "5",
        "depth": "2",
        "mistakes": "0",
        "guess_error": "35.7%",
        "test_error": "–",
        "row": "6",
        "value outlook": "rainy",
        "actual": "no",
        "prediction": "no",
        "pinned.leaves": "–",
    }
    assert figures(lesson, WEATHER + "row = 6", wanted) == wanted


def test_the_figures_of_boosting_match_hand_arithmetic(lesson, tmp_path):
    (tmp_path / "t.csv").write_text("x,y,z\n1,a,10\n2,a,20\n3,b,60\n4,b,70\n5,a,90\n")
    step = 'table = "t.csv"\nrow = 5\nkinds = {z = "number"}\n'
    wanted = {"weighted_error": "0.200", "weight_before": "0.2", "weight_after": "0.5", "cut x": "2.5"}
    adaboost = 'target = "y"\nignore = ["z"]\nmodel = {learner = "adaboost", n_estimators = 2}'
    assert figures(lesson, step + adaboost, wanted) == wanted
    wanted = {"base_prediction": "50", "row_residual": "40", "residual": "28", "actual": "90"}
    gradient = 'target = "z"\nmodel = {learner = "gradient", n_estimators = 2, max_depth = 1}'
    assert figures(lesson, step + gradient, wanted) == wanted


@pytest.mark.parametrize("learner", ["tree", "forest", "adaboost", "gradient"])
@pytest.mark.parametrize("table", ['"penguins"', '{shape = "sine", size = 60}'])
@pytest.mark.parametrize("row", ["", "row = 4"])
def test_every_figure_is_a_value_or_a_dash_for_every_model(lesson, learner, table, row):
    few = "" if learner == "tree" else ", n_estimators = 3"
    found = figures(lesson, f'table = {table}\nmodel = {{learner = "{learner}"{few}}}\n{row}', FIGURES)
    assert (found["prediction"] == "–") == (not row)
    assert not [name for name, text in found.items() if text in ("", "nan", "None")]


def test_kinds_carry_over_and_the_rest_is_for_one_step(lesson):
    path = lesson(
        'text = ""\ntable = "titanic"\nkinds = {siblings_spouses = "category"}\nmodel = {learner = "tree"}\n'
        'row = 3\ncandidate = "age"\nformula = "gini"\nview = {show_pruned = true}',
        'text = ""',
    )
    first, second = (set_up_step(path, number, Cancel()) for number in range(2))
    assert second.run.dataset.source.traits["siblings_spouses"].kind is Kind.CATEGORY
    assert [
        (view.selection.row, view.candidate, view.formula, view.show_pruned)
        for view in (first.view, second.view)
    ] == [(2, "age", "gini", True), (None, None, None, False)]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("pane = []", "no key “pane”. Did you mean “panes”"),
        ('action = "{test_eror}"', "no figure {test_eror}. Did you mean “test_error”"),
        ("model = {max_dept = 1}", "Did you mean “max_depth”"),
        ('pinned = {learner = "wood"}', "not 'wood'"),
        ('inspector = ["folds"]', "'folds' - at `inspector"),
        ('controls = ["depth"]', "no control “depth”"),
        ('action = "![a](../a.png)"', "not in the lesson's folder"),
        ('action = "![a](a.png)"', "no picture “a.png”"),
        ('question = {ask = "?"}', "`answer`"),
        ('question = {ask = " ", answer = 1}', "no text"),
        ('question = {ask = "?", answer = "yes"}', "a number or a figure"),
        ('question = {ask = "?", answer = "c", choices = ["a", "b"]}', "neither one of the choices"),
        ('question = {ask = "?", answer = "a", choices = ["a", "a"]}', "all different"),
        ('build = true\nmodel = {learner = "forest"}', "Only a single tree"),
    ],
)
def test_a_fault_in_a_later_step_is_named_on_reading(lesson, step, cause):
    with pytest.raises(DataError, match=f"^Step 2 of “lesson.toml”: .*{re.escape(cause)}"):
        read_lesson(lesson(f'text = ""\n{WEATHER}', f'text = ""\n{step}'))


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('action = "{gain outlok}"', "no column “outlok”"),
        ('action = "{count maybe}"', "no class “maybe”"),
        ('candidate = "outlok"', "outlok"),
        ("row = 15", "Row 15"),
    ],
)
def test_a_name_that_the_table_lacks_is_named_at_its_step(lesson, step, cause):
    with pytest.raises(DataError, match=f"^Step 1 .*{cause}"):
        set_up_step(lesson(f'text = ""\n{WEATHER}{step}'), 0, Cancel())


def test_the_reference_names_everything_and_its_example_opens(tmp_path):
    text = DOCS.read_text(encoding="utf-8")
    names = {*Step.__struct_fields__, *Question.__struct_fields__, *FIGURES}
    names.update(*map(get_args, (PaneName, InspectorPart, Extra, FormulaName)))
    assert names - set(re.findall(r"`(\w+)[` ]", text)) == set()
    (path := tmp_path / "example.toml").write_text(
        re.search(r"```toml\n(.*?)```", text, re.S)[1], encoding="utf-8"
    )
    texts = [opening_text(set_up_step(path, number, Cancel()), Cancel()) for number in range(3)]
    assert texts[1].question.is_right("0.971")
