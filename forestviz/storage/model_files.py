"""Save a model as SQL, as a Python module or as ONNX."""

from pathlib import Path

from forestviz.errors import DataError
from forestviz.exporters.lowering.program import Portable
from forestviz.exporters.writers.python_module import write_python
from forestviz.exporters.writers.sql import Query, write_sql
from forestviz.storage.atomic import write_bytes
from forestviz.text.messages.exports import unknown_suffix
from forestviz.workers import Cancel

SUFFIXES = (".sql", ".py", ".onnx")


def write_model(path: Path, portable: Portable, query: Query, cancel: Cancel) -> None:
    """The suffix picks the format. `portable` is from a fitted estimator, and only SQL needs `query`."""
    write_bytes(path, model_bytes(path.name, portable, query, cancel))


def model_bytes(name: str, portable: Portable, query: Query, cancel: Cancel) -> bytes:
    suffix = Path(name).suffix.lower()
    if suffix == ".sql":
        return write_sql(portable, query, cancel).encode()
    if suffix == ".py":
        return write_python(portable, cancel).encode()
    if suffix != ".onnx":
        raise DataError(unknown_suffix(name, list(SUFFIXES)))
    from forestviz.exporters.writers.onnx_graph import write_onnx  # Slow to load, and seldom needed.

    return write_onnx(portable, cancel)
