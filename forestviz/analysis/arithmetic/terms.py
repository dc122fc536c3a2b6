"""Arithmetic that can be written out and redone from the digits that it shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add, mul, sub
from typing import Any, NamedTuple

import numpy as np

from forestviz.analysis.arithmetic.digits import shown
from forestviz.kernels.structs import Array

FEW = 5  # The terms of a sum that is written in full.
MANY = 10  # The same, for terms that are single numbers.


class Piece(NamedTuple):
    """A part of a line that is never broken."""

    latex: str
    label: str = ""  # Plain text for beneath it, such as a class's name.
    is_operator: bool = False  # A new line may start with one.


class Written(NamedTuple):
    pieces: tuple[Piece, ...]
    value: float  # What the shown digits come to.

    @property
    def latex(self) -> str:
        return " ".join(piece.latex for piece in self.pieces)

    def protected(self) -> "Written":
        """After an operator, a negative number needs brackets."""
        first, *others = self.pieces
        if not first.latex.startswith("-"):
            return self
        return self._replace(pieces=(first._replace(latex=f"({first.latex})"), *others))


@dataclass(frozen=True)
class Term:
    """Its operators add no brackets: see `bracketed`."""

    write: Callable[[int], Written]  # With that many more digits than usual in each number.

    def __add__(self, other: "Term") -> "Term":
        return self._joined("+", add, other)

    def __sub__(self, other: "Term") -> "Term":
        return self._joined("-", sub, other)

    def __mul__(self, other: "Term") -> "Term":
        return self._joined(r"\times", mul, other)

    def __truediv__(self, other: "Term") -> "Term":
        return applied(r"\frac{#1}{#2}", np.divide, self, other)

    def __neg__(self) -> "Term":
        def write(more: int) -> Written:
            inner = self.write(more).protected()
            first, *others = inner.pieces
            return Written((first._replace(latex=f"-{first.latex}"), *others), -inner.value)

        return Term(write)

    def _joined(self, sign: str, work_out: Callable[[float, float], float], other: "Term") -> "Term":
        def write(more: int) -> Written:
            left, right = self.write(more), other.write(more).protected()
            pieces = (*left.pieces, Piece(sign, is_operator=True), *right.pieces)
            return Written(pieces, work_out(left.value, right.value))

        return Term(write)

    def labelled(self, label: str = "") -> "Term":
        """As one piece."""

        def write(more: int) -> Written:
            inner = self.write(more)
            return Written((Piece(inner.latex, label),), inner.value)

        return Term(write)

    def bracketed(self, brackets: str = "()") -> "Term":
        """A line may still be broken inside."""

        def write(more: int) -> Written:
            inner = self.write(more)
            left, right = (r"\Bigl", r"\Bigr") if r"\frac" in inner.latex else ("", "")
            pieces = (Piece(left + brackets[0]), *inner.pieces, Piece(right + brackets[1]))
            return Written(pieces, inner.value)

        return Term(write)

    def squared(self) -> "Term":
        return applied(r"\left(#1\right)^2", np.square, self)


def number(value: Any) -> Term:
    def write(more: int) -> Written:
        latex, said = shown(float(value), more)
        return Written((Piece(latex),), said)

    return Term(write)


ONE = number(1)


def applied(pattern: str, work_out: Callable[..., Any], *operands: Term) -> Term:
    """The operands take the places #1, #2 and so on, and are the arguments of `work_out`."""

    def write(more: int) -> Written:
        parts, latex = [each.write(more) for each in operands], pattern
        for place, part in enumerate(parts, start=1):
            latex = latex.replace(f"#{place}", part.latex)
        with np.errstate(all="ignore"):  # Rounding may have made a divisor 0.
            return Written((Piece(latex),), float(work_out(*(np.float64(part.value) for part in parts))))

    return Term(write)


def exp(power: Term) -> Term:
    return applied("e^{#1}", np.exp, power)


def terms_of(amounts: Array, term_at: Callable[[int], Term], most: int = FEW) -> list[Term]:
    """The terms that come to those amounts. Of more than `most`, an ellipsis stands for the middle ones."""
    if len(amounts) <= most:
        return [term_at(place) for place in range(len(amounts))]
    n_first = most // 2
    omitted = Written((Piece(r"\cdots"),), float(amounts[n_first:-1].sum()))
    return [*map(term_at, range(n_first)), Term(lambda more: omitted), term_at(len(amounts) - 1)]


def total(terms: Sequence[Term]) -> Term:
    return reduce(add, terms)


def less(first: Term, terms: Sequence[Term]) -> Term:
    return reduce(sub, terms, first)
