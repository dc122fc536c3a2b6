"""Between a setting's value, and its slider position and text."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from forestviz.learn.builder import count_columns_tried
from forestviz.learn.domains import Span
from forestviz.learn.settings import DECLARED, Settings

_MOST_COUNTS = 40


def slider_position(name: str, settings: Settings, n_columns: int) -> tuple[Sequence[Any], int, str]:
    """The slider's stops, the one nearest to the value, and the value as text."""
    setting, value = DECLARED[name], getattr(settings, name)
    if name == "max_features":
        return _columns_position(value, n_columns)
    value = settings.least_leaf if name == "min_samples_leaf" else value
    words = setting.words_for(settings)
    stops = [stop for stop in setting.stops if isinstance(stop, Real) or stop in words]
    if not isinstance(value, Real):
        return stops, stops.index(value), words[value]
    numbers = [place for place, stop in enumerate(stops) if isinstance(stop, Real)]
    place = min(numbers, key=lambda place: abs(stops[place] - value), default=0)
    is_share = setting.percent and not isinstance(value, Integral)
    return (
        stops,
        place,
        f"{float(value) * 100:.4g}%"
        if is_share
        else str(value)
        if isinstance(value, Integral)
        else f"{value:.4g}",
    )


def _columns_position(value: Any, n_columns: int) -> tuple[Sequence[Any], int, str]:
    """The rules that name a count stand on the slider in place of that count."""
    step = n_columns ** (1 / _MOST_COUNTS)
    counts = (
        range(1, n_columns)
        if n_columns <= _MOST_COUNTS
        else {round(step**power) for power in range(_MOST_COUNTS)}
    )
    stops: dict[int, Any] = {count: count for count in counts}
    for rule in ("log2", "sqrt", None, value):
        stops[count_columns_tried(rule, n_columns)] = rule
    count, ordered = count_columns_tried(value, n_columns), sorted(stops)
    rules = {"sqrt": f"√{n_columns}", "log2": "log₂", None: "all"}
    rule = rules.get(value) or ("" if isinstance(value, Integral) else f"{value:.0%}")
    return (
        [stops[each] for each in ordered],
        ordered.index(count),
        f"{count} ({rule})" if rule else str(count),
    )


def parse_value(name: str, settings: Settings, text: str) -> Any:
    """What the user meant, or else the text itself, for validation to reject by name."""
    setting, text = DECLARED[name], text.strip()
    for value, word in setting.words_for(settings).items():
        if text.casefold() in (word.casefold(), str(value).casefold()):
            return value
    takes_counts = any(isinstance(span, Span) and span.whole for span in setting.numbers)
    try:
        if text.endswith("%"):
            return float(text[:-1]) / 100
        if takes_counts and text.lstrip("-").isdigit():
            return int(text)
        number = float(text)
    except ValueError:
        return text
    return number / 100 if setting.percent and not takes_counts and number > 1 else number
