"""The model's encoded columns, from raw ones and from formulas."""

import math
from collections.abc import Iterator, Mapping

from forestviz.errors import DataError
from forestviz.exporters.expressions import Expression, case, constant
from forestviz.exporters.lowering import calendar
from forestviz.exporters.lowering.cells import RawColumn, code_of_value
from forestviz.exporters.lowering.functions import LOWERED, finite, to_microsecond, truth
from forestviz.table.formulas.columns import Formulas
from forestviz.table.formulas.evaluation import TRUTH_LEVELS
from forestviz.table.formulas.tree import Call, Node, Reference, Type, Value, nodes_of
from forestviz.table.schema import UNSEEN, Column, Kind
from forestviz.text.messages import exports as messages

Levels = tuple[str, ...]


class Features:
    """A text is never a value. It is its position among the levels that the place where it is used knows."""

    def __init__(self, raw: Mapping[str, RawColumn], formulas: Formulas) -> None:
        self._raw = raw
        self._formulas = formulas
        self._values: dict[str, Expression] = {}
        self._codes: dict[tuple[str, Levels, float], Expression] = {}

    def encoded(self, column: Column) -> Expression:
        if not column.has_levels:
            return self._value(column.name)
        other = UNSEEN if column.is_category else math.nan
        if column.last_is_other:
            other = len(column.categories) - 1
        return self._code(column.name, column.categories, other)

    def _kind(self, name: str) -> Kind:
        if name in self._raw:
            return self._raw[name].column.kind
        derived = self._formulas[name]
        return derived.formula.kind or _kind_of(derived.tree.type)

    def _value(self, name: str) -> Expression:
        if name not in self._values:
            value = self._raw[name].value if name in self._raw else self._formula_value(name)
            self._values[name] = value.named(name)
        return self._values[name]

    def _code(self, name: str, levels: Levels, other: float) -> Expression:
        if (key := (name, levels, other)) not in self._codes:
            read = (
                self._raw[name].code if name in self._raw else lambda *codes: self._formula_code(name, *codes)
            )
            self._codes[key] = read(levels, float(other)).named(name)
        return self._codes[key]

    # Formula columns

    def _result(self, tree: Node) -> Expression:
        value = self._lowered(tree)
        functions = {node.function for node in nodes_of(tree) if isinstance(node, Call)}
        if tree.type is Type.DATE and "add_days" in functions:
            return to_microsecond(value)
        return finite(value) if tree.type is Type.NUMBER and functions & {"+", "-"} else value

    def _formula_value(self, name: str) -> Expression:
        tree = self._formulas[name].tree
        change = _kind_of(tree.type), self._kind(name)
        if change == (Kind.DATE, Kind.MONTH):
            return calendar.month_number(self._result(tree))
        if change[0] is not change[1]:
            raise DataError(messages.kind_cannot_be_changed(name))
        return self._result(tree)

    def _formula_code(self, name: str, levels: Levels, other: float) -> Expression:
        tree = self._formulas[name].tree
        if tree.type is Type.TEXT:
            return self._text(tree, levels, other)
        value = self._result(tree)
        if tree.type is not Type.TRUTH:
            return code_of_value(value, _kind_of(tree.type), levels, other)
        return case(
            (value.equals(at), _position(word, levels, other)) for at, word in enumerate(TRUTH_LEVELS)
        )

    def _lowered(self, node: Node) -> Expression:
        if isinstance(node, Value):
            return constant(math.nan if node.value is None else float(node.value))
        if isinstance(node, Reference):
            value = self._value(node.column)
            return calendar.month_start(value) if self._kind(node.column) is Kind.MONTH else value
        if node.arguments[0].type is Type.TEXT:
            return self._about_texts(node)
        return LOWERED[node.function](*map(self._lowered, node.arguments))

    def _text(self, node: Node, levels: Levels, other: float = UNSEEN) -> Expression:
        if isinstance(node, Value):
            return constant(math.nan if node.value is None else _position(str(node.value), levels, other))
        if isinstance(node, Reference):
            return self._code(node.column, levels, other)
        if node.function == "if_missing" and math.isnan(other):  # A text that is not listed is still there.
            code = self._text(node, levels)
            return code.only_if(code >= 0)
        return LOWERED[node.function](
            *(
                self._text(each, levels, other) if each.type is Type.TEXT else self._lowered(each)
                for each in node.arguments
            )
        )

    def _about_texts(self, call: Call) -> Expression:
        """A comparison of texts, or whether one is missing."""
        sources = [list(self._sources(each)) for each in call.arguments]
        written = [each for theirs in sources for each in theirs if isinstance(each, str)]
        columns = [[each for each in theirs if isinstance(each, RawColumn)] for theirs in sources]
        if not columns[0] or not any(columns[1:]):
            levels = tuple(dict.fromkeys(written))
            return LOWERED[call.function](*(self._text(each, levels) for each in call.arguments))
        # Two columns can hold the same text, though no training row had it.
        if [len(each) for each in sources] != [1, 1] or any(raw.input.type != "text" for (raw,) in columns):
            raise DataError(messages.texts_cannot_be_compared(columns[0][0].column.name))
        (left,), (right,) = columns
        levels = tuple(dict.fromkeys([*left.column.categories, *right.column.categories]))
        one, another = (self._text(each, levels) for each in call.arguments)
        is_equal = one.equals(another) & ((one >= 0) | left.text().equals(right.text()))
        result = truth(is_equal, one, another)
        return 1 - result if call.function == "!=" else result

    def _sources(self, node: Node) -> Iterator[str | RawColumn]:
        """Where a text can come from: those that the formulas write, and raw columns."""
        if isinstance(node, Value):
            yield from [] if node.value is None else [str(node.value)]
        elif isinstance(node, Call):
            for each in node.arguments:
                yield from self._sources(each) if each.type is Type.TEXT else ()
        elif node.column in self._raw:
            yield self._raw[node.column]
        elif (tree := self._formulas[node.column].tree).type is Type.TEXT:
            yield from self._sources(tree)
        elif tree.type is Type.TRUTH:
            yield from TRUTH_LEVELS
        else:
            yield RawColumn(Column(node.column, _kind_of(tree.type)))


def _kind_of(type_: Type) -> Kind:
    return {
        Type.DATE: Kind.DATE,
        Type.TIME: Kind.TIME,
        Type.TEXT: Kind.CATEGORY,
        Type.TRUTH: Kind.CATEGORY,
    }.get(type_, Kind.NUMBER)


def _position(text: str, levels: Levels, other: float) -> float:
    return levels.index(text) if text in levels else other
