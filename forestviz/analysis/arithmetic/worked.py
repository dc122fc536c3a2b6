"""A formula in general, and filled with the numbers of the selection."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from forestviz.analysis.arithmetic.digits import rounds_to, shown
from forestviz.analysis.arithmetic.terms import Piece, Term, Written
from forestviz.text.messages.symbols import Symbol

_MOST_DIGITS = 17
EQUALS = Piece("=", is_operator=True)


class Equation(NamedTuple):
    """It reads: name = general = each stage in turn = result. Without numbers, it ends after `general`."""

    name: str
    general: str
    stages: tuple[Written, ...] = ()
    result: float = math.nan
    label: str = ""  # Of the result.
    is_share: bool = False  # If so, the result is repeated as a percentage.

    @property
    def filled(self) -> list[Piece]:
        return [piece for stage in self.stages for piece in (EQUALS, *stage.pieces)]

    @property
    def answer(self) -> list[Piece]:
        if math.isnan(self.result):
            return []
        latex = shown(self.result)[0]
        if self.is_share:
            latex += rf" \approx {self.result * 100:.0f}\%"
        return [EQUALS, Piece(latex, self.label)]

    @property
    def latex(self) -> str:
        return " ".join([self.name, "=", self.general, *(each.latex for each in self.filled + self.answer)])


def equation(
    name: str, general: str, stages: Sequence[Term], result: float, label: str = "", is_share: bool = False
) -> Equation:
    """`result` is the model's own. The numbers get as many digits as it takes to arrive at it."""
    written = [_precise_enough(stage, result) for stage in stages]
    # A stage that repeats its neighbour, as the sum of one term does, says nothing.
    following = [*(each.latex for each in written[1:]), shown(result)[0]]
    kept = (each for each, latex in zip(written, following, strict=False) if each.latex != latex)
    return Equation(name, general, tuple(kept), float(result), label, is_share)


def _precise_enough(stage: Term, result: float) -> Written:
    tries = map(stage.write, range(_MOST_DIGITS))
    return next((each for each in tries if rounds_to(each.value, result)), None) or stage.write(0)


@dataclass(frozen=True)
class Worked:
    about: str = ""  # Such as "Row 3".
    equations: tuple[Equation, ...] = ()
    symbols: tuple[Symbol, ...] = ()
    notes: tuple[str, ...] = ()  # Whole sentences. They say why, if there are no numbers.
    result: float = math.nan

    @classmethod
    def of(
        cls,
        about: str,
        equations: Sequence[Equation],
        symbols: Sequence[Symbol],
        notes: Sequence[str] = (),
        main: int = -1,
    ) -> "Worked":
        """`main` is the place of the equation that the formula is named for."""
        return cls(about, tuple(equations), tuple(symbols), tuple(notes), equations[main].result)
