"""The short names of months and days."""

from datetime import date

from forestviz.text.language import tr, translatable

_MONTHS = (
    translatable("Jan"),
    translatable("Feb"),
    translatable("Mar"),
    translatable("Apr"),
    translatable("May"),
    translatable("Jun"),
    translatable("Jul"),
    translatable("Aug"),
    translatable("Sep"),
    translatable("Oct"),
    translatable("Nov"),
    translatable("Dec"),
)
_WEEKDAYS = (
    translatable("Mon"),
    translatable("Tue"),
    translatable("Wed"),
    translatable("Thu"),
    translatable("Fri"),
    translatable("Sat"),
    translatable("Sun"),
)


def month_name(day: date) -> str:
    return tr(_MONTHS[day.month - 1])


def day_name(day: date) -> str:
    return tr("{weekday} {day:02}", weekday=tr(_WEEKDAYS[day.weekday()]), day=day.day)
