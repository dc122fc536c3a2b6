"""What differs among SQL engines. docs/exports.md gives the measurements behind their limits.

In a template, {0} is the operand, {list} a list of constants, and {problem} the text of an error.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from forestviz.errors import DataError
from forestviz.text.messages.exports import character_not_in_sql


@dataclass(frozen=True)
class Dialect:
    title: str
    templates: Mapping[str, str]
    number: str  # Makes a float of some digits. {exponent} is one that changes nothing, if they have none.
    special: str  # Likewise for NULL and infinity.
    infinity: str
    fence: str  # Keeps the planner from pasting a step into each place that uses it.
    deepest: int  # Of nesting, as `printing` counts it.
    most_columns: int
    most_splits: int
    ignores_capitals: bool = True  # Even in quoted names.
    has_escapes: bool = False  # Whether a server can be set to read a backslash as one.
    longest_name: float = math.inf  # In bytes.
    advice: str = ""

    def literal(self, number: float) -> str:
        if math.isnan(number):
            return self.special.format("NULL")
        size = self.special.format(self.infinity)
        if math.isfinite(number):
            digits = _digits(abs(number))
            size = self.number.format(digits, exponent="" if "e" in digits else "e0")
        return f"(-{size})" if number < 0 else size

    def text(self, text: str) -> str:
        quoted = _enclosed(text, "'")
        return "E" + quoted.replace("\\", "\\\\") if self.has_escapes and "\\" in text else quoted


def identifier(name: str) -> str:
    return _enclosed(name, '"')


def _enclosed(text: str, quote: str) -> str:
    if unwritable := re.search("[\0\ud800-\udfff]", text):
        raise DataError(character_not_in_sql(ascii(unwritable[0])))
    return quote + text.replace(quote, quote * 2) + quote


def _digits(number: float) -> str:
    """SQLite can misread a decimal that lies almost halfway between two floats, so that gets more digits."""
    shortest = repr(number)
    is_clear = abs(Decimal(shortest) - Decimal(number)) <= Decimal(0.49 * math.ulp(number))
    return shortest if is_clear else f"{number:.17e}"


_STANDARD = {
    "least": "least({all})",
    "greatest": "greatest({all})",
    "in": "{0} IN ({list})",
    "not in": "{0} NOT IN ({list})",
    "lower": "lower({0})",
}
_FLOAT = "DOUBLE PRECISION"


def _seconds(matches: str, seconds: str, error: str) -> str:
    """A timestamp would drop a zone that the text has, and a text without one is not in the server's zone."""
    has_zone = matches.format(pattern="'^.*:[0-9.]+ ?(Z|[-+][0-9:]+)$'")
    zoned, plain = (seconds.format(type=each) for each in ("TIMESTAMPTZ", "TIMESTAMP"))
    is_iso = matches.format(pattern="'^[0-9][0-9][0-9][0-9]-.*$'")
    return f"CASE WHEN {has_zone} THEN {zoned} WHEN {is_iso} THEN {plain} WHEN {{0}} <> '' THEN {error} END"


# SQLite has no function that raises an error, but one about a bad JSON path repeats the path.
_SQLITE_ERROR = "json_extract('0', {problem})"
_SQLITE_FRACTION = "substr({0}, 20, 1) = '.'"
_SQLITE_WHOLE = (
    f"CASE WHEN {_SQLITE_FRACTION} THEN substr({{0}}, 1, 19) || ltrim(substr({{0}}, 20), '.0123456789') "
    "ELSE {0} END"
)
_SQLITE_MICROS = f"CASE WHEN {_SQLITE_FRACTION} THEN round(CAST(substr({{0}}, 20) AS REAL) * 1e6) ELSE 0 END"

DIALECTS = {
    "sqlite": Dialect(
        "SQLite",
        _STANDARD
        | {
            "least": "min({all})",
            "greatest": "max({all})",
            # CAST alone would make 0 of any text.
            "number": "CASE WHEN CAST({0} AS NUMERIC) = {0} THEN CAST({0} AS REAL) "
            f"WHEN {{0}} IS NOT NULL THEN {_SQLITE_ERROR} END",
            "seconds": "CASE WHEN {0} GLOB '[0-9][0-9][0-9][0-9]-*' AND julianday({0}) IS NOT NULL "
            f"THEN (strftime('%s', {_SQLITE_WHOLE}) * 1e6 + {_SQLITE_MICROS}) / 1e6 "
            f"WHEN {{0}} <> '' THEN {_SQLITE_ERROR} END",
        },
        number="{0}",
        special="{0}",
        infinity="9e999",
        fence=" LIMIT -1 OFFSET 0",
        deepest=56,  # Before version 3.46, its parser's stack holds 100 entries.
        most_columns=2000,
        most_splits=200_000,
    ),
    "duckdb": Dialect(
        "DuckDB",
        _STANDARD
        | {
            # It would turn each long IN list into a join.
            "in": "list_contains([{list}], {0})",
            "not in": "NOT list_contains([{list}], {0})",
            "number": "CAST({0} AS DOUBLE)",
            "seconds": _seconds(
                "regexp_matches({{0}}, {pattern})",
                "epoch_us(CAST({{0}} AS {type})) / 1e6",
                "error({problem})",
            ),
        },
        number="{0}{exponent}",
        special="CAST({0} AS DOUBLE)",
        infinity="'Infinity'",
        fence="",
        deepest=200,
        most_columns=10_000,
        most_splits=50_000,
    ),
    "postgres": Dialect(
        "PostgreSQL",
        _STANDARD
        | {
            "lower": 'lower({0} COLLATE "C")',
            "number": f"CAST(CAST({{0}} AS TEXT) AS {_FLOAT})",  # A boolean has no cast to a float.
            "seconds": _seconds(
                "{{0}} ~ {pattern}",
                f"CAST(extract(EPOCH FROM CAST({{{{0}}}} AS {{type}})) AS {_FLOAT})",
                f"CAST({{problem}} AS {_FLOAT})",
            ),
        },
        number="{0}::float8",
        special="{0}::float8",
        infinity="'Infinity'",
        fence=" OFFSET 0",
        deepest=600,
        most_columns=1664,
        most_splits=100_000,
        ignores_capitals=False,
        has_escapes=True,
        longest_name=63,
        advice="Run SET jit = off first. Compiling a query of this size takes far longer than running it.",
    ),
}
