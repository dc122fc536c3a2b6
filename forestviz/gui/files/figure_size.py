"""The size of exported figures, and how much of a list they show. It is remembered between launches."""

from typing import NamedTuple

from PySide6.QtCore import QSize

from forestviz.gui.files.locations import remembered
from forestviz.gui.widgets.pane import MOST_LINES
from forestviz.text.language import tr

ON_SCREEN, CUSTOM = "screen", "custom"
PRESETS = {"wide": (1920, 1080), "standard": (1440, 1080), "half": (960, 1080)}  # In pixels.
LINE_COUNTS = (5, 10, 20, MOST_LINES)
LEAST_PIXELS, MOST_PIXELS = (400, 300), (6000, 6000)
# A pane is laid out in about this room and then enlarged, so that its text can be read across a room.
_ROOM, _LEAST_ROOM = (800, 450), (400, 300)


class FigureSize(NamedTuple):
    preset: str = "wide"  # A key of PRESETS, ON_SCREEN or CUSTOM.
    custom: tuple[int, int] = PRESETS["wide"]
    most_lines: int = 10

    @property
    def pixels(self) -> tuple[int, int]:
        return PRESETS.get(self.preset, self.custom)

    @property
    def scale(self) -> float:
        """Pixels for each unit of the layout."""
        wanted = max(side / room for side, room in zip(self.pixels, _ROOM, strict=True))
        return min(wanted, *(side / room for side, room in zip(self.pixels, _LEAST_ROOM, strict=True)))

    @property
    def room(self) -> QSize:
        return QSize(*(round(side / self.scale) for side in self.pixels))


def preset_names() -> dict[str, str]:
    return {
        "wide": tr("Slide, 16:9"),
        "standard": tr("Slide, 4:3"),
        "half": tr("Half a slide"),
        ON_SCREEN: tr("As on screen"),
        CUSTOM: tr("Custom"),
    }


def remembered_size() -> FigureSize:
    """The usual one, if what is stored makes no sense."""
    try:
        preset, *numbers = str(remembered().value("figure size", "")).split()
        width, height, most_lines = map(int, numbers)
    except ValueError:
        return FigureSize()
    limits = zip(LEAST_PIXELS, (width, height), MOST_PIXELS, strict=True)
    is_valid = all(least <= side <= most for least, side, most in limits)
    if is_valid and preset in preset_names() and most_lines in LINE_COUNTS:
        return FigureSize(preset, (width, height), most_lines)
    return FigureSize()


def remember_size(size: FigureSize) -> None:
    remembered().setValue("figure size", " ".join(map(str, (size.preset, *size.custom, size.most_lines))))
