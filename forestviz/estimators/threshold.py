"""The `threshold` parameter of the classifiers."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from forestviz.errors import SettingError
from forestviz.kernels.structs import Array
from forestviz.model.decision import NO_DECISION, Decision
from forestviz.table.schema import spell
from forestviz.text.messages.settings import bad_threshold

MEANING = """threshold : default=None
    Of two classes, the probability from which `predict` gives `classes_[1]`, or `{class: probability}`. Among
    more, a dict with every class: the one whose probability over its threshold is largest is given."""


def decision_for(threshold: Any, labels: Array) -> Decision:
    """`labels` are the classes in the trees' order."""
    if threshold is None:
        return NO_DECISION
    classes = tuple(map(spell, labels))
    by_label = threshold if isinstance(threshold, Mapping) else {np.sort(labels)[-1]: threshold}
    named = {spell(label): each for label, each in by_label.items()}
    are_shares = all(isinstance(each, Real) and 0 <= float(each) <= 1 for each in named.values())
    if not are_shares or (decision := Decision.named(classes, named)) is None:
        raise SettingError(bad_threshold(threshold, classes))
    return decision
