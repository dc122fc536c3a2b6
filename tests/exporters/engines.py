"""Run an export in its real engine. Each function gives the predictions, and the probabilities if any."""

import os
import sqlite3
from contextlib import closing
from functools import partial

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.table.kinds import cell_text
from forestviz.table.schema import Column, Kind, kind_of

_SQL_TYPES = {Kind.NUMBER: "DOUBLE PRECISION", Kind.DATE: "TIMESTAMP", Kind.TIME: "TIME"}


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def connect(dialect):
    if dialect == "sqlite":
        return sqlite3.connect(":memory:")
    if dialect == "duckdb":
        import duckdb

        return duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    if not (server := os.environ.get("FORESTVIZ_POSTGRES")):
        pytest.skip("There is no PostgreSQL server. Set FORESTVIZ_POSTGRES, as .ci/run does.")
    import psycopg

    # A zone other than UTC, so that a date which is read in the server's zone shows.
    return psycopg.connect(server, options="-c jit=off -c timezone=Asia/Shanghai")


def _cells(series):
    """As a driver takes them."""
    is_plain = kind_of(series) is Kind.NUMBER or series.dtype == bool
    return [None if pd.isna(cell) else cell if is_plain else cell_text(cell) for cell in series.tolist()]


def load(connection, dialect, rows, table="t"):
    types = [
        "BOOLEAN" if series.dtype == bool else _SQL_TYPES.get(kind_of(series), "TEXT")
        for _, series in rows.items()
    ]
    columns = ", ".join(f"{quoted(name)} {each}" for name, each in zip(rows, types, strict=True))
    connection.execute(f"CREATE TEMPORARY TABLE {quoted(table)} ({columns})")
    cells = [_cells(series) for _, series in rows.items()]
    if dialect == "duckdb":
        import pyarrow as pa

        connection.register("cells", pa.table(cells, [f"c{place}" for place in range(len(cells))]))
        connection.execute(f"INSERT INTO {quoted(table)} SELECT * FROM cells")
    elif dialect == "sqlite":
        marks = ", ".join("?" * len(cells))
        connection.executemany(f"INSERT INTO {quoted(table)} VALUES ({marks})", zip(*cells, strict=True))
    else:
        with connection.cursor().copy(f"COPY {quoted(table)} FROM STDIN") as copy:
            for row in zip(*cells, strict=True):
                copy.write_row(row)


def query(dialect, sql, rows, table="t"):
    with closing(connect(dialect)) as connection:
        load(connection, dialect, rows, table)
        cursor = connection.execute(sql)
        return pd.DataFrame(cursor.fetchall(), columns=[each[0] for each in cursor.description])


def in_sql(dialect, model, rows):
    result = query(dialect, fv.to_sql(model, dialect=dialect), rows)
    return result["prediction"].to_numpy(), result.iloc[:, 1:].to_numpy(float)


def run_module(source, rows):
    module = {}
    exec(source, module)
    records = rows.to_dict("records")
    probabilities = [list(module["predict_proba"](row).values()) for row in records]
    return np.array([module["predict"](row) for row in records], object), np.array(probabilities)


def run_onnx(data, rows):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, feed = onnxruntime.InferenceSession(data, options), {}
    for each in session.get_inputs():
        series = rows[each.name]
        if each.type == "tensor(string)":
            cells = np.array(["" if pd.isna(cell) else cell_text(cell) for cell in series.tolist()], object)
        else:
            series = series.dt.to_timestamp() if kind_of(series) is Kind.MONTH else series
            is_number = series.dtype.kind in "bif"
            cells = series.to_numpy(float) if is_number else Column.of(series).encode(series)
        feed[each.name] = cells.reshape(-1, 1)
    predictions, *probabilities = session.run(None, feed)
    return predictions, probabilities[0] if probabilities else np.empty((len(rows), 0))


DIALECTS = ("sqlite", "duckdb", "postgres")
ENGINES = {dialect: partial(in_sql, dialect) for dialect in DIALECTS} | {
    "python": lambda model, rows: run_module(fv.to_python(model), rows),
    "onnx": lambda model, rows: run_onnx(fv.to_onnx(model), rows),
}
every_engine = pytest.mark.parametrize("engine", ENGINES)


def assert_same(engine, model, rows, given=None):
    """`given` is what the engine gets, if that is written in another way than `rows`."""
    predictions, probabilities = ENGINES[engine](model, rows if given is None else given)
    if hasattr(model, "classes_"):
        np.testing.assert_allclose(probabilities, model.predict_proba(rows), rtol=0, atol=1e-9)
        assert predictions.tolist() == model.predict(rows).tolist()
    else:
        np.testing.assert_allclose(predictions.astype(float), model.predict(rows), rtol=1e-9, atol=1e-9)
