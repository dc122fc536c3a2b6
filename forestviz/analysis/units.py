"""Whether two columns are in the same unit, so that a plot of them should have equal scales."""

import re

from forestviz.analysis.ranges import Range
from forestviz.table.schema import Column, Kind

_COORDINATE = re.compile(r"(.*[\W_])?[xyz]|(x|pc|dim)_?\d+")
_UNIT = re.compile(r".*[\W_](mm|cm|m|km|in|ft|px|mg|g|kg|ms|s|毫米|厘米|米)\W?")
# How many times the wider range may hold the narrower. Past that, the rows would shrink to a line.
_MOST_FOR_COORDINATES, _MOST_FOR_MEASURES = 4, 1.5


def have_like_units(columns: tuple[Column, Column], ranges: tuple[Range, Range]) -> bool:
    """Their names tell: x and y, x1 and x2, or width_cm and height_cm."""
    if any(column.kind is not Kind.NUMBER for column in columns):
        return False
    narrow, wide = sorted(high - low for low, high in ranges)
    for pattern, most in ((_COORDINATE, _MOST_FOR_COORDINATES), (_UNIT, _MOST_FOR_MEASURES)):
        first, second = (pattern.fullmatch(column.name.lower()) for column in columns)
        if first and second and first.groups() == second.groups():
            return wide <= most * narrow
    return False


def at_equal_scales(ranges: tuple[Range, Range], width: float, height: float) -> tuple[Range, Range]:
    """One of the ranges is widened, so that a unit is as long across as up in a picture of that size."""
    (left, right), (bottom, top) = ranges
    per_pixel = max((right - left) / width, (top - bottom) / height)
    across, up = (per_pixel * width - (right - left)) / 2, (per_pixel * height - (top - bottom)) / 2
    return (left - across, right + across), (bottom - up, top + up)
