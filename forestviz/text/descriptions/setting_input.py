"""Between a setting's value, and its slider position or what the user types."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any
from unicodedata import normalize

from forestviz.errors import SettingError
from forestviz.learn.builder import count_columns_tried
from forestviz.learn.domains import Span
from forestviz.learn.settings import DECLARED, Settings
from forestviz.text.descriptions.settings import label_of
from forestviz.text.language import tr, trn
from forestviz.text.messages.settings import bad_typed_value, counts_of_rows, shares
from forestviz.text.phrases import quoted

Position = tuple[Sequence[Any], int, str]  # A slider's stops, the one nearest to the value, and its text.

_MOST_COUNTS = 40
_PLURAL_EXAMPLES = (0, 1, 2, 3, 5, 11, 100)  # Between them, they take each form that a language has.


def slider_position(name: str, settings: Settings, n_rows: int, n_columns: int) -> Position:
    setting, value = DECLARED[name], getattr(settings, name)
    if name == "max_features":
        return _columns_position(value, n_columns)
    value = settings.least_leaf if name == "min_samples_leaf" else value
    words = setting.words_for(settings)
    stops = [stop for stop in setting.stops if isinstance(stop, Real) or stop in words]
    if not isinstance(value, Real):
        return stops, stops.index(value), words[value]

    amount, is_count = float(value), isinstance(value, Integral)
    text = str(value) if is_count else f"{amount:.4g}"
    if _is_shown_as_share(name) and is_count and _takes_counts(name):
        text = _rows_text(amount)
        amount /= n_rows
    elif _is_shown_as_share(name) or (setting.percent and not is_count):
        text = f"{amount * 100:.4g}%"
        amount *= 1 if _is_shown_as_share(name) else n_rows
    numbers = [place for place, stop in enumerate(stops) if isinstance(stop, Real)]
    return stops, min(numbers, key=lambda place: abs(stops[place] - amount), default=0), text


def _rows_text(count: float) -> str:
    return trn("{count} row", "{count} rows", count)


def _is_shown_as_share(name: str) -> bool:
    return any(isinstance(stop, float) for stop in DECLARED[name].stops) and DECLARED[name].percent


def _takes_counts(name: str) -> bool:
    return any(isinstance(span, Span) and span.whole for span in DECLARED[name].numbers)


def _columns_position(value: Any, n_columns: int) -> Position:
    """A value such as "sqrt" stands on the slider in place of the count that it gives."""
    counts = range(1, n_columns) if n_columns <= _MOST_COUNTS else []
    spread = (round(n_columns ** (step / _MOST_COUNTS)) for step in range(_MOST_COUNTS))
    stops: dict[int, Any] = {count: count for count in counts or spread}
    for stop in ("log2", "sqrt", None, value):
        stops[count_columns_tried(stop, n_columns)] = stop
    count = count_columns_tried(value, n_columns)
    ordered = sorted(stops)
    return [stops[each] for each in ordered], ordered.index(count), _columns_text(value, count, n_columns)


def _columns_text(value: Any, count: int, n_columns: int) -> str:
    if value is None:
        return tr("{count} (all)", count=count)
    if isinstance(value, Integral):
        return str(count)
    formula = {"sqrt": f"√{n_columns}", "log2": "log₂"}.get(value) or f"{value:.0%}"
    return f"{count} ({formula})"


def parse_value(name: str, settings: Settings, text: str) -> Any:
    """What the user meant, or a SettingError in the window's own words."""
    setting, text = DECLARED[name], text.strip()
    words = setting.words_for(settings)
    for value, word in words.items():
        if text.casefold() in (word.casefold(), str(value).casefold()):
            return value
    try:
        value = _parse_number(name, normalize("NFKC", text))  # Chinese keyboards type wide digits and signs.
        replace(settings, **{name: value}).checked()
    except (ValueError, OverflowError) as error:
        spans = [_span_text(name, span) for span in setting.numbers if isinstance(span, Span)]
        allowed = [*spans, *map(quoted, words.values())]
        raise SettingError(bad_typed_value(label_of(name, settings), allowed, text)) from error
    return value


def _parse_number(name: str, text: str) -> Any:
    if text.endswith("%"):
        return float(text[:-1]) / 100
    digits = _without_rows(text)
    if _is_shown_as_share(name) and digits == text.casefold():  # Typed over a percentage, 50 is one too.
        return float(text) / 100 if float(text) >= 1 else float(text)
    if not _takes_counts(name):
        return float(text)
    groups = digits.split(",")
    number = float("".join(groups) if all(len(group) == 3 for group in groups[1:]) else digits)
    return int(number) if number == int(number) else number


def _without_rows(text: str) -> str:
    """The number in a text such as "20 rows", as the current language writes that."""
    remainders = []
    for count in _PLURAL_EXAMPLES:
        before, _, after = normalize("NFKC", _rows_text(count)).casefold().partition(str(count))
        remainders.append(text.casefold().removeprefix(before.strip()).removesuffix(after.strip()).strip())
    return min(remainders, key=len)


def _span_text(name: str, span: Span) -> str:
    if span.whole and _is_shown_as_share(name):
        return counts_of_rows(span.low, span.high)
    if not span.whole and DECLARED[name].percent:
        return shares(span.low, span.high, span.open_low, span.open_high)
    return str(span)
