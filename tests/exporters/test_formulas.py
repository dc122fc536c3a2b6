"""Formulas, cleaned values and changed kinds in each engine, from a table as the window would have it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.estimators import estimator_of
from forestviz.exporters.lowering.functions import LOWERED
from forestviz.table.formulas.columns import Formula
from forestviz.table.formulas.functions import FUNCTIONS
from forestviz.table.formulas.tree import Call, nodes_of
from forestviz.table.schema import Kind
from forestviz.table.source import Source
from forestviz.workers import Cancel
from tests.exporters.engines import assert_same, every_engine

pytestmark = pytest.mark.filterwarnings("ignore::forestviz.DataWarning")

GROUPS = {
    "arithmetic": [
        "a + n - 2", "a * n", "a / n", "n % 3", "a % 0.1", "n % a", "a ^ n", "n ^ a", "-a", "abs(a)",
        "sqrt(a)", "log(a)", "floor(log10(10 ^ n))", "floor(log2(2 ^ n))", "exp(a * 200)", "round(a)",
        "round(a, 1)", "round(a * 100, n)", "floor(a) * ceil(a)", "sin(a)", "cos(n)",
        "min(a, n, 2)", "max(a, n)",
    ],
    "logic": [
        "a < n", "a <= n and n != 2 and a > -3", "a >= 1 or n = 2", "not flag", "n in (1, 2, a)",
        "n in (1, 3)", "if(a > 0, n, missing)", "is_missing(a)", "if_missing(a, n)", "bins(a, -1, 0, 2.5)",
        "(a > 0) + flag",
    ],
    "texts": [
        "home = 'Oslo'", "home != work", "home in ('Rome', 'Nowhere')", "if(a > 0, home, work)",
        "if_missing(home, 'none')", "is_missing(work)", "if(flag, home, 'x') = 'Oslo'", "size >= 'M'",
    ],
    "dates": [
        "year(d)", "quarter(d)", "month(d)", "week(d)", "day(d)", "weekday(d)", "day_of_year(d)", "hour(d)",
        "minute(at)", "date(2020 + n, n + 2, 29 + n)", "d + a / 7", "years_between(d, e)", "e - d",
        "hours_between(d, e)", "minutes_between(at, '12:00')", "d > '1970-03-01'", "m - d", "max(d, e)",
    ],
}  # fmt: skip


def raw_table(seed, towns=("Oslo", "Rome", "Lima"), n_rows=120):
    random = np.random.default_rng(seed)
    # Around the turn of a year and a leap day, where the calendar is hardest.
    years = random.choice(["1900", "1969", "1970", "2000", "2021", "2024"], n_rows).astype("datetime64[s]")
    dates = pd.Series(years + random.choice([-3, -1, 0, 2, 58, 59, 60, 200], n_rows) * 86_400)
    seconds = pd.to_timedelta(random.integers(0, 86_400, n_rows), "s")
    table = pd.DataFrame(
        {
            "a": random.normal(0, 2, n_rows).round(1),
            "n": random.integers(-3, 5, n_rows).astype(float),
            "flag": random.choice(["yes", "no"], n_rows),
            "home": random.choice(towns, n_rows),
            "work": random.choice(towns, n_rows),
            "size": pd.Categorical(random.choice(list("SML"), n_rows), list("SML"), ordered=True),
            "d": (dates + seconds).dt.as_unit("us"),
            "e": dates.sample(frac=1, random_state=seed, ignore_index=True).dt.as_unit("us"),
            "m": dates.dt.to_period("M").array[::-1],
            "at": (pd.Timestamp(0) + seconds).time,
        }
    )
    return table.mask(random.random(table.shape) < 0.07).assign(y=random.normal(size=n_rows))


def fitted_on(source, features):
    """The trees are random and deep, so that a wrong value in any feature changes the prediction."""
    task = replace(source.usual_task("y"), ignored=frozenset(source.traits) - {*features, "y"}, held_out=0.0)
    learner = fv.RandomForestRegressor(len(features) + 4, max_features=1, max_depth=5, random_state=0)
    model = estimator_of(list(run_fit(prepare(source, task), learner.to_settings(), Cancel()))[-1])
    assert (model.feature_importances_ > 0).all()
    return model


@cache
def with_formulas(group):
    formulas = [Formula(f"f{place}", text) for place, text in enumerate(GROUPS[group])]
    source = Source.of("table", raw_table(0)).with_formulas(formulas)
    return source, fitted_on(source, [each.name for each in formulas])


@every_engine
@pytest.mark.parametrize("group", GROUPS)
def test_formulas_are_worked_out_from_the_raw_columns(group, engine):
    rows = pd.concat(
        [raw_table(0, n_rows=40), raw_table(1, ("Oslo", "Rome", "New", "Newer"))], ignore_index=True
    )
    assert_same(engine, with_formulas(group)[1], rows)


def test_every_function_is_lowered_and_tried():
    trees = [each.tree for group in GROUPS for each in with_formulas(group)[0].formulas.values()]
    tried = {node.function for tree in trees for node in nodes_of(tree) if isinstance(node, Call)}
    assert tried == FUNCTIONS.keys() == LOWERED.keys()


@cache
def with_changes():
    table = raw_table(2, ("Oslo", "OSLO.", "Rome", "unknown"))
    table["a"] = table["a"].mask(table.index % 9 == 0, -999)
    table["y"] += table["e"].dt.year.fillna(0) % 3
    table["stamp"] = table["m"].dt.to_timestamp()
    table["code"] = table["n"].map(lambda n: f"{n:.0f}" if n > -3 else "none", na_action="ignore")
    source = Source.of("table", table).with_missing(-999, ["a"])
    source = source.with_replacements({"home": {"OSLO.": "Oslo", "unknown": None}, "code": {"none": None}})
    kinds = {
        "n": Kind.CATEGORY,
        "stamp": Kind.MONTH,
        "code": Kind.NUMBER,
        "e": Kind.CATEGORY,
        "work": Kind.ORDERED,
    }
    for name, kind in kinds.items():
        source = source.with_kind(name, kind)
    formulas = [
        Formula("twice", "a * 2"),
        Formula("band", "bins(twice, 0, 1)"),
        Formula("day", "weekday(d)", Kind.CATEGORY),
        Formula("nested", "band = '< 0' or n = '2' or home = 'Oslo'"),
    ]
    source = source.with_formulas(formulas)
    return fitted_on(source, ["a", "home", *kinds, *source.formulas]), table


@every_engine
def test_replaced_values_and_changed_kinds_are_repeated(engine):
    model, rows = with_changes()
    # ONNX takes the column that became a number as numbers.
    given = rows.assign(code=pd.to_numeric(rows["code"], errors="coerce")) if engine == "onnx" else rows
    assert_same(engine, model, rows, given)


@every_engine
def test_a_value_on_the_cut_of_a_logarithm_keeps_its_side(engine):
    """C4.5 cuts at a value that a row has, and engines differ in a logarithm's last digit."""
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.uniform(1, 99, 60), "y": ["a", "b"] * 30}).sort_values("x")
    table["y"] = np.repeat(["a", "b"] * 5, 6)
    source = Source.of("table", pd.concat([table] * 5)).with_formulas([Formula("f", "log10(x) ^ 1.7")])
    task = replace(source.usual_task("y"), ignored=frozenset({"x"}), held_out=0.0)
    settings = fv.DecisionTreeClassifier(algorithm="c45").to_settings()
    model = estimator_of(list(run_fit(prepare(source, task), settings, Cancel()))[-1])
    assert model.get_n_leaves() == 10
    assert_same(engine, model, table)


@every_engine
def test_the_longest_formula_fits_the_parser(engine):
    source = Source.of("table", raw_table(0)).with_formulas(
        [Formula("f", "a" + " * 1.01 / n + a" * 30 + " + n" * 9)]
    )
    assert_same(engine, fitted_on(source, ["f"]), raw_table(1))


def test_a_comparison_of_texts_that_cannot_be_repeated_is_refused():
    source = Source.of("table", raw_table(0)).with_formulas([Formula("f", "if(flag, home, 'x') = work")])
    with pytest.raises(fv.DataError, match="compares “home” with other columns"):
        fv.to_sql(fitted_on(source, ["f"]))
