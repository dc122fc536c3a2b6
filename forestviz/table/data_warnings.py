"""Warn a program that its new rows cannot be what the model expects."""

import inspect
import traceback
import warnings
from collections.abc import Sequence

from forestviz.text.facts import Fact
from forestviz.text.messages.new_rows import predictions_may_be_wrong

_CROSS_VALIDATION = "sklearn.model_selection._validation"


class DataWarning(UserWarning):
    """A column of the rows to predict is very different from that column in training."""


def warn_of(doubts: Sequence[Fact]) -> None:
    """The warning points at the first caller outside forestviz."""
    if not doubts:
        return
    modules = [each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(inspect.currentframe())]
    # The folds of a sorted or grouped table differ by design, and they are all of one table.
    if _CROSS_VALIDATION in modules:
        return
    level = next((at for at, name in enumerate(modules, 1) if not name.startswith("forestviz.")), 1)
    warnings.warn(predictions_may_be_wrong(doubts), DataWarning, stacklevel=level)
