"""Formulas agree with plain Python row by row, and any other text gets a clear error."""

import math
import operator
import random
from datetime import date, datetime, time, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

import forestviz as fv
from forestviz.table.formulas.evaluation import evaluate
from forestviz.table.formulas.functions import NAMED
from forestviz.table.formulas.parsing import parse
from forestviz.table.formulas.tokens import with_name_changed, written_name
from forestviz.table.formulas.tree import FormulaError
from forestviz.text.descriptions.formulas import insertions
from forestviz.workers import Cancel

N_ROWS = 40
CITIES = ["Paris", "北京", 'the "Hub"', None]


@pytest.fixture(scope="module")
def rows():
    rng = random.Random(0)

    def moment():
        return datetime(1950, 1, 1) + timedelta(days=rng.randrange(40_000), minutes=rng.randrange(1440))

    return [
        {
            "a": rng.choice([None, 0, 1, -2, 3, 7]),
            "net pay": rng.choice([None, 0.0, rng.uniform(-5, 5), rng.uniform(0, 50)]),
            "城市": rng.choice(CITIES),
            "start": rng.choice([None, moment(), moment(), moment()]),
            "end": moment(),
        }
        for _ in range(N_ROWS)
    ]


@pytest.fixture(scope="module")
def table(rows):
    sizes = pd.Categorical(["S", "M", "L", None] * 10, ["S", "M", "L"], ordered=True)
    return pd.DataFrame(rows).assign(size=sizes, at=[time(8, 30), time(17, 45)] * 20, flag=[True, False] * 20)


def cells(series):
    return [None if pd.isna(cell) else cell for cell in series.tolist()]


def strict(function):
    """Missing if an argument is, or if Python finds no real, finite result."""

    def call(*values):
        try:
            result = None if None in values else function(*values)
        except (ArithmeticError, ValueError):
            return None
        return None if isinstance(result, float) and not math.isfinite(result) else result

    return call


def whole_years(start, end):
    if end < start:
        return -whole_years(end, start)
    return end.year - start.year - ((end.month, end.day) < (start.month, start.day))


