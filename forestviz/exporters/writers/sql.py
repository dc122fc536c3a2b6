"""A program as one SELECT. Its steps are columns, which a chain of subqueries adds to the table."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from forestviz.errors import DataError, SettingError
from forestviz.exporters.binary_trees import as_expression
from forestviz.exporters.expressions import Expression, Folding, combine, expanded, in_order, where
from forestviz.exporters.lowering.program import Portable, Program, TooLarge, lower
from forestviz.exporters.writers.dialects import DIALECTS, Dialect, identifier
from forestviz.exporters.writers.printing import ARITHMETIC, COMPARISONS, Printer
from forestviz.text.messages import exports as messages
from forestviz.workers import Cancel

_ABOVE_ALL = 1e308
_SHORT = 80  # Characters of a CASE that stays on one line.
_BREAK = "\0"  # Until the end, so that indenting a step changes no line break in a user's text.
_HEADING = "-- Written by forestviz for {engine}. It gives a prediction for each row of the table."
_HINT = "-- Any column of the table, such as its key, can be added to this list."


@dataclass(frozen=True)
class Query:
    table: str = "t"
    dialect: str = "sqlite"
    keep: tuple[str, ...] = ()  # Columns of the table to return beside the prediction.


def write_sql(portable: Portable, query: Query, cancel: Cancel) -> str:
    if query.dialect not in DIALECTS:
        raise SettingError(messages.unknown_dialect(query.dialect, list(DIALECTS)))
    dialect, model = DIALECTS[query.dialect], portable.model
    too_large = messages.too_large_for_sql(dialect.title, dialect.most_splits)
    # A median compares each tree's answer with every other.
    n_comparisons = 0 if model.combiner.adds_up else len(model.trees) ** 2
    program = lower(portable, dialect.most_splits - n_comparisons, too_large, cancel)
    results = expanded(program.results, _without_trees)
    cancel.check()

    columns = [each.name for each in program.inputs]
    printer = _SqlPrinter(dialect, _unused_prefix([query.table, *query.keep, *columns]))
    answer, *probabilities = printer.print(results)
    if len(columns) + len(printer.steps) > dialect.most_columns:
        raise TooLarge(messages.too_wide_for_sql(dialect.title, dialect.most_columns))
    outputs = {"prediction": _label(dialect, program, answer)}
    outputs |= {f"p({name})": text for name, text in zip(program.classes, probabilities, strict=True)}
    read = [each.detail.name for each in in_order(results) if each.operation == "cell"]
    _check_names(dialect, [query.table], [*read, *query.keep], outputs)

    listed = [f"t.{identifier(name)}" for name in query.keep]
    listed += [f"{text} AS {identifier(name)}" for name, text in outputs.items()]
    source, stages = identifier(query.table), []
    for stage, steps in groupby(sorted(printer.steps, key=lambda step: step.stage), lambda step: step.stage):
        added = "".join(f",\n    {step.text} AS {step.name}" for step in steps)
        name = f"{printer.prefix}_stage{stage + 1}"
        stages.append(f"{name} AS (\n  SELECT *{added}\n  FROM {source} AS t{dialect.fence}\n)")
        source = name
    lines = [_HEADING.format(engine=dialect.title)]
    lines += [f"-- {dialect.advice}"] if dialect.advice else []
    lines += ["WITH " + ",\n".join(stages)] if stages else []
    lines += "SELECT", f"  {_HINT}", "  " + ",\n  ".join(listed), f"FROM {source} AS t", ""
    return "\n".join(lines).replace(_BREAK, "\n    ")


def _without_trees(expression: Expression) -> Expression:
    operands = expression.operands
    if expression.operation == "trees":
        return combine("+", (as_expression(tree, operands) for tree in expression.detail))
    if expression.operation != "median":
        return expression
    weights, half = expression.detail

    def weight_up_to(value: Expression) -> Expression:
        return combine(
            "+", (where(other <= value, each, 0) for other, each in zip(operands, weights, strict=True))
        )

    return combine("least", (where(weight_up_to(value) >= half, value, _ABOVE_ALL) for value in operands))


def _label(dialect: Dialect, program: Program, answer: str) -> str:
    def literal(label: Any) -> str:
        if isinstance(label, bool):
            return str(label).upper()
        if isinstance(label, float):
            return dialect.literal(label)
        return str(label) if isinstance(label, int) else dialect.text(label)

    branches = "".join(f" WHEN {place} THEN {literal(label)}" for place, label in enumerate(program.labels))
    return f"CASE {answer}{branches} END" if branches else answer


def _unused_prefix(names: Sequence[str]) -> str:
    prefix = "fv"
    while any(name.lower().startswith(prefix) for name in names):
        prefix += "x"
    return prefix


def _check_names(dialect: Dialect, tables: list[str], columns: list[str], outputs: Iterable[str]) -> None:
    if "" in (*tables, *columns):
        raise DataError(messages.name_is_empty(dialect.title))
    spellings: dict[bytes, str] = {}
    for name in columns:
        key = name.encode(errors="replace")
        other = spellings.setdefault(key.lower() if dialect.ignores_capitals else key, name)
        if other != name:
            raise DataError(messages.names_are_alike(dialect.title, other, name))
    for name in (*columns, *outputs):
        if len(name.encode(errors="replace")) > dialect.longest_name:
            raise DataError(messages.name_is_too_long(dialect.title, name, int(dialect.longest_name)))


class _SqlPrinter(Printer):
    joiners = ARITHMETIC | {"and": " AND ", "or": " OR "}
    templates = COMPARISONS | {
        "=": "{0} = {1}",
        "missing": "{0} IS NULL",
        "known": "{0} IS NOT NULL",
        **{name: f"{name}({{all}})" for name in ("floor", "abs", "sqrt", "ln", "exp", "sin", "cos", "power")},
    }

    def __init__(self, dialect: Dialect, prefix: str) -> None:
        super().__init__(dialect.deepest)
        self._dialect = dialect
        self.prefix = prefix

    def step_name(self, number: int, about: str) -> str:
        return "_".join([f"{self.prefix}{number}", *re.findall("[A-Za-z0-9]+", about)])[:40]

    def text_of(self, expression: Expression, operands: list[str]) -> str:
        dialect, detail = self._dialect, expression.detail
        match expression.operation:
            case "constant":
                return dialect.literal(detail)
            case "cell":  # Without the table's name, SQLite would take an absent column for a text.
                return f"t.{identifier(detail.name)}"
            case "text":
                return self._folded(operands[0], detail)
            case "number":
                words = dict.fromkeys(detail, math.nan) | {"false": 0.0, "true": 1.0}
                folded = self._folded(operands[0], Folding.SPACES_AND_CAPITALS)
                branches = " ".join(
                    f"WHEN {dialect.text(word)} THEN {dialect.literal(each)}" for word, each in words.items()
                )
                return _case([branches], self._read("number", expression, operands[0]), f" {folded}")
            case "iso":
                return self._iso(expression, operands[0])
            case "seconds":
                return self._read("seconds", expression, operands[0])
            case "lookup":
                return self._lookup(expression, operands[0])
            case "case":
                pairs = zip(operands[::2], operands[1::2], strict=False)
                return _case([f"WHEN {condition} THEN {value}" for condition, value in pairs], operands[-1])
            case "in" | "not in" as operation:
                listed = ", ".join(
                    str(each) if isinstance(each, int) else dialect.literal(each) for each in detail
                )
                return dialect.templates[operation].format(operands[0], list=listed)
            case "least" | "greatest" as operation:
                return dialect.templates[operation].format(all=", ".join(operands))
        return super().text_of(expression, operands)

    def _folded(self, cell: str, folding: Folding) -> str:
        text = f"CAST({cell} AS TEXT)"
        text = f"trim({text}, ' ')" if folding else text
        return (
            self._dialect.templates["lower"].format(text) if folding is Folding.SPACES_AND_CAPITALS else text
        )

    def _is_among(self, text: str, listed: Iterable[str]) -> str:
        return self._dialect.templates["in"].format(text, list=", ".join(map(self._dialect.text, listed)))

    def _iso(self, expression: Expression, cell: str) -> str:
        """The text of a whole date, for a month or a time of day too."""
        text, column = self._folded(cell, Folding.SPACES), expression.operands[0].detail
        is_blank = self._is_among(self._folded(cell, Folding.SPACES_AND_CAPITALS), expression.detail)
        if column.type == "time":
            return f"CASE WHEN {is_blank} THEN NULL ELSE '1970-01-01 ' || {text} END"
        return f"CASE WHEN {is_blank} THEN NULL WHEN length({text}) = 7 THEN {text} || '-01' ELSE {text} END"

    def _read(self, template: str, expression: Expression, operand: str) -> str:
        column = in_order([expression])[0].detail
        problem = self._dialect.text(messages.cell_cannot_be_read(column.name, column.type) + " ")
        return self._dialect.templates[template].format(operand, problem=f"{problem} || {operand}")

    def _lookup(self, expression: Expression, key: str) -> str:
        dialect, lookup = self._dialect, expression.detail
        literal = dialect.text if expression.operands[0].operation == "text" else dialect.literal
        branches = [f"WHEN {key} IS NULL THEN {dialect.literal(math.nan)}"]
        branches += [
            f"WHEN {key} = {literal(each)} THEN {dialect.literal(code)}"
            for each, code in lookup.folded.items()
        ]
        return _case(branches, dialect.literal(lookup.other))


def _case(branches: list[str], otherwise: str, subject: str = "") -> str:
    parts = [f"CASE{subject}", *branches, f"ELSE {otherwise}"]
    if sum(map(len, parts)) < _SHORT:
        return " ".join([*parts, "END"])
    return _BREAK.join(parts).replace(_BREAK, _BREAK + "  ") + _BREAK + "END"
