"""Fit a function's arguments to the types that it takes, or say which of them does not fit."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from forestviz.table.formulas.functions import FUNCTIONS, Types
from forestviz.table.formulas.tree import Call, FormulaError, Node, Reference, Span, Type, Value
from forestviz.table.schema import Column, Kind, spell
from forestviz.table.spellings import truth_values
from forestviz.table.times import time_number
from forestviz.text.messages import formulas as messages

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_COMPARISONS = ("=", "!=", "in", *_MIRRORED)


class Piece(NamedTuple):
    """A node, with the text that it came from."""

    node: Node
    text: str
    span: Span


class Checker:
    def __init__(self, column_named: Callable[[str], Column]) -> None:
        self._column_named = column_named

    def call(self, name: str, pieces: Sequence[Piece], span: Span) -> Node:
        types = tuple(piece.node.type for piece in pieces)
        if name in _COMPARISONS and Type.MISSING in types:
            raise FormulaError(messages.compared_with_missing(), span)
        if name == "-" and types == (Type.DATE, Type.DATE):
            return self.call("days_between", pieces[::-1], span)
        if name == "+" and Type.DATE in types:
            return self.call("add_days", pieces if types[0] is Type.DATE else pieces[::-1], span)
        if name == "-" and types[0] is Type.DATE:
            earlier = pieces[1]._replace(node=self.negative(pieces[1]))
            return self.call("add_days", [pieces[0], earlier], span)
        if name in _MIRRORED and (by_level := self._by_level(name, *pieces)):
            return by_level
        call = self._fitted(name, pieces, span)
        return _with_labels(call, pieces) if name == "bins" else call

    def negative(self, piece: Piece) -> Node:
        if isinstance(piece.node, Value) and isinstance(piece.node.value, float):
            return Value(Type.NUMBER, -piece.node.value)
        return self._fitted("-", [piece._replace(node=Value(Type.NUMBER, 0.0)), piece], piece.span)

    def _fitted(self, name: str, pieces: Sequence[Piece], span: Span) -> Call:
        """The form that needs the fewest changes. Failing that, the one that most arguments fit is named."""
        forms = _forms_for(name, len(pieces), span)

        def merit(form: Types) -> tuple[int, ...]:
            pairs = list(zip(pieces, form, strict=False))
            return (
                all(self._as_type(piece.node, wanted) for piece, wanted in pairs),
                sum(
                    piece.node.type is wanted and not isinstance(piece.node, Value) for piece, wanted in pairs
                ),
                sum(piece.node.type is wanted for piece, wanted in pairs),
            )

        form = max(forms, key=merit)
        arguments = []
        for piece, wanted in zip(pieces, form, strict=False):
            if (node := self._as_type(piece.node, wanted)) is None:
                raise FormulaError(messages.wrong_type(piece.text, piece.node.type, wanted), piece.span)
            arguments.append(node)
        return Call(form[-1], name, tuple(arguments))

    def _as_type(self, node: Node, wanted: Type) -> Node | None:
        if node.type is wanted or (node.type, wanted) == (Type.TRUTH, Type.NUMBER):
            return node
        if isinstance(node, Value):
            return _value_as(node, wanted)
        if isinstance(node, Reference) and node.type is Type.TEXT and wanted in (Type.TRUTH, Type.NUMBER):
            levels = self._column_named(node.column).categories
            if (truths := truth_values(levels)) or not levels:
                return _among(node, [level for level in truths if truths[level]] or ["yes"])
        return None

    def _by_level(self, name: str, left: Piece, right: Piece) -> Node | None:
        """An ordered column is compared with one of its levels by listing the levels that pass."""
        if isinstance(left.node, Value):
            name, left, right = _MIRRORED[name], right, left
        if not isinstance(left.node, Reference) or not isinstance(right.node, Value):
            return None
        if (column := self._column_named(left.node.column)).kind is not Kind.ORDERED:
            return None
        if (level := spell(right.node.value)) not in column.categories:
            raise FormulaError(messages.no_such_level(column.name, level), right.span)
        place = column.categories.index(level)
        if name in ("<=", ">"):
            below = _among(left.node, column.categories[: place + 1])
            return below if name == "<=" else Call(Type.TRUTH, "not", (below,))
        above = _among(left.node, column.categories[place:])
        return above if name == ">=" else Call(Type.TRUTH, "not", (above,))


def _forms_for(name: str, n_arguments: int, span: Span) -> list[Types]:
    function = FUNCTIONS[name]
    n_more = max(n_arguments + 1 - len(function.forms[0]), 0) if function.repeats else 0
    forms = [(*form[:-1], *[form[-2]] * n_more, form[-1]) for form in function.forms]
    if fitting := [form for form in forms if len(form) == n_arguments + 1]:
        return fitting
    counts = [len(form) - 1 for form in function.forms]
    most = None if function.repeats else max(counts)
    raise FormulaError(messages.wrong_number_of_values(name, min(counts), most), span)


def _among(column: Reference, levels: Sequence[str]) -> Call:
    return Call(Type.TRUTH, "in", (column, *(Value(Type.TEXT, level) for level in levels)))


def _value_as(node: Value, wanted: Type) -> Value | None:
    """A written value takes the type that its place needs, so a formula outlasts most changes of kind."""
    if node.value is None:
        return Value(wanted, None)
    if not isinstance(node.value, str):
        return Value(wanted, spell(node.value)) if (node.type, wanted) == (Type.NUMBER, Type.TEXT) else None
    number: float | None = None
    with suppress(ValueError, OverflowError):
        if wanted is Type.DATE:
            moment = datetime.fromisoformat(node.value)
            number = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        elif wanted is Type.TIME:
            number = time_number(node.value)
        else:
            number = (
                float(node.value) if wanted is Type.NUMBER else truth_values([node.value]).get(node.value)
            )
    return None if number is None or not math.isfinite(number) else Value(wanted, float(number))


def _with_labels(call: Call, pieces: Sequence[Piece]) -> Call:
    edges: list[float] = []
    for node, piece in zip(call.arguments[1:], pieces[1:], strict=True):
        edge = node.value if isinstance(node, Value) else None
        if not isinstance(edge, float) or (edges and edge <= edges[-1]):
            raise FormulaError(messages.edges_must_rise(), piece.span)
        edges.append(edge)
    texts = list(map(spell, edges))
    labels = [*(f"[{low}, {high})" for low, high in pairwise(texts)), f"≥ {texts[-1]}"]
    arguments: list[Node] = [call.arguments[0], Value(Type.TEXT, f"< {texts[0]}")]
    for edge, label in zip(edges, labels, strict=True):
        arguments += Value(Type.NUMBER, edge), Value(Type.TEXT, label)
    return Call(call.type, call.function, tuple(arguments))