# By the type that it gives: how a step is written, the types that it takes, and the same in Python.
STEPS = {
    "number": [
        ("({} + {})", "number number", strict(operator.add)),
        ("({} - {})", "number truth", strict(operator.sub)),
        ("({} * {})", "number number", strict(operator.mul)),
        ("({} / {})", "number number", strict(operator.truediv)),
        ("(floor({}) % ceil({}))", "number number", strict(lambda x, y: math.floor(x) % math.ceil(y))),
        ("({} ^ 2)", "number", strict(lambda x: x * x)),
        ("(-{})", "number", strict(operator.neg)),
        ("log({})", "number", strict(math.log)),
        ("sqrt({})", "number", strict(math.sqrt)),
        ("abs({})", "number", strict(abs)),
        ("max({}, {}, 1)", "number number", strict(lambda x, y: max(x, y, 1))),
        (
            "if({}, {}, {})",
            "truth number number",
            lambda test, x, y: None if test is None else x if test else y,
        ),
        ("if_missing({}, {})", "number number", lambda x, y: y if x is None else x),
        ("year({})", "date", strict(lambda day: day.year)),
        ("quarter({})", "date", strict(lambda day: (day.month + 2) // 3)),
        ("week({})", "date", strict(lambda day: day.isocalendar().week)),
        ("weekday({})", "date", strict(datetime.isoweekday)),
        ("day_of_year({})", "date", strict(lambda day: day.timetuple().tm_yday)),
        ("hour({})", "date", strict(lambda day: day.hour)),
        ("minute({})", "date", strict(lambda day: day.minute)),
        ("({} - {})", "date date", strict(lambda one, other: (one - other) / timedelta(days=1))),
        ("years_between({}, {})", "date date", strict(whole_years)),
    ],
    "truth": [
        ("({} > {})", "number number", strict(operator.gt)),
        ("({} <= {})", "date date", strict(operator.le)),
        ("({} = {})", "text text", strict(operator.eq)),
        ("({} not in ('Paris', '北京'))", "text", strict(lambda city: city not in ("Paris", "北京"))),
        ("(not {})", "truth", strict(operator.not_)),
        (
            "({} and {})",
            "truth truth",
            lambda *both: False if False in both else None if None in both else True,
        ),
        (
            "({} or {})",
            "truth truth",
            lambda *both: True if True in both else None if None in both else False,
        ),
        ("is_missing({})", "number", lambda x: x is None),
    ],
    "text": [
        ("if({}, {}, {})", "truth text text", lambda test, x, y: None if test is None else x if test else y)
    ],
    "date": [
        ("({} - 45)", "date", strict(lambda day: day - timedelta(45))),
        (
            "date(2023, month({}), day({}))",
            "date date",
            strict(lambda one, other: datetime(2023, one.month, other.day)),
        ),
    ],
}
LEAVES = {
    "number": {"a": "a", "`net pay`": "net pay", "2.5": 2.5, "0": 0},
    "truth": {"true": True},
    "text": {"城市": "城市", '"the ""Hub"""': ('the "Hub"',)},
    "date": {"start": "start", "end": "end"},
}


def random_formula(rng, wanted, depth):
    """Its text, and a function of a row."""
    if depth == 0 or rng.random() < 0.15:
        text, leaf = rng.choice(list(LEAVES[wanted].items()))
        return (
            text,
            lambda row: row[leaf] if isinstance(leaf, str) else leaf[0] if isinstance(leaf, tuple) else leaf,
        )
    template, types, function = rng.choice(STEPS[wanted])
    texts, functions = zip(*(random_formula(rng, each, depth - 1) for each in types.split()), strict=True)
    return template.format(*texts), lambda row: function(*(each(row) for each in functions))


@pytest.mark.parametrize("wanted", STEPS)
def test_random_formulas_agree_with_plain_python(rows, table, wanted):
    rng = random.Random(1)
    for _ in range(120 if wanted == "number" else 40):
        text, function = random_formula(rng, wanted, 3)
        expected = [function(row) for row in rows]
        if wanted == "truth":
            expected = [{True: "yes", False: "no", None: None}[each] for each in expected]
        found = cells(fv.formula(table, text))
        assert found == (pytest.approx(expected) if wanted == "number" else expected), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-2 ^ 2 + 3 × 2", [2] * 4),
        ("round(2.5) + round(-0.125, 2) + log10(100) + log2(8) + exp(0) + sin(0) + cos(0)", [9.87] * 4),
        ("1 < 2 ≤ 2 <> 3", ["yes"] * 4),
        ("size >= 'M'", ["no", "yes", "yes", None]),
        ("'M' > size", ["yes", "no", "no", None]),
        ("size > “M”", ["no", "no", "yes", None]),
        ("IF（flag， 1， missing）", [1, None, 1, None]),
        ("flag + flag", [2, 0, 2, 0]),
        ("at > '12:00' AND NOT flag", ["no", "yes", "no", "yes"]),
        ("minutes_between('08:00', at) + hours_between(at, at)", [30, 585, 30, 585]),
        ("bins(hour(at), -1, 17, 20.5)", ["[-1, 17)", "[17, 20.5)"] * 2),
        ("date(2024, 2, 29) = '2024-02-29'", ["yes"] * 4),
        ("date(2024, 2.5, 1)", [None] * 4),
        ("9 ^ 9 ^ 9 ^ 9", [None] * 4),
        ("year(end + 1e300)", [None] * 4),
    ],
)
def test_the_rest_of_the_language(table, text, expected):
    assert cells(fv.formula(table.head(4), text)) == pytest.approx(expected)


def test_bins_keep_their_order_and_other_tables_are_taken():
    found = fv.formula(pl.DataFrame({"x": [70, 5, None]}), "bins(x, 18, 65)")
    assert found.cat.ordered and found.cat.categories.tolist() == ["< 18", "[18, 65)", "≥ 65"]
    assert cells(found) == ["≥ 65", "< 18", None]
    months = pd.DataFrame({"m": pd.period_range("2024-02", periods=1, freq="M"), "d": [date(2024, 3, 1)]})
    assert cells(fv.formula(months, "d - m")) == [29]


