"""Warn a program that its new rows cannot be what the model expects."""

import inspect
import traceback
import warnings
from collections.abc import Sequence

_CROSS_VALIDATION = "sklearn.model_selection._validation"
_MOST_NAMED = 5


class DataWarning(UserWarning):
    """A column of the rows to predict is very different from that column in training."""


def doubts_text(doubts: Sequence[str], between: str) -> str:
    sentences = list(doubts[:_MOST_NAMED])
    if len(doubts) > _MOST_NAMED:
        sentences.append(f"In all, {len(doubts):,} columns are different from those in training.")
    return between.join(sentences)


def warn_of(doubts: Sequence[str]) -> None:
    """The warning points at the first caller outside forestviz."""
    if not doubts:
        return
    modules = [each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(inspect.currentframe())]
    # The folds of a sorted or grouped table differ by design, and they are all of one table.
    if _CROSS_VALIDATION in modules:
        return
    level = next((at for at, name in enumerate(modules, 1) if not name.startswith("forestviz.")), 1)
    warnings.warn(f"The predictions may be wrong. {doubts_text(doubts, ' ')}", DataWarning, stacklevel=level)
