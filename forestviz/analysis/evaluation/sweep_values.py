"""Which settings can be swept, and over what values."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from forestviz.learn.builder import count_columns_tried
from forestviz.learn.settings import DECLARED, Settings

_UNSWEPT = ("log_target", "monotonic_cst", "random_state", "n_jobs")
_N_VALUES = 10
_ENOUGH_TREES = 300
_DEPTHS = (1, 2, 3, 4, 5, 6, 8, 12, 20)


def sweepable(settings: Settings, n_columns: int) -> dict[str, tuple[Any, ...]]:
    """By name, the values to try, in the order of the setting's slider. The current one is among them."""
    choices = {
        name: _values(settings, name, n_columns)
        for name, setting in settings.offered().items()
        if setting.matters(settings) and name not in _UNSWEPT
    }
    return {name: values for name, values in choices.items() if len(values) > 1}


def current_value(settings: Settings, name: str) -> Any:
    return settings.least_leaf if name == "min_samples_leaf" else getattr(settings, name)


def _values(settings: Settings, name: str, n_columns: int) -> tuple[Any, ...]:
    current, words = current_value(settings, name), DECLARED[name].words_for(settings)
    if name == "max_features":
        tried = count_columns_tried(current, n_columns)
        spacing = np.geomspace if n_columns > _N_VALUES else np.linspace
        counts = map(int, spacing(1, n_columns, _N_VALUES).round())
        return tuple(current if count == tried else count for count in sorted({*counts, tried}))
    offered: Sequence[Any] = DECLARED[name].stops or list(words)
    stops: list[Any] = [stop for stop in offered if isinstance(stop, Real) or stop in words]
    if name == "algorithm" and settings.monotonic_cst:  # Only CART keeps them.
        return (current,)
    if name == "n_estimators":  # The longest fits would take most of the time and tell the least.
        stops = [stop for stop in stops if stop <= max(_ENOUGH_TREES, 2 * current)]
    if name == "max_depth":  # The first few levels change the most.
        stops = [stop for stop in stops if stop is None or stop in _DEPTHS]
    values = [stops[int(place)] for place in np.unique(np.linspace(0, len(stops) - 1, _N_VALUES).round())]
    if current in values:
        return tuple(current if value == current else value for value in values)
    return tuple(sorted([*values, current], key=lambda value: value if isinstance(value, Real) else np.inf))