@pytest.mark.parametrize(
    "name",
    [
        "a b",
        "2020",
        "1e5",
        "x`y",
        "it's",
        "and",
        "True",
        "ｆｕｌｌ",
        "हिन्दी",
        "a.b",
        "class",
        "log",
        "\n",
        "😀",
    ],
)
def test_any_name_can_be_written_and_changed(name):
    text = with_name_changed("log(log) * 0 + log", "log", name)
    assert text == f"log({written_name(name)}) * 0 + {written_name(name)}"
    assert cells(fv.formula(pd.DataFrame({name: [3]}), text)) == [3]


def test_blanks_are_counted_by_cause_unless_the_formula_avoids_them():
    table = pd.DataFrame({"x": [0, 0, -1, 2, np.nan]})

    def failures(text):
        return evaluate(parse(text, table), table, "", Cancel()).failures

    assert failures("log(1 / x)") == {"division": 2, "logarithm": 1}
    assert failures("if(x > 0, log(x), 0)") == {}


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("a + Net_Pay", "Net_Pay", "Did you mean `net pay`"),
        ("2 * net pay", "net pay", "between backticks"),
        ("a + 城市", "城市", "is text. A number is needed"),
        ("if(a, 1, 2)", "a", "A yes or a no is needed"),
        ("start > 'soon'", "'soon'", "A date is needed"),
        ("lg(a)", "lg", "Did you mean log"),
        ("log(a, 2)", "log(a, 2)", "takes 1 value"),
        ("a > 1,000", "a > 1,000", "comma"),
        ("a * / 2", "/", "is not allowed here"),
        ("a >", ">", "ends too soon"),
        ("(a + (1)", "(", "never closed"),
        ("a = missing", "a = missing", "is_missing"),
        ("bins(a, 3, 2)", "2", "each larger"),
        ("size < 'XL'", "'XL'", "not one of the values"),
        ("__import__('os')", "__import__", "no function"),
        ("a.__class__", "a.__class__", "no column"),
    ],
)
def test_an_error_points_at_its_place(table, text, place, words):
    with pytest.raises(FormulaError, match=words) as caught:
        fv.formula(table, text)
    assert text[slice(*caught.value.span)] == place


@pytest.mark.parametrize(
    "text",
    [
        "a+" * 5000 + "a",
        "a+" * 1999 + "a",
        "-" * 3999 + "a",
        "a^" * 1999 + "a",
        "(" * 1000 + "a" + ")" * 1000,
        "(1<" * 24 + "a" + "<2)" * 24,
    ],
    ids=len,
)
def test_a_huge_formula_is_refused(table, text):
    with pytest.raises(FormulaError, match=r"at most|too many steps"):
        fv.formula(table, text)


def test_any_text_gives_a_column_or_a_formula_error(table):
    rng = random.Random(2)
    words = [
        *NAMED,
        *map(written_name, table),
        *"+-*/%^<>=(),[]`'\"\\.:;#\0\n",
        "**",
        "and",
        "not",
        "in",
        "lambda",
    ]
    words += ["missing", "1e999", "1e308", "-1", "''", "'M'", "'0001-01-01T00:00+23:00'", "()", "٣", "\ud800"]
    n_columns = 0
    for _ in range(1200):
        text = random_formula(rng, rng.choice(list(STEPS)), 2)[0]
        pieces = text.replace("(", " ( ").replace(")", " ) ").replace(",", " , ").split()
        place = rng.randrange(len(pieces))
        pieces[place : place + rng.randrange(3)] = rng.choices(words, k=rng.randrange(3))
        try:
            n_columns += len(fv.formula(table, " ".join(pieces))) == N_ROWS
        except FormulaError as error:
            assert str(error).endswith((".", "?", "`"))
    assert 50 < n_columns < 600


def test_the_dialog_offers_every_function():
    assert {template.partition("(")[0] for template in insertions()} >= NAMED.keys()
