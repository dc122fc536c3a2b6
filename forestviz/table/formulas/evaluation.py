"""Work out a formula's tree for the rows of a table."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from forestviz.table.formulas.functions import FUNCTIONS
from forestviz.table.formulas.tree import Call, Node, Reference, Type, Value, nodes_of
from forestviz.table.kinds import categories, in_usual_order, plain
from forestviz.table.profile import Floats
from forestviz.table.schema import Column, Kind, kind_of, levels_of
from forestviz.workers import Cancel

TRUTH_LEVELS = ("no", "yes")
_STRETCH = 1 << 15  # Rows at a time, so that a long formula needs little memory.
_EXACT_WHOLE = 2.0**53


class Evaluated(NamedTuple):
    series: pd.Series  # In its plain form.
    failures: Counter[str]  # The rows that are blank though their ingredients are not, by `Function.failure`.


def evaluate(tree: Node, frame: pd.DataFrame, name: str, cancel: Cancel) -> Evaluated:
    texts = tuple(dict.fromkeys(_texts(tree, frame)))
    references = {node for node in nodes_of(tree) if isinstance(node, Reference)}
    columns = {node.column: _encoded(frame[node.column], node.type, texts) for node in references}
    places = {text: place for place, text in enumerate(texts)}
    values, failures = np.empty(len(frame)), Counter[str]()
    for start in range(0, len(frame), _STRETCH):
        cancel.check()
        rows = slice(start, start + _STRETCH)
        stretch = _Stretch({each: cells[rows] for each, cells in columns.items()}, places)
        with np.errstate(all="ignore"):
            values[rows] = stretch.values_of(tree)
        for failure, has_failed in stretch.failed.items():
            failures[failure] += int(np.count_nonzero(has_failed & np.isnan(values[rows])))
    series = pd.Series(_decoded(tree, values, texts), frame.index, name=name)
    return Evaluated(in_usual_order(plain(series)), +failures)


def _texts(tree: Node, frame: pd.DataFrame) -> Iterator[str]:
    for node in dict.fromkeys(each for each in nodes_of(tree) if not isinstance(each, Call)):
        if isinstance(node, Value) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, Reference) and node.type is Type.TEXT:
            yield from levels_of(frame[node.column])


def _encoded(series: pd.Series, wanted: Type, texts: tuple[str, ...]) -> Floats:
    if kind_of(series) is Kind.MONTH:
        series = series.dt.to_timestamp()
    kind = Kind.CATEGORY if wanted is Type.TEXT else Kind(wanted.value)
    return Column(str(series.name), kind, texts).encode(series)


class _Stretch:
    def __init__(self, columns: dict[str, Floats], places: dict[str, int]) -> None:
        self._columns = columns
        self._places = places
        self.failed: dict[str, np.ndarray] = {}

    def values_of(self, node: Node) -> Floats:
        """One for each row, or one for them all."""
        if isinstance(node, Reference):
            return self._columns[node.column]
        if isinstance(node, Value):
            return np.array([self._places[node.value] if isinstance(node.value, str) else node.value], float)
        function = FUNCTIONS[node.function]
        arguments = np.broadcast_arrays(*map(self.values_of, node.arguments))
        values = np.asarray(function.compute(*arguments), np.float64)
        if function.reads_missing:
            return values
        is_missing = reduce(np.logical_or, map(np.isnan, arguments))
        has_failed = ~np.isfinite(values) & ~is_missing
        self.failed[function.failure] = self.failed.get(function.failure, False) | has_failed
        return np.where(is_missing | has_failed, np.nan, values + 0.0)  # Adding turns −0 into 0.


def _decoded(tree: Node, values: Floats, texts: tuple[str, ...]) -> object:
    if tree.type is Type.DATE:
        return (values * 1e6).round().astype("datetime64[us]")
    if tree.type is Type.TIME:
        return Column("", Kind.TIME).decode(values)
    if tree.type not in (Type.TRUTH, Type.TEXT):
        is_whole = ((values == values.round()) & (np.abs(values) < _EXACT_WHOLE)).all()
        return values.astype(np.int64) if is_whole else values
    cells = categories(
        np.nan_to_num(values, nan=-1).astype(np.int32), TRUTH_LEVELS if tree.type is Type.TRUTH else texts
    )
    if isinstance(tree, Call) and tree.function == "bins":
        labels = [label.value for label in tree.arguments[1::2] if isinstance(label, Value)]
        return cells.set_categories(pd.Index(labels, dtype="str"), ordered=True)
    return cells
