"""An estimator brings new rows into the form of its training rows, and warns if they cannot be."""

from datetime import time

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict

import forestviz as fv
from forestviz.table.data_warnings import DataWarning
from tests.tables import mixed_table


def tree_on(cells):
    """A tree that gives each of the cells a class of its own."""
    X = pd.DataFrame({"x": pd.Series(cells).repeat(10)})
    return fv.DecisionTreeClassifier(algorithm="id3").fit(X, np.arange(len(cells)).repeat(10))


@pytest.fixture(scope="module")
def table():
    return mixed_table(0, True).assign(day=pd.date_range("2024", periods=240))


@pytest.fixture(scope="module")
def model(table):
    return fv.DecisionTreeClassifier().fit(table.drop(columns="y"), table["y"])


@pytest.mark.parametrize("convert", [pl.from_pandas, lambda X: pl.from_pandas(X).lazy(), pa.table])
def test_another_librarys_frame_is_matched_by_name(table, model, convert):
    assert_array_equal(model.predict_proba(convert(table.iloc[:, ::-1])), model.predict_proba(table))
    with pytest.raises(fv.DataError, match="“town”"):
        model.predict(convert(table.drop(columns="town")))


def test_a_polars_frame_is_fitted_audited_and_painted_by_name(table, model):
    rows = pl.from_pandas(table).with_columns(pl.col("town").cast(pl.Categorical), pl.col("day").dt.date())
    X, y = rows.drop("y"), rows["y"]
    other = fv.DecisionTreeClassifier().fit(X, y)
    assert other.feature_names_in_.tolist() == X.columns
    assert other.trees_[0].to_text() == model.trees_[0].to_text()
    assert other.score(table.iloc[:, ::-1], y) == model.score(table, table["y"])
    assert fv.audit(other, X, y).equals(fv.audit(model, table.drop(columns="y"), table["y"]))
    curve = fv.surface(other, X, "length", size=8, row=X[3:4]).values
    assert_array_equal(curve, fv.surface(model, table, "length", size=8, row=3).values)


@pytest.mark.parametrize(
    ("trained", "given"),
    [
        ([False, True], [0, 1]),
        ([False, True], [0.0, 1.0]),
        ([False, True], ["FALSE", "TRUE"]),
        ([0, 1], [False, True]),
        ([0, 1], ["false", "TRUE"]),
        (["no", "yes"], [False, True]),
        (["0", "1"], [False, True]),
        (["1", "2", "4+"], ["1.0", "2.00", "4+"]),
        (["1", "2", "4+"], [1.0, 2.0]),
        (["1.0", "2.5", "4+"], ["1", "2,5"]),
        (["02134", "10001"], [2134, 10001]),
        (["+ve", "-ve"], ["'+ve", "'-ve"]),
        (["'+ve", "'-ve"], ["+ve", "-ve"]),
        (["Zürich", "New York"], ["Zu\u0308rich", " new  york"]),
        (pd.Categorical(["low", "high"], ["low", "high"], ordered=True), ["Low", "HIGH"]),
        (["9:30", "14:00"], [time(9, 30), time(14)]),
        ([time(9, 30), time(14)], ["9:30 AM", "14:00"]),
        (["Mar 2024", "Apr 2024"], pd.period_range("2024-03", periods=2, freq="M")),
        (pd.period_range("2024-03", periods=2, freq="M"), ["Mar 2024", "2024-04"]),
        (pd.period_range("2024-03", periods=2, freq="M"), pd.to_datetime(["2024-03-01", "2024-04-01"])),
        (pd.to_datetime(["2024-03-01", "2024-04-01"]), pd.period_range("2024-03", periods=2, freq="M")),
        ([5, 1200.5], ["5", "1,200.5"]),
        (pd.to_datetime(["2024-03-02", "2024-03-25"]), ["02/03/2024", "25/03/2024"]),
        (pd.to_datetime(["2024-03-02", "2024-03-25"]), ["20240302", "20240325"]),
    ],
)
def test_a_value_in_another_spelling_is_the_same_value(trained, given):
    model = tree_on(trained)
    expected = model.encode(pd.DataFrame({"x": trained[: len(given)]}))
    for dtype in (None, object, "category"):
        assert_array_equal(model.encode(pd.DataFrame({"x": pd.Series(given, dtype=dtype)})), expected)


