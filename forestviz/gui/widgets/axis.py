"""The ticks of a plot."""

from datetime import date
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainter

from forestviz.gui.look import theme
from forestviz.gui.widgets.band_names import LEVEL_HEIGHT, BandNames, Name
from forestviz.gui.widgets.text import text_width
from forestviz.table.schema import Column, Kind
from forestviz.table.times import DAY
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.numbers import extra_digits, short_number
from forestviz.text.messages.calendar import day_name, month_name

_NAMES_SHARE = 0.25  # Of a plot's height, for slanted names.
_THINNING = 2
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
        self._from_one = True
        self._is_grouped = False
        self._only_widens = False
        self._widest = 0.0
        self._measured_view: tuple[object, ...] = ()
        self._heights: set[int] = set()  # Those that it has had in that view.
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
            if self.has_names and self.orientation == "bottom":
                self.setHeight(LEVEL_HEIGHT)
            self.prepareGeometryChange()
            self._form = form
            self.column, self.is_percent, self.is_whole, self.stretch, self._from_one, self._is_grouped = form
            self.picture = None
            self.update()

    def linkToView(self, view: Any) -> None:
        pg.AxisItem.linkToView(self, view)  # The date axis would limit the view to the years 1 to 9999.

    def boundingRect(self) -> Any:
        reach = self.pos().x() if self.has_names and self.orientation == "bottom" else 0  # Of slanted names.
        return (
            super().boundingRect().adjusted(-reach, -8, 0, 8)
        )  # With a grid, the top label would be dropped.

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
            return [self._named_bands(self.column, low, high, size)]
        if self.column is not None and (usual := _TIME_STEPS.get(self.column.kind)):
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
            texts = [self.name_at(value) for value in values]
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
        if self.orientation != "bottom":
            self._take_width(width)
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

    def _named_bands(self, column: Column, low: float, high: float, size: float) -> tuple[float, list[float]]:
        """All that are in view. Ordered levels may be thinned, since the others can be told from those."""
        least = BandNames.least_pitch() * (high - low) / size
        step = 1.0 if column.is_category or least <= 1 else float(np.ceil(_THINNING * least))
        # It counts back from the last, which may be "∞" and cannot be guessed from its neighbours.
        bands = np.arange(len(column.categories) - 1, max(low, 0) - 0.01, -step)
        return step, bands[bands <= high][::-1].tolist()

    def band_names(self) -> BandNames:
        assert self.column is not None
        is_upright, (low, high) = self.orientation != "bottom", sorted(self.range)
        area = self.mapRectFromItem(self.linkedView(), self.linkedView().rect())
        size = max(area.height() if is_upright else area.width(), 1)
        step, bands = self._named_bands(self.column, low, high, size)
        start, end = (area.bottom(), area.top()) if is_upright else (area.left(), area.right())
        middles = np.interp(bands, (low, high), (start, end)).tolist()
        names = [Name(at, self.column.categories[int(band)]) for at, band in zip(middles, bands, strict=True)]
        most_depth = self.widest_name if is_upright else self.parentItem().size().height() * _NAMES_SHARE
        return BandNames(names, step * size / (high - low), is_upright, most_depth)

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Names are drawn apart, since pyqtgraph cannot slant them, and drops those that do not fit."""
        self.style["showValues"] = not self.has_names
        if self.has_names and self.orientation == "bottom":
            self._take_height(self.band_names().depth)
        elif self.has_names:
            self._take_width(max(self.band_names().depth, self.least_width))
        return super().generateDrawSpecs(painter)

    def drawPicture(self, painter: QPainter, *specs: Any) -> None:
        super().drawPicture(painter, *specs)
        self.draw_names(painter)

    def draw_names(self, painter: QPainter) -> None:
        """In the axis's own coordinates."""
        if self.has_names:
            edge = 0 if self.orientation == "bottom" else self.size().width()
            self.band_names().draw(painter, edge, self.textPen().color(), 4 - self.pos().x())

    def name_at(self, place: float) -> str:
        names = self.column.categories if self.column is not None and self.has_names else ()
        return names[round(place)] if 0 <= round(place) < len(names) else ""

    def _take_height(self, height: int) -> None:
        """It can change the other axis. If two heights bring each other back, the larger stays."""
        view = (self._form, self.parentItem().size(), tuple(self.range))
        if view != self._measured_view:
            self._measured_view, self._heights = view, set()
        if height != self.fixedHeight and height in self._heights:
            height = max(self._heights)
        self._heights.add(height)
        if height != self.fixedHeight:
            self.setHeight(height)
