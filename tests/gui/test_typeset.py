"""LaTeX is drawn as outlines, or refused with a reason."""

import random
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from forestviz.errors import DataError
from forestviz.gui.look import theme
from forestviz.gui.widgets.mathml import mathml_of
from forestviz.gui.widgets.typeset import typeset

pytestmark = pytest.mark.usefixtures("qapp")
GAIN = r"H(D) - \sum_v \frac{|D_v|}{|D|} H(D_v)"


def ink(draw):
    """A mask of what is drawn in red."""
    image = QImage(500, 200, QImage.Format.Format_RGBA8888)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        draw(painter)
    pixels = np.array(image.constBits()).reshape(200, 500, 4)
    return (pixels[..., 0] == 255) & (pixels[..., 1] < 128)


@pytest.mark.parametrize("pixels", [20, 40])
def test_the_ink_fills_the_stated_size(pixels):
    formula = typeset(GAIN)
    ys, xs = np.nonzero(ink(lambda painter: formula.paint(painter, QPointF(10, 30), pixels, QColor("red"))))
    size = formula.size(pixels)
    assert [xs.min(), xs.max()] == pytest.approx([10, 10 + size.width()], abs=3)
    assert [ys.min(), ys.max()] == pytest.approx([30, 30 + size.height()], abs=2)


def test_the_baseline_is_under_letters_and_within_a_fraction():
    assert typeset("H").descent == pytest.approx(0, abs=0.02)
    assert typeset(r"\frac{1}{2}").descent > 0.5 > typeset(r"\frac{1}{2}", display=False).descent > 0


def test_the_svg_is_the_same_drawing():
    formula = typeset(GAIN)
    renderer = QSvgRenderer(formula.svg().replace("currentColor", "red").encode())
    drawn = ink(lambda painter: formula.paint(painter, QPointF(), 40, QColor("red")))

    def render(painter):
        renderer.render(painter, QRectF(QPointF(), formula.size(40)))

    assert (ink(render) & drawn).sum() > 0.9 * drawn.sum()


@pytest.mark.parametrize("words", ["a<b & c_d", '"><script>', "密度 ≤ 0.38", "&#x41; $x$ ^ ||", "-1"])
def test_words_stay_words(words):
    latex = rf"x + \text{{{words}}}"
    assert mathml_of(latex, True).find(".//mtext").text == words.replace(" ", "\xa0")
    svg = ElementTree.fromstring(typeset(latex).svg())
    assert svg.get("aria-label") == latex and len(list(svg.iter())) == 2


def test_a_letter_that_the_font_lacks_comes_from_the_windows():
    from forestviz.gui.widgets.math_outline import _Font

    letter = "₴"  # Unlike Chinese, the window's own font has it on every machine.
    assert not _Font().glyphindex(letter)
    own = type(typeset("x").outline)()
    own.addText(QPointF(), theme.font(900), letter)
    drawn = typeset(rf"\text{{{letter}}}").outline.boundingRect()
    assert [drawn.width(), drawn.height()] == pytest.approx(
        [own.boundingRect().width() / 1000, own.boundingRect().height() / 1000], abs=0.01
    )


def test_nothing_is_dropped_after_a_percent_sign():
    assert typeset("63% + x").width == typeset(r"63\% + x").width > typeset("63").width + 1


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\frac{a", "missing brace"),
        ("x^", "missing brace or argument"),
        (r"\gian(D)", r"uses \\gian"),
        (r"\def\a{\a\a}\a", r"uses \\def"),
        ("x" * 1001, "more than 1,000 characters"),
        (r"\frac{1}{" * 20 + "x" + "}" * 20, "too many brackets"),
        ("{" * 490 + "x" + "}" * 490, "too many brackets"),
        (r"\left(\rule{1em}{999999em}\right)", "too large"),
    ],
)
def test_a_wrong_formula_is_refused_with_its_reason(latex, reason):
    with pytest.raises(DataError, match=reason):
        typeset(latex)


def test_random_latex_is_drawn_or_refused():
    parts = [r"\frac", r"\sqrt", r"\left(", r"\right)", r"\\", r"\text{", r"\sum", r"\hat", *"{}^_x1&<熵"]
    chance, n_drawn = random.Random(0), 0
    for _ in range(400):
        try:
            formula = typeset(" ".join(chance.choices(parts, k=chance.randint(1, 7))))
        except DataError:
            continue
        n_drawn += 1
        assert 0 <= formula.width < 50 and 0 <= formula.height < 50
        ElementTree.fromstring(formula.svg())
    assert n_drawn > 30
