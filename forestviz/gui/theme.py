"""The window's own colours, type and style sheet. Colours that stand for data are in `colours`."""

from functools import cache
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QWidget

from forestviz.resources import ASSETS

_COLOURS = {
    "ink": "#1B2130",
    "muted": "#626B7E",
    "faint": "#A9B0BD",
    "border": "#CDD2DB",
    "line": "#E1E4EA",
    "well": "#ECEEF2",
    "backdrop": "#F4F5F8",
    "paper": "#FFFFFF",
    "accent": "#2563EB",
    "accent_dark": "#1D4FD7",
    "accent_wash": "#ECF2FE",
    "accent_tint": "#CFDDFB",
    "warning": "#7A4B00",
    "warning_wash": "#FFF6E0",
    "danger": "#C93C32",
    "danger_wash": "#FDF0EF",
}
INK, MUTED, FAINT, BORDER, LINE, WELL, PAPER, ACCENT = (
    QColor(_COLOURS[name]) for name in ("ink", "muted", "faint", "border", "line", "well", "paper", "accent")
)
BACKDROP, ACCENT_WASH, ACCENT_TINT, WARNING, DANGER = (
    QColor(_COLOURS[name]) for name in ("backdrop", "accent_wash", "accent_tint", "warning", "danger")
)
HIGHLIGHT, PINNED, ACCENT_BAR, NONE = map(QColor, ("#FFD84D", "#B3261E", "#9DB9F6", "#00000000"))


@cache
def _family() -> str:
    ids = [QFontDatabase.addApplicationFont(str(path)) for path in sorted((ASSETS / "fonts").glob("*.otf"))]
    return next(iter(QFontDatabase.applicationFontFamilies(ids[0])), "")


@cache
def font(size: int = 13, bold: bool = False) -> QFont:
    made = QFont(_family())
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


def dress(window: QWidget) -> None:
    """Style one window, leaving any others in the application alone."""
    window.setPalette(QPalette(WELL, PAPER))
    window.setFont(font())
    sheet = Template((ASSETS / "style.qss").read_text(encoding="utf-8"))
    window.setStyleSheet(sheet.substitute(_COLOURS, assets=ASSETS.as_posix(), family=_family()))
