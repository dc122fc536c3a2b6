"""The window's own colours, type and style sheet. Colours that stand for data are in `colours`.

`adopt` sets the colours in place, so nothing may copy one at import. Pages do copy them, into pens and
pictures, and are built again when the look changes. Code that runs under `for_figure` gets the light colours
instead, while the window and other threads keep theirs.

While presenting, no font is under `LEAST_PRESENTED`. A widget that keeps one asks again at a `StyleChange`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QWidget

from forestviz.gui.look.chinese_font import fall_back_on_chinese
from forestviz.gui.look.system_fonts import ensure_system_fonts
from forestviz.resources import ASSETS

_LIGHT_AND_DARK = {
    "ink": ("#1B2130", "#E8EBF1"),
    "muted": ("#626B7E", "#A0A8B8"),
    "faint": ("#A9B0BD", "#7B8496"),
    "border": ("#CDD2DB", "#485060"),
    "line": ("#E1E4EA", "#333946"),
    "well": ("#ECEEF2", "#2C313D"),
    "backdrop": ("#F4F5F8", "#15181F"),
    "paper": ("#FFFFFF", "#1E222B"),
    "raised": ("#FFFFFF", "#454C5C"),
    "icon_well": ("#FFFFFF", "#8F98AA"),  # Under Qt's own black icons.
    "accent": ("#2563EB", "#6FA0FF"),
    "accent_fill": ("#2563EB", "#2F6BEE"),  # Under white.
    "accent_dark": ("#1D4FD7", "#2459D6"),
    "accent_wash": ("#ECF2FE", "#24324F"),
    "accent_tint": ("#CFDDFB", "#324872"),
    "accent_bar": ("#9DB9F6", "#4569B0"),
    "warning": ("#7A4B00", "#F2C879"),
    "warning_wash": ("#FFF6E0", "#3A3020"),
    "danger": ("#C93C32", "#F2837A"),
    "danger_wash": ("#FDF0EF", "#3D2527"),
    "success": ("#1A7F4B", "#6CCB96"),
    "highlight": ("#FFD84D", "#B08A10"),
    "pinned": ("#B3261E", "#FF8A80"),
}
_OF_WINDOW, _OF_FIGURES = (
    {name: QColor(light) for name, (light, _) in _LIGHT_AND_DARK.items()} for _ in range(2)
)
_is_for_figure = ContextVar("is_for_figure", default=False)
_magnification: float | None = None  # Of the window's body, while presenting.
LEAST_PRESENTED = 13  # Pixels of type, before the window's body is magnified.

# `__getattr__` gives these.
INK: QColor
MUTED: QColor
FAINT: QColor
BORDER: QColor
LINE: QColor
WELL: QColor
PAPER: QColor
BACKDROP: QColor
ACCENT: QColor
ACCENT_WASH: QColor
ACCENT_TINT: QColor
ACCENT_BAR: QColor
WARNING: QColor
DANGER: QColor
SUCCESS: QColor
HIGHLIGHT: QColor
PINNED: QColor
NONE = QColor(0, 0, 0, 0)


def __getattr__(name: str) -> QColor:
    if (colour := _colours().get(name.lower())) is None:
        raise AttributeError(name)
    return colour


def _colours() -> dict[str, QColor]:
    return _OF_FIGURES if _is_for_figure.get() else _OF_WINDOW


@contextmanager
def for_figure() -> Iterator[None]:
    """What this thread builds or draws meanwhile is light, and its text is never cut short."""
    token = _is_for_figure.set(True)
    try:
        yield
    finally:
        _is_for_figure.reset(token)


def is_for_figure() -> bool:
    return _is_for_figure.get()


def adopt(dark: bool) -> None:
    for name, pair in _LIGHT_AND_DARK.items():
        _OF_WINDOW[name].setRgba(QColor(pair[dark]).rgba())


def present(magnification: float | None) -> None:
    global _magnification
    _magnification = magnification


def is_presenting() -> bool:
    return _magnification is not None and not is_for_figure()


def type_size(size: int) -> int:
    return max(size, LEAST_PRESENTED) if is_presenting() else size


def codes() -> dict[str, str]:
    """For a style sheet."""
    return {name: colour.name() for name, colour in _colours().items()}


def is_dark() -> bool:
    colours = _colours()
    return colours["paper"].lightness() < colours["ink"].lightness()


def faded(colour: QColor, alpha: int) -> QColor:
    return QColor(*rgb(colour), alpha)


def rgb(colour: QColor) -> tuple[int, int, int]:
    return colour.red(), colour.green(), colour.blue()


@cache
def _family() -> str:
    ensure_system_fonts()
    ids = [QFontDatabase.addApplicationFont(str(path)) for path in sorted((ASSETS / "fonts").glob("*.otf"))]
    family = next(iter(QFontDatabase.applicationFontFamilies(ids[0])), "")
    fall_back_on_chinese(family)
    return family


def font(size: int = 13, bold: bool = False) -> QFont:
    return exact_font(type_size(size), bold)


@cache
def exact_font(size: int, bold: bool = False) -> QFont:
    """For a drawing that is magnified as a whole until it can be read."""
    made = QFont(_family())
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


def palette() -> QPalette:
    colours = _colours()
    made = QPalette(colours["well"], colours["paper"])
    made.setColor(QPalette.ColorRole.Base, colours["paper"])
    made.setColor(QPalette.ColorRole.PlaceholderText, colours["muted"])
    made.setColor(QPalette.ColorRole.Highlight, colours["accent_fill"])
    return made


def apply_theme(window: QWidget) -> None:
    """Style one window, leaving any others in the application alone.

    Tooltips and questions lie outside a magnified body, so their type is made as much larger.
    """
    window.setPalette(palette())
    window.setFont(font())
    sheet = (ASSETS / "style.qss").read_text(encoding="utf-8")
    sheet = re.sub(r"(?<=font-size: )\d+", lambda size: str(type_size(int(size[0]))), sheet)
    outside = max(round(LEAST_PRESENTED * (_magnification or 1)), LEAST_PRESENTED)
    sizes = {"tip": outside if is_presenting() else 12, "outside": outside}
    window.setStyleSheet(
        Template(sheet).substitute(codes(), assets=ASSETS.as_posix(), family=_family(), **sizes)
    )
