"""Break a worked formula into lines, in the largest type that fits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from forestviz.analysis.arithmetic.terms import Piece
from forestviz.analysis.arithmetic.worked import EQUALS, Equation, Worked
from forestviz.gui.look import theme
from forestviz.gui.views.arithmetic.blocks import Block, Tone, beside, flowed, stacked
from forestviz.gui.widgets.text import wrapped
from forestviz.gui.widgets.typeset import typeset
from forestviz.text.messages.symbols import after_symbol
from forestviz.text.spacing import run_together

WORDS = 13  # Pixels of type, which a projector makes 18.
_SIZES = (30, 27, 24, 22, 20, 18, 17, 16, 15)
_LEAST_APART = 20  # Below this size, the general formula no longer gets a line of its own.
_NO_GAP_AT = 12  # Small type is short of room, so the gap above the words shrinks faster than the type.
_WIDEST_LABEL = 9 * WORDS
# In ems.
_AROUND_OPERATOR, _BETWEEN_LINES, _BETWEEN_EQUATIONS, _BESIDE_EQUATION = 0.28, 0.3, 0.45, 2.0


class Style(NamedTuple):
    pixels: float
    is_compact: bool  # Whether the numbers run on from the general formula, and equations share lines.


_STYLES = [
    Style(pixels, is_compact)
    for pixels in _SIZES
    for is_compact in (False, True)
    if is_compact or pixels >= _LEAST_APART
]
SMALLEST = _STYLES[-1]


def prepare(worked: Worked) -> None:
    """Typesetting is slow, so a job does it beforehand. `typeset` remembers the results."""
    for equation in worked.equations:
        for piece in (Piece(equation.name), *(piece for side in _sides(equation) for piece in side)):
            typeset(piece.latex)
    for symbol in worked.symbols:
        typeset(symbol.latex, False)


def fitted(worked: Worked, width: float, height: float) -> Block | None:
    """In the largest type that breaks no sum, or else the largest that fits. None if none does."""
    fitting: Block | None = None
    for style in _STYLES:
        sheet = laid_out(worked, width, style)
        if sheet.height <= height and sheet.width <= width + 1:
            if all(_is_unbroken(each, width, style.pixels) for each in worked.equations):
                return sheet
            fitting = fitting or sheet
    return fitting


def laid_out(worked: Worked, width: float, style: Style) -> Block:
    """The equations, and below them the symbols and the notes. It is at most that wide."""
    equations = [_equation(each, width, style) for each in worked.equations]
    if style.is_compact:
        equations = flowed(equations, width, _BESIDE_EQUATION * style.pixels)
    parts = [stacked(equations, _BETWEEN_EQUATIONS * style.pixels), _words(worked, width, style)]
    return stacked([part.centred(width) for part in parts], style.pixels - _NO_GAP_AT)


# Equations


def _sides(equation: Equation) -> list[list[Piece]]:
    """What follows the name, each part with its equals sign."""
    stages = ([EQUALS, *stage.pieces] for stage in equation.stages)
    return [side for side in ([EQUALS, Piece(equation.general)], *stages, equation.answer) if side]


def _equation(equation: Equation, width: float, style: Style) -> Block:
    lines = _lines(equation, width, style)
    if lines.width > width + 1 and style == SMALLEST:  # A fraction cannot be broken.
        if len(equation.stages) > 1:
            return _equation(equation._replace(stages=equation.stages[1:]), width, style)
        return _lines(equation, width, style._replace(pixels=style.pixels * width / lines.width))
    return lines


def _lines(equation: Equation, width: float, style: Style) -> Block:
    """Further lines start under the first equals sign, if there is room."""
    pixels, name = style.pixels, _block(Piece(equation.name), style.pixels)
    general, *others = _sides(equation)
    sides = [list(_runs(side, pixels, "ACCENT" if side == equation.answer else "INK")) for side in others]
    first = beside([name, *_runs(general, pixels)])
    widest = max((run.width for side in sides for run in side), default=0)
    indent = name.width if name.width + widest <= width and name.width < width / 4 else 0
    lines = [first]
    for place, runs in enumerate(sides):
        whole = beside(runs)
        stands_apart = not place and not style.is_compact and bool(equation.stages)
        if not stands_apart and lines[-1].width + whole.width <= width:
            lines[-1] = beside([lines[-1], whole])
        else:
            lines += (line.indented(indent) for line in flowed(runs, width - indent, 0))
    return stacked(lines, _BETWEEN_LINES * pixels)


def _is_unbroken(equation: Equation, width: float, pixels: float) -> bool:
    """Whether each stage fits on a line, the last one together with the answer."""
    *earlier, last = [[EQUALS, *stage.pieces] for stage in equation.stages] or [[]]
    sides = ([Piece(equation.name), *side] for side in (*earlier, last + equation.answer))
    return all(beside(_runs(side, pixels)).width <= width for side in sides)


def _runs(pieces: Sequence[Piece], pixels: float, tone: Tone = "INK") -> Iterator[Block]:
    """From one operator to the next. Their labels are on one level."""
    depth = max((typeset(each.latex).descent for each in pieces if each.label), default=0) * pixels
    run: list[Block] = []
    for piece in pieces:
        if piece.is_operator and run:
            yield beside(run)
            run = []
        run.append(_block(piece, pixels, "INK" if piece.is_operator else tone, depth))
    yield beside(run)


def _block(piece: Piece, pixels: float, tone: Tone = "INK", label_depth: float = 0.0) -> Block:
    block = Block.of_formula(formula := typeset(piece.latex), pixels, tone)
    if piece.is_operator:
        ink = formula.outline.boundingRect()  # Some operators come with space of their own.
        left, right = _AROUND_OPERATOR - ink.left(), _AROUND_OPERATOR + ink.right() - formula.width
        return block.indented(left * pixels, right * pixels)
    if not piece.label:
        return block
    label = Block.of_text(piece.label, WORDS, most_width=max(block.width, _WIDEST_LABEL))
    width = max(block.width, label.width)
    return stacked([replace(block, descent=label_depth).centred(width), label.centred(width)], 2)


# Words


def _words(worked: Worked, width: float, style: Style) -> Block:
    pixels = max(WORDS, round(0.56 * style.pixels))
    entries = []
    for symbol in worked.symbols:
        sign = Block.of_formula(typeset(symbol.latex, False), pixels + 2)
        meaning = _text(after_symbol(symbol.meaning), pixels, width - sign.width, "MUTED")
        entries.append(beside([sign, stacked(meaning)]))
    notes = _text(run_together(worked.notes), pixels, width, "INK")
    return stacked([line.centred(width) for line in flowed(entries, width, 1.3 * pixels) + notes], 1)


def _text(text: str, pixels: int, width: float, tone: Tone) -> list[Block]:
    lines = wrapped(text, theme.font(pixels), width - 2)
    return [Block.of_text(line, pixels, tone) for line in lines if line]
