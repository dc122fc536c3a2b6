"""A formula as plain data: three kinds of node, each of a known type."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from forestviz.errors import DataError

Span = tuple[int, int]  # A piece of a formula's text: its start, and the place after its end.


class Type(StrEnum):
    NUMBER = "number"
    TRUTH = "truth"  # Yes or no, which counts as 1 or 0 where a number is needed.
    TEXT = "text"
    DATE = "date"  # A month is its first day.
    TIME = "time"
    MISSING = "missing"  # Of the word `missing` alone, which fits any other type.


@dataclass(frozen=True)
class Value:
    type: Type
    value: float | str | None  # A date is seconds since 1970, and a time is seconds since midnight.


@dataclass(frozen=True)
class Reference:
    type: Type
    column: str


@dataclass(frozen=True)
class Call:
    type: Type
    function: str  # A key of `FUNCTIONS`. Operators are functions too.
    arguments: tuple["Node", ...]


Node = Value | Reference | Call


class FormulaError(DataError):
    def __init__(self, message: str, span: Span = (0, 0)) -> None:
        super().__init__(message)
        self.span = span


def nodes_of(node: Node) -> Iterator[Node]:
    """Each node comes before its arguments."""
    yield node
    for argument in node.arguments if isinstance(node, Call) else ():
        yield from nodes_of(argument)


def columns_of(node: Node) -> list[str]:
    return list(dict.fromkeys(each.column for each in nodes_of(node) if isinstance(each, Reference)))
