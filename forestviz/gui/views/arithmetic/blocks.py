"""The small parts that a sheet is made of. Each can be moved, measured and drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from forestviz.gui.look import theme
from forestviz.gui.widgets.text import CENTRE, draw_text, text_width
from forestviz.gui.widgets.typeset import Typeset

Tone = Literal["INK", "MUTED", "ACCENT"]  # By name, since a figure has colours of its own.
_LEADING = 1.25


class Mark(NamedTuple):
    """LaTeX that has been typeset, or plain text."""

    box: QRectF
    content: Typeset | str
    pixels: float
    tone: Tone

    def draw(self, painter: QPainter) -> None:
        colour: QColor = getattr(theme, self.tone)
        if isinstance(self.content, Typeset):
            self.content.paint(painter, self.box.topLeft(), self.pixels, colour)
        else:
            draw_text(painter, self.box, self.content, self.font, colour, CENTRE)

    @property
    def is_cut_short(self) -> bool:
        return isinstance(self.content, str) and text_width(self.content, self.font) > self.box.width()

    @property
    def font(self) -> QFont:
        return theme.font(round(self.pixels))


@dataclass(frozen=True)
class Block:
    """Its marks are placed from the left end of its baseline."""

    marks: tuple[Mark, ...] = ()
    width: float = 0.0
    ascent: float = 0.0
    descent: float = 0.0

    @classmethod
    def of_formula(cls, formula: Typeset, pixels: float, tone: Tone = "INK") -> "Block":
        ascent, size = formula.baseline(pixels), formula.size(pixels)
        mark = Mark(QRectF(QPointF(0, -ascent), size), formula, pixels, tone)
        return cls((mark,), size.width(), ascent, size.height() - ascent)

    @classmethod
    def of_text(cls, text: str, pixels: int, tone: Tone = "MUTED", most_width: float = 1e6) -> "Block":
        width, height = min(text_width(text, theme.font(pixels)), most_width), _LEADING * pixels
        mark = Mark(QRectF(0, -pixels, width, height), text, pixels, tone)
        return cls((mark,), width, pixels, height - pixels)

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def indented(self, left: float, right: float = 0.0) -> "Block":
        return replace(self, marks=self.moved(left, 0), width=left + self.width + right)

    def centred(self, width: float) -> "Block":
        spare = max(width - self.width, 0) / 2
        return self.indented(spare, spare)

    def moved(self, across: float, down: float) -> tuple[Mark, ...]:
        return tuple(mark._replace(box=mark.box.translated(across, down)) for mark in self.marks)


def beside(blocks: Iterable[Block], gap: float = 0.0) -> Block:
    """On one baseline."""
    line = Block()
    for block in blocks:
        left = line.width + gap if line.marks else line.width
        ascent, descent = max(line.ascent, block.ascent), max(line.descent, block.descent)
        line = Block(line.marks + block.moved(left, 0), left + block.width, ascent, descent)
    return line


def stacked(blocks: Sequence[Block], gap: float = 0.0) -> Block:
    """With the baseline of the first."""
    pile, *others = [each for each in blocks if each.marks] or [Block()]
    for block in others:
        down = pile.descent + gap + block.ascent
        width = max(pile.width, block.width)
        pile = Block(pile.marks + block.moved(0, down), width, pile.ascent, down + block.descent)
    return pile


def flowed(blocks: Iterable[Block], width: float, gap: float) -> list[Block]:
    """Lines that each hold as many as fit."""
    lines: list[Block] = []
    for block in blocks:
        if lines and lines[-1].width + gap + block.width <= width:
            lines[-1] = beside([lines[-1], block], gap)
        else:
            lines.append(block)
    return lines