@pytest.mark.parametrize(
    ("trained", "given"),
    [
        (["007", "07"], [7]),
        (["red", "Red"], ["RED"]),
        (["AA", "aa"], ["Aa"]),
        (["1", "2", "4+"], [True]),
        (["no", "yes"], [1, 2]),
        (["1.234", "x"], ["1,234"]),
        (["12345678901234567890", "x"], ["12345678901234567891"]),
    ],
    ids=str,
)
def test_a_value_that_could_be_another_stays_unseen(trained, given):
    assert (tree_on(trained).encode(pd.DataFrame({"x": given})) == -1).all()


def test_a_long_list_of_codes_is_matched_by_value():
    X = pd.DataFrame({"zip": [f"{code:05}" for code in range(1500)]})
    model = fv.DecisionTreeRegressor(max_depth=1).fit(X, np.arange(1500))
    assert_array_equal(model.encode(X.astype(int)), model.encode(X))


def test_the_callers_frame_is_left_as_it_was():
    given = pd.DataFrame({"x": ["FALSE", "TRUE"]})
    assert tree_on([False, True]).predict(given).tolist() == [0, 1]
    assert given["x"].tolist() == ["FALSE", "TRUE"]


@pytest.mark.parametrize("y", [[0, 1], ["FALSE", "TRUE"], pl.Series([False, True])])
def test_classes_in_another_spelling_are_scored_as_the_same(y):
    assert fv.DecisionTreeClassifier().fit([[1], [2]], [False, True]).score([[1], [2]], y) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"length": np.nan}, "“length” is blank in every row"),
        ({"day": None}, "“day” is blank in every row"),
        ({"town": lambda X: X["town"].head(5)}, "“town” is blank in 23. of 240 rows"),
        ({"colour": lambda X: "dark " + X["colour"]}, "“colour” has values that the model never saw"),
        ({"length": lambda X: X["length"] * 100}, "“length” has much larger numbers"),
        ({"count": lambda X: X["count"] / 100}, "“count” has much smaller numbers"),
    ],
)
def test_rows_that_cannot_be_right_get_one_warning_at_the_callers_line(table, model, change, message):
    with pytest.warns(DataWarning, match=message) as caught:
        model.predict(table.assign(**change))
    assert [each.filename for each in caught] == [__file__]


def test_a_single_row_gets_no_warning(table, model, recwarn):
    model.predict(table[:1].assign(length=1e6, count=np.nan, colour="pink"))
    assert not recwarn.list


def test_ordinary_test_rows_get_no_warning(recwarn):
    random, n_rows = np.random.default_rng(0), 1200
    X = pd.DataFrame(
        {
            "name": random.integers(10**6, size=n_rows).astype(str),
            "surname": random.zipf(1.15, n_rows).astype(str),
            "sparse": np.where(random.random(n_rows) < 0.9, np.nan, 1),
            "wealth": random.lognormal(0, 4, n_rows),
            "claims": random.lognormal(5, 1, n_rows) * (random.random(n_rows) < 0.1),
        }
    )
    for n_training in (10, 50, 600):
        model = fv.DecisionTreeRegressor(max_depth=1).fit(X[:n_training], np.arange(n_training))
        for size in (4, 12, 600):
            for start in range(600, n_rows, size):
                model.predict(X[start : start + size])
    assert not recwarn.list


def test_the_folds_of_a_sorted_table_get_no_warning_but_new_rows_after_a_search_do(recwarn):
    X, y = pd.DataFrame({"city": np.repeat(["Bern", "Oslo", "Rome"], 40)}), np.arange(120) % 2
    cross_val_predict(fv.DecisionTreeClassifier(), X, y, cv=KFold(3))
    search = GridSearchCV(fv.DecisionTreeClassifier(), {"max_depth": [1]}, cv=KFold(3)).fit(X, y)
    assert not recwarn.list
    with pytest.warns(DataWarning, match="“city”"):
        search.predict(X.assign(city="Lima"))
