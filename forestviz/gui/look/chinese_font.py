"""The system's font for Chinese letters, which the program's own typeface lacks."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtGui import QFont, QFontDatabase, QFontMetrics

from forestviz.gui.look.system_fonts import ensure_system_fonts
from forestviz.text.language import tr
from forestviz.text.spacing import has_chinese

if TYPE_CHECKING:  # The window's outline is up before pandas loads.
    import pandas as pd

# Left to itself, Qt may pick a Japanese font, which draws many of the same letters differently.
FAMILIES = (
    "PingFang SC",
    "Microsoft YaHei UI",
    "Microsoft YaHei",
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
)
# After a Chinese letter, Qt may look for a sign such as ▾ only in Chinese fonts.
_FAMILIES_OF_SIGNS = ("Segoe UI Symbol", "DejaVu Sans")
_MOST_CELLS = 5000


def fall_back_on_chinese(family: str) -> None:
    QFont.insertSubstitutions(family, list(filter(QFontDatabase.hasFamily, FAMILIES + _FAMILIES_OF_SIGNS)))


@cache
def has_chinese_font() -> bool:
    ensure_system_fonts()
    return QFontMetrics(QFont()).inFontUcs4(ord("树"))


def lacks_font_for(texts: Iterable[str]) -> bool:
    """Whether they would be drawn as boxes."""
    return any(map(has_chinese, texts)) and not has_chinese_font()


def words_of(frame: "pd.DataFrame") -> Iterator[str]:
    """Its names, and the text in an even spread of its rows."""
    yield from map(str, frame.columns)
    rows = frame.iloc[:: max(1, frame.size // _MOST_CELLS)].select_dtypes(exclude=["number", "datetime"])
    yield from map(str, rows.to_numpy().ravel())


def font_advice() -> str:
    return tr(
        "No font on this computer has Chinese letters. Install one, such as Noto Sans CJK SC "
        "(on Debian or Ubuntu: sudo apt install fonts-noto-cjk), and start forestviz again."
    )
