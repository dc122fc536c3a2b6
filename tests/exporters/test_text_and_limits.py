"""Names and values stay text, cells are read as people store them, and what cannot work is refused."""

import io
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.exporters.writers import dialects, onnx_graph, python_module
from tests.exporters.engines import DIALECTS, ENGINES, assert_same, every_engine, query
from tests.tables import mixed_table

pytestmark = pytest.mark.filterwarnings("ignore::forestviz.DataWarning")

HOSTILE = [
    "it's", 'say "hi"', "a\nb", "back\\slash\\", "'); DROP TABLE t; --", "*/ %s ? :x $1", '"""', "{0} $trees",
    "城市 É", "\r\t",
]  # fmt: skip
every_dialect = pytest.mark.parametrize("dialect", DIALECTS)
text_engines = pytest.mark.parametrize("engine", [*DIALECTS, "python"])


def tree_on(X, y):
    return fv.DecisionTreeClassifier(random_state=0).fit(X, y)


@every_engine
def test_names_and_values_stay_text(engine):
    random = np.random.default_rng(0)
    names = [*HOSTILE, "prediction", "fv1", "v1", "t"]
    X = pd.DataFrame({name: random.choice(HOSTILE, 120) for name in names[::2]})
    X[names[1::2]] = random.normal(size=(120, len(names) // 2))
    X["da'te\n"] = pd.to_datetime(random.integers(0, 9000, 120), unit="D")
    model = fv.RandomForestClassifier(4, max_features=1, random_state=0).fit(X, random.choice(HOSTILE, 120))
    assert (model.feature_importances_ > 0).all()
    assert_same(engine, model, X)


@every_dialect
def test_the_query_names_its_table_its_outputs_and_the_kept_columns(dialect):
    X, table = pd.DataFrame({"x": [1.0, 2.0], 'the "key"': ["p", "q"]}), 'my "table"; --'
    sql = fv.to_sql(tree_on(X[["x"]], ["it's", 'a "b"']), table, dialect, keep='the "key"')
    result = query(dialect, sql, X, table)
    assert result.columns.tolist() == ['the "key"', "prediction", 'p(a "b")', "p(it's)"]
    assert result.to_numpy().tolist() == [["p", "it's", 0, 1], ["q", 'a "b"', 1, 0]]


@every_engine
@pytest.mark.parametrize("labels", [[10, 9, 2], [2.0, -1.0, 3.0], [True, False, True]])
def test_classes_keep_their_type_and_their_order(labels, engine):
    X = pd.DataFrame({"x": np.arange(30.0), "flag": np.arange(30) % 2 == 0, "size": np.arange(30) % 3})
    X["size"] = X["size"].astype("category")
    y = np.take(labels, (X["flag"] + np.arange(30) % 3) % 3)
    assert_same(
        engine, tree_on(X[["flag", "size"]], y), X, X.astype({"size": float}) if engine != "onnx" else X
    )


SAVED = """age,joined,at,job,y
 31 ,2024-03-01,08:30, clerk,a
?,2024-03-02 10:00:00,09:15:30,Nurse ,b
1e1,,23:59,?,a
,2024-03-01T10:00:00.25,,CLERK,b
NA,NA,00:00,,a
"""


@text_engines
def test_a_file_that_was_imported_as_text_gives_the_same(engine, tmp_path):
    random = np.random.default_rng(0)
    training = pd.DataFrame(
        {
            "age": random.integers(5, 60, 200),
            "joined": pd.Timestamp("2024-02-29") + pd.to_timedelta(random.integers(0, 72, 200), "h"),
            "at": [f"{hour:02}:20" for hour in random.integers(0, 24, 200)],
            "job": random.choice(["clerk", "nurse", "cook"], 200),
        }
    )
    training.mask(random.random(training.shape) < 0.2).to_csv(tmp_path / "training.csv", index=False)
    (tmp_path / "new.csv").write_text(SAVED)
    model = fv.RandomForestRegressor(8, random_state=0)
    model.fit(fv.read_table(tmp_path / "training.csv"), random.normal(size=200))
    texts = pd.read_csv(io.StringIO(SAVED), dtype=str, keep_default_na=False)
    assert_same(engine, model, fv.read_table(tmp_path / "new.csv"), texts)


@every_engine
def test_spaces_and_capitals_are_ignored_only_where_predict_ignores_them(engine):
    X = pd.DataFrame({"word": ["red", "blue", "grey"] * 4, "letter": ["a", "A", "b", "B"] * 3})
    model = fv.DecisionTreeRegressor().fit(X, np.arange(12.0))
    rows = pd.DataFrame({"word": ["RED", " blue", "Grey ", "red"], "letter": ["A", " a", "b", "c"]})
    assert_same(engine, model, rows)


@text_engines
def test_a_zone_is_taken_into_account(engine):
    X = pd.DataFrame({"when": pd.date_range("2024-03-01", periods=24, freq="h")})
    model = fv.DecisionTreeRegressor().fit(X, np.arange(24.0))
    texts = pd.DataFrame({"when": ["2024-03-01 10:00:00+02:00", "2024-03-01T10:00:00Z", "2024-03-01 10:00"]})
    assert ENGINES[engine](model, texts)[0].tolist() == [8, 10, 10]


@text_engines
@pytest.mark.parametrize(("column", "cell"), [("x", "1,200"), ("x", "many"), ("when", "03/04/2024")])
def test_a_cell_that_cannot_be_read_is_an_error_and_never_a_guess(column, cell, engine):
    X = pd.DataFrame({"x": [1, 2, 1, 2], "when": pd.to_datetime(["2024-01-01"] * 2 + ["2024-06-01"] * 2)})
    model = fv.DecisionTreeRegressor().fit(X, [1.0, 2, 3, 4])
    with pytest.raises(Exception, match=cell):
        ENGINES[engine](model, X.assign(**{column: cell}))


@text_engines
def test_an_absent_column_is_an_error(engine):
    X = pd.DataFrame({"colour": ["red", "blue"]})
    with pytest.raises(Exception, match="colour"):
        ENGINES[engine](tree_on(X, ["a", "b"]), X.rename(columns={"colour": "other"}))


@every_engine
def test_a_very_deep_tree_fits_the_parser(engine):
    X = pd.DataFrame({"x": np.arange(400.0)})
    model = tree_on(X, np.arange(400) % 2)
    assert model.get_depth() > 300
    assert_same(engine, model, X)


@every_engine
def test_a_deep_tree_that_shares_rows_fits_the_parser(engine):
    X = pd.DataFrame({"x": np.repeat(np.arange(40.0), 30)})
    model = fv.DecisionTreeClassifier(algorithm="c45").fit(X, X["x"].astype(int) % 2)
    assert model.get_depth() > 30
    assert_same(engine, model, pd.DataFrame({"x": [np.nan, *range(40)]}))


def test_sqlite_reads_every_cut_exactly():
    random, sqlite = np.random.default_rng(0), dialects.DIALECTS["sqlite"]
    with closing(sqlite3.connect(":memory:")) as connection:
        for numbers in (random.normal(size=(40, 1000)) * 10.0 ** random.integers(-8, 9, (40, 1000))).tolist():
            assert (
                list(connection.execute(f"SELECT {', '.join(map(sqlite.literal, numbers))}").fetchone())
                == numbers
            )


def test_a_model_that_is_too_large_is_refused_with_what_will_work(monkeypatch):
    X = mixed_table(0, True)
    model = fv.RandomForestClassifier(3, algorithm="c45", random_state=0).fit(X.drop(columns="y"), X["y"])
    duckdb = dialects.DIALECTS["duckdb"]
    monkeypatch.setitem(dialects.DIALECTS, "duckdb", replace(duckdb, most_splits=50))
    monkeypatch.setitem(dialects.DIALECTS, "narrow", replace(duckdb, most_columns=10))
    monkeypatch.setattr(onnx_graph, "MOST_SHARING_SPLITS", 50)
    monkeypatch.setattr(python_module, "MOST_SPLITS", 50)
    with pytest.raises(fv.DataError, match=r"50 splits .* DuckDB. Export it as Python or ONNX"):
        fv.to_sql(model, dialect="duckdb")
    with pytest.raises(fv.DataError, match="more than 10 columns"):
        fv.to_sql(model, dialect="narrow")
    with pytest.raises(fv.DataError, match=r"C4.5 shares .* as Python instead"):
        fv.to_onnx(model)
    with pytest.raises(fv.DataError, match="forestviz predict"):
        fv.to_python(model)


@pytest.mark.parametrize(
    ("names", "dialect", "reason"),
    [
        (["age", "Age"], "sqlite", "cannot tell the columns"),
        (["x", "长" * 22], "postgres", "after 63 bytes"),
        (["x", "a\0b"], "duckdb", "which SQL cannot write"),
        (["x", ""], "sqlite", "one is empty"),
    ],
)
def test_names_that_an_engine_cannot_hold_are_refused(names, dialect, reason):
    X = pd.DataFrame([[0, 0], [0, 1], [1, 0], [1, 1]], columns=names)
    model = fv.DecisionTreeRegressor().fit(X, [1.0, 2, 3, 4])
    with pytest.raises(fv.DataError, match=reason):
        fv.to_sql(model, dialect=dialect)
    assert_same("python", model, X)


def test_an_unknown_dialect_is_named():
    with pytest.raises(fv.SettingError, match=r"“oracle”.*sqlite, duckdb, postgres"):
        fv.to_sql(tree_on([[0], [1]], ["a", "b"]), dialect="oracle")
