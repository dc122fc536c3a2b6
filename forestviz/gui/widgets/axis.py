"""The ticks of a plot."""

from datetime import date
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSizeF

from forestviz.analysis.bands import OTHER
from forestviz.gui.look import theme
from forestviz.gui.widgets.text import elide, text_width, wrapped
from forestviz.table.schema import Column, Kind
from forestviz.table.times import DAY
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.numbers import extra_digits, short_number
from forestviz.text.language import tr
from forestviz.text.messages.calendar import day_name, month_name

_MOST_NAME_LINES = 4
_TIME_STEPS = {
    Kind.TIME: (1, 5, 15, 30, *(60 * minutes for minutes in (1, 5, 15, 30, 60, 120, 180, 360, 720))),
    Kind.MONTH: (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 200))),
}


class Axis(pg.DateAxisItem):
    """Ticks for numbers, percentages, whole numbers, dates, times, months or categories."""

    def __init__(self, side: str) -> None:
        super().__init__(side, utcOffset=0)
        self.column: Column | None = None
        self.is_percent = self.is_whole = False
        self.stretch = 1.0
        self.least_width = 0
        self.widest_name = 84  # Of a category, on an upright axis.
        self.name_room = QSizeF()
        self.named_ticks: list[tuple[float, str]] = []  # As they were last made.
        self._from_one = True
        self._is_grouped = False
        self._only_widens = False
        self._widest = 0.0
        self._form: tuple[object, ...] = ()
        self.setStyle(
            tickFont=theme.font(11),
            tickLength=0,
            tickTextOffset=5,
            maxTextLevel=0,
            hideOverlappingLabels=False,
        )
        self.setPen(theme.LINE)
        self.setTextPen(theme.MUTED)
        self.enableAutoSIPrefix(False)

    def follow_style(self) -> None:
        self.setStyle(tickFont=theme.font(11))

    def show_as(
        self,
        column: Column | None = None,
        percent: bool = False,
        whole: bool = False,
        stretch: float = 1,
        from_one: bool = True,
        grouped: bool = False,
    ) -> None:
        """`stretch` is the plot's units for each of the axis's own. Whole numbers count from 1 or from 0.

        `grouped` numbers are written in full, as 25,000.
        """
        if self._form != (form := (column, percent, whole, stretch, from_one, grouped)):
            self._form = form
            self.column, self.is_percent, self.is_whole, self.stretch, self._from_one, self._is_grouped = form
            self.picture = None
            self.update()

    def linkToView(self, view: Any) -> None:
        pg.AxisItem.linkToView(self, view)  # The date axis would limit the view to the years 1 to 9999.

    def boundingRect(self) -> Any:
        return super().boundingRect().adjusted(0, -8, 0, 8)  # With a grid, the top label would be dropped.

    def _holds(self, kind: Kind) -> bool:
        return self.column is not None and self.column.kind is kind

    def _groups(self, low: float, high: float) -> bool:
        """A figure writes 25,000 and not 25k, since its readers may not know the short form."""
        return self._is_grouped or (theme.is_for_figure() and 1e4 <= max(abs(low), abs(high)) < 1e13)

    @property
    def has_names(self) -> bool:
        return self.column is not None and self.column.has_levels and not self.logMode

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        upright, (low, high) = self.orientation != "bottom", sorted((low, high))  # It may be inverted.
        if self.logMode:
            ticks = [
                step * 10**power for power in range(8) for step in ((1, 2, 5) if high - low < 3 else (1,))
            ]
            return [(1, [np.log10(tick) for tick in ticks if low <= np.log10(tick) <= high])]
        if self._holds(Kind.DATE) and abs(low) + abs(high) < 1e11:
            levels = super().tickValues(low, high, size)
            return next(([level] for level in levels if len(level[1]) > 1), levels[-1:])
        # A narrow range far from 0 needs long labels.
        shared = 0 if self.column is None else extra_digits((low, high))
        if self._groups(low, high):
            shared = max(0, len(f"{max(abs(low), abs(high)):,.0f}") - 5)
        least = (high - low) / max(size / (30 if upright else 50 + 8 * shared), 1.5)
        if self.column is not None and self.column.has_levels:
            bands_per_pixel = (high - low) / size
            # Across, every band is named if each has some room. Otherwise a few are, with room to be read.
            step = np.ceil(
                bands_per_pixel
                * (theme.type_size(11) + 2 if upright else 30 if bands_per_pixel <= 1 / 30 else 60)
            )
            low, high = max(low, 0), min(high, len(self.column.categories) - 1)
            along = step * size / abs(self.range[1] - self.range[0])
            self.name_room = (
                QSizeF(self.widest_name, along) if upright else QSizeF(along - 6, self.height() - 6)
            )
            # The first of these may hold most rows, and the second cannot be guessed from its neighbours.
            if self.column.categories[-1:] in ((tr(OTHER),), ("∞",)):
                bands = np.arange(len(self.column.categories) - 1, low - 0.01, -step)
                return [(step, bands[bands <= high][::-1].tolist())]
            if not upright:  # Each stands in the middle of its room, so that the first is not off the edge.
                bands = np.arange(step // 2, high + 0.5, step)
                return [(step, bands[bands >= low].tolist())]
        elif self.column is not None and (usual := _TIME_STEPS.get(self.column.kind)):
            least = (high - low) / max(size / (30 if upright else 64), 1.5)
            step = next((step for step in usual if step >= least), np.ceil(least))
            if self._holds(Kind.TIME):
                low, high = max(low, 0), min(high, DAY - 1)
        else:
            power = 10 ** np.floor(np.log10(least / self.stretch)) * self.stretch
            steps = [power * factor for factor in (0.5, 1, 2, 5, 10)]
            place = next(place for place, step in enumerate(steps) if step >= least)
            # One tick alone gives no scale.
            step = steps[place - (np.floor(high / steps[place]) <= np.ceil(low / steps[place]))]
            step = max(step, 1) if self.is_whole else step
            if self.is_whole and self._from_one and low < 1:  # Counting starts at 1.
                return [(step, sorted({1, *np.arange(step, high, step).tolist()}))]
        return [(step, (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step).tolist())]

    def _date_strings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        """pyqtgraph would name months and days in the system's language, and not in the window's."""
        form = next((each.format for each in self.zoomLevel.tickSpecs if each.spacing == spacing), "")
        if (name_of := {"%b": month_name, "%a %d": day_name}.get(form)) is None:
            return list(super().tickStrings(values, scale, spacing))
        days = [np.datetime64(round(value), "s").item() for value in values]
        return [name_of(day) if isinstance(day, date) else "" for day in days]  # Else it is before year 1.

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            texts = [f"{10**value:,.0f}" for value in values]
        elif self.column is not None and self.column.has_levels:
            names = [self.column.categories[int(value)] for value in values]
            self.named_ticks = list(zip(values, names, strict=True))
            texts = [elide(name, theme.font(11), self.name_room.width()) for name in names]
        elif self._holds(Kind.DATE) and sum(map(abs, self.range)) < 1e11:
            texts = self._date_strings(values, scale, spacing)
        elif self.column is not None and self.column.kind in _TIME_STEPS:
            texts = [value_text(self.column, value) for value in values]
        elif self.is_percent:
            texts = [f"{value / self.stretch * 100 + 0.0:.6g}%" if value >= 0 else "" for value in values]
        elif self._groups(*self.range):
            texts = [f"{value:z,.12g}".replace("-", "−", value < 0) for value in values]
        else:
            texts = [short_number(value + 0.0) for value in values]
            if any(float(f"{value:.3g}") != float(f"{value:.14g}") for value in values):
                texts = [f"{value:.14g}" for value in values]
        width = max([self.least_width, 10, *(text_width(text, theme.font(11)) + 8 for text in texts)])
        if self.has_names:
            width = min(width, self.widest_name + 10)
        if self.orientation != "bottom":
            self._take_width(width)
        if self.orientation == "bottom" and self.has_names and theme.is_for_figure():
            self._make_room_for(texts)
        return texts

    def reset_width(self, only_widens: bool) -> None:
        """With equal scales it may only widen, since its labels then depend on the room that it leaves."""
        self._only_widens = only_widens
        self._widest = 0

    def _take_width(self, width: float) -> None:
        if self._only_widens:  # Otherwise two sets of labels could bring each other back for ever.
            width = self._widest = max(width, self._widest)
        if width != self.fixedWidth:
            self.setWidth(width)

    def _make_room_for(self, names: list[str]) -> None:
        """Under the axis, a long name takes several lines."""
        counts = [len(wrapped(name, theme.font(11), self.name_room.width())) for name in names]
        self.setHeight(8 + 12 * min(max(counts, default=1), _MOST_NAME_LINES))
