"""What `monotonic_cst` asks of a table's columns, and whether that can hold.

With two classes it speaks of the class that sorts last, as `classes_[1]` does. The trees may have their
classes in the other order.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from forestviz.errors import SettingError
from forestviz.kernels.structs import Array
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.text.messages import constraints as messages

ColumnDirections = tuple[tuple[str, int], ...] | None  # As in the settings.


def constrained_class(classes: Sequence[str]) -> int:
    """Its position among two classes. They sort as numbers if both are."""
    try:
        return int(float(classes[0]) < float(classes[1]))
    except ValueError:
        return int(classes[0] < classes[1])


def for_labels(constraints: ColumnDirections, classes: Sequence[str], labels: Any) -> ColumnDirections:
    """From an estimator's parameter to the setting, or back. They differ where labels are digits in text."""
    if constraints is None or len(classes) != 2 or constrained_class(classes) == (labels[0] < labels[1]):
        return constraints
    return tuple((name, -direction) for name, direction in constraints)


def obstacle(training: Training, name: str) -> str:
    """Why that column cannot be constrained. Empty if it can."""
    if len(training.classes) > 2:
        return messages.needs_two_classes(len(training.classes))
    if name not in training.schema.names:
        return messages.not_a_feature(name)
    return messages.has_no_order(name) if training.schema[training.schema.position(name)].is_category else ""


def directions_of(training: Training, settings: Settings) -> Array | None:
    """By column, for a number or the share of the trees' second class. None without constraints."""
    if not settings.monotonic_cst:
        return None
    directions = np.zeros(len(training.schema), np.int8)
    for name, direction in settings.monotonic_cst:
        if reason := obstacle(training, name):
            raise SettingError(reason)
        directions[training.schema.position(name)] = direction
    if len(training.classes) == 1:
        return None
    return -directions if training.classes and constrained_class(training.classes) == 0 else directions
