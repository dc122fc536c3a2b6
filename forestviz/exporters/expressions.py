"""The small language that every model is lowered to. Its values are 64-bit floats, or missing.

Arithmetic on a missing value gives a missing one. A comparison with one never holds, and there is no "not".
So SQL's NULL and a float's NaN behave alike. An operation is never given a value for which an engine would
raise an error: the lowering makes such a value missing first.

| Operation | Operands | `detail` |
|---|---|---|
| cell | | The `Input` |
| number | A cell | The texts that mean missing |
| iso | The cell of a date or a time. It gives the text of a whole date | Likewise |
| seconds | That text. It gives the seconds since 1970 | |
| text | A cell | Its `Folding` |
| lookup | A text or a number. A missing one stays missing | The `Lookup` |
| constant | | The float |
| + * least greatest | Two or more. Those of least and greatest are never missing | |
| - / power | Two | |
| floor abs sqrt ln exp sin cos | One | |
| < <= = > >= | Two numbers, or for = two texts | |
| in, not in | One | The numbers |
| missing, known | One | |
| and, or | Conditions | |
| case | A condition and its value, any number of times, and then the value otherwise | |
| trees | The features that they read. It gives their sum | The trees |
| median | Values | Their weights, and the weight to reach |
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal, NamedTuple

INFINITIES = ("inf", "-inf", "infinity", "-infinity")  # As engines write them.
_MOST_OPERANDS = 100  # SQLite takes 127 arguments, and a chain of 1,000 additions.


class Input(NamedTuple):
    """A raw column. A month is read as a date."""

    name: str
    type: Literal["number", "text", "date", "time"]


class Folding(IntEnum):
    """What is ignored in a text."""

    NOTHING = 0
    SPACES = 1  # At either end.
    SPACES_AND_CAPITALS = 2

    def of(self, text: str) -> str:
        trimmed = text.strip(" ") if self else text
        return trimmed.lower() if self is Folding.SPACES_AND_CAPITALS else trimmed


class Lookup(NamedTuple):
    codes: dict[Any, float]  # By number, or by a text as it is written.
    other: float
    folding: Folding = Folding.NOTHING

    @property
    def folded(self) -> dict[Any, float]:
        return (
            {self.folding.of(key): code for key, code in self.codes.items()} if self.folding else self.codes
        )


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Expression:
    """One that is used twice is the same object, and is worked out once."""

    operation: str
    operands: tuple["Expression", ...] = ()
    detail: Any = None
    name: str = ""  # For the reader of the result.

    def named(self, name: str) -> "Expression":
        return self if self.name else replace(self, name=name)

    def __add__(self, other: "Operand") -> "Expression":
        return self if other == 0 else apply("+", self, other)

    def __sub__(self, other: "Operand") -> "Expression":
        return self if other == 0 else apply("-", self, other)

    def __rsub__(self, other: float) -> "Expression":
        return apply("-", other, self)

    def __mul__(self, other: "Operand") -> "Expression":
        return self if other == 1 else apply("*", self, other)

    def __truediv__(self, other: "Operand") -> "Expression":
        return self if other == 1 else apply("/", self, other)

    def __floordiv__(self, other: "Operand") -> "Expression":
        return apply("floor", self / other)

    def __mod__(self, whole: int) -> "Expression":
        return self - self // whole * whole

    def __abs__(self) -> "Expression":
        return apply("abs", self)

    def __lt__(self, other: "Operand") -> "Expression":
        return apply("<", self, other)

    def __le__(self, other: "Operand") -> "Expression":
        return apply("<=", self, other)

    def __gt__(self, other: "Operand") -> "Expression":
        return apply(">", self, other)

    def __ge__(self, other: "Operand") -> "Expression":
        return apply(">=", self, other)

    def equals(self, other: "Operand") -> "Expression":
        return apply("=", self, other)

    def __and__(self, other: "Expression") -> "Expression":
        return apply("and", self, other)

    def __or__(self, other: "Expression") -> "Expression":
        return apply("or", self, other)

    def among(self, numbers: Iterable[float], is_negated: bool = False) -> "Expression":
        return Expression("not in" if is_negated else "in", (self,), tuple(numbers))

    @property
    def is_missing(self) -> "Expression":
        return apply("missing", self)

    @property
    def is_known(self) -> "Expression":
        return apply("known", self)

    def only_if(self, condition: "Expression") -> "Expression":
        return where(condition, self, math.nan)


Operand = Expression | float


def constant(value: Operand) -> Expression:
    return value if isinstance(value, Expression) else Expression("constant", detail=float(value))


def apply(operation: str, *operands: Operand) -> Expression:
    return Expression(operation, tuple(map(constant, operands)))


def combine(operation: str, operands: Iterable[Operand]) -> Expression:
    """For an operation that takes any number of operands."""
    parts = list(map(constant, operands))
    if len(parts) > _MOST_OPERANDS:
        starts = range(0, len(parts), _MOST_OPERANDS)
        return combine(operation, (combine(operation, parts[at : at + _MOST_OPERANDS]) for at in starts))
    return parts[0] if len(parts) == 1 else apply(operation, *parts)


def where(condition: Expression, value: Operand, otherwise: Operand) -> Expression:
    return apply("case", condition, value, otherwise)


def case(branches: Iterable[tuple[Expression, Operand]], otherwise: Operand = math.nan) -> Expression:
    """The value of the first branch whose condition holds."""
    operands = [part for branch in branches for part in branch]
    return apply("case", *operands, otherwise) if operands else constant(otherwise)


def in_order(results: Sequence[Expression]) -> list[Expression]:
    """All that the results need, each after its operands."""
    done: dict[Expression, None] = {}
    waiting = [(each, False) for each in reversed(results)]
    while waiting:
        expression, is_ready = waiting.pop()
        if is_ready:
            done[expression] = None
        elif expression not in done:
            waiting.append((expression, True))
            waiting += [(each, False) for each in reversed(expression.operands)]
    return list(done)


def expanded(results: Sequence[Expression], expand: Callable[[Expression], Expression]) -> list[Expression]:
    """`expand` spells out an operation that an engine lacks, and returns any other as it is."""
    new: dict[Expression, Expression] = {}
    for old in in_order(results):
        expression = expand(replace(old, operands=tuple(new[each] for each in old.operands)))
        new[old] = expression.named(old.name) if old.name else expression
    return [new[each] for each in results]
