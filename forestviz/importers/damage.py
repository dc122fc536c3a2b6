"""A model that contradicts itself. The kernels check no bounds, so none may get as far as them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from forestviz.errors import DataError
from forestviz.text.messages import model_files as messages

# What reading a document of the wrong shape raises.
_MISREADINGS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    MemoryError,
    RecursionError,
    TypeError,
    ValueError,
)


class Damage(Exception):
    """Its message is a sentence on what is wrong."""


def require(holds: Any, reason: Callable[[], str]) -> None:
    """`holds` is a truth value, or an array of them."""
    if not (holds.all() if isinstance(holds, np.ndarray) else holds):
        raise Damage(reason())


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):  # A number that overflows is found by the checks.
            yield
    except DataError:
        raise
    except Damage as damage:
        raise DataError(messages.damaged(name, str(damage))) from None
    except _MISREADINGS as error:
        raise DataError(messages.damaged(name, messages.unreadable_part())) from error
