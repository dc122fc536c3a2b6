"""`to_sql`, `to_python` and `to_onnx`. docs/exports.md describes what they give."""

from collections.abc import Iterable
from typing import Any

from forestviz.api.loading import load_model
from forestviz.exporters.writers.python_module import write_python
from forestviz.exporters.writers.sql import Query, write_sql
from forestviz.workers import Cancel


def to_sql(model: Any, table: str = "t", dialect: str = "sqlite", keep: str | Iterable[str] = ()) -> str:
    """One SELECT on `table`, with a `prediction` column and a `p(class)` column for each class.

    `dialect` is "sqlite", "duckdb" or "postgres". `keep` names columns of the table to return as well.
    """
    if not isinstance(table, str):
        raise TypeError(f"table must be the name of a table, not {type(table).__name__}.")
    kept = (keep,) if isinstance(keep, str) else tuple(map(str, keep))
    dialect = "postgres" if dialect == "postgresql" else dialect
    return write_sql(load_model(model).portable(), Query(table, dialect, kept), Cancel())


def to_python(model: Any) -> str:
    """The source of a module that needs only the standard library. Its `predict(row)` takes a mapping."""
    return write_python(load_model(model).portable(), Cancel())


def to_onnx(model: Any) -> bytes:
    """A model with an input of shape (rows, 1) for each column. Its first output is the prediction."""
    from forestviz.exporters.writers.onnx_graph import write_onnx  # Slow to load.

    return write_onnx(load_model(model).portable(), Cancel())
